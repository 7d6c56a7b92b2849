# The objects are a library of their own, for whatever is built on the runtime with its own state.
add_library(wc_runtime OBJECT
    devices.c exit.c files.c host_calls.c launch.c memory.c modules.c profile.c program.c
    run_warpc.c shape.c streams.c thread.c units.c
    check/accesses.c check/commands.c check/host_faults.c check/modules.c check/objects.c
    check/races.c check/releases.c check/report.c check/stream_order.c check/waits.c
    cpu/backend.c cpu/code.c cpu/faults.c cpu/fibers.c cpu/memory.c cpu/queue.c cpu/ranges.c
    cpu/runner.c cpu/streams.c cpu/system.c cpu/x86_64.c cpu/x86_64_stacks.S
    gpu/amd.c gpu/amd_log.c gpu/code.c gpu/driver.c gpu/memory.c gpu/nvidia.c gpu/retarget.c
    gpu/streams.c)
set_target_properties(wc_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(wc_runtime PRIVATE -fno-semantic-interposition)
target_link_libraries(wc_runtime PUBLIC wc_bundle m)

# It is never unloaded, as its threads and signal handlers outlive any dlclose().
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(warpc_library SHARED)
target_link_libraries(warpc_library PRIVATE wc_runtime)
target_include_directories(warpc_library INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_options(warpc_library PRIVATE
    LINKER:--version-script=${exports},-z,nodelete,-Bsymbolic-functions)
set_target_properties(warpc_library PROPERTIES
    OUTPUT_NAME warpc VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${WARPC_LIB_DIR} LINK_DEPENDS ${exports})
