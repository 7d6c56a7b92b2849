"""Saves a failing kernel as a file, reads such a file again, and reduces the kernel."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

from batches import JUDGE, Batch, Case, Failure, Tools, build_batch, run_batch, source_text
from devices import Device
from generate.program import Kernel, lists_within, simplifications

# Dropping a statement of Csmith's may leave a program with undefined behaviour.
SANITIZER = " -fsanitize=undefined -fno-sanitize=alignment -fno-sanitize-recover=all"


def save(failure: Failure, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    case, path = failure.case, folder / f"seed-{failure.case.seed}.c"
    rows = [f"This {failure.symptom}. To see it: fuzz.py replay {path.name}"]
    rows += [f"on: {failure.where}", f"flags: {shlex.join(failure.flags)}"]
    rows += [f"launch: {launch}" for launch in case.launches]
    path.write_text("".join(f"// {row}\n" for row in rows) + source_text([case]))
    return path


def load(path: Path) -> tuple[Case, str, list[str]]:
    """The case, its device and its flags."""
    text = path.read_text()
    on, flags, launches = (
        re.findall(rf"^// {key}: ?(.*)", text, re.MULTILINE) for key in ("on", "flags", "launch")
    )
    seed = re.search(r"\bkernel_(\d+)\(", text)
    if not (on and flags and launches and seed):
        raise ValueError(f"{path} is not a saved kernel")
    return Case(int(seed[1]), text, launches), on[0], shlex.split(flags[0])


def try_case(case: Case, device: Device, flags: list[str], tools: Tools) -> Failure | None:
    batch = Batch(device, flags)
    build_batch(batch, [case], tools, "words")
    run_batch(batch, tools, "words")
    return batch.failures[0] if batch.failures else None


class Reducer:
    """Makes a kernel smaller for as long as it fails in the same way on the same device."""

    def __init__(self, kernel: Kernel, failure: Failure, tools: Tools):
        self.kernel = kernel
        self.failure = failure
        self.tools = replace(tools, host_cc=tools.host_cc + SANITIZER)
        self.verdicts: dict[tuple, Failure | None] = {}

    def still_fails(self, flags: list[str] | None = None) -> bool:
        old = self.failure
        case = Case(old.case.seed, self.kernel.text(), list(self.kernel.launches))
        flags = old.flags if flags is None else flags
        key = (case.text, *case.launches, *flags)
        if key not in self.verdicts:
            self.verdicts[key] = try_case(case, Device(old.where), flags, self.tools)
        new = self.verdicts[key]
        if not new or (new.where, new.symptom) != (old.where, old.symptom):
            return False
        self.failure = new
        return True

    def replace_item(self, items: list, i: int, replacement: list) -> bool:
        item, items[i : i + 1] = items[i], replacement
        if self.still_fails():
            return True
        items[i : i + len(replacement)] = [item]
        return False

    def drop_flags_and_launches(self) -> None:
        for flag in self.failure.flags:
            if not flag.startswith("-O"):
                self.still_fails([other for other in self.failure.flags if other != flag])
        launches = self.kernel.launches
        for i in reversed(range(len(launches))):
            if len(launches) > 1:
                self.replace_item(launches, i, [])

    def drop_statements(self) -> None:
        for function in [self.kernel.entry, *reversed(self.kernel.helpers)]:
            for statements in lists_within(function.body):
                for i in reversed(range(len(statements))):
                    core = statements[i].core
                    if not self.replace_item(statements, i, []) and core:
                        self.replace_item(statements, i, core)

    def simplify_expressions(self) -> None:
        for old, new in simplifications(self.kernel.marked_text()):
            if old in self.kernel.marked_text():
                self.kernel.simplified.append((old, new))
                if not self.still_fails():
                    self.kernel.simplified.pop()

    def run(self) -> Failure:
        """The failure is left as it is if the kernel does not show it alone."""
        if self.failure.where != JUDGE and self.still_fails():
            self.drop_flags_and_launches()
            self.drop_statements()
            self.simplify_expressions()
            self.drop_statements()
        return self.failure
