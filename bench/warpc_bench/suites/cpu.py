"""Kernel times and the cost of a launch on the CPU, against OpenCL, ISPC and a plain loop."""

from .. import baseline, chart, machine, peers, programs
from ..context import Context, Suite
from ..errors import Skipped
from ..kernels import EMPTY, all_kernels
from ..report import figure, quotient, ratio
from ..runner import Runner, Team, Times, round_trip
from ..tools import progress, write

WARPC, INTEL, POCL, ISPC, LOOP = "warpc", "Intel OpenCL", "PoCL", "ISPC", "C loop"
ONE_THREAD, TWO_THREADS = "1 thread", "2 threads"
OPENCL = {"intel": INTEL, "pocl": POCL}

COMPUTE_BOUND = {"black_scholes", "mandelbrot", "nbody", "sgemm_register", "sgemm_tiled"}
ISPC_SOURCES = "ispc/{}.ispc"
LOOP_SOURCES = "loops/{}.c"

Results = dict[str, Times]


def _ispc_targets() -> list[str]:
    """No one target is best for every kernel, so each kernel gets the best of these."""
    if machine.cpu_has("avx512bw"):
        return ["avx512skx-i32x16", "avx2-i32x16"]
    return ["avx2-i32x16", "avx2-i32x8"] if machine.cpu_has("avx2") else ["sse4-i32x8"]


def _build_peer(context: Context, peer: str) -> None:
    if peer in OPENCL:
        programs.build_opencl(context, peer, peers.install(peer))
    elif peer == "ispc":
        ispc = peers.install(peer) / "bin/ispc"
        sources = programs.rewrites(context, ISPC_SOURCES)
        for target in _ispc_targets():
            flags = ["-O2", "--pic", "--opt=disable-assertions", f"--target={target}"]
            programs.build_native(context, f"ispc-{target}", sources, ispc, *flags)
    elif peer == "loop":
        sources = programs.rewrites(context, LOOP_SOURCES)
        programs.build_native(context, peer, sources, *programs.CC, "-march=native", "-c")
    elif peer == "threads" and machine.cores() < 2:
        raise Skipped("this process may use only one core")


def build(context: Context) -> None:
    for old in context.directory.glob("*/run"):
        old.unlink()
    with context.report.attempt("Building for warpc"):
        programs.build_warpc(context, WARPC, "--targets=cpu")
    baseline.build(context, "--targets=cpu")
    for peer in context.peers:
        with context.report.attempt(f"The peer `{peer}`"):
            _build_peer(context, peer)


def _runners(context: Context) -> list[Runner]:
    """One for every peer. Those that were not asked for have no program."""
    cores = str(machine.cores())
    warpc = programs.program(context, WARPC)
    on_cpu = {"WARPC_ON": "cpu", "WARPC_THREADS": cores}
    runners = [Runner(WARPC, warpc, on_cpu), baseline.runner(context, on_cpu)]
    for peer, column in OPENCL.items():
        environment = {
            "OCL_ICD_VENDORS": str(peers.prefix(peer) / "etc/OpenCL/vendors"),
            "POCL_CACHE_DIR": str(context.directory / "pocl/cache"),
            "POCL_CPU_MAX_CU_COUNT": cores,
        }
        runners.append(Runner(column, programs.program(context, peer), environment))
    native = [(ISPC, f"ispc-{target}", ISPC_SOURCES) for target in _ispc_targets()]
    for column, name, pattern in [*native, (LOOP, "loop", LOOP_SOURCES)]:
        only = {kernel.name for kernel in programs.rewrites(context, pattern)}
        environment = {"OMP_NUM_THREADS": cores}
        runners.append(Runner(column, programs.program(context, name), environment, only))
    if "threads" in context.peers and machine.cores() >= 2:
        for column, threads in (ONE_THREAD, "1"), (TWO_THREADS, "2"):
            environment = {"WARPC_ON": "cpu", "WARPC_THREADS": threads}
            runners.append(Runner(column, warpc, environment, COMPUTE_BOUND))
    return runners


def _over(results: Results, *columns: str) -> dict[str, float | None]:
    """warpc's time over that of the fastest of these columns, by kernel."""
    return {
        kernel: quotient(
            times.get(WARPC), min((times[c] for c in columns if c in times), default=None)
        )
        for kernel, times in results.items()
    }


def _columns(results: Results, *wanted: str) -> list[str]:
    return [column for column in wanted if any(column in times for times in results.values())]


