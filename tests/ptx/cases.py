"""Runs the kernels of a PTX file, each as one block, and compares the words that they write.

cases.py FILE               through libcuda.so.1: NVIDIA's, or that of `warpc exec`
cases.py FILE --bundle B    the bundle that `warpc ptx FILE` wrote, on the device of WARPC_ON

Before each kernel stand its number of threads and its first words, in hexadecimal:
// 4 threads give 3 2 1 0
"""

import argparse
import ctypes
import pathlib
import re
import struct
import sys

import replay

CASE = re.compile(r"^// (\d+) threads? gives? ([\da-f ]+)\n\.entry (\w+)", re.MULTILINE)


class Runtime:
    def __init__(self, library, bundle):
        self.runtime, self.module = ctypes.CDLL(library), ctypes.c_void_p()
        self.runtime.warpc_last_error.restype = ctypes.c_char_p
        self.runtime.warpc_alloc.restype = ctypes.c_void_p
        self.call("warpc_module_load", ctypes.byref(self.module), bytes(bundle))

    call = replay.Cpu.call

    def run(self, name, blocks, threads):
        words = ctypes.create_string_buffer(4096)
        size = ctypes.c_size_t(len(words))
        out = ctypes.c_void_p(self.runtime.warpc_alloc(size))
        self.call("warpc_copy", out, words, size)
        config = replay.Config((blocks, 1, 1), (threads, 1, 1), shared=replay.SHARED_BYTES)
        arguments = struct.pack("<QQ", out.value, out.value)
        launch = self.module, name.encode(), config, arguments, ctypes.c_size_t(len(arguments))
        self.call("warpc_module_launch_packed", *launch)
        self.call("warpc_copy", words, out, size)
        return words.raw


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=pathlib.Path)
    parser.add_argument("--bundle", type=pathlib.Path)
    parser.add_argument("--library", default="libwarpc.so")
    parser.add_argument("--match", default="")
    options = parser.parse_args()
    text = options.file.read_text()
    cases = CASE.findall(text)
    if len(cases) != len(re.findall(r"^\.entry", text, re.MULTILINE)):
        sys.exit("a kernel does not say what it gives")
    if options.bundle:
        device = Runtime(options.library, options.bundle)
    else:
        device = replay.Gpu()
        device.load(text, bytes(8))
    cases = [case for case in cases if re.match(options.match, case[2])]
    wrong = 0
    for threads, wanted, name in cases:
        words = struct.unpack_from(f"{len(wanted.split())}I", device.run(name, 1, int(threads)))
        if (got := " ".join(f"{word:x}" for word in words)) != wanted:
            print(f"{name} gives {got}, not {wanted}", flush=True)
            wrong += 1
    print(f"{len(cases) - wrong} of {len(cases)} kernels agree")
    sys.exit(wrong > 0 or not cases)


if __name__ == "__main__":
    main()
