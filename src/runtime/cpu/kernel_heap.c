/* The heap is mapped when a kernel first allocates, and lasts as long as the process. */
#include "runtime/cpu/kernel_heap.h"

#include "abi/kernel_heap.h"
#include "runtime/core/thread.h"
#include "runtime/cpu/runner.h"

#include <pthread.h>
#include <sys/mman.h>

/* Sizes are whole units, which leaves this bit. */
enum { IS_FIXED = 1 };

static _Atomic size_t heap_bytes = WC_DEFAULT_HEAP_BYTES;
static struct wc_kernel_heap heap;

warpc_status wc_cpu_set_heap_size(struct wc_context *context, size_t size_bytes)
{
    (void)context;
    size_t old = heap_bytes;
    while (!(old & IS_FIXED) && !atomic_compare_exchange_weak(&heap_bytes, &old, size_bytes))
        continue;
    return old & IS_FIXED && old != size_bytes + IS_FIXED ? wc_refuse_new_heap_size()
                                                          : WARPC_SUCCESS;
}

size_t wc_cpu_fix_heap_size(void)
{
    return (heap_bytes |= IS_FIXED) - IS_FIXED;
}

static void map_heap(void)
{
    const size_t size_bytes = wc_cpu_fix_heap_size();
    void *storage =
        mmap(NULL, size_bytes + wc_heap_bitmap_bytes(size_bytes), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (storage != MAP_FAILED)
        heap = wc_heap_in(storage, size_bytes);
}

void *wc_cpu_kernel_malloc(uint64_t size_bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_heap);
    return wc_heap_take(&heap, size_bytes);
}

void wc_cpu_kernel_free(const struct wc_cpu_thread *self, void *memory)
{
    if (!wc_heap_give_back(&heap, memory))
        wc_cpu_fail(self, "it frees memory that is not from a kernel's malloc, or is already free");
}
