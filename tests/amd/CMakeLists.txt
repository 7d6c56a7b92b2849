add_executable(amd_on_host on_host.c)
target_link_libraries(amd_on_host PRIVATE wc_runtime)
set_target_properties(amd_on_host PROPERTIES ENABLE_EXPORTS ON)

# One processor of each kind: CDNA 2 and 3, RDNA 2, integrated RDNA 3, and RDNA 4.
set(chips gfx90a gfx942 gfx1030 gfx1103 gfx1201)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/conformance.py)
set(path PATH=path_list_prepend:${WARPC_LLVM_ROOT}/bin PATH=path_list_prepend:${WARPC_BIN_DIR})
add_test(NAME amd.build COMMAND ${script} build bundles ${chips})
set_tests_properties(amd.build PROPERTIES
                     ENVIRONMENT_MODIFICATION "${path}" FIXTURES_SETUP amd.bundles)
foreach(chip ${chips})
    add_test(NAME amd.launch.${chip} COMMAND ${script} launch bundles ${chip})
    set_tests_properties(amd.launch.${chip} PROPERTIES ENVIRONMENT_MODIFICATION "${path}"
                         FIXTURES_REQUIRED amd.bundles SKIP_RETURN_CODE 77)
endforeach()
