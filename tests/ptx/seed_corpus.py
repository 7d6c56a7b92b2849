"""seed_corpus.py FOLDER < COVERAGE: writes small modules for the fuzzer to start from."""

import pathlib
import re
import sys

import forms

folder = pathlib.Path(sys.argv[1])
programs = (pathlib.Path(__file__).parent / "Inputs/programs.ptx").read_text()
programs = re.sub(r"//.*|(?<= ) +", "", programs)
KERNEL = re.compile(r"^\.entry.*?^}\n", re.M | re.S)
seeds = [KERNEL.sub("", programs) + kernel for kernel in KERNEL.findall(programs)]
examples = {(f.opcode.split(".")[0], *f.operands): f for f in forms.read_forms(sys.stdin.read())}
seeds += [re.sub(r" +", " ", forms.Module([form]).text) for form in examples.values()]
for number, seed in enumerate(seeds):
    (folder / f"seed{number}.ptx").write_text(seed)
