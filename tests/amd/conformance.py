#!/usr/bin/env python3
"""Checks the code objects of a conformance suite that has been built in DIR.

conformance.py metadata DIR CHIP...   check their metadata against the manifests
conformance.py launch DIR CHIP        have the real HIP runtime, over tests/fake-kfd, load each
                                      bundle, find its variables and accept a launch of each kernel

The exit status is 77 if WARPC_HIP_LIB does not name a folder with libamdhip64.
"""

import ctypes
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
SKIPPED = 77


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def explicit_arguments(code_object):
    """Maps each kernel's symbol to the (offset, size) of its arguments."""
    kernels = {}
    for text in output_of("llvm-readelf", "--notes", code_object).split("\n  - .")[1:]:
        symbol = re.search(r"\.symbol: +'?(.*)\.kd", text)[1]
        found = re.findall(r"\.offset: +(\d+)\s+\.size: +(\d+)\s+\.value_kind: +(\w+)", text)
        kernels[symbol] = {(int(at), int(size)) for at, size, kind in found if "hidden" not in kind}
    return kernels


def places(kernel):
    return {(p["offset_bytes"], p["size_bytes"]) for p in kernel["parameters"] if p["size_bytes"]}


def bundles(folder, scratch):
    for program in sorted(Path(folder, "programs").iterdir()):
        bundle = Path(scratch, program.name + ".hipfb")
        output_of("llvm-objcopy", f"--dump-section=.warpc.bundle={bundle}", program, os.devnull)
        yield bundle


def check_metadata(bundle, chips):
    with tempfile.TemporaryDirectory() as folder:
        report = json.loads(output_of("warpc", "inspect", "--json", bundle, "--extract", folder))
        code_objects = list(Path(folder).glob("*.hsaco"))
        assert len(code_objects) == len(chips)
        for code_object in code_objects:
            actual = explicit_arguments(code_object)
            for kernel in report["kernels"]:
                assert places(kernel) <= actual[kernel["symbol"]], (code_object, kernel)
    return len(report["kernels"])


def hip(function, *arguments):
    status = getattr(ctypes.CDLL("libamdhip64.so"), function)(*arguments)
    assert status == 0, f"{function} gave {status}"


def launch(module, kernel):
    buffer_pointer, buffer_size, end = 1, 2, 3
    function = ctypes.c_void_p()
    hip("hipModuleGetFunction", ctypes.byref(function), module, kernel["symbol"].encode())
    size = ctypes.c_size_t(max(map(sum, places(kernel)), default=0))
    zeros = ctypes.create_string_buffer(size.value + 1)
    extra = (ctypes.c_void_p * 5)(
        buffer_pointer, ctypes.addressof(zeros), buffer_size, ctypes.addressof(size), end
    )
    threads = kernel.get("max_threads", 1024)
    hip("hipModuleLaunchKernel", function, 2, 1, 1, threads, 1, 1, 64, None, None, extra)


def check_launches(bundle):
    report = json.loads(output_of("warpc", "inspect", "--json", bundle))
    contents = bundle.read_bytes()
    module, address, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t()
    hip("hipModuleLoadData", ctypes.byref(module), contents)
    for variable in report["variables"]:
        symbol = variable["symbol"].encode()
        hip("hipModuleGetGlobal", ctypes.byref(address), ctypes.byref(size), module, symbol)
        assert size.value == max(variable["size_bytes"], 1), variable
    for kernel in report["kernels"]:
        launch(module, kernel)
    hip("hipDeviceSynchronize")
    hip("hipModuleUnload", module)
    return len(report["kernels"])


def main(action, folder, *chips):
    if action == "metadata":
        with tempfile.TemporaryDirectory() as scratch:
            count = sum(check_metadata(bundle, chips) for bundle in bundles(folder, scratch))
    elif "WARPC_HIP_LIB" not in os.environ:
        print("skipped: WARPC_HIP_LIB is not set")
        sys.exit(SKIPPED)
    elif "FAKE_KFD_TOPOLOGY" not in os.environ:
        stand_in = TESTS / "fake-kfd/run"
        os.execv(stand_in, [stand_in, chips[0], sys.executable, *sys.argv])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            count = sum(map(check_launches, bundles(folder, scratch)))
    assert count > 0
    print(f"{action}: {count} kernels for {' '.join(chips)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
