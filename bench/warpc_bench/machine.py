"""Names the hardware and the tools that a figure came from."""

import os
import platform
import re
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .errors import Failed, Skipped
from .tools import run


@dataclass(frozen=True)
class Gpu:
    name: str
    arch: str
    driver: str


def cores() -> int:
    return len(os.sched_getaffinity(0))


def cpu_field(name: str) -> str:
    match = re.search(rf"^{name}\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return match[1] if match else ""


def cpu_has(feature: str) -> bool:
    return feature in cpu_field("flags").split()


def describe_cpu() -> str:
    name = cpu_field("model name") or platform.machine()
    details = f"family {cpu_field('cpu family')}, model {cpu_field('model')}"
    if cpu_has("avx2"):
        details += ", AVX-512" if cpu_has("avx512f") else ", AVX2"
    return f"{name} ({details}), {cores()} {'thread' if cores() == 1 else 'threads'}"


@cache
def gpu() -> Gpu | None:
    query = "--query-gpu=name,compute_cap,driver_version"
    try:
        line = run("nvidia-smi", "--id=0", query, "--format=csv,noheader")
    except Failed:
        return None
    name, capability, driver = line.strip().split(", ")
    return Gpu(name, "sm_" + capability.replace(".", ""), driver)


def cuda_tool(name: str) -> str:
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    path = shutil.which(name) or shutil.which(toolkit / "bin" / name)
    if not path:
        raise Skipped(f"{name} is not installed")
    return path


def describe_nvcc() -> str:
    match = re.search(r"V(\d[\d.]+)", run(cuda_tool("nvcc"), "--version"))
    return f"nvcc {match[1]}" if match else "nvcc"
