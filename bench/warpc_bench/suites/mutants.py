"""Counts the mutants that --check reports, of the benchmarks, examples and conformance suite."""

import re
import resource
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import programs
from ..context import Context, Suite
from ..errors import Failed
from ..kernels import BENCH, EMPTY, Kernel, all_kernels
from ..mutations import ATOMIC, BARRIER, BOUND, Mutant, mutate
from ..tools import Word, progress, run, write

REPORTED, PASSES, FAILS = "reported", "passes its own test", "fails its own test"
CPU_SECONDS = 60  # a mutant may never end
# With sizes that no block divides, so that a bound matters.
EXAMPLES = {
    "demo": ["picture.png", "67", "1"],
    "sharpen": ["picture.png", "sharp.png"],
    "histogram": [],
    "nbody": ["2", "300"],
    "neural_network": ["3"],
    "radix_sort": ["7001"],
    "saxpy": [],
    "tensor_core": [],
}


@dataclass(frozen=True)
class Result:
    path: Path
    mutant: Mutant
    outcome: str


def _judge(context: Context, command: Sequence[Word], commands: str = "") -> str:
    done = subprocess.run(
        command,
        cwd=context.directory,
        input=commands,
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS)),
        timeout=20 * CPU_SECONDS,
        check=False,
    )
    if done.returncode == 1 and re.search(r": error: .*\n  kernel '", done.stderr):
        return REPORTED
    return FAILS if done.returncode else PASSES


def _require_sound(path: Path, outcome: str) -> None:
    if outcome != PASSES:
        raise Failed(f"{path}, unchanged: {outcome}")


def _mutate_benchmark(context: Context, kernel: Kernel) -> Iterator[Result]:
    def attempt(code: str) -> str:
        alone = replace(context, kernels=[replace(kernel, device_code=code)])
        programs.build_warpc(alone, "kernel", "--targets=cpu", "--check")
        return _judge(context, [programs.program(alone, "kernel")], f"load {kernel.name} small\n")

    _require_sound(kernel.path, attempt(kernel.device_code))
    for mutant in mutate(kernel.device_code):
        yield Result(kernel.path, mutant, attempt(mutant.source))


def _device_lines(context: Context, path: Path, flags: Sequence[str]) -> set[int]:
    ir = run(context.warpc, "cc", *flags, "-g", "--emit=ir", path, "-o", "-")
    files = dict(re.findall(r'^(!\d+) = !DIFile\(filename: "([^"]*)"', ir, re.MULTILINE))
    scopes = dict(re.findall(r"^(!\d+) = distinct !DI\w+\(.*?file: (!\d+)", ir, re.MULTILINE))
    return {
        int(line)
        for line, scope in re.findall(r"DILocation\(line: (\d+),.*?scope: (!\d+)", ir)
        if Path(files.get(scopes.get(scope, ""), "")).name == path.name
    }


def _mutate_program(context: Context, path: Path, arguments: Sequence[str]) -> Iterator[Result]:
    standard = ["-std=c23"] if path.stem == "c23" else []
    flags = ["--targets=cpu", "-D_GNU_SOURCE", "-w", f"-I{path.parent}", *standard]
    program = context.directory / "program"

    def attempt(code: str) -> str:
        source = write(context.directory / path.name, code)
        run(context.warpc, "cc", "--check", *flags, source, "-o", program, "-lm", "-lpng")
        return _judge(context, [program, *arguments])

    progress(f"mutating {path.relative_to(BENCH.parent)}")
    _require_sound(path, attempt(path.read_text()))
    for mutant in mutate(path.read_text(), _device_lines(context, path, flags)):
        yield Result(path, mutant, attempt(mutant.source))


def _groups(context: Context) -> dict[str, list[Iterator[Result]]]:
    kernels = [kernel for kernel in context.kernels if kernel.name != EMPTY]
    groups = {"benchmarks": [_mutate_benchmark(context, kernel) for kernel in kernels]}
    if context.kernels == all_kernels():
        groups["examples"] = [
            _mutate_program(context, BENCH.parent / f"examples/{name}.c", arguments)
            for name, arguments in EXAMPLES.items()
        ]
        sources = sorted(BENCH.parent.glob("tests/conformance/*.c"))
        groups["conformance"] = [_mutate_program(context, path, []) for path in sources]
    return groups


def measure(context: Context) -> None:
    report = context.report
    results: dict[str, list[Result]] = {}
    for group, sources in _groups(context).items():
        results[group] = []
        for source in sources:
            with report.attempt(f"Mutating one of the {group}"):
                results[group].extend(source)

    def score(group: str, kind: str) -> str:
        outcomes = [result.outcome for result in results[group] if result.mutant.kind == kind]
        return f"{outcomes.count(REPORTED)} of {len(outcomes)}"

    report.heading("Mutants", "How many --check reports. Some changes leave a program sound.")
    kinds = [BARRIER, BOUND, ATOMIC]
    report.table(["Programs", *kinds], [[g, *(score(g, kind) for kind in kinds)] for g in results])
    for result in (r for group in results.values() for r in group if r.outcome != REPORTED):
        place = f"{result.path.relative_to(BENCH.parent)}:{result.mutant.line}"
        print(f"- Not reported, and {result.outcome}: {place}: `{result.mutant.changed}`")


SUITE = Suite(
    "mutants",
    "how many broken kernels --check reports (with --kernels, only those)",
    lambda _: None,
    measure,
    rounds=1,
)
