"""The types of a kernel: scalars by their names in harness/kernels.h, and random aggregates."""

from dataclasses import dataclass
from random import Random

NARROW = ["i8", "u8", "i16", "u16"]
WORDS = ["i32", "u32", "i64", "u64"]
FLOATS = ["f16", "f32", "f64"]


def bits(type_: str) -> int:
    return int(type_[1:])


def limits(type_: str) -> tuple[int, int]:
    span = 1 << bits(type_)
    return (-span // 2, span // 2 - 1) if type_[0] == "i" else (0, span - 1)


@dataclass(frozen=True)
class Member:
    path: str  # formats an object and an index
    type: str  # a scalar that holds all its values
    count: int = 1


@dataclass(frozen=True)
class Aggregate:
    """No aggregate has over 128 bytes."""

    kind: str
    name: str
    definition: str
    members: list[Member]
    initialised: list[Member]  # in the order of an initialiser


def make_vector(random: Random, name: str, element: str, count: int = 0) -> Aggregate:
    size = bits(element) // 8
    count = count or random.choice([n for n in (2, 4, 4, 4, 8, 8, 16) if n * size <= 64])
    definition = f"typedef {element} {name} __attribute__((vector_size({count * size})));"
    members = [Member("{}[{}]", element, count)]
    return Aggregate("vector", name, definition, members, members)


def bit_field(random: Random, name: str, base: str, width: int) -> tuple[str, Member]:
    type_ = random.choice("iu") + base[1:]
    return f"{type_} {name} : {width};", Member(f"{{}}.{name}", type_)


def struct_member(random: Random, name: str, scalars: list[str]) -> tuple[str, Member]:
    type_ = random.choice(scalars)
    kind = random.choices(["plain", "array", "bit-field", "bool"], [5, 2, 4, 0.5])[0]
    if kind == "bit-field":
        base = random.choice(["u8", "u16", "u32", "u32", "u32", "u64"])
        return bit_field(random, name, base, random.randint(1, bits(base)))
    if kind == "bool":
        return f"bool {name};", Member(f"{{}}.{name}", "u8")
    if kind == "array" and bits(type_) <= 64:
        count = random.choice([2, 3])
        return f"{type_} {name}[{count}];", Member(f"{{}}.{name}[{{}}]", type_, count)
    return f"{type_} {name};", Member(f"{{}}.{name}", type_)


def make_struct(random: Random, name: str, scalars: list[str]) -> Aggregate:
    scalars = [*scalars, "u8", "i16", "f32", "u64"]
    rows = [struct_member(random, f"m{i}", scalars) for i in range(random.randint(1, 4))]
    lines, members = map(list, zip(*rows, strict=True))
    attribute = random.choice(["", "", "", "packed", f"aligned({random.choice([16, 32])})"])
    attribute = attribute and f"__attribute__(({attribute})) "
    definition = f"typedef struct {attribute}{{ {' '.join(lines)} }} {name};"
    return Aggregate("struct", name, definition, members, members)


def make_union(random: Random, name: str) -> Aggregate:
    """Every member is of integers and fills the union, so any may be read after any is written."""
    whole = random.choice(["u32", "u64"])
    narrow = random.choice(NARROW)
    count, split = bits(whole) // bits(narrow), random.randrange(1, bits(whole))
    low, low_member = bit_field(random, "low", whole, split)
    high, high_member = bit_field(random, "high", whole, bits(whole) - split)
    lines = f"{whole} all; {narrow} parts[{count}]; struct {{ {low} {high} }};"
    members = [Member("{}.all", whole), Member("{}.parts[{}]", narrow, count)]
    definition = f"typedef union {{ {lines} }} {name};"
    return Aggregate("union", name, definition, [*members, low_member, high_member], members[:1])


def make_complex(random: Random, name: str) -> Aggregate:
    part, spelling = random.choice([("f32", "float"), ("f64", "double")])
    members = [Member("(__real__ {})", part), Member("(__imag__ {})", part)]
    return Aggregate("complex", name, f"typedef _Complex {spelling} {name};", members, members)


def choose_scalars(random: Random, features: set[str]) -> list[str]:
    offered = {
        "narrow": random.sample(NARROW, 2),
        "64 bits": random.choice([["u64"], ["i64", "u64"]]),
        "128 bits": [random.choice(["u128", "i128"])],
        **{type_: [type_] * 2 for type_ in FLOATS},
    }
    chosen = [type_ for feature in offered if feature in features for type_ in offered[feature]]
    return ["u32", random.choice(["u32", "i32"]), *chosen]


def choose_aggregates(
    random: Random, features: set[str], scalars: list[str], seed: int
) -> dict[str, Aggregate]:
    elements = [type_ for type_ in scalars if bits(type_) <= 64]
    makers = {
        "vector": lambda name: make_vector(random, name, random.choice(elements)),
        "struct": lambda name: make_struct(random, name, scalars),
        "union": lambda name: make_union(random, name),
        "complex": lambda name: make_complex(random, name),
    }
    made = [make(f"{kind}_{seed}") for kind, make in makers.items() if kind in features]
    return {aggregate.name: aggregate for aggregate in made}
