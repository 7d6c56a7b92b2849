/* Just enough of <warpc.h>, in plain C, to run a kernel. It shares no code with warpc, so the
 * host's compiler is an independent judge.
 *
 * Threads are coroutines. They run last first, and one warp as far as it can go, which is unlike
 * any device: a race in a generated kernel would show as a difference. */
#ifndef FUZZ_HOST_H
#define FUZZ_HOST_H

#include <errno.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { HOST_LANES = 32, HOST_THREADS = 1024, HOST_STACK_BYTES = 1 << 16 };

typedef struct {
    size_t grid[3], block[3], shared;
} warpc_config;

typedef struct {
    const char *kind;
    unsigned warp_size;
} warpc_device;

struct host_thread {
    jmp_buf resume;
    bool started, alive;
    unsigned waits_for; /* the size of its group, or 0 if it can run */
    unsigned char offer[16];
};

static struct {
    warpc_config config;
    void (*body)(void);
    size_t block;
    unsigned thread;
    jmp_buf scheduler;
    struct host_thread threads[HOST_THREADS];
    uint64_t dynamic_shared[HOST_THREADS];
} host;

static void host_wait(unsigned group_size)
{
    host.threads[host.thread].waits_for = group_size;
    if (!_setjmp(host.threads[host.thread].resume))
        _longjmp(host.scheduler, 1);
}

static void host_thread_main(void)
{
    for (;;) {
        host.body();
        host.threads[host.thread].alive = false;
        host_wait(0);
    }
}

/* A context only starts a thread, as switching contexts costs a system call. */
static void host_resume(unsigned thread)
{
    static char stacks[HOST_THREADS][HOST_STACK_BYTES];
    host.thread = thread;
    if (_setjmp(host.scheduler))
        return;
    if (host.threads[thread].started)
        _longjmp(host.threads[thread].resume, 1);
    host.threads[thread].started = true;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[thread], .ss_size = HOST_STACK_BYTES};
    makecontext(&context, host_thread_main, 0);
    setcontext(&context);
}

/* Lets the group go on if all its living threads wait for it. */
static bool host_release(unsigned first, unsigned size)
{
    bool any = false;
    for (unsigned t = first; t < first + size; t++) {
        if (host.threads[t].alive && host.threads[t].waits_for != size)
            return false;
        any |= host.threads[t].alive;
    }
    for (unsigned t = first; t < first + size; t++)
        host.threads[t].waits_for = 0;
    return any;
}

static void host_run_warp(unsigned first)
{
    for (bool released = true; released;) {
        for (unsigned t = first + HOST_LANES; t-- > first;)
            if (host.threads[t].alive && !host.threads[t].waits_for)
                host_resume(t);
        released = false;
        for (unsigned t = first; t < first + HOST_LANES; t++) {
            const unsigned size = host.threads[t].waits_for;
            if (size && size <= HOST_LANES)
                released |= host_release(t / size * size, size);
        }
    }
}

/* Runs `body` in each thread of the grid. Returns true if some threads wait for ever. */
static bool host_launch(warpc_config config, void (*body)(void))
{
    const unsigned count = config.block[0] * config.block[1] * config.block[2];
    host.config = config;
    host.body = body;
    for (host.block = config.grid[0] * config.grid[1] * config.grid[2]; host.block--;) {
        for (unsigned t = 0; t < count; t++)
            host.threads[t].alive = true;
        do {
            for (unsigned warp = (count + HOST_LANES - 1) / HOST_LANES; warp--;)
                host_run_warp(warp * HOST_LANES);
        } while (host_release(0, HOST_THREADS));
        for (unsigned t = 0; t < count; t++) {
            if (host.threads[t].alive) {
                errno = EDEADLK;
                return true;
            }
        }
    }
    return false;
}

static unsigned host_coordinate(size_t index, const size_t size[3], int d)
{
    return (d == 0 ? index : d == 1 ? index / size[0] : index / size[0] / size[1]) % size[d];
}

