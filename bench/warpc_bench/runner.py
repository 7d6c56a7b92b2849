"""Drives the programs of programs.py, whose protocol is in harness/main.c.

All of them hold the same workload at once and take turns to be timed, so that a change in the
machine's speed falls on all alike. A program that gives a wrong result is not timed.
"""

import math
import os
import select
import subprocess
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from .context import Context
from .errors import Failed
from .tools import progress

TIMEOUT_SECONDS = 120
SAMPLE_SECONDS = 0.02

# Seconds a launch, by the runners' column.
Times = dict[str, float]


@dataclass(eq=False)
class Runner:
    column: str  # where several runners share one, the fastest stands for it
    program: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    only: Collection[str] | None = None  # the kernels that it runs, if not all
    _process: subprocess.Popen[str] | None = field(default=None, init=False)

    @property
    def _log(self) -> Path:
        return self.program.with_name(f"{self.column}.log")

    def _start(self) -> subprocess.Popen[str]:
        with self._log.open("w") as log:
            return subprocess.Popen(
                [self.program],
                cwd=self.program.parent,
                env={**os.environ, **self.environment},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def send(self, command: str) -> None:
        self._process = self._process or self._start()
        assert self._process.stdin
        with suppress(BrokenPipeError):  # receive() says why the program ended
            os.write(self._process.stdin.fileno(), f"{command}\n".encode())

    def receive(self) -> str:
        process = self._process
        assert process and process.stdout
        if not select.select([process.stdout], [], [], TIMEOUT_SECONDS)[0]:
            self.stop()
            raise Failed(f"no answer in {TIMEOUT_SECONDS} s")
        answer: str = process.stdout.readline()
        if not answer:
            status = process.wait()
            self.stop()
            raise Failed(self._log.read_text(errors="replace").strip() or f"status {status}")
        return answer

    def stop(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
            self._process = None

    def peak_bytes(self) -> int:
        assert self._process
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024

    def time(self, waits: int, launches: int) -> tuple[float, float]:
        """Seconds a launch: spent in queueing it, and in all."""
        self.send(f"time {waits} {launches}")
        queueing, total = map(float, self.receive().split())
        return queueing / (waits * launches), total / (waits * launches)


Sampler = Callable[[Runner], float]


def round_trip(runner: Runner) -> float:
    """Seconds to launch the loaded kernel and wait for it."""
    runner.time(200, 1)
    return runner.time(2000, 1)[1]


class Team:
    """The runners of one suite. Those whose program was not built are left out."""

    def __init__(self, context: Context, size: str, runners: Sequence[Runner]) -> None:
        self._context = context
        self._size = size
        self._runners = [runner for runner in runners if runner.program.exists()]
        self._kernel = ""
        self._ready: list[Runner] = []

    def __enter__(self) -> "Team":
        return self

    def __exit__(self, *_: object) -> None:
        for runner in self._runners:
            runner.stop()

    @contextmanager
    def _dropping_on_failure(self, runner: Runner) -> Iterator[None]:
        try:
            yield
        except Failed as reason:
            self._ready.remove(runner)
            self._context.report.fail(f"{self._kernel} under {runner.column}", str(reason))

    def load(self, kernel: str) -> None:
        """Has the runners prepare the kernel, launch it once and check it, all at the same time."""
        progress(f"measuring {kernel}")
        self._kernel = kernel
        self._ready = [r for r in self._runners if r.only is None or kernel in r.only]
        for runner in self._ready:
            runner.send(f"load {kernel} {self._size}")
        for runner in list(self._ready):
            with self._dropping_on_failure(runner):
                runner.receive()

    def measure(self, sample: Sampler) -> Times:
        samples: dict[Runner, list[float]] = {runner: [] for runner in self._ready}
        for round_ in range(self._context.rounds):
            first = round_ % max(1, len(self._ready))
            for runner in self._ready[first:] + self._ready[:first]:
                with self._dropping_on_failure(runner):
                    samples[runner].append(sample(runner))
        times: Times = {}
        for runner in self._ready:
            seconds = self._context.summarise(samples[runner])
            times[runner.column] = min(seconds, times.get(runner.column, math.inf))
        return times

    def time_kernel(self, kernel: str) -> Times:
        launches: dict[Runner, int] = {}

        def sample(runner: Runner) -> float:
            # An untimed launch wakes this runner's threads and outlasts the last one's spinning.
            # A kernel that fills a sample by itself gains nothing from it.
            if launches.get(runner) != 1:
                estimate = runner.time(1, 1)[1]
                launches.setdefault(runner, math.ceil(SAMPLE_SECONDS / estimate))
            return runner.time(1, launches[runner])[1]

        self.load(kernel)
        return self.measure(sample)
