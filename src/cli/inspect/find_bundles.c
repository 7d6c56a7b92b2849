#include "cli/inspect/find_bundles.h"

#include "abi/unit.h"
#include "cli/inspect/elf_file.h"
#include "support/files.h"

#include <ar.h>
#include <string.h>

#define CLANG_BUNDLE_SECTION ".hip_fatbin"

struct bundle_search {
    wc_bundle_visitor *visit;
    void *data;
    const char *other_section; /* besides warpc's own, or NULL */
};

/* A linker lays bundles one after another, with zeros between them. */
static wc_status split_run(const unsigned char *next, size_t size_bytes, const char *place,
                           GArray *bundles)
{
    const unsigned char *end = next + size_bytes;
    do {
        struct wc_bundle bundle;
        const char *problem = wc_bundle_open(&bundle, next, (size_t)(end - next));
        if (problem)
            return wc_fail("cannot read %s: %s", place, problem);
        g_array_append_val(bundles, bundle);
        for (next += bundle.size_bytes; next < end && !*next;)
            next++;
    } while (next < end);
    return WC_OK;
}

struct wc_manifest wc_manifest_of(const struct wc_bundle *bundle)
{
    struct wc_bundle_entry entry;
    struct wc_manifest manifest;
    if (!wc_bundle_find(bundle, WC_ENTRY_MANIFEST, &entry) ||
        wc_manifest_open(&manifest, entry.bytes, entry.size_bytes))
        return (struct wc_manifest){0};
    return manifest;
}

/* Passes over the bundle of a unit that a device link has put into another with more units. */
static wc_status visit_run(const unsigned char *bytes, size_t size_bytes, const char *place,
                           const struct bundle_search *search)
{
    g_autoptr(GArray) bundles = g_array_new(false, false, sizeof(struct wc_bundle));
    WC_TRY(split_run(bytes, size_bytes, place, bundles));
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bundles->len; i++) {
        struct wc_manifest manifest = wc_manifest_of(&g_array_index(bundles, struct wc_bundle, i));
        for (uint32_t j = 0; manifest.header.unit_count > 1 && j < manifest.header.unit_count; j++)
            g_hash_table_add(linked, (void *)wc_manifest_unit_at(&manifest, j).id);
    }
    for (guint i = 0; i < bundles->len; i++) {
        const struct wc_bundle *bundle = &g_array_index(bundles, struct wc_bundle, i);
        struct wc_manifest manifest = wc_manifest_of(bundle);
        if (manifest.header.unit_count != 1 ||
            !g_hash_table_contains(linked, (void *)wc_manifest_unit_at(&manifest, 0).id))
            WC_TRY(search->visit(bundle, place, search->data));
    }
    return WC_OK;
}

static wc_status visit_elf(Elf *elf, const char *place, const struct bundle_search *search)
{
    GElf_Ehdr file;
    size_t section_count;
    /* libelf hides a section table that lies past the end. */
    if (!gelf_getehdr(elf, &file) || elf_getshdrnum(elf, &section_count) ||
        (file.e_shoff && !section_count))
        return wc_fail("cannot read %s: it is truncated or corrupt", place);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = wc_elf_section_name(elf, section, &header);
        if (!name)
            return wc_fail("cannot read %s: its section table is corrupt", place);
        if (!g_str_equal(name, WC_BUNDLE_SECTION) && g_strcmp0(name, search->other_section))
            continue;
        if (header.sh_type == SHT_NOBITS || !header.sh_size) /* as in a file of debug symbols */
            continue;
        Elf_Data *data = elf_rawdata(section, NULL);
        if (!data)
            return wc_fail("cannot read %s: its section %s is truncated", place, name);
        WC_TRY(visit_run(data->d_buf, data->d_size, place, search));
    }
    return WC_OK;
}

static wc_status visit_archive(Elf *archive, size_t size_bytes, const char *path,
                               const struct bundle_search *search)
{
    size_t end = SARMAG;
    for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
        g_autoptr(Elf) member = elf_begin(-1, command, archive);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        if (!header)
            break;
        end = (size_t)elf_getbase(member) + (size_t)header->ar_size;
        g_autofree char *place = g_strdup_printf("%s(%s)", path, header->ar_name);
        if (elf_kind(member) == ELF_K_ELF)
            WC_TRY(visit_elf(member, place, search));
        command = elf_next(member);
    }
    if (end + end % 2 < size_bytes)
        return wc_fail("cannot read %s: it is truncated or corrupt", path);
    return WC_OK;
}

static wc_status visit_file(const char *path, struct bundle_search search)
{
    if (wc_is_pipe(path) && !g_str_equal(path, "-") && !g_str_has_prefix(path, "/dev/fd/"))
        return wc_fail("cannot read %s: it is not a file", path);
    GBytes *contents = NULL;
    WC_TRY(wc_read_file(path, &contents));
    size_t size_bytes;
    g_autofree unsigned char *image = g_bytes_unref_to_data(contents, &size_bytes);
    g_autoptr(Elf) elf = wc_elf_open(image, size_bytes);
    if (elf_kind(elf) == ELF_K_AR)
        return visit_archive(elf, size_bytes, path, &search);
    if (size_bytes >= SELFMAG && memcmp(image, ELFMAG, SELFMAG) == 0)
        return visit_elf(elf, path, &search);
    return visit_run(image, size_bytes, path, &search);
}

wc_status wc_visit_bundles(const char *path, wc_bundle_visitor *visit, void *data)
{
    return visit_file(path, (struct bundle_search){visit, data, CLANG_BUNDLE_SECTION});
}

wc_status wc_visit_own_bundles(const char *path, wc_bundle_visitor *visit, void *data)
{
    return visit_file(path, (struct bundle_search){visit, data, NULL});
}
