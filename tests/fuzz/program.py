"""A generated kernel as a tree, and its text.

Any statement may be dropped from any list in the tree: what is left still compiles, ends, and is
free of undefined behaviour and races. That is all that the reducer needs.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field


class Statement:
    """Lines of text, between which lie lists of inner statements."""

    def __init__(self, *parts: "str | list[Statement]"):
        self.parts = parts

    def lines(self, indent: str = "") -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, str):
                yield indent + part
            else:
                for statement in part:
                    yield from statement.lines(indent + "    ")


def lists_within(statements: list[Statement]) -> Iterator[list[Statement]]:
    """Outermost first. The caller may shorten each list before it asks for the next."""
    yield statements
    for statement in statements:
        for part in statement.parts:
            if not isinstance(part, str):
                yield from lists_within(part)


def with_those_used(definitions: dict[str, str], text: str) -> str:
    """Puts before `text` the definitions that it needs. Each may use earlier ones."""
    for name, definition in reversed(definitions.items()):
        if re.search(rf"\b{name}\b", text):
            text = f"{definition}\n{text}"
    return text


@dataclass
class Function:
    name: str
    head: str
    ending: str
    declarations: dict[str, str] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)

    def text(self) -> str:
        code = "\n".join([*Statement(self.body).lines(), f"    {self.ending}"])
        indented = {name: f"    {line}" for name, line in self.declarations.items()}
        return f"{self.head}\n{{\n{with_those_used(indented, code)}\n}}\n"


@dataclass
class Kernel:
    seed: int
    entry: Function
    helpers: list[Function]
    launches: list[str]

    def text(self) -> str:
        helpers = {helper.name: helper.text() for helper in self.helpers}
        return with_those_used(helpers, self.entry.text())


def source_file(kernels: list[Kernel]) -> str:
    rows = [f"    {{{k.seed}, {k.entry.name}, {{{', '.join(k.launches)}}}}}," for k in kernels]
    table = "\n".join(["const struct kernel KERNELS[] = {", *rows, "    {0},", "};\n"])
    return "\n".join(['#include "harness.h"\n', *(kernel.text() for kernel in kernels), table])
