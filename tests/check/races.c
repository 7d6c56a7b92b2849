// Data races, and the synchronisation that makes the same accesses sound.
// RUN: %{scenes}
#include "Inputs/scenes.h"

#include <stdatomic.h>

KERNEL_SCENE(read_runs_first, 1, 64)
{
    WARPC_SHARED int cells[64];
    // read_runs_first: races.c:[[@LINE+6]]: error: data race in shared memory
    // read_runs_first-NEXT: kernel 'read_runs_first', block (0, 0, 0), thread (1, 0, 0)
    // read_runs_first-NEXT: writes 4 bytes at offset 4 of 'cells' (256 bytes of shared memory)
    // read_runs_first-NEXT: races.c:[[@LINE+4]]: note: nothing orders it with this access
    // read_runs_first-NEXT: kernel 'read_runs_first', block (0, 0, 0), thread (0, 0, 0)
    // read_runs_first-NEXT: reads the same memory
    cells[t] = t;
    ints[t] = cells[(t + 1) % 64];
}

/* On the CPU this gives the right answer. */
KERNEL_SCENE(write_runs_first, 1, 64)
{
    WARPC_SHARED int cell;
    // write_runs_first: races.c:[[@LINE+4]]: error: data race in shared memory
    // write_runs_first: races.c:[[@LINE+2]]: note
    if (t == 0)
        cell = 1;
    ints[t] = cell;
}

KERNEL_SCENE(between_blocks, 2, 1)
{
    // between_blocks: error: data race in device memory
    // between_blocks-NEXT: block (1, 0, 0)
    // between_blocks: note
    // between_blocks-NEXT: block (0, 0, 0)
    warpc_barrier();
    ints[0]++;
    warpc_barrier();
}

KERNEL_SCENE(last_reader_writes, 1, 64)
{
    ints[t + 1] = ints[0];
    // last_reader_writes: races.c:[[@LINE+2]]: error: data race
    if (t == 63)
        ints[0] = 1;
}

KERNEL_SCENE(warp_barrier_between_warps, 1, 64)
{
    ints[t + 1] = ints[0];
    warpc_warp_barrier();
    // warp_barrier_between_warps: error: data race
    if (t == 0)
        ints[0] = 1;
}

KERNEL_SCENE(warp_barrier_within_a_warp, 1, 64)
{
    ints[t] = t;
    warpc_warp_barrier();
    const int other = ints[t ^ 31];
    warpc_warp_barrier();
    ints[t] = other;
}

KERNEL_SCENE(shuffle_between_groups, 1, 32)
{
    const int other = warpc_shuffle_xor(t + ints[t], 1, 8);
    // shuffle_between_groups: error: data race
    ints[other ^ 8] = 1;
}

KERNEL_SCENE(shuffle_within_a_group, 1, 32)
{
    ints[warpc_shuffle_xor(t + ints[t], 7, 8)] = 1;
}

KERNEL_SCENE(atomic_and_plain, 1, 2)
{
    warpc_atomic_add(ints, 1);
    // atomic_and_plain: error: data race
    // atomic_and_plain: atomically writes
    if (t == 1)
        ints[1] = ints[0];
}

KERNEL_SCENE(first_thread_clears_a_counter, 1, 8)
{
    WARPC_SHARED atomic_int count;
    if (t == 0)
        atomic_init(&count, 0);
    // first_thread_clears_a_counter: races.c:[[@LINE+1]]: error: data race
    count++;
}

KERNEL_SCENE(last_thread_clears_a_counter, 1, 8)
{
    WARPC_SHARED int count;
    warpc_atomic_add(&count, 1);
    // last_thread_clears_a_counter: races.c:[[@LINE+2]]: error: data race
    if (t == 7)
        count = 0;
}

KERNEL_SCENE(neighbouring_bytes, 2, 64)
{
    if (warpc_global_id(0) == 0)
        ints[99] = 1;
    ((char *)ints)[warpc_global_id(0)]++;
}

