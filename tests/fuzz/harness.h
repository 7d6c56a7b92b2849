/* What generated kernels may use, and a main() that runs them.
 *
 * `PROGRAM [FIRST]` runs the kernels from the FIRST on, and prints each one's seed and a digest of
 * all that it wrote. `PROGRAM --dump` prints the words themselves, for diff. With -DON_HOST it is
 * plain C that needs nothing of warpc. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef ON_HOST
#include "host.h"
#else
#include <warpc.h>
#endif

/* For kernels */

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
typedef u32 quad __attribute__((vector_size(16)));

struct record {
    u8 small;
    i16 middle;
    i32 field : 11;
    f32 real;
    u64 large;
};

enum {
    MOST_THREADS = 4096, /* in a grid */
    REACH = 1 << 16,     /* the tables have this many elements either side of their pointers */
    PAGE_WORDS = 1024,
    COUNTERS = 8,
};

struct outputs {
    u32 digests[MOST_THREADS];
    u8 cells_u8[4 * MOST_THREADS];
    i16 cells_i16[4 * MOST_THREADS];
    u32 cells_u32[4 * MOST_THREADS];
    u64 cells_u64[4 * MOST_THREADS];
    u32 add_u32[COUNTERS], or_u32[COUNTERS], max_u32[COUNTERS];
    i32 min_i32[COUNTERS];
    u64 add_u64[COUNTERS], xor_u64[COUNTERS];
    i64 max_i64[COUNTERS];
    u16 sub_u16[COUNTERS];
    f64 add_f64[COUNTERS];
    u32 steps;
};

/* On the CPU, `page` and `page_out` have no memory on either side. `n` is at most 1100 and `s`
 * between -9 and 9, while `u` and `w` lie just below where some type wraps. */
#define PARAMETERS                                                                             \
    const void *noise, const f32 *floats, const u32 *page, u32 *page_out, struct outputs *out, \
        u32 n, i32 s, u32 u, u64 w
#define ARGUMENTS noise, floats, page, page_out, out, n, s, u, w

#define NOINLINE __attribute__((noinline))
#define TABLE(type) ((const type *)noise)
#define GUARDED(table, size, index) ((u64)(index) < (size) ? (table)[index] : 0)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* A thread's number in its block, the block's size, and the thread's number in the grid. */
#define TID               \
    (warpc_thread_id(0) + \
     warpc_block_size(0) * (warpc_thread_id(1) + warpc_block_size(1) * warpc_thread_id(2)))
#define COUNT (warpc_block_size(0) * warpc_block_size(1) * warpc_block_size(2))
#define GID               \
    (warpc_global_id(0) + \
     warpc_global_size(0) * (warpc_global_id(1) + warpc_global_size(1) * warpc_global_id(2)))

/* Whether a shuffle from this lane of the group has a defined result. */
#define HAS_SOURCE(lane, width) \
    ((warpc_ballot(1, width) >> ((lane) & 31) & 1) | ((u64)(lane) >= (width)))

static inline u32 from_u64(u64 x)
{
    return (u32)x + (u32)(x >> 32) * 7;
}

/* Devices may differ in a NaN's bits. */
static inline u32 from_f32(f32 x)
{
    u32 bits;
    memcpy(&bits, &x, sizeof bits);
    return isnan(x) ? 1 : bits;
}

static inline u32 from_f64(f64 x)
{
    u64 bits;
    memcpy(&bits, &x, sizeof bits);
    return isnan(x) ? 1 : from_u64(bits);
}

static inline i32 to_i32(f64 x)
{
    return x > -2e9 && x < 2e9 ? (i32)x : -1;
}

static inline u32 scramble(u32 x)
{
    return (x ^ x >> 3) * x;
}

static inline struct record make_record(u32 x)
{
    return (struct record){(u8)x, (i16)(x >> 3), (i32)x >> 21, (f32)(x & 255), (u64)x << 9};
}

NOINLINE static __attribute__((unused)) struct record turn_record(struct record r)
{
    r.large += r.small++;
    r.field = r.middle >> 6;
    return r;
}

/* For the generated table of kernels */

struct launch {
    size_t grid[3], block[3];
    u32 n;
    i32 s;
    u32 u;
    u64 w;
};

struct kernel {
    unsigned long seed; /* the table ends with a kernel that has no function */
    void (*function)(PARAMETERS);
    struct launch launches[4]; /* ends with an empty grid */
};

extern const struct kernel KERNELS[];

/* The program */

static void must(bool failed)
{
    if (failed) {
        fprintf(stderr, "%s\n", warpc_last_error());
        exit(1);
    }
}

