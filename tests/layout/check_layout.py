"""Checks the layout of a source tree: check_layout.py SRC RULES

Includes must follow the rules, which can describe no circle. A folder has at most 20 C files, and
the name of a struct, union, enum or typedef has one meaning in the whole tree.
"""

import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

MAX_C_FILES = 20
OWN_FILES = "."
COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.S
)
ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)")


def read_rules(path):
    """Maps each part to the siblings that it may include. A part is a tuple of folder names."""
    rules, faults = {}, []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        name, _, siblings = line.partition("#")[0].partition(":")
        if not name.strip():
            continue
        part = tuple(name.strip().split("/"))
        allowed = {(*part[:-1], sibling) for sibling in siblings.split()}
        if part in rules:
            faults.append(f"{path.name}:{number}: {name} has a rule already")
        faults += [
            f"{path.name}:{number}: {'/'.join(later)} must be listed before {name}"
            for later in sorted(allowed - rules.keys())
        ]
        rules[part] = allowed
    return rules, faults


def parts_that_differ(includer, included):
    """The two siblings that hold these files, or None if they share a folder."""
    a, b = ((*path.parent.parts, OWN_FILES) for path in (includer, included))
    for depth, (x, y) in enumerate(zip(a, b, strict=False), 1):
        if x != y:
            return a[:depth], b[:depth]
    return None


def check_includes(texts, rules):
    for path, text in texts.items():
        for match in re.finditer(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)', text, re.M):
            places = (Path(os.path.normpath(folder / match[1])) for folder in (path.parent, Path()))
            included = next((place for place in places if place in texts), None)
            parts = included and parts_that_differ(path, included)
            if parts and parts[1] not in rules.get(parts[0], ()):
                line = text.count("\n", 0, match.start()) + 1
                upper, lower = ("/".join(part) for part in parts)
                yield f"{path}:{line}: includes {included}, but {upper} may not include {lower}"


def check_folders(texts, rules):
    for folder, count in Counter(path.parent for path in texts if path.suffix == ".c").items():
        if count > MAX_C_FILES:
            yield f"{folder}: has {count} C files, and the limit is {MAX_C_FILES}"
    for part in rules:
        if not any((*path.parent.parts, OWN_FILES)[: len(part)] == part for path in texts):
            yield f"{'/'.join(part)}: has a rule but no files"


def statement_at(tokens, start, closer):
    """The tokens from `start` up to the first `closer` that ends no inner bracket."""
    depth = 0
    for end in range(start, len(tokens)):
        depth += (tokens[end] in "{([") - (tokens[end] in "})]")
        if tokens[end] == closer and depth == 0:
            return tokens[start : end + 1]
    return tokens[start:]


def declared_names(typedef):
    """The names that the tokens of a typedef declare."""
    text = ATTRIBUTE.sub(
        "", "".join(f" {t} " if t[0].isalnum() or t[0] == "_" else t for t in typedef)
    )
    while (flatter := re.sub(r"\{[^{}]*\}|\[[^\[\]]*\]", "", text)) != text:
        text = flatter
    if match := re.match(
        r"[^(]*(?:\(\*+\s*(\w+)\s*\)| (?!_Atomic|__typeof__)(\w+)\s*\((?!\*))", text
    ):
        return [match[1] or match[2]]
    return re.findall(r"(\w+)\s*[,;]", re.sub(r"\(.*\)", "", text))


def definitions(text):
    """Yields the name and the meaning of each type that the text defines."""
    text = COMMENT_OR_LITERAL.sub(" ", text)
    # What a macro defines depends on its arguments.
    text = re.sub(r"^[ \t]*#(?:\\\n|.)*", "", text, flags=re.M)
    tokens = re.findall(r"\w+|\S", text)
    for at, token in enumerate(tokens):
        if token in ("struct", "union", "enum"):
            head = ATTRIBUTE.sub(
                " ", " ".join(tokens[at + 1 : at + 20]).replace("( (", "((").replace(") )", "))")
            )
            if match := re.match(r"\s*(\w+) \{", head):
                yield match[1], (token, *statement_at(tokens, tokens.index("{", at), "}"))
        elif token == "typedef":
            typedef = statement_at(tokens, at + 1, ";")
            for name in declared_names(typedef):
                # A typedef with its tag's name adds no meaning to that name.
                if typedef[0] not in ("struct", "union", "enum") or typedef[1] != name:
                    yield name, tuple(typedef)


def check_type_names(texts):
    meanings = defaultdict(dict)
    for path, text in texts.items():
        # One file may define a name twice, on the two sides of an #if.
        for name, meaning in dict(definitions(text)).items():
            meanings[name].setdefault(meaning, path)
    for name, places in sorted(meanings.items()):
        if len(places) > 1:
            yield f"the type {name} has {len(places)} meanings: " + ", ".join(
                map(str, places.values())
            )


def main():
    root, rules_path = map(Path, sys.argv[1:])
    texts = {
        path.relative_to(root): path.read_text()
        for path in sorted(root.rglob("*"))
        if path.suffix in (".c", ".h", ".S", ".def", ".inc")
    }
    rules, faults = read_rules(rules_path)
    faults += [
        *check_includes(texts, rules),
        *check_folders(texts, rules),
        *check_type_names(texts),
    ]
    for fault in faults:
        print(fault)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
