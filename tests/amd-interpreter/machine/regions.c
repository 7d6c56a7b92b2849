#include "machine/regions.h"

#include "machine/chip.h"

#include <glib.h>
#include <sys/mman.h>

/* An overrun lands in the gap, not in a neighbour. Junk stops where it would cost too much. */
enum { GAP_BYTES = 64 << 10, MAX_JUNK_BYTES = 16 << 20 };

static GArray *regions; /* in order of address */
static struct region latest;

/* How many regions start at or below the address. */
static unsigned count_up_to(uint64_t address)
{
    unsigned low = 0, high = regions ? regions->len : 0;
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        if (g_array_index(regions, struct region, middle).start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void add_region(const void *start, size_t size_bytes, enum region_kind kind)
{
    const struct region region = {(uintptr_t)start, size_bytes, kind};
    if (!regions)
        regions = g_array_new(false, false, sizeof region);
    g_array_insert_val(regions, count_up_to(region.start), region);
}

void remove_region(const void *start)
{
    g_array_remove_index(regions, count_up_to((uintptr_t)start) - 1);
    latest.size_bytes = 0;
}

const struct region *region_at(uint64_t address)
{
    if (address - latest.start < latest.size_bytes)
        return &latest;
    const unsigned count = count_up_to(address);
    if (!count)
        return NULL;
    latest = g_array_index(regions, struct region, count - 1);
    return address - latest.start < latest.size_bytes ? &latest : NULL;
}

void *allocate_region(size_t size_bytes, enum region_kind kind)
{
    void *start = mmap(NULL, size_bytes + GAP_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    fill_with_junk(start, MIN(size_bytes + LOAD_SLACK_BYTES, MAX_JUNK_BYTES));
    add_region(start, size_bytes, kind);
    return start;
}

void free_region(void *start)
{
    munmap(start, region_at((uintptr_t)start)->size_bytes + GAP_BYTES);
    remove_region(start);
}
