"""Random control flow.

A construct keeps the threads of a group together by choosing its conditions at their level, and by
being left only from places of that level. Every loop is bounded.
"""

from .indices import cast
from .limits import BLOCK, THREAD
from .program import Statement
from .statements import Place, Statements
from .writer import Index

DEEPEST = 3


class ControlFlow(Statements):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.constructs = self.enabled(
            {
                self.branch: 6,
                self.loop: 7,
                self.switch: 7,
                self.tangle: 8,
                self.labelled_block: 4,
                self.unset: 1.5,
            }
        )
        self.simple_kinds |= self.enabled({self.jump: 4})

    def may_nest(self, place: Place) -> bool:
        return place.depth < DEEPEST and self.budget > 0

    def statement(self, place: Place) -> Statement:
        self.budget -= 1
        if self.constructs and self.may_nest(place) and self.chance(0.4):
            return self.weighted(self.constructs)(place)
        if self.has("guard") and self.chance(0.4):
            core = [self.first_that_suits(self.simple_kinds, place.inner(THREAD))]
            return Statement(f"if ({self.condition(THREAD)}) {{", core, "}", core=core)
        return self.first_that_suits(self.simple_kinds, place)

    def step(self) -> Statement:
        """Records that the thread has been here, and costs no budget."""
        k = self.random.randrange(1, 99)
        return Statement(self.pick(f"h = h * 3 + {k};", f"h += {k};", "h ^= h >> 7;"))

    def block(self, place: Place, most: int = 3) -> list[Statement]:
        statements: list[Statement] = []
        for _ in range(self.random.randint(1, most)):
            if self.budget > 0:
                statements.append(self.statement(place))
        return statements or [self.step()]

    def inner_level(self, place: Place) -> int:
        """Which threads will stay together inside a new construct."""
        return min(place.level, self.pick(THREAD, THREAD, BLOCK))

    def test(self, level: int, depth: int = 1) -> str:
        return self.condition(self.condition_level(level), depth)

    def jump(self, place: Place) -> Statement | None:
        jumps = [jump for jump in place.jumps if jump[1] <= place.level]
        if not jumps:
            return None
        text, level = self.pick(*jumps, jumps[-1])
        rarely = f" && {self.below(2, level)} == 0" if "return" in text else ""
        return Statement(f"if ({self.test(level)}{rarely}) {text}")

    def branch(self, place: Place) -> Statement:
        inside = place.inner(self.inner_level(place))
        head, core = f"if ({self.test(inside.level)}) {{", self.block(inside)
        if self.chance(0.6):
            return Statement(head, core, "}", core=core)
        return Statement(head, core, "} else {", self.block(inside), "}", core=core)

    def loop(self, place: Place) -> Statement:
        level, i = self.inner_level(place), self.name("k")
        inside = place.inner(level, "break;", "continue;")
        varying = self.condition_level(level)
        type_ = self.pick("i32", "i32", "u32", "u32", "u64", "u8")
        bound = f"({type_}){self.below(self.pick(3, 4, 8), varying)}"
        start = cast(self.index_leaf(varying), "u32").text + " % 128"
        head, tail, high = self.pick(
            (f"for (; {i} < {bound}; {i}++) {{", "}", 7),
            (f"for (; {i} < {self.pick(2, 3)}; {i}++) {{", "}", 3),
            (f"for ({i} = {bound}; {i}-- > 0;) {{", "}", 7),
            (f"for ({i} = {start}; {i} < n % 200; {i} += {self.pick(32, 50)}) {{", "}", 200),
            ("do {", f"}} while (++{i} < 5 && {self.condition(varying, 0)});", 5),
        )
        pragma = self.pick('_Pragma("unroll 2") ', '_Pragma("nounroll") ') * self.has("unroll")
        with self.seeing(self.indices, Index(i, type_, 0, high, level)):
            body = self.block(inside, 4)
            if self.has("jump") and self.chance(0.4):
                body.insert(self.random.randint(0, len(body)), self.jump(inside) or self.step())
        # Threads leave at different times, each with the counter's value of the time.
        return Statement(f"{{ {type_} {i} = 0;", pragma + head, body, tail, f"h += (u32){i}; }}")

    def switch(self, place: Place) -> Statement:
        inside = place.inner(self.inner_level(place), "break;")
        scale = self.pick(1, 1, 1, 1000, 1 << 33)
        key = self.below(self.pick(4, 8), self.condition_level(inside.level))
        parts: list = [f"switch ({key}{f' * {scale}' * (scale > 1)}) {{"]
        labels = ["default", f"case {4 * scale} ... {5 * scale}"]
        labels += [f"case {k * scale}" for k in (0, 1, 2, 3, 7)]
        for label in self.random.sample(labels, self.pick(2, 3, 3, 5)):
            leave = [Statement("break;")] * self.chance(0.7)
            parts += [f"{label}: ;", self.block(inside, self.pick(1, 1, 2)) + leave]
        return Statement(*parts, "}")

    def tangle(self, place: Place) -> Statement:
        """A random graph of labels. Each burns fuel, so jumps may go anywhere, into loops too."""
        level, fuel, end = self.inner_level(place), self.name("fuel"), self.name("end")
        labels = [self.name("state") for _ in range(self.pick(2, 3, 3, 4, 4, 5))]
        inside = place.inner(level, *(f"goto {label};" for label in labels))
        exits = [
            f"goto {end};",
            *(text for text, at in place.jumps if at <= level and "return" in text),
        ]

        def gotos(count: int) -> list[Statement]:
            return [
                Statement(f"if ({self.test(level, 0)}) goto {self.pick(*labels)};")
                for _ in range(count)
            ]

        parts: list = [
            f"{{ i32 {fuel} = {self.below(self.pick(8, 16), self.condition_level(level))};"
        ]
        parts.append(gotos(self.pick(1, 1, 2)))
        for label in labels:
            leave = f"h += {len(parts)}; " * self.chance(0.5) + self.pick(*exits)
            burn = f"    if (--{fuel} < 0) {{ {leave} }}"
            work = [[self.step()], burn] if self.chance(0.75) else [burn, self.block(inside, 1)]
            state = [f"{label}: ;", *work, gotos(self.pick(1, 1, 1, 2))]
            if self.chance(0.15):
                state = [f"{self.pick('if', 'while')} ({self.test(level, 0)}) {{", *state, "}"]
            parts += state
        parts.append([Statement(f"goto {self.pick(*labels)};")] * self.chance(0.6))
        return Statement(*parts, f"{end}: ; }}")

    def labelled_block(self, place: Place) -> Statement:
        label = self.name("done")
        inside = place.inner(self.inner_level(place), f"goto {label};")
        leave = Statement(f"if ({self.test(inside.level)}) goto {label};")
        body = self.block(inside, 4)
        body.insert(self.random.randrange(len(body)), leave)
        return Statement("{", body, f"{label}: ; }}")

    def partly_set(self, place: Place, type_: str) -> tuple[str, str, list]:
        """A variable, the flag that says whether this thread has set it, and the code that does."""
        name, flag = self.name("maybe"), self.name("is_set")
        head = f"{type_} {name}; const bool {flag} = {self.condition(THREAD)};"
        body = self.block(place.inner(THREAD), 2)
        return (
            name,
            flag,
            [head, f"if ({flag}) {{", body, f"    {name} = {self.value(type_, THREAD)};", "}"],
        )

    def unset(self, place: Place) -> Statement:
        type_ = self.any_type()
        name, flag, parts = self.partly_set(place, type_)
        use = f"if ({flag}) {self.observation(name, type_)} }}"
        return Statement("{", *parts, self.block(place.inner(place.level), 2), use)
