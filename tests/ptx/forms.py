"""Writes a test of each form of instruction in the compiler's table, as PTX and its inputs.

A test has THREADS threads. Each takes its operands from tables of edge values and seeded random
ones, and stores the results. Every NaN is stored as all ones: the ISA leaves its bits open.
"""

import dataclasses
import itertools
import re
import struct

THREADS = 2048
RESULTS = 4
TESTS_A_KERNEL = 16
RESULT_BYTES = TESTS_A_KERNEL * RESULTS * THREADS * 8  # 16 bytes for each thread follow, as scratch
HEADER = ".version 8.5\n.target sm_90\n.address_size 64\n"
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "tf32": (8, 23), "f32": (8, 23), "f64": (11, 52)}
TYPE = re.compile(r"pred|(?:[bus]|b?f|tf|e\dm)\d+(?:x2)?")
# Inputs/programs.ptx and legacy.ptx have these, and the rest of the groups Memory and Control.
BY_HAND = re.compile(r"bar|activemask|membar|fence|(ld|st)matrix|(shfl|vote)\.(?!sync)")


@dataclasses.dataclass
class Form:
    group: str
    opcode: str
    operands: list


def read_forms(coverage):
    forms = {}
    for line in coverage.splitlines():
        if line.startswith("## "):
            group = line[3:]
        elif line.strip():
            pattern, *operands = line.split()
            choices = [
                part.rstrip("?").split("|") + [""] * part.endswith("?")
                for part in pattern.split(".")
            ]
            if group in ("Memory", "Textures and surfaces", "Control") or BY_HAND.match(pattern):
                continue
            for words in itertools.product(*choices):
                opcode = ".".join(filter(None, words))
                if not re.search(
                    r"relaxed|acq|release|cta|gpu|sys|shared|global|cluster|L2", opcode
                ):
                    absent = ("h",) if re.search(r"\.(and|or|xor)\.", opcode) else ("h", "b")
                    written = [operand for operand in operands if operand not in absent]
                    forms.setdefault(opcode, Form(group, opcode, written))
    return list(forms.values())


def bits_of(kind):
    if kind == "pred":
        return 1
    if kind.startswith("small:e"):
        return 32
    if kind.startswith("e"):
        return 16 if kind.endswith("x2") else 8
    return int(re.search(r"\d+", kind)[0]) * (2 if kind.endswith("x2") else 1)


def numbers(seed):
    while True:
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        yield (seed ^ seed >> 29) * 0xBF58476D1CE4E5B9 % 2**64 ^ seed >> 32


