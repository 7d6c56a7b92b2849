add_executable(warpc-cli
    bindgen.c
    cc.c
    cc_line.c
    compile.c
    jobs.c
    link.c
    main.c
    response_files.c
)
target_link_libraries(warpc-cli PRIVATE wc_support)
set_target_properties(warpc-cli PROPERTIES OUTPUT_NAME warpc
                      RUNTIME_OUTPUT_DIRECTORY ${WARPC_BIN_DIR})

# CPU kernels call helpers, such as __truncsfbf2, that gcc 12's libgcc lacks.
execute_process(COMMAND ${WARPC_LLVM_ROOT}/bin/clang --rtlib=compiler-rt -print-libgcc-file-name
                OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${builtins}")
    message(FATAL_ERROR "No clang with compiler-rt in ${WARPC_LLVM_ROOT}. "
                        "Install clang-22 and libclang-rt-22-dev, or set WARPC_LLVM_ROOT.")
endif()
target_compile_definitions(warpc-cli PRIVATE WC_BUILTINS_LIBRARY="${builtins}")

# For build systems that want the compiler in one word.
file(MAKE_DIRECTORY ${WARPC_BIN_DIR})
file(CREATE_LINK warpc ${WARPC_BIN_DIR}/warpc-cc SYMBOLIC)
