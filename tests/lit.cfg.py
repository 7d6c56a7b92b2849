"""The lit suite. To run a folder or one test: lit -v build/tests/FOLDER[/NAME.test]

RUN lines are bash, with warpc, warpc-compiler and LLVM's tools on PATH. %{source} is the checkout
and %{build} the build tree. A folder runs its *.c files too if its lit.local.cfg says:

    config.suffixes = config.suffixes | {".c"}
"""

import atexit
import glob
import os
import re
import shlex
import shutil
import subprocess
import tempfile

import lit.formats

config.name = "warpc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = {".test", ".ll"}
config.excludes = {"Inputs"}
config.test_source_root = os.path.join(config.source_dir, "tests")
config.test_exec_root = os.path.join(config.build_dir, "tests")

config.substitutions.append(("%{source}", config.source_dir))
config.substitutions.append(("%{build}", config.build_dir))

# lit puts paths into RUN lines bare, so a folder whose name needs quotes goes by a link to it.
for folder in map(os.path.realpath, (config.build_dir, config.source_dir)):
    if shlex.quote(folder) != folder:
        links = tempfile.mkdtemp(prefix="warpc-lit-")
        atexit.register(shutil.rmtree, links)
        os.symlink(folder, os.path.join(links, "link"))
        config.substitutions.append((re.escape(folder), os.path.join(links, "link")))
        config.recursiveExpansionLimit = 4

cuda_dir = os.environ.get("CUDA_HOME", "/usr/local/cuda")
config.substitutions.append(("%{cuda}", cuda_dir))

path = os.pathsep.join(
    [
        os.path.join(config.build_dir, "bin"),
        os.path.join(config.build_dir, "lib", "warpc"),
        config.llvm_bin_dir,
        os.environ["PATH"],
        os.path.join(cuda_dir, "bin"),
    ]
)
config.environment["PATH"] = path
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
for name in ("HOME", "CUDA_HOME", "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "WARPC_HIP_LIB"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# For REQUIRES lines.
features = {
    "libdevice": glob.glob(os.path.join(cuda_dir, "nvvm/libdevice/libdevice.*.bc")),
    "cublas": os.path.exists(os.path.join(cuda_dir, "include/cublas_v2.h")),
    "thrust": os.path.exists("/usr/include/thrust/version.h"),
    "libcu++": os.path.exists("/usr/include/cuda/std/atomic"),
    "nvidia-gpu": glob.glob("/dev/nvidia[0-9]*"),
    "hip": "WARPC_HIP_LIB" in os.environ,  # a folder with a real libamdhip64, for tests/fake-kfd
    "amd-gpu": os.path.exists("/dev/kfd"),
}
for tool in ("ptxas", "nvcc", "g++", "clangd", "gdb", "mpirun"):
    features[tool] = shutil.which(tool, path=path)
loader = subprocess.check_output(["/lib64/ld-linux-x86-64.so.2", "--help"], text=True)
for variant in ("x86-64-v3", "x86-64-v4"):
    features[variant] = f"{variant} (supported" in loader
config.available_features.update(name for name, present in features.items() if present)

# For tests that are not about the vectoriser, since each of the CPU's variants takes time to
# compile: %{cpu} builds one of them, and %{here} adds this machine's GPUs.
one_variant = "--targets=cpu:x86-64-v3" if features["x86-64-v3"] else "--targets=cpu:x86-64"
has_gpu = features["nvidia-gpu"] or features["amd-gpu"]
config.substitutions.append(("%{cpu}", one_variant))
config.substitutions.append(("%{here}", "--targets=native" if has_gpu else one_variant))
