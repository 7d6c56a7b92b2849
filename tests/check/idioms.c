// Sound kernels that come close to a fault. None may be reported.
// RUN: %{scenes} -O2
#include "Inputs/scenes.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Between blocks */

KERNEL_SCENE(look_back_with_packed_words, 20, 32)
{
    enum { OWN = 1 << 16, TOTAL = 2 << 16 };
    volatile int *states = ints;
    const int block = (int)warpc_block_id(0);
    if (t == 0)
        states[block] = OWN | 3;
    int before = 0;
    for (int end = block; end > 0; end -= 32) {
        int state = TOTAL;
        do {
            if (end - 1 - t >= 0)
                state = states[end - 1 - t];
        } while (warpc_any(state == 0));
        const uint64_t totals = warpc_ballot(state & TOTAL);
        before += warpc_reduce_add(!totals || t <= __builtin_ctzll(totals) ? state & 0xffff : 0);
        if (totals)
            break;
    }
    if (t == 0)
        states[block] = TOTAL | (before + 3);
    assert(before == 3 * block);
}

KERNEL_SCENE(chain_with_volatile_flags, 8, 32)
{
    WARPC_SHARED int before;
    volatile int *flags = ints, *sums = ints + 8;
    const unsigned block = warpc_block_id(0);
    if (t == 0) {
        while (block && !flags[block - 1])
            continue;
        const int sum = block ? sums[block - 1] : 0;
        sums[block] = sum + 1;
        warpc_fence();
        flags[block] = 1;
        before = sum;
    }
    warpc_barrier();
    assert(before == (int)block);
}

KERNEL_SCENE(chain_with_tickets, 8, 4)
{
    WARPC_SHARED int ticket;
    atomic_int *done = (atomic_int *)ints + 1;
    if (t == 0) {
        ticket = warpc_atomic_add(ints, 1);
        while (atomic_load_explicit(done, memory_order_acquire) != ticket)
            continue;
    }
    warpc_barrier();
    ints[8 + ((t + ticket) % 4)]++;
    warpc_barrier();
    if (t == 3)
        atomic_store_explicit(done, ticket + 1, memory_order_release);
}

KERNEL_SCENE(last_block_with_one_fence, 9, 32)
{
    WARPC_SHARED bool is_last;
    if (t == 0) {
        ints[1 + warpc_block_id(0)] = 1;
        warpc_fence();
        is_last = warpc_atomic_add(ints, 1) == 8;
    }
    warpc_barrier();
    if (!is_last)
        return;
    const int sum = warpc_reduce_add(t < 9 ? ints[1 + t] : 0);
    warpc_barrier();
    if (t == 0)
        ints[1] = sum, ints[0] = 0;
}

KERNEL_SCENE(last_warp_told_by_a_shuffle, 3, 64)
{
    int ticket = 0;
    if (t % 32 == 0) {
        ints[1 + (warpc_global_id(0) / 32)] = 1;
        warpc_fence();
        ticket = warpc_atomic_add(ints, 1);
        warpc_fence();
    }
    if (warpc_shuffle(ticket, 0) == 5 && t % 32 < 6)
        ints[10 + t] = ints[1 + (t % 32)];
}

KERNEL_SCENE(locks_with_fences, 3, 40)
{
    int *lock = &ints[t % 3];
    for (bool done = false; !done;)
        if (warpc_atomic_compare_exchange(lock, 0, 1) == 0) {
            warpc_fence();
            lock[10]++;
            warpc_fence();
            warpc_atomic_exchange(lock, 0);
            done = true;
        }
}

KERNEL_SCENE(ticket_lock, 2, 40)
{
    atomic_int *next = (atomic_int *)ints, *serving = next + 1;
    const int ticket = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
    while (atomic_load_explicit(serving, memory_order_relaxed) != ticket)
        continue;
    atomic_thread_fence(memory_order_acquire);
    assert(ints[2] == ticket);
    ints[2]++;
    atomic_fetch_add_explicit(serving, 1, memory_order_release);
}

KERNEL_SCENE(lock_for_a_whole_block, 4, 32)
{
    if (t == 0)
        while (warpc_atomic_exchange(ints, 1))
            continue;
    warpc_barrier();
    ints[1 + ((t + warpc_block_id(0)) % 32)]++;
    warpc_fence();
    warpc_barrier();
    if (t == 0)
        warpc_atomic_exchange(ints, 0);
}

KERNEL_SCENE(lock_in_shared_memory, 2, 64)
{
    WARPC_SHARED int lock, count;
    if (t == 0)
        lock = count = 0;
    warpc_barrier();
    while (warpc_atomic_compare_exchange(&lock, 0, 1))
        continue;
    warpc_fence_block();
    count++;
    warpc_fence_block();
    warpc_atomic_exchange(&lock, 0);
}

