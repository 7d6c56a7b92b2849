// Accesses that miss their object, its life or its side of the machine.
// RUN: %{scenes}
// RUN: %{scenes} -O2 -g
#include "Inputs/scenes.h"

#include <math.h>

/* NOLINTBEGIN(clang-analyzer-*): these faults are the point. */

KERNEL_SCENE(past_the_end, 2, 64)
{
    // past_the_end: memory.c:[[@LINE+4]]: error: out-of-bounds access in device memory
    // past_the_end-NEXT: kernel 'past_the_end', block (1, 0, 0), thread (36, 0, 0)
    // past_the_end-NEXT: writes 4 bytes at offset 400 of allocation 1 (400 bytes of device memory)
    // past_the_end-SAME: which argument 'ints' points into
    ints[warpc_global_id(0)] = 1;
}

KERNEL_SCENE(far_before_the_start, 1, 1)
{
    // far_before_the_start: reads 4 bytes at offset -400000000 of allocation 1
    ints[0] = ints[t - 100000000];
}

KERNEL_SCENE(misaligned, 1, 1)
{
    // misaligned: memory.c:[[@LINE+2]]: error: misaligned access in device memory
    // misaligned: offset 2 of allocation 1
    *(int *)((char *)ints + 2) = 1;
}

KERNEL_SCENE(into_another_shared_array, 1, 8)
{
    WARPC_SHARED int first[8], second[1000];
    second[t] = 0;
    // into_another_shared_array: memory.c:[[@LINE+2]]: error: out-of-bounds access in shared memory
    // into_another_shared_array: offset 400 of 'first' (32 bytes of shared memory)
    first[t + 100] = second[t];
    ints[t] = first[t];
}

KERNEL_SCENE(past_dynamic_shared, 1, 33)
{
    // past_dynamic_shared: offset 128 of warpc_dynamic_shared() (128 bytes of shared memory)
    ((int *)warpc_dynamic_shared())[t] = 1;
}

KERNEL_SCENE(past_a_private_array, 1, 8)
{
    int own[4] = {1, 2, 3, 4};
    // past_a_private_array: memory.c:[[@LINE+3]]: error: out-of-bounds access in private memory
    // past_a_private_array-NEXT: thread (4, 0, 0)
    // past_a_private_array-NEXT: reads 4 bytes at offset 16 of 'own' (16 bytes of private memory)
    ints[t] = own[t];
}

KERNEL_SCENE(misaligned_in_private_memory, 1, 1)
{
    int own[4] = {1, 2, 3, 4};
    const char *bytes = (const char *)own;
    // misaligned_in_private_memory: error: misaligned access in private memory
    ints[t] = *(const int *)(bytes + t + 1);
}

static void set(int *array, int index)
{
    // private_in_a_callee: memory.c:[[@LINE+2]]: error: out-of-bounds access in private memory
    // private_in_a_callee: offset 16 of 'small'
    array[index] = 1;
}

KERNEL_SCENE(private_in_a_callee, 1, 8)
{
    int large[100], small[4];
    set(large, t);
    set(small, t);
}

static void point_at_a_local(int **pointer)
{
    int local = 1;
    *pointer = &local;
}

KERNEL_SCENE(after_return, 1, 1)
{
    int *pointer;
    point_at_a_local(&pointer);
    // after_return: memory.c:[[@LINE+1]]: error: use of a local variable after its function
    ints[0] = *pointer;
}

WARPC_DEVICE int table[10];

KERNEL_SCENE(past_a_variable, 1, 11)
{
    // past_a_variable: offset 40 of 'table' (40 bytes of device memory)
    table[t] = t;
}

KERNEL_SCENE(past_a_constant, 1, 4)
{
    static const int primes[] = {2, 3, 5};
    // past_a_constant: offset 12 of 'primes' (12 bytes of constant memory)
    ints[t] = primes[t];
}

KERNEL_SCENE(long_copy, 1, 1)
{
    // long_copy: writes 44 bytes at offset 360 of allocation 1
    memcpy(ints + 90, ints, 11 * sizeof *ints);
}

KERNEL_SCENE(result_of_maths, 1, 1)
{
    // result_of_maths: writes 4 bytes at offset 400 of allocation 1
    ints[0] = (int)frexpf((float)t, &ints[INTS]);
}

WARPC_KERNEL static void increment(int *pointer)
{
    // after_free: memory.c:[[@LINE+5]]: error: use after free in device memory
    // after_free: offset 8 of allocation 1 (400 bytes of device memory, freed)
    // from_malloc: memory.c:[[@LINE+3]]: error: host memory used in a kernel
    // from_the_stack: memory.c:[[@LINE+2]]: error: host memory used in a kernel
    // null: memory.c:[[@LINE+1]]: error: null pointer used in a kernel
    ++*pointer;
}

SCENE(after_free)
{
    int *freed = zeros();
    warpc_free(freed);
    zeros();
    LAUNCH(increment, 1, 1, freed + 2);
}

SCENE(from_malloc)
{
    LAUNCH(increment, 1, 1, calloc(1, sizeof(int)));
}

SCENE(from_the_stack)
{
    int local = 0;
    LAUNCH(increment, 1, 1, &local);
    must(warpc_sync());
}

SCENE(null)
{
    LAUNCH(increment, 1, 1, NULL);
}

SCENE(on_the_host)
{
    volatile int *ints = zeros();
    // on_the_host: memory.c:[[@LINE+2]]: error: device memory used on the host
    // on_the_host-NEXT: offset 12 of allocation 1 (400 bytes of device memory)
    ints[3] = 1;
}

SCENE(in_the_c_library)
{
    // in_the_c_library: memory.c:[[@LINE+1]]: error: device memory used on the host
    must(puts((char *)zeros()) < 0);
}

SCENE(copy_after_free)
{
    int *freed = zeros(), value;
    warpc_free(freed);
    // copy_after_free: error: use after free
    // copy_after_free-NEXT: a copy or fill
    must(warpc_copy(&value, freed, sizeof value));
}

SCENE(freed_twice)
{
    int *ints = zeros();
    warpc_free(ints);
    // freed_twice: error: use after free
    // freed_twice-NEXT: the host frees offset 0 of allocation 1
    warpc_free(ints);
}

SCENE(both_sides_use_managed_and_pinned_memory)
{
    int *both[] = {warpc_alloc_managed(sizeof(int)), warpc_alloc_pinned(sizeof(int))};
    for (int i = 0; i < 2; i++) {
        *both[i] = 1;
        LAUNCH(increment, 1, 1, both[i]);
        must(warpc_sync());
        must(*both[i] != 2);
        warpc_free(both[i]);
    }
}

KERNEL_SCENE(indices_may_start_at_one, 1, 4)
{
    int own[4] = {0}, *shifted = own + t - (t + 1);
    set(shifted, t + 1);
    set(ints - 1, t + 1);
}

/* NOLINTEND(clang-analyzer-*) */
