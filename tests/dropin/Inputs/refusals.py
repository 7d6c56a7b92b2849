"""Prints the result of each call that the drop-in must refuse."""

from ctypes import CDLL, byref, c_void_p

cuda = CDLL("libcuda.so.1")
out = byref(c_void_p())
assert cuda.cuInit(0) == 0 and cuda.cuCtxCreate_v2(out, 0, 0) == 0
ptx = b".version 7.0\n.target sm_75\n.address_size 64\n.entry k() {\nfrobnicate;\n}\n"
for function, *arguments in (
    (cuda.cuTexRefDestroy, 1),
    (cuda.cuTexRefDestroy, 1),
    (cuda.cuGetExportTable, out, bytes(16)),
    (cuda.cuModuleLoadData, out, b"\x7fELF" + bytes(60)),
    (cuda.cuModuleLoadData, out, ptx),
):
    print(function(*arguments), flush=True)
