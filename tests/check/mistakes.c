// Mistakes that people make in whole kernels. idioms.c has their sound relatives.
// RUN: %{scenes} -O2
#include "Inputs/scenes.h"

#include <stdatomic.h>

/* NOLINTBEGIN(clang-analyzer-*): these faults are the point. */

/* Tiles */

KERNEL_SCENE(halo_of_one_cell, 1, 32)
{
    WARPC_SHARED int tile[33];
    tile[t + 1] = ints[t + 1];
    if (t == 0)
        tile[0] = ints[0];
    warpc_barrier();
    // halo_of_one_cell: error: out-of-bounds access in shared memory
    ints[64 + t] = tile[t] + tile[t + 2];
}

KERNEL_SCENE(halo_never_loaded, 1, 32)
{
    WARPC_SHARED int tile[34];
    tile[t + 1] = ints[t + 1];
    if (t == 0)
        tile[0] = ints[0];
    warpc_barrier();
    // halo_never_loaded: error: uninitialised read in shared memory
    ints[64 + t] = tile[t] + tile[t + 2];
}

KERNEL_SCENE(no_second_barrier, 1, 32)
{
    WARPC_SHARED int tile[32];
    int sum = 0;
    for (int start = 0; start < 64; start += 32) {
        // no_second_barrier: error: data race in shared memory
        tile[t] = ints[start + t];
        warpc_barrier();
        for (int i = 0; i < 32; i++)
            sum += tile[i];
    }
    ints[64 + t] = sum;
}

KERNEL_SCENE(scan_in_place, 1, 64)
{
    WARPC_SHARED int sums[64];
    sums[t] = 1;
    for (int step = 1; step < 64; step *= 2) {
        warpc_barrier();
        // scan_in_place: error: data race in shared memory
        if (t >= step)
            sums[t] += sums[t - step];
    }
}

KERNEL_SCENE(tail_of_the_tile_unwritten, 1, 64)
{
    WARPC_SHARED int sums[64];
    if (t < 50)
        sums[t] = ints[t];
    for (int step = 32; step; step /= 2) {
        warpc_barrier();
        // tail_of_the_tile_unwritten: error: uninitialised read in shared memory
        if (t < step)
            sums[t] += sums[t + step];
    }
}

KERNEL_SCENE(barrier_for_the_active_only, 1, 64)
{
    WARPC_SHARED int sums[64];
    sums[t] = 1;
    warpc_barrier();
    for (int step = 32; step; step /= 2)
        if (t < step) {
            sums[t] += sums[t + step];
            // barrier_for_the_active_only: mistakes.c:[[@LINE+1]]: error: barrier that some threads
            warpc_barrier();
        }
    ints[t] = t ? 0 : sums[0];
}

KERNEL_SCENE(barrier_in_a_strided_loop, 1, 64)
{
    WARPC_SHARED int tile[64];
    for (int i = t; i < INTS; i += 64) {
        tile[t] = ints[i];
        // barrier_in_a_strided_loop: error: threads of a block wait at different barriers
        warpc_barrier();
    }
    warpc_barrier();
    ints[t] = tile[63 - t];
}

KERNEL_SCENE(flag_reset_too_soon, 1, 64)
{
    WARPC_SHARED int changed;
    do {
        // flag_reset_too_soon: error: data race in shared memory
        if (t == 0)
            changed = 0;
        warpc_barrier();
        if (ints[t] < 2)
            ints[t]++, changed = 1;
        warpc_barrier();
    } while (changed);
}

KERNEL_SCENE(bins_beyond_the_block, 1, 32)
{
    WARPC_SHARED int bins[64];
    bins[t] = 0;
    warpc_barrier();
    // bins_beyond_the_block: error: uninitialised read in shared memory
    warpc_atomic_add(&bins[2 * t], 1);
}

KERNEL_SCENE(dynamic_arrays_overlap, 1, 16)
{
    int *keys = warpc_dynamic_shared(), *values = (int *)((char *)keys + 16);
    keys[t] = t;
    // dynamic_arrays_overlap: error: data race in shared memory
    values[t] = -t;
}

KERNEL_SCENE(doubles_after_an_odd_count, 1, 3)
{
    int *keys = warpc_dynamic_shared();
    // doubles_after_an_odd_count: error: misaligned access in shared memory
    ((double *)(keys + 3))[t] = t;
}

WARPC_KERNEL static void transpose(int *ints)
{
    WARPC_SHARED int tile[8][8];
    const unsigned x = warpc_thread_id(0), y = warpc_thread_id(1);
    tile[y][x] = ints[(8 * y) + x];
    warpc_warp_barrier();
    // transposed_across_warps: error: data race in shared memory
    // transposed_across_warps-NEXT: thread ({{[0-7]}}, {{[0-7]}}, 0)
    ints[(8 * y) + x] = tile[x][y];
}

