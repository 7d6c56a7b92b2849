"""Calls functions of random signatures under the tracer: random_calls.py SEED COMPILER.

The compiler decides where each value travels. Each function checks that its arguments arrived and
each caller its result, and the trace must show the very values that the source holds.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

rng = random.Random(int(sys.argv[1]))
definitions = []

INTEGERS = {"signed char": 8, "unsigned short": 16, "int": 32, "unsigned": 32, "long": 64}
FLOATS = ["float", "float", "double", "double", "long double"]


class Scalar:
    def __init__(self, name=None, bits=None):
        self.name = name or rng.choice([*INTEGERS, *FLOATS])
        self.bits = bits or INTEGERS.get(self.name)

    def value(self):
        if not self.bits:
            return rng.randrange(-4000, 4000) / 8
        low = 0 if self.name.startswith("unsigned") else 1 - (1 << self.bits - 1)
        return rng.randrange(low, low + (1 << self.bits) - 1)

    def literal(self, value):
        return str(value)

    def differences(self, path, value):
        return [f"{path} != {value}"]


class Sequence:
    """An array, a vector or a complex number."""

    def __init__(self, form):
        self.form = form
        self.element = Scalar(None if form == "array" else "float")
        self.length = {"array": rng.randint(1, 3), "vector": rng.choice([2, 4]), "complex": 2}[form]
        self.name = f"t{len(definitions)}"
        if form == "complex":
            self.element = Scalar(rng.choice(FLOATS))
        suffix = {
            "array": f"{self.name}[{self.length}]",
            "vector": f"{self.name} __attribute__((vector_size({4 * self.length})))",
            "complex": f"_Complex {self.name}",
        }[form]
        definitions.append(f"typedef {self.element.name} {suffix};")

    def value(self):
        return [self.element.value() for _ in range(self.length)]

    def literal(self, value):
        if self.form == "complex":
            return "__builtin_complex(({0}){1}, ({0}){2})".format(self.element.name, *value)
        return "{" + ", ".join(map(str, value)) + "}"

    def differences(self, path, value):
        if self.form == "complex":
            return [f"__real__ {path} != {value[0]}", f"__imag__ {path} != {value[1]}"]
        return [f"{path}[{i}] != {item}" for i, item in enumerate(value)]


class Struct:
    def __init__(self, depth):
        self.members = {}
        lines = []
        for i in range(rng.choice([1, 1, 2, 2, 2, 3, 5])):
            is_bits = rng.random() < 0.15
            member = (
                Scalar(rng.choice(["int", "unsigned"]), rng.randint(2, 31)) if is_bits else None
            )
            member = member or (Sequence("array") if rng.random() < 0.15 else any_type(depth + 1))
            self.members[f"m{i}"] = member
            lines.append(f"{member.name} m{i}{f' : {member.bits}' if is_bits else ''};")
        self.name = f"struct s{len(definitions)}"
        attribute = rng.choice([""] * 10 + ["packed", "aligned(16)", "aligned(32)"])
        if attribute == "packed" and any(":" in line for line in lines):
            attribute = ""  # compilers differ
        definitions.append(f"{self.name} {{ {' '.join(lines)} }} __attribute__(({attribute}));")

    def value(self):
        return {name: member.value() for name, member in self.members.items()}

    def literal(self, value):
        return "{" + ", ".join(m.literal(value[name]) for name, m in self.members.items()) + "}"

    def differences(self, path, value):
        return [
            difference
            for name, member in self.members.items()
            for difference in member.differences(f"{path}.{name}", value[name])
        ]


def any_type(depth=0):
    roll = rng.random()
    if roll < (0.4, 0.15, 0)[depth]:
        return Struct(depth)
    return Sequence(rng.choice(["vector", "complex"])) if roll > 0.9 else Scalar()


def check(differences):
    return f"if ({' || '.join(differences)}) __builtin_trap();"


prototypes, library, program, expected = [], [], [], []
for number in range(120):
    result = any_type()
    parameters = {f"p{i}": any_type() for i in range(rng.randint(1, 14))}
    values = {name: kind.value() for name, kind in parameters.items()}
    returned = result.value()
    head = f"{result.name} f{number}({', '.join(f'{k.name} {n}' for n, k in parameters.items())})"
    checks = " ".join(check(k.differences(n, values[n])) for n, k in parameters.items())
    variables = " ".join(f"{k.name} {n} = {k.literal(values[n])};" for n, k in parameters.items())
    prototypes.append(f"{head};")
    library.append(f"{head} {{ {checks} {result.name} r = {result.literal(returned)}; return r; }}")
    program.append(
        f"{{ {variables} {result.name} r = f{number}({', '.join(parameters)});"
        f" {check(result.differences('r', returned))} }}"
    )
    expected.append((f"f{number}", values, returned))

Path("random.h").write_text("\n".join(definitions + prototypes))
Path("library.c").write_text("\n".join(['#include "random.h"', *library]))
Path("program.c").write_text("\n".join(['#include "random.h"', "int main(void) {", *program, "}"]))
compiler = [sys.argv[2], "-w", "-Wno-psabi"]
subprocess.run([*compiler, "-shared", "-fPIC", "library.c", "-o", "librandom.so"], check=True)
subprocess.run([*compiler, "program.c", "./librandom.so", "-o", "program"], check=True)
trace = ["warpc", "trace", "--format=jsonl", "-o", "out", "--header=random.h", "--library=random"]
subprocess.run([*trace, "--", "./program"], check=True)
lines = Path("out").read_text().splitlines()
for line, wanted, prototype in zip(lines, expected, prototypes, strict=True):
    call = json.loads(line)
    assert (call["function"], call["args"], call["result"]) == wanted, (prototype, call, wanted)
