file(GLOB collector_sources CONFIGURE_DEPENDS collector/*.c)
add_library(wc_trace_collector STATIC ${collector_sources})
target_link_libraries(wc_trace_collector PUBLIC wc_format wc_support)

file(GLOB agent_sources CONFIGURE_DEPENDS agent/*.[cS])
add_library(wc_trace_agent MODULE ${agent_sources})
set_target_properties(wc_trace_agent PROPERTIES OUTPUT_NAME warpc-trace C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR})
set_source_files_properties(agent/copy.c PROPERTIES COMPILE_OPTIONS -ffreestanding)
# Whatever the build's flags, it must leave wide vector registers alone (see agent.h). A sanitizer's
# runtime cannot live in the linker's namespace for auditors.
target_compile_options(wc_trace_agent PRIVATE ${WARPC_NO_WIDE_VECTORS}
                       -fno-lto -U_FORTIFY_SOURCE -fno-sanitize=all)
target_link_options(wc_trace_agent PRIVATE -fno-sanitize=all LINKER:-z,now LINKER:-z,defs)
install(TARGETS wc_trace_agent DESTINATION lib/warpc)