#define WARPC_KERNEL
#define WARPC_SHARED static
#define warpc_dynamic_shared() ((void *)host.dynamic_shared)
#define warpc_thread_id(d) host_coordinate(host.thread, host.config.block, d)
#define warpc_block_id(d) host_coordinate(host.block, host.config.grid, d)
#define warpc_block_size(d) ((unsigned)host.config.block[d])
#define warpc_global_id(d) (warpc_block_id(d) * host.config.block[d] + warpc_thread_id(d))
#define warpc_global_size(d) (host.config.grid[d] * host.config.block[d])
#define warpc_lane_id() (host.thread % HOST_LANES)
#define warpc_barrier() host_wait(HOST_THREADS)
#define warpc_warp_barrier() host_wait(HOST_LANES)

/* Every warp operation is a fold. `step` runs for each living `lane` of the group, with its value
 * in `theirs`. `result` starts as `start`, which may use the caller's value, `own`. */
#define HOST_FOLD(value, width, start, step)                                          \
    ({                                                                                \
        const __typeof__(value) own = (value);                                        \
        const long size = (width), me = host.thread % size;                           \
        __auto_type result = (start);                                                 \
        memcpy(host.threads[host.thread].offer, &own, sizeof own);                    \
        host_wait(size);                                                              \
        for (long lane = 0; lane < size; lane++) {                                    \
            const struct host_thread *other = &host.threads[host.thread - me + lane]; \
            __auto_type theirs = own;                                                 \
            memcpy(&theirs, other->offer, sizeof theirs);                             \
            if (other->alive)                                                         \
                step;                                                                 \
        }                                                                             \
        host_wait(size);                                                              \
        result;                                                                       \
    })

#define HOST_SHUFFLE(source, v, n, width, ...) \
    HOST_FOLD(v, width, own, result = lane == (source(long)(n)) ? theirs : result)
#define warpc_shuffle(...) HOST_SHUFFLE(+, __VA_ARGS__, HOST_LANES)
#define warpc_shuffle_down(...) HOST_SHUFFLE(me +, __VA_ARGS__, HOST_LANES)
#define warpc_shuffle_up(...) HOST_SHUFFLE(me -, __VA_ARGS__, HOST_LANES)
#define warpc_shuffle_xor(...) HOST_SHUFFLE(me ^, __VA_ARGS__, HOST_LANES)

#define HOST_VOTE(start, step, p, width, ...) HOST_FOLD(!!(p), width, start, step)
#define warpc_ballot(...) \
    HOST_VOTE(0UL, result |= (uint64_t)theirs << lane, __VA_ARGS__, HOST_LANES)
#define warpc_any(...) HOST_VOTE(0, result |= theirs, __VA_ARGS__, HOST_LANES)
#define warpc_all(...) HOST_VOTE(1, result &= theirs, __VA_ARGS__, HOST_LANES)

#define HOST_COMBINE(start, lanes, next, v, width, ...) \
    HOST_FOLD(v, width, start, result = (lanes) ? (next) : result)
#define HOST_OTHERS(lanes, next, ...) HOST_COMBINE(own, lanes, next, __VA_ARGS__, HOST_LANES)
#define warpc_reduce_add(...) HOST_OTHERS(lane != me, result + theirs, __VA_ARGS__)
#define warpc_reduce_min(...) HOST_OTHERS(theirs < result, theirs, __VA_ARGS__)
#define warpc_reduce_max(...) HOST_OTHERS(theirs > result, theirs, __VA_ARGS__)
#define warpc_reduce_and(...) HOST_OTHERS(lane != me, (result & theirs), __VA_ARGS__)
#define warpc_reduce_or(...) HOST_OTHERS(lane != me, result | theirs, __VA_ARGS__)
#define warpc_reduce_xor(...) HOST_OTHERS(lane != me, result ^ theirs, __VA_ARGS__)
#define warpc_scan_add(...) HOST_OTHERS(lane < me, result + theirs, __VA_ARGS__)
#define warpc_scan_min(...) HOST_OTHERS(lane < me && theirs < result, theirs, __VA_ARGS__)
#define warpc_scan_max(...) HOST_OTHERS(lane<me && theirs> result, theirs, __VA_ARGS__)
#define warpc_scan_exclusive_add(...) \
    HOST_COMBINE(own - own, lane < me, result + theirs, __VA_ARGS__, HOST_LANES)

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

#define warpc_current_device() (&(warpc_device){"cpu", HOST_LANES})
#define warpc_last_error() strerror(errno)
#define warpc_alloc malloc
#define warpc_copy(to, from, bytes) (memcpy(to, from, bytes), 0)
#define warpc_fill(to, byte, bytes) (memset(to, byte, bytes), 0)

#endif
