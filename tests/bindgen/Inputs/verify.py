"""Checks bindings against the compilers: verify.py [--quick] FOLDER NAME [FLAG...]

gcc's list of the functions in the files that the bindings cover must be theirs, each row of the
table must redeclare its function, and each size, offset, value and type must be the compiler's
(but for reserved macros, which tell compilers apart). All that was generated must compile without
a warning under gcc and clang; --quick only parses it.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

is_quick = sys.argv[1] == "--quick"
folder, name, *flags = sys.argv[1 + is_quick :]
model = json.loads(Path(folder, f"{name}.json").read_text(encoding="utf-8"))
stem = re.search(r"#ifndef (\w+)_API_INCLUDED", Path(folder, f"{name}_api.h").read_text())[1]
flags += ["-I", folder]

Path("table.c").write_text(
    f"""#include "{name}_api.h"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define {stem}_DEF_FUNCTION(result, name, parameters, arguments) extern result (name) parameters;
#define {stem}_DEF_TYPE(type, identifier, size, align) \\
    _Static_assert(sizeof(type) == size && __alignof__(type) == align, #type);
#define {stem}_DEF_FIELD(type, field, offset, size) \\
    _Static_assert(__builtin_offsetof(type, field) == offset, #type "." #field);
#define {stem}_DEF_ENUMERATOR(type, name, value) _Static_assert(name == value, #name);
#include "{name}.def"
int main(void)
{{
    int wrong = 0;
#define {stem}_DEF_BIT_FIELD(type, field, offset, width) {{ \\
        static union {{ type value; unsigned char bytes[sizeof(type)]; }} it; \\
        it.value.field -= 1; \\
        for (int bit = 0; bit < 8 * (int)sizeof it; bit++) \\
            wrong |= (it.bytes[bit / 8] >> bit % 8 & 1) != \\
                     (bit >= offset && bit < offset + width); }}
#define {stem}_DEF_CONSTANT(name, value) wrong |= #name[0] != '_' && _Generic((value), \\
        char *: __builtin_memcmp(TEXT(name), TEXT(value), sizeof(value)), \\
        default: NUMBER(name) != NUMBER(value)); \\
    _Static_assert(#name[0] == '_' || \\
                   __builtin_types_compatible_p(__typeof__(name), __typeof__(value)), #name);
#define TEXT(x) _Generic((x), char *: (x), default: "")
#define NUMBER(x) (long double)_Generic((x), char *: 0, default: (x))
#include "{name}.def"
    return wrong;
}}
"""
)
# A macro may stand for another function of the same name, as zlib's gzopen can.
shadows = [alias for function in model["functions"] for alias in function.get("aliases", [])]
declared = {function["name"] for function in model["functions"] if function["declared"]}
undefines = "".join(f"#undef {alias}\n" for alias in shadows if alias in declared)
text = Path("table.c").read_text().replace("#pragma GCC", undefines + "#pragma GCC", 1)
Path("table.c").write_text(text)
subprocess.run(["gcc", "-w", *flags, "table.c", "-o", "table"], check=True)
subprocess.run(["./table"], check=True)

Path("all.c").write_text(f'#include "{name}_api.h"\n')
subprocess.run(["gcc", "-w", *flags, "-fsyntax-only", "-aux-info", "all.aux", "all.c"], check=True)
by_file = {}
for line in Path("all.aux").read_text().splitlines():
    found = re.match(r"/\* (.*):\d+:\w\w \*/ extern .*?(\w+)(?: \((?!\*)|;)", line)
    if found:
        by_file.setdefault(found[1], set()).add(found[2])
expected = set().union(*(names for names in by_file.values() if names & declared))
assert declared and declared == expected, sorted(declared ^ expected)

Path("all.c").write_text(f'#include "{name}_loader.c"\n#include "{name}_format.h"\n')
for compiler in "gcc", "clang":
    sources = ["-fsyntax-only"] if is_quick else ["-O1", "-c", f"{folder}/{name}_format.c"]
    warnings = ["-Wall", "-Wextra", "-Werror"]
    subprocess.run([compiler, *warnings, *flags, *sources, "all.c"], check=True)
