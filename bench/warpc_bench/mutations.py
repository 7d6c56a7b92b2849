"""Breaks device code in small ways: each mutant lacks one barrier, bound or atomic operation."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

BARRIER, BOUND, ATOMIC = "Barrier removed", "Bound loosened", "Atomic made plain"

BARRIERS = re.compile(r"\bwarpc_(?:warp_)?barrier\(\)")
CONDITIONS = [
    re.compile(r"\bif \((.*)\)"),
    re.compile(r"([^?:]*) \? [^:]*\["),  # that guards an element
    re.compile(r"\bfor \([^;]*;([^;]*);.* \+= .*(?:size|threads|stride)", re.IGNORECASE),
]
BOUNDS = re.compile(r" (<|>=) ")
ATOMICS = re.compile(
    r"\b(?:warpc_atomic_(\w+)|atomic_(?:fetch_|flag_)?"
    r"(add|sub|and|or|xor|exchange|load|store|test_and_set|clear|compare_exchange_[a-z]+)"
    r"(?:_explicit)?)(?=\()"
)

NEW_VALUES = {
    "add(p, v, ...)": "old_ + (v)",
    "sub(p, v, ...)": "old_ - (v)",
    "min(p, v)": "(v) < old_ ? (v) : old_",
    "max(p, v)": "(v) > old_ ? (v) : old_",
    "and(p, v, ...)": "old_ & (v)",
    "or(p, v, ...)": "old_ | (v)",
    "xor(p, v, ...)": "old_ ^ (v)",
    "exchange(p, v, ...)": "(v)",
    "compare_exchange(p, expected, v)": "old_ == (expected) ? (v) : old_",
}
PLAIN_MACROS = """\
#define PLAIN_(p) ((__typeof__(((void)0, *(p))) *)(p))
#define plain_load(p, ...) (*PLAIN_(p))
#define plain_store(p, v, ...) (*PLAIN_(p) = (v))
#define plain_test_and_set(p, ...) plain_exchange((char *)(p), 1)
#define plain_clear(p, ...) (*(char *)(p) = 0)
#define plain_compare_exchange_weak plain_compare_exchange_strong
#define plain_compare_exchange_strong(p, expected, ...) \\
    (__builtin_memcmp(p, expected, sizeof *(p)) ? (*(expected) = *PLAIN_(p), 0) \\
                                                : (*PLAIN_(p) = (__VA_ARGS__), 1))
""" + "".join(
    f"#define plain_{call} ({{ __auto_type at_ = PLAIN_(p); "
    f"__auto_type old_ = *at_; *at_ = {value}; old_; }})\n"
    for call, value in NEW_VALUES.items()
)


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: int
    changed: str
    source: str


def _edits(line: str) -> Iterator[tuple[str, tuple[int, int], str]]:
    for match in BARRIERS.finditer(line):
        yield BARRIER, match.span(), "(void)0"
    for match in ATOMICS.finditer(line):
        yield ATOMIC, match.span(), f"plain_{match[1] or match[2]}"
    conditions = [match.span(1) for pattern in CONDITIONS for match in pattern.finditer(line)]
    for match in BOUNDS.finditer(line):
        if any(start <= match.start() < end for start, end in conditions):
            yield BOUND, match.span(1), "<=" if match[1] == "<" else ">"


def mutate(source: str, device_lines: Collection[int] | None = None) -> Iterator[Mutant]:
    """Any `<` or `>=` in one of CONDITIONS is a bound. Lines count from 1, and keep numbers."""
    lines = source.splitlines(keepends=True)
    for index, line in enumerate(lines):
        if device_lines is not None and index + 1 not in device_lines:
            continue
        for kind, (start, end), text in _edits(line):
            changed = line[:start] + text + line[end:]
            whole = [PLAIN_MACROS, "#line 1\n", *lines[:index], changed, *lines[index + 1 :]]
            yield Mutant(kind, index + 1, changed.strip(), "".join(whole))
