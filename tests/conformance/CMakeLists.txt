# The suite is built twice, as users would, and each build runs on every device. A debug
# build has no fast tier, so the CPU's variants would only repeat the reference tier's run.
set(suite ${CMAKE_CURRENT_SOURCE_DIR}/suite)
set(flags_optimised -O2 -std=c17)
set(flags_debug -O0 -g -std=c23)
set(devices_optimised reference x86-64 x86-64-v3 x86-64-v4 nvidia amd)
set(devices_debug reference nvidia amd)

foreach(build optimised debug)
    add_test(NAME conformance.${build}.build
             COMMAND ${suite} build ${build} --targets=cpu,sm_75,native -Werror ${flags_${build}})
    set_tests_properties(conformance.${build}.build PROPERTIES
                         ENVIRONMENT WARPC=${WARPC_BIN_DIR}/warpc
                         FIXTURES_SETUP conformance.${build} COST 100)
    foreach(device ${devices_${build}})
        add_test(NAME conformance.${build}.${device} COMMAND ${suite} run ${build} ${device})
        set_tests_properties(conformance.${build}.${device} PROPERTIES
                             FIXTURES_REQUIRED conformance.${build} SKIP_RETURN_CODE 77)
    endforeach()
endforeach()
