/* For tests of threads that work together: runs a kernel on blocks of many shapes. */
#ifndef CONFORMANCE_BLOCKS_H
#define CONFORMANCE_BLOCKS_H

#include "check.h"

enum { MOST_THREADS = 1024, BLOCK_COUNT = 3 };

/* Whole and partial warps, and rows that are longer than a warp, shorter, or straddle one. */
static const size_t SHAPES[][3] = {
    {32, 1, 1},  {1, 1, 1},    {31, 1, 1}, {33, 1, 1},  {100, 1, 1},
    {256, 1, 1}, {1024, 1, 1}, {8, 8, 1},  {16, 16, 1}, {32, 3, 1},
    {48, 3, 1},  {64, 2, 2},   {7, 5, 3},  {1, 40, 1},  {3, 1, 23},
};

/* A thread's place. Threads are numbered within their block with x varying fastest. */
struct place {
    unsigned block, thread, threads, warp_size;
};

static inline struct place here(void)
{
    const unsigned row = warpc_thread_id(1) + warpc_block_size(1) * warpc_thread_id(2);
    return (struct place){
        .block = warpc_block_id(0),
        .thread = warpc_thread_id(0) + warpc_block_size(0) * row,
        .threads = warpc_block_size(0) * warpc_block_size(1) * warpc_block_size(2),
        .warp_size = warpc_warp_size(),
    };
}

static inline unsigned slot_of(struct place at)
{
    return at.block * at.threads + at.thread;
}

/* A number that differs from thread to thread and from block to block. */
static inline uint32_t token(unsigned block, unsigned thread)
{
    const uint32_t product = (block * MOST_THREADS + thread + 1) * 2654435761U;
    return product ^ (product >> 15);
}

WARPC_KERNEL static void read_warp_size(unsigned *size)
{
    *size = warpc_warp_size();
}

static inline unsigned device_warp_size(void)
{
    unsigned *size = NEW(unsigned, 1);
    LAUNCH(read_warp_size, warpc_cover(1), size);
    return *FETCH(size, 1);
}

/* Each thread of `kernel` must leave `expected(its place)` in its slot, which starts as 0. A block
 * has eight bytes of dynamic shared memory for each thread. */
static inline void check_shapes(void (*kernel)(uint64_t *), uint64_t (*expected)(struct place))
{
    const unsigned warp_size = device_warp_size();
    for (size_t s = 0; s < COUNT_OF(SHAPES); s++) {
        const size_t x = SHAPES[s][0], y = SHAPES[s][1], z = SHAPES[s][2], threads = x * y * z;
        uint64_t *out = NEW(uint64_t, BLOCK_COUNT *threads);
        LAUNCH(kernel,
               WARPC_CONFIG(.grid = {BLOCK_COUNT}, .block = {x, y, z}, .shared = 8 * threads), out);
        const uint64_t *got = FETCH(out, BLOCK_COUNT * threads);
        for (size_t i = 0; i < BLOCK_COUNT * threads; i++) {
            const struct place at = {i / threads, i % threads, threads, warp_size};
            if (got[i] != expected(at))
                fail("thread %u of block %u (%zux%zux%zu) has %#lx, not %#lx", at.thread, at.block,
                     x, y, z, got[i], expected(at));
        }
    }
}

/* ON_DEVICE(name) { body } EXPECTED(name) { body } is a test. Both bodies are functions from
 * `struct place at` to uint64_t. Every thread runs the first, and the host runs the second. */
#define ON_DEVICE(name)                                   \
    static uint64_t name(struct place at);                \
    WARPC_KERNEL static void name##_kernel(uint64_t *out) \
    {                                                     \
        out[slot_of(here())] = name(here());              \
    }                                                     \
    static uint64_t name(struct place at)

/* It may also follow a kernel called NAME_kernel that is written out in full. */
#define EXPECTED(name)                                \
    static uint64_t name##_expected(struct place at); \
    TEST(name)                                        \
    {                                                 \
        check_shapes(name##_kernel, name##_expected); \
    }                                                 \
    static uint64_t name##_expected(struct place at)

#endif
