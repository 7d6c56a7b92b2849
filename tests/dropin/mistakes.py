"""mistakes.py CUDA.json [--record]: makes each mistake in turn in each function of mistakes.txt,
and compares the results with those there, which --record printed on NVIDIA's driver.

A function is called with arguments that suit its parameters' types (`sound`), before cuInit
(`early`), with no current context (`bare`), and then with each argument made null or out of range.

mistakes.py CUDA.json --wild: gives each handle of every function a value that never was one, which
must be an error. NVIDIA's driver may crash on these.
"""

import json
import os
import re
import signal
import struct
import sys
from ctypes import CDLL, addressof, byref, c_float, c_void_p, cast, create_string_buffer
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
KERNELS = str(HERE / "Inputs/kernels.ptx").encode()
PTX = Path(KERNELS.decode()).read_bytes()
CRASH, WILD, NOT_INITIALIZED = "crash", "wild ", "3"
HANDLE = (
    "CU(context|event|function|graph(Exec|Node)?|kernel|library|linkState|memoryPool|module|stream"
    "|userObject)"
)
MANAGED_GLOBALLY, DEVICE_MEMORY, PINNED, ON_DEVICE, EMPTY_NODE, PRIORITY = 1, 2, 1, 1, 5, 8
cuda = CDLL("libcuda.so.1")
kept = []


def block(data=b""):
    kept.append(create_string_buffer(data, len(data) + 1024))
    return addressof(kept[-1])


def packed(layout, *values):
    return block(struct.pack(layout, *values))


def call(name, *arguments):
    words = [a if isinstance(a, c_float) else c_void_p(a) for a in arguments]
    return getattr(cuda, name)(*words)


def make(name, *arguments):
    """Calls a function whose first parameter takes its product."""
    product = c_void_p()
    call(name, addressof(product), *arguments)
    return product.value


@cache
def context():
    return make("cuDevicePrimaryCtxRetain", 0)


def new_module():
    return make("cuModuleLoadData", block(PTX))


def new_library():
    return make("cuLibraryLoadData", block(PTX), *[0] * 6)


module, library = cache(new_module), cache(new_library)
HARMLESS = cast(CDLL(None).getpid, c_void_p).value
POOL = struct.pack("4i72x", PINNED, 0, ON_DEVICE, 0)


