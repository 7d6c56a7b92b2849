"""Installs the CPU's peers from conda-forge, once for all checkouts, each in its own prefix."""

import os
import shutil
from pathlib import Path

from .errors import Failed, Skipped
from .tools import progress, run

PACKAGES = {
    "intel": ("intel-opencl-rt", "2026.2.0"),
    "pocl": ("pocl-cpu", "7.1"),
    "ispc": ("ispc", "1.17.0"),
}


def version(peer: str) -> str:
    return PACKAGES[peer][1]


def prefix(peer: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = Path(os.environ.get("WARPC_BENCH_PEERS") or cache / "warpc-bench")
    return home.resolve() / f"{peer}-{version(peer)}"


def install(peer: str) -> Path:
    stamp = prefix(peer) / ".installed"
    if not stamp.exists():
        installer = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
        if not installer:
            raise Skipped("it installs from conda-forge, so put micromamba or conda on the PATH")
        package = "=".join(PACKAGES[peer])
        progress(f"installing {package} in {prefix(peer)}")
        channel = ["--override-channels", "--channel", "conda-forge"]
        try:
            run(
                installer, "create", "--quiet", "--yes", "--prefix", prefix(peer), *channel, package
            )
        except Failed as reason:
            progress(str(reason))
            raise Skipped(f"{package} could not be installed") from reason
        stamp.touch()
    return prefix(peer)
