# What users of warpc get: the installed tree, the Debian package, and the CMake interface.
# Every path is relative to the prefix, so an installation may be moved.

# The interface for a project that adds this one with FetchContent. warpc-config.cmake has its twin.
target_link_libraries(warpc_library INTERFACE m)
add_library(warpc::warpc ALIAS warpc_library)
add_executable(warpc::cli ALIAS warpc-cli)
add_custom_target(warpc-toolchain) # all that `warpc cc` needs
add_dependencies(warpc-toolchain warpc-cli warpc-compiler)
set_property(GLOBAL PROPERTY WARPC_PREFIX ${PROJECT_BINARY_DIR})
include(warpc-add-kernels.cmake)

set(manual ${PROJECT_BINARY_DIR}/share/man/man1/warpc.1)
add_custom_command(OUTPUT ${manual}
    COMMAND ${CMAKE_COMMAND} -DWARPC=$<TARGET_FILE:warpc-cli> -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${manual} -P ${CMAKE_CURRENT_SOURCE_DIR}/make-manual.cmake
    DEPENDS warpc-cli warpc-bindgen make-manual.cmake warpc.1.in
    VERBATIM)
add_custom_target(warpc-manual ALL DEPENDS ${manual})

# These go into the build tree's lib/, which thus serves as a prefix too.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${WARPC_LIB_DIR}/cmake/warpc/warpc-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
foreach(file warpc-config.cmake warpc-add-kernels.cmake compiler-launcher.sh)
    configure_file(${file} ${WARPC_LIB_DIR}/cmake/warpc/${file} COPYONLY)
endforeach()
configure_file(warpc.pc.in ${WARPC_LIB_DIR}/pkgconfig/warpc.pc @ONLY)

install(TARGETS warpc-cli warpc_library RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES ${WARPC_BIN_DIR}/warpc-cc ${WARPC_BIN_DIR}/warpc-nvcc ${WARPC_BIN_DIR}/warpc-hipcc
        ${WARPC_BIN_DIR}/warpc-ptxas DESTINATION bin)
install(DIRECTORY ${WARPC_PRIVATE_DIR} ${WARPC_LIB_DIR}/cmake ${WARPC_LIB_DIR}/pkgconfig
        DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include)
install(FILES ${manual} DESTINATION share/man/man1)
install(FILES warpc.bash DESTINATION share/bash-completion/completions RENAME warpc)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/warpc RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/warpc)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The warpc project")
    set(CPACK_PACKAGE_DESCRIPTION
        "Mark a C function as a kernel and launch it from the same file. One binary\nruns on NVIDIA GPUs, AMD GPUs and the CPU's vector units.")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, libclang-rt-22-dev, libc6-dev, binutils")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libomp-22-dev, libthrust-dev, libcub-dev, libcu++-dev")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