class Arguments:
    """The sound arguments of one call."""

    def __init__(self, function):
        self.name = function["base"]
        self.stream = make("cuStreamCreate", 1)
        self.graph = make("cuGraphCreate", 0)
        self.node = self.add_node()
        self.values = [self.of(p["type"].removeprefix("const "), p["name"])
                       for p in function["parameters"]]  # fmt: skip

    def mentions(self, pattern):
        return re.search(pattern, self.name)

    def memory(self):
        if self.mentions("Advise|Prefetch|Attach"):
            return make("cuMemAllocManaged", 4096, MANAGED_GLOBALLY)
        return make("cuMemAlloc_v2", 4096)

    def event(self):
        event = make("cuEventCreate", 0)
        call("cuEventRecord", event, self.stream)
        call("cuEventSynchronize", event)
        return event

    def function(self):
        return make("cuModuleGetFunction", module(), block(b"count"))

    def copy(self, layout, *extent):
        return packed(layout, DEVICE_MEMORY, self.memory(), DEVICE_MEMORY, self.memory(), *extent)

    def link(self):
        link = c_void_p()
        cuda.cuLinkCreate_v2(0, None, None, byref(link))
        if self.mentions("Complete"):
            call("cuLinkAddData_v2", link.value, 1, block(PTX), len(PTX) + 1, *[0] * 4)
        return link.value

    def add_node(self):
        kinds = {
            "KernelNode": ("cuGraphAddKernelNode_v2", "CUDA_KERNEL_NODE_PARAMS *"),
            "MemcpyNode": ("cuGraphAddMemcpyNode", "CUDA_MEMCPY3D *", "CUcontext"),
            "MemsetNode": ("cuGraphAddMemsetNode", "CUDA_MEMSET_NODE_PARAMS *", "CUcontext"),
            "HostNode": ("cuGraphAddHostNode", "CUDA_HOST_NODE_PARAMS *"),
            "EventRecordNode": ("cuGraphAddEventRecordNode", "CUevent"),
            "EventWaitNode": ("cuGraphAddEventWaitNode", "CUevent"),
            "ChildGraphNode": ("cuGraphAddChildGraphNode", "CUgraph"),
            "MemAllocNode": ("cuGraphAddMemAllocNode", "CUDA_MEM_ALLOC_NODE_PARAMS *"),
        }
        kinds["Enabled"] = kinds["KernelNode"]
        found = (kind for word, kind in kinds.items() if self.mentions(word))
        name, *types = next(found, ["cuGraphAddEmptyNode"])
        return make(name, self.graph, 0, 0, *(self.of(kind, "childGraph") for kind in types))

    def text(self, name):
        if name in ("fileName", "fname", "path"):
            return os.devnull.encode() if self.mentions("Dot") else KERNELS
        if name == "symbol":
            return b"cuInit"
        return b"counter" if self.mentions("Global|Managed") else b"count"

    def address(self, name):
        if name in ("image", "code", "fatCubin") or self.mentions("LinkAddData"):
            return block(PTX)
        if self.mentions("FreeHost|HostGet"):
            return make("cuMemAllocHost_v2", 4096)
        return block()

    def of(self, kind, name):
        unloads = self.mentions("Unload")
        makers = {
            "CUcontext": context,
            "CUdeviceptr": self.memory,
            "CUevent": self.event,
            "CUfunction": self.function,
            "CUgraph": lambda: make("cuGraphCreate", 0) if name == "childGraph" else self.graph,
            "CUgraphExec": lambda: make("cuGraphInstantiateWithFlags", self.graph, 0),
            "CUgraphNode": lambda: self.node,
            "CUkernel": lambda: make("cuLibraryGetKernel", library(), block(b"count")),
            "CUlibrary": new_library if unloads else library,
            "CUlinkState": self.link,
            "CUmemoryPool": lambda: make("cuMemPoolCreate", block(POOL)),
            "CUmodule": new_module if unloads else module,
            "CUuserObject": lambda: make("cuUserObjectCreate", 0, HARMLESS, 2, 1),
            "CUstream": lambda: self.stream,
            "CUDA_HOST_NODE_PARAMS *": lambda: packed("P", HARMLESS),
            "CUDA_KERNEL_NODE_PARAMS *": lambda: packed("P6I", self.function(), *[1] * 6),
            "CUDA_MEMCPY2D *": lambda: self.copy("16xi8xP32xi8xP16x2N", 4, 1),
            "CUDA_MEMCPY3D *": lambda: self.copy("32xi8xP64xi8xP32x3N", 4, 1, 1),
            "CUDA_MEMSET_NODE_PARAMS *": lambda: packed("PN2I2N", self.memory(), 0, 0, 1, 4, 1),
            "CUDA_MEM_ALLOC_NODE_PARAMS *": lambda: block(POOL + struct.pack("3N", 0, 0, 4096)),
            "CUgraphNodeParams *": lambda: packed("i", EMPTY_NODE),
            "CUlaunchConfig *": lambda: packed("6I", *[1] * 6),
            "CUmemAccessDesc *": lambda: packed("3i", ON_DEVICE, 0, 3),
            "CUmemLocation *": lambda: packed("i", ON_DEVICE),
            "CUmemPoolProps *": lambda: block(POOL),
            "char *": lambda: block(self.text(name)),
            "void *": lambda: self.address(name),
            "CUhostFn": lambda: HARMLESS,
            "CUstreamCallback": lambda: HARMLESS,
            "CUkernelNodeAttrID": lambda: PRIORITY,
            "CUstreamAttrID": lambda: PRIORITY,
            "CUfunction_attribute": lambda: 8,
            "float": c_float,
        }
        if kind in makers:
            return makers[kind]()
        if re.fullmatch(r"extra|ctxCreateParams|kernelParams|\w*(edge|dependency)Data\w*", name):
            return 0
        if kind.endswith("*"):
            return block()
        return self.number(kind, name)

    def number(self, kind, name):
        if re.fullmatch(r"[fF]lags", name):
            return 1 if self.mentions("AllocManaged|Attach|UserObjectCreate") else 0
        if kind in ("CUdevice", "CUlimit", "CUoccupancyB2DSize", "CUexecAffinityType") or (
            re.fullmatch(r"ordinal|num\w*(Options|Dependencies)|length|paramIndex|shared\w+", name)
        ):
            return 0
        sizes = {"size": len(PTX) + 1, "cudaVersion": 12000, "dstPitch": 64, "ElementSizeBytes": 4}
        return sizes.get(name, 64 if name in ("len", "bytesize") else 1)


