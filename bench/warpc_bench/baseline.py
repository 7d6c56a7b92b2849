"""Another build of warpc, whose kernels take turns with this one's to show what a change did."""

import dataclasses
from collections.abc import Mapping

from . import programs
from .context import Context
from .report import figure, quotient, ratio
from .runner import Runner, Times

BASELINE = "baseline"


def _own(context: Context) -> Context:
    """A folder of its own, since it has its own runtime."""
    return dataclasses.replace(context, directory=context.directory / BASELINE)


def build(context: Context, *flags: str) -> None:
    programs.program(_own(context), "warpc").unlink(missing_ok=True)
    if context.baseline:
        with context.report.attempt("Building for the baseline"):
            other = dataclasses.replace(_own(context), warpc=context.baseline)
            programs.build_warpc(other, "warpc", *flags)


def runner(context: Context, environment: dict[str, str]) -> Runner:
    return Runner(BASELINE, programs.program(_own(context), "warpc"), environment)


def report(context: Context, results: Mapping[str, Times]) -> None:
    ratios = {k: quotient(times.get("warpc"), times.get(BASELINE)) for k, times in results.items()}
    if not any(ratios.values()):
        return
    rows = [
        [k, figure(times.get("warpc"), 1e3), figure(times.get(BASELINE), 1e3), ratio(ratios[k])]
        for k, times in results.items()
    ]
    context.report.table(["Kernel", "warpc, ms", "Baseline, ms", "Ratio"], rows)
    context.report.mean_at_most("Time over the baseline's", ratios, 1.03)
