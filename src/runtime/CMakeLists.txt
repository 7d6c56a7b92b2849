# The objects are a library of their own, for the tests that reach into the runtime.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.S)
add_library(wc_runtime OBJECT ${sources})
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
    LINKER:--version-script=${exports},-z,nodelete,-Bsymbolic)
set_target_properties(warpc_library PROPERTIES
    OUTPUT_NAME warpc VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${WARPC_LIB_DIR} LINK_DEPENDS ${exports})
