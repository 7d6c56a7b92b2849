"""Turns a program of Csmith's into a kernel.

Mostly the program's global variables become a struct on each thread's stack, and each thread
changes their first values, so that threads take different paths. Csmith guards every operation that
could be undefined, whatever the values are. Otherwise they become device variables, for one thread.

A program may never end. Each loop counts its steps for the judge, which then gives no verdict.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from random import Random

from .launches import make_launch
from .program import Function, Kernel, Statement

# Csmith's reads of unions depend on bytes that C leaves unspecified.
OPTIONS = "--concise --no-argc --no-unions --max-array-dim 2 --max-array-len-per-dim 3"
SWARM = ["arrays", "bitfields", "jumps", "pointers", "structs", "volatiles", "packed-struct"]

TYPE = re.compile(r"^#pragma .*|^struct \w+ \{[^}]*\};", re.MULTILINE)
GLOBAL = re.compile(r"^static (.*?\b(g_\w+)[\[\]\d]*) = (.*);", re.MULTILINE)
PROTOTYPE = re.compile(r"^static [^=\n]*\bfunc_\w+\(.*\);", re.MULTILINE)
FUNCTION = re.compile(r"^(static .*\b(func_\w+)\(.*\))\n\{.*\n((?:.*\n)+?\})", re.MULTILINE)
DECLARATION = re.compile(r"(const |volatile )*(struct|u?int\w*)\b|for \(i = ")
INTEGER = re.compile(r"(volatile )?u?int\d+_t +g_\w+")


def run_csmith(random: Random, seed: int, size: int) -> str:
    options = [f"--no-{feature}" for feature in SWARM if random.random() < 0.3]
    limits = {"funcs": 1 + size // 3, "block-depth": 2, "block-size": 3, "expr-complexity": 4}
    for name, limit in limits.items():
        options += [f"--max-{name}", str(limit)]
    with tempfile.TemporaryDirectory() as scratch:  # it writes platform.info
        command = ["csmith", "--seed", str(seed), *OPTIONS.split(), *options]
        text = subprocess.check_output(command, cwd=scratch, text=True)
    return re.sub(r"\b(S|g_|func_)\d+\b", rf"\g<0>_{seed}", text)


def stripped_lines(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, text.splitlines()))


def parse_block(lines: Iterator[str]) -> list[Statement]:
    """Reads up to the closing brace."""
    statements: list[list] = []
    is_open = False
    while (line := next(lines)) != "}":
        if not is_open and line != "else":
            statements.append([])
        if line == "{":
            declarations, body = split_declarations(parse_block(lines))
            statements[-1] += [f"{{ {declarations}", body, "}"]
        else:
            line = re.sub(r"^(for \((?![ijk] = ).*?; )", r"\1STEP(), ", line)
            statements[-1].append(re.sub(r"^goto .*", r"{ STEP(); \g<0> }", line))
        is_open = line != "{" and not line.endswith(";")
    return [Statement(*parts) for parts in statements]


def split_declarations(statements: list[Statement]) -> tuple[str, list[Statement]]:
    """The reducer must keep the declarations, and the loops that give arrays their first values."""
    lines = []
    while statements and DECLARATION.match(statements[0].parts[0]):
        lines += map(str.strip, statements.pop(0).lines())
    return " ".join(lines), statements


def parse_function(head: str, name: str, text: str) -> Function:
    declarations, body = split_declarations(parse_block(stripped_lines(text)))
    return Function(name, head, " ".join(body.pop().lines()), {"": declarations}, body)


def parse_main(text: str) -> list[Statement]:
    """The call of the first function, and the checksum of every global variable."""
    text = text[text.index("crc32_gentab();") : text.index("platform_main_end")]
    text = re.sub(r"crc32_gentab\(\);|if \(print_hash_value\).*", "", text)
    text = re.sub(r"transparent_crc\(([^,]*),.*", r"h = h * 33 + from_u64(\1);", text)
    lines = stripped_lines(text.replace("for (", "for (int ") + "}")
    return parse_block(lines)


def through_struct(text: str, struct: str) -> str:
    """Makes every function take the struct of global variables, and reach them through it."""
    text = re.sub(r"\bg_\w+", r"g->\g<0>", text)
    text = re.sub(r"\b(func_\w+)\((void\))?", lambda m: f"{m[1]}(g{')' if m[2] else ', '}", text)
    text = text.replace("(g, )", "(g)")
    return re.sub(r"^(static [^=\n]*\bfunc_\w+\()g", rf"\1{struct} *g", text, flags=re.MULTILINE)


def make_kernel(seed: int, size: int) -> Kernel:
    random = Random(seed)
    text = run_csmith(random, seed, size)
    prelude = ['#include "csmith_math.h"', *TYPE.findall(text)]
    variables = GLOBAL.findall(text)
    start = ["const size_t me = warpc_global_id(0);", "u32 h = 1;"]
    changes = []
    if random.random() < 0.8:
        struct = f"struct globals_{seed}"
        text = through_struct(text, struct)
        prelude.append(f"{struct} {{ int unused; {' '.join(f'{v[0]};' for v in variables)} }};")
        values = ", ".join(["0", *(value.replace("g_", "all.g_") for _, _, value in variables)])
        start.append(f"{struct} all = {{{values}}}, *g = &all;")
        changes = [
            Statement(f"g->{name} ^= TABLE(u8)[me + {100 * i}] & {random.choice([1, 3, 255])};")
            for i, (declaration, name, _) in enumerate(variables)
            if INTEGER.fullmatch(declaration) and random.random() < 0.7
        ]
        launch = make_launch(random, dimensions=1, largest_block=64, common=False)
    else:
        prelude += [f"static WARPC_DEVICE {head} = {value};" for head, _, value in variables]
        launch = "1 1 1 1 1 1 0 0 0 0"

    name = f"kernel_{seed}"
    entry = Function(name, f"WARPC_KERNEL void {name}(PARAMETERS())", "out->digests[me] = h;")
    entry.declarations[""] = "\n    ".join(start)
    entry.body = changes + parse_main(text)
    helpers = [parse_function(*found) for found in FUNCTION.findall(text)]
    definitions = {"": "\n".join(prelude + PROTOTYPE.findall(text))}
    return Kernel(entry, helpers, definitions, [launch])
