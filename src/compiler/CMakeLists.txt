find_library(WARPC_LIBLLVM NAMES LLVM PATHS ${WARPC_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)
find_library(WARPC_LIBCLANG NAMES clang PATHS ${WARPC_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(warpc-compiler ${sources})
target_include_directories(warpc-compiler SYSTEM PRIVATE ${WARPC_LLVM_ROOT}/include)
target_link_libraries(warpc-compiler PRIVATE stdc++ wc_bundle wc_support m ${WARPC_LIBCLANG} ${WARPC_LIBLLVM})
set_target_properties(warpc-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR})
add_dependencies(warpc-compiler warpc_devicelib warpc_maths)

include(front/cuda/hipcub.cmake)
