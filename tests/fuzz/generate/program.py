"""A generated kernel as a tree, its text, and the ways in which it may be reduced.

Any statement may be dropped from any list in the tree, or give way to its `core`. An expression
that `reducible` has marked may give way to a simpler one, in all its copies at once. What is left
still ends, and is free of undefined behaviour and races. That is all that the reducer needs.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

OPEN, OTHERWISE, CLOSE = "\x01", "\x02", "\x03"
MARKS = re.compile(f"{OPEN}|{OTHERWISE}[^{CLOSE}]*{CLOSE}")


def reducible(text: str, *simpler: str) -> str:
    return f"{OPEN}{text}{OTHERWISE}{'|'.join(simpler)}{CLOSE}"


def unmarked(text: str) -> str:
    return MARKS.sub("", text)


def simplifications(marked: str) -> list[tuple[str, str]]:
    """Each marked expression with what may replace it, outermost first."""
    starts, spans = [], []
    for mark in MARKS.finditer(marked):
        if mark[0] == OPEN:
            starts.append(mark.start())
        else:
            start = starts.pop()
            spans += [(start, marked[start : mark.end()], s) for s in mark[0][1:-1].split("|")]
    return list(dict.fromkeys((text, simpler) for _, text, simpler in sorted(spans)))


class Statement:
    """Lines of text, between which lie lists of inner statements."""

    def __init__(self, *parts: "str | list[Statement]", core: "list[Statement] | None" = None):
        self.parts = parts
        self.core = core

    def lines(self, indent: str = "") -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, str):
                yield indent + part
            else:
                for statement in part:
                    yield from statement.lines(indent + "    ")


def lists_within(statements: list[Statement]) -> Iterator[list[Statement]]:
    """Outermost first. The caller may change each list before it asks for the next."""
    yield statements
    for statement in statements:
        for part in statement.parts:
            if not isinstance(part, str):
                yield from lists_within(part)


def has_word(text: str, word: str) -> bool:
    return word in re.findall(r"\w+", text)


def with_those_used(definitions: dict[str, str], text: str, simplified=()) -> str:
    """Puts before `text` the definitions that it needs, and one with no name.

    Each may use earlier ones.
    """
    words: set[str] = set()
    kept = []
    for name, part in [("", text), *reversed(definitions.items())]:
        if not name or name in words:
            for old, new in simplified:
                part = part.replace(old, new)
            words.update(re.findall(r"\w+", part))
            kept.append(part)
    return "\n".join(reversed(kept))


@dataclass
class Function:
    name: str
    head: str
    ending: str = ""
    declarations: dict[str, str] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)

    def text(self, simplified) -> str:
        code = "\n".join([*Statement(self.body).lines(), f"    {self.ending}"])
        indented = {name: f"    {line}" for name, line in self.declarations.items()}
        return f"{self.head}\n{{\n{with_those_used(indented, code, simplified)}\n}}\n"


@dataclass
class Kernel:
    entry: Function
    helpers: list[Function]
    definitions: dict[str, str]  # types and variables
    launches: list[str]  # as harness/runner.c reads them, without the kernel's name
    simplified: list[tuple[str, str]] = field(default_factory=list)

    def marked_text(self) -> str:
        unused = {helper.name: helper for helper in self.helpers}
        texts = {self.entry.name: self.entry.text(self.simplified)}
        while name := next((n for n in unused if any(has_word(t, n) for t in texts.values())), ""):
            texts[name] = unused.pop(name).text(self.simplified)
        functions = [texts[f.name] for f in [*self.helpers, self.entry] if f.name in texts]
        return with_those_used(self.definitions, "\n".join(functions))

    def text(self) -> str:
        return unmarked(self.marked_text())
