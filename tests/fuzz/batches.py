"""Builds a batch of kernels for one device, asks the judge for their results, and runs them."""

import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

from devices import Device

HARNESS = Path(__file__).resolve().parent / "harness"
COMMON_FLAGS = ["-w", "-ffp-contract=off", f"-I{HARNESS}"]
REFUSED, NO_VERDICT = 3, 77  # as in harness/machine.h
JUDGE = "the judge"
JUDGE_SECONDS = 5
COMPILE_SECONDS = 30  # of processor time, and one more for each kernel
STALLED_SECONDS = 1800
ENDINGS = {-signal.SIGPROF: "hangs", -signal.SIGALRM: "hangs", REFUSED: "does not load"}


@dataclass
class Case:
    seed: int
    text: str
    launches: list[str]
    expected: list[str] = field(default_factory=list)  # the judge's line for each launch


@dataclass
class Failure:
    case: Case
    where: str  # a device, or JUDGE
    flags: list[str]
    symptom: str  # what the reducer must preserve
    detail: str


@dataclass
class Batch:
    device: Device
    flags: list[str]
    bundles: list[tuple[bytes, list[Case]]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def fail(self, case: Case, where: str, symptom: str, detail: str) -> None:
        self.failures.append(Failure(case, where, self.flags, symptom, detail.strip()[:1000]))

    def count(self) -> int:
        seeds = {case.seed for _, cases in self.bundles for case in cases}
        return len(seeds | {failure.case.seed for failure in self.failures})

    def write(self, path: Path) -> None:
        """Failures to build are not kept."""
        partial = path.with_suffix(".partial")
        cases = [[asdict(case) for case in cases] for _, cases in self.bundles]
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("batch.json", json.dumps([self.device.name, self.flags, cases]))
            for i, (bundle, _) in enumerate(self.bundles):
                archive.writestr(f"{i}.hipfb", bundle)
        partial.replace(path)

    @staticmethod
    def read(path: Path) -> "Batch":
        with zipfile.ZipFile(path) as archive:
            name, flags, groups = json.loads(archive.read("batch.json"))
            bundles = [
                (archive.read(f"{i}.hipfb"), [Case(**case) for case in cases])
                for i, cases in enumerate(groups)
            ]
        return Batch(Device(name), flags, bundles)


def source_text(cases: list[Case]) -> str:
    return "\n".join(['#include "kernels.h"\n', *(case.text for case in cases)])


def execute(command: list, variables: dict, stdin: str = "", seconds: int = 0) -> tuple:
    """The status, the output and the errors. `seconds` limits each process's processor time."""

    def set_limits() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if seconds:
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        command,
        env=os.environ | variables,
        errors="replace",
        process_group=0,
        preexec_fn=set_limits,
        **pipes,
    ) as process:
        try:
            output, errors = process.communicate(stdin, STALLED_SECONDS)
        except subprocess.TimeoutExpired:
            return -signal.SIGALRM, "", ""
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, output, errors


def ending(status: int) -> str:
    return ENDINGS.get(status, f"ends with status {status}")


@dataclass
class Tools:
    """`folder` holds the runner and the runtime that it needs, so it may go to another machine."""

    folder: Path
    warpc: Path | None = None
    host_cc: str = ""
    interpreter: Path = Path()  # the folder of its libamdhip64.so

    def build(self) -> None:
        prefix = self.warpc.resolve().parent.parent
        shutil.copy(prefix / "lib/libwarpc.so.0", self.folder)
        cc = [shlex.split(self.host_cc)[0], "-O2", HARNESS / "runner.c"]
        device = [HARNESS / "device.c", f"-I{prefix}/include", self.folder / "libwarpc.so.0"]
        for name, rest in {"judge": [HARNESS / "judge.c", "-rdynamic"], "runner": device}.items():
            if subprocess.run([*cc, *rest, "-lm", "-o", self.folder / name]).returncode:
                sys.exit(f"fuzz.py: cannot build the {name}")

    def environment(self, device: Device) -> dict[str, str]:
        folders = [self.folder, *[self.interpreter] * device.is_interpreted]
        folders += filter(None, [os.environ.get("LD_LIBRARY_PATH")])
        return device.environment() | {"LD_LIBRARY_PATH": os.pathsep.join(map(str, folders))}

    def why_absent(self, device: Device) -> str:
        command = [self.folder / "runner", str(device.chip_lanes), "0", "digests", ""]
        status, _, errors = execute(command, self.environment(device))
        return errors.strip() if status == NO_VERDICT else ""

    def compile_for_judge(self, source: Path, output: Path, seconds: int) -> tuple:
        flags = [*COMMON_FLAGS, "-DON_HOST", "-Wno-psabi", "-pipe", "-shared", "-fPIC"]
        return execute(
            [*shlex.split(self.host_cc), *flags, source, "-o", output, "-lm"], {}, "", seconds
        )

    def compile_for(self, batch: Batch, source: Path, output: Path, seconds: int) -> tuple:
        """With no CUDA toolkit, code for NVIDIA is PTX that owes nothing to libdevice."""
        flags, target = [*COMMON_FLAGS, *batch.flags], batch.device.target
        commands = [["pack", source, "-f", shlex.join(flags), "-t", target, "-o", output]]
        if batch.device.through_ptx:
            ptx = source.with_suffix(".ptx")
            commands = [["cc", *flags, "--emit=ptx", source, "-o", ptx]]
            commands.append(["ptx", ptx, "-t", target, "-o", output])
        variables = {"CUDA_HOME": "/nonexistent", "WARPC_CACHE_MB": "0", "TMPDIR": source.parent}
        for command in commands:
            result = execute([self.warpc, *command], variables, "", seconds)
            if result[0]:
                break
        return result


