/* Shares out ranges of addresses, in constant time. It never touches the memory at them, so
 * nothing that a kernel writes can harm it. The caller serialises the calls on a pool. */
#ifndef WC_RUNTIME_CPU_EXTENTS_H
#define WC_RUNTIME_CPU_EXTENTS_H

#include <stdbool.h>
#include <stddef.h>

struct wc_extent {
    char *start;
    size_t size_bytes;
    void *owner; /* of the range that it is a part of */

    /* The pool's own. */
    bool is_free;
    struct wc_extent *below, *above; /* its neighbours in that range */
    struct wc_extent *prev, *next;   /* in its bin, while it is free */
};

/* Zero is an empty pool. */
struct wc_extent_pool {
    struct wc_extent *bins[64]; /* the free extents, by the logarithm of their size */
};

/* Returns false if the host has no memory for the record. */
bool wc_extents_add(struct wc_extent_pool *pool, char *start, size_t size_bytes, void *owner);
/* Returns NULL if nothing fits. A free extent of twice the size and the alignment always does. */
struct wc_extent *wc_extents_take(struct wc_extent_pool *pool, size_t size_bytes, size_t alignment);
/* If all of its range is free then, the range leaves the pool and its owner is returned. */
void *wc_extents_give_back(struct wc_extent_pool *pool, struct wc_extent *extent);

#endif
