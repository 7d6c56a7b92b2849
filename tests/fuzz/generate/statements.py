"""Random statements that hold no others: assignments, accesses to memory, and calls.

Each is made for a Place, whose level says which threads reach it together.
"""

from dataclasses import dataclass, replace

from .data_types import FLOATS
from .expressions import Expressions
from .limits import BLOCK, THREAD
from .program import Statement
from .writer import Array, Variable

COUNTERS = [
    *("add_u32", "add_u32", "or_u32", "and_u32", "max_u32", "min_i32", "add_u64", "xor_u64"),
    *("max_i64", "sub_u16", "add_u8", "max_f32", "add_f64"),
]
VARIADIC = """static u32 NAME(const char *kinds, ...)
{
    u32 h = 0;
    va_list values;
    va_start(values, kinds);
    for (; *kinds; kinds++)
        h = h * 33 + (*kinds == 'f'   ? from_f64(va_arg(values, f64))
                      : *kinds == 'l' ? from_u64(va_arg(values, u64))
                                      : va_arg(values, u32));
    va_end(values);
    return h;
}"""


@dataclass(frozen=True)
class Place:
    level: int
    depth: int = 0
    jumps: tuple[tuple[str, int], ...] = ()  # each statement that leaves, and its target's level

    def inner(self, level: int, *jumps: str) -> "Place":
        kept = tuple(jump for jump in self.jumps if jump[0] not in jumps)
        return Place(level, self.depth + 1, kept + tuple((jump, level) for jump in jumps))


