/* Reads everything that the reader vouches for, so that a sanitizer sees any byte out of bounds.
 * reader_test.c feeds it seeded mutations. To fuzz it in earnest, from a folder of bundles:
 *
 *     clang-22 -g -O1 -fsanitize=fuzzer,address,undefined -Isrc tests/bundle/fuzz_target.c \
 *         src/bundle/bundle.c src/bundle/manifest.c -o fuzz && ./fuzz -max_total_time=120 FOLDER */
#include "bundle/bundle.h"
#include "bundle/manifest.h"

#include <assert.h>
#include <string.h>

static volatile size_t sink;

static void read_manifest(const struct wc_manifest *manifest)
{
    const char *strings = manifest->strings;
    for (uint32_t i = 0; i < manifest->header.unit_count; i++)
        assert(wc_manifest_unit_at(manifest, i).first_kernel <= manifest->header.kernel_count);
    for (uint32_t i = 0; i < manifest->header.kernel_count; i++) {
        struct wc_manifest_kernel kernel = wc_manifest_kernel_at(manifest, i);
        sink = strlen(strings + kernel.name) + strlen(strings + kernel.symbol);
        assert(kernel.argument_bytes <= WC_MAX_ARGUMENT_BYTES);
        for (uint32_t j = 0; j < kernel.parameter_count; j++) {
            struct wc_manifest_parameter parameter =
                wc_manifest_parameter_at(manifest, kernel.first_parameter + j);
            sink = strlen(strings + parameter.name) + strlen(strings + parameter.type);
            assert((size_t)parameter.offset_bytes + parameter.size_bytes <= kernel.argument_bytes);
        }
    }
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, i);
        sink = strlen(strings + variable.name) + strlen(strings + variable.symbol);
    }
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size_bytes)
{
    struct wc_bundle bundle;
    struct wc_manifest manifest;
    struct wc_bundle_entry entry = {0};
    if (!wc_manifest_open(&manifest, bytes, size_bytes))
        read_manifest(&manifest);
    if (wc_bundle_open(&bundle, bytes, size_bytes))
        return 0;

    assert(bundle.size_bytes <= size_bytes);
    for (size_t i = 0; i < bundle.entry_count; i++) {
        const char *arch;
        wc_bundle_next(&bundle, &entry);
        assert(entry.bytes >= bytes && entry.bytes + entry.size_bytes <= bytes + bundle.size_bytes);
        sink = wc_bundle_entry_kind(&entry, &arch) + wc_bundle_entry_is_whole_elf(&entry);
        sink = strlen(arch);
        if (!wc_manifest_open(&manifest, entry.bytes, entry.size_bytes))
            read_manifest(&manifest);
    }
    return 0;
}
