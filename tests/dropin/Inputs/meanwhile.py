"""Uses the driver while another thread waits for the compiler, which the pipe $GATE holds back."""

import os
from concurrent.futures import ThreadPoolExecutor
from ctypes import CDLL, byref, c_size_t, c_void_p

cuda = CDLL("libcuda.so.1")
context, module, function, data = (c_void_p() for _ in range(4))
PTX = b".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry k() { ret; }\n"
assert cuda.cuInit(0) == 0 and cuda.cuCtxCreate_v2(byref(context), 0, 0) == 0

with ThreadPoolExecutor(1) as other:
    assert other.submit(cuda.cuCtxSetCurrent, context).result() == 0
    for call in (
        lambda: cuda.cuModuleLoadData(byref(module), PTX),
        lambda: (
            cuda.cuModuleGetFunction(byref(function), module, b"k")
            or cuda.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, None, None, None)
        ),
    ):
        waiting = other.submit(call)
        with open(os.environ["GATE"], "w") as gate:
            assert cuda.cuMemAlloc_v2(byref(data), c_size_t(4)) == 0 and not waiting.done()
            print("go", file=gate)
        assert waiting.result() == 0
