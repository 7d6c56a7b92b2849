#!/usr/bin/env python3
"""Runs random kernels on several devices and compares what they write.

The CPU's reference tier must agree with the host's compiler, and every other device with the
reference tier. A failing kernel is saved as a small file beside its headers.
The exit status is 1 after a failure, and 77 if no named device is present.

    fuzz.py test 0:20000            generate, build and run, a batch at a time
    fuzz.py build 0:500 DIR         build here ...
    fuzz.py run DIR --on nvidia     ... and run on a machine that has no compiler
    fuzz.py show SEED               print one kernel
    fuzz.py reduce SEED             drop statements for as long as it fails in the same way
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generator import make_kernel
from program import Kernel, lists_within, source_file

HERE = Path(__file__).resolve().parent
CPU_VARIANTS = ["x86-64", "x86-64-v3", "x86-64-v4"]
COMMON_FLAGS = ["-w", "-ffp-contract=off", f"-I{HERE}"]
SKIPPED = 77
RUN_SECONDS, COMPILE_SECONDS = 60, 600


@dataclass(frozen=True)
class Failure:
    seed: int
    where: str  # a device, or the compiler that failed
    detail: str


def execute(command: list, seconds: int, **variables: str) -> tuple[int, str, str]:
    """The status, the output and the errors. A program that hangs is ended, with status 124."""
    command = ["timeout", str(seconds), *map(str, command)]
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, errors="replace"
    )
    return done.returncode, done.stdout, done.stderr


def compile_kernels(kernels: list[Kernel], program: Path, command: list) -> list[Failure]:
    """Builds `program` from the kernels that compile, and lists their seeds beside it."""
    source = program.with_suffix(".c")

    def errors_in(some: list[Kernel]) -> str:
        source.write_text(source_file(some))
        arguments = [*COMMON_FLAGS, source, "-o", program, "-lm"]
        status, _, errors = execute(command + arguments, COMPILE_SECONDS)
        return f"exit status {status}: {errors[:1000]}" if status else ""

    def culprits(some: list[Kernel]) -> list[Failure]:
        errors, middle = errors_in(some), len(some) // 2
        if not errors:
            return []
        if len(some) == 1:
            return [Failure(some[0].seed, Path(command[0]).name, errors)]
        found = middle and culprits(some[:middle]) + culprits(some[middle:])
        return found or sys.exit(f"fuzz.py: no one kernel makes {command[0]} fail: {errors}")

    failures = culprits(kernels)
    failed = {failure.seed for failure in failures}
    kept = [kernel for kernel in kernels if kernel.seed not in failed]
    if failures:
        culprits(kept)
    program.with_suffix(".json").write_text(json.dumps([kernel.seed for kernel in kept]))
    source.unlink()
    return failures


def build_batch(kernels: list[Kernel], folder: Path, options) -> list[Failure]:
    folder.mkdir(parents=True, exist_ok=True)
    warpc = [options.warpc, "cc", "-O2", "--targets=cpu", *shlex.split(options.flags)]
    failures = compile_kernels(kernels, folder / "device", warpc)
    if options.host_cc:
        host = [*shlex.split(options.host_cc), "-DON_HOST"]
        failures += compile_kernels(kernels, folder / "host", host)
    return failures


def run_program(program: Path, device: str) -> dict[int, str] | None:
    """Each kernel's digest, or how it ended the program. None if the device is absent."""
    on_gpu = device.startswith(("nvidia", "amd"))
    variables = {"WARPC_ON": device} if on_gpu else {"WARPC_ON": "cpu", "WARPC_CPU": device}
    libraries = [str(program.parent.parent), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    variables["LD_LIBRARY_PATH"] = os.pathsep.join(libraries)
    seeds = json.loads(program.with_suffix(".json").read_text())
    results: list[str] = []
    while len(results) < len(seeds):
        status, output, errors = execute([program, len(results)], RUN_SECONDS, **variables)
        if status == SKIPPED and on_gpu:
            print(f"{device}: skipped: {errors.strip()}")
            return None
        results += [line.split()[1] for line in output.splitlines()]
        if len(results) < len(seeds):
            results.append(f"exit status {status}: {errors.strip()[:1000]}")
    return dict(zip(seeds, results, strict=True))


def run_batch(folder: Path, devices: list[str]) -> list[Failure]:
    """Takes absent devices off the list."""
    failures: dict[int, Failure] = {}

    def compare(device: str, got: dict[int, str], judge: str, want: dict[int, str]) -> None:
        for seed, result in got.items():
            if result.startswith("exit") or result != want.get(seed, result):
                detail = f"{result}, where {judge} gives {want.get(seed, 'no answer')}"
                failures.setdefault(seed, Failure(seed, device, detail))

    reference = run_program(folder / "device", "reference")
    on_host = run_program(folder / "host", "host") if (folder / "host").exists() else {}
    compare("reference", reference, "the host", on_host)
    for device in [device for device in devices if device != "reference"]:
        results = run_program(folder / "device", device)
        if results is None:
            devices.remove(device)
        else:
            compare(device, results, "the reference tier", reference)
    return list(failures.values())


def present_variants() -> list[str]:
    loader = execute(["/lib64/ld-linux-x86-64.so.2", "--help"], RUN_SECONDS)[1]
    return [name for name in CPU_VARIANTS if name == "x86-64" or f"{name} (supported" in loader]


def save(kernel: Kernel, failure: Failure, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for header in ("harness.h", "host.h"):
        shutil.copy(HERE / header, folder)
    path = folder / f"seed-{kernel.seed}.c"
    usage = f"warpc run -O2 -ffp-contract=off -w {path.name} -- --dump"
    path.write_text(f"/* Fails with {failure.where}. Compare: {usage} */\n{source_file([kernel])}")
    return path


def report(failures: list[Failure], options) -> int:
    for failure in failures:
        path = save(make_kernel(failure.seed, options.size), failure, options.failures)
        print(f"{path}: {failure.where}: {failure.detail}", flush=True)
    return len(failures)


def batches(options):
    first, last = options.seeds
    for start in range(first, last, options.batch):
        seeds = range(start, min(start + options.batch, last))
        yield f"batch-{start}", [make_kernel(seed, options.size) for seed in seeds]


def conclude(count: int, failed: int, devices: list[str]) -> int:
    if not devices and not failed:
        return SKIPPED
    print(f"{count} kernels, {failed} failed, on {', '.join(devices)}")
    return int(failed > 0)


def check(kernels: list[Kernel], options) -> list[Failure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "batch")
        return build_batch(kernels, folder, options) + run_batch(folder, options.on)


def test(options) -> int:
    failed = 0
    for _, kernels in batches(options):
        if options.on:
            failed += report(check(kernels, options), options)
    return conclude(len(range(*options.seeds)), failed, options.on)


def build(options) -> int:
    failed = 0
    for name, kernels in batches(options):
        failed += report(build_batch(kernels, options.folder / name, options), options)
    prefix = Path(shutil.which(options.warpc)).resolve().parent.parent
    for library in prefix.glob("lib/libwarpc.so*"):
        shutil.copy(library, options.folder)
    return int(failed > 0)


def run(options) -> int:
    count = failed = 0
    for folder in sorted(options.folder.resolve().glob("batch-*")):
        count += len(json.loads((folder / "device.json").read_text()))
        failed += report(run_batch(folder, options.on), options)
    if not count:
        sys.exit(f"fuzz.py: {options.folder} holds no kernels")
    return conclude(count, failed, options.on)


def show(options) -> int:
    print(source_file([make_kernel(options.seed, options.size)]), end="")
    return 0


def reduce(options) -> int:
    kernel = make_kernel(options.seed, options.size)
    failures = check([kernel], options)
    if not failures:
        sys.exit(f"fuzz.py: seed {options.seed} does not fail")
    failure = failures[0]
    options.on = [device for device in options.on if device == failure.where]

    def shorten(items: list, least: int = 0) -> None:
        for i in reversed(range(len(items))):
            if len(items) == least:
                break
            before, item = source_file([kernel]), items.pop(i)
            unused = source_file([kernel]) == before
            if not unused and all(f.where != failure.where for f in check([kernel], options)):
                items.insert(i, item)

    shorten(kernel.launches, least=1)
    text = ""
    while text != (text := kernel.text()):
        for function in [kernel.entry, *reversed(kernel.helpers)]:
            for statements in lists_within(function.body):
                shorten(statements)
    print(save(kernel, failure, options.failures))
    return 0


def seed_range(text: str) -> tuple[int, int]:
    first, last = map(int, text.split(":"))
    if not 0 <= first < last:
        raise ValueError(text)
    return first, last


def main() -> int:
    built = HERE.parent.parent / "build/bin/warpc"
    common = argparse.ArgumentParser(add_help=False)
    option = common.add_argument
    option("--on", type=lambda text: text.split(","), help="devices (default: the CPU's variants)")
    option("--warpc", default=str(built) if built.exists() else "warpc")
    option("--flags", default="", help="for warpc cc, such as --flags=--targets=cpu,sm_90")
    # Without -frounding-math, gcc 12 gives -0 for 0 - (float)0U.
    option(
        "--host-cc",
        default="gcc -O0 -frounding-math",
        help="the host's compiler, or '' to do without",
    )
    option("--size", type=int, default=9, help="statements in a kernel")
    option("--batch", type=int, default=50, help="kernels in a file")
    option("--failures", type=Path, default=Path("fuzz-failures"), help="where to save them")

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    types = {"seeds": seed_range, "seed": int, "folder": Path}
    operands = {test: "seeds", build: "seeds folder", run: "folder", show: "seed", reduce: "seed"}
    for command, names in operands.items():
        subparser = commands.add_parser(command.__name__, parents=[common])
        subparser.set_defaults(command=command)
        for name in names.split():
            subparser.add_argument(name, type=types[name])
    options = parser.parse_args()
    options.on = options.on or present_variants()
    return options.command(options)


if __name__ == "__main__":
    sys.exit(main())
