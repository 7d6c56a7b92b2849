"""Random C expressions that have no side effect and no undefined behaviour.

An expression is asked for at a level, and the threads of each group of that level agree on its
value. Its text may follow a cast or be an operand without more parentheses.
"""

from .data_types import FLOATS, NARROW, Aggregate, Member, bits, limits
from .indices import Indices, cast
from .limits import BLOCK, REACH, THREAD, WARP
from .program import reducible
from .writer import Array, Variable

DIGEST = Variable("h", "u32")  # all that the thread has observed so far


def scalar_digest(text: str, type_: str) -> str:
    if type_ in FLOATS:
        return f"from_f{max(32, bits(type_))}({text})"
    return f"from_u{bits(type_)}({text})" if bits(type_) >= 64 else f"(u32){text}"


class Expressions(Indices):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.depth = 2 if self.has("deep") else 1
        self.integer_operations = self.enabled(
            {
                self.integer_operator: 4,
                self.division: 3,
                self.builtin: 3,
                self.idiom: 8,
                self.bit_precise: 4,
            }
        )
        self.real_operations = self.enabled({self.real_operator: 4, self.brain_float: 4})

    def below(self, size: str | int, level: int) -> str:
        """A number from 0 to size - 1."""
        if self.chance(0.6):
            return reducible(f"({cast(self.index(level, 1), 'u32').text} % {size})", "0u")
        return reducible(f"({self.leaf('u32', level)} % {size})", "0u")

    # Memory

    def load(self, type_: str, level: int) -> str:
        table = "floats" if type_ in FLOATS else f"TABLE({type_ if bits(type_) < 128 else 'u64'})"
        i = self.index(level)
        if self.has("guarded") and self.chance(0.3):
            moved = f"{cast(i, 'u32').text} {self.pick('- n', '+ 1024 - n')}"
            return f"({type_})GUARDED(page, PAGE_WORDS, {moved})"
        if i.low < -REACH or i.high >= REACH:
            if self.has("guarded"):  # lanes on one side of a wrap load, and the others must not
                start = self.pick(0, 0, i.low, i.high - 300) % (1 << 64)
                moved = f"(u64){i.text} - {start}u" if start else i.text
                return f"({type_})GUARDED({table}, REACH, {moved})"
            i = cast(i, self.pick(*NARROW))
        if self.has("builtin") and self.chance(0.4):
            return f"({type_})warpc_load_{self.pick('read_only', 'streaming')}(&{table}[{i.text}])"
        return f"({type_}){table}[{i.text}]"

    def element(self, array: Array, level: int = THREAD) -> str:
        if array.level == WARP:
            lane = self.below("warpc_warp_size()", THREAD)
            return array.at(f"MIN((u32)t - warpc_lane_id() + {lane}, (u32)count - 1)")
        return array.at(self.below(array.size, self.pick(level, level, BLOCK)))

    def element_type(self, vector: str) -> str:
        return self.plan.aggregates[vector].members[0].type

    def member(self, whole: Variable, level: int) -> Variable:
        member = self.pick(*self.plan.aggregates[whole.type].members)
        index = self.random.randrange(member.count)
        if member.count > 1 and self.chance(0.35):
            index = self.below(member.count, self.pick(level, BLOCK))
        return Variable(member.path.format(whole.text, index), member.type, whole.level)

    # Conversions

    def digest(self, text: str, type_: str) -> str:
        """A u32 that depends on all of a scalar, and on much of an aggregate."""
        if type_ not in self.plan.aggregates:
            return scalar_digest(text, type_)
        parts = [
            scalar_digest(f"({member.type}){member.path.format(text, i)}", member.type)
            for member in self.plan.aggregates[type_].members
            for i in sorted({self.random.randrange(member.count), member.count - 1})
        ]
        return f"({' + '.join(f'{part} * {2 * i + 1}' for i, part in enumerate(parts))})"

    def converted(self, text: str, source: str, target: str, level: int) -> str:
        if source in self.plan.aggregates and source != target:
            part = self.member(Variable(f"({text})", source), level)
            text, source = f"({part.type}){part.text}", part.type
        if source == target:  # a bit-field, or what is volatile, needs the cast
            return text if target in self.plan.aggregates else f"({target}){text}"
        if target in self.plan.aggregates:
            return self.composed(self.plan.aggregates[target], Variable(text, source), level)
        if source in FLOATS and target not in FLOATS:
            whole = self.pick("i32", "i32", "u32", "i64", "u64")
            text = self.pick(f"to_{whole}({text})", scalar_digest(text, source))
        elif source == "u128" and target in FLOATS:
            text = f"({text} >> 1)"  # the largest would round to beyond float's range
        return f"({target}){text}"

    def composed(self, aggregate: Aggregate, scalar: Variable | None, level: int) -> str:
        """A literal, of which some parts come from `scalar`."""

        def part(member: Member, is_last: bool) -> str:
            if scalar and (is_last or self.chance(0.25)):
                return self.converted(scalar.text, scalar.type, member.type, level)
            return self.constant(member.type)

        groups = []
        for member in aggregate.initialised:
            last = member.count - 1 if member is aggregate.initialised[-1] else -1
            parts = ", ".join(part(member, i == last) for i in range(member.count))
            groups.append(
                f"{{{parts}}}" if aggregate.kind == "struct" and "[" in member.path else parts
            )
        if aggregate.kind == "complex":
            return f"__builtin_complex({', '.join(groups)})"
        return f"(({aggregate.name}){{{', '.join(groups)}}})"

    # Values

    def constant(self, type_: str) -> str:
        if type_ in self.plan.aggregates:
            return self.composed(self.plan.aggregates[type_], None, BLOCK)
        if type_ in FLOATS:
            return f"({type_}){self.pick('0.0', '1.0', '-1.5', '0.1', '3.0', '1000.0', '-0.0')}"
        low, high = limits(type_ if bits(type_) < 128 else "i64")
        value = self.pick(0, 1, 2, 3, 7, 100, -1, low, high, self.random.randint(low, high))
        return f"({type_}){value}" if abs(value) < 1000 else f"({type_}){value % (1 << 64):#x}u"

    def leaf(self, type_: str, level: int) -> str:
        variables = [v for v in (DIGEST, *self.variables) if v.level >= level]
        alike = [v for v in variables if v.type == type_]
        arrays = [a for a in self.arrays if level == THREAD or a.level == BLOCK]
        weights = {"variable": 7 * bool(variables), "array": 3 * bool(arrays), "index": 2}
        kind = self.weighted(weights | {"load": 2 * self.has("load"), "constant": 1})
        scalar = self.any_scalar() if type_ in self.plan.aggregates else type_
        if kind == "constant":
            return self.constant(type_)
        if kind == "variable":
            source = self.pick(*variables, *alike, *alike)
        elif kind == "array":
            array = self.pick(*arrays, arrays[-1])
            source = Variable(self.element(array, level), array.type)
        elif kind == "index":
            index = self.index(level, 1)
            source = Variable(index.text, index.type)
        elif type_.startswith("vector") and (element := self.element_type(type_)) not in (
            "f16",
            "f64",
        ):
            table = "floats" if element == "f32" else "noise"
            return f"((const {type_} *){table})[{self.below(1024, level)}]"
        else:
            source = Variable(self.load(scalar, level), scalar)
        return self.converted(source.text, source.type, type_, level)

    def value(self, type_: str, level: int, depth: int | None = None) -> str:
        text = self.unreduced_value(type_, level, self.depth if depth is None else depth)
        return text if type_ in self.plan.aggregates else reducible(text, f"({type_})1")

    def unreduced_value(self, type_: str, level: int, depth: int) -> str:
        if depth == 0 or self.chance(0.25):
            return self.leaf(type_, level)
        if self.chance(0.1):
            source = self.any_scalar()
            return self.converted(self.value(source, level, depth), source, type_, level)
        a = self.value(type_, level, depth - 1)
        aggregate = self.plan.aggregates.get(type_)
        b = self.value(type_, self.pick(level, level, BLOCK), 0)
        if a == b:
            b = self.value(type_, level, 0)
        if self.has("select") and self.chance(0.25):
            either = f"({self.condition(level, 0)} ? {a} : {b})"
            return either if aggregate else f"({type_}){either}"
        if aggregate:
            return f"({self.aggregate_operation(aggregate, a, b)})"
        operations = self.real_operations if type_ in FLOATS else self.integer_operations
        return f"({type_})({self.weighted(operations)(type_, a, b)})"

    def aggregate_operation(self, aggregate: Aggregate, a: str, b: str) -> str:
        if aggregate.kind == "complex":
            return self.pick(f"{a} + {b}", f"{a} - {b}", f"~{a}")
        if aggregate.kind != "vector":
            return a
        name, element = aggregate.name, aggregate.members[0]
        lanes = ", ".join(
            str(self.random.randrange(2 * element.count)) for _ in range(element.count)
        )
        operators = {"f": "+-*/", "u": "++-*^&|", "i": "^&|"}[element.type[0]]
        choices = [f"{a} {self.pick(*operators)} {b}"] * 3
        choices.append(f"({name})__builtin_shufflevector({a}, {b}, {lanes})")
        mask = f"({a} {self.pick('<', '>=', '!=')} {b})"
        choices.append(f"__builtin_convertvector({mask}, {name})")
        if element.type not in FLOATS:
            choices += [f"{a} >> {self.pick(1, 3, 7)}", f"{a} >> ({b} & 7)", f"~{a}"]
        return self.pick(*choices)

    def real_operator(self, type_: str, a: str, b: str) -> str:
        if self.chance(0.7):
            return f"{a} {self.pick(*'++-**/')} {b}"
        function = self.pick("sqrt", "fabs", "floor", "ceil", "trunc", "rint", "round")
        return self.pick(
            f"{function}{'' if type_ == 'f64' else 'f'}({a})",
            f"{self.pick('MIN', 'MAX')}({a}, {b})",
            f"({type_})warpc_f{self.pick('min', 'max')}({a}, {b}) + 0",  # either zero may win
            f"warpc_fabs({a})" if type_ == "f16" else f"warpc_fma({a}, {b}, {b})",
        )

    def brain_float(self, _type: str, a: str, b: str) -> str:
        b = self.pick(b, b, f"to_i32({b}) ^ (i32)u")
        return f"(f32)BF16(BF16((f64){a}) {self.pick(*'+-*/')} BF16({b}))"

    def integer_operator(self, type_: str, a: str, b: str) -> str:
        wide = f"(u{max(32, bits(type_))})" if type_ not in ("u32", "u64") else ""
        shift = self.pick(f"({b} & {bits(type_) - 1})", self.random.randrange(1, bits(type_)))
        return self.pick(
            *(f"{wide}{a} {operator} {wide}{b}" for operator in "++-*^&|"),
            f"{wide}{a} << {shift}",
            f"{a} >> {shift}",
            f"{self.pick('MIN', 'MAX')}({a}, {b})",
        )

    def idiom(self, type_: str, a: str, b: str) -> str:
        """What code generators recognise, and turn into one instruction."""
        size = min(bits(type_), 64)
        word, wide = f"(u{max(32, size)})", f"({type_[0]}{max(32, 2 * size)})"
        a, b = (f"({type_[0]}{size}){operand}" for operand in (a, b))
        low, high = sorted(self.random.sample(range(size + 1), 2))
        mask = self.pick(f"{word}{(1 << high) - (1 << low):#x}u", f"{word}w")
        least, most = limits(self.pick(*NARROW, f"{type_[0]}{min(size, 32)}"))
        first, second = self.pick(*"&|^"), self.pick(*"&|^")
        return self.pick(
            f"({a} & ~{mask}) | ({b} & {mask})",
            f"({a} {first} {self.pick('', '~')}{b}) {second} {mask}",
            f"({a} & {mask}) >> {low}",
            f"({type_[0]}{size})({word}{a} << {low}) >> {high - 1}",
            f"{word}{a} << {low} | (u{size}){b} >> {size - max(low, 1)}",
            f"{a} > {b} ? {word}{a} - {b} : {self.pick('0', f'{word}{b} - {a}')}",
            f"{a} < 0 ? -{word}{a} : {word}{a}",
            f"({wide}{a} + {b} + {self.pick(0, 1)}) >> 1",
            f"{wide}{a} * {b} >> {size}",
            f"({word}{a} & 0xffffff) * ({word}{b} & 0xffffff) + {mask}",
            f"MAX({least}, MIN((i64)({word}{a} {self.pick(*'+-')} {b}), {most}))",
            f"MIN(MAX({wide}{a} + {b}, 0), {most})",
            f"{word}{a} {self.pick(*'+-')} ({b} {self.pick('<', '==', '>=')} {a})",
            f"{a} {first} {self.pick(f'-{word}{a}', f'({word}{a} - 1)')}",
            f"({a} > {b}) - ({a} < {b})",
        )

    def division(self, type_: str, a: str, b: str) -> str:
        operator = self.pick("/", "%")
        if self.chance(0.5):
            return f"{a} {operator} {self.pick(3, 7, 8, 100)}"
        safe = f"{b} != 0" if type_[0] == "u" else f"{b} != 0 && {b} != -1"
        return f"{safe} ? {a} {operator} {b} : 5"

    def builtin(self, type_: str, a: str, b: str) -> str:
        counted = self.pick("popcount", "clz", "ctz", "parity", "ffs")
        overflows = f"__builtin_{self.pick('add', 'sub', 'mul')}_overflow"
        return self.pick(
            f"__builtin_{counted}((u32){a} | 16)",
            f"__builtin_{counted}ll((u64){a} | 1024)",
            f"__builtin_bswap{self.pick(16, 32, 64)}({a})",
            f"{overflows}({a}, {b}, &({type_}){{0}})",
            f"(u32){a} << ({b} & 31) | (u32){a} >> (-(u32){b} & 31)",
            f"warpc_dot4{self.pick('', '_unsigned')}({a}, {b}, u)",
            f"warpc_byte_permute({a}, u, {self.pick(b, self.random.randrange(1 << 16))})",
        )

    def bit_precise(self, _type: str, a: str, b: str) -> str:
        count = self.pick(3, 7, 17, 24, 33, 48, 65, 100)
        result = f"BITS({count}, {a}) {self.pick(*'+-*^')} BITS({count}, {b})"
        return f"{self.pick('BITS', 'SIGNED_BITS')}({count}, {result}) >> {count // 3}"

    def condition(self, level: int, depth: int = 1) -> str:
        if depth and self.has("logic") and self.chance(0.4):
            a, b = self.condition(level, depth - 1), self.condition(self.pick(level, BLOCK), 0)
            a, b = self.pick((a, b), (b, a))
            return reducible(f"({a} {self.pick('&&', '||')} {b})", "0", "1")
        return reducible(self.comparison(level), "0", "1")

    def comparison(self, level: int) -> str:
        relation = self.pick("<", "<", "<=", ">", ">=", "!=")
        kind = self.weighted({"range": 3, "residue": 1.5, "bit": 4, "values": 2})
        if kind == "range":
            a = self.index(level, self.pick(0, 1, 2))
            bound = self.pick("n", "n", "u", str(self.pick(1, 2, 5, 16, 32, 40, 64)))
            return f"({a.text} {self.pick(relation, relation, '==')} ({a.type}){bound})"
        if kind == "residue":
            return f"({self.below(self.pick(2, 3, 4, 8), level)} {self.pick('==', '!=')} 0)"
        if kind == "bit":
            word = "h" if level == THREAD and self.chance(0.5) else self.index_leaf(level).text
            return f"(({word} & {self.pick(1, 2, 4, 8, 16)}) {self.pick('==', '!=')} 0)"
        type_ = self.any_scalar()
        a, b = self.value(type_, level, 0), self.value(type_, level, 0)
        return f"({a} {relation} {self.constant(type_) if a == b else b})"
