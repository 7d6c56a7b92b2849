"""Random C expressions that have no side effect and no undefined behaviour.

An expression is asked for at a level: the size of the aligned groups of threads that must agree on
its value. THREAD promises nothing, 2 to 32 are groups of lanes, and BLOCK is the whole block.
"""

from dataclasses import dataclass, field
from random import Random

THREAD, WARP, BLOCK = 1, 32, 1024
REACH = 1 << 16  # as in harness.h

NARROW = ["i8", "u8", "i16", "u16"]
WORDS = ["i32", "u32", "i64", "u64"]
FLOATS = ["f16", "f32", "f64"]


def bits(type_: str) -> int:
    return int(type_[1:])


def limits(type_: str) -> tuple[int, int]:
    span = 1 << bits(type_)
    return (-span // 2, span // 2 - 1) if type_[0] == "i" else (0, span - 1)


def as_digest(text: str, type_: str) -> str:
    """A u32 that depends on all of the value."""
    if type_ in FLOATS:
        return f"from_{'f64' if type_ == 'f64' else 'f32'}({text})"
    if type_ == "u128":
        return f"(from_u64({text}) + from_u64({text} >> 64))"
    return f"from_u64({text})" if bits(type_) == 64 else f"(u32){text}"


@dataclass(frozen=True)
class Index:
    """An integer whose bounds are known, so that signed arithmetic on it can be left plain."""

    text: str
    type: str
    low: int
    high: int
    level: int = THREAD

    def cast(self, type_: str) -> "Index":
        if type_ == self.type:
            return self
        return fitted(f"({type_}){self.text}", type_, self.low, self.high)


def fitted(text: str, type_: str, low: int, high: int) -> Index:
    least, most = limits(type_)
    fits = least <= low and high <= most
    return Index(text, type_, *((low, high) if fits else (least, most)))


@dataclass(frozen=True)
class Variable:
    text: str
    type: str
    level: int = THREAD


@dataclass(frozen=True)
class Array:
    """`size` is C. Only the threads of one `level` group share it; 1 means that it is private."""

    name: str
    type: str
    size: str
    level: int = THREAD
    member: str = ""  # of each element, if they are structs
    plain: bool = True  # whether it is a real array of `type`, with no padding


@dataclass
class Scope:
    """What an expression may read."""

    indices: list[Index]
    variables: list[Variable] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)


