#!/usr/bin/env python3
"""Runs random kernels on devices, and compares what they write with what the host's compiler gives.

The devices take turns, a batch of seeds each. A failing kernel is saved, and then reduced.
The exit status is 1 after a failure, and 77 if no named device is present.

    fuzz.py test 0:20000 --on cpu       generate, build and run
    fuzz.py build 0:500 DIR --on sm_90  build here ...
    DIR/fuzz.py run DIR                 ... and run on a machine that has no compiler
    fuzz.py show SEED                   print one kernel
    fuzz.py replay FILE                 run a saved kernel again, and say which words differ
"""

import argparse
import multiprocessing
import os
import shlex
import shutil
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from batches import Batch, Case, Failure, Tools, build_batch, run_batch, source_text
from devices import Device, parse_devices, processor_has
from failures import Reducer, load, save, try_case
from generate import make_kernel

HERE = Path(__file__).resolve().parent
SKIPPED = 77


@dataclass
class Outcome:
    seeds: range
    device: Device
    count: int
    failures: list[Failure]


def make_case(seed: int, options) -> Case:
    kernel = make_kernel(seed, options.size, options.csmith)
    return Case(seed, kernel.text(), kernel.launches)


def seed_batches(options) -> list[range]:
    """They start at multiples of --batch, so a seed's device and flags are alike in any range."""
    first, last, size = options.seeds.start, options.seeds.stop, options.batch
    starts = range(first // size * size, last, size)
    return [range(max(start, first), min(start + size, last)) for start in starts]


def build_seeds(options, tools: Tools, seeds: range) -> Batch:
    number = seeds.start // options.batch
    device = options.on[number % len(options.on)]
    flags = device.choose_flags(Random(number)) if options.flags is None else options.flags
    batch = Batch(device, flags)
    build_batch(batch, [make_case(seed, options) for seed in seeds], tools)
    return batch


def test_seeds(options, tools: Tools, seeds: range) -> Outcome:
    batch = build_seeds(options, tools, seeds)
    run_batch(batch, tools)
    return Outcome(seeds, batch.device, batch.count(), batch.failures)


def store_seeds(options, tools: Tools, seeds: range) -> Outcome:
    batch = build_seeds(options, tools, seeds)
    batch.write(options.folder / f"{seeds.start}-{seeds.stop}.zip")
    return Outcome(seeds, batch.device, batch.count(), batch.failures)


def run_stored_seeds(options, tools: Tools, seeds: range) -> Outcome:
    batch = Batch.read(options.folder / f"{seeds.start}-{seeds.stop}.zip")
    run_batch(batch, tools)
    return Outcome(seeds, batch.device, batch.count(), batch.failures)


def report(failure: Failure, options) -> None:
    path = save(failure, options.failures)
    detail = failure.detail and f": {failure.detail}"
    print(f"{path} {failure.symptom} on {failure.where}{detail}", flush=True)


def stop(*_) -> None:
    sys.exit(1)


def start_worker() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # the parent ends its workers
    signal.signal(signal.SIGTERM, stop)


def campaign(work: Callable, batches: list[range], options, tools: Tools) -> list[Failure]:
    """Does the batches in order. However it ends, it prints the counts."""
    kernels, failed, failures, done = Counter(), Counter(), [], batches[0].start
    try:
        with multiprocessing.get_context("fork").Pool(options.jobs, start_worker) as pool:
            for outcome in pool.imap(partial(work, options, tools), batches):
                kernels[outcome.device.name] += outcome.count
                failed[outcome.device.name] += len(outcome.failures)
                failures += outcome.failures
                done = outcome.seeds.stop
                for failure in outcome.failures:
                    report(failure, options)
                print(
                    f"up to seed {done}: {kernels.total()} kernels, {len(failures)} failed",
                    flush=True,
                )
    finally:
        for name, count in kernels.items():
            print(f"{name}: {count} kernels, {failed[name]} failed")
        seconds = sum(os.times()[:4])
        print(
            f"seeds {batches[0].start}:{done}: {kernels.total()} kernels, {len(failures)} failed,",
            f"{seconds:.0f} s of processor time",
        )
        if done < batches[-1].stop:
            print(f"stopped: to go on, give the seeds {done}:{batches[-1].stop}")
        sys.stdout.flush()
    return failures


def build_tools(options, folder: Path) -> Tools:
    tools = Tools(folder.resolve(), options.warpc, options.host_cc, options.interpreter)
    tools.build()
    return tools


def present(devices: list[Device], tools: Tools) -> list[Device]:
    """Exits if none is."""
    kept = []
    for device in devices:
        why = tools.why_absent(device) if processor_has(device.chip) else "the processor lacks it"
        if why:
            print(f"{device.name}: skipped: {why}")
        else:
            kept.append(device)
    return kept or sys.exit(SKIPPED)


def test(options) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        tools = build_tools(options, Path(scratch))
        options.on = present(options.on, tools)
        failures = campaign(test_seeds, seed_batches(options), options, tools)
        for failure in failures[: options.reduce]:
            print(f"reducing seed {failure.case.seed}", flush=True)
            kernel = make_kernel(failure.case.seed, options.size, options.csmith)
            report(Reducer(kernel, failure, tools).run(), options)
    return int(bool(failures))


def build(options) -> int:
    options.folder.mkdir(parents=True, exist_ok=True)
    for source in [*HERE.glob("*.py"), *HERE.glob("generate/*.py")]:
        copy = options.folder / source.relative_to(HERE)
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(source, copy)
    tools = build_tools(options, options.folder)
    return int(bool(campaign(store_seeds, seed_batches(options), options, tools)))


def run(options) -> int:
    paths = sorted(options.folder.glob("*-*.zip"))
    stored = [range(*map(int, path.stem.split("-"))) for path in paths]
    batches = sorted((s for s in stored if s.start in options.seeds), key=lambda s: s.start)
    if not batches:
        raise ValueError(f"{options.folder} holds no such kernels")
    tools = Tools(options.folder.resolve(), interpreter=options.interpreter)
    present([Batch.read(paths[0]).device], tools)
    return int(bool(campaign(run_stored_seeds, batches, options, tools)))


def show(options) -> int:
    print(source_text([make_case(options.seed, options)]), end="")
    return 0


def replay(options) -> int:
    case, name, flags = load(options.file)
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        tools = build_tools(options, Path(scratch))
        for device in present(options.on or parse_devices(name, options.warpc), tools):
            own = [flag for flag in flags if device.through_ptx or "--targets" not in flag]
            failure = try_case(case, device, own if options.flags is None else options.flags, tools)
            if failure:
                print(f"{failure.where}: it {failure.symptom}: {failure.detail}")
                status = 1
            else:
                print(f"{device.name}: it agrees with the judge")
    return status


def seed_range(text: str) -> range:
    first, last = map(int, text.split(":"))
    if not 0 <= first < last:
        raise ValueError(text)
    return range(first, last)


def parse_arguments() -> argparse.Namespace:
    built = HERE.parent.parent / "build"
    common = argparse.ArgumentParser(add_help=False)
    option = common.add_argument
    option("--on", help="devices, or the groups cpu (the default), interpreter and gpu")
    option("--flags", type=shlex.split, help="for warpc, in place of random ones: --flags=-O2")
    option("--size", type=int, default=5, help="statements in a kernel")
    option("--csmith", action="store_true", help="take every kernel from Csmith")
    option("--batch", type=int, default=100, help="kernels in a file")
    option("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="batches at a time")
    option("--reduce", type=int, default=3, help="how many failing kernels to reduce")
    option("--failures", type=Path, default=Path("fuzz-failures"), help="where to save them")
    option("--warpc", default=str(built / "bin/warpc") if built.exists() else "warpc")
    option(
        "--interpreter", type=Path, default=built / "tests/amd-interpreter/lib", help="its folder"
    )
    # Without -frounding-math, gcc 12 gives -0 for 0 - (float)0U.
    option("--host-cc", default="gcc -O0 -frounding-math", help="the judge's compiler")

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    types = {"seeds": seed_range, "seed": int, "folder": Path, "file": Path}
    operands = {test: "seeds", build: "seeds folder", run: "folder", show: "seed", replay: "file"}
    for command, names in operands.items():
        subparser = commands.add_parser(command.__name__, parents=[common])
        subparser.set_defaults(command=command)
        for name in names.split():
            subparser.add_argument(name, type=types[name])
        if command is run:
            subparser.add_argument("seeds", type=seed_range, nargs="?", default=range(sys.maxsize))
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    try:
        options.warpc = Path(shutil.which(options.warpc) or options.warpc)
        if options.on or options.command is not replay:
            options.on = parse_devices(options.on or "cpu", options.warpc)
        return options.command(options)
    except (OSError, ValueError) as error:
        sys.exit(f"fuzz.py: {error}")


if __name__ == "__main__":
    sys.exit(main())
