"""Compile times against nvcc's, on one file that holds the tuned kernels and a main()."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial

from .. import commands, machine
from ..context import Context, Suite
from ..kernels import Kernel, as_cuda, tuned_kernels
from ..report import figure, quotient, ratio
from ..tools import Outcome, Word, execute, write

PACK_TARGETS = ["sm_75", "sm_80", "sm_90", "sm_100"]
HOST_HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

# The programs are only compiled, so their arguments need only have the right types.
WARPC_MAIN = """
int main(int argc, char **argv)
{{
    int n = argc > 1 ? atoi(argv[1]) : 1024;
    void *arrays[16];
    for (int i = 0; i < 16; i++)
        arrays[i] = warpc_alloc(n);
{launches}
    printf("%s\\n", warpc_sync() ? warpc_last_error() : "done");
}}
"""
WARPC_LAUNCH = "    if (warpc_launch({name}, warpc_cover(n), {arguments}))\n        return 1;"
CUDA_MAIN = """
int main(int argc, char **argv)
{{
    int n = argc > 1 ? atoi(argv[1]) : 1024;
    void *arrays[16];
    for (int i = 0; i < 16; i++)
        cudaMalloc(&arrays[i], n);
{launches}
    printf("%s\\n", cudaGetErrorString(cudaDeviceSynchronize()));
}}
"""
CUDA_LAUNCH = (
    "    {name}<<<n / 256, 256>>>({arguments});\n    if (cudaGetLastError())\n        return 1;"
)


def _program(kernels: Sequence[Kernel], main: str, launch: str, cuda: bool = False) -> str:
    def arguments(kernel: Kernel) -> str:
        types = enumerate(kernel.parameter_types)
        return ", ".join(f"({type_})arrays[{i}]" if "*" in type_ else "n" for i, type_ in types)

    code = "".join(kernel.device_code for kernel in kernels)
    launches = "\n".join(launch.format(name=k.name, arguments=arguments(k)) for k in kernels)
    return HOST_HEADERS + (as_cuda(code) if cuda else code) + main.format(launches=launches)


def build(context: Context) -> None:
    def copies(count: int) -> list[Kernel]:
        return [k.renamed(f"_{index}") for index, k in enumerate(tuned_kernels() * count)]

    write(context.directory / "kernels.c", _program(copies(1), WARPC_MAIN, WARPC_LAUNCH))
    write(context.directory / "kernels10.c", _program(copies(10), WARPC_MAIN, WARPC_LAUNCH))
    write(context.directory / "kernels.cu", _program(copies(1), CUDA_MAIN, CUDA_LAUNCH, cuda=True))


def _warpc(context: Context, *words: Word) -> Outcome:
    """Runs with an empty cache, so that it really compiles."""
    with tempfile.TemporaryDirectory() as cache:
        command = [context.warpc, *words, "-o", context.directory / "warpc.out"]
        return execute(command, {"WARPC_CACHE_DIR": cache})


def _nvcc(context: Context, *words: Word) -> Outcome:
    source, output = context.directory / "kernels.cu", context.directory / "nvcc.out"
    return execute([machine.cuda_tool("nvcc"), "-O3", *words, source, "-o", output])


SM_90 = "`warpc cc -O2 -c --targets=sm_90`"
DEFAULT = "`warpc cc -O2 -c`"
TENFOLD = "`warpc cc -O2 -c`, ten times the kernels"
PACK = "`warpc pack`, four GPUs"
CUDA_SM_90 = "`warpc-nvcc -O3 -c --targets=sm_90`"
CUDA_WITH_CPU = "`warpc-nvcc -O3 -c -arch=sm_90`, which adds the CPU"
NVCC_SM_90 = "`nvcc -O3 -c -arch=sm_90`"
NVCC_DEFAULT = "`nvcc -O3 -c`"
FATBIN = "`nvcc -O3 -fatbin`, four GPUs"
FATBIN_PARALLEL = "`nvcc -O3 -fatbin --threads 0`, four GPUs"


def _commands(context: Context) -> dict[str, Callable[[], Outcome]]:
    source, cuda = context.directory / "kernels.c", context.directory / "kernels.cu"
    ours = {
        SM_90: partial(_warpc, context, "cc", "-O2", "-c", "--targets=sm_90", source),
        DEFAULT: partial(_warpc, context, "cc", "-O2", "-c", source),
        TENFOLD: partial(_warpc, context, "cc", "-O2", "-c", context.directory / "kernels10.c"),
        PACK: partial(_warpc, context, "pack", source, "-f", "-O2", "-t", ",".join(PACK_TARGETS)),
        CUDA_SM_90: partial(_warpc, context, "nvcc", "-O3", "-c", "--targets=sm_90", cuda),
        CUDA_WITH_CPU: partial(_warpc, context, "nvcc", "-O3", "-c", "-arch=sm_90", cuda),
    }
    gpus = [f"-gencode=arch={t.replace('sm', 'compute')},code={t}" for t in PACK_TARGETS]
    theirs = {
        NVCC_SM_90: partial(_nvcc, context, "-c", "-arch=sm_90"),
        NVCC_DEFAULT: partial(_nvcc, context, "-c"),
        FATBIN: partial(_nvcc, context, "-fatbin", *gpus),
        FATBIN_PARALLEL: partial(_nvcc, context, "-fatbin", "--threads", "0", *gpus),
    }
    return {**ours, **theirs} if "nvcc" in context.peers else {**ours}


def measure(context: Context) -> None:
    costs = commands.measure(context, _commands(context))
    seconds = {name: cost.seconds for name, cost in costs.items()}
    memory = {name: cost.peak_bytes for name, cost in costs.items()}

    report = context.report
    nvcc = f"; {machine.describe_nvcc()}" if NVCC_DEFAULT in costs else ""
    report.heading("Compiling", f"{machine.describe_cpu()}{nvcc}. {context.method}")
    rows = [[name, ratio(seconds[name]), figure(memory[name], 2**-20)] for name in costs]
    report.table(["Command", "Seconds", "Peak memory, MiB"], rows)
    for label, values, ours, theirs, limit in (
        ("Compile time for sm_90 over nvcc's", seconds, SM_90, NVCC_SM_90, 0.5),
        ("The same from CUDA source", seconds, CUDA_SM_90, NVCC_SM_90, 1.0),
        ("Compile time for the default targets over nvcc's", seconds, DEFAULT, NVCC_DEFAULT, 1.0),
        ("Growth of compile time with ten times the kernels", seconds, TENFOLD, DEFAULT, 12),
        ("Growth of memory with ten times the kernels", memory, TENFOLD, DEFAULT, 12),
        ("Time of `warpc pack` over `nvcc -fatbin`'s", seconds, PACK, FATBIN, 0.5),
    ):
        report.at_most(label, quotient(values.get(ours), values.get(theirs)), limit)


SUITE = Suite(
    "compile", "compile time and memory (peer: nvcc)", build, measure, rounds=3, peers=("nvcc",)
)
