/* The time, and mappings with guards around them. */
#ifndef WC_RUNTIME_CPU_SYSTEM_H
#define WC_RUNTIME_CPU_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint64_t wc_now_ns(void);

/* Page-aligned memory between two stretches that fault. Zero is an empty region. */
struct wc_guarded_region {
    char *start;
    size_t size_bytes;
};

/* Makes it at least this large. Growing loses the contents, and failing leaves it empty. */
bool wc_region_reserve(struct wc_guarded_region *region, size_t size_bytes);
void wc_region_release(struct wc_guarded_region *region);

static inline size_t wc_round_up(size_t value, size_t power_of_two)
{
    return (value + power_of_two - 1) & -power_of_two;
}

#endif
