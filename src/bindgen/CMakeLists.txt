pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
find_library(WARPC_LIBCLANG clang PATHS ${WARPC_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

# Generated sources carry the formatter's text.
file(GLOB formatter_files ../format/*.[ch])
set_source_files_properties(write/formatter_source.S PROPERTIES OBJECT_DEPENDS "${formatter_files}")

file(GLOB sources CONFIGURE_DEPENDS main.c */*.[cS])
add_executable(warpc-bindgen ${sources})
target_include_directories(warpc-bindgen SYSTEM PRIVATE ${WARPC_LLVM_ROOT}/include)
target_link_libraries(warpc-bindgen
                      PRIVATE wc_support ${WARPC_LIBCLANG} PkgConfig::JANSSON PkgConfig::LIBELF)
set_target_properties(warpc-bindgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR})
install(TARGETS warpc-bindgen DESTINATION lib/warpc)

add_subdirectory(hints/shipped)