KERNEL_SCENE(tree_summed_from_the_leaves, 2, 16)
{
    int *sums = ints, *visits = ints + 64, node = 32 + (int)warpc_global_id(0);
    sums[node] = 1;
    while ((node /= 2)) {
        warpc_fence();
        if (warpc_atomic_add(&visits[node], 1) == 0)
            return;
        warpc_fence();
        sums[node] = sums[2 * node] + sums[(2 * node) + 1];
    }
    assert(sums[1] == 32);
}

KERNEL_SCENE(swap_loop_from_a_plain_read, 2, 32)
{
    int old = *ints, assumed;
    do {
        assumed = old;
        old = warpc_atomic_compare_exchange(ints, assumed, assumed + 2);
    } while (old != assumed);
}

static int bits_of(float value)
{
    int bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL_SCENE(swap_loop_for_a_float, 2, 32)
{
    float old = *(float *)ints;
    for (int seen; (seen = warpc_atomic_compare_exchange(ints, bits_of(old), bits_of(old + 1))) !=
                   bits_of(old);)
        memcpy(&old, &seen, sizeof old);
}

KERNEL_SCENE(hash_table, 2, 32)
{
    int *keys = ints, *counts = ints + 50;
    const int key = 1 + (t % 20);
    for (int slot = key * key % 50;; slot = (slot + 1) % 50) {
        const int old = warpc_atomic_compare_exchange(&keys[slot], 0, key);
        if (old == 0 || old == key) {
            warpc_atomic_add(&counts[slot], 1);
            return;
        }
    }
}

KERNEL_SCENE(queue_of_work, 3, 8)
{
    for (int item; (item = warpc_atomic_add(ints, 1)) < 90;)
        ints[1 + item] += item;
}

KERNEL_SCENE(volatile_flag_ends_a_search, 4, 32)
{
    volatile int *found = ints;
    for (int i = 0; i < 4 && !*found; i++)
        if (warpc_global_id(0) + i == 70)
            *found = 1 + t;
}

KERNEL_SCENE(long_search_that_polls, 1, 1)
{
    for (int i = 0; i < 20000000 && !*(volatile int *)ints; i++)
        continue;
}

KERNEL_SCENE(red_cells_from_black, 2, 24)
{
    const size_t i = 1 + (2 * warpc_global_id(0));
    ints[i] = ints[i - 1] + ints[i + 1] + 1;
}

/* Within a block */

KERNEL_SCENE(two_buffers_and_one_barrier, 1, 64)
{
    WARPC_SHARED int sums[2][64];
    int from = 0;
    sums[0][t] = 1;
    for (int step = 1; step < 64; step *= 2, from ^= 1) {
        warpc_barrier();
        sums[!from][t] = sums[from][t] + (t >= step ? sums[from][t - step] : 0);
    }
    assert(sums[from][t] == t + 1);
}

KERNEL_SCENE(threads_retire_from_a_reduction, 1, 64)
{
    WARPC_SHARED int sums[64];
    sums[t] = 1;
    for (int step = 32; step; step /= 2) {
        warpc_barrier();
        if (t >= step)
            return;
        sums[t] += sums[t + step];
    }
    *ints = sums[0];
}

KERNEL_SCENE(border_threads_write_and_return, 1, 64)
{
    WARPC_SHARED int tile[64];
    tile[t] = t;
    if (t == 0 || t == 63) {
        ints[t] = 0;
        return;
    }
    warpc_barrier();
    ints[t] = tile[t - 1] + tile[t + 1];
}

static int block_sum(int value)
{
    WARPC_SHARED int sums[2];
    value = warpc_reduce_add(value);
    warpc_barrier();
    if (warpc_lane_id() == 0)
        sums[warpc_thread_id(0) / 32] = value;
    warpc_barrier();
    return sums[0] + sums[1];
}

KERNEL_SCENE(barriers_in_some_blocks, 3, 64)
{
    int sum = 1;
    for (unsigned i = 0; i < warpc_block_id(0); i++)
        sum = block_sum(sum);
    if (t == 0)
        ints[warpc_block_id(0)] = sum;
}

KERNEL_SCENE(until_nothing_changes, 1, 64)
{
    WARPC_SHARED int changed;
    for (bool again = true; again;) {
        if (t == 0)
            changed = 0;
        warpc_barrier();
        if (ints[t] < t % 3)
            ints[t]++, changed = 1;
        warpc_barrier();
        again = changed;
        warpc_barrier();
    }
}

KERNEL_SCENE(bitonic_sort, 1, 64)
{
    ints[t] = t * 37 % 64;
    for (int size = 2; size <= 64; size *= 2)
        for (int step = size / 2; step; step /= 2) {
            warpc_barrier();
            const int other = t ^ step;
            if (other > t && (ints[t] > ints[other]) == !(t & size)) {
                const int kept = ints[t];
                ints[t] = ints[other];
                ints[other] = kept;
            }
        }
    warpc_barrier();
    assert(ints[t] == t);
}

KERNEL_SCENE(shared_memory_changes_its_type, 1, 16)
{
    double *reals = warpc_dynamic_shared();
    reals[t] = t;
    warpc_barrier();
    const double other = reals[15 - t];
    warpc_barrier();
    ((char *)reals)[t] = (char)other;
    warpc_barrier();
    ints[t] = ((short *)reals)[t / 2];
}

KERNEL_SCENE(rows_walked_as_one_array, 1, 64)
{
    WARPC_SHARED int tile[8][8];
    (&tile[0][0])[t] = t;
    warpc_barrier();
    const int *end = &tile[t / 8][8];
    ints[t] = end[-1] + ((int *)tile)[63 - t];
}

/* Within a warp */

KERNEL_SCENE(volatile_reduction_with_warp_barriers, 1, 32)
{
    WARPC_SHARED volatile int sums[64];
    int sum = sums[t] = 1;
    sums[t + 32] = 0;
    for (int step = 16; step; step /= 2) {
        warpc_warp_barrier();
        sum += sums[t + step];
        warpc_warp_barrier();
        sums[t] = sum;
    }
    assert(t || sum == 32);
}

KERNEL_SCENE(warps_pass_on_a_count, 1, 96)
{
    WARPC_SHARED volatile int counts[4];
    if (t < 4)
        counts[t] = t == 0;
    warpc_barrier();
    if (t % 32)
        return;
    int count;
    while (!(count = counts[t / 32]))
        continue;
    counts[(t / 32) + 1] = count + 1;
}

KERNEL_SCENE(absent_lanes_left_out, 1, 20)
{
    double sum = 1;
    int count = 1;
    for (int step = 16; step; step /= 2) {
        const double other = warpc_shuffle_down(sum, step);
        if (t + step < 20)
            sum += other;
        count += warpc_shuffle_down(count, step) * (t + step < 20);
    }
    ints[t] = (int)sum + count;
}

KERNEL_SCENE(only_lane_zero_has_the_sum, 1, 16)
{
    int sum = 1;
    for (int step = 8; step; step /= 2)
        sum += warpc_shuffle_down(sum, step);
    if (t == 0)
        *ints = sum;
}

KERNEL_SCENE(first_warp_finishes, 1, 96)
{
    ints[t] = 1;
    warpc_barrier();
    if (t < 32)
        ints[t] = warpc_scan_add(ints[t] + ints[t + 32] + ints[t + 64]);
    warpc_barrier();
    assert(ints[31] == 96);
}

KERNEL_SCENE(one_atomic_for_each_warp, 2, 40)
{
    const uint64_t keepers = warpc_ballot(t % 3 == 0);
    int start = 0;
    if (warpc_lane_id() == 0)
        start = warpc_atomic_add(ints, __builtin_popcountll(keepers));
    start = warpc_shuffle(start, 0);
    if (t % 3 == 0)
        ints[1 + start + __builtin_popcountll(keepers & ((1ULL << warpc_lane_id()) - 1))] = t;
}

KERNEL_SCENE(all_read_and_one_writes_the_sum, 1, 32)
{
    const int sum = warpc_reduce_add(ints[t] + 1);
    if (t == 0)
        ints[5] = sum;
}

/* Structs */

struct hit {
    bool is_found;
    double distance; /* only if it is found */
    short face;
    unsigned inside : 1, material : 9;
};

struct pair {
    char tag;
    int value;
};

__attribute__((noinline)) static int value_of(struct pair pair)
{
    return pair.tag ? pair.value : 0;
}

KERNEL_SCENE(unset_members_are_copied_but_not_used, 1, 8)
{
    WARPC_SHARED struct hit hits[8], copies[8];
    hits[t].is_found = t % 2;
    hits[t].material = 5;
    if (t % 2)
        hits[t].distance = t;
    warpc_barrier();
    const struct hit hit = hits[7 - t];
    memcpy(&copies[t], &hit, sizeof hit);
    ints[t] = (hit.is_found ? (int)hit.distance : 0) + (int)hit.material + copies[t].is_found;
}

KERNEL_SCENE(small_structs_go_in_registers, 1, 32)
{
    WARPC_SHARED struct pair pairs[32];
    pairs[t].tag = (char)(t % 2);
    if (t % 2)
        pairs[t].value = t;
    const struct pair own = pairs[t];
    ints[t] = value_of(pairs[t]) + value_of(own) + value_of(warpc_shuffle_xor(own, 1));
}

KERNEL_SCENE(each_thread_has_a_member, 1, 3)
{
    struct hit *hit = (struct hit *)ints;
    if (t == 0)
        hit->is_found = true;
    else if (t == 1)
        hit->face = 2;
    else
        hit->material = 3;
}

KERNEL_SCENE(packed_records, 1, 16)
{
    struct __attribute__((packed)) record {
        char tag;
        int value;
    } *records = (void *)ints;
    records[t].value = t;
    int value;
    memcpy(&value, (char *)&records[t] + 1, sizeof value);
    assert(value == t);
}

KERNEL_SCENE(array_that_ends_a_struct, 1, 16)
{
    struct {
        int count, items[1];
    } *list = (void *)ints;
    list->items[t] = t;
}
