/* Free extents wait in bins by size, and merge with their free neighbours. */
#include "runtime/cpu/extents.h"

#include <stdint.h>
#include <stdlib.h>
#include <utlist.h>

static struct wc_extent **bin_of(struct wc_extent_pool *pool, size_t size_bytes)
{
    return &pool->bins[63 - __builtin_clzl(size_bytes)];
}

static void put_in_bin(struct wc_extent_pool *pool, struct wc_extent *extent)
{
    struct wc_extent **bin = bin_of(pool, extent->size_bytes);
    extent->is_free = true;
    DL_PREPEND(*bin, extent);
}

static void take_from_bin(struct wc_extent_pool *pool, struct wc_extent *extent)
{
    struct wc_extent **bin = bin_of(pool, extent->size_bytes);
    extent->is_free = false;
    DL_DELETE(*bin, extent);
}

bool wc_extents_add(struct wc_extent_pool *pool, char *start, size_t size_bytes, void *owner)
{
    struct wc_extent *extent = calloc(1, sizeof *extent);
    if (!extent)
        return false;
    extent->start = start;
    extent->size_bytes = size_bytes;
    extent->owner = owner;
    put_in_bin(pool, extent);
    return true;
}

/* Returns the part from `offset` on, or NULL if the host has no memory for its record. */
static struct wc_extent *split(struct wc_extent *extent, size_t offset)
{
    struct wc_extent *upper = malloc(sizeof *upper);
    if (!upper)
        return NULL;
    *upper = (struct wc_extent){.start = extent->start + offset,
                                .size_bytes = extent->size_bytes - offset,
                                .owner = extent->owner,
                                .below = extent,
                                .above = extent->above};
    if (upper->above)
        upper->above->below = upper;
    extent->above = upper;
    extent->size_bytes = offset;
    return upper;
}

static size_t skipped_bytes(const struct wc_extent *extent, size_t alignment)
{
    return -(uintptr_t)extent->start & (alignment - 1);
}

struct wc_extent *wc_extents_take(struct wc_extent_pool *pool, size_t size_bytes, size_t alignment)
{
    /* Only the first of each bin is tried. It is the one that was freed last. */
    struct wc_extent *extent = NULL, **const end = bin_of(pool, SIZE_MAX) + 1;
    for (struct wc_extent **bin = bin_of(pool, size_bytes); bin < end && !extent; bin++)
        if (*bin && skipped_bytes(*bin, alignment) + size_bytes <= (*bin)->size_bytes)
            extent = *bin;
    if (!extent)
        return NULL;
    take_from_bin(pool, extent);
    if (skipped_bytes(extent, alignment)) {
        struct wc_extent *skipped = extent;
        extent = split(skipped, skipped_bytes(skipped, alignment));
        put_in_bin(pool, skipped);
    }
    struct wc_extent *rest =
        extent && extent->size_bytes > size_bytes ? split(extent, size_bytes) : NULL;
    if (rest)
        put_in_bin(pool, rest);
    return extent;
}

static void absorb_above(struct wc_extent *extent)
{
    struct wc_extent *upper = extent->above;
    extent->size_bytes += upper->size_bytes;
    extent->above = upper->above;
    if (extent->above)
        extent->above->below = extent;
    free(upper);
}

void *wc_extents_give_back(struct wc_extent_pool *pool, struct wc_extent *extent)
{
    if (extent->above && extent->above->is_free) {
        take_from_bin(pool, extent->above);
        absorb_above(extent);
    }
    if (extent->below && extent->below->is_free) {
        extent = extent->below;
        take_from_bin(pool, extent);
        absorb_above(extent);
    }
    if (extent->below || extent->above) {
        put_in_bin(pool, extent);
        return NULL;
    }
    void *owner = extent->owner;
    free(extent);
    return owner;
}
