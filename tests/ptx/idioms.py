"""idioms.py LIBWARPC TARGET HOST.so FILE.ptx: compares the two builds of Inputs/idioms.cu."""

import ctypes
import pathlib
import re
import struct
import sys

import forms
import replay

library, target, host, ptx = sys.argv[1:]
text = pathlib.Path(ptx).read_text()
device = replay.Cpu(library, target)
device.load(text, bytes(8))
names, wrong = re.findall(r"\.entry (\w+)", text), []
for name in names:
    expected = getattr(ctypes.CDLL(host), name)
    expected.restype = ctypes.c_uint64
    results = struct.unpack_from(f"<{forms.THREADS}Q", device.run(name))
    if threads := [i for i, result in enumerate(results) if result != expected(i)]:
        wrong.append(f"{name} differs in {len(threads)} threads, from {threads[0]}")
print(f"{len(names) - len(wrong)} of {len(names)} idioms agree")
sys.exit("\n".join(wrong) or 0)
