"""Kernel times and the cost of a launch on an NVIDIA GPU, against nvcc."""

import re

from .. import baseline, machine, programs
from ..context import Context, Suite
from ..errors import Failed, Skipped
from ..kernels import EMPTY
from ..report import figure, quotient, ratio
from ..runner import Runner, Team, Times, round_trip
from ..tools import run, write

# The builds of warpc, by folder and column.
WARPC_FLAGS = {"warpc": [], "libclc": ["--no-libdevice"], "portable": ["--math=portable"]}
# warpc-nvcc's build of the source that nvcc gets.
CUDA = "cuda"
# Few enough that the driver's queue never fills, which would time the GPU instead of the call.
QUEUED_LAUNCHES = 200


def _builds(context: Context) -> list[str]:
    return ["warpc", *context.peers]


def _emit_ptx(context: Context, name: str, flags: list[str]) -> None:
    for kernel in context.kernels:
        ptx = context.directory / name / f"{kernel.name}.ptx"
        ptx.unlink(missing_ok=True)
        source = ptx.with_suffix(".cu") if name == CUDA else kernel.path
        headers = f"-I{programs.HARNESS}"
        run(context.warpc, "cc", "-O2", *flags, headers, "--emit=ptx", source, "-o", ptx)


def _resources(context: Context, name: str, kernel: str, arch: str) -> str:
    ptx = context.directory / name / f"{kernel}.ptx"
    if not ptx.exists():
        return "-"
    ptxas = machine.cuda_tool("ptxas")
    notes = run(ptxas, "-v", f"-arch={arch}", ptx, "-o", ptx.with_suffix(".cubin"))
    registers = max(map(int, re.findall(r"Used (\d+) registers", notes)))
    stack = max(map(int, re.findall(r"(\d+) bytes stack frame", notes)))
    return f"{registers} + {stack} bytes" if stack else str(registers)


def build(context: Context) -> None:
    gpu = machine.gpu()
    arch = context.arch or (gpu and gpu.arch)
    if not arch:
        raise Skipped("this machine has no NVIDIA GPU")
    write(context.directory / "tools.txt", f"{machine.describe_nvcc()}, built for {arch}")
    names = _builds(context)
    for name in names:
        with context.report.attempt(f"Building for {name}"):
            if name == "nvcc":
                programs.build_cuda(context, name, arch)
            else:
                flags = [f"--targets={arch}", *WARPC_FLAGS.get(name, [])]
                builder = programs.build_warpc_cuda if name == CUDA else programs.build_warpc
                builder(context, name, *flags)
                _emit_ptx(context, name, flags)
    baseline.build(context, f"--targets={arch}")

    context.report.heading("Registers", f"A thread's registers and stack, by ptxas for {arch}.")
    rows = [
        [kernel.name, *(_resources(context, name, kernel.name, arch) for name in names)]
        for kernel in context.kernels
        if kernel.name != EMPTY
    ]
    context.report.table(["Kernel", *names], rows)


def _report_kernels(context: Context, results: dict[str, Times]) -> None:
    def over_nvcc(name: str) -> dict[str, float | None]:
        return {k: quotient(times.get(name), times.get("nvcc")) for k, times in results.items()}

    ours, cuda, libclc = over_nvcc("warpc"), over_nvcc(CUDA), over_nvcc("libclc")
    portable = {k: quotient(t.get("portable"), t.get("warpc")) for k, t in results.items()}
    rows = [
        [
            kernel,
            figure(times.get("warpc"), 1e3),
            figure(times.get("nvcc"), 1e3),
            ratio(ours[kernel]),
            ratio(cuda[kernel]),
            ratio(libclc[kernel]),
            ratio(portable[kernel]),
        ]
        for kernel, times in results.items()
    ]
    header = ["Kernel", "warpc, ms", "nvcc, ms", "Over nvcc", "From CUDA source"]
    header += ["With `--no-libdevice`", "`--math=portable` over the default"]
    context.report.table(header, rows)
    for held_out, measure in (False, "GPU time over nvcc's"), (True, "The same, held out"):
        names = {kernel.name for kernel in context.kernels if kernel.held_out == held_out}
        context.report.mean_at_most(measure, {k: ours[k] for k in ours if k in names}, 1.00, 1.15)
    context.report.mean_at_most("GPU time of warpc-nvcc's build over nvcc's", cuda, 1.00, 1.15)
    context.report.mean_at_most("GPU time with `--math=portable` over the default", portable, 1.5)


def _measure_launches(context: Context, team: Team) -> None:
    def queueing(runner: Runner) -> float:
        runner.time(1, QUEUED_LAUNCHES)
        return runner.time(10, QUEUED_LAUNCHES)[0]

    team.load(EMPTY)
    rows = []
    for label, sample in ("Launch", queueing), ("Launch and wait", round_trip):
        times = team.measure(sample)
        row = [label, figure(times.get("nvcc"), 1e6)]
        for name, launch in ("warpc", "`warpc_launch`"), (CUDA, "warpc's `<<<>>>`"):
            over = quotient(times.get(name), times.get("nvcc"))
            row += [figure(times.get(name), 1e6), ratio(over)]
            if sample is queueing:
                context.report.at_most(f"Cost of {launch} over cudart's `<<<>>>`", over, 1.00)
        rows.append(row)
    columns = ["cudart, µs", "`warpc_launch`, µs", "Ratio", "warpc's `<<<>>>`, µs", "Ratio"]
    context.report.table(["Empty kernel", *columns], rows)


def measure(context: Context) -> None:
    gpu = machine.gpu()
    if not gpu:
        raise Skipped("this machine has no NVIDIA GPU")
    tools = context.directory / "tools.txt"
    if not tools.exists():
        raise Failed(f"nothing was built in {context.directory}")
    environment = {"WARPC_ON": "nvidia", "CUDA_DEVICE_ORDER": "PCI_BUS_ID"}
    runners = [Runner(n, programs.program(context, n), environment) for n in _builds(context)]
    runners.append(baseline.runner(context, environment))
    with Team(context, "gpu", runners) as team:
        results = {k.name: team.time_kernel(k.name) for k in context.kernels if k.name != EMPTY}
        conditions = f"{gpu.name}, driver {gpu.driver}; {tools.read_text()}. {context.method}"
        context.report.heading("NVIDIA", conditions)
        _report_kernels(context, results)
        baseline.report(context, results)
        if any(kernel.name == EMPTY for kernel in context.kernels):
            _measure_launches(context, team)


SUITE = Suite(
    "gpu",
    "kernels and launches against nvcc (peers: nvcc, cuda, libclc, portable)",
    build,
    measure,
    rounds=9,
    peers=("nvcc", CUDA, "libclc", "portable"),
    portable=True,
)
