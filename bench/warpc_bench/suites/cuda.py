"""What CUDA source costs on the CPU: the kernels as nvcc gets them, against the same in C."""

from .. import machine, programs
from ..context import Context, Suite
from ..kernels import EMPTY
from ..report import figure, quotient, ratio
from ..runner import Runner, Team, Times, round_trip

FROM_C, FROM_CUDA = "C", "CUDA"


def build(context: Context) -> None:
    programs.build_warpc(context, FROM_C, "--targets=cpu")
    programs.build_warpc_cuda(context, FROM_CUDA, "--targets=cpu")


def _over_c(times: Times) -> float | None:
    return quotient(times.get(FROM_CUDA), times.get(FROM_C))


def _row(label: str, times: Times, scale: float) -> list[str]:
    cells = [figure(times.get(column), scale) for column in (FROM_C, FROM_CUDA)]
    return [label, *cells, ratio(_over_c(times))]


def measure(context: Context) -> None:
    report = context.report
    on_cpu = {"WARPC_ON": "cpu"}
    runners = [Runner(n, programs.program(context, n), on_cpu) for n in (FROM_C, FROM_CUDA)]
    with Team(context, "cpu", runners) as team:
        results = {k.name: team.time_kernel(k.name) for k in context.kernels if k.name != EMPTY}
        report.heading("CUDA source on the CPU", f"{machine.describe_cpu()}. {context.method}")
        rows = [_row(name, times, 1e3) for name, times in results.items()]
        report.table(["Kernel", "From C, ms", "From CUDA, ms", "Over C"], rows)
        if any(kernel.name == EMPTY for kernel in context.kernels):
            team.load(EMPTY)
            row = _row("Launch and wait", team.measure(round_trip), 1e6)
            report.table(["Empty kernel", "From C, µs", "From CUDA, µs", "Over C"], [row])
    ratios = {name: _over_c(times) for name, times in results.items()}
    report.mean_at_most("CPU time from CUDA source over that from C", ratios, 1.1, 1.6)


SUITE = Suite("cuda", "kernels from CUDA source against C, on the CPU", build, measure, rounds=7)
