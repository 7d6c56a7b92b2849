"""tutorial.py PAGE: follows the tutorial in the current folder, as a reader would.

A `c` block is count.c, a `diff` block changes it, and each command of a `console` block must print
what follows it. Times, which are the numbers with a point, may differ, and so may the order
of lines, since a profile is sorted by time.
"""

import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path("count.c")


def change(diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    text = SOURCE.read_text()
    assert text.count(old) == 1, f"count.c does not have these lines once:\n{old}"
    SOURCE.write_text(text.replace(old, new))


def lines_of(output):
    return sorted(line.split() for line in re.sub(r"\d+\.\d+", "TIME", output).splitlines())


def run(session):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = subprocess.run(
            ["bash", "-c", f"{command} 2>errors; cat errors"],
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        assert lines_of(printed) == lines_of(shown), f"`{command}` printed:\n{printed}"
        print(command)


ACTIONS = {"c": SOURCE.write_text, "diff": change, "console": run}
for kind, block in re.findall(r"```(\w+)\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL):
    ACTIONS[kind](block)
