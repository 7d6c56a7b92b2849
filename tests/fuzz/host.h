/* Just enough of <warpc.h>, in plain C, to run the threads of a kernel one after another. It shares
 * no code with warpc, so the host's compiler is an independent judge. */
#ifndef FUZZ_HOST_H
#define FUZZ_HOST_H

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t grid[3], block[3], shared;
} warpc_config;

typedef struct {
    const char *kind;
    unsigned warp_size;
} warpc_device;

static warpc_config host_config;
static size_t host_id[3];

/* Moves to the next thread of the grid. After the last it returns false, and is back at the first.
 */
static inline bool host_next_thread(void)
{
    for (int d = 0; d < 3; d++) {
        if (++host_id[d] < host_config.grid[d] * host_config.block[d])
            return true;
        host_id[d] = 0;
    }
    return false;
}

#define WARPC_KERNEL
#define warpc_global_id(d) (host_id[d])
#define warpc_global_size(d) (host_config.grid[d] * host_config.block[d])
#define warpc_block_size(d) ((unsigned)host_config.block[d])
#define warpc_grid_size(d) ((unsigned)host_config.grid[d])
#define warpc_thread_id(d) ((unsigned)(host_id[d] % host_config.block[d]))
#define warpc_block_id(d) ((unsigned)(host_id[d] / host_config.block[d]))
#define warpc_lane_id() (TID % 32)

#define HOST_ATOMIC(p, v, result)       \
    ({                                  \
        __typeof__(p) cell_ = (p);      \
        __typeof__(*(p)) new_ = (v);    \
        __typeof__(*(p)) old_ = *cell_; \
        *cell_ = (result);              \
        old_;                           \
    })
#define warpc_atomic_add(p, v) HOST_ATOMIC(p, v, old_ + new_)
#define warpc_atomic_sub(p, v) HOST_ATOMIC(p, v, old_ - new_)
#define warpc_atomic_or(p, v) HOST_ATOMIC(p, v, old_ | new_)
#define warpc_atomic_xor(p, v) HOST_ATOMIC(p, v, old_ ^ new_)
#define warpc_atomic_min(p, v) HOST_ATOMIC(p, v, old_ < new_ ? old_ : new_)
#define warpc_atomic_max(p, v) HOST_ATOMIC(p, v, old_ > new_ ? old_ : new_)
#define warpc_atomic_exchange(p, v) HOST_ATOMIC(p, v, new_)
#define warpc_atomic_compare_exchange(p, expected, v) \
    HOST_ATOMIC(p, v, old_ == (expected) ? new_ : old_)

#define warpc_current_device() (&(warpc_device){"cpu", 32})
#define warpc_last_error() strerror(errno)
#define warpc_alloc malloc
#define warpc_copy(to, from, bytes) (memcpy(to, from, bytes), 0)
#define warpc_fill(to, byte, bytes) (memset(to, byte, bytes), 0)
#define warpc_launch(kernel, config, ...) \
    ({                                    \
        host_config = (config);           \
        do                                \
            (kernel)(__VA_ARGS__);        \
        while (host_next_thread());       \
        0;                                \
    })

#endif
