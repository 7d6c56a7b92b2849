# Tests that stand in for the compiler or a driver. They link the runtime's objects.
add_library(mock_cuda SHARED mock_cuda.c)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock)

function(wc_add_runtime_test name source runtime)
    add_executable(runtime_${name}_test ${source} handmade.c)
    target_link_libraries(runtime_${name}_test PRIVATE
                          ${runtime} wc_bundle_builder mock_cuda PkgConfig::CMOCKA)
    add_test(NAME runtime.${name} COMMAND runtime_${name}_test ${ARGN})
endfunction()

foreach(name amd_log cpu heap nvidia stress)
    wc_add_runtime_test(${name} ${name}_test.c wc_runtime)
endforeach()
target_link_options(runtime_heap_test PRIVATE LINKER:--wrap=fopen)

get_target_property(sources wc_runtime SOURCES)
foreach(sanitizer address thread)
    # glibc's CPU_FEATURE_ACTIVE() shifts into the sign bit.
    set(flags -fsanitize=${sanitizer},undefined -fno-sanitize=shift-base -fno-sanitize-recover=all)
    add_library(wc_runtime_${sanitizer} OBJECT ${sources})
    target_compile_options(wc_runtime_${sanitizer} PUBLIC -Og ${flags})
    target_link_libraries(wc_runtime_${sanitizer} PUBLIC wc_bundle m ${flags})
    set_target_properties(wc_runtime_${sanitizer} PROPERTIES
                          POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
    wc_add_runtime_test(stress_${sanitizer} stress_test.c wc_runtime_${sanitizer} threads_*)
endforeach()

# Tests of the public API, built as a user would and run on each device.
add_test(NAME runtime.api.build
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/api/build ${WARPC_BIN_DIR}/warpc api)
set_tests_properties(runtime.api.build PROPERTIES FIXTURES_SETUP runtime.api)

function(wc_add_api_test name)
    add_test(NAME runtime.api.${name} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/api/api_test)
    set_tests_properties(runtime.api.${name} PROPERTIES
                         ENVIRONMENT "${ARGN}" FIXTURES_REQUIRED runtime.api SKIP_RETURN_CODE 77)
endfunction()

wc_add_api_test(cpu WARPC_ON=cpu WARPC_THREADS=3)
wc_add_api_test(one_core WARPC_ON=cpu WARPC_THREADS=1 WARPC_CPU=reference)
wc_add_api_test(nvidia WARPC_ON=nvidia)
wc_add_api_test(amd WARPC_ON=amd)
