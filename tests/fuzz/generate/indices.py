"""Random indices: mostly affine in the thread's id, as the vectoriser hopes, and often not."""

from dataclasses import replace

from .data_types import NARROW, WORDS, bits, limits
from .limits import BLOCK, THREAD, WARP
from .program import reducible
from .writer import Index, Writer


def fitted(text: str, type_: str, low: int, high: int) -> Index:
    least, most = limits(type_)
    fits = least <= low and high <= most
    return Index(text, type_, *((low, high) if fits else (least, most)))


def cast(index: Index, type_: str) -> Index:
    if type_ == index.type:
        return index
    return fitted(f"({type_}){index.text}", type_, index.low, index.high)


def arithmetic(a: Index, operator: str, b: Index) -> Index:
    b = cast(b, a.type)
    apply = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[operator]
    ends = [apply(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    result = fitted(f"({a.text} {operator} {b.text})", a.type, min(ends), max(ends))
    if a.type[0] == "u" or (result.low, result.high) == (min(ends), max(ends)):
        return result
    return cast(arithmetic(cast(a, f"u{bits(a.type)}"), operator, b), a.type)


class Indices(Writer):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.steps = self.enabled({self.sum: 5, self.product: 3, self.wrap: 3, self.piecewise: 3})

    def index_leaf(self, level: int) -> Index:
        if THREAD < level < BLOCK and self.chance(0.7):
            lanes = "warpc_warp_size()" if level == WARP else level
            return Index(f"((u32)t / {lanes})", "u32", 0, BLOCK)
        leaves = [leaf for leaf in self.indices if leaf.level >= level]
        varying = [leaf for leaf in leaves if leaf.level == THREAD]
        return self.pick(*(varying if varying and self.chance(0.8) else leaves))

    def index(self, level: int, depth: int = 2) -> Index:
        if depth == 0 or not self.steps or self.chance(0.35):
            return self.index_leaf(level)
        a = self.index(level, depth - 1)
        if self.chance(0.3):
            a = cast(a, self.pick(*WORDS, *WORDS, *NARROW))
        if a.type in NARROW:
            a = cast(a, "i32")
        result = self.weighted(self.steps)(a, level)
        if result.low <= 0 <= result.high:
            return replace(result, text=reducible(result.text, f"({result.type})0"))
        return result

    def constant_index(self, *choices: int) -> Index:
        value = self.pick(*choices)
        return Index(f"({value})" if value < 0 else str(value), "i32", value, value)

    def sum(self, a: Index, level: int) -> Index:
        if self.chance(0.4):
            b = self.constant_index(1, 2, 5, 17, 31, 32, 100, 250)
        else:
            b = self.index(self.pick(level, BLOCK), self.pick(0, 0, 1))
        if self.chance(0.25):
            a, b = cast(b, a.type), a
        return arithmetic(a, self.pick("+", "+", "-"), b)

    def product(self, a: Index, _level: int) -> Index:
        if self.chance(0.3):
            return arithmetic(a, "*", self.index_leaf(BLOCK))
        return arithmetic(a, "*", self.constant_index(-1, -2, 2, 3, 4, 8, 33, 1 << 27))

    def wrap(self, a: Index, _level: int) -> Index:
        """Moves the index to where some type's range ends in the middle of a warp."""
        if self.chance(0.5):
            offset = self.pick(Index("u", "u32", *limits("u32")), Index("w", "u64", *limits("u64")))
            return cast(arithmetic(a, "+", offset), self.pick(*WORDS, *NARROW))
        type_ = self.pick(*NARROW, "i32", "u32")
        start = limits(type_)[1] - self.random.randrange(70)
        return cast(arithmetic(a, "+", Index(f"{start}u", "u32", start, start)), type_)

    def piecewise(self, a: Index, level: int) -> Index:
        k = self.pick(2, 3, 4, 7, 8, 16, 24, 32, 33, 64, 256)
        divisor, most = self.pick((str(k), k), (str(k), k), (f"({a.type})(n + 1)", 1101))
        b = cast(self.index_leaf(self.pick(level, BLOCK)), a.type)
        negative = a.low < 0
        hull = (min(a.low, b.low), max(a.high, b.high))
        text, low, high = self.pick(
            (f"({a.text} / {divisor})", min(a.low, 0), max(a.high, 0)),
            (f"({a.text} % {divisor})", 1 - most if negative else 0, most - 1),
            (f"({a.text} >> {k % 7})", a.low >> k % 7, a.high >> k % 7),
            (f"({a.text} & {k - 1})", 0, k - 1),
            (f"({a.text} & ~({a.type}){k - 1})", a.low - 255 if negative else 0, a.high),
            (f"({a.text} {self.pick('^', '|')} {k - 1})", a.low & ~255, a.high | 255),
            (f"MIN({a.text}, {b.text})", *hull),
            (f"MAX({a.text}, {b.text})", *hull),
        )
        return fitted(text, a.type, low, high)
