# A user's project. It fetches warpc from WARPC_URL if that is set, and finds it otherwise.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C)

if(WARPC_URL)
    include(FetchContent)
    FetchContent_Declare(warpc GIT_REPOSITORY "${WARPC_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(warpc)
else()
    find_package(warpc 0.1 REQUIRED)
endif()

file(CONFIGURE OUTPUT "some headers/scale.h" CONTENT "#define SCALE (2 * FACTOR)\n")

add_library(kernels STATIC)
warpc_add_kernels(kernels ../squares.c TARGETS cpu sm_80 OPTIONS --no-libdevice)
target_compile_definitions(kernels PRIVATE "FACTOR=(1 + 2)")
target_include_directories(kernels PRIVATE "${PROJECT_BINARY_DIR}/some headers")
target_compile_options(kernels PRIVATE -Wall -Wlogical-op -Werror "SHELL:-include scale.h")

add_executable(from_library host.c)
target_link_libraries(from_library kernels)

add_executable(direct host.c)
warpc_add_kernels(direct ../squares.c)
