"""Runs the tests of forms.py and Inputs/programs.ptx, and compares their results with a GPU's.

replay.py check [--target cpu] [--most N] [--match REGEX]    on warpc's CPU
replay.py check --driver ...                                 through libcuda.so.1
replay.py record COVERAGE > Inputs/h100.txt                  on an NVIDIA GPU of sm_90

COVERAGE is what `warpc-compiler ptx-coverage` prints. A record has a CRC-32 of each test's results.
Approximations differ from chip to chip, so they are compared with Python's own functions.
"""

import argparse
import collections
import ctypes
import math
import os
import pathlib
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from ctypes import byref, c_size_t, c_uint64, c_void_p

import forms

INPUTS = pathlib.Path(__file__).parent / "Inputs"
BLOCK, SHARED_BYTES = 256, 4096
TEST_BYTES = forms.RESULTS * forms.THREADS * 8
OUTPUT_BYTES = forms.RESULT_BYTES + forms.THREADS * 16
APPROXIMATIONS = {
    "div": lambda a, b: a / b,
    "rcp": lambda a: 1 / a,
    "sqrt": math.sqrt,
    "rsqrt": lambda a: 1 / math.sqrt(a),
    "sin": math.sin,
    "cos": math.cos,
    "lg2": math.log2,
    "ex2": lambda a: 2**a,
    "tanh": math.tanh,
}


