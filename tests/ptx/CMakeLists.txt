set(parser constants.c declarations.c initialisers.c lexer.c opcodes.c scopes.c statements.c)
list(TRANSFORM parser PREPEND ${PROJECT_SOURCE_DIR}/src/compiler/front/ptx/)
set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
add_executable(ptx_parser_test parser_test.c invariants.c ${parser})
target_compile_options(ptx_parser_test PRIVATE -O1 ${sanitize})
target_link_options(ptx_parser_test PRIVATE ${sanitize})
target_link_libraries(ptx_parser_test PRIVATE PkgConfig::GLIB PkgConfig::CMOCKA)
add_test(NAME ptx.parser COMMAND ptx_parser_test ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/programs.ptx)

# The script `fuzz` builds this with clang. Here it is only kept compiling.
add_library(ptx_fuzz_target OBJECT fuzz_target.c)
target_include_directories(ptx_fuzz_target SYSTEM PRIVATE ${WARPC_LLVM_ROOT}/include)
target_link_libraries(ptx_fuzz_target PRIVATE PkgConfig::GLIB)
