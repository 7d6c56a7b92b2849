"""What `warpc exec` costs: kernels from PTX against the same from C, and loading a module."""

import tempfile
from functools import partial
from pathlib import Path

from .. import commands, machine, programs
from ..context import Context, Suite
from ..errors import Skipped
from ..kernels import EMPTY, tuned_kernels
from ..report import figure, quotient, ratio
from ..runner import Runner, Team
from ..tools import Outcome, execute, run, write

FROM_C, FROM_PTX = "C", "PTX"
FIRST, AGAIN, TENFOLD = "First load", "Load from the cache", "First load, ten times the kernels"
LAUNCHED = "saxpy_0"  # it does nothing if its arguments are zeros


def _libraries(context: Context) -> Path:
    folder = context.warpc.parent.parent / "lib/warpc/exec"
    if not (folder / "libcuda.so.1").exists():
        raise Skipped("warpc was built without CUDA's headers")
    return folder


def _write_ptx(context: Context, copies: int) -> None:
    kernels = [k.renamed(f"_{n}") for n in range(copies) for k in tuned_kernels()]
    source = write(context.directory / f"{copies}.c", "".join(k.device_code for k in kernels))
    flags = ["-O2", "--no-libdevice", "--targets=sm_90", "--emit=ptx"]
    run(context.warpc, "cc", *flags, source, "-o", source.with_suffix(".ptx"))


def build(context: Context) -> None:
    libraries = _libraries(context)
    programs.build_warpc(context, "warpc", "--targets=cpu,sm_90", "--no-libdevice")
    loader = programs.HARNESS / "load_ptx.c"
    run("cc", "-O2", loader, f"-L{libraries}", "-lcuda", "-o", context.directory / "load_ptx")
    _write_ptx(context, 1)
    _write_ptx(context, 10)


def _measure_kernels(context: Context) -> None:
    program = programs.program(context, "warpc")
    through_ptx = {"WARPC_ON": "nvidia", "LD_LIBRARY_PATH": str(_libraries(context))}
    runners = [Runner(FROM_C, program, {"WARPC_ON": "cpu"}), Runner(FROM_PTX, program, through_ptx)]
    with Team(context, "cpu", runners) as team:
        results = {k.name: team.time_kernel(k.name) for k in context.kernels if k.name != EMPTY}
    ratios = {name: quotient(t.get(FROM_PTX), t.get(FROM_C)) for name, t in results.items()}
    rows = [
        [
            name,
            figure(times.get(FROM_C), 1e3),
            figure(times.get(FROM_PTX), 1e3),
            ratio(ratios[name]),
        ]
        for name, times in results.items()
    ]
    context.report.table(["Kernel", "From C, ms", "From PTX, ms", "Over C"], rows)
    context.report.mean_at_most("Kernel time from PTX over that from C", ratios, 1.3, 2.5)


def _load(context: Context, copies: int, cache: Path | None = None) -> Outcome:
    with tempfile.TemporaryDirectory() as empty:
        loader, module = context.directory / "load_ptx", context.directory / f"{copies}.ptx"
        settings = {
            "WARPC_CACHE_DIR": str(cache or empty),
            "LD_LIBRARY_PATH": str(_libraries(context)),
        }
        return execute([loader, module, LAUNCHED], settings)


def _measure_loads(context: Context) -> None:
    loads = {
        FIRST: partial(_load, context, 1),
        AGAIN: partial(_load, context, 1, context.directory / "cache"),
        TENFOLD: partial(_load, context, 10),
    }
    costs = commands.measure(context, loads)
    seconds = {name: cost.seconds for name, cost in costs.items()}
    memory = {name: cost.peak_bytes for name, cost in costs.items()}
    rows = [[name, figure(seconds[name], 1e3), figure(memory[name], 2**-20)] for name in costs]
    context.report.table(["Load a module and launch one kernel", "ms", "Peak memory, MiB"], rows)
    for label, values, case, limit in (
        ("Time to load PTX again over the first time", seconds, AGAIN, 0.05),
        ("Growth of load time with ten times the kernels", seconds, TENFOLD, 3),
        ("Growth of load memory with ten times the kernels", memory, TENFOLD, 3),
    ):
        context.report.at_most(label, quotient(values.get(case), values.get(FIRST)), limit)


def measure(context: Context) -> None:
    context.report.heading("warpc exec", f"{machine.describe_cpu()}. {context.method}")
    _measure_kernels(context)
    _measure_loads(context)


SUITE = Suite(
    "exec", "kernels from PTX, and loading it, under warpc exec", build, measure, rounds=5
)
