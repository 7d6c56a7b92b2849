"""Finds the kernels' files, and turns their device code into the source that each compiler takes.

A file's device code is what precedes `#ifdef BENCH_WORKLOAD`. Peers get it unchanged but for a
prelude of macros and the qualifiers that their language wants on functions, tables and pointers.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
EMPTY = "empty"

SIGNATURE = re.compile(r"^WARPC_KERNEL\b[^;{]*?\bvoid (\w+)\((?P<parameters>[^)]*)\)", re.MULTILINE)
INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)
FILE_SCOPE_NAME = re.compile(
    r"^(?:#define (\w+)|struct (\w+) \{|static [^(=\[]*?(\w+)[(\[]|\} (\w+);)", re.MULTILINE
)


@dataclass(frozen=True)
class Kernel:
    name: str
    path: Path
    device_code: str
    held_out: bool = False

    @property
    def signature(self) -> re.Match[str]:
        match = SIGNATURE.search(self.device_code)
        if not match or match[1] != self.name:
            raise SystemExit(f"{self.path}: error: expected `WARPC_KERNEL void {self.name}(...)`")
        return match

    @property
    def parameter_types(self) -> list[str]:
        parameters = self.signature["parameters"].split(",")
        return [re.sub(r"(restrict\s+)?\w+$", "", text.strip()).strip() for text in parameters]

    def renamed(self, suffix: str) -> "Kernel":
        """A copy whose names are its own, so that many kernels can share a file."""
        names = [self.name, *map("".join, FILE_SCOPE_NAME.findall(self.device_code))]
        code = re.sub(rf"\b({'|'.join(names)})\b", rf"\g<1>{suffix}", self.device_code)
        return Kernel(self.name + suffix, self.path, code)


@cache
def all_kernels() -> list[Kernel]:
    def read(path: Path, held_out: bool = False) -> Kernel:
        device_code = path.read_text().partition("#ifdef BENCH_WORKLOAD")[0]
        return Kernel(path.stem, path, device_code, held_out)

    return [
        *(read(path) for path in sorted(BENCH.glob("kernels/*.c"))),
        *(read(path, held_out=True) for path in sorted(BENCH.glob("kernels/held_out/*.c"))),
        read(BENCH / f"harness/{EMPTY}.c"),
    ]


def tuned_kernels() -> list[Kernel]:
    return [kernel for kernel in all_kernels() if not kernel.held_out and kernel.name != EMPTY]


def as_cuda(device_code: str) -> str:
    code = INCLUDE.sub("", device_code)
    code = re.sub(r"^static ", "static __device__ ", code, flags=re.MULTILINE)
    return (BENCH / "dialects/cuda.cuh").read_text() + code


def as_opencl(kernel: Kernel) -> str:
    start, end = kernel.signature.span("parameters")
    code = kernel.device_code
    parameters = code[start:end].replace("size_t", "ulong").split(",")
    qualified = ",".join(f"__global {text}" if "*" in text else text for text in parameters)
    code = INCLUDE.sub("", code[:start] + qualified + code[end:])
    code = re.sub(r"^static const (?=[^(]*=)", "static __constant ", code, flags=re.MULTILINE)
    return (BENCH / "dialects/opencl.cl").read_text() + code


def _launcher(kernel: Kernel, body: str) -> str:
    """The function KERNEL_launch of harness/runner.h. ARGUMENTS in `body` stands for them all."""
    types = enumerate(kernel.parameter_types)
    arguments = ", ".join(f"BENCH_ARGUMENT(w, {index}, {type_})" for index, type_ in types)
    return (
        f"int {kernel.name}_launch(const struct bench_workload *w)\n"
        f"{{\n    {body.replace('ARGUMENTS', arguments)}\n}}\n"
    )


GRID = "w->grid.x, w->grid.y, w->grid.z"
BLOCK = "w->block.x, w->block.y, w->block.z"
INCLUDE_WORKLOAD = '#include "workload.h"\n'


def warpc_unit(kernel: Kernel) -> str:
    config = f"WARPC_CONFIG(.grid = {{{GRID}}}, .block = {{{BLOCK}}})"
    launcher = _launcher(kernel, f"return warpc_launch({kernel.name}, {config}, ARGUMENTS);")
    return kernel.device_code + INCLUDE_WORKLOAD + launcher


def cuda_unit(kernel: Kernel) -> str:
    call = f"{kernel.name}<<<dim3({GRID}), dim3({BLOCK})>>>(ARGUMENTS); return 0;"
    return as_cuda(kernel.device_code) + INCLUDE_WORKLOAD + 'extern "C" ' + _launcher(kernel, call)


def native_unit(kernel: Kernel) -> str:
    """Calls a rewrite that is an ordinary function with the kernel's name and parameters."""
    tags = re.findall(r"struct \w+", kernel.signature["parameters"])
    declarations = [*tags, f"void {kernel.name}({kernel.signature['parameters']})"]
    launcher = _launcher(kernel, f"{kernel.name}(ARGUMENTS); return 0;")
    return INCLUDE_WORKLOAD + "".join(f"{line};\n" for line in declarations) + launcher
