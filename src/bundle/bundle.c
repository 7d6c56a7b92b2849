/* The layout is that of clang's "Offload Bundler" manual: the magic, a count, and for each entry
 * its offset, its size, the size of its id and the id. Numbers are 64-bit and little-endian. */
#include "bundle/bundle.h"

#include <elf.h>
#include <stdint.h>
#include <string.h>

#define COMPRESSED_MAGIC "CCOB"
#define TRUNCATED "it is truncated"

enum { MAGIC_BYTES = sizeof WC_BUNDLE_MAGIC - 1, TABLE_OFFSET = MAGIC_BYTES + sizeof(uint64_t) };

struct row {
    uint64_t offset_bytes;
    uint64_t size_bytes;
    uint64_t id_bytes;
};

static bool starts_with(const void *bytes, size_t size_bytes, const char *prefix)
{
    return size_bytes >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static const char *read_entry(const struct wc_bundle *bundle, struct wc_bundle_entry *entry)
{
    size_t at = entry->next_offset_bytes ? entry->next_offset_bytes : TABLE_OFFSET;
    struct row row;
    if (bundle->size_bytes - at < sizeof row)
        return TRUNCATED;
    memcpy(&row, bundle->bytes + at, sizeof row);
    at += sizeof row;

    if (row.id_bytes == 0 || row.id_bytes > WC_BUNDLE_MAX_ID_BYTES)
        return "an entry's id is empty or longer than 255 bytes";
    if (row.id_bytes > bundle->size_bytes - at || row.offset_bytes > bundle->size_bytes ||
        row.size_bytes > bundle->size_bytes - row.offset_bytes)
        return TRUNCATED;
    for (size_t i = 0; i < row.id_bytes; i++)
        if (bundle->bytes[at + i] < ' ' || bundle->bytes[at + i] > '~')
            return "an entry's id is not text";

    memcpy(entry->id, bundle->bytes + at, row.id_bytes);
    entry->id[row.id_bytes] = '\0';
    entry->bytes = bundle->bytes + row.offset_bytes;
    entry->size_bytes = row.size_bytes;
    entry->next_offset_bytes = at + row.id_bytes;
    return NULL;
}

const char *wc_bundle_open(struct wc_bundle *bundle, const void *bytes, size_t size_bytes)
{
    *bundle = (struct wc_bundle){0};
    if (starts_with(bytes, size_bytes, COMPRESSED_MAGIC))
        return "it is compressed (build it with --no-offload-compress)";
    if (!starts_with(bytes, size_bytes, WC_BUNDLE_MAGIC))
        return "it is not a clang offload bundle";
    if (size_bytes < TABLE_OFFSET)
        return TRUNCATED;

    struct wc_bundle whole = {.bytes = bytes, .size_bytes = size_bytes};
    memcpy(&whole.entry_count, whole.bytes + MAGIC_BYTES, sizeof(uint64_t));
    if (whole.entry_count > WC_BUNDLE_MAX_ENTRIES)
        return "it has more than 4096 entries";

    struct wc_bundle_entry entry = {.next_offset_bytes = TABLE_OFFSET};
    size_t end = 0;
    for (size_t i = 0; i < whole.entry_count; i++) {
        const char *problem = read_entry(&whole, &entry);
        if (problem)
            return problem;
        size_t entry_end = (size_t)(entry.bytes - whole.bytes) + entry.size_bytes;
        end = entry_end > end ? entry_end : end;
    }
    whole.size_bytes = entry.next_offset_bytes > end ? entry.next_offset_bytes : end;
    *bundle = whole;
    return NULL;
}

void wc_bundle_next(const struct wc_bundle *bundle, struct wc_bundle_entry *entry)
{
    read_entry(bundle, entry);
}

bool wc_bundle_find(const struct wc_bundle *bundle, const char *id, struct wc_bundle_entry *entry)
{
    *entry = (struct wc_bundle_entry){0};
    for (size_t i = 0; i < bundle->entry_count; i++) {
        wc_bundle_next(bundle, entry);
        if (strcmp(entry->id, id) == 0)
            return true;
    }
    return false;
}

enum wc_entry_kind wc_bundle_entry_kind(const struct wc_bundle_entry *entry, const char **arch)
{
    static const struct {
        const char *triple;
        enum wc_entry_kind kind;
    } vendors[] = {
        {"-nvptx64-nvidia-cuda-", WC_ENTRY_KIND_NVIDIA},
        {"-amdgcn-amd-amdhsa-", WC_ENTRY_KIND_AMD},
    };

    *arch = "";
    if (starts_with(entry->id, strlen(entry->id), "host-"))
        return WC_ENTRY_KIND_HOST;
    for (size_t i = 0; i < sizeof vendors / sizeof *vendors; i++) {
        const char *triple = strstr(entry->id, vendors[i].triple);
        if (triple) {
            /* The triple's fourth part is left out, empty or "unknown". */
            const char *rest = triple + strlen(vendors[i].triple);
            if (starts_with(rest, strlen(rest), "unknown-"))
                rest += strlen("unknown");
            *arch = rest + (*rest == '-');
            return vendors[i].kind;
        }
    }
    return WC_ENTRY_KIND_OTHER;
}

bool wc_looks_like_ptx(const void *bytes, size_t size_bytes)
{
    static const char directive[] = ".version";
    return memmem(bytes, strnlen(bytes, size_bytes), directive, strlen(directive));
}

bool wc_bundle_entry_is_elf(const struct wc_bundle_entry *entry)
{
    return starts_with(entry->bytes, entry->size_bytes, ELFMAG);
}

static bool is_within(const struct wc_bundle_entry *entry, uint64_t offset, uint64_t size_bytes)
{
    return offset <= entry->size_bytes && size_bytes <= entry->size_bytes - offset;
}

static bool has_table(const struct wc_bundle_entry *entry, uint64_t offset, uint64_t count,
                      size_t row_bytes, size_t expected_row_bytes)
{
    return count == 0 ||
           (row_bytes == expected_row_bytes && is_within(entry, offset, count * row_bytes));
}

bool wc_bundle_entry_is_whole_elf(const struct wc_bundle_entry *entry)
{
    Elf64_Ehdr file;
    Elf64_Phdr segment;
    Elf64_Shdr section;
    if (!wc_bundle_entry_is_elf(entry) || entry->size_bytes < sizeof file)
        return false;
    memcpy(&file, entry->bytes, sizeof file);
    if (file.e_ident[EI_CLASS] != ELFCLASS64 ||
        !has_table(entry, file.e_phoff, file.e_phnum, file.e_phentsize, sizeof segment) ||
        !has_table(entry, file.e_shoff, file.e_shnum, file.e_shentsize, sizeof section))
        return false;

    for (size_t i = 0; i < file.e_phnum; i++) {
        memcpy(&segment, entry->bytes + file.e_phoff + (i * sizeof segment), sizeof segment);
        if (!is_within(entry, segment.p_offset, segment.p_filesz))
            return false;
    }
    /* A vendor's own kinds of section may, like SHT_NOBITS, have a size and no bytes. */
    for (size_t i = 0; i < file.e_shnum; i++) {
        memcpy(&section, entry->bytes + file.e_shoff + (i * sizeof section), sizeof section);
        if (section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOPROC &&
            !is_within(entry, section.sh_offset, section.sh_size))
            return false;
    }
    return true;
}
