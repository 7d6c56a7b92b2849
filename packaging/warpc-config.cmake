# find_package(warpc): the library warpc::warpc, the program warpc::cli, and warpc_add_kernels().
if(CMAKE_VERSION VERSION_LESS 3.21)
    set(warpc_FOUND FALSE)
    set(warpc_NOT_FOUND_MESSAGE "warpc needs CMake 3.21 or newer")
    return()
endif()

# The real path, since /lib may be a link to /usr/lib.
get_filename_component(warpc_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(warpc_PREFIX "${warpc_PREFIX}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY WARPC_PREFIX "${warpc_PREFIX}")

if(NOT TARGET warpc::warpc)
    add_library(warpc::warpc SHARED IMPORTED GLOBAL)
    set_target_properties(warpc::warpc PROPERTIES
        IMPORTED_LOCATION "${warpc_PREFIX}/lib/libwarpc.so.0"
        IMPORTED_SONAME libwarpc.so.0
        INTERFACE_INCLUDE_DIRECTORIES "${warpc_PREFIX}/include"
        INTERFACE_LINK_LIBRARIES m)
    add_executable(warpc::cli IMPORTED GLOBAL)
    set_target_properties(warpc::cli PROPERTIES IMPORTED_LOCATION "${warpc_PREFIX}/bin/warpc")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/warpc-add-kernels.cmake")