class Statements(Expressions):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.cells = list(self.plan.cells)  # outside the thread, but no other thread uses them
        self.private_words: list[str] = []  # pointers to u32
        self.simple_kinds = self.enabled(
            {
                self.assign: 4,
                self.observe: 2,
                self.store: 4,
                self.store_at_edge: 3,
                self.swap: 5,
                self.atomic: 3,
                self.own_atomic: 3,
                self.fence: 2,
                self.short_circuit: 3,
                self.through_pointer: 3,
                self.pointer_arithmetic: 4,
                self.private_bytes: 3,
                self.variadic: 3,
                self.call: 8,
            }
        )

    def first_that_suits(self, kinds: dict, place: Place) -> Statement:
        """A kind that does not suit the place gives None."""
        while True:
            if statement := self.weighted(kinds)(place):
                return statement

    def condition_level(self, level: int) -> int:
        """Threads that need not agree on a condition still may."""
        return self.pick(THREAD, THREAD, THREAD, BLOCK) if level == THREAD else level

    # Declarations

    def declare_locals(self, types: list[str]) -> None:
        for name, text in self.plan.ids.items():
            self.declare(name, text)
        self.declare("h", f"u32 h = {self.pick('TABLE(u32)[me]', '(u32)me * 77', '1')};")
        for type_ in types:
            name, level = self.name("v"), self.pick(THREAD, THREAD, THREAD, THREAD, BLOCK)
            start = self.value(type_, self.pick(level, level, level, BLOCK), 0)
            is_volatile = self.has("volatile") and type_ in self.plan.scalars and self.chance(0.5)
            self.declare(name, f"{'volatile ' * is_volatile}{type_} {name} = {start};")
            self.variables.append(Variable(name, type_, level))
            if type_ == "u32" and level == THREAD and not is_volatile:
                self.private_words.append(f"&{name}")
        if self.steps and self.chance(0.3):
            name, i = self.name("x"), self.index(THREAD)
            self.declare(name, f"const {i.type} {name} = {i.text};")
            self.indices.append(replace(i, text=name, level=THREAD))
        if self.has("array") and self.chance(0.8):
            self.declare_array()

    def declare_global_local(self) -> None:
        """A variable of the thread's that lies in global memory, above the blocks' tiles."""
        name, type_ = self.name("g"), self.any_type()
        pointer = f"{type_} *{name} = ({type_} *)((char *)board + BOARD_BYTES / 2) + me;"
        self.declare(name, f"{pointer} *{name} = {self.value(type_, THREAD, 0)};")
        self.variables.append(Variable(f"(*{name})", type_))

    def declare_array(self) -> None:
        name, type_ = self.name("a"), self.any_type()
        size = self.pick(2, 3) if type_ in self.plan.aggregates else self.pick(2, 3, 4, 4, 8, 37)
        first = self.value(type_, THREAD, 0)
        fill = f"; for (u32 i = 0; i < {size}; i++) {name}[i] = {first};"
        start = self.pick(fill, f" = {{{first}, {self.constant(type_)}}};")
        self.declare(name, f"{type_} {name}[{size}]{start}")
        self.arrays.append(Array(name, type_, str(size)))

    # Assignments

    def private_arrays(self) -> list[Array]:
        return [array for array in self.arrays if array.level == THREAD]

    def target(self, level: int) -> Variable:
        """Something private that the threads of a group at `level` may assign to."""
        arrays = self.private_arrays()
        allowed = [v for v in self.variables if v.level <= level]
        if arrays and self.chance(0.5):
            array = self.pick(*arrays)
            whole = Variable(self.element(array), array.type)
        else:
            whole = self.pick(*allowed) if allowed else self.pick(*self.cells)
        is_part = whole.type in self.plan.aggregates and self.chance(0.5)
        return self.member(whole, whole.level) if is_part else whole

    def assignment(self, target: Variable) -> Statement:
        value = self.value(target.type, self.pick(target.level, target.level, target.level, BLOCK))
        compound = (
            "=" if target.type in self.plan.aggregates else "^=" if target.type[0] == "i" else "+="
        )
        return Statement(f"{target.text} {self.pick('=', compound)} {value};")

    def assign(self, place: Place) -> Statement:
        return self.assignment(self.target(place.level))

    def observation(self, text: str, type_: str) -> str:
        return f"h = h * 33 + {self.digest(text, type_)};"

    def observe(self, _place: Place) -> Statement:
        type_ = self.any_scalar()
        return Statement(self.observation(self.value(type_, THREAD), type_))

    def final_observations(self) -> list[Statement]:
        seen = self.variables + self.cells[len(self.plan.cells) :]
        seen += [Variable(self.element(array), array.type) for array in self.private_arrays()]
        return [Statement(self.observation(v.text, v.type)) for v in seen]

    def store(self, _place: Place) -> Statement:
        cell = self.pick(*self.cells)
        if self.has("builtin") and cell in self.plan.cells and "quad" not in cell.text:
            value = self.value(cell.type, THREAD)
            return Statement(f"warpc_store_streaming(&{cell.text}, {value});")
        return self.assignment(cell)

    def store_at_edge(self, _place: Place) -> Statement:
        edge = self.plan.edge
        return Statement(f"if ((u64)({edge}) < PAGE_WORDS) page_out[{edge}] += h;")

    def swap(self, _place: Place) -> Statement:
        a = self.target(THREAD)
        others = [other for other in (self.target(THREAD), *self.cells) if other != a] or [a]
        b = self.pick(*([other for other in others if other.type == a.type] or others))
        a, b = self.pick((a, b), (b, a))
        to_a = self.converted(b.text, b.type, a.type, THREAD)
        to_b = self.converted("kept", a.type, b.type, THREAD)
        return Statement(f"{{ {a.type} kept = {a.text}; {a.text} = {to_a}; {b.text} = {to_b}; }}")

    def short_circuit(self, _place: Place) -> Statement:
        a, b, c = (self.condition(self.pick(THREAD, BLOCK), 0) for _ in range(3))
        return Statement(f"if (({a} && (h += 3, {b})) || (h *= 5, {c})) h ^= 9;")

    # Atomics

    def update(self, cell: str, operation: str, type_: str) -> Statement:
        """One kind of atomic on a cell gives the same end in any order."""
        level = self.pick(THREAD, BLOCK)
        value = self.below(4, level) if type_ in FLOATS else self.value(type_, level)
        if type_ != "u32" or not self.plan.uses_old_values:
            return Statement(f"warpc_atomic_{operation}(&{cell}, {value});")
        # Old values depend on the order, but the sum of the steps between them does not.
        after = {"add": "old + by", "or": "old | by", "and": "old & by", "max": "MAX(old, by)"}
        return Statement(
            f"{{ u32 by = {value}, old = warpc_atomic_{operation}(&{cell}, by);",
            f"  warpc_atomic_add(&out->steps, scramble({after[operation]}) - scramble(old)); }}",
        )

    def atomic(self, _place: Place) -> Statement:
        counter = self.pick(*COUNTERS)
        cell = f"out->{counter}[{self.below('COUNTERS', self.pick(THREAD, BLOCK))}]"
        return self.update(cell, *counter.split("_"))

    def own_atomic(self, _place: Place) -> Statement:
        order = f"__ATOMIC_{self.pick('RELAXED', 'ACQUIRE', 'SEQ_CST')}"
        call = self.pick(
            f"warpc_atomic_{self.pick('add', 'sub', 'min', 'xor', 'exchange')}(p, by)",
            f"warpc_atomic_compare_exchange(p, {self.pick('seen', 'seen & ~1u')}, by)",
            f"__atomic_{self.pick('fetch_add', 'nand_fetch', 'exchange_n')}(p, by, {order})",
        )
        operands = f"*p = {self.own_word()}, seen = *p, by = {self.leaf('u32', THREAD)}"
        return Statement(f"{{ u32 {operands}; h += {call}; }}")

    def fence(self, _place: Place) -> Statement:
        return Statement(f"warpc_fence{self.pick('_block', '', '_system')}();")

    # Pointers

    def own_word(self, only_private: bool = False) -> str:
        """A pointer to a u32 that no other thread uses, in any kind of memory."""
        words = [f"&{self.element(a)}" for a in self.private_arrays() if a.type == "u32"]
        if not only_private:
            plain = [c for c in self.cells if c.type == "u32" and "][" not in c.text]
            words += [f"(u32 *)&{cell.text}" for cell in plain]
        return self.pick(*words, *self.private_words, "&h")

    def any_own_word(self, only_private: bool = False) -> str:
        a, b = self.own_word(only_private), self.own_word(only_private)
        return self.pick(a, f"({self.condition(THREAD, 0)} ? {a} : {b})")

    def through_pointer(self, _place: Place) -> Statement:
        return Statement(f"{{ u32 *p = {self.any_own_word()}; h += *p * 2; *p ^= h >> 1; }}")

    def pointer_arithmetic(self, _place: Place) -> Statement:
        """PTX has only integers, so its front end must work out which of them are pointers."""
        bases = [("TABLE(u32)", "1024"), ("page", "PAGE_WORDS")]
        bases += [(a.name, a.size) for a in self.private_arrays() if a.type == "u32"] * 2
        (base, size), (other, other_size) = self.pick(*bases), self.pick(*bases)
        p, q = (f"{base} + {self.below(size, self.pick(THREAD, BLOCK))}" for _ in range(2))
        use = self.pick(
            "h += (u32)(p - q) + *p;",
            f"h += {other}[(u64)(p - {base}) % {other_size}];",
            f"h += {base}[p < q ? q - p : p - q];",
            "h += *(p < q ? p : q);",
            "for (u32 i = 0; p < q && i < 5; i++) h = h * 3 + *p++;",
            f"for (u32 i = 0; p != {base} && i < 5; i++) h = h * 3 + *--p;",
            "h += *(const u32 *)((uintptr_t)q + ((uintptr_t)p - (uintptr_t)q));",
            "h += *(const u32 *)(((uintptr_t)p + 3) & ~(uintptr_t)3);",
        )
        return Statement(f"{{ const u32 *p = {p}, *q = {q}; {use} }}")

    def private_bytes(self, _place: Place) -> Statement | None:
        integers = set(self.plan.scalars).difference(FLOATS)
        arrays = [array for array in self.private_arrays() if array.type in integers]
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
                f"memcpy({name}, TABLE(u8) + {self.below(4096, THREAD)}, sizeof {name});",
                f"h += memcmp({bytes_}, (u8 *){name} + {other}, {length}) > 0;",
            )
        )

    # Calls

    def variadic(self, _place: Place) -> Statement:
        name = f"variadic_{self.plan.seed}"
        self.plan.definitions[name] = VARIADIC.replace("NAME", name)
        kinds = self.random.choices("ilf", k=self.pick(1, 3, 9))
        types = {"i": "u32", "l": "u64", "f": self.pick("f32", "f64")}
        values = ", ".join(self.value(types[kind], THREAD, 0) for kind in kinds)
        return Statement(f'h += {name}("{"".join(kinds)}", {values});')

    def may_pass_tile(self) -> bool:
        return True

    def call_text(self, callee: str, own: str, depth: str) -> str:
        result, *operands = self.plan.signature
        values = [self.value(type_, self.pick(THREAD, THREAD, BLOCK), 0) for type_ in operands]
        arguments = ", ".join(["ARGUMENTS", *["tile"] * bool(self.plan.tile), own, depth, *values])
        return f"{{ {result} got = {callee}({arguments}); {self.observation('got', result)} }}"

    def call(self, place: Place) -> Statement | None:
        most = place.level if self.may_pass_tile() else THREAD
        callees = [callee for callee in self.plan.callees if callee.level <= most]
        if not callees:
            return None
        first, second = self.pick(*callees), self.pick(*callees)
        callee, level = first.name, self.condition_level(max(first.level, second.level))
        if self.has("indirect"):
            callee = f"(__typeof__(&{callee})[]){{{callee}, {second.name}}}[{self.below(2, level)}]"
        # What is reached through a `restrict` parameter must not be reached through another.
        own = self.any_own_word(only_private=self.has("restrict"))
        return Statement(self.call_text(callee, own, self.below(3, level)))
