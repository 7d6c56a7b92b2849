# warpc_add_kernels(TARGET [FILE.c...] [TARGETS cpu sm_90...] [OPTIONS --math=fast...])
#
# The files become ordinary C sources of the target, so they get all of its flags and appear in
# compile_commands.json. A compiler launcher hands them, and only them, to `warpc cc`. A linker
# launcher runs the target's link under `warpc link`.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

set(WARPC_TARGETS "cpu;sm_75" CACHE STRING "What warpc_add_kernels() compiles for by default")

function(_warpc_prepend_launcher target property)
    get_property(launcher TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${target} PROPERTY ${property} ${ARGN} ${launcher})
endfunction()

function(_warpc_prepare_target target prefix)
    get_property(is_prepared TARGET ${target} PROPERTY _WARPC_PREPARED)
    if(is_prepared)
        return()
    endif()
    set_property(TARGET ${target} PROPERTY _WARPC_PREPARED TRUE)
    _warpc_prepend_launcher(${target} C_COMPILER_LAUNCHER
        /bin/sh "${prefix}/lib/cmake/warpc/compiler-launcher.sh" "${prefix}/bin/warpc")
    foreach(language C CXX)
        _warpc_prepend_launcher(${target} ${language}_LINKER_LAUNCHER "${prefix}/bin/warpc" link)
    endforeach()
    # target_link_libraries() would commit the user to one of its two signatures.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES warpc::warpc)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES warpc::warpc)
    if(TARGET warpc-toolchain)
        add_dependencies(${target} warpc-toolchain)
    endif()
endfunction()

function(warpc_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "TARGETS;OPTIONS")
    if(NOT TARGET ${target})
        message(FATAL_ERROR "warpc_add_kernels: there is no target named ${target}")
    endif()
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(given_UNPARSED_ARGUMENTS AND NOT "C" IN_LIST languages)
        message(FATAL_ERROR "warpc_add_kernels: kernels are C, so add C to project()'s languages")
    endif()
    get_property(prefix GLOBAL PROPERTY WARPC_PREFIX)
    _warpc_prepare_target(${target} "${prefix}")

    if(NOT given_TARGETS)
        set(given_TARGETS ${WARPC_TARGETS})
    endif()
    list(JOIN given_TARGETS "," targets)
    # Options travel as macros, which mean nothing to other readers of the command. The condition
    # lets one file serve several targets.
    set(macros)
    foreach(option "--targets=${targets}" ${given_OPTIONS})
        list(LENGTH macros number)
        list(APPEND macros
             "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>:-DWARPC_CC_OPTION_${number}=${option}>")
    endforeach()

    foreach(file ${given_UNPARSED_ARGUMENTS})
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        target_sources(${target} PRIVATE "${file}")
        set(source SOURCE "${file}" TARGET_DIRECTORY ${target})
        set_property(${source} APPEND PROPERTY COMPILE_OPTIONS ${macros})
        set_property(${source} APPEND PROPERTY OBJECT_DEPENDS "${prefix}/lib/warpc/warpc-compiler")
        set_property(${source} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
        set_property(${source} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    endforeach()
endfunction()

cmake_policy(POP)
