# Each GPU library whose header the build found is checked against the compilers.
get_property(names GLOBAL PROPERTY WC_BINDINGS)
foreach(name ${names})
    get_target_property(include_dir wc_bindings_${name} WC_INCLUDE_DIR)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_test(NAME bindgen.${name}
             COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/verify.py --quick
                     ${PROJECT_BINARY_DIR}/bindings/${name} ${name} -isystem ${include_dir}
             WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set_tests_properties(bindgen.${name} PROPERTIES
                         ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${WARPC_LLVM_ROOT}/bin)
endforeach()
