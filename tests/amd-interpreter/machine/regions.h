/* The memory that a kernel may reach by a global address, which is also the host's address. */
#ifndef AMD_INTERPRETER_MACHINE_REGIONS_H
#define AMD_INTERPRETER_MACHINE_REGIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum region_kind {
    DEVICE_MEMORY,
    PINNED_MEMORY,
    MANAGED_MEMORY,
    VARIABLES,
    REGISTERED_MEMORY,
    READ_ONLY
};

/* A compiler may widen a load up to its alignment. So this much is mapped after each region. */
enum { LOAD_SLACK_BYTES = 64 };

struct region {
    uint64_t start, size_bytes;
    enum region_kind kind;
};

void add_region(const void *start, size_t size_bytes, enum region_kind kind);
void remove_region(const void *start);
/* Returns NULL if there is none. The result lasts until a region is added or removed. */
const struct region *region_at(uint64_t address);

/* A region in pages of its own, full of junk. Returns NULL if the host has no room. */
void *allocate_region(size_t size_bytes, enum region_kind kind);
void free_region(void *start);

#endif
