"""What starting costs: a cached `warpc run`, and a program that holds many kernels."""

from functools import partial

from .. import commands, machine
from ..context import Context, Suite
from ..report import figure, quotient
from ..tools import execute, progress, run, write

MANY = 1000

# Each kernel adds a number of its own, so that no two can be merged.
KERNEL = """
WARPC_KERNEL void saxpy_{index}(size_t n, float a, const float *x, float *y)
{{
    size_t i = warpc_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i] + {index};
}}
"""
MAIN = """
int main(void)
{
    enum { N = 1024 };
    float host[N];
    for (int i = 0; i < N; i++)
        host[i] = i;
    float *x = warpc_alloc(sizeof host), *y = warpc_alloc(sizeof host);
    if (!x || !y || warpc_copy(x, host, sizeof host) || warpc_copy(y, host, sizeof host) ||
        warpc_launch(saxpy_0, warpc_cover(N), N, 2, x, y) || warpc_copy(host, y, sizeof host))
        errx(1, "%s", warpc_last_error());
    for (int i = 0; i < N; i++)
        if (host[i] != 3 * i)
            errx(1, "wrong result: element %d is %g", i, host[i]);
}
"""

ONE_KERNEL = "A program with one kernel"
MANY_KERNELS = f"A program with {MANY:,} kernels that launches one"
CACHED_RUN = "Cached `warpc run` of the first"


def build(context: Context) -> None:
    for name, count in ("one", 1), ("many", MANY):
        progress(f"building startup/{name}")
        kernels = "".join(KERNEL.format(index=index) for index in range(count))
        headers = "#include <err.h>\n#include <warpc.h>\n"
        source = write(context.directory / f"{name}.c", headers + kernels + MAIN)
        run(context.warpc, "cc", "-O2", source, "-o", context.directory / name)


def measure(context: Context) -> None:
    folder = context.directory
    cache = {"WARPC_CACHE_DIR": str(folder / "cache")}
    costs = commands.measure(
        context,
        {
            ONE_KERNEL: partial(execute, [folder / "one"]),
            MANY_KERNELS: partial(execute, [folder / "many"]),
            CACHED_RUN: partial(execute, [context.warpc, "run", "-O2", folder / "one.c"], cache),
        },
    )
    seconds = {name: cost.seconds for name, cost in costs.items()}

    report = context.report
    gpu = machine.gpu()
    hardware = machine.describe_cpu() + (f"; {gpu.name}" if gpu else "")
    report.heading("Starting", f"{hardware}. {context.method}")
    report.table(["From start to exit", "ms"], [[n, figure(s, 1e3)] for n, s in seconds.items()])
    if CACHED_RUN in seconds and ONE_KERNEL in seconds:
        extra_ms = (seconds[CACHED_RUN] - seconds[ONE_KERNEL]) * 1e3
        report.at_most("Milliseconds that a cached `warpc run` adds", extra_ms, 30)
    growth = quotient(seconds.get(MANY_KERNELS), seconds.get(ONE_KERNEL))
    report.at_most(f"Start with {MANY:,} kernels over start with one", growth, 1.5)


SUITE = Suite("startup", "cached `warpc run`, and start-up with many kernels", build, measure, 31)
