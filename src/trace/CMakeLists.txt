add_library(wc_trace_agent MODULE
    audit.c
    call.c
    capture.c
    channel.c
    copy.c
    entry_points.c
    kernels.c
    libc_hooks.c
    library.c
    modules.c
    quick.c
    slots.c
    static_tls.c
    trampoline.S
)
set_target_properties(wc_trace_agent PROPERTIES OUTPUT_NAME warpc-trace C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR})
set_source_files_properties(copy.c PROPERTIES COMPILE_OPTIONS -ffreestanding)
# Whatever the build's flags, it must leave wide vector registers alone (see agent.h). A sanitizer's
# runtime cannot live in the linker's namespace for auditors.
target_compile_options(wc_trace_agent PRIVATE -mno-avx -fno-lto -U_FORTIFY_SOURCE -fno-sanitize=all)
target_link_options(wc_trace_agent PRIVATE -fno-sanitize=all LINKER:-z,now LINKER:-z,defs)
install(TARGETS wc_trace_agent DESTINATION lib/warpc)
