/* The heap of kernels' malloc(), on devices whose driver has none. The runtime provides its memory.
 *
 * It is an array of units, with a bit for each that is taken. An allocation is a run of units, of
 * which the first is a header. No thread ever waits for another, as lanes that run in step could
 * not. Each search starts where the last allocation should have ended, so threads seldom collide.
 */
#ifndef WC_ABI_KERNEL_HEAP_H
#define WC_ABI_KERNEL_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A global of AMD's code object that holds a `struct wc_kernel_heap *`, which the runtime sets on
 * loading. Code that never allocates leaves it out. */
#define WC_AMD_HEAP_SYMBOL "warpc_amd_heap_v1"

enum { WC_DEFAULT_HEAP_BYTES = 8 << 20, WC_HEAP_UNIT_BYTES = 16, WC_HEAP_WORD_BITS = 64 };

struct wc_heap_unit {
    uint64_t count; /* of the allocation's units */
    uint64_t seal;  /* the complement of its own index, until it is freed */
};

struct wc_kernel_heap {
    struct wc_heap_unit *units;
    uint64_t *taken;
    uint64_t unit_count;
    uint64_t requested; /* units, since the start */
};

/* For the runtime. A heap's storage is its units, and then their bits, which must start as 0. */

static inline uint64_t wc_heap_bitmap_bytes(uint64_t size_bytes)
{
    return ((size_bytes / WC_HEAP_UNIT_BYTES / WC_HEAP_WORD_BITS) + 1) * sizeof(uint64_t);
}

static inline struct wc_kernel_heap wc_heap_in(void *storage, uint64_t size_bytes)
{
    struct wc_heap_unit *units = storage;
    const uint64_t count = size_bytes / WC_HEAP_UNIT_BYTES;
    return (struct wc_kernel_heap){units, (uint64_t *)(units + count), count, 0};
}

/* For kernels */

#define WC_EACH_HEAP_WORD(at, first, end) \
    for (uint64_t at = (first); (at) < (end); (at) = ((at) | (WC_HEAP_WORD_BITS - 1)) + 1)

/* The bits of the word that has `at`, from there as far as `end`. */
static inline uint64_t wc_heap_mask(uint64_t at, uint64_t end)
{
    const uint64_t ones = end - at < WC_HEAP_WORD_BITS ? (1ULL << (end - at)) - 1 : UINT64_MAX;
    return ones << at % WC_HEAP_WORD_BITS;
}

/* 0 if all of the units are free; else a later unit, before which no such run can start. */
static inline uint64_t wc_heap_skip_taken(const struct wc_kernel_heap *heap, uint64_t first,
                                          uint64_t end)
{
    WC_EACH_HEAP_WORD(at, first, end)
    {
        const uint64_t word =
            __atomic_load_n(&heap->taken[at / WC_HEAP_WORD_BITS], __ATOMIC_RELAXED);
        const uint64_t clash = word & wc_heap_mask(at, end);
        if (!clash)
            continue;
        const unsigned last = WC_HEAP_WORD_BITS - 1 - (unsigned)__builtin_clzll(clash);
        const uint64_t free_above = ~word >> last;
        return at - (at % WC_HEAP_WORD_BITS) +
               (free_above ? last + (unsigned)__builtin_ctzll(free_above) : WC_HEAP_WORD_BITS);
    }
    return 0;
}

static inline void wc_heap_release(struct wc_kernel_heap *heap, uint64_t first, uint64_t end)
{
    WC_EACH_HEAP_WORD(at, first, end)
    __atomic_fetch_and(&heap->taken[at / WC_HEAP_WORD_BITS], ~wc_heap_mask(at, end),
                       __ATOMIC_RELEASE);
}

/* Takes all of the units or none. */
static inline bool wc_heap_claim(struct wc_kernel_heap *heap, uint64_t first, uint64_t end)
{
    WC_EACH_HEAP_WORD(at, first, end)
    {
        uint64_t *word = &heap->taken[at / WC_HEAP_WORD_BITS];
        const uint64_t mask = wc_heap_mask(at, end);
        for (uint64_t old = __atomic_load_n(word, __ATOMIC_RELAXED);;) {
            if (old & mask) {
                wc_heap_release(heap, first, at);
                return false;
            }
            if (__atomic_compare_exchange_n(word, &old, old | mask, true, __ATOMIC_ACQUIRE,
                                            __ATOMIC_RELAXED))
                break;
        }
    }
    return true;
}

static inline void *wc_heap_search(struct wc_kernel_heap *heap, uint64_t first, uint64_t limit,
                                   uint64_t count)
{
    while (first < limit && first + count <= heap->unit_count) {
        const uint64_t later = wc_heap_skip_taken(heap, first, first + count);
        if (later) {
            first = later;
        } else if (wc_heap_claim(heap, first, first + count)) {
            heap->units[first] = (struct wc_heap_unit){count, ~first};
            return &heap->units[first + 1];
        }
    }
    return NULL;
}

/* With the header. */
static inline uint64_t wc_heap_units_for(uint64_t size_bytes)
{
    return 1 + (size_bytes / WC_HEAP_UNIT_BYTES) + (size_bytes % WC_HEAP_UNIT_BYTES != 0);
}

static inline void *wc_heap_take(struct wc_kernel_heap *heap, uint64_t size_bytes)
{
    const uint64_t count = wc_heap_units_for(size_bytes);
    if (count > heap->unit_count)
        return NULL;
    const uint64_t start =
        __atomic_fetch_add(&heap->requested, count, __ATOMIC_RELAXED) % heap->unit_count;
    void *memory = wc_heap_search(heap, start, heap->unit_count, count);
    return memory ? memory : wc_heap_search(heap, 0, start, count);
}

/* False unless the memory is a live allocation's start. */
static inline bool wc_heap_give_back(struct wc_kernel_heap *heap, void *memory)
{
    const uint64_t offset_bytes = (uintptr_t)memory - (uintptr_t)heap->units;
    const uint64_t first = (offset_bytes / WC_HEAP_UNIT_BYTES) - 1;
    if (offset_bytes % WC_HEAP_UNIT_BYTES || first >= heap->unit_count)
        return false;
    const struct wc_heap_unit header = heap->units[first];
    if (header.seal != ~first || header.count > heap->unit_count - first)
        return false;
    heap->units[first].seal = 0;
    wc_heap_release(heap, first, first + header.count);
    return true;
}

#endif
