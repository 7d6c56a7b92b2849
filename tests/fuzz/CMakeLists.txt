set(fuzz ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py)

add_test(NAME fuzz.cpu COMMAND ${fuzz} test 0:200 --size 6 --warpc ${WARPC_BIN_DIR}/warpc)
add_test(NAME fuzz.gpu COMMAND ${fuzz} test 300:400 --warpc ${WARPC_BIN_DIR}/warpc
                               --on nvidia,amd --batch 10 --flags=--targets=cpu,native)
set_tests_properties(fuzz.cpu fuzz.gpu PROPERTIES SKIP_RETURN_CODE 77)
# It is long and keeps one core busy, so it starts early.
set_tests_properties(fuzz.cpu PROPERTIES COST 100)
