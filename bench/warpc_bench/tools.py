"""Runs compilers and other commands. A failure raises Failed with what the command printed."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import Failed

Word = str | Path


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Outcome:
    output: str
    seconds: float
    peak_bytes: int  # of the largest process that the command started


def execute(command: Sequence[Word], environment: Mapping[str, str] | None = None) -> Outcome:
    variables = {**os.environ, **(environment or {})}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                command, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        except OSError as error:
            raise Failed(f"cannot run {command[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode:
        words = shlex.join(map(str, command))
        raise Failed(f"`{words}` ended with status {process.returncode}\n{output}")
    return Outcome(output, seconds, usage.ru_maxrss * 1024)


def run(*command: Word) -> str:
    return execute(command).output


def write(path: Path, text: str) -> Path:
    """Leaves a file that already holds the text untouched, so that make() can trust its date."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return path


def make(output: Path, inputs: Sequence[Path], *command: Word) -> Path:
    """Runs `command -o output`, unless the output is newer than the inputs and the command."""
    recipe = write(output.with_name(f".{output.name}.command"), shlex.join(map(str, command)))
    newest = max(path.stat().st_mtime_ns for path in [recipe, *inputs])
    if not output.exists() or output.stat().st_mtime_ns < newest:
        output.unlink(missing_ok=True)
        run(*command, "-o", output)
    return output
