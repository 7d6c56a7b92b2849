/* The memory that every generated kernel is given. generate/limits.py has the same numbers. */
#ifndef FUZZ_MEMORY_H
#define FUZZ_MEMORY_H

#include <stdint.h>

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef float f32;
typedef double f64;
typedef u32 quad __attribute__((vector_size(16)));

enum {
    MOST_THREADS = 2048, /* in a grid */
    CELLS = 4 * MOST_THREADS,
    REACH = 1 << 16, /* the tables have this many elements either side of their pointers */
    PAGE_WORDS = 1024,
    COUNTERS = 8,
    BOARD_BYTES = 1 << 20,
    DYNAMIC_SHARED_BYTES = 16, /* for each thread */
};

struct outputs {
    u32 digests[MOST_THREADS];
    u8 cells_u8[CELLS];
    i16 cells_i16[CELLS];
    u32 cells_u32[CELLS];
    u64 cells_u64[CELLS];
    f32 cells_f32[CELLS];
    quad cells_quad[CELLS / 4];
    u32 add_u32[COUNTERS], or_u32[COUNTERS], max_u32[COUNTERS], and_u32[COUNTERS];
    i32 min_i32[COUNTERS];
    u64 add_u64[COUNTERS], xor_u64[COUNTERS];
    i64 max_i64[COUNTERS];
    u16 sub_u16[COUNTERS];
    u8 add_u8[COUNTERS];
    f32 max_f32[COUNTERS];
    f64 add_f64[COUNTERS];
    u32 steps;
};

/* Each pointer has an object of its own, so that all may be `restrict`. `board` is scratch memory,
 * which is not compared. On the CPU, `page` and `page_out` have no memory on either side. `n` is at
 * most 1100 and `s` between -9 and 9, while `u` and `w` lie just below where some type wraps. */
#define PARAMETERS(qualifier)                                                                 \
    const void *qualifier noise, const f32 *qualifier floats, const u32 *qualifier page,      \
        u32 *qualifier page_out, struct outputs *qualifier out, void *qualifier board, u32 n, \
        i32 s, u32 u, u64 w
#define ARGUMENTS noise, floats, page, page_out, out, board, n, s, u, w

#endif
