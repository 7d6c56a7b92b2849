# Each API test is one program, run as NAME_warpc under `warpc exec` and as NAME_nvidia on the real
# driver. The programs have no run path, so the library path alone picks the driver.
if(NOT TARGET wc_libcuda)
    return()
endif()

function(wc_add_dropin_test name library bindings)
    add_executable(dropin_${name}_test ${name}_test.c)
    target_link_libraries(dropin_${name}_test PRIVATE ${library} PkgConfig::CMOCKA)
    target_include_directories(dropin_${name}_test SYSTEM PRIVATE
                               $<TARGET_PROPERTY:wc_bindings_${bindings},INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_options(dropin_${name}_test PRIVATE -Wno-deprecated-declarations)
    set_target_properties(dropin_${name}_test PROPERTIES SKIP_BUILD_RPATH ON)
    set(program $<TARGET_FILE:dropin_${name}_test>)
    add_test(NAME dropin.${name}_warpc COMMAND warpc-cli exec -- ${program})
    set_tests_properties(dropin.${name}_warpc PROPERTIES
        ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    if(NOT "${ARGN}" STREQUAL "WARPC_ONLY")
        add_test(NAME dropin.${name}_nvidia COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on-nvidia ${program})
        set_tests_properties(dropin.${name}_nvidia PROPERTIES
            SKIP_RETURN_CODE 77 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    endif()
endfunction()

foreach(name context cooperative fault graph graph_memory graph_update library memory module stream
             threads)
    wc_add_dropin_test(${name} wc_libcuda cuda)
endforeach()
# More blocks than cores, and on the reference tier more threads than get guarded stacks.
foreach(variant "" reference)
    string(REGEX REPLACE ".+" "_\\0" suffix "${variant}")
    add_test(NAME dropin.cooperative_40_threads${suffix}
             COMMAND warpc-cli exec -- $<TARGET_FILE:dropin_cooperative_test>)
    set_tests_properties(dropin.cooperative_40_threads${suffix} PROPERTIES
        ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;WARPC_THREADS=40;WARPC_CPU=${variant}"
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
find_program(WARPC_PYTHON python3 REQUIRED)
set(mistakes ${WARPC_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.py
             ${PROJECT_BINARY_DIR}/bindings/cuda/cuda.json)
add_test(NAME dropin.mistakes_warpc COMMAND warpc-cli exec -- ${mistakes})
add_test(NAME dropin.mistakes_nvidia COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on-nvidia ${mistakes})
set_tests_properties(dropin.mistakes_warpc PROPERTIES
                     ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
set_tests_properties(dropin.mistakes_nvidia PROPERTIES SKIP_RETURN_CODE 77)
# It measures the free memory, which other tests on the GPU would change.
set_tests_properties(dropin.memory_nvidia PROPERTIES RUN_SERIAL ON)
# NVIDIA's driver may crash on these.
wc_add_dropin_test(handles wc_libcuda cuda WARPC_ONLY)
if(TARGET wc_libnvml)
    wc_add_dropin_test(nvml wc_libnvml nvml)
endif()

# These hold the drop-in and the runtime themselves, and find `warpc ptx` on the PATH. They get their
# flags from tests/runtime's objects.
get_target_property(sources wc_libcuda SOURCES)
foreach(sanitizer address thread)
    set(target dropin_threads_${sanitizer}_test)
    add_executable(${target} threads_test.c ${sources})
    target_link_libraries(${target} PRIVATE wc_runtime_${sanitizer} wc_bindings_cuda PkgConfig::CMOCKA)
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME dropin.threads_${sanitizer} COMMAND ${target})
    set_tests_properties(dropin.threads_${sanitizer} PROPERTIES
        ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;ROUNDS=20;LAUNCHES=20000"
        ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${WARPC_BIN_DIR}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# With a runtime of its own inside, libcuda is as separate from a program as NVIDIA's is. So it lets
# tests run what warpc does only on that driver: see tests/cuda/on_a_driver.test.
set(exports ${PROJECT_SOURCE_DIR}/src/dropin/common/exports.map)
add_library(separate_libcuda SHARED $<TARGET_OBJECTS:wc_libcuda>
            $<FILTER:$<TARGET_OBJECTS:wc_runtime>,EXCLUDE,work/objects>
            ${PROJECT_SOURCE_DIR}/src/runtime/work/objects.c)
target_compile_definitions(separate_libcuda PRIVATE FIRST_HANDLE=0x4d0000000000UL)
target_link_libraries(separate_libcuda PRIVATE wc_bundle m)
target_link_options(separate_libcuda PRIVATE LINKER:--version-script=${exports},-z,nodelete,-Bsymbolic)
set_target_properties(separate_libcuda PROPERTIES
                      EXPORT_COMPILE_COMMANDS OFF
                      OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY separate)
