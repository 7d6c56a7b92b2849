"""Random statements for threads that work together: barriers, shared memory and warp operations.

Shared memory is free of races because each array is in one of two phases. Usually a thread touches
only its own element, or only updates with one atomic operation. Between a pair of barriers, which
nothing but a return may leave, all may read and none may write.
"""

from dataclasses import dataclass, replace
from random import Random

from expressions import BLOCK, FLOATS, THREAD, WARP, WORDS, Array
from program import Function, Statement
from statements import Place, Plan, Statements


@dataclass(frozen=True)
class Shared:
    name: str
    type: str
    operation: str = ""  # the atomic that updates it; without one each thread has an element


class Cooperation(Statements):
    def __init__(self, random: Random, plan: Plan, function: Function, budget: int):
        super().__init__(random, plan, function, budget)
        self.writable: list[Shared] = []
        self.kinds |= {self.write_shared: 2, self.loop: 8, self.jump: 7}
        self.cooperating = {
            self.barrier: 1,
            self.read_phase: 5,
            self.shuffle: 2,
            self.vote: 1.5,
            self.combine: 1.5,
        }

    def statement(self, place: Place) -> Statement:
        """Where threads are still together inside a construct, they mostly make use of it."""
        if place.level > THREAD and self.chance(0.55 if place.depth else 0.3):
            self.budget -= 1
            if statement := self.weighted(self.cooperating)(place):
                return statement
        return super().statement(place)

    def inner_level(self, place: Place) -> int:
        group = self.pick(2, 4, 8, 16, WARP, WARP)
        return min(place.level, self.pick(THREAD, THREAD, BLOCK, BLOCK, BLOCK, group))

    def declare_shared(self) -> None:
        name, type_ = self.name("s"), self.pick("u32", self.any_type())
        storage = f"WARPC_SHARED {type_} {name}[1024];"
        if type_ != "u128" and self.chance(0.3):
            storage = f"{type_} *{name} = warpc_dynamic_shared();"
        self.declare(name, f"{storage} {name}[TID] = {self.leaf(type_, THREAD)};")
        self.writable.append(Shared(name, type_))
        if self.chance(0.4):
            name = self.name("c")
            operation, type_ = self.pick(
                *(("add", t) for t in ("u32", "u64", "f32")), ("max", "u32")
            )
            clear = f"for (u32 i = TID; i < COUNTERS; i += COUNT) {name}[i] = 0; warpc_barrier();"
            self.declare(name, f"WARPC_SHARED {type_} {name}[COUNTERS]; {clear}")
            self.writable.append(Shared(name, type_, operation))

    def shared_argument(self) -> str:
        words = [s.name for s in self.writable if s.type == "u32" and not s.operation]
        return words[0] if words else "NULL"

    def own_word(self) -> str:
        shared = self.shared_argument()
        return f"&{shared}[TID]" if shared != "NULL" and self.chance(0.3) else super().own_word()

    def barrier(self, place: Place) -> Statement | None:
        if place.level < WARP:
            return None
        whole = place.level == BLOCK and self.chance(0.8)
        return Statement("warpc_barrier();" if whole else "warpc_warp_barrier();")

    def write(self, shared: Shared) -> Statement:
        if shared.operation:
            cell = f"{shared.name}[{self.below('COUNTERS', self.pick(THREAD, BLOCK))}]"
            # A float holds every sum of this many ones exactly.
            if shared.type in FLOATS:
                return Statement(f"warpc_atomic_add(&{cell}, {self.below(2, THREAD)});")
            return self.update(cell, shared.operation, shared.type)
        return Statement(f"{shared.name}[TID] = {self.value(shared.type, THREAD)};")

    def write_shared(self, _place: Place) -> Statement | None:
        return self.write(self.pick(*self.writable)) if self.writable else None

    def read_phase(self, place: Place) -> Statement | None:
        choices = [s for s in self.writable if place.level >= (BLOCK if s.operation else WARP)]
        if not choices:
            return None
        shared = self.pick(*choices)
        level = BLOCK if shared.operation else min(place.level, self.pick(WARP, BLOCK, BLOCK))
        barrier = "warpc_barrier();" if level == BLOCK else "warpc_warp_barrier();"
        array = Array(shared.name, shared.type, "COUNTERS" if shared.operation else "COUNT", level)
        before = [self.write(shared)]
        inside = replace(place, jumps=tuple(j for j in place.jumps if "return;" in j[0]))
        self.writable.remove(shared)
        with self.seeing(self.scope.arrays, array):
            body = [Statement(self.observation(self.element(array), array.type))]
            body += self.block(inside, 2)
        self.writable.append(shared)
        return Statement("{", before, barrier, body, barrier, "}")

    def width(self, place: Place) -> tuple[str, str]:
        """The width, and the text that passes it as a last argument."""
        most = min(place.level, WARP)
        if most == WARP and self.chance(0.5):
            return "32", ""
        width = str(min(most, self.pick(1, 2, 4, 8, 16, 32)))
        if most >= 4 and self.chance(0.15):
            width = f"({most}u >> n % 3)"
        return width, f", {width}"

    def keep(self, place: Place, text: str, type_: str) -> str:
        variable = self.target(replace(place, level=THREAD))
        if self.chance(0.5):
            return self.observation(text, type_)
        return f"{variable.text} = {self.converted(text, type_, variable.type)};"

    def shuffle(self, place: Place) -> Statement:
        type_, (width, argument) = self.any_type(), self.width(place)
        lane = f"(i64)(warpc_lane_id() % {width})"
        kind, source = self.pick(
            ("", "(i64)by"),
            ("_down", f"{lane} + by"),
            ("_up", f"{lane} - by"),
            ("_xor", f"{lane} ^ by"),
        )
        by = self.pick(
            self.pick(0, 1, 2, 4, 16), self.below(self.pick(4, 40), self.pick(THREAD, BLOCK))
        )
        return Statement(
            f"{{ u32 by = {by}; {type_} got = {self.value(type_, THREAD, 1)};",
            f"  got = warpc_shuffle{kind}(got, by{argument});",
            f"  if (HAS_SOURCE({source}, {width})) {self.keep(place, 'got', type_)} }}",
        )

    def vote(self, place: Place) -> Statement:
        width, argument = self.width(place)
        call = f"warpc_{self.pick('ballot', 'any', 'all')}({self.condition(THREAD)}{argument})"
        if width.isdigit() and self.may_nest(place) and self.chance(0.4):
            return Statement(f"if ({call} % 3) {{", self.block(place.inner(int(width))), "}")
        return Statement(f"{{ u64 got = {call}; {self.keep(place, 'got', 'u64')} }}")

    def combine(self, place: Place) -> Statement:
        type_ = self.pick(*WORDS, "f32", "f64")
        operations = [
            f"{how}_{what}" for how in ("reduce", "scan") for what in ("add", "min", "max")
        ]
        operations.append("scan_exclusive_add")
        if type_[0] == "u":
            operations += ["reduce_and", "reduce_or", "reduce_xor"]
            value = self.value(type_, THREAD, 1)
        else:  # sums of these neither overflow nor round
            value = f"({type_}){self.value('i16', THREAD, 1)}"
        call = f"warpc_{self.pick(*operations)}({value}{self.width(place)[1]})"
        return Statement(f"{{ {type_} got = {call}; {self.keep(place, 'got', type_)} }}")
