set(fuzz ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py)
set(options --jobs 1 --reduce 1 --warpc ${WARPC_BIN_DIR}/warpc
            --interpreter ${PROJECT_BINARY_DIR}/tests/amd-interpreter/lib)

add_test(NAME fuzz.cpu COMMAND ${fuzz} test 0:300 --on cpu --batch 25 ${options})
add_test(NAME fuzz.interpreter COMMAND ${fuzz} test 400:600 --on interpreter --batch 25 ${options})
add_test(NAME fuzz.gpu COMMAND ${fuzz} test 600:800 --on gpu --batch 25 ${options})
set_tests_properties(fuzz.cpu fuzz.interpreter fuzz.gpu PROPERTIES SKIP_RETURN_CODE 77)
# They are long and keep one core busy, so they start early.
set_tests_properties(fuzz.cpu fuzz.interpreter PROPERTIES COST 100)