class Expressions:
    def __init__(self, random: Random, scope: Scope, types: list[str]):
        self.random = random
        self.scope = scope
        self.types = types

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def weighted(self, weights: dict):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def any_type(self) -> str:
        return self.pick(*self.types)

    # Indices: mostly affine in the thread's id, as the vectoriser's analysis hopes, and often not.

    def index_leaf(self, level: int) -> Index:
        if THREAD < level < BLOCK and self.chance(0.6):
            return Index(f"(TID / {level})", "u32", 0, 1023)
        leaves = [leaf for leaf in self.scope.indices if leaf.level >= level]
        varying = [leaf for leaf in leaves if leaf.level == THREAD]
        return self.pick(*(varying if varying and self.chance(0.8) else leaves))

    def index(self, level: int, depth: int = 2) -> Index:
        if depth == 0 or self.chance(0.15):
            return self.index_leaf(level)
        a = self.index(level, depth - 1)
        if self.chance(0.35):
            a = a.cast(self.pick(*WORDS, *WORDS, *NARROW))
        if a.type in NARROW:
            a = a.cast("i32")
        step = self.weighted({self.sum: 5, self.product: 2, self.wrap: 2, self.piecewise: 3})
        return step(a, level)

    def arithmetic(self, a: Index, operator: str, b: Index) -> Index:
        b = b.cast(a.type)
        apply = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[operator]
        ends = [apply(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
        result = fitted(f"({a.text} {operator} {b.text})", a.type, min(ends), max(ends))
        if a.type[0] == "u" or (result.low, result.high) == (min(ends), max(ends)):
            return result
        return self.arithmetic(a.cast(f"u{bits(a.type)}"), operator, b).cast(a.type)

    def constant_index(self, *choices: int) -> Index:
        value = self.pick(*choices)
        return Index(f"({value})" if value < 0 else str(value), "i32", value, value)

    def sum(self, a: Index, level: int) -> Index:
        if self.chance(0.3):
            b = self.constant_index(1, 2, 5, 17, 31, 32, 100, 250)
        else:
            b = self.index(self.pick(level, BLOCK), self.pick(0, 1))
        if self.chance(0.25):
            a, b = b.cast(a.type), a
        return self.arithmetic(a, self.pick("+", "+", "-"), b)

    def product(self, a: Index, _level: int) -> Index:
        if self.chance(0.3):
            return self.arithmetic(a, "*", self.index_leaf(BLOCK))
        return self.arithmetic(a, "*", self.constant_index(-1, -2, 2, 3, 4, 8, 33, 1 << 27))

    def wrap(self, a: Index, _level: int) -> Index:
        """Moves the index to where some type's range ends in the middle of a warp."""
        if self.chance(0.5):
            offset = self.pick(Index("u", "u32", *limits("u32")), Index("w", "u64", *limits("u64")))
            return self.arithmetic(a, "+", offset).cast(self.pick(*WORDS, *NARROW))
        type_ = self.pick(*NARROW, "i32", "u32")
        start = limits(type_)[1] - self.random.randrange(70)
        return self.arithmetic(a, "+", Index(f"{start}u", "u32", start, start)).cast(type_)

    def piecewise(self, a: Index, level: int) -> Index:
        k = self.pick(2, 3, 4, 7, 8, 16, 24, 32, 33, 64, 256)
        divisor, most = self.pick((str(k), k), (str(k), k), (f"({a.type})(n + 1)", 1101))
        b = self.index(self.pick(level, BLOCK), 0).cast(a.type)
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

    def below(self, size: str | int, level: int) -> str:
        """A number from 0 to size - 1."""
        if self.chance(0.6):
            return f"({self.index(level, 1).cast('u32').text} % {size})"
        return f"({self.value('u32', level, 1)} % {size})"

    # Loads

    def load(self, type_: str, level: int) -> str:
        table = "floats" if type_ in FLOATS else f"TABLE({type_ if type_ != 'u128' else 'u64'})"
        i = self.index(level)
        if self.chance(0.15):
            moved = self.pick(f"{i.cast('u32').text} - n", f"{i.cast('u32').text} + 1024 - n")
            return f"({type_})GUARDED(page, PAGE_WORDS, {moved})"
        if i.low >= -REACH and i.high < REACH:
            return f"({type_}){table}[{i.text}]"
        # Lanes on one side of a wrap load, and those on the other side must not.
        start = self.pick(0, 0, i.low, i.high - 300) % (1 << 64)
        guarded = f"(u64){i.text} - {start}u" if start else i.text
        return self.pick(
            f"({type_})GUARDED({table}, REACH, {guarded})",
            f"({type_})GUARDED({table}, REACH, {guarded})",
            f"({type_}){table}[{i.cast(self.pick(*NARROW)).text}]",
        )

    def element(self, array: Array, level: int = THREAD) -> str:
        if array.level == WARP:
            return f"{array.name}[MIN(TID / 32 * 32 + {self.below(32, THREAD)}, COUNT - 1)]"
        position = self.below(array.size, self.pick(level, level, BLOCK))
        return f"{array.name}[{position}]{array.member}"

    # Values

    def constant(self, type_: str) -> str:
        if type_ in FLOATS:
            return f"({type_}){self.pick('0.0', '1.0', '-1.5', '0.1', '3.0', '1000.0', '-0.0')}"
        low, high = limits(type_ if type_ != "u128" else "u64")
        value = self.pick(0, 1, 2, 3, 7, 100, -1, low, high, self.random.randint(low, high))
        return f"({type_}){value}" if abs(value) < 1000 else f"({type_}){value % (1 << 64):#x}u"

    def converted(self, text: str, source: str, target: str) -> str:
        if source == target:
            return text
        if source in FLOATS and target not in FLOATS:
            text = self.pick(f"to_i32({text})", as_digest(text, source))
        elif source == "u128" and target in FLOATS:
            text = f"({text} >> 1)"  # the largest would round to beyond float's range
        return f"({target}){text}"

    def leaf(self, type_: str, level: int) -> str:
        variables = [v for v in self.scope.variables if v.level >= level]
        arrays = [a for a in self.scope.arrays if level == THREAD or a.level == BLOCK]
        kind = self.weighted(
            {
                "variable": 6 * bool(variables),
                "array": 3 * bool(arrays),
                "index": 2,
                "load": 2,
                "": 1,
            }
        )
        if kind == "variable":
            variable = self.pick(*variables, *variables[-2:])
            return self.converted(variable.text, variable.type, type_)
        if kind == "array":
            array = self.pick(*arrays, arrays[-1])
            return self.converted(self.element(array, level), array.type, type_)
        if kind == "index":
            return f"({type_}){self.index(level, 1).text}"
        return self.load(type_, level) if kind == "load" else self.constant(type_)

    def value(self, type_: str, level: int, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.25):
            return self.leaf(type_, level)
        if self.chance(0.12):
            source = self.any_type()
            return self.converted(self.value(source, level, depth - 1), source, type_)
        a = self.value(type_, level, depth - 1)
        b = self.leaf(type_, self.pick(level, level, BLOCK))
        if self.chance(0.12):
            return f"({type_})({self.condition(level, 0)} ? {a} : {b})"
        operation = self.real_operation if type_ in FLOATS else self.integer_operation
        return f"({type_})({operation(type_, a, b)})"

    def real_operation(self, type_: str, a: str, b: str) -> str:
        suffix = "" if type_ == "f64" else "f"
        function = self.pick("sqrt", "fabs", "floor", "trunc", "rint")
        return self.pick(
            *(f"{a} {operator} {b}" for operator in "++-**/"),
            f"{function}{suffix}({a})",
            f"{self.pick('MIN', 'MAX')}({a}, {b})",
        )

    def integer_operation(self, type_: str, a: str, b: str) -> str:
        wide = f"u{max(32, bits(type_))}"
        shift = f"({b} & {min(bits(type_), 64) - 1})"
        safe = f"{b} != 0" if type_[0] == "u" else f"{b} != 0 && {b} != -1"
        return self.pick(
            *(f"({wide}){a} {operator} ({wide}){b}" for operator in "++-*^&|"),
            f"({wide}){a} << {shift}",
            f"{a} >> {shift}",
            f"{a} {self.pick('/', '%')} {self.pick(3, 7, 8, 100)}",
            f"{safe} ? {a} {self.pick('/', '%')} {b} : 5",
            f"{self.pick('MIN', 'MAX')}({a}, {b})",
            f"__builtin_{self.pick('popcount', 'clz', 'ctz', 'bswap32')}((u32){a} | 16)",
        )

    def condition(self, level: int, depth: int = 1) -> str:
        if depth and self.chance(0.25):
            a, b = self.condition(level, depth - 1), self.condition(self.pick(level, BLOCK), 0)
            a, b = self.pick((a, b), (b, a))
            return f"({a} {self.pick('&&', '||')} {b})"
        relation = self.pick("<", "<", "<=", ">", ">=", "!=")
        kind = self.weighted({"range": 4, "residue": 4, "values": 2})
        if kind == "range":
            a = self.index(level, self.pick(0, 1, 2))
            bound = self.pick("n", "n", "u", str(self.pick(1, 2, 5, 16, 32, 40, 64)))
            return f"({a.text} {self.pick(relation, relation, '==')} ({a.type}){bound})"
        if kind == "residue":
            return f"({self.below(self.pick(2, 3, 5), level)} {self.pick('==', '!=')} 0)"
        type_ = self.any_type()
        return f"({self.value(type_, level, 1)} {relation} {self.leaf(type_, level)})"
