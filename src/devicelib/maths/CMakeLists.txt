# The maths libraries, as LLVM bitcode for the host's triple, which the compiler retargets.

set(WARPC_LIBCLC /usr/lib/clc/nvptx64--.bc CACHE FILEPATH "libclc's bitcode for NVPTX")
set(llvm ${WARPC_LLVM_ROOT}/bin)
file(GLOB headers CONFIGURE_DEPENDS *.h)

# Nothing is inlined yet, so that a later layer's function serves the earlier layers too.
set(flags --target=${WARPC_HOST}-linux-gnu -std=gnu17 -O2 -Xclang -disable-llvm-passes -ffreestanding
    -fno-math-errno -ffp-contract=off -fno-stack-protector -fno-pic -Wall -Wextra
    $<$<BOOL:${WARPC_WERROR}>:-Werror>)

# Compiles NAME.c for float, or for both precisions, and lists the results in ${NAME}.
function(maths_source name precisions)
    set(outputs)
    foreach(is_double RANGE 0 1)
        if(is_double AND precisions STREQUAL FLOAT)
            break()
        endif()
        add_custom_command(OUTPUT ${name}-${is_double}.bc
            COMMAND ${llvm}/clang ${flags} -DWC_DOUBLE=${is_double} -emit-llvm
                    -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c -o ${name}-${is_double}.bc
            DEPENDS ${name}.c ${headers} COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND outputs ${name}-${is_double}.bc)
    endforeach()
    set(${name} ${outputs} PARENT_SCOPE)
endfunction()

# Each layer's functions replace those of the layers before it.
function(maths_library name)
    set(output ${WARPC_PRIVATE_DIR}/maths-${name}.bc)
    add_custom_command(OUTPUT ${output}
        COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/link.sh ${llvm} ${WARPC_LIBCLC} ${name} ${output}
                ${ARGN}
        DEPENDS link.sh ${WARPC_LIBCLC} ${ARGN} VERBATIM)
    set(libraries ${libraries} ${output} PARENT_SCOPE)
endfunction()

foreach(name exact operators complex libclc exponential logarithm trigonometry gamma portable
        libdevice)
    maths_source(${name} BOTH)
endforeach()
foreach(name approximate device cpu amd nvidia)
    maths_source(${name} FLOAT)
endforeach()

set(common ${exact} ${operators} ${complex} ${libclc} ${exponential} ${logarithm} ${trigonometry}
    ${gamma} ${approximate} ${device})
maths_library(portable ${common} ${portable})
maths_library(cpu ${common} ${cpu})
maths_library(amd ${common} ${amd})
maths_library(nvidia ${common} ${nvidia})
maths_library(libdevice ${common} ${nvidia} ${libdevice})

add_custom_target(warpc_maths ALL DEPENDS ${libraries})
