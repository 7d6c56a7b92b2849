"""Builds one program for each runner: the shared harness, the workloads and its own kernels.

Each program is `NAME/run` in the suite's folder, beside its sources and objects. What warpc
compiles is always built afresh; the rest only when its source has changed.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

from . import machine
from .context import Context
from .errors import Failed
from .kernels import BENCH, Kernel, as_opencl, cuda_unit, native_unit, warpc_unit
from .tools import Word, make, progress, run, write

HARNESS = BENCH / "harness"
CUDART = "lib/warpc/cuda/lib64/libwarpc-cudart.so"
CC = ["cc", "-O3", "-fopenmp", "-fno-math-errno", "-D_GNU_SOURCE", "-Wall", f"-I{HARNESS}"]
# The harness finds functions by name. Plain C's results are computed with OpenMP.
LINK = ["cc", "-rdynamic", "-fopenmp"]


def program(context: Context, name: str) -> Path:
    return context.directory / name / "run"


def _begin(context: Context, name: str) -> Path:
    """Removes the old program, which must not be measured if this build fails."""
    progress(f"building {context.directory.name}/{name}")
    program(context, name).unlink(missing_ok=True)
    (context.directory / name).mkdir(parents=True, exist_ok=True)
    return context.directory / name


def _headers() -> list[Path]:
    return list(BENCH.rglob("*.h"))


def _compile(folder: Path, source: Path, *flags: Word) -> Path:
    return make(folder / f"{source.stem}.o", [source, *_headers()], *CC, *flags, "-c", source)


def _link(context: Context, name: str, kernels: Sequence[Kernel], *inputs: Word) -> None:
    shared = context.directory / "harness"
    flags: list[Word] = [f"-I{BENCH.parent / 'include'}", "-include", BENCH / "dialects/workload.h"]
    objects = [_compile(shared / "workloads", kernel.path, *flags) for kernel in kernels]
    objects += [_compile(shared, HARNESS / file) for file in ("main.c", "workload.c", "check.c")]
    run(*LINK, *objects, *inputs, "-lm", "-o", program(context, name))


def copy_runtime(context: Context) -> None:
    """Puts the runtime in the suite's folder, so that the folder can move to another machine."""
    libraries = list((context.warpc.parent.parent / "lib").glob("libwarpc.so*"))
    if not libraries:
        raise Failed(f"no libwarpc.so goes with {context.warpc}; run ./dev build")
    for library in libraries:
        shutil.copy(library, context.directory)


def build_warpc(context: Context, name: str, *flags: str) -> None:
    folder = _begin(context, name)
    copy_runtime(context)
    objects = [_compile(folder, HARNESS / "warpc_runner.c", f"-I{BENCH.parent / 'include'}")]
    for kernel in context.kernels:
        source = write(folder / f"{kernel.name}.c", warpc_unit(kernel))
        output = source.with_suffix(".o")
        with context.report.attempt(f"Compiling {kernel.name} for {name}"):
            run(context.warpc, "cc", "-O2", *flags, f"-I{HARNESS}", "-c", source, "-o", output)
            objects.append(output)
    runtime = [f"-L{context.directory}", "-lwarpc", "-Wl,-rpath,$ORIGIN/.."]
    _link(context, name, context.kernels, *objects, *runtime)


def build_warpc_cuda(context: Context, name: str, *flags: str) -> None:
    """The source that build_cuda() gives nvcc, by warpc-nvcc."""
    folder = _begin(context, name)
    copy_runtime(context)
    shutil.copy(context.warpc.parent.parent / CUDART, context.directory)
    sources = [write(folder / f"{k.name}.cu", cuda_unit(k)) for k in context.kernels]
    objects = []
    for source in [*sources, HARNESS / "cuda_runner.cu"]:
        output = folder / f"{source.stem}.o"
        with context.report.attempt(f"Compiling {source.stem} for {name}"):
            run(context.warpc, "nvcc", "-O3", *flags, f"-I{HARNESS}", "-c", source, "-o", output)
            objects.append(output)
    runtime = [f"-L{context.directory}", "-lwarpc-cudart", "-lwarpc", "-Wl,-rpath,$ORIGIN/.."]
    _link(context, name, context.kernels, *objects, *runtime)


def build_cuda(context: Context, name: str, arch: str) -> None:
    """Also leaves each kernel's PTX, as KERNEL.ptx."""
    folder = _begin(context, name)
    nvcc = Path(machine.cuda_tool("nvcc")).resolve()
    command: list[Word] = [nvcc, "-O3", f"-arch={arch}", f"-I{HARNESS}"]
    sources = [write(folder / f"{k.name}.cu", cuda_unit(k)) for k in context.kernels]
    for source in sources:
        make(source.with_suffix(".ptx"), [source, nvcc], *command, "-ptx", source)
    objects = [
        make(folder / f"{source.stem}.o", [source, nvcc, *_headers()], *command, "-c", source)
        for source in [*sources, HARNESS / "cuda_runner.cu"]
    ]
    libraries = [f"-L{nvcc.parent.parent / 'lib64'}", "-lcudart_static", "-lstdc++"]
    _link(context, name, context.kernels, *objects, *libraries)


def build_opencl(context: Context, name: str, prefix: Path, library: str = "libOpenCL.so") -> None:
    folder = _begin(context, name)
    for kernel in context.kernels:
        write(folder / f"{kernel.name}.cl", as_opencl(kernel))
    runner = _compile(folder, HARNESS / "opencl_runner.c", "-idirafter", prefix / "include")
    path = prefix / "lib" / library
    loader: list[Word] = [path, f"-Wl,-rpath,{path.parent}"]
    _link(context, name, context.kernels, runner, *loader)


def rewrites(context: Context, pattern: str) -> dict[Kernel, Path]:
    """The kernels that have a rewrite such as `ispc/{}.ispc`, and its file."""
    paths = {kernel: BENCH / pattern.format(kernel.name) for kernel in context.kernels}
    return {kernel: path for kernel, path in paths.items() if path.exists()}


def build_native(context: Context, name: str, sources: dict[Kernel, Path], *compiler: Word) -> None:
    folder = _begin(context, name)
    objects = [_compile(folder, HARNESS / file) for file in ("native_runner.c", "ispc_tasks.c")]
    for kernel, source in sources.items():
        launcher = write(folder / f"{kernel.name}_launch.c", native_unit(kernel))
        objects.append(_compile(folder, launcher))
        objects.append(make(folder / f"{kernel.name}.o", [source], *compiler, source))
    _link(context, name, list(sources), *objects)
