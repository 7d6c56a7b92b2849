/* The bundle reader on sound, truncated and mutated input. It is built with sanitizers.
 * The argument is a bundle that clang-offload-bundler made. */
#include "builder.h"
#include "bundle/bundle.h"
#include "bundle/manifest.h"

#include <elf.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size_bytes);

static const struct elf {
    Elf64_Ehdr file;
    Elf64_Shdr section;
    char contents[8];
} elf = {
    .file = {.e_ident = ELFMAG "\2",
             .e_shoff = offsetof(struct elf, section),
             .e_shentsize = sizeof(Elf64_Shdr),
             .e_shnum = 1},
    .section = {.sh_type = SHT_PROGBITS, .sh_offset = offsetof(struct elf, contents), .sh_size = 8},
};

static struct built sample;

static void reads_entries_and_manifest(void **state)
{
    (void)state;
    struct wc_bundle bundle;
    struct wc_bundle_entry entry;
    struct wc_manifest manifest;
    assert_null(wc_bundle_open(&bundle, sample.bytes, sample.size_bytes));
    assert_int_equal(bundle.entry_count, 3);
    assert_true(wc_bundle_find(&bundle, WC_ENTRY_NVIDIA "compute_90", &entry));
    assert_string_equal((const char *)entry.bytes, "ptx");
    assert_false(wc_bundle_find(&bundle, WC_ENTRY_NVIDIA "compute_9", &entry));

    assert_true(wc_bundle_find(&bundle, WC_ENTRY_MANIFEST, &entry));
    assert_null(wc_manifest_open(&manifest, entry.bytes, entry.size_bytes));
    struct wc_manifest_kernel kernel = wc_manifest_kernel_at(&manifest, 1);
    assert_string_equal(manifest.strings + kernel.name, "scale");
    assert_int_equal(kernel.argument_bytes, 20);
    assert_int_equal(wc_manifest_parameter_at(&manifest, kernel.first_parameter + 1).offset_bytes,
                     8);
    assert_int_equal(wc_manifest_variable_at(&manifest, 0).size_bytes, 64);
}

static void reads_what_clang_wrote(void **state)
{
    static char bytes[4096];
    FILE *file = fopen(*state, "rb");
    if (!file)
        abort();
    size_t size_bytes = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    struct wc_bundle bundle;
    struct wc_bundle_entry entry = {0};
    const char *arch;
    assert_null(wc_bundle_open(&bundle, bytes, sizeof bytes));
    assert_int_equal(bundle.size_bytes, size_bytes);
    assert_int_equal(bundle.entry_count, 3);
    wc_bundle_next(&bundle, &entry);
    assert_int_equal(wc_bundle_entry_kind(&entry, &arch), WC_ENTRY_KIND_HOST);
    wc_bundle_next(&bundle, &entry);
    assert_int_equal(wc_bundle_entry_kind(&entry, &arch), WC_ENTRY_KIND_AMD);
    assert_string_equal(arch, "gfx90a:xnack-");
    wc_bundle_next(&bundle, &entry);
    assert_int_equal(wc_bundle_entry_kind(&entry, &arch), WC_ENTRY_KIND_NVIDIA);
    assert_string_equal(arch, "sm_90");
    assert_int_equal(entry.size_bytes, 4);
    assert_memory_equal(entry.bytes, "code", 4);
}

static void says_what_it_cannot_read(void **state)
{
    (void)state;
    struct wc_bundle bundle;
    struct wc_bundle_entry entry;
    struct wc_manifest manifest;
    assert_non_null(strstr(wc_bundle_open(&bundle, "", 0), "not a clang offload bundle"));
    assert_non_null(strstr(wc_bundle_open(&bundle, "CCOB....", 8), "compressed"));

    assert_null(wc_bundle_open(&bundle, sample.bytes, sample.size_bytes));
    assert_true(wc_bundle_find(&bundle, WC_ENTRY_MANIFEST, &entry));
    struct wc_manifest_header newer;
    memcpy(&newer, entry.bytes, sizeof newer);
    newer.version++;
    assert_non_null(strstr(wc_manifest_open(&manifest, &newer, sizeof newer), "version"));
}

static void refuses_every_truncation(void **state)
{
    (void)state;
    struct wc_bundle bundle;
    struct wc_bundle_entry entry;
    struct wc_manifest manifest;
    for (size_t size = 0; size < sample.size_bytes; size++)
        assert_non_null(wc_bundle_open(&bundle, sample.bytes, size));

    assert_null(wc_bundle_open(&bundle, sample.bytes, sample.size_bytes));
    assert_true(wc_bundle_find(&bundle, WC_ENTRY_MANIFEST, &entry));
    while (entry.size_bytes--)
        assert_non_null(wc_manifest_open(&manifest, entry.bytes, entry.size_bytes));
    assert_true(wc_bundle_find(&bundle, WC_ENTRY_NVIDIA "sm_90", &entry));
    assert_true(wc_bundle_entry_is_whole_elf(&entry));
    while (entry.size_bytes--)
        assert_false(wc_bundle_entry_is_whole_elf(&entry));
}

static void mutate(unsigned char *bytes, size_t size_bytes, unsigned *seed)
{
    static const uint64_t edges[] = {0,          1,         255,   256,  INT32_MAX,
                                     UINT32_MAX, INT64_MAX, -8ULL, -1ULL};
    uint64_t value = (uint64_t)rand_r(seed) % (2 * size_bytes);
    if (rand_r(seed) % 2)
        value = edges[value % (sizeof edges / sizeof *edges)];
    size_t width = 1U << rand_r(seed) % 4;
    memcpy(bytes + (size_t)rand_r(seed) % (size_bytes - width + 1), &value, width);
}

static void stays_in_bounds_of_mutated_input(void **state)
{
    (void)state;
    enum { ROUNDS = 100000 };
    unsigned seed = 1, opened = 0;
    unsigned char *bytes = malloc(sample.size_bytes);
    for (int round = 0; round < ROUNDS; round++) {
        struct wc_bundle bundle;
        memcpy(bytes, sample.bytes, sample.size_bytes);
        for (int i = 0; i <= round % 4; i++)
            mutate(bytes, sample.size_bytes, &seed);
        LLVMFuzzerTestOneInput(bytes, sample.size_bytes);
        opened += !wc_bundle_open(&bundle, bytes, sample.size_bytes);
    }
    free(bytes);
    assert_in_range(opened, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

int main(int count, char **arguments)
{
    sample = build_bundle(
        (struct built_kernel[]){{.name = "clear"}, {.name = "scale", .parameters = "ipi"}, {0}},
        (struct built_variable[]){{.name = "table", .size_bytes = 64}, {0}},
        (struct built_entry[]){{WC_ENTRY_NVIDIA "sm_90", &elf, sizeof elf},
                               {WC_ENTRY_NVIDIA "compute_90", "ptx", 0},
                               {0}});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_entries_and_manifest),
        cmocka_unit_test_prestate(reads_what_clang_wrote, arguments[count - 1]),
        cmocka_unit_test(says_what_it_cannot_read),
        cmocka_unit_test(refuses_every_truncation),
        cmocka_unit_test(stays_in_bounds_of_mutated_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
