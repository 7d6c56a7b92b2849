"""Checks that each relative link in Markdown pages leads to a file, and to a heading in it.

usage: check_links.py PAGE...
"""

import re
import sys
from collections import Counter
from pathlib import Path

CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.S | re.M)
CODE_SPAN = re.compile(r"`[^`]*`")
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")


def blank(pattern, text):
    """Removes each match but keeps its line ends, so that line numbers stay true."""
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


def prose(page):
    return blank(CODE_BLOCK, page.read_text(encoding="utf-8"))


def anchors(page):
    """Names the headings as GitHub does, which numbers those that repeat."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def broken_links(page):
    for number, line in enumerate(blank(CODE_SPAN, prose(page)).splitlines(), 1):
        for link in RELATIVE_LINK.findall(line):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists():
                yield f"{page}:{number}: {link}: there is no such file"
            elif anchor and anchor not in anchors(target):
                yield f"{page}:{number}: {link}: there is no such heading"


def main():
    faults = [fault for page in sys.argv[1:] for fault in broken_links(Path(page))]
    for fault in faults:
        print(fault)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
