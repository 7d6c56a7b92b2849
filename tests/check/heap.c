// Mistakes with the memory of kernels' malloc().
// RUN: %{scenes}
#include "Inputs/scenes.h"

/* NOLINTBEGIN(clang-analyzer-*): these faults are the point. */

KERNEL_SCENE(past_the_end, 1, 4)
{
    int *own = malloc(3 * sizeof *own);
    // past_the_end: heap.c:[[@LINE+2]]: error: out-of-bounds access in heap memory
    // past_the_end: writes 4 bytes at offset 12 of allocation {{.*}} (12 bytes of heap memory)
    own[t] = 1;
}

KERNEL_SCENE(unwritten, 1, 1)
{
    const int *own = malloc(sizeof *own);
    // unwritten: heap.c:[[@LINE+1]]: error: uninitialised read in heap memory
    ints[0] = *own + 1;
}

KERNEL_SCENE(used_after_free, 1, 1)
{
    int *own = malloc(sizeof *own);
    free(own);
    // used_after_free: heap.c:[[@LINE+1]]: error: use after free in heap memory
    *own = 1;
}

KERNEL_SCENE(freed_twice, 1, 1)
{
    int *own = malloc(sizeof *own);
    free(own);
    // freed_twice: heap.c:[[@LINE+2]]: error: use after free
    // freed_twice: frees offset 0 of allocation 2 (4 bytes of heap memory, freed)
    free(own);
}

KERNEL_SCENE(frees_the_hosts, 1, 1)
{
    // frees_the_hosts: heap.c:[[@LINE+1]]: error: free of a pointer that a kernel's malloc did not
    free(ints);
}

KERNEL_SCENE(freed_with_no_barrier, 1, 64)
{
    WARPC_SHARED int *common;
    if (t == 0)
        common = malloc(64 * sizeof *common);
    warpc_barrier();
    common[t] = t;
    // freed_with_no_barrier: error: {{data race|use after free}} in heap memory
    if (t == 63)
        free(common);
}

/* NOLINTEND(clang-analyzer-*) */
