cmake_minimum_required(VERSION 3.25)
project(warpc VERSION 0.1.0 DESCRIPTION "GPU programming in plain C" LANGUAGES C ASM)

option(WARPC_WERROR "Treat warnings as errors" OFF)
option(WARPC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(WARPC_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where LLVM 22 and its clang are installed")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
# Assertions stay on: a failed one is better than a wrong answer.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# A project that fetches warpc and names no build type still gets a fast one.
add_compile_options(-Wall -Wextra $<$<BOOL:${WARPC_WERROR}>:-Werror> $<$<CONFIG:>:-O2>)
add_compile_definitions(_GNU_SOURCE WC_VERSION="${PROJECT_VERSION}"
                        WC_LLVM_BIN="${WARPC_LLVM_ROOT}/bin")
include_directories(include src)

# The architecture whose files are built: see src/abi/host.h.
set(WARPC_HOST x86_64)
set(WARPC_NO_WIDE_VECTORS -mno-avx)

# The build tree has the layout of an installation: bin/, include/, lib/ and lib/warpc/.
set(WARPC_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(WARPC_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(WARPC_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/warpc)
file(MAKE_DIRECTORY ${WARPC_PRIVATE_DIR})
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS include/*)
foreach(header ${headers})
    configure_file(${header} ${header} COPYONLY)
endforeach()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)

add_subdirectory(src/support)
add_subdirectory(src/bundle)
add_subdirectory(src/format)
add_subdirectory(src/runtime)
add_subdirectory(src/devicelib)
add_subdirectory(src/compiler)
add_subdirectory(src/bindgen)
add_subdirectory(src/trace)
add_subdirectory(src/dropin)
add_subdirectory(src/cli)
add_subdirectory(packaging)

if(WARPC_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
