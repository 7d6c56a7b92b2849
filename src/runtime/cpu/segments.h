/* The mappings that hold the CPU's device memory. They lie far from all of the host's memory, with
 * addresses that fault between them, and there are never more than the process can touch. The
 * caller serialises the calls. */
#ifndef WC_RUNTIME_CPU_SEGMENTS_H
#define WC_RUNTIME_CPU_SEGMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <warpc/runtime.h>

struct wc_segment {
    char *start; /* of a huge page */
    size_t size_bytes;

    bool has_huge_pages;
    struct wc_extent *place;
    struct wc_segment *prev, *next;
};

/* It may be larger than was asked, and its contents are arbitrary. */
warpc_status wc_segment_open(size_t size_bytes, bool has_huge_pages, struct wc_segment **segment);
void wc_segment_close(struct wc_segment *segment);

/* What the process may still take, if every open segment is touched in full. */
size_t wc_segments_available_bytes(void);

#endif
