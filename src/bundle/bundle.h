/* Reads clang offload bundles in place. The bytes may be anything, at any alignment: once a bundle
 * is open, all of its entries lie within them. Nothing is allocated, and the caller keeps the
 * bytes. */
#ifndef WC_BUNDLE_BUNDLE_H
#define WC_BUNDLE_BUNDLE_H

#include <stdbool.h>
#include <stddef.h>

#define WC_BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
enum { WC_BUNDLE_MAX_ENTRIES = 4096, WC_BUNDLE_MAX_ID_BYTES = 255 };

struct wc_bundle {
    const unsigned char *bytes;
    size_t size_bytes; /* to the end of its last entry, where a section's next bundle may follow */
    size_t entry_count;
};

struct wc_bundle_entry {
    char id[WC_BUNDLE_MAX_ID_BYTES + 1]; /* printable ASCII */
    const unsigned char *bytes;
    size_t size_bytes;
    size_t next_offset_bytes; /* wc_bundle_next()'s own */
};

/* Returns NULL, or what is wrong as a clause such as "it is truncated". */
const char *wc_bundle_open(struct wc_bundle *bundle, const void *bytes, size_t size_bytes);

/* A loop over the entries:
 *     struct wc_bundle_entry entry = {0};
 *     for (size_t i = 0; i < bundle.entry_count; i++) wc_bundle_next(&bundle, &entry); */
void wc_bundle_next(const struct wc_bundle *bundle, struct wc_bundle_entry *entry);

bool wc_bundle_find(const struct wc_bundle *bundle, const char *id, struct wc_bundle_entry *entry);

enum wc_entry_kind {
    WC_ENTRY_KIND_OTHER,
    WC_ENTRY_KIND_HOST,
    WC_ENTRY_KIND_NVIDIA,
    WC_ENTRY_KIND_AMD
};

/* Whose code it is, in any of clang's spellings. For a GPU, *arch is the end of the id, such as
 * "sm_90" or "gfx90a:xnack-"; otherwise it is "". */
enum wc_entry_kind wc_bundle_entry_kind(const struct wc_bundle_entry *entry, const char **arch);

/* Tells PTX from other kinds of image, before the compiler has seen it. It ends at a NUL. */
bool wc_looks_like_ptx(const void *bytes, size_t size_bytes);

bool wc_bundle_entry_is_elf(const struct wc_bundle_entry *entry);
/* Whether its tables, sections and segments also lie within it. Loaders take that on trust. */
bool wc_bundle_entry_is_whole_elf(const struct wc_bundle_entry *entry);

#endif
