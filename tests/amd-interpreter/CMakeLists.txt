# A libamdhip64.so that interprets AMD's machine code, described in docs/amd.md. Includes point from
# hip/ (the API) through isa/ (what instructions mean) to machine/ (waves, memory, code objects).
find_library(WARPC_SHARED_MSGPACK NAMES msgpackc msgpack-c REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(amd_interpreter SHARED ${sources})
target_include_directories(amd_interpreter PRIVATE .)
target_include_directories(amd_interpreter SYSTEM PRIVATE ${WARPC_LLVM_ROOT}/include)
target_compile_options(amd_interpreter PRIVATE -ftree-vectorize -ffp-contract=off -fno-math-errno)
target_link_libraries(amd_interpreter PRIVATE
                      PkgConfig::GLIB m ${WARPC_LIBLLVM} ${WARPC_SHARED_MSGPACK})
set_target_properties(amd_interpreter PROPERTIES OUTPUT_NAME amdhip64 C_VISIBILITY_PRESET hidden
                      SOVERSION 7 LIBRARY_OUTPUT_DIRECTORY lib)
configure_file(run run COPYONLY)