class Gpu:
    def __init__(self):
        self.driver = ctypes.CDLL("libcuda.so.1")
        self.module, context = c_void_p(), c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def call(self, name, *arguments):
        if status := getattr(self.driver, name)(*arguments):
            sys.exit(f"{name} failed with {status}")

    def load(self, text, inputs):
        self.call("cuModuleLoadData", byref(self.module), text.encode())
        self.buffers = c_uint64(), c_uint64()
        for buffer, size in zip(self.buffers, (len(inputs), OUTPUT_BYTES), strict=True):
            self.call("cuMemAlloc_v2", byref(buffer), c_size_t(size))
        self.call("cuMemcpyHtoD_v2", self.buffers[0], inputs, c_size_t(len(inputs)))

    def run(self, name, blocks=forms.THREADS // BLOCK, threads=BLOCK):
        kernel, results = c_void_p(), ctypes.create_string_buffer(OUTPUT_BYTES)
        self.call("cuModuleGetFunction", byref(kernel), self.module, name.encode())
        self.call("cuMemsetD8_v2", self.buffers[1], 0, c_size_t(OUTPUT_BYTES))
        shape = blocks, 1, 1, threads, 1, 1, SHARED_BYTES
        arguments = (c_void_p * 2)(*map(ctypes.addressof, self.buffers))
        self.call("cuLaunchKernel", kernel, *shape, None, arguments, None)
        self.call("cuMemcpyDtoH_v2", results, self.buffers[1], c_size_t(OUTPUT_BYTES))
        return results.raw


class Config(ctypes.Structure):
    _fields_ = [(name, c_size_t * 3) for name in ("grid", "block", "threads")]
    _fields_ += [("shared", c_size_t), ("stream", c_void_p)]


class Cpu:
    def __init__(self, library, target):
        os.environ["WARPC_ON"] = "cpu"
        self.runtime, self.target, self.module = ctypes.CDLL(library), target, c_void_p()
        self.runtime.warpc_last_error.restype = ctypes.c_char_p

    def call(self, name, *arguments):
        if getattr(self.runtime, name)(*arguments):
            sys.exit(self.runtime.warpc_last_error().decode())

    def load(self, text, inputs):
        with tempfile.TemporaryDirectory() as folder:
            source, bundle = pathlib.Path(folder, "tests.ptx"), pathlib.Path(folder, "tests.hipfb")
            source.write_text(text)
            command = ["warpc-compiler", "ptx", "--targets", self.target, "--source", source]
            subprocess.run([*command, "-o", bundle], check=True)
            self.call("warpc_module_load", byref(self.module), bytes(bundle))
        self.inputs = ctypes.create_string_buffer(inputs)

    def run(self, name, blocks=forms.THREADS // BLOCK, threads=BLOCK):
        results = ctypes.create_string_buffer(OUTPUT_BYTES)
        config = Config((blocks, 1, 1), (threads, 1, 1), shared=SHARED_BYTES)
        arguments = struct.pack("<QQ", ctypes.addressof(self.inputs), ctypes.addressof(results))
        launch = self.module, name.encode(), config, arguments, c_size_t(len(arguments))
        self.call("warpc_module_launch_packed", *launch)
        self.call("warpc_sync")
        return results.raw


def run_tests(device, chosen):
    """Gives each test's name, its form if it has one, and its results."""
    programs = (INPUTS / "programs.ptx").read_text()
    device.load(programs, bytes(8))
    for name in re.findall(r"\.entry (\w+)", programs):
        yield name, None, device.run(name)[:TEST_BYTES]
    module = forms.Module(chosen)
    device.load(module.text, module.inputs() or bytes(8))
    for index, tests in enumerate(module.tests):
        results = device.run(f"k{index}")
        for i, form in enumerate(tests):
            yield form.opcode, form, results[i * TEST_BYTES : (i + 1) * TEST_BYTES]


def real(kind, bits):
    code, size = {"f16": ("e", 2), "f64": ("d", 8)}.get(kind, ("f", 4))
    bits = bits << 16 * (kind == "bf16") & 2 ** (8 * size) - 1
    return struct.unpack("<" + code, bits.to_bytes(size, "little"))[0]


def is_close(form, results):
    """To four units in the last place, wherever operands and result are of a middling size."""
    name, *_, kind = form.opcode.split(".")
    element = kind.removesuffix("x2")
    sources = [forms.table(kind, place) for place in range(len(form.operands) - 1)]
    errors = []
    words = struct.unpack_from(f"<{forms.THREADS}Q", results)
    for result, *operands in zip(words, *sources, strict=True):
        for shift in (0,) if element == kind else (0, 16):
            values = [real(element, bits >> shift) for bits in operands]
            if all(1e-3 < x < 12 for x in values) and (exact := APPROXIMATIONS[name](*values)):
                errors.append(abs(real(element, result >> shift) / exact - 1))
    return len(errors) > 10 and all(e <= 2 ** (2 - forms.FORMATS[element][1]) for e in errors)


def digest(results):
    return f"{zlib.crc32(results):08x}"


def record(options):
    chosen = forms.read_forms(options.coverage.read_text())
    for name, _, results in run_tests(Gpu(), [f for f in chosen if f.group != "Approximations"]):
        print(digest(results), name)


def sample(chosen, most):
    """At most so many forms of each instruction, the same ones each time."""
    by_name = collections.defaultdict(list)
    for form in sorted(chosen, key=lambda form: digest(form.opcode.encode())):
        by_name[form.group, form.opcode.split(".")[0]].append(form)
    return [form for alike in by_name.values() for form in alike[:most]]


def check(options):
    lines = (INPUTS / "h100.txt").read_text().splitlines()
    recorded = dict(reversed(line.split()) for line in lines)
    coverage = subprocess.check_output(["warpc-compiler", "ptx-coverage"], text=True)
    chosen = [form for form in forms.read_forms(coverage) if re.match(options.match, form.opcode)]
    device = Gpu() if options.driver else Cpu(options.library, options.target)
    tests = list(run_tests(device, sample(chosen, options.most)))
    wrong = [
        name
        for name, form, results in tests
        if not (
            is_close(form, results)
            if form and form.group == "Approximations"
            else digest(results) == recorded.get(name)
        )
    ]
    print(f"{len(tests) - len(wrong)} of {len(tests)} tests agree")
    sys.exit("these differ: " + " ".join(wrong) if wrong else 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(required=True)
    recorder, checker = actions.add_parser("record"), actions.add_parser("check")
    recorder.add_argument("coverage", type=pathlib.Path)
    recorder.set_defaults(action=record)
    checker.add_argument("--library", default="libwarpc.so")
    checker.add_argument("--target", default="cpu")
    checker.add_argument("--driver", action="store_true")
    checker.add_argument("--most", type=int)
    checker.add_argument("--match", default="")
    checker.set_defaults(action=check)
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
