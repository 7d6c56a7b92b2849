/* Sorts 32-bit keys, four bits at a time, and checks the result against qsort().
 *
 *     warpc run -O2 examples/radix_sort.c -- [KEYS]
 *
 * In each pass every block counts its keys by digit, a scan of the counts says where each block's
 * keys of each digit start, and the keys move there in order. */
#include "example.h"

#include <stdint.h>
#include <string.h>

enum { DIGIT_BITS = 4, DIGITS = 1 << DIGIT_BITS, BLOCK = 256, MOST_WARPS = BLOCK / 32 };

static unsigned blocks_for(unsigned count)
{
    return (count + BLOCK - 1) / BLOCK;
}

static warpc_config one_thread_each(unsigned count)
{
    return WARPC_CONFIG(.threads = {count}, .block = {BLOCK});
}

/* The scan */

WARPC_KERNEL static void scan_blocks(unsigned *values, unsigned count, unsigned *totals)
{
    WARPC_SHARED unsigned warp_totals[MOST_WARPS];
    const size_t i = warpc_global_id(0);
    const unsigned value = i < count ? values[i] : 0, warp = warpc_thread_id(0) / warpc_warp_size();

    unsigned before = warpc_scan_exclusive_add(value);
    if (warpc_lane_id() == warpc_warp_size() - 1)
        warp_totals[warp] = before + value;
    warpc_barrier();
    for (unsigned w = 0; w < warp; w++)
        before += warp_totals[w];

    if (i < count)
        values[i] = before;
    if (warpc_thread_id(0) == BLOCK - 1)
        totals[warpc_block_id(0)] = before + value;
}

WARPC_KERNEL static void add_earlier_blocks(unsigned *values, unsigned count,
                                            const unsigned *totals)
{
    if (warpc_global_id(0) < count)
        values[warpc_global_id(0)] += totals[warpc_block_id(0)];
}

/* Replaces each value by the sum of those before it. `scratch` has room for `count` values. */
static void scan(unsigned *values, unsigned count, unsigned *scratch)
{
    must(warpc_launch(scan_blocks, one_thread_each(count), values, count, scratch));
    if (count > BLOCK) {
        scan(scratch, blocks_for(count), scratch + blocks_for(count));
        must(warpc_launch(add_earlier_blocks, one_thread_each(count), values, count, scratch));
    }
}

/* The sort */

WARPC_KERNEL static void count_digits(const uint32_t *keys, unsigned count, unsigned shift,
                                      unsigned *counts)
{
    WARPC_SHARED unsigned tally[DIGITS];
    const unsigned t = warpc_thread_id(0);
    if (t < DIGITS)
        tally[t] = 0;
    warpc_barrier();
    if (warpc_global_id(0) < count)
        warpc_atomic_add(&tally[(keys[warpc_global_id(0)] >> shift) % DIGITS], 1);
    warpc_barrier();
    if (t < DIGITS)
        counts[t * warpc_grid_size(0) + warpc_block_id(0)] = tally[t];
}

/* The lanes of the warp that have the same digit as this one. */
static uint64_t peers_of(unsigned digit)
{
    uint64_t peers = warpc_ballot(1);
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        const uint64_t ones = warpc_ballot(digit >> bit & 1);
        peers &= digit >> bit & 1 ? ones : ~ones;
    }
    return peers;
}

WARPC_KERNEL static void move_keys(const uint32_t *keys, unsigned count, unsigned shift,
                                   const unsigned *starts, uint32_t *out)
{
    WARPC_SHARED unsigned tally[MOST_WARPS][DIGITS];
    const unsigned t = warpc_thread_id(0), warp = t / warpc_warp_size();
    if (t < MOST_WARPS * DIGITS)
        tally[t / DIGITS][t % DIGITS] = 0;
    warpc_barrier();
    /* Barriers and ballots leave out the threads that have returned. */
    if (warpc_global_id(0) >= count)
        return;

    const uint32_t key = keys[warpc_global_id(0)];
    const unsigned digit = (key >> shift) % DIGITS;
    const uint64_t peers = peers_of(digit), earlier_lanes = (UINT64_C(1) << warpc_lane_id()) - 1;
    unsigned rank = __builtin_popcountll(peers & earlier_lanes);
    if (rank == 0)
        tally[warp][digit] = __builtin_popcountll(peers);
    warpc_barrier();
    for (unsigned w = 0; w < warp; w++)
        rank += tally[w][digit];
    out[starts[digit * warpc_grid_size(0) + warpc_block_id(0)] + rank] = key;
}

static void sort(uint32_t *keys, unsigned count)
{
    const unsigned entries = DIGITS * blocks_for(count);
    unsigned *counts = device_alloc(NULL, 2 * entries * sizeof *counts);
    uint32_t *buffers[2] = {keys, device_alloc(NULL, count * sizeof *keys)};
    for (unsigned pass = 0; pass < 32 / DIGIT_BITS; pass++) {
        const uint32_t *in = buffers[pass % 2];
        const unsigned shift = pass * DIGIT_BITS;
        must(warpc_launch(count_digits, one_thread_each(count), in, count, shift, counts));
        scan(counts, entries, counts + entries);
        must(warpc_launch(move_keys, one_thread_each(count), in, count, shift, counts,
                          buffers[1 - pass % 2]));
    }
    warpc_free(buffers[1]);
    warpc_free(counts);
}

static int compare_keys(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

int main(int argc, char **argv)
{
    const unsigned count = count_argument(argc, argv, 1, 1000000, 1u << 30);
    const size_t bytes = count * sizeof(uint32_t);
    uint32_t *want = host_alloc(bytes), *got = host_alloc(bytes);
    for (unsigned i = 0, seed = 1; i < count; i++)
        want[i] = random_bits(&seed);
    uint32_t *keys = device_alloc(want, bytes);

    const double start = milliseconds();
    sort(keys, count);
    must(warpc_copy(got, keys, bytes));
    const double middle = milliseconds();
    qsort(want, count, sizeof *want, compare_keys);

    const int differs = memcmp(got, want, bytes) != 0;
    printf("%s: %u keys in %.1f ms, %s qsort's in %.1f ms\n", warpc_device_name(), count,
           middle - start, differs ? "NOT the same as" : "the same as", milliseconds() - middle);
    warpc_free(keys);
    free(got);
    free(want);
    return differs;
}
