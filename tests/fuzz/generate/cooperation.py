"""Random statements for threads that work together: barriers, shared arrays and warp operations.

The arrays are free of races because each is in one of two phases. Usually a thread touches only its
own element of `tile`, and only updates `tally` with one atomic operation. Between a pair of
barriers, which nothing but a return may leave, all may read and none may write.
"""

from dataclasses import replace

from .control_flow import ControlFlow
from .data_types import WORDS
from .limits import BLOCK, THREAD, WARP
from .program import Statement, lists_within
from .statements import Place
from .writer import Array, Variable

WARP_SIZE = "warpc_warp_size()"


class Cooperation(ControlFlow):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.own_element = None
        self.tallies: list[tuple[Array, str]] = []  # that may be updated, each with its operation
        self.cooperating = self.enabled(
            {self.barrier: 1.5, self.shuffle: 3, self.vote: 2, self.combine: 2}
        )
        if tile := self.plan.tile:
            self.own_element = Variable(tile.array.at("t"), tile.array.type)
            self.cells.append(self.own_element)
            self.cooperating[self.read_tile] = 4

    def statement(self, place: Place) -> Statement:
        """Where threads are still together inside a construct, they mostly make use of it."""
        if self.cooperating and place.level > THREAD and self.chance(0.5 if place.depth else 0.35):
            self.budget -= 1
            if statement := self.weighted(self.cooperating)(place):
                return statement
        return super().statement(place)

    def inner_level(self, place: Place) -> int:
        group = self.pick(2, 4, 8, 16, 32, WARP, WARP)
        return min(place.level, self.pick(THREAD, THREAD, BLOCK, BLOCK, BLOCK, group))

    def barrier(self, place: Place) -> Statement | None:
        if place.level < WARP:
            return None
        whole = place.level == BLOCK and self.chance(0.7)
        return Statement("warpc_barrier();" if whole else "warpc_warp_barrier();")

    def stragglers(self, place: Place) -> Statement:
        """Threads reach one statement by different paths and on different trips, or never.

        Nothing waits after this, so each time the statement waits for all that have not returned.
        """
        meeting = self.first_that_suits(self.cooperating, place.inner(BLOCK))
        construct = self.pick(self.branch, self.loop, self.loop, self.switch, self.tangle)
        statement = construct(place.inner(THREAD))
        statements = self.pick(*list(lists_within([statement]))[1:])
        statements.insert(self.random.randint(0, len(statements)), meeting)
        return statement

    # Shared arrays

    def declare_shared(self) -> None:
        if tile := self.plan.tile:
            start = f"{self.own_element.text} = {self.value(tile.array.type, THREAD, 0)};"
            self.declare("tile", f"{tile.declaration} {start}")
        if self.has("tally"):
            operation, type_ = self.pick(
                *(("add", t) for t in ("u32", "u64", "f32")), ("max", "u32")
            )
            clear = "for (u32 i = t; i < COUNTERS; i += count) tally[i] = 0; warpc_barrier();"
            self.declare("tally", f"WARPC_SHARED {type_} tally[COUNTERS]; {clear}")
            self.tallies.append((Array("tally", type_, "COUNTERS", BLOCK), operation))
            self.simple_kinds[self.update_tally] = 4
            self.cooperating[self.read_tally] = 5

    def may_pass_tile(self) -> bool:
        return not self.own_element or self.own_element in self.cells

    def update_tally(self, _place: Place) -> Statement | None:
        if not self.tallies:
            return None
        array, operation = self.tallies[0]
        return self.update(self.element(array), operation, array.type)

    def read_phase(self, place: Place, array: Array, first: str) -> list:
        barrier = "warpc_barrier();" if array.level == BLOCK else "warpc_warp_barrier();"
        inside = replace(place, jumps=tuple(j for j in place.jumps if "return;" in j[0]))
        with self.seeing(self.arrays, array):
            body = [Statement(f"{{ {array.type} got = {first}; {self.keep('got', array.type)} }}")]
            body += self.block(inside, 2) if self.chance(0.4) else []
        return [barrier, body, barrier]

    def read_tally(self, place: Place) -> Statement | None:
        if not self.tallies or place.level < BLOCK:
            return None
        before = [self.update_tally(place)]
        tally = self.tallies.pop()
        phase = self.read_phase(place, tally[0], self.element(tally[0]))
        self.tallies.append(tally)
        return Statement("{", before, *phase, "}")

    def neighbour(self, array: Array) -> str:
        k = self.pick(1, 1, 2, 3, 16, 32)
        here, size = ("t", "count") if array.level == BLOCK else ("warpc_lane_id()", WARP_SIZE)
        step = self.pick("-", "+", "^")
        bounds = dict.fromkeys([f"({here} {step} {k}) < {size}", f"(t {step} {k}) < count"])
        exists = f"{here} >= {k}" if step == "-" else " && ".join(bounds)
        return f"{exists} ? {array.at(f'(t {step} {k})')} : {self.constant(array.type)}"

    def read_tile(self, place: Place) -> Statement | None:
        if place.level < WARP or not self.may_pass_tile():
            return None
        array = replace(self.plan.tile.array, level=min(place.level, self.pick(WARP, BLOCK, BLOCK)))
        before = [self.assignment(self.own_element)] * self.chance(0.7)
        self.cells.remove(self.own_element)
        first = self.neighbour(array) if self.chance(0.6) else self.element(array)
        phase = self.read_phase(place, array, first)
        self.cells.append(self.own_element)
        return Statement(
            "{", before, *phase, [self.assignment(self.own_element)] * self.chance(0.6), "}"
        )

    # Warp operations

    def width(self, place: Place) -> tuple[str, str]:
        """The width, and the text that passes it as a last argument."""
        if place.level >= WARP and self.chance(0.55):
            return WARP_SIZE, self.pick("", "", "", f", {WARP_SIZE}")
        width = str(min(place.level, self.pick(1, 2, 4, 8, 16, 32)))
        if place.level >= 4 and self.chance(0.15):
            width = f"({min(place.level, 32)}u >> n % 3)"
        return width, f", {width}"

    def keep(self, text: str, type_: str) -> str:
        if self.chance(0.5):
            return self.observation(text, type_)
        target = self.target(THREAD)
        return f"{target.text} = {self.converted(text, type_, target.type, THREAD)};"

    def shuffle(self, place: Place) -> Statement:
        type_, (width, argument) = self.any_type(), self.width(place)
        lane = f"(i32)(warpc_lane_id() % {width})"
        kind, source = self.pick(
            ("", "by"), ("_down", f"{lane} + by"), ("_up", f"{lane} - by"), ("_xor", f"{lane} ^ by")
        )
        by = self.pick(0, 1, 2, 4, 16, 32)
        if self.chance(0.35):
            by = self.below(self.pick(4, 128), self.pick(THREAD, BLOCK))
        is_defined = f"HAS_SOURCE({source}, {width})"
        if self.has("unset") and self.chance(0.7):
            name, flag, parts = self.partly_set(place, type_)
            is_defined += f" & (warpc_shuffle{kind}((u32){flag}, by{argument}) != 0)"
        else:
            name = self.name("offer")
            parts = [f"{type_} {name} = {self.value(type_, THREAD)};"]
        return Statement(
            "{",
            *parts,
            f"const i32 by = {by}; {type_} got = warpc_shuffle{kind}({name}, by{argument});",
            f"if ({is_defined}) {self.keep('got', type_)} }}",
        )

    def vote(self, place: Place) -> Statement:
        width, argument = self.width(place)
        call = f"warpc_{self.pick('ballot', 'any', 'all')}({self.condition(THREAD)}{argument})"
        level = WARP if width == WARP_SIZE else int(width) if width.isdigit() else THREAD
        if self.may_nest(place) and self.chance(0.4):
            return Statement(f"if ({call} % 3) {{", self.block(place.inner(level)), "}")
        return Statement(f"{{ u64 got = {call}; {self.keep('got', 'u64')} }}")

    def combine(self, place: Place) -> Statement:
        type_ = self.pick(*WORDS, "u32", "i32", "f32", "f64")
        operations = [
            f"{how}_{what}" for how in ("reduce", "scan") for what in ("add", "min", "max")
        ]
        operations.append("scan_exclusive_add")
        if type_[0] == "u":
            operations += ["reduce_and", "reduce_or", "reduce_xor"]
            value = self.value(type_, THREAD, 0)
        else:  # sums of these neither overflow nor round
            value = f"({type_}){self.value('i16', THREAD, 0)}"
        call = f"warpc_{self.pick(*operations)}(own{self.width(place)[1]})"
        return Statement(f"{{ {type_} own = {value}, got = {call}; {self.keep('got', type_)} }}")
