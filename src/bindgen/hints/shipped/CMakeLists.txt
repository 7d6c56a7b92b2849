# Generates the bindings of each GPU library whose header is found, into bindings/NAME. The target
# wc_bindings_NAME stands for them: whoever links it can include NAME.def. The tracer's copy of the
# tables is lib/warpc/apis/NAME.api.
option(WARPC_VENDOR_BINDINGS "Generate the GPU libraries' bindings, which the tracer needs" ON)
set(WARPC_VENDOR_INCLUDE_DIRS "" CACHE STRING "Further folders with the GPU libraries' headers")

set(toolkit /usr/local/cuda)
foreach(variable CUDA_PATH CUDA_HOME)
    if(DEFINED ENV{${variable}})
        set(toolkit $ENV{${variable}})
    endif()
endforeach()
set(folders ${WARPC_VENDOR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/vendor/include ${toolkit}/include
            $ENV{ROCM_PATH}/include /opt/rocm/include /usr/include
            /usr/include/${CMAKE_LIBRARY_ARCHITECTURE})
list(TRANSFORM folders PREPEND -idirafter OUTPUT_VARIABLE search_flags)

# wc_add_bindings(NAME HEADER [OTHER_FILES_THAT_IT_NEEDS...])
function(wc_add_bindings name)
    configure_file(${name}.hints ${PROJECT_BINARY_DIR}/share/warpc/hints/${name}.hints COPYONLY)
    install(FILES ${name}.hints DESTINATION share/warpc/hints)
    if(NOT WARPC_VENDOR_BINDINGS)
        return()
    endif()
    foreach(file ${ARGN})
        unset(path)
        find_file(path ${file} PATHS ${folders} NO_DEFAULT_PATH NO_CACHE)
        if(NOT path)
            message(STATUS "Skipping the bindings and tracer of ${name}: no ${file}")
            return()
        endif()
        list(APPEND paths ${path})
    endforeach()
    list(GET paths 0 header)
    string(REPLACE /${ARGV1} "" include_dir ${header})
    set(out ${PROJECT_BINARY_DIR}/bindings/${name})
    set(files .api .def .json _api.h _loader.h _loader.c _format.h _format.c)
    list(TRANSFORM files PREPEND ${out}/${name})
    # The hints fit one release of the header exactly, and must not stop a build with another.
    add_custom_command(
        OUTPUT ${files} ${WARPC_PRIVATE_DIR}/apis/${name}.api
        COMMAND warpc-bindgen ${header} --name ${name} -o ${out} --loose-hints
                --hints ${CMAKE_CURRENT_SOURCE_DIR}/${name}.hints
                -- -isystem ${include_dir} ${search_flags}
        COMMAND ${CMAKE_COMMAND} -E copy ${out}/${name}.api ${WARPC_PRIVATE_DIR}/apis/${name}.api
        DEPENDS warpc-bindgen ${name}.hints ${header}
        COMMENT "Generating the bindings of ${name}"
        VERBATIM)
    add_custom_target(wc_generate_${name} ALL DEPENDS ${files})
    add_library(wc_bindings_${name} INTERFACE)
    add_dependencies(wc_bindings_${name} wc_generate_${name})
    target_include_directories(wc_bindings_${name} SYSTEM INTERFACE ${out} ${include_dir})
    set_target_properties(wc_bindings_${name} PROPERTIES WC_HEADER ${header}
                          WC_INCLUDE_DIR ${include_dir})
    set_property(GLOBAL APPEND PROPERTY WC_BINDINGS ${name})
    install(FILES ${out}/${name}.api DESTINATION lib/warpc/apis)
endfunction()

wc_add_bindings(cuda cuda.h cudaTypedefs.h)
wc_add_bindings(cudart cuda_runtime_api.h crt/host_defines.h)
wc_add_bindings(nvml nvml.h)
wc_add_bindings(cublas cublas_v2.h crt/host_defines.h)
wc_add_bindings(cublaslt cublasLt.h crt/host_defines.h)
wc_add_bindings(cufft cufft.h crt/host_defines.h)
wc_add_bindings(cusparse cusparse.h crt/host_defines.h)
wc_add_bindings(cudnn cudnn.h cudnn_graph.h crt/host_defines.h)
wc_add_bindings(hip hip/hip_runtime_api.h)
