pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)

add_library(wc_bundle_builder STATIC builder.c)
target_include_directories(wc_bundle_builder PUBLIC .)

file(CONFIGURE OUTPUT code CONTENT code)
add_custom_command(
    OUTPUT clang.hipfb
    COMMAND ${WARPC_LLVM_ROOT}/bin/clang-offload-bundler --type=bc --output=clang.hipfb
            --targets=host-x86_64-unknown-linux-gnu --input=/dev/null
            --targets=hipv4-amdgcn-amd-amdhsa--gfx90a:xnack- --input=code
            --targets=hip-nvptx64-nvidia-cuda--sm_90 --input=code
    VERBATIM)

get_target_property(reader_sources wc_bundle SOURCES)
list(TRANSFORM reader_sources PREPEND ${PROJECT_SOURCE_DIR}/src/bundle/)
set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
add_executable(bundle_reader_test reader_test.c fuzz_target.c ${reader_sources} clang.hipfb)
target_compile_options(bundle_reader_test PRIVATE ${sanitize})
target_link_options(bundle_reader_test PRIVATE ${sanitize})
target_link_libraries(bundle_reader_test PRIVATE wc_bundle_builder PkgConfig::CMOCKA)
add_test(NAME bundle.reader COMMAND bundle_reader_test clang.hipfb)
