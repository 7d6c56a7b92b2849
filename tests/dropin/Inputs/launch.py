"""launch.py FILE.ptx KERNEL: runs 64 threads of KERNEL(words, 7) on 64 zeros, and prints some."""

import sys
from ctypes import CDLL, addressof, byref, c_size_t, c_uint, c_void_p


def call(name, *arguments):
    result = getattr(CDLL("libcuda.so.1"), name)(*arguments)
    if result:
        sys.exit(f"{name} gave {result}")


context, module, function, data = (c_void_p() for _ in range(4))
number = c_uint(7)
call("cuInit", 0)
call("cuCtxCreate_v2", byref(context), 0, 0)
call("cuModuleLoad", byref(module), sys.argv[1].encode())
call("cuModuleGetFunction", byref(function), module, sys.argv[2].encode())
call("cuMemAllocHost_v2", byref(data), c_size_t(256))
words = (c_uint * 64).from_address(data.value)
words[:] = [0] * 64
arguments = (c_void_p * 2)(addressof(data), addressof(number))
call("cuLaunchKernel", function, 1, 1, 1, 64, 1, 1, 0, None, arguments, None)
print("launched", flush=True)
if "--no-wait" not in sys.argv:
    call("cuCtxSynchronize")
    print(words[0], words[31], words[63])
