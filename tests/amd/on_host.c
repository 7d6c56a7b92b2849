/* usage: amd_on_host LIBRARY LANES KERNEL THREADS
 * Runs one block of a kernel whose AMD IR was compiled for the host (see on_host.test), and prints
 * its log. Each lane is a thread, and AMD's intrinsics do what the ISA manuals say, provided that
 * all lanes of a wave call them together. The block is (5, 6, 7) in a grid of (8, 9, 10). */
#include "abi/amd_log.h"
#include "runtime/gpu/amd_log.h"

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define INTRINSIC(result, name, symbol, ...)                   \
    EXPORT result name(__VA_ARGS__) __asm__("amdgcn." symbol); \
    result name(__VA_ARGS__)

enum { MAX_THREADS = 128, MAX_WAVES = MAX_THREADS / 32, TIME_LIMIT_SECONDS = 60 };

EXPORT struct wc_amd_log *device_log __asm__(WC_AMD_LOG_SYMBOL);

static void (*kernel)(char, const int *);
static unsigned lanes;
static pthread_barrier_t block_barrier, wave_barriers[MAX_WAVES];
static uint32_t offered[MAX_THREADS];
static struct {
    uint32_t block_counts[3];
    uint16_t group_sizes[3];
} implicit_arguments = {{8, 9, 10}, {0, 1, 1}};

static _Thread_local unsigned thread;
static _Thread_local jmp_buf program_end;

#define DEFINE_ID(name, symbol, value)      \
    INTRINSIC(unsigned, name, symbol, void) \
    {                                       \
        return value;                       \
    }
DEFINE_ID(thread_x, "workitem.id.x", thread)
DEFINE_ID(thread_y, "workitem.id.y", 0)
DEFINE_ID(thread_z, "workitem.id.z", 0)
DEFINE_ID(block_x, "workgroup.id.x", 5)
DEFINE_ID(block_y, "workgroup.id.y", 6)
DEFINE_ID(block_z, "workgroup.id.z", 7)

INTRINSIC(const void *, implicit_pointer, "implicitarg.ptr", void)
{
    return &implicit_arguments;
}

static uint64_t lanes_below(void)
{
    return (1ULL << (thread % lanes)) - 1;
}

INTRINSIC(unsigned, count_low, "mbcnt.lo", uint32_t mask, unsigned base)
{
    return base + __builtin_popcountll(mask & lanes_below());
}

INTRINSIC(unsigned, count_high, "mbcnt.hi", uint32_t mask, unsigned base)
{
    return base + __builtin_popcountll(mask & (lanes_below() >> 32));
}

INTRINSIC(void, wait_for_block, "s.barrier", void)
{
    pthread_barrier_wait(&block_barrier);
}

INTRINSIC(void, wait_for_wave, "wave.barrier", void)
{
    pthread_barrier_wait(&wave_barriers[thread / lanes]);
}

/* The values that this wave's lanes offer. */
static const uint32_t *exchange(uint32_t value)
{
    wait_for_wave();
    offered[thread] = value;
    wait_for_wave();
    return offered + (thread - (thread % lanes));
}

INTRINSIC(uint32_t, permute, "ds.bpermute", uint32_t address, uint32_t value)
{
    return exchange(value)[address / 4 % lanes];
}

INTRINSIC(uint64_t, ballot, "ballot.i64", unsigned char predicate)
{
    const uint32_t *votes = exchange(predicate & 1);
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        mask |= (uint64_t)votes[lane] << lane;
    return mask;
}

INTRINSIC(uint32_t, pick_bytes, "perm", uint32_t high, uint32_t low, uint32_t choices)
{
    uint64_t bytes = (uint64_t)high << 32 | low;
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint8_t choice = choices >> shift;
        if (choice > 7) /* these give signs and constants */
            abort();
        result |= (uint32_t)(uint8_t)(bytes >> (8 * choice)) << shift;
    }
    return result;
}

INTRINSIC(void, end_program, "endpgm", void)
{
    longjmp(program_end, 1);
}

static void *run_lane(void *number)
{
    static const int aggregate[9] = {10, 11, 12, 13, 14, 15, 16, 17, 18};
    thread = (uintptr_t)number;
    if (!setjmp(program_end))
        kernel(-3, aggregate);
    return NULL;
}

static void run_block(unsigned count)
{
    pthread_t threads[MAX_THREADS];
    implicit_arguments.group_sizes[0] = count;
    pthread_barrier_init(&block_barrier, NULL, count);
    for (unsigned i = 0; i < MAX_WAVES; i++)
        pthread_barrier_init(&wave_barriers[i], NULL, count < lanes ? count : lanes);
    for (uintptr_t i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, run_lane, (void *)i);
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static warpc_status copy(void *data, void *to, const void *from, size_t bytes)
{
    (void)data;
    memcpy(to, from, bytes);
    return WARPC_SUCCESS;
}

int main(int argc, char **argv)
{
    alarm(TIME_LIMIT_SECONDS);
    void *library = argc == 5 ? dlopen(argv[1], RTLD_NOW) : NULL;
    kernel = library ? (void (*)(char, const int *))dlsym(library, argv[3]) : NULL;
    if (!kernel) {
        fprintf(stderr, "cannot load the kernel: %s\n", dlerror());
        return 2;
    }
    device_log = calloc(1, sizeof *device_log + WC_AMD_LOG_BYTES);
    if (!device_log)
        return 2;
    /* The first record straddles the ring's end. */
    uint64_t start = device_log->reserved = device_log->consumed = WC_AMD_LOG_BYTES - 24;
    lanes = strtoul(argv[2], NULL, 10);
    run_block(strtoul(argv[4], NULL, 10));

    struct wc_amd_log_reader reader = {.log = device_log, .copy = copy, .consumed = start};
    warpc_status status = wc_amd_log_drain(&reader, stdout);
    if (status)
        puts(warpc_last_error());
    return status != WARPC_SUCCESS;
}
