"""Times whole commands, interleaved and after one untimed run of each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .context import Context
from .tools import Outcome, progress


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: float


def measure(context: Context, commands: Mapping[str, Callable[[], Outcome]]) -> dict[str, Cost]:
    """A command that fails or is skipped is reported, and left out of the result."""
    outcomes: dict[str, list[Outcome]] = {name: [] for name in commands}
    for round_ in range(context.rounds + 1):
        for name in commands:
            if round_ == 0:
                progress(f"measuring {name}")
            if len(outcomes[name]) == round_:
                with context.report.attempt(name):
                    outcomes[name].append(commands[name]())
    return {
        name: Cost(
            context.summarise([outcome.seconds for outcome in runs[1:]]),
            context.summarise([outcome.peak_bytes for outcome in runs[1:]]),
        )
        for name, runs in outcomes.items()
        if len(runs) > context.rounds
    }