def _report_kernels(context: Context, results: Results, title: str, mean_limit: float) -> None:
    columns = _columns(results, WARPC, INTEL, POCL, ISPC, LOOP)
    ratios = {"Over OpenCL": _over(results, INTEL, POCL), "Over ISPC": _over(results, ISPC)}
    shown = {label: values for label, values in ratios.items() if any(values.values())}
    rows = [
        [
            kernel,
            *(figure(times.get(column), 1e3) for column in columns),
            *(ratio(values[kernel]) for values in shown.values()),
        ]
        for kernel, times in results.items()
    ]
    report = context.report
    report.table([title, *(f"{column}, ms" for column in columns), *shown], rows)
    measured = _columns(results, INTEL, POCL)
    rival = "the faster OpenCL" if len(measured) == 2 else "".join(measured)
    report.mean_at_most(f"{title} time over {rival}'s", ratios["Over OpenCL"], mean_limit, 1.25)
    report.mean_at_most(f"{title} time over ISPC's", ratios["Over ISPC"], 1.00)
    for kernel, value in _over(results, LOOP).items():
        report.at_most(f"Time of {kernel} over a vectorised C loop's", value, 1.10)


def _report_threads(context: Context, results: Results) -> None:
    pairs = {
        kernel: (times[ONE_THREAD], times[TWO_THREADS])
        for kernel, times in results.items()
        if ONE_THREAD in times and TWO_THREADS in times
    }
    gains = {kernel: one / two for kernel, (one, two) in pairs.items()}
    rows = [
        [kernel, figure(one, 1e3), figure(two, 1e3), ratio(gains[kernel])]
        for kernel, (one, two) in pairs.items()
    ]
    context.report.table(["Kernel", "1 thread, ms", "2 threads, ms", "Times faster"], rows)
    if gains:
        worst = min(gains, key=gains.__getitem__)
        context.report.at_least(
            f"Speed of two threads over one, worst ({worst})", gains[worst], 1.8
        )


def _report_launch(context: Context, times: Times) -> None:
    cells = [figure(seconds, 1e6) for seconds in times.values()]
    header = ["Empty kernel", *(f"{column}, µs" for column in times)]
    context.report.table(header, [["Launch and wait", *cells]])
    over_pocl = quotient(times.get(WARPC), times.get(POCL))
    context.report.at_most("Launch and wait on the CPU, over PoCL's", over_pocl, 0.5)


def _draw(context: Context, results: Results) -> None:
    path = context.chart or context.directory / "chart.svg"
    title = "Speed on the CPU, relative to the fastest for each kernel (longer is better)"
    subtitle = f"{machine.describe_cpu()}. OpenCL runs the same source; ISPC runs rewrites."
    write(path, chart.draw(title, subtitle, _columns(results, WARPC, INTEL, POCL, ISPC), results))
    progress(f"drew {path}")


def measure(context: Context) -> None:
    kernels = [kernel for kernel in context.kernels if kernel.name != EMPTY]
    launch: Times = {}
    with Team(context, "cpu", _runners(context)) as team:
        results = {kernel.name: team.time_kernel(kernel.name) for kernel in kernels}
        if kernels != context.kernels:
            team.load(EMPTY)
            launch = team.measure(round_trip)

    labels = {**OPENCL, "ispc": ISPC}
    versions = [f"; {labels[p]} {peers.version(p)}" for p in context.peers if p in labels]
    context.report.heading("CPU", f"{machine.describe_cpu()}{''.join(versions)}. {context.method}")
    tuned = {kernel.name: results[kernel.name] for kernel in kernels if not kernel.held_out}
    held_out = {kernel.name: results[kernel.name] for kernel in kernels if kernel.held_out}
    _report_kernels(context, tuned, "CPU kernel", 0.33)
    _report_kernels(context, held_out, "Held-out CPU kernel", 0.50)
    if not held_out and context.kernels == all_kernels():
        context.report.skip("The held-out set", "bench/kernels/held_out has no kernels")
    _report_threads(context, results)
    baseline.report(context, results)
    if launch:
        _report_launch(context, launch)
    if results:
        _draw(context, results)


SUITE = Suite(
    "cpu",
    "kernels and launches on the CPU (peers: intel, pocl, ispc, loop, threads)",
    build,
    measure,
    rounds=7,
    peers=("intel", "pocl", "ispc", "loop", "threads"),
)
