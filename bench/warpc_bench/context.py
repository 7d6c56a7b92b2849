"""What a suite is, and what it is given."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .kernels import Kernel
from .report import Report


@dataclass(frozen=True)
class Context:
    directory: Path  # the suite's own, for whatever it builds
    report: Report
    warpc: Path
    kernels: list[Kernel]
    peers: list[str]
    rounds: int
    fastest: bool
    arch: str | None
    chart: Path | None
    baseline: Path | None  # another warpc to compare with

    def summarise(self, samples: Sequence[float]) -> float:
        return min(samples) if self.fastest else statistics.median(samples)

    @property
    def method(self) -> str:
        return f"{'Fastest' if self.fastest else 'Median'} of {self.rounds} interleaved rounds."


@dataclass(frozen=True)
class Suite:
    name: str
    summary: str
    build: Callable[[Context], None]
    run: Callable[[Context], None]
    rounds: int
    peers: Sequence[str] = ()
    portable: bool = False  # run() needs only the folder that build() filled, on any machine
