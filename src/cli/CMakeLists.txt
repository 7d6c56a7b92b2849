add_executable(warpc-cli
    build/archive.c
    build/cc_line.c
    build/compile.c
    build/convert.c
    build/cuda_line.c
    build/device_link.c
    build/gcc_flags.c
    build/jobs.c
    build/keeper.c
    build/launcher_header.c
    build/link_step.c
    build/nvcc_chips.c
    build/nvcc_flags.c
    build/protect_inputs.c
    build/response_files.c
    build/targets.c
    cache/store.c
    cache/watch.c
    commands/bindgen.c
    commands/cc.c
    commands/devices.c
    commands/exec.c
    commands/inspect.c
    commands/link.c
    commands/main.c
    commands/nvcc.c
    commands/pack.c
    commands/ptx.c
    commands/ptxas.c
    commands/retarget.c
    commands/run.c
    commands/trace.c
    commands/trace_apis.c
    inspect/bundle_report.c
    inspect/elf_file.c
    inspect/find_bundles.c
    inspect/gpu_code_amd.c
    inspect/gpu_code_nvidia.c
    ../runtime/jit/cache.c
    ../runtime/jit/request.c
)
pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET jansson libelf)
find_library(WARPC_MSGPACK_LIBRARY NAMES libmsgpackc.a msgpackc msgpack-c REQUIRED)
target_link_libraries(warpc-cli PRIVATE warpc_library wc_bundle wc_trace_collector wc_support
                      PkgConfig::CLI_LIBRARIES ${WARPC_MSGPACK_LIBRARY})
set_target_properties(warpc-cli PROPERTIES
    OUTPUT_NAME warpc
    RUNTIME_OUTPUT_DIRECTORY ${WARPC_BIN_DIR}
    INSTALL_RPATH $ORIGIN/../lib
    BUILD_WITH_INSTALL_RPATH ON)

# CPU kernels call helpers, such as __truncsfbf2, that gcc 12's libgcc lacks.
execute_process(COMMAND ${WARPC_LLVM_ROOT}/bin/clang --rtlib=compiler-rt -print-libgcc-file-name
                OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${builtins}")
    message(FATAL_ERROR "No clang with compiler-rt in ${WARPC_LLVM_ROOT}. "
                        "Install clang-22 and libclang-rt-22-dev, or set WARPC_LLVM_ROOT.")
endif()
target_compile_definitions(warpc-cli PRIVATE WC_BUILTINS_LIBRARY="${builtins}")

add_library(wc_link_mark STATIC build/link_mark.c)
set_target_properties(wc_link_mark PROPERTIES
    OUTPUT_NAME link_mark ARCHIVE_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR})
add_library(wc_watcher SHARED cache/watcher.c)
set_target_properties(wc_watcher PROPERTIES
    OUTPUT_NAME watcher LIBRARY_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR})
add_dependencies(warpc-cli wc_link_mark wc_watcher)

# For build systems that want the compiler in one word.
file(MAKE_DIRECTORY ${WARPC_BIN_DIR})
foreach(command cc nvcc hipcc ptxas)
    file(CREATE_LINK warpc ${WARPC_BIN_DIR}/warpc-${command} SYMBOLIC)
endforeach()

# What CMake and Makefiles expect to find under the root of a CUDA toolkit. Each name of the runtime
# is a linker script for warpc's, which the linker looks for beside the script.
set(toolkit ${WARPC_PRIVATE_DIR}/cuda)
file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/lib64)
file(CREATE_LINK ../../../include/warpc/cuda ${toolkit}/include SYMBOLIC)
foreach(command nvcc hipcc)
    file(CREATE_LINK ../../../../bin/warpc ${toolkit}/bin/${command} SYMBOLIC)
endforeach()
foreach(name libcudart.so libcudart_static.a)
    file(CONFIGURE OUTPUT ${toolkit}/lib64/${name}
         CONTENT "INPUT(AS_NEEDED(libwarpc-cudart.so ../../../libwarpc.so) \"${builtins}\")\n")
endforeach()
file(CONFIGURE OUTPUT ${toolkit}/lib64/libcudadevrt.a CONTENT "!<arch>\n")