def integer_edges(bits):
    top = 1 << bits - 1
    sizes = [0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 127, 128, 255, 256, 2049, 65519, 65520]
    sizes += [2**23, 2**24 + 1, 2**31, 2**53 + 1, top - 1, top, top + 1, top + (top >> 24) + 1]
    sizes += [-1, -2, -3, -129, -32769, -(2**24) - 3, 2**64 // 3]
    return [x % 2**bits for x in sizes]


def float_edges(kind):
    exponent, fraction = FORMATS[kind]
    unit = 1 << fraction
    one, infinity = (2 ** (exponent - 1) - 1) * unit, (2**exponent - 1) * unit
    sizes = [0, 1, unit // 2, unit - 1, unit, unit + 1, one - unit, one - 1, one, one + 1]
    sizes += [one + unit // 2, one + unit * 5 // 4, one - (fraction + 1) * unit, infinity - 1]
    sizes += [infinity, infinity + unit // 2, infinity + 1]
    sizes += [min(one + power * unit, infinity - unit) for power in (15, 31, 63)]
    return [size | sign << exponent + fraction for size in sizes for sign in (0, 1)]


def random_float(kind, random):
    """Often near 1 or the ends of a narrower format, and often a tie when it is rounded."""
    exponent, fraction = FORMATS[kind]
    bias = 2 ** (exponent - 1) - 1
    centre = [0, 0, 0, 8, 16, 31, 63, -18, -130, 127, -bias, -bias // 2, bias][next(random) % 13]
    biased = min(max(bias + centre + next(random) % 9 - 4, 0), 2 * bias)
    zeros = max(next(random) % (2 * fraction) - fraction, 0)
    digits = next(random) % 2**fraction >> zeros << zeros
    return (next(random) % 2 << exponent | biased) << fraction | digits


def small_float(kind, value):
    if kind == "f64":
        return struct.unpack("<Q", struct.pack("<d", value))[0]
    if kind == "f16":
        return struct.unpack("<H", struct.pack("<e", value))[0]
    return struct.unpack("<I", struct.pack("<f", value))[0] >> 16 * (kind == "bf16")


def table(kind, place):
    """Places 0 and 1 together have every pair of edges. Sums of a small:KIND are exact."""
    if kind.startswith("small:e"):
        # The codes of 0, 1, 2 and 3, four to a word and with either sign.
        sizes = (0, 0x38, 0x40, 0x44) if "e4m3" in kind else (0, 0x3C, 0x40, 0x42)
        codes = (sizes[x % 4] | x & 0x80 for x in numbers(place + 1))
        return [int.from_bytes(bytes(itertools.islice(codes, 4)), "little") for _ in range(THREADS)]
    if kind.startswith("e"):
        return [i * 0x2F01 + (i >> 8) & 0xFFFF for i in range(THREADS)]
    if kind.endswith("x2"):
        low, high = table(kind[:-2], place), table(kind[:-2], place + 16)
        return [a | b << 16 for a, b in zip(low, reversed(high), strict=True)]
    random = numbers(place + 1)
    if kind.startswith("small:"):
        return [small_float(kind[6:], next(random) % 9 - 4) for _ in range(THREADS)]
    if kind == "pred":
        return [next(random) % 2 if i & 64 else i >> 5 + 2 * place & 1 for i in range(THREADS)]
    bits = bits_of(kind)
    edges = float_edges(kind) if kind in FORMATS else integer_edges(bits)
    count = len(edges)
    values = [
        edges[[i, i // count, next(random)][min(place % 16, 2)] % count] for i in range(count**2)
    ]
    while len(values) < THREADS:
        if kind in FORMATS:
            values.append(random_float(kind, random))
        else:
            size = next(random) % 2**bits >> next(random) % bits
            values.append(-size % 2**bits if next(random) % 2 else size)
    return values


class Module:
    """Kernel k takes the tables and a place for results, and runs tests[k]."""

    def __init__(self, forms):
        self.tables = {}
        self.tests = [forms[i : i + TESTS_A_KERNEL] for i in range(0, len(forms), TESTS_A_KERNEL)]
        self.text = HEADER + "".join(map(self.kernel, range(len(self.tests))))

    def inputs(self):
        return b"".join(struct.pack(f"<{THREADS}Q", *table(*key)) for key in self.tables)

    def kernel(self, index):
        tests = "".join(Test(self, form, i).text() for i, form in enumerate(self.tests[index]))
        return f""".entry k{index}(.param .u64 inputs, .param .u64 outputs) {{
            .reg .b64 in, out, scratch; .reg .b32 id, block, members; .reg .pred p;
            mov.u32 id, %tid.x; mov.u32 block, %ctaid.x; mad.lo.u32 id, block, 256, id;
            ld.param.u64 in, [inputs]; mad.wide.u32 in, id, 8, in;
            ld.param.u64 out, [outputs]; mad.wide.u32 scratch, id, 16, out;
            add.u64 scratch, scratch, {RESULT_BYTES}; mad.wide.u32 out, id, 8, out;
            mov.u32 members, %lanemask_eq; and.b32 members, members, 0x0f00f3a6;
            setp.ne.u32 p, members, 0; selp.b32 members, 0x0f00f3a6, 0xf0ff0c59, p;
            setp.lt.u32 p, block, 6; @p mov.b32 members, -1;
            {tests} }}\n"""


class Test:
    def __init__(self, module, form, index):
        self.module, self.form = module, form
        self.name = form.opcode.split(".")[0]
        self.types = [word for word in form.opcode.split(".") if TYPE.fullmatch(word)]
        self.before, self.after, self.sources = [], [], []
        self.slots = [
            f"[out+{(index * RESULTS + i) * THREADS * 8}]" for i in reversed(range(RESULTS))
        ]
        self.registers = itertools.count()
        self.vector_length = 4 if ".v4" in form.opcode else 2 if ".v2" in form.opcode else 1

    def register(self, kind):
        name = f"r{next(self.registers)}"
        self.before.append(
            f".reg .{'pred' if kind == 'pred' else f'b{max(bits_of(kind), 16)}'} {name};"
        )
        return name

    def source(self, kind):
        key = (kind, len(self.sources))
        self.sources.append(key)
        offset = self.module.tables.setdefault(key, len(self.module.tables)) * THREADS * 8
        name = self.register("b32" if kind == "pred" else kind)
        self.before.append(
            f"ld.global.b{max(bits_of(kind), 16 + 16 * (kind == 'pred'))} {name}, [in+{offset}];"
        )
        if kind != "pred":
            return name
        truth = self.register(kind)
        self.before.append(f"setp.ne.u32 {truth}, {name}, 0;")
        return truth

    def store(self, name, kind):
        slot, bits = self.slots.pop(), max(bits_of(kind), 16)
        if kind == "pred":
            self.after.append(f"@{name} st.global.u32 {slot}, 1;")
            return
        element = kind.removesuffix("x2")
        if element in FORMATS and self.name not in ("selp", "slct", "copysign"):
            exponent, fraction = FORMATS[element]
            size, width = self.register(kind), 1 + exponent + fraction
            for shift in range(0, bits, width):
                self.after.append(
                    f"and.b{bits} {size}, {name}, {2 ** (width - 1) - 1 << shift};"
                    f"setp.gt.u{bits} p, {size}, {2**exponent - 1 << fraction + shift};"
                    f"@p or.b{bits} {name}, {name}, {2**width - 1 << shift};"
                )
        self.after.append(f"st.global.b{bits} {slot}, {name};")

    def kind_of(self, letter):
        if letter == "W":
            return self.types[0][0] + str(2 * bits_of(self.types[0]))
        if letter.upper() in "TUV":
            return self.types["TUV".index(letter.upper())]
        return "pred" if letter in "pb|" else "b32"

    def matrix_kind(self, place):
        kind = self.types[place]
        return "b32" if kind[0] in "su" else f"small:{kind}" + "x2" * (bits_of(kind) == 16)

    def restrict(self, name, place):
        """Keeps to the operands for which the ISA defines a result."""
        is_last = place == len(self.form.operands) - 1
        if self.name == "lop3" and self.form.operands[place] == "w":
            return "0xb4"
        if self.name in ("shfl", "vote", "match", "redux", "elect") and is_last:
            return "-1" if self.name == "shfl" else "members"
        is_field = self.name in ("bfe", "bfi") and self.form.operands[place] == "w"
        mask = 0xFF if is_field else {("fns", 2): 31, ("shfl", 4): 0x1F1F}.get((self.name, place))
        if mask:
            self.before.append(f"and.b32 {name}, {name}, {mask};")
        return name

    def memory(self, kind):
        bits, count = bits_of(kind), self.vector_length
        for i in range(count):
            name, place = self.source(kind), f"[scratch+{i * bits // 8}]"
            self.before.append(f"st.global.b{bits} {place}, {name};")
            self.after.append(f"ld.global.b{bits} {name}, {place};")
            self.store(name, kind)
        return "[scratch]"

    def operand(self, place, text):
        letter, length = text[-1], int(re.sub(r"\D", "", text) or 0)
        kind = self.kind_of(letter)
        if "v" in text:
            length = self.vector_length
        if text == "c":
            word = self.source("b32")
            self.before.append(f"and.b32 {word}, {word}, 1; add.cc.u32 {word}, {word}, -1;")
            return None
        if text == "=c":
            carry = self.register("b32")
            self.after.insert(0, f"addc.u32 {carry}, 0, 0;")
            self.store(carry, "b32")
            return None
        if text == "@":
            return self.memory(self.types[0])
        if text[0] == "=":
            names = [self.register(kind) for _ in range(length or 1)]
            for name in names[: RESULTS - length if "v" in text else None]:
                self.store(name, kind)
        elif "v" in text:
            names = [self.source(kind) for _ in range(length)]
        elif length:
            names = [self.source(self.matrix_kind(place)) for _ in range(length)]
        else:
            names = [self.restrict(self.source(kind), place)]
        return "{" + ", ".join(names) + "}" if length else names[0]

    def text(self):
        line = self.form.opcode + " "
        for place, text in enumerate(self.form.operands):
            has_no_bar = text == "=|" and self.types[:1] in (["f16"], ["bf16"])
            operand = None if has_no_bar else self.operand(place, text)
            if operand:
                line += ("|" if text == "=|" else ", " * bool(place)) + operand
        return "\n".join(["{ " + " ".join(self.before), line + ";", " ".join(self.after) + " }\n"])
