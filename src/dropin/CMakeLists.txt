# The libraries that `warpc exec` puts in place of NVIDIA's. Each needs that library's header.
set(folder ${WARPC_PRIVATE_DIR}/exec)
file(MAKE_DIRECTORY ${folder})
# They need the runtime that they were built with, even in a program that names another installation's.
file(CREATE_LINK ../../libwarpc.so.0 ${folder}/libwarpc.so.0 SYMBOLIC)

# wc_add_dropin(TARGET BINDINGS LIBRARY_NAME VERSION_MACRO OLDEST_VERSION)
# Its sources are common/ and the folder that is named like the bindings.
function(wc_add_dropin target bindings name macro oldest)
    if(NOT TARGET wc_bindings_${bindings})
        message(STATUS "Skipping lib${name}.so.1 for `warpc exec`: no bindings of ${bindings}.h")
        return()
    endif()
    get_target_property(header wc_bindings_${bindings} WC_HEADER)
    file(STRINGS ${header} version REGEX "^#define ${macro} +[0-9]+")
    string(REGEX MATCH "[0-9]+" version "${version}")
    if(NOT version GREATER_EQUAL oldest)
        message(STATUS "Skipping lib${name}.so.1 for `warpc exec`: ${header} is before CUDA 13")
        return()
    endif()
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/common/exports.map)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS common/*.c ${bindings}/*.c)
    add_library(${target} SHARED ${sources})
    target_link_libraries(${target} PRIVATE warpc_library wc_bundle wc_bindings_${bindings})
    # An implementation whose name matches no function of the header has no prototype.
    target_compile_options(${target} PRIVATE
        -Werror=missing-prototypes -Wno-deprecated-declarations -fno-semantic-interposition)
    target_link_options(${target} PRIVATE
        LINKER:--version-script=${exports},--no-undefined,-z,nodelete,-Bsymbolic-functions)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION 1
                          LIBRARY_OUTPUT_DIRECTORY ${folder} LINK_DEPENDS ${exports}
                          BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../..)
endfunction()

wc_add_dropin(wc_libcuda cuda cuda CUDA_VERSION 13000)
wc_add_dropin(wc_libnvml nvml nvidia-ml NVML_API_VERSION 13)

# CUDA's runtime API, which `warpc nvcc` and `warpc hipcc` link. Its headers are warpc's own.
# Its name differs from NVIDIA's, so that LD_LIBRARY_PATH cannot put theirs in its place.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/cudart/exports.map)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS common/*.c cudart/*.c)
add_library(wc_libcudart SHARED ${sources})
target_link_libraries(wc_libcudart PRIVATE warpc_library wc_bundle)
target_compile_options(wc_libcudart PRIVATE -Werror=missing-prototypes -fno-semantic-interposition)
target_link_options(wc_libcudart PRIVATE
    LINKER:--version-script=${exports},--no-undefined,-z,nodelete,-Bsymbolic-functions)
set_target_properties(wc_libcudart PROPERTIES OUTPUT_NAME warpc-cudart LINK_DEPENDS ${exports}
                      LIBRARY_OUTPUT_DIRECTORY ${WARPC_PRIVATE_DIR}/cuda/lib64
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../../..;$ORIGIN")

# The driver API for programs that are built from source: libcuda's code, on the program's device.
if(TARGET wc_libcuda)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/common/exports.map)
    set(toolkit ${WARPC_PRIVATE_DIR}/cuda/lib64)
    add_library(wc_linked_libcuda SHARED linked/linked.c $<TARGET_OBJECTS:wc_libcuda>)
    target_link_libraries(wc_linked_libcuda PRIVATE warpc_library wc_bundle wc_bindings_cuda)
    target_link_options(wc_linked_libcuda PRIVATE
        LINKER:--version-script=${exports},--no-undefined,-z,nodelete,-Bsymbolic-functions)
    set_target_properties(wc_linked_libcuda PROPERTIES OUTPUT_NAME warpc-cuda
                          LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${toolkit}
                          BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../../..;$ORIGIN")
    # Where CMake and Makefiles look for the driver.
    file(CONFIGURE OUTPUT ${toolkit}/libcuda.so CONTENT "INPUT(libwarpc-cuda.so)\n")
endif()
