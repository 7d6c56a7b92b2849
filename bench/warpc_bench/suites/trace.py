"""What tracing costs a zlib call and a PyTorch operation, and what bindgen costs over a parse."""

import importlib.util
import shutil
import sys
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .. import commands, machine
from ..context import Context, Suite
from ..errors import Failed, Skipped
from ..kernels import BENCH
from ..report import figure, quotient
from ..tools import Outcome, Word, execute, make, progress

CALLS = 1_000_000
LTRACE_CALLS = 5_000


def trace_file(context: Context) -> Path:
    return context.directory / "trace.txt"


def tracer(context: Context, *options: Word) -> list[Word]:
    return [context.warpc, "trace", "-o", trace_file(context), *options, "--"]


def call_zlib(context: Context, prefix: Sequence[Word], count: int) -> Outcome:
    """Fails unless the program's checksum is right and the trace holds every call."""
    trace_file(context).unlink(missing_ok=True)
    outcome = execute([*prefix, context.directory / "zlib_calls", str(count)])
    if int(outcome.output.split()[0]) != zlib.crc32(b"0123456789abcde\0" * count):
        raise Failed(f"the checksum of {count} calls is wrong")
    if prefix and trace_file(context).read_bytes().count(b"crc32(") != count:
        raise Failed(f"the trace does not hold {count} calls")
    return outcome


def measure_zlib(context: Context) -> None:
    if not Path("/usr/include/zlib.h").exists():
        raise Skipped("zlib.h is not installed")
    source = BENCH / "trace/zlib_calls.c"
    make(context.directory / "zlib_calls", [source], "cc", "-O2", source, "-lz")
    warpc = tracer(context, "--header", "zlib.h", "--library", "z")
    runners: dict[str, tuple[list[Word], int]] = {"bare": ([], CALLS), "warpc": (warpc, CALLS)}
    if "ltrace" in context.peers and shutil.which("ltrace"):
        runners["ltrace"] = (["ltrace", "-o", trace_file(context)], LTRACE_CALLS)
    else:
        context.report.skip("ltrace", "it is not installed, or not among the peers")
    costs = commands.measure(
        context,
        {
            f"{name} {count}": partial(call_zlib, context, prefix, count)
            for name, (prefix, calls) in runners.items()
            for count in (0, calls)
        },
    )
    if len(costs) < 2 * len(runners):
        return
    each = {
        name: (costs[f"{name} {calls}"].seconds - costs[f"{name} 0"].seconds) / calls
        for name, (_, calls) in runners.items()
    }
    added = {name: seconds - each["bare"] for name, seconds in each.items() if name != "bare"}
    context.report.table(
        ["Added to a zlib call", "µs"], [[name, figure(s, 1e6)] for name, s in added.items()]
    )
    over_ltrace = quotient(added["warpc"], added.get("ltrace"))
    context.report.at_most("Added cost of a traced zlib call, over ltrace's", over_ltrace, 0.02)

    few, many = (
        context.summarise([int(call_zlib(context, warpc, n).output.split()[1]) for _ in range(3)])
        for n in (CALLS // 10, CALLS)
    )
    context.report.at_most("Memory of a traced program after ten times the calls", many / few, 1.05)


def measure_bindgen(context: Context) -> None:
    header = Path(machine.cuda_tool("nvcc")).resolve().parent.parent / "include/cuda.h"
    hints = context.warpc.parent.parent / "share/warpc/hints/cuda.hints"
    if not shutil.which("clang-22"):
        raise Skipped("clang-22 is not installed")
    bindgen: list[Word] = [context.warpc, "bindgen", header, "--name=cuda", "-o", context.directory]
    lines: dict[str, list[Word]] = {
        "`clang -fsyntax-only`": ["clang-22", "-fsyntax-only", header],
        "`warpc bindgen`": bindgen,
        "With the hints, which add the interop headers": [*bindgen, "--hints", hints],
    }
    costs = commands.measure(context, {name: partial(execute, c) for name, c in lines.items()})
    context.report.table(
        ["`cuda.h`", "ms"], [[n, figure(c.seconds, 1e3)] for n, c in costs.items()]
    )
    if len(costs) == len(lines):
        clang, plain, _ = (cost.seconds for cost in costs.values())
        context.report.at_most("`warpc bindgen` over `clang -fsyntax-only`", plain / clang, 5)


def measure_pytorch(context: Context) -> None:
    if not machine.gpu() or not importlib.util.find_spec("torch"):
        raise Skipped("it needs an NVIDIA GPU and PyTorch")
    loop: list[Word] = [sys.executable, BENCH / "trace/torch_loop.py"]
    lines = {"Untraced": loop, "`warpc trace`": [*tracer(context), *loop]}
    if "profiler" in context.peers:
        lines["PyTorch's profiler"] = [*loop, "profiler"]
    samples: dict[str, list[float]] = {name: [] for name in lines}
    results = set()
    for _ in range(context.rounds):
        for name, command in lines.items():
            progress(f"measuring PyTorch: {name}")
            seconds, result = execute(command).output.split("measured ")[1].split()[:2]
            samples[name].append(float(seconds))
            results.add(result)
    if len(results) > 1:
        raise Failed(f"the loop's results differ: {sorted(results)}")
    times = {name: context.summarise(seconds) for name, seconds in samples.items()}
    context.report.table(
        ["A small PyTorch operation", "µs"], [[n, figure(s, 1e6)] for n, s in times.items()]
    )
    slowdown = times["`warpc trace`"] / times["Untraced"]
    context.report.at_most("PyTorch's loop, traced to a file over untraced", slowdown, 1.3)


def measure(context: Context) -> None:
    gpu = machine.gpu()
    hardware = machine.describe_cpu() + (f"; {gpu.name}" if gpu else "")
    context.report.heading("Tracing and bindings", f"{hardware}. {context.method}")
    for subject, part in (
        ("Tracing zlib", measure_zlib),
        ("bindgen", measure_bindgen),
        ("Tracing PyTorch", measure_pytorch),
    ):
        with context.report.attempt(subject):
            part(context)
    trace_file(context).unlink(missing_ok=True)


SUITE = Suite(
    "trace",
    "the cost of `warpc trace` and `warpc bindgen`",
    lambda _: None,
    measure,
    5,
    peers=("ltrace", "profiler"),
)