SCENE(transposed_across_warps)
{
    must(warpc_launch(transpose, WARPC_CONFIG(.grid = {1}, .block = {8, 8}), zeros()));
}

WARPC_KERNEL static void number_cells(int *ints)
{
    // depth_forgotten: error: data race in device memory
    // depth_forgotten-NEXT: block (0, 0, 0), thread (0, 0, 1)
    ints[(4 * warpc_global_id(1)) + warpc_global_id(0)] = (int)warpc_global_id(2);
}

SCENE(depth_forgotten)
{
    must(warpc_launch(number_cells, WARPC_CONFIG(.grid = {2, 2}, .block = {2, 2, 2}), zeros()));
}

/* Warps */

KERNEL_SCENE(volatile_warp_reduction, 1, 32)
{
    WARPC_SHARED volatile int sums[64];
    sums[t] = sums[t + 32] = 1;
    warpc_barrier();
    // volatile_warp_reduction: error: data race in shared memory
    for (int step = 32; step; step /= 2)
        sums[t] += sums[t + step];
    if (t == 0)
        *ints = sums[0];
}

KERNEL_SCENE(volatile_warp_maximum, 1, 32)
{
    WARPC_SHARED volatile int most[32];
    most[t] = t;
    warpc_barrier();
    for (int step = 16; t < step; step /= 2) {
        // volatile_warp_maximum: error: data race in shared memory
        const int other = most[t + step];
        if (other > most[t])
            most[t] = other;
    }
}

KERNEL_SCENE(one_warp_barrier_a_step, 1, 32)
{
    WARPC_SHARED int sums[64];
    sums[t] = sums[t + 32] = 1;
    for (int step = 16; step; step /= 2) {
        warpc_warp_barrier();
        // one_warp_barrier_a_step: error: data race in shared memory
        sums[t] += sums[t + step];
    }
}

KERNEL_SCENE(vote_taken_for_a_barrier, 1, 32)
{
    ints[t] = t;
    // vote_taken_for_a_barrier: error: data race
    // vote_taken_for_a_barrier: add warpc_warp_barrier()
    if (warpc_any(t))
        ints[32 + t] = ints[31 - t];
}

KERNEL_SCENE(sum_after_an_early_return, 1, 32)
{
    if (t >= 20)
        return;
    double sum = ints[t];
    for (int step = 16; step; step /= 2)
        // sum_after_an_early_return: mistakes.c:[[@LINE+2]]: error: warp operation that some lanes
        // sum_after_an_early_return: which has returned
        sum += warpc_shuffle_down(sum, step);
    // sum_after_an_early_return: mistakes.c:[[@LINE+2]]: note: the value is used here
    if (t == 0)
        ints[99] = (int)sum;
}

KERNEL_SCENE(sum_in_a_partial_warp, 1, 48)
{
    int sum = ints[t];
    // sum_in_a_partial_warp: which its partial warp lacks
    for (int step = 16; step; step /= 2)
        sum += warpc_shuffle_xor(sum, step);
    if (t % 32 == 0)
        warpc_atomic_add(&ints[99], sum);
}

KERNEL_SCENE(more_partial_sums_than_warps, 1, 64)
{
    WARPC_SHARED int sums[32];
    const int sum = warpc_reduce_add(ints[t]);
    if (t % 32 == 0)
        sums[t / 32] = sum;
    warpc_barrier();
    // more_partial_sums_than_warps: error: uninitialised read in shared memory
    if (t < 32)
        ints[t] = warpc_reduce_add(sums[t]);
}

/* Blocks */

KERNEL_SCENE(barrier_taken_for_the_grid, 2, 32)
{
    ints[warpc_global_id(0)] = t + 1;
    warpc_fence();
    warpc_barrier();
    // barrier_taken_for_the_grid: error: data race in device memory
    if (warpc_global_id(0) == 63)
        ints[99] = ints[0];
}

KERNEL_SCENE(first_thread_clears_the_total, 2, 32)
{
    if (warpc_global_id(0) == 0)
        *ints = 0;
    warpc_barrier();
    // first_thread_clears_the_total: error: data race in device memory
    warpc_atomic_add(ints, 1);
}

KERNEL_SCENE(maximum_by_test_and_store, 2, 1)
{
    // maximum_by_test_and_store: error: data race in device memory
    if (*ints < 5 - (int)warpc_block_id(0))
        *ints = 5 - (int)warpc_block_id(0);
}

KERNEL_SCENE(volatile_counter, 2, 1)
{
    // volatile_counter: error: data race in device memory
    ++*(volatile int *)ints;
}

KERNEL_SCENE(stride_of_one_block, 2, 32)
{
    // stride_of_one_block: error: data race in device memory
    for (size_t i = warpc_global_id(0); i < INTS; i += warpc_block_size(0))
        ints[i] += 1;
}

