#include "runtime/cpu/system.h"

#include "runtime/cpu/machine.h"

#include <sys/mman.h>
#include <time.h>

/* Larger than any one frame is likely to be, so that a stack cannot step over it. */
enum { GUARD_BYTES = 1 << 20 };

uint64_t wc_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec;
}

bool wc_region_reserve(struct wc_guarded_region *region, size_t size_bytes)
{
    if (size_bytes <= region->size_bytes)
        return true;
    wc_region_release(region);
    if (size_bytes > SIZE_MAX / 2)
        return false;
    size_bytes = wc_round_up(size_bytes, WC_PAGE_BYTES);
    char *mapped = mmap(NULL, size_bytes + (2UL * GUARD_BYTES), PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
        return false;
    *region = (struct wc_guarded_region){mapped + GUARD_BYTES, size_bytes};
    /* Most of a stack is never touched, and huge pages would fill it. */
    madvise(region->start, size_bytes, MADV_NOHUGEPAGE);
    if (mprotect(region->start, size_bytes, PROT_READ | PROT_WRITE) == 0)
        return true;
    wc_region_release(region);
    return false;
}

void wc_region_release(struct wc_guarded_region *region)
{
    if (region->start)
        munmap(region->start - GUARD_BYTES, region->size_bytes + (2UL * GUARD_BYTES));
    *region = (struct wc_guarded_region){0};
}