def halves(cases: list[Case]) -> list[list[Case]]:
    return [cases[: len(cases) // 2], cases[len(cases) // 2 :]]


def compile_cases(
    cases: list[Case], compiler: Callable, scratch: Path, refused: Callable
) -> Iterator[tuple[Path, list[Case]]]:
    """Halves the cases until those that do not compile stand alone. Each output is overwritten."""
    if not cases:
        return
    source, output = scratch / "kernels.c", scratch / "kernels.out"
    source.write_text(source_text(cases))
    status, _, errors = compiler(source, output, COMPILE_SECONDS + len(cases))
    if status == 0:
        yield output, cases
    elif len(cases) == 1:
        refused(cases[0], errors.replace(f"{scratch}/", "") or ending(status))
    else:
        for half in halves(cases):
            yield from compile_cases(half, compiler, scratch, refused)


def run_cases(command: list, variables: dict, cases: list[Case]) -> Iterator[tuple]:
    """Each case with its lines, and the status and errors if it ended the runner."""
    while cases:
        launches = [f"kernel_{case.seed} {launch}\n" for case in cases for launch in case.launches]
        status, output, errors = execute(command, variables, "".join(launches))
        lines = output.split("\n")[:-1]
        while cases:
            case, cases = cases[0], cases[1:]
            own, lines = lines[: len(case.launches)], lines[len(case.launches) :]
            if len(own) < len(case.launches) or (status and not cases and not lines):
                yield case, own, status or 1, errors
                break
            yield case, own, 0, ""


def ask_judge(
    batch: Batch, cases: list[Case], tools: Tools, scratch: Path, form: str
) -> list[Case]:
    """The cases on which it has a verdict. Any other trouble is a fault of the generator's."""

    def refused(case: Case, errors: str) -> None:
        batch.fail(case, JUDGE, "does not compile", errors)

    judged = []
    for library, some in compile_cases(cases, tools.compile_for_judge, scratch, refused):
        command = [
            tools.folder / "judge",
            str(batch.device.lanes),
            str(JUDGE_SECONDS),
            form,
            library,
        ]
        for case, lines, status, errors in run_cases(command, {}, some):
            if status == 0:
                case.expected = lines
                judged.append(case)
            elif status != NO_VERDICT:
                batch.fail(case, JUDGE, ending(status), errors)
    return judged


def add_bundles(batch: Batch, cases: list[Case], tools: Tools, scratch: Path) -> None:
    def refused(case: Case, errors: str) -> None:
        symptom = "breaks the compiler" if "internal error" in errors else "does not compile"
        batch.fail(case, batch.device.name, symptom, errors)

    for bundle, some in compile_cases(cases, partial(tools.compile_for, batch), scratch, refused):
        batch.bundles.append((bundle.read_bytes(), some))


def build_batch(batch: Batch, cases: list[Case], tools: Tools, form: str = "digests") -> None:
    with tempfile.TemporaryDirectory() as folder:
        add_bundles(batch, ask_judge(batch, cases, tools, Path(folder), form), tools, Path(folder))


def differences(case: Case, lines: list[str]) -> str:
    """Words that a launch left alone are on neither line."""
    for launch, *both in zip(case.launches, lines, case.expected, strict=True):
        got, want = (dict(word.split("=") for word in line.split()) for line in both)
        wrong = [name for name in want | got if got.get(name) != want.get(name)]
        rows = [f"{n} is {got.get(n, 'unchanged')}, not {want.get(n, 'unchanged')}" for n in wrong]
        if rows:
            return f"in the launch '{launch}', {'; '.join(rows[:6])}"
    return ""


def run_bundle(batch: Batch, path: Path, cases: list[Case], tools: Tools, form: str) -> str:
    """Says why, if the whole bundle does not load. What fails on one tier skips the next."""
    first = cases[0]
    for tier in batch.device.tiers():
        limits = str(tier.chip_lanes), str(tier.launch_seconds)
        command = [tools.folder / "runner", *limits, form, path]
        passed = []
        for case, lines, status, errors in run_cases(command, tools.environment(tier), cases):
            if status == REFUSED and case is first and not lines:
                return errors
            if status:
                batch.fail(case, tier.name, ending(status), errors)
            elif lines != case.expected:
                batch.fail(case, tier.name, "gives a wrong answer", differences(case, lines))
            else:
                passed.append(case)
        cases = passed
    return ""


def run_batch(batch: Batch, tools: Tools, form: str = "digests") -> None:
    """A bundle that does not load is built again in halves, if there is a compiler."""
    with tempfile.TemporaryDirectory() as folder:
        path, done = Path(folder, "kernels.hipfb"), []
        while batch.bundles:
            bundle, cases = batch.bundles.pop()
            path.write_bytes(bundle)
            errors = run_bundle(batch, path, cases, tools, form)
            if not errors:
                done.append((bundle, cases))
            elif len(cases) > 1 and tools.warpc:
                for half in halves(cases):
                    add_bundles(batch, half, tools, Path(folder))
            else:
                together = replace(cases[0], text="\n".join(case.text for case in cases))
                batch.fail(together, batch.device.name, ending(REFUSED), errors)
        batch.bundles = done
