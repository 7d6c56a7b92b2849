"""The cost of --check: time against Oclgrind's race detector, and memory against the program's."""

from pathlib import Path

from .. import machine, programs
from ..context import Context, Suite
from ..errors import Skipped
from ..kernels import tuned_kernels
from ..report import figure, quotient, ratio
from ..runner import Runner, Team

CHECKED, OCLGRIND = "--check", "Oclgrind"
OCLGRIND_PREFIX, OCLGRIND_LIBRARY = Path("/usr"), "oclgrind/liboclgrind-rt.so"
OCLGRIND_PATH = OCLGRIND_PREFIX / "lib" / OCLGRIND_LIBRARY
LEAST_DEVICE_BYTES = 4 << 20  # with less, the difference of two processes is noise


def build(context: Context) -> None:
    for old in context.directory.glob("*/run"):
        old.unlink()
    programs.build_warpc(context, "checked", "--targets=cpu", "--check")
    programs.build_warpc(context, "plain", "--targets=cpu:reference")
    if "oclgrind" in context.peers:
        with context.report.attempt("The peer `oclgrind`"):
            if not OCLGRIND_PATH.exists():
                raise Skipped("install Debian's packages oclgrind and opencl-c-headers")
            programs.build_opencl(context, "oclgrind", OCLGRIND_PREFIX, OCLGRIND_LIBRARY)


def _memory_ratio(context: Context, kernel: str) -> float | None:
    """The checker's and the device's memory, over the device's alone. The harness's cancels out."""
    peaks = {}
    for name in "plain", "checked":
        runner = Runner(name, programs.program(context, name), {"WARPC_ON": "cpu"})
        try:
            runner.send(f"load {kernel} cpu")
            device_bytes = int(runner.receive().split()[1])
            peaks[name] = runner.peak_bytes()
        finally:
            runner.stop()
        if device_bytes < LEAST_DEVICE_BYTES:
            return None
    return 1 + (peaks["checked"] - peaks["plain"]) / device_bytes


def measure(context: Context) -> None:
    report = context.report
    kernels = [kernel.name for kernel in context.kernels if kernel in tuned_kernels()]
    oclgrind = {
        "LD_PRELOAD": str(OCLGRIND_PATH),
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_BUILD_OPTIONS": "-cl-std=CL1.2",  # Debian's cannot compile as 3.0
    }
    runners = [
        Runner(CHECKED, programs.program(context, "checked"), {}),
        Runner(OCLGRIND, programs.program(context, "oclgrind"), oclgrind),
    ]
    with Team(context, "small", runners) as team:
        times = {kernel: team.time_kernel(kernel) for kernel in kernels}
    over = {name: quotient(t.get(CHECKED), t.get(OCLGRIND)) for name, t in times.items()}
    memory: dict[str, float] = {}
    for kernel in kernels:
        with report.attempt(f"The memory of {kernel}"):
            if (times_device := _memory_ratio(context, kernel)) is not None:
                memory[kernel] = times_device

    report.heading(
        "Checking",
        f"{machine.describe_cpu()}. Times are for small workloads, and memory for the CPU suite's. "
        f"{context.method}",
    )
    rows = [
        [
            kernel,
            figure(times[kernel].get(CHECKED), 1e3),
            figure(times[kernel].get(OCLGRIND), 1e3),
            figure(over[kernel]),
            ratio(memory.get(kernel)),
        ]
        for kernel in kernels
    ]
    report.table(["Kernel", "--check, ms", "Oclgrind, ms", "Ratio", "Memory, times"], rows)
    report.mean_at_most("Time under --check over Oclgrind's", over, 0.05)
    if memory:
        worst = max(memory, key=memory.__getitem__)
        report.at_most(f"Memory under --check over the device's ({worst})", memory[worst], 10)


SUITE = Suite(
    "check",
    "kernels under --check (peer: oclgrind)",
    build,
    measure,
    rounds=3,
    peers=("oclgrind",),
)