KERNEL_SCENE(a_byte_of_a_word, 1, 2)
{
    // a_byte_of_a_word: writes 1 byte at offset 3
    if (t == 0)
        ints[0] = 1;
    else
        ((char *)ints)[3] = 2;
}

KERNEL_SCENE(all_write_one_value, 2, 64)
{
    ints[0] = 1;
}

/* Fences */

static void hand_over(int *ints, void (*fence)(void))
{
    if (warpc_block_id(0) == 0) {
        ints[1] = 1;
        fence();
        warpc_atomic_exchange(ints, 1);
    } else {
        while (!warpc_atomic_or(ints, 0))
            continue;
        fence();
        // no_fence: races.c:[[@LINE+2]]: error: data race
        // block_fence: races.c:[[@LINE+1]]: error: data race
        ints[2] = ints[1];
    }
}

static void no_fence_at_all(void)
{
}

static void fence_for_block(void)
{
    warpc_fence_block();
}

static void fence_for_device(void)
{
    warpc_fence();
}

KERNEL_SCENE(no_fence, 2, 1)
{
    hand_over(ints, no_fence_at_all);
}

KERNEL_SCENE(block_fence, 2, 1)
{
    hand_over(ints, fence_for_block);
}

KERNEL_SCENE(device_fence, 2, 1)
{
    hand_over(ints, fence_for_device);
}

KERNEL_SCENE(all_fence_and_one_signals, 3, 32)
{
    WARPC_SHARED int finished;
    ints[1 + warpc_global_id(0)] = t;
    warpc_fence();
    warpc_barrier();
    if (t == 0)
        finished = warpc_atomic_add(ints, 1);
    warpc_barrier();
    if (finished == 2)
        warpc_atomic_add(&ints[99], ints[1 + (t ^ 1)] + ints[33 + t]);
}

KERNEL_SCENE(write_after_the_release, 2, 40)
{
    atomic_int *lock = (atomic_int *)ints;
    while (atomic_exchange(lock, 1))
        continue;
    ints[1]++;
    atomic_store(lock, 0);
    // write_after_the_release: races.c:[[@LINE+1]]: error: data race
    ints[2]++;
}

/* Streams */

WARPC_KERNEL static void increment(int *ints)
{
    // two_streams: races.c:[[@LINE+3]]: error: data race in device memory
    // two_streams: races.c:[[@LINE+2]]: note: nothing orders it with this access, on another stream
    // fill_on_another_stream: a copy or fill
    ints[warpc_thread_id(0)]++;
}

static warpc_stream increment_on_a_new_stream(int *ints, warpc_event after)
{
    warpc_stream stream;
    must(warpc_stream_create(&stream));
    if (after)
        must(warpc_stream_wait(stream, after));
    must(warpc_launch(increment, WARPC_CONFIG(.grid = {1}, .block = {8}, .stream = stream), ints));
    return stream;
}

SCENE(two_streams)
{
    int *ints = zeros();
    increment_on_a_new_stream(ints, NULL);
    increment_on_a_new_stream(ints, NULL);
}

SCENE(fill_on_another_stream)
{
    int *ints = zeros();
    warpc_stream stream;
    must(warpc_stream_create(&stream));
    must(warpc_fill_async(ints, 1, sizeof *ints, stream));
    increment_on_a_new_stream(ints, NULL);
}

SCENE(events_waits_and_the_default_stream_order_launches)
{
    int *ints = zeros();
    warpc_event event;
    must(warpc_event_create(&event));
    increment_on_a_new_stream(ints + 8, NULL);
    must(warpc_event_record(event, increment_on_a_new_stream(ints, NULL)));
    must(warpc_stream_sync(increment_on_a_new_stream(ints, event)));
    must(warpc_event_record(event, increment_on_a_new_stream(ints, NULL)));
    must(warpc_event_sync(event));
    increment_on_a_new_stream(ints, NULL);
    LAUNCH(increment, 1, 16, ints);
    increment_on_a_new_stream(ints, NULL);
}
