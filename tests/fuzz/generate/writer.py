"""What all writers of one kernel know: its plan, the names in scope, and how to choose."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from random import Random

from .data_types import Aggregate
from .features import FEATURES
from .limits import THREAD
from .program import Function


@dataclass(frozen=True)
class Index:
    """An integer whose bounds are known, so that signed arithmetic on it can be left plain."""

    text: str
    type: str
    low: int
    high: int
    level: int = THREAD


@dataclass(frozen=True)
class Variable:
    text: str
    type: str
    level: int = THREAD


@dataclass(frozen=True)
class Array:
    """Only the threads of one `level` group share it. At THREAD it is private, and writable."""

    name: str
    type: str
    size: str  # in C
    level: int = THREAD
    layout: str = "{0}[{1}]"  # formats the name and an index

    def at(self, index: str) -> str:
        return self.layout.format(self.name, index)


@dataclass(frozen=True)
class Tile:
    """An array with an element for each thread of the block."""

    array: Array
    stored_type: str  # what `tile` points to
    declaration: str


@dataclass(frozen=True)
class Callee:
    name: str
    level: int


@dataclass
class Plan:
    """What all functions of one kernel agree on."""

    seed: int
    features: set[str]
    scalars: list[str]
    aggregates: dict[str, Aggregate]
    ids: dict[str, str]  # the declarations of `me`, and of `t` and `count` if blocks matter
    indices: list[Index]
    cells: list[Variable]  # in global memory, and each thread's own
    edge: str  # an index into page_out that is each thread's own, and may be out of range
    uses_old_values: bool  # of atomics on u32; all on one cell must, or none
    definitions: dict[str, str]
    tables: list[Array] = field(default_factory=list)
    tile: Tile | None = None
    signature: list[str] = field(default_factory=list)  # the helpers' result, then their operands
    callees: list[Callee] = field(default_factory=list)

    @property
    def types(self) -> list[str]:
        return self.scalars + 2 * list(self.aggregates)


class Writer:
    def __init__(self, random: Random, plan: Plan, function: Function, budget: int):
        self.random = random
        self.plan = plan
        self.function = function
        self.budget = budget  # of statements
        self.numbers = count()
        self.indices = list(plan.indices)
        self.variables: list[Variable] = []
        self.arrays = list(plan.tables)

    def has(self, feature: str) -> bool:
        return feature in self.plan.features

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices):
        return choices[int(self.random.random() * len(choices))]

    def enabled(self, weights: dict[Callable, float]) -> dict[Callable, float]:
        """Leaves out the methods that are named after a feature which this kernel lacks."""
        return {
            method: weight
            for method, weight in weights.items()
            if self.has(method.__name__) or method.__name__ not in FEATURES
        }

    def weighted(self, weights: dict):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def any_type(self) -> str:
        return self.pick(*self.plan.types)

    def any_scalar(self) -> str:
        return self.pick(*self.plan.scalars)

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def declare(self, name: str, text: str) -> None:
        """Declarations stand at the top of the function, if they are used."""
        self.function.declarations[name] = text

    @contextmanager
    def seeing(self, things: list, thing) -> Iterator[None]:
        things.append(thing)
        yield
        things.remove(thing)
