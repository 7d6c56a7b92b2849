"""Runs bindgen with hints made of a good file's words: random_hints.py SEED HEADER HINTS."""

import random
import subprocess
import sys
from pathlib import Path

seed, header, good = sys.argv[1:]
rng = random.Random(int(seed))
# Each verb, and how many words it gets.
VERBS = {
    **dict.fromkeys(["in", "out", "inout", "skip", "handle", "hex", "string", "uuid"], 1),
    **dict.fromkeys(["ignore", "custom", "never-fails", "prefix", "variants", "words"], 1),
    **dict.fromkeys(["count", "tag", "enum", "flags", "status", "role kernel", "module m"], 2),
}
words = Path(good).read_text().split()
words = [word for word in words if word != "#"]
words += ["*", "*.*", "*.*.*", "*.return", "*.union", ".", "+", "|", "3", "sh_kind", "kind"] * 3
for _ in range(12):
    lines = [
        " ".join([verb, *rng.choices(words, k=VERBS[verb])])
        for verb in rng.choices(list(VERBS), k=40)
    ]
    Path("random.hints").write_text("\n".join(["warpc-hints 1", *lines]))
    command = ["warpc", "bindgen", header, "--name=x", "-o", "random", "--hints=random.hints"]
    result = subprocess.run([*command, "--loose-hints"], capture_output=True, text=True)
    assert result.returncode == 0, (lines, result.stderr)
