# Each folder here is one part's tests. Its CMakeLists.txt, if it has one, is added. Its lit tests
# (*.test, *.ll, or whatever its lit.local.cfg adds) become the CTest test lit.FOLDER.
find_program(WARPC_LIT lit PATHS ${WARPC_LLVM_ROOT}/bin NO_DEFAULT_PATH REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

file(GLOB_RECURSE lit_folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     *.test *.ll lit.local.cfg)
list(TRANSFORM lit_folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES lit_folders)
foreach(folder ${lit_folders})
    add_test(NAME lit.${folder}
             COMMAND ${WARPC_LIT} --verbose --show-unsupported --no-progress-bar
                     ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    set_tests_properties(lit.${folder} PROPERTIES TIMEOUT 900)
endforeach()
