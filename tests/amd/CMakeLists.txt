# One processor of each kind: CDNA 2 and 3, and RDNA 2, 3 and 4.
set(chips gfx90a gfx942 gfx1030 gfx1100 gfx1201)
list(JOIN chips , targets)
set(suite ${PROJECT_SOURCE_DIR}/tests/conformance/suite)
set(interpret ${PROJECT_BINARY_DIR}/tests/amd-interpreter/run)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/conformance.py)
set(path PATH=path_list_prepend:${WARPC_LLVM_ROOT}/bin PATH=path_list_prepend:${WARPC_BIN_DIR})

add_test(NAME amd.build COMMAND ${suite} build suite --targets=${targets} -Werror)
set_tests_properties(amd.build PROPERTIES
                     ENVIRONMENT WARPC=${WARPC_BIN_DIR}/warpc FIXTURES_SETUP amd.suite COST 100)
add_test(NAME amd.metadata COMMAND ${script} metadata suite ${chips})
set_tests_properties(amd.metadata PROPERTIES
                     ENVIRONMENT_MODIFICATION "${path}" FIXTURES_REQUIRED amd.suite)
foreach(chip ${chips})
    add_test(NAME amd.conformance.${chip} COMMAND ${interpret} ${chip} ${suite} run suite amd)
    set_tests_properties(amd.conformance.${chip} PROPERTIES FIXTURES_REQUIRED amd.suite)
    add_test(NAME amd.launch.${chip} COMMAND ${script} launch suite ${chip})
    set_tests_properties(amd.launch.${chip} PROPERTIES ENVIRONMENT_MODIFICATION "${path}"
                         FIXTURES_REQUIRED amd.suite SKIP_RETURN_CODE 77)
endforeach()