def wrong_value(parameter, enums):
    if parameter["type"] == "CUdevice" or parameter["name"] == "ordinal":
        return 99
    if parameter["type"] in enums:
        return 9999
    if re.fullmatch("[fF]lags", parameter["name"]) and "*" not in parameter["type"]:
        return 1 << 29
    return c_float() if parameter["type"] == "float" else 0


def try_case(function, case, enums):
    if case == "early":
        return call(function["name"], *(block() if "*" in p["type"] else 0
                                        for p in function["parameters"]))  # fmt: skip
    call("cuInit", 0)
    call("cuCtxSetCurrent", context())
    arguments = Arguments(function)
    for i, parameter in enumerate(function["parameters"]):
        if parameter["name"] == case:
            arguments.values[i] = wrong_value(parameter, enums)
        if WILD + parameter["name"] == case:
            arguments.values[i] = 0xDEADBEE0
    while case == "bare" and not call("cuCtxPopCurrent_v2", 0):
        pass
    result = call(function["name"], *arguments.values)
    call("cuCtxSetCurrent", context())
    if function["base"].startswith("cuStreamBeginCapture"):
        call("cuStreamEndCapture", arguments.stream, block())
    call("cuCtxSynchronize")
    if function["base"] != "cuStreamDestroy":
        call("cuStreamDestroy_v2", arguments.stream)
    return result


def try_cases(cases, enums):
    """Gives each one's result. After a crash, another process takes the rest."""
    results = []
    while len(results) < len(cases):
        reading, writing = os.pipe()
        if os.fork() == 0:
            for function, case in cases[len(results) :]:
                signal.alarm(10)
                os.write(writing, b"%d " % try_case(function, case, enums))
            os._exit(0)
        os.close(writing)
        with open(reading) as answers:
            results += answers.read().split()
        if os.wait()[1]:
            results.append(CRASH)
    return results


def agree(case, result, expected):
    """Before cuInit no handle is valid either, and NVIDIA's driver may mention that first."""
    if case == "early" and expected != "0" and result == NOT_INITIALIZED:
        return True
    return expected in (CRASH, result)


def try_wild_handles(functions):
    cases = [(f, WILD + p["name"]) for f in functions for p in f["parameters"]
             if re.fullmatch(HANDLE, p["type"].removeprefix("const "))]  # fmt: skip
    faults = [
        f"{function['name']}, {case}: {result}"
        for (function, case), result in zip(cases, try_cases(cases, ()), strict=True)
        if result in ("0", CRASH)
    ]
    print(*faults, f"{len(faults)} of {len(cases)} wild handles were not refused", sep="\n")
    return bool(faults)


def main():
    api = json.loads(Path(sys.argv[1]).read_text())
    if "--wild" in sys.argv:
        return try_wild_handles(api["functions"])
    kinds = {t["name"]: t for t in api["types"]}
    enums = {name for name, t in kinds.items() if t.get("type", "").startswith("enum ")}
    enums = {n for n in enums if "*" not in n} | {"CUstreamAttrID", "CUkernelNodeAttrID"}
    lines = [line.split() for line in (HERE / "mistakes.txt").read_text().splitlines()]
    recorded = {w[0]: dict(x.split("=") for x in w[1:]) for w in lines if w[0] != "#"}
    functions = [f for f in api["functions"] if f["name"] in recorded]
    cases = [(f, "early") for f in functions]
    for f in functions:
        cases += [(f, case) for case in ("sound", "bare", *(p["name"] for p in f["parameters"]))]
    found = {f["name"]: {} for f in functions}
    for (function, case), result in zip(cases, try_cases(cases, enums), strict=True):
        found[function["name"]][case] = result

    if "--record" in sys.argv:
        for name, results in found.items():
            print(name, *(f"{case}={result}" for case, result in results.items()))
        return 0
    differences = [
        f"{name}, {case}: {found[name][case]}, not {expected}"
        for name in found
        for case, expected in recorded[name].items()
        if not agree(case, found[name][case], expected)
    ]
    print(*differences, f"{len(differences)} of {len(cases)} results differ", sep="\n")
    return bool(differences)


sys.exit(main())
