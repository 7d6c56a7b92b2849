# C that is compiled to device IR. It has the host's triple, which the compiler replaces.

add_subdirectory(maths)

set(llvm ${WARPC_LLVM_ROOT}/bin)
file(GLOB headers CONFIGURE_DEPENDS */*.h */*.def ../abi/*.h ${PROJECT_SOURCE_DIR}/include/warpc/*.h)

# device_library(NAME SOURCE...) builds NAME.bc. Only passes that keep convergence run on it.
function(device_library name)
    set(parts)
    foreach(source ${ARGN})
        cmake_path(GET source PARENT_PATH folder)
        file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
        add_custom_command(OUTPUT ${source}.${name}.bc
            COMMAND ${llvm}/clang ${target_flags} -std=gnu17 -O2 -Xclang
                    -disable-llvm-passes -ffreestanding -fPIC -Xclang -fconvergent-functions
                    -Xclang -disable-lifetime-markers
                    -Wall -Wextra $<$<BOOL:${WARPC_WERROR}>:-Werror> -I${PROJECT_SOURCE_DIR}/src
                    -I${PROJECT_SOURCE_DIR}/include -emit-llvm
                    -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${source}.${name}.bc
            DEPENDS ${source} ${headers} COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND parts ${source}.${name}.bc)
    endforeach()
    set(output ${WARPC_PRIVATE_DIR}/${name}.bc)
    add_custom_command(OUTPUT ${output}
        COMMAND ${llvm}/llvm-link ${parts} -o ${name}-linked.bc
        COMMAND ${llvm}/opt "-passes=always-inline,function(lower-expect,sroa,early-cse,simplifycfg)"
                ${name}-linked.bc -o ${output}
        DEPENDS ${parts} VERBATIM)
    set(libraries ${libraries} ${output} PARENT_SCOPE)
endfunction()

set(libraries)
set(target_flags --target=${WARPC_HOST}-linux-gnu)
device_library(language common/async_api.c common/bessel.c common/kernel_api.c common/libc.c
               common/textures.c)
device_library(nvidia common/gpu_grid.c nvidia/operations.c nvidia/printf.c)
device_library(nvidia-80 nvidia/async.c nvidia/sm_80.c)
device_library(cpu cpu/operations.c cpu/parting.c cpu/sweep.c)
# PTX code may read any bytes as any type.
list(APPEND target_flags -fno-strict-aliasing)
device_library(ptx ptx/barriers.c ptx/conversions.c ptx/floats.c ptx/integers.c ptx/memory.c
               ptx/system.c ptx/textures.c ptx/warps.c)
# Its assembly needs that target's constraints.
set(target_flags --target=nvptx64-nvidia-cuda -march=sm_75 -nogpulib -Wno-unknown-cuda-version)
device_library(nvidia-textures nvidia/textures.c)
# AMD's needs that target's builtins and memory scopes. It holds nothing of one processor.
set(target_flags --target=amdgcn-amd-amdhsa -mcpu=gfx900 -mcode-object-version=5 -nogpulib
                 -fvisibility=default)
device_library(amd common/gpu_grid.c amd/operations.c amd/log.c amd/heap.c amd/attendance.c)
list(APPEND target_flags -mcpu=gfx906)
device_library(amd-dot amd/dot.c)
add_custom_target(warpc_devicelib ALL DEPENDS ${libraries})
