add_executable(warpc-cli
    bindgen.c
    build_inputs.c
    bundle_report.c
    cache.c
    cc.c
    cc_line.c
    compile.c
    convert.c
    device_link.c
    devices.c
    exec.c
    find_bundles.c
    gpu_code_amd.c
    gpu_code_nvidia.c
    inspect.c
    jobs.c
    launcher_header.c
    link.c
    link_step.c
    main.c
    pack.c
    ptx.c
    response_files.c
    retarget.c
    run.c
    targets.c
    trace.c
    trace_apis.c
    trace_clock.c
    trace_collect.c
    trace_launch.c
    trace_process.c
    trace_report.c
    trace_rules.c
    trace_session.c
    trace_summary.c
)
pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET jansson libelf)
find_library(WARPC_MSGPACK_LIBRARY NAMES libmsgpackc.a msgpackc msgpack-c REQUIRED)
target_link_libraries(warpc-cli PRIVATE warpc_library wc_bundle wc_format wc_support
                      PkgConfig::CLI_LIBRARIES ${WARPC_MSGPACK_LIBRARY})
target_compile_definitions(warpc-cli PRIVATE XXH_INLINE_ALL)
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

add_library(wc_link_mark STATIC link_mark.c)
set_target_properties(wc_link_mark PROPERTIES
    OUTPUT_NAME link_mark ARCHIVE_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR})
add_dependencies(warpc-cli wc_link_mark)

# For build systems that want the compiler in one word.
file(MAKE_DIRECTORY ${WARPC_BIN_DIR})
file(CREATE_LINK warpc ${WARPC_BIN_DIR}/warpc-cc SYMBOLIC)
