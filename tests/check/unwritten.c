// Reads of memory that nothing wrote.
// RUN: %{scenes}
#include "Inputs/scenes.h"

WARPC_KERNEL static void copy(int *to, const int *from)
{
    // fresh: unwritten.c:[[@LINE+6]]: error: uninitialised read in device memory
    // fresh-NEXT: kernel 'copy', block (0, 0, 0), thread (0, 0, 0)
    // fresh-NEXT: reads 4 bytes at offset 0 of allocation 1
    // half_filled: thread (5, 0, 0)
    // half_filled-NEXT: offset 20 of allocation 1
    // copied: offset 20 of allocation 2
    to[warpc_thread_id(0)] = from[warpc_thread_id(0)];
}

static int *half_filled(void)
{
    int *ints = warpc_alloc(10 * sizeof *ints);
    must(warpc_fill(ints, 0, 5 * sizeof *ints));
    return ints;
}

SCENE(fresh)
{
    const int *from = warpc_alloc(10 * sizeof *from);
    LAUNCH(copy, 1, 10, zeros(), from);
}

SCENE(half_filled)
{
    const int *from = half_filled();
    LAUNCH(copy, 1, 10, zeros(), from);
}

SCENE(copied)
{
    const int *first = half_filled();
    int *second = warpc_alloc(10 * sizeof *second);
    must(warpc_copy(second, first, 10 * sizeof *second));
    LAUNCH(copy, 1, 10, zeros(), second);
}

KERNEL_SCENE(left_by_an_earlier_block, 2, 1)
{
    WARPC_SHARED int cell;
    if (warpc_block_id(0) == 0)
        cell = 1;
    // left_by_an_earlier_block: unwritten.c:[[@LINE+3]]: error: uninitialised read in shared memory
    // left_by_an_earlier_block-NEXT: block (1, 0, 0)
    // left_by_an_earlier_block-NEXT: offset 0 of 'cell'
    ints[warpc_block_id(0)] = cell;
}

KERNEL_SCENE(counter, 1, 8)
{
    WARPC_SHARED int count;
    // counter: unwritten.c:[[@LINE+1]]: error: uninitialised read in shared memory
    warpc_atomic_add(&count, 1);
}

KERNEL_SCENE(endless_wait, 1, 1)
{
    WARPC_SHARED volatile int flag;
    // endless_wait: unwritten.c:[[@LINE+1]]: error: uninitialised read in shared memory
    while (flag != 12345)
        continue;
}

struct padded {
    char tag;
    int value;
    unsigned low : 3, high : 5;
};

KERNEL_SCENE(padding_and_bit_fields_are_no_fault, 1, 1)
{
    WARPC_SHARED struct padded first, second;
    first.tag = 1;
    first.value = 2;
    first.low = 3;
    const struct padded passed = first;
    second = passed;
    ints[0] = second.value + (int)second.low;
}

KERNEL_SCENE(loaded_early_and_not_used, 1, 8)
{
    WARPC_SHARED int cells[9];
    cells[t] = t;
    warpc_barrier();
    const int next = cells[t + 1];
    ints[t] = t < 7 ? next : 0;
    if (t < 7)
        ints[10 + t] = 2 * next;
}

__attribute__((noinline)) static int twice(int value)
{
    return 2 * value;
}

KERNEL_SCENE(loaded_early_and_passed_on, 1, 8)
{
    WARPC_SHARED int cells[9];
    cells[t] = t;
    warpc_barrier();
    // loaded_early_and_passed_on: unwritten.c:[[@LINE+3]]: error: uninitialised read
    // loaded_early_and_passed_on-NEXT: thread (7, 0, 0)
    // loaded_early_and_passed_on: unwritten.c:[[@LINE+3]]: note: the value is used here
    const int next = cells[t + 1];
    if (t > 2)
        ints[t] = twice(next | 1);
}
