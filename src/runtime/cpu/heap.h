/* The memory of the CPU device. It lies apart from the host's heap, and so do its own records: a
 * kernel that overruns a buffer spoils other buffers or faults, as it would on a GPU. */
#ifndef WC_RUNTIME_CPU_HEAP_H
#define WC_RUNTIME_CPU_HEAP_H

#include "runtime/core/backend.h"

struct wc_heap_block {
    char *start;
    size_t size_bytes;
    enum wc_memory_kind kind; /* for whoever lists it */

    /* The heap's own. With neither, the block is AddressSanitizer's. */
    struct wc_extent *extent;   /* a small block's */
    struct wc_segment *segment; /* a large block's */
};

warpc_status wc_heap_alloc(size_t size_bytes, struct wc_heap_block *block);
void wc_heap_free(const struct wc_heap_block *block);
size_t wc_heap_available_bytes(void);

#endif
