"""entry_points.py CUDA.def: asks cuGetProcAddress for each entry point of the generated table. It
must be the exported function."""

import re
import sys
from ctypes import CDLL, byref, c_uint64, c_void_p, cast
from pathlib import Path

cuda = CDLL("libcuda.so.1")
PER_THREAD = 2
table = Path(sys.argv[1]).read_text()
entries = re.findall(r"^CUDA_DEF_ENTRY_POINT\((\w+), (\d+), (\w+), (\w+)\)", table, re.MULTILINE)
for base, version, is_variant, name in entries:
    found, flags = c_void_p(), c_uint64(PER_THREAD * (is_variant in ("1", "true")))
    cuda.cuGetProcAddress_v2(base.encode(), byref(found), int(version), flags, None)
    if found.value != cast(getattr(cuda, name, None), c_void_p).value:
        print(f"{base} of version {version} is not {name}")
served = {name for *_, name in entries}
for name in re.findall(r"^CUDA_DEF_NAME\((\w+),", table, re.MULTILINE):
    if name not in served:
        print(f"{name} has no entry point")
print(len(entries), "entry points")