static u64 mix(u64 x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15U;
    return x ^ x >> 31;
}

static void *allocate_page(void)
{
    const size_t bytes = sizeof(u32[PAGE_WORDS]);
    if (strcmp(warpc_current_device()->kind, "cpu") != 0)
        return warpc_alloc(bytes);
    char *pages = mmap(NULL, 3 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    must(pages == MAP_FAILED || mprotect(pages + bytes, bytes, PROT_READ | PROT_WRITE));
    return pages + bytes;
}

static struct {
    u64 *noise;
    f32 *floats;
    u32 *page, *page_out;
    struct outputs *out;
} memory;

static void prepare_memory(void)
{
    static u64 noise[2 * REACH];
    static f32 floats[2 * REACH];
    static const f32 SPECIAL[] = {0, -0.0F, INFINITY, NAN, 1e-42F, 1e30F, 1, -1};
    for (u32 i = 0; i < 2 * REACH; i++) {
        noise[i] = mix(mix(i));
        floats[i] = noise[i] % 128 < 8 ? SPECIAL[noise[i] % 8] : (f32)(i32)noise[i] * 0x1p-25F;
    }
    memory.noise = warpc_alloc(sizeof noise);
    memory.floats = warpc_alloc(sizeof floats);
    memory.page = allocate_page();
    memory.page_out = allocate_page();
    memory.out = warpc_alloc(sizeof *memory.out);
    must(!memory.noise || !memory.floats || !memory.page || !memory.page_out || !memory.out ||
         warpc_copy(memory.noise, noise, sizeof noise) ||
         warpc_copy(memory.floats, floats, sizeof floats) ||
         warpc_copy(memory.page, noise, sizeof(u32[PAGE_WORDS])));
}

#define ARGUMENTS_OF(l)                                                                            \
    memory.noise + REACH, memory.floats + REACH, memory.page, memory.page_out, memory.out, (l)->n, \
        (l)->s, (l)->u, (l)->w

#ifdef ON_HOST
static const struct kernel *current_kernel;
static const struct launch *current_launch;

static void call_current_kernel(void)
{
    current_kernel->function(ARGUMENTS_OF(current_launch));
}
#endif

static int start(const struct kernel *kernel, const struct launch *launch, warpc_config config)
{
#ifdef ON_HOST
    current_kernel = kernel;
    current_launch = launch;
    return host_launch(config, call_current_kernel);
#else
    return warpc_launch(kernel->function, config, ARGUMENTS_OF(launch));
#endif
}

static u64 run(const struct kernel *kernel, const struct launch *l, bool dump)
{
    static u32 words[PAGE_WORDS + sizeof(struct outputs) / sizeof(u32)];
    const warpc_config config = {.grid = {l->grid[0], l->grid[1], l->grid[2]},
                                 .block = {l->block[0], l->block[1], l->block[2]},
                                 .shared = sizeof(u64) * l->block[0] * l->block[1] * l->block[2]};
    must(warpc_fill(memory.out, 0, sizeof *memory.out) ||
         warpc_fill(memory.page_out, 0, sizeof(u32[PAGE_WORDS])) || start(kernel, l, config) ||
         warpc_copy(words, memory.out, sizeof *memory.out) ||
         warpc_copy(&words[sizeof *memory.out / sizeof(u32)], memory.page_out,
                    sizeof(u32[PAGE_WORDS])));
    u64 digest = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (!words[i])
            continue;
        digest = mix(digest ^ (i << 32 | words[i]));
        if (dump)
            printf("launch %td word %zu: %08x\n", l - kernel->launches, i, words[i]);
    }
    return digest;
}

int main(int argc, char **argv)
{
    enum { UNSUITABLE = 77 };
    const warpc_device *device = warpc_current_device();
    if (!device || device->warp_size != 32) {
        fprintf(stderr, "%s\n", device ? "the kernels assume 32 lanes" : warpc_last_error());
        return UNSUITABLE;
    }
    prepare_memory();
    const bool dump = argc > 1 && strcmp(argv[1], "--dump") == 0;
    const long first = argc > 1 && !dump ? strtol(argv[1], NULL, 10) : 0;
    for (const struct kernel *kernel = &KERNELS[first]; kernel->function; kernel++) {
        u64 digest = 0;
        for (const struct launch *launch = kernel->launches; launch->grid[0]; launch++)
            digest = mix(digest ^ run(kernel, launch, dump));
        printf("%lu %016lx\n", kernel->seed, digest);
        fflush(stdout);
    }
    return 0;
}

#endif