KERNEL_SCENE(last_block_without_a_fence, 3, 1)
{
    ints[1 + warpc_block_id(0)] = 1;
    // last_block_without_a_fence: error: data race in device memory
    if (warpc_atomic_add(ints, 1) == 2)
        ints[9] = ints[1] + ints[2] + ints[3];
}

KERNEL_SCENE(lock_without_an_acquire, 2, 1)
{
    while (warpc_atomic_compare_exchange(ints, 0, 1))
        continue;
    // lock_without_an_acquire: error: data race in device memory
    // lock_without_an_acquire: add warpc_fence() after it
    ints[1]++;
    warpc_fence();
    warpc_atomic_exchange(ints, 0);
}

KERNEL_SCENE(signal_before_the_block_is_done, 2, 32)
{
    ints[1 + warpc_global_id(0)] = 1;
    warpc_fence();
    // signal_before_the_block_is_done: error: data race in device memory
    if (t == 0 && warpc_atomic_add(ints, 1) == 1) {
        warpc_fence();
        ints[99] = ints[20];
    }
}

KERNEL_SCENE(fence_before_the_write, 2, 32)
{
    warpc_fence();
    ints[1 + warpc_global_id(0)] = 1;
    warpc_barrier();
    // fence_before_the_write: error: data race in device memory
    if (t == 0 && warpc_atomic_add(ints, 1) == 1) {
        warpc_fence();
        ints[99] = ints[20];
    }
}

KERNEL_SCENE(barrier_for_the_grid, 2, 1)
{
    warpc_atomic_add(ints, 1);
    // barrier_for_the_grid: mistakes.c:[[@LINE+1]]: error: endless wait
    while (warpc_atomic_add(ints, 0) < 2)
        continue;
}

KERNEL_SCENE(neighbouring_bit_fields, 1, 2)
{
    struct {
        unsigned low : 4, high : 4;
    } *both = (void *)ints;
    // neighbouring_bit_fields: error: data race in device memory
    if (t)
        both->low = 1;
    else
        both->high = 1;
}

/* Layout */

typedef int quad __attribute__((vector_size(16)));

KERNEL_SCENE(vector_at_any_offset, 1, 2)
{
    // vector_at_any_offset: error: misaligned access in device memory
    *(quad *)(ints + (5 * t)) = (quad){1, 2, 3, 4};
}

struct particle {
    char kind;
    double mass;
    int cell;
};

KERNEL_SCENE(size_without_padding, 1, INTS * sizeof(int) / 13)
{
    // size_without_padding: error: out-of-bounds access in device memory
    ((struct particle *)ints)[t] = (struct particle){1, 2, 3};
}

KERNEL_SCENE(member_never_set, 1, 1)
{
    WARPC_SHARED struct particle particles[2];
    particles[t].kind = 1;
    particles[t].mass = 2;
    // member_never_set: mistakes.c:[[@LINE+2]]: error: uninitialised read in shared memory
    // member_never_set: reads 4 bytes at offset 16 of 'particles'
    const struct particle own = particles[t];
    // member_never_set: mistakes.c:[[@LINE+1]]: note: the value is used here
    ints[t] = own.cell + own.kind;
}

KERNEL_SCENE(half_of_a_word_set, 1, 1)
{
    WARPC_SHARED long total;
    memset(&total, 0, sizeof(int));
    // half_of_a_word_set: error: uninitialised read in shared memory
    total += t;
}

/* The host */

struct list {
    int *items;
};

WARPC_KERNEL static void clear_list(const struct list *list)
{
    // shallow_copy: error: host memory used in a kernel
    // stale_pointer: error: use after free
    list->items[warpc_thread_id(0)] = 0;
}

static struct list *list_of(int *items)
{
    struct list *list = warpc_alloc(sizeof *list);
    must(warpc_copy(list, &(struct list){items}, sizeof *list));
    return list;
}

SCENE(shallow_copy)
{
    static int items[8];
    LAUNCH(clear_list, 1, 8, list_of(items));
}

SCENE(stale_pointer)
{
    int *items = zeros();
    const struct list *list = list_of(items);
    warpc_free(items);
    LAUNCH(clear_list, 1, 8, list);
}

WARPC_KERNEL static void accumulate(int *ints)
{
    // count_taken_for_bytes: error: uninitialised read in device memory
    // count_taken_for_bytes: offset 8 of
    ints[warpc_thread_id(0)] += 1;
}

SCENE(count_taken_for_bytes)
{
    int *ints = warpc_alloc(10 * sizeof *ints);
    must(warpc_fill(ints, 0, 10));
    LAUNCH(accumulate, 1, 10, ints);
}

KERNEL_SCENE(index_wraps_below_zero, 1, 8)
{
    // index_wraps_below_zero: error: out-of-bounds access
    // index_wraps_below_zero: offset 17179869180 of allocation 1
    ints[8 + t] = ints[warpc_thread_id(0) - 1];
}

/* NOLINTEND(clang-analyzer-*) */
