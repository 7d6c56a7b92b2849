/* malloc() and free() on AMD's GPUs.
 * lint-flags: --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -ffreestanding */
#include "abi/kernel_heap.h"
#include "devicelib/common/vocabulary.h"

/* The back end defines it. */
extern struct wc_kernel_heap *wc_heap __asm__(WC_AMD_HEAP_SYMBOL);

__attribute__((noinline)) void *wc_malloc(size_t size_bytes)
{
    return wc_heap ? wc_heap_take(wc_heap, size_bytes) : NULL;
}

__attribute__((noinline)) void wc_free(void *memory)
{
    if (!wc_heap || !wc_heap_give_back(wc_heap, memory))
        wc_assert_fail("the memory is from a kernel's malloc, and not yet freed", "stdlib.h", 0,
                       "free");
}
