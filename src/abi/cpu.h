/* How the runtime and compiled CPU kernels call each other. CPU code refers to no symbol of the
 * runtime: it gets all it needs through these structs. They are part of the object format. */
#ifndef WC_ABI_CPU_H
#define WC_ABI_CPU_H

#include "abi/host.h"

#include <stdint.h>

/* Version 1 lacks `converge`, `is_cooperative`, `position` and the members after them. */
enum { WC_CPU_VERSION = 2, WC_CPU_WARP_LANES = 32 };

/* Exported by the shared library that is a bundle's host entry. */
#define WC_CPU_CODE_SYMBOL "warpc_cpu_code"

struct wc_cpu_thread;

/* The runtime's side. Lanes are numbered within the warp; `group` has a bit for each lane that
 * takes part, and an operation waits for those of them that exist and have not returned. */
struct wc_cpu_services {
    /* These four and `yield` may switch fibers, and only the reference tier calls them. */
    void (*barrier)(struct wc_cpu_thread *self);
    void (*warp_barrier)(struct wc_cpu_thread *self);
    /* `source` is within the group. One that is absent or has returned gives the own value. */
    uint32_t (*shuffle)(struct wc_cpu_thread *self, uint32_t value, uint32_t source,
                        uint32_t group);
    uint32_t (*ballot)(struct wc_cpu_thread *self, uint32_t predicate, uint32_t group);
    /* Called in a loop that may be waiting for another thread, of this block or an earlier one. */
    void (*yield)(struct wc_cpu_thread *self);
    /* Ends the launch. The next wait reports `message`, with the kernel, block and thread. */
    void (*fail)(const struct wc_cpu_thread *self, const char *message) __attribute__((noreturn));
    /* Waits until no lane of the warp runs or waits here at an earlier position, and returns the
     * lanes that go on together. `ends_trip` is for a loop that may be waiting: lanes that end
     * many such trips in a row let the others by. */
    uint32_t (*converge)(struct wc_cpu_thread *self, uint64_t position, uint32_t ends_trip);
    /* For one thread of each block, on either tier. Other blocks run until all have called it. */
    void (*grid_wait)(struct wc_cpu_thread *self);
    /* malloc() and free(), on either tier. Version 1 lacks them. */
    void *(*allocate)(uint64_t size_bytes);
    void (*release)(const struct wc_cpu_thread *self, void *memory);
};

/* The block that a worker is running. */
struct wc_cpu_block {
    const struct wc_cpu_services *services;
    const void *arguments; /* aligned as the manifest says */
    void *shared;          /* the kernel's shared_bytes, aligned to WC_CPU_SHARED_ALIGNMENT */
    void *dynamic_shared;  /* the launch's .shared bytes, aligned to 64 */
    uint32_t id[3];
    uint32_t size[3];
    uint32_t grid_size[3];
    /* The rest is for the fast tier. */
    uint32_t width; /* threads to run along x: size[0], or a multiple if blocks are merged */
    void *state;    /* see wc_cpu_state_bytes(); aligned like `shared`, contents arbitrary */
    uint32_t dynamic_shared_bytes; /* for either tier */
    uint32_t is_cooperative;       /* likewise */
    const void *locals;            /* all threads' local variables lie in these bytes */
    uint64_t local_bytes;
};

enum { WC_CPU_SHARED_ALIGNMENT = 4096 };

struct wc_cpu_thread {
    const struct wc_cpu_block *block;
    uint32_t id[3];
    uint32_t lane;
    uint64_t position; /* where the running function's positions start; at first 0 */
};

enum wc_cpu_kernel_flag {
    /* May call a service that switches fibers. Without it threads can run one after another. */
    WC_CPU_COOPERATES = 1 << 0,
    /* Reads memory as a block does that waits for another. */
    WC_CPU_WATCHES = 1 << 1,
    /* It does so in a loop, and branches on what it reads. */
    WC_CPU_WAITS = 1 << 2,
};

/* The reference tier: runs one thread. */
struct wc_cpu_kernel {
    void (*run_thread)(struct wc_cpu_thread *self);
    uint64_t shared_bytes;  /* to allocate, which may be more than the kernel declares */
    uint64_t private_bytes; /* of local arrays: a thread's stack needs this and room for calls */
    uint64_t flags;
};

enum wc_cpu_vector_flag {
    /* Threads know only their global id along x and share nothing, so one call may run several
     * blocks that follow each other along x. It is fastest from a multiple of 32 threads. */
    WC_CPU_MERGEABLE = 1 << 0,
    /* Only right if the block is one row, or its rows are whole warps. */
    WC_CPU_NEEDS_WHOLE_WARP_ROWS = 1 << 1,
};

/* The fast tier: runs one block. */
struct wc_cpu_vector_kernel {
    void (*run_block)(const struct wc_cpu_block *block); /* NULL if it was not vectorised */
    uint64_t slot_bytes;                                 /* of state for each thread slot */
    uint64_t scratch_bytes;                              /* of state whatever the block's shape */
    uint64_t flags;
};

/* Tables are in the manifest's order. */
struct wc_cpu_code {
    uint64_t version;
    const struct wc_cpu_kernel *kernels;
    void *const *variables;
    const struct wc_cpu_vector_kernel *vector_kernels[WC_CPU_VARIANT_COUNT]; /* each may be NULL */
};

/* State is the scratch bytes, then a slot for each thread, with rows padded to whole warps at most.
 */
static inline uint64_t wc_cpu_state_bytes(const struct wc_cpu_vector_kernel *kernel,
                                          const uint32_t size[3])
{
    uint64_t warps_a_row = (size[0] + WC_CPU_WARP_LANES - 1) / WC_CPU_WARP_LANES;
    uint64_t slots = warps_a_row * WC_CPU_WARP_LANES * size[1] * size[2];
    return kernel->scratch_bytes + (slots * kernel->slot_bytes);
}

#endif
