"""Random statements for threads that work alone: assignments, memory, calls and control flow.

Each statement is made for a Place, whose level says which threads reach it together. Control flow
keeps that true by choosing its conditions at a level, and by jumping only from a place of the level
of the construct that it leaves. Every loop is bounded.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from expressions import BLOCK, FLOATS, THREAD, Array, Expressions, Index, Scope, Variable, as_digest
from program import Function, Statement

COUNTERS = [
    *("add_u32", "add_u32", "or_u32", "max_u32", "min_i32"),
    *("add_u64", "xor_u64", "max_i64", "sub_u16", "add_f64"),
]
RECORD_MEMBERS = {".small": "u8", ".middle": "i16", ".real": "f32", ".large": "u64"}


@dataclass(frozen=True)
class Place:
    level: int
    depth: int = 0
    jumps: tuple[tuple[str, int], ...] = ()  # each statement that leaves, and its target's level

    def inner(self, level: int, *jumps: str) -> "Place":
        kept = tuple(jump for jump in self.jumps if jump[0] not in jumps)
        return Place(level, self.depth + 1, kept + tuple((jump, level) for jump in jumps))


@dataclass(frozen=True)
class Callee:
    name: str
    level: int


@dataclass
class Plan:
    """What all functions of one kernel agree on."""

    types: list[str]
    indices: list[Index]
    cells: list[Variable]  # in global memory, and each thread's own
    edge: str  # an index into page_out that is each thread's own, and may be out of range
    callees: list[Callee]
    indirect: bool  # whether calls go through pointers
    uses_old_values: bool  # of atomics on u32; all on one cell must, or none


class Statements(Expressions):
    def __init__(self, random: Random, plan: Plan, function: Function, budget: int):
        super().__init__(random, Scope(list(plan.indices)), plan.types)
        self.plan = plan
        self.function = function
        self.budget = budget
        self.numbers = count()
        self.own_words: list[str] = []  # pointers to a u32 that no other thread uses
        self.records: list[str] = []
        self.vectors: list[str] = []
        self.kinds = {
            self.assign: 8,
            self.observe: 5,
            self.store: 3,
            self.store_at_edge: 0.5,
            self.atomic: 1,
            self.own_atomic: 0.3,
            self.short_circuit: 0.5,
            self.through_pointer: 1,
            self.private_bytes: 2,
            self.whole_record: 3,
            self.whole_vector: 3,
            self.call: 4,
            self.jump: 4,
            self.branch: 4,
            self.loop: 4,
            self.switch: 1,
            self.tangle: 0.7,
            self.labelled_block: 0.5,
        }

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def block(self, place: Place, most: int = 3) -> list[Statement]:
        statements: list[Statement] = []
        for _ in range(self.random.randint(1, most)):
            if self.budget > 0:
                statements.append(self.statement(place))
        return statements or [self.observe(place)]

    def statement(self, place: Place) -> Statement:
        """A kind that does not suit the place gives None."""
        self.budget -= 1
        while True:
            if statement := self.weighted(self.kinds)(place):
                return statement

    def inner_level(self, place: Place) -> int:
        """Which threads will stay together inside a new construct."""
        return min(place.level, self.pick(THREAD, THREAD, BLOCK))

    def condition_level(self, level: int) -> int:
        """Threads that need not agree on a condition still may."""
        return self.pick(THREAD, THREAD, THREAD, BLOCK) if level == THREAD else level

    def may_nest(self, place: Place) -> bool:
        return place.depth < 3 and self.budget > 0

    @contextmanager
    def seeing(self, things: list, thing) -> Iterator[None]:
        things.append(thing)
        yield
        things.remove(thing)

    # Declarations, which all stand at the top of the function

    def declare(self, name: str, text: str) -> None:
        self.function.declarations[name] = text

    def declare_locals(self, scalars: int) -> None:
        self.declare("h", "u32 h = 1;")
        for _ in range(scalars):
            name, type_ = self.name("v"), self.any_type()
            level = self.pick(THREAD, THREAD, THREAD, BLOCK)
            start = self.value(type_, self.pick(level, level, BLOCK), 1)
            self.declare(name, f"{type_} {name} = {start};")
            self.scope.variables.append(Variable(name, type_, level))
            if type_ == "u32" and level == THREAD:
                self.own_words.append(f"&{name}")
        if self.chance(0.4):
            name, i = self.name("x"), self.index(THREAD)
            self.declare(name, f"const {i.type} {name} = {i.text};")
            self.scope.indices.append(replace(i, text=name, level=THREAD))
        for declare, probability in {self.array: 0.35, self.record: 0.1, self.vector: 0.08}.items():
            if self.chance(probability):
                declare()

    def array(self) -> None:
        name, type_, size = self.name("a"), self.any_type(), self.pick(2, 3, 4, 7, 16, 37)
        with self.seeing(self.scope.indices, Index("i", "u32", 0, size, BLOCK)):
            fill = f"; for (u32 i = 0; i < {size}; i++) {name}[i] = {self.value(type_, THREAD, 1)};"
        start = self.pick(fill, f" = {{{self.leaf(type_, THREAD)}, {self.constant(type_)}}};")
        self.declare(name, f"{type_} {name}[{size}]{start}")
        self.scope.arrays.append(Array(name, type_, str(size)))

    def record(self) -> None:
        name = self.name("r")
        first, second = (f"make_record({self.leaf('u32', THREAD)})" for _ in range(2))
        self.declare(name, f"struct record {name}[3] = {{{first}, {second}}};")
        self.records.append(name)
        member, type_ = self.pick(*RECORD_MEMBERS.items())
        self.scope.arrays.append(Array(name, type_, "3", member=member, plain=False))
        self.scope.variables.append(Variable(f"{name}[1].field", "i16"))

    def vector(self) -> None:
        name = self.name("q")
        self.declare(name, f"quad {name} = {{{self.leaf('u32', THREAD)}, n, 5, u}};")
        self.vectors.append(name)
        self.scope.arrays.append(Array(name, "u32", "4", plain=False))

    # Simple statements

    def private_arrays(self) -> list[Array]:
        return [array for array in self.scope.arrays if array.level == THREAD]

    def target(self, place: Place) -> Variable:
        arrays = self.private_arrays()
        if arrays and self.chance(0.4):
            array = self.pick(*arrays)
            return Variable(self.element(array), array.type)
        allowed = [v for v in self.scope.variables if v.level <= place.level]
        return self.pick(*allowed) if allowed else Variable("h", "u32")

    def assign(self, place: Place) -> Statement:
        v = self.target(place)
        value = self.value(v.type, self.pick(v.level, v.level, BLOCK))
        operator = self.pick("=", "+=" if v.type[0] != "i" else "^=")
        return Statement(f"{v.text} {operator} {value};")

    def observation(self, text: str, type_: str) -> str:
        return f"h = h * 33 + {as_digest(text, type_)};"

    def observe(self, _place: Place) -> Statement:
        type_ = self.any_type()
        return Statement(self.observation(self.value(type_, THREAD, 1), type_))

    def final_observations(self) -> list[Statement]:
        seen = [(v.text, v.type) for v in self.scope.variables]
        seen += [(self.element(array), array.type) for array in self.scope.arrays]
        return [Statement(self.observation(*value)) for value in seen if self.chance(0.85)]

    def store(self, _place: Place) -> Statement:
        cell = self.pick(*self.plan.cells)
        value = self.value(cell.type, self.pick(THREAD, THREAD, BLOCK), 1)
        return Statement(f"{cell.text} {self.pick('=', '^=')} {value};")

    def store_at_edge(self, _place: Place) -> Statement:
        edge = self.plan.edge
        return Statement(f"if ((u64)({edge}) < PAGE_WORDS) page_out[{edge}] += h;")

    def update(self, cell: str, operation: str, type_: str) -> Statement:
        """One kind of atomic on a cell gives the same end in any order."""
        level = self.pick(THREAD, BLOCK)
        value = self.below(100, level) if type_ in FLOATS else self.value(type_, level, 1)
        if type_ != "u32" or not self.plan.uses_old_values:
            return Statement(f"warpc_atomic_{operation}(&{cell}, {value});")
        # Old values depend on the order, but the sum of the steps between them does not.
        after = {"add": "old + by", "or": "old | by", "max": "MAX(old, by)"}[operation]
        return Statement(
            f"{{ u32 by = {value}, old = warpc_atomic_{operation}(&{cell}, by);",
            f"  warpc_atomic_add(&out->steps, scramble({after}) - scramble(old)); }}",
        )

    def atomic(self, _place: Place) -> Statement:
        counter = self.pick(*COUNTERS)
        cell = f"out->{counter}[{self.below('COUNTERS', self.pick(THREAD, BLOCK))}]"
        return self.update(cell, *counter.split("_"))

    def own_word(self) -> str:
        words = self.own_words + [f"&{c.text}" for c in self.plan.cells if c.type == "u32"]
        arrays = [a for a in self.private_arrays() if a.type == "u32" and a.plain]
        return self.pick(*words, *(f"&{self.element(array)}" for array in arrays))

    def own_atomic(self, _place: Place) -> Statement:
        operation = self.pick("add", "min", "xor", "exchange", "compare_exchange")
        expected = "0, " if operation == "compare_exchange" else ""
        call = f"warpc_atomic_{operation}(p, {expected}by)"
        return Statement(
            f"{{ u32 *p = {self.own_word()}, by = {self.leaf('u32', THREAD)}; h += {call}; }}"
        )

    def any_own_word(self) -> str:
        return self.pick(
            self.own_word(),
            f"({self.condition(THREAD, 0)} ? {self.own_word()} : {self.own_word()})",
        )

    def through_pointer(self, _place: Place) -> Statement:
        return Statement(f"{{ u32 *p = {self.any_own_word()}; h += *p; *p ^= h >> 1; }}")

    def short_circuit(self, _place: Place) -> Statement:
        a, b, c = (self.condition(self.pick(THREAD, BLOCK), 0) for _ in range(3))
        return Statement(f"if (({a} && (h += 3, {b})) || (h *= 5, {c})) h ^= 9;")

    def private_bytes(self, _place: Place) -> Statement | None:
        arrays = [a for a in self.private_arrays() if a.type not in FLOATS and a.plain]
        if not arrays:
            return None
        name = self.pick(*arrays).name
        half = f"(sizeof {name} / 2)"
        at, other, length = (self.below(half, self.pick(THREAD, BLOCK)) for _ in range(3))
        bytes_ = f"(u8 *){name} + {at}"
        return Statement(
            self.pick(
                f"h += *({bytes_});",
                f"*({bytes_}) = (u8)h;",
                f"{{ u16 part; memcpy(&part, {bytes_}, 2); h += part; }}",
                f"memcpy({bytes_}, &h, MIN(4, {half}));",
                f"memset({bytes_}, (int)h, {length});",
                f"memmove({bytes_}, (u8 *){name} + {other}, {self.pick(length, half)});",
                f"memcpy({name}, TABLE(u8) + {self.below(5000, THREAD)}, sizeof {name});",
            )
        )

    def whole_record(self, _place: Place) -> Statement | None:
        if not self.records:
            return None
        a, b = (f"{self.records[0]}[{self.below(3, self.pick(THREAD, BLOCK))}]" for _ in range(2))
        either = f"{self.condition(THREAD, 0)} ? {b} : make_record(h)"
        return Statement(f"{a} = {self.pick(b, f'turn_record({b})', either)};")

    def whole_vector(self, _place: Place) -> Statement | None:
        if not self.vectors:
            return None
        q = self.vectors[0]
        other = self.pick(
            f"TABLE(quad)[{self.below(1000, self.pick(THREAD, BLOCK))}]",
            f"(quad){{{q}[3], h, {q}[0], {q}[1]}}",
            f"(quad)({q} > {self.leaf('u32', THREAD)})",
            f"({q} >> 3)",
        )
        return Statement(f"{q} {self.pick('+=', '^=', '*=', '-=')} {other};")

    def shared_argument(self) -> str:
        return "NULL"

    def call(self, place: Place) -> Statement | None:
        shared = self.shared_argument()
        most = place.level if shared != "NULL" else THREAD
        callees = [callee for callee in self.plan.callees if callee.level <= most]
        if not callees:
            return None
        first, second = self.pick(*callees), self.pick(*callees)
        callee = first.name
        if self.plan.indirect:
            choice = self.below(2, self.condition_level(max(first.level, second.level)))
            callee = f"(__typeof__(&{callee})[]){{{callee}, {second.name}}}[{choice}]"
        depth = self.below(3, self.condition_level(max(first.level, second.level)))
        x = self.value("u32", self.pick(THREAD, BLOCK), 1)
        arguments = f"ARGUMENTS, {x}, {self.any_own_word()}, {shared}, {depth}"
        return Statement(f"{{ u32 result = {callee}({arguments}); h = h * 33 + result; }}")

    # Control flow

    def jump(self, place: Place) -> Statement | None:
        jumps = [jump for jump in place.jumps if jump[1] <= place.level]
        if not jumps:
            return None
        text, level = self.pick(*jumps, jumps[-1])
        if "return" in text and self.chance(0.6):
            return None
        rarely = f" && {self.below(3, level)} == 0" if "return" in text else ""
        return Statement(f"if ({self.condition(self.condition_level(level))}{rarely}) {text}")

    def branch(self, place: Place) -> Statement | None:
        if not self.may_nest(place):
            return None
        inside = place.inner(self.inner_level(place))
        head = f"if ({self.condition(self.condition_level(inside.level))}) {{"
        if self.chance(0.6):
            return Statement(head, self.block(inside), "}")
        return Statement(head, self.block(inside), "} else {", self.block(inside), "}")

    def loop(self, place: Place) -> Statement | None:
        if not self.may_nest(place):
            return None
        level, i = self.inner_level(place), self.name("k")
        inside = place.inner(level, "break;", "continue;")
        varying = self.condition_level(level)
        type_ = self.pick("i32", "u32", "u64", "u8")
        bound = f"({type_}){self.below(self.pick(3, 5, 7), varying)}"
        start = self.index_leaf(varying).cast("u32").text + " % 200"
        head, tail, high = self.pick(
            (f"for (; {i} < {bound}; {i}++) {{", "}", 7),
            (f"for (; {i} < {self.pick(2, 3, 4)}; {i}++) {{", "}", 4),
            (f"for ({i} = {bound}; {i}-- > 0;) {{", "}", 7),
            (f"for ({i} = {start}; {i} < n % 200; {i} += {self.pick(32, 50)}) {{", "}", 200),
            ("do {", f"}} while (++{i} < 5 && {self.condition(varying, 0)});", 5),
        )
        with self.seeing(self.scope.indices, Index(i, type_, 0, high, level)):
            body = self.block(inside, 4)
            if self.chance(0.3) and (jump := self.jump(inside)):
                body.insert(self.random.randint(0, len(body)), jump)
        # Threads leave at different times, each with the counter's value of the time.
        return Statement(f"{{ {type_} {i} = 0;", head, body, tail, f"h += (u32){i}; }}")

    def switch(self, place: Place) -> Statement | None:
        if not self.may_nest(place):
            return None
        inside = place.inner(self.inner_level(place), "break;")
        parts: list = [f"switch ({self.below(6, self.condition_level(inside.level))}) {{"]
        for label in self.random.sample(["default", *(f"case {k}" for k in range(5))], 3):
            parts += [f"{label}: ;", self.block(inside, 1), self.pick("break;", "break;", ";")]
        return Statement(*parts, "}")

    def tangle(self, place: Place) -> Statement | None:
        """A loop with two entries."""
        if not self.may_nest(place):
            return None
        inside = place.inner(self.inner_level(place))
        a, b, fuel = self.name("first"), self.name("second"), self.name("fuel")
        enter, again = (self.condition(self.condition_level(inside.level), 0) for _ in range(2))
        return Statement(
            f"{{ u32 {fuel} = {self.below(4, self.condition_level(inside.level))};",
            f"if ({enter}) goto {b};",
            f"{a}: ;",
            self.block(inside, 2),
            f"{b}: ;",
            self.block(inside, 2),
            f"if ({fuel}--) {{ if ({again}) goto {a}; goto {b}; }} }}",
        )

    def labelled_block(self, place: Place) -> Statement | None:
        if not self.may_nest(place):
            return None
        label = self.name("done")
        inside = place.inner(self.inner_level(place), f"goto {label};")
        leave = Statement(
            f"if ({self.condition(self.condition_level(inside.level))}) goto {label};"
        )
        return Statement("{", [leave, *self.block(inside, 4)], f"{label}: ; }}")
