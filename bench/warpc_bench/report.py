"""Prints Markdown as results arrive, and ends with the targets and with what was not measured."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from .errors import Failed, Skipped
from .tools import progress

MISSING = "-"


def figure(value: float | None, scale: float = 1) -> str:
    """At least three significant digits, and no exponent."""
    if value is None:
        return MISSING
    value *= scale
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"


def ratio(value: float | None) -> str:
    return MISSING if value is None else f"{value:.2f}"


def quotient(numerator: float | None, denominator: float | None) -> float | None:
    return None if numerator is None or denominator is None else numerator / denominator


class Report:
    def __init__(self) -> None:
        self.targets: list[list[str]] = []
        self.skips: list[str] = []
        self.failures: list[str] = []

    def heading(self, title: str, conditions: str) -> None:
        print(f"### {title}\n\n{conditions}\n", flush=True)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        if not rows:
            return
        widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
        rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
        for first, *rest in [header, rule, *rows]:
            cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
            print(f"| {' | '.join(cells)} |")
        print(flush=True)

    def at_most(self, measure: str, value: float | None, limit: float) -> None:
        if value is not None:
            self._target(measure, value, f"at most {limit:.2f}", round(value, 2) <= limit)

    def at_least(self, measure: str, value: float | None, limit: float) -> None:
        if value is not None:
            self._target(measure, value, f"at least {limit:.2f}", round(value, 2) >= limit)

    def mean_at_most(
        self,
        measure: str,
        ratios: Mapping[str, float | None],
        mean_limit: float,
        worst_limit: float | None = None,
    ) -> None:
        """Judges the geometric mean of the kernels' ratios, and perhaps the worst of them."""
        known = {name: value for name, value in ratios.items() if value is not None}
        if not known:
            return
        mean = statistics.geometric_mean(known.values())
        self.at_most(f"{measure}, geometric mean of {len(known)}", mean, mean_limit)
        self.targets.append(
            [f"{measure}, median", ratio(statistics.median(known.values())), "", ""]
        )
        worst = max(known, key=known.__getitem__)
        if worst_limit:
            self.at_most(f"{measure}, worst ({worst})", known[worst], worst_limit)
        else:
            self.targets.append([f"{measure}, worst ({worst})", ratio(known[worst]), "", ""])

    def _target(self, measure: str, value: float, target: str, met: bool) -> None:
        self.targets.append([measure, ratio(value), target, "yes" if met else "**no**"])

    def skip(self, subject: str, reason: str) -> None:
        self.skips.append(f"{subject} was skipped: {reason}.")

    def fail(self, subject: str, reason: str) -> None:
        progress(f"{subject} failed: {reason}")
        self.failures.append(f"{subject} **failed**: {reason.splitlines()[0]}")

    @contextmanager
    def attempt(self, subject: str) -> Iterator[None]:
        """Records a skip or a failure in the block, so that the other measurements go on."""
        try:
            yield
        except Skipped as reason:
            self.skip(subject, str(reason))
        except Failed as reason:
            self.fail(subject, str(reason))

    def finish(self) -> None:
        if self.targets:
            print("### Targets\n")
            self.table(["Measure", "Result", "Target", "Met"], self.targets)
        for line in self.skips + self.failures:
            print(f"- {line}")
