/* Small blocks share segments, and each large block has one of its own. */
#include "runtime/cpu/heap.h"

#include "runtime/core/backend.h"
#include "runtime/core/thread.h"
#include "runtime/cpu/extents.h"
#include "runtime/cpu/machine.h"
#include "runtime/cpu/segments.h"
#include "runtime/cpu/system.h"
#include "runtime/os/lock.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    SHARED_SEGMENT_BYTES = 8 << 20,
    PAGE_ALIGNED_BYTES = 64 << 10,
    COLOURS = 16,
    COLOUR_BYTES = 3 * WC_PAGE_BYTES,
    /* A GPU lets a kernel read a little beyond an array, and some programs do. */
    SLACK_BYTES = WC_PAGE_BYTES,
};

/* Defined in a program that was built with -fsanitize=address, which guards its own heap. */
void start_address_sanitizer(void) __asm__("__asan_init") __attribute__((weak));

static struct wc_extent_pool small_blocks;

WC_DEFINE_LOCK(heap_lock, (void)0)

/* NVIDIA's driver aligns more than it promises, and programs have come to need that. */
static size_t alignment_for(size_t size_bytes)
{
    if (size_bytes >= PAGE_ALIGNED_BYTES)
        return WC_PAGE_BYTES;
    return size_bytes > WC_ALLOCATION_ALIGNMENT ? 2 * WC_ALLOCATION_ALIGNMENT
                                                : WC_ALLOCATION_ALIGNMENT;
}

static warpc_status add_shared_segment(void)
{
    struct wc_segment *segment;
    WC_TRY(wc_segment_open(SHARED_SEGMENT_BYTES, false, &segment));
    if (wc_extents_add(&small_blocks, segment->start + SLACK_BYTES,
                       segment->size_bytes - (2UL * SLACK_BYTES), segment))
        return WARPC_SUCCESS;
    wc_segment_close(segment);
    return wc_out_of_host_memory();
}

static warpc_status place_small(struct wc_heap_block *block)
{
    const size_t alignment = alignment_for(block->size_bytes);
    /* Arrays that lay a large power of two apart would contend for the same sets of the caches. */
    const size_t size_bytes =
        wc_round_up(block->size_bytes + (alignment == WC_PAGE_BYTES), alignment);
    block->extent = wc_extents_take(&small_blocks, size_bytes, alignment);
    if (!block->extent) {
        WC_TRY(add_shared_segment());
        block->extent = wc_extents_take(&small_blocks, size_bytes, alignment);
    }
    if (!block->extent)
        return wc_out_of_host_memory();
    block->start = block->extent->start;
    return WARPC_SUCCESS;
}

/* Large arrays get huge pages. They start whole pages apart within them: at equal offsets they
 * would contend for the same sets of the caches, and a few lines apart a load would be mistaken
 * for a recent store with the same low twelve bits. */
static warpc_status place_large(struct wc_heap_block *block)
{
    static unsigned next_colour;
    size_t size_bytes;
    if (__builtin_add_overflow(block->size_bytes, COLOURS * COLOUR_BYTES, &size_bytes))
        size_bytes = SIZE_MAX;
    WC_TRY(wc_segment_open(size_bytes, true, &block->segment));
    block->start =
        block->segment->start + SLACK_BYTES + ((size_t)(next_colour++ % COLOURS) * COLOUR_BYTES);
    return WARPC_SUCCESS;
}

static warpc_status place_for_sanitizer(struct wc_heap_block *block)
{
    void *start;
    /* It would end the process rather than refuse. */
    if ((block->size_bytes >= WC_HUGE_PAGE_BYTES &&
         block->size_bytes > wc_segments_available_bytes()) ||
        posix_memalign(&start, alignment_for(block->size_bytes), block->size_bytes) != 0)
        return wc_error(WARPC_ERROR_OUT_OF_MEMORY, "out of memory: the host has too little left");
    block->start = start;
    return WARPC_SUCCESS;
}

warpc_status wc_heap_alloc(size_t size_bytes, struct wc_heap_block *block)
{
    *block = (struct wc_heap_block){.size_bytes = size_bytes};
    WC_HOLD(&heap_lock);
    if (start_address_sanitizer)
        return place_for_sanitizer(block);
    return size_bytes < WC_HUGE_PAGE_BYTES ? place_small(block) : place_large(block);
}

void wc_heap_free(const struct wc_heap_block *block)
{
    WC_HOLD(&heap_lock);
    struct wc_segment *unused =
        block->extent ? wc_extents_give_back(&small_blocks, block->extent) : block->segment;
    if (unused)
        wc_segment_close(unused);
    else if (!block->extent)
        free(block->start);
}

size_t wc_heap_available_bytes(void)
{
    WC_HOLD(&heap_lock);
    return wc_segments_available_bytes();
}
