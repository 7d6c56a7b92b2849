/* Runs a block's threads in turn, each until it must wait for others. Whoever completes a barrier
 * or a warp operation, by arriving or by returning, gives out the results and wakes the rest. */
#include "runtime/cpu/fibers.h"

#include "runtime/cpu/kernel_heap.h"
#include "runtime/cpu/runner.h"
#include "runtime/cpu/system.h"
#include "runtime/os/lock.h"

#include "abi/manifest.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    CALL_BYTES = 512 << 10, /* of each stack, for recursion and printf() */
    GUARD_BYTES = 64 << 10,
    /* A guarded stack costs two of the 65,530 mappings that Linux allows a process by default. */
    MAX_GUARDED_STACKS = WC_CPU_MAX_FIBERS * 3 / 2,
    WARP_COUNT = WC_MAX_BLOCK_THREADS / WC_CPU_WARP_LANES,
    YIELDS_A_SYSTEM_CALL = 4096,
    /* How many trips of a loop some lanes make while others wait to converge, before the loop is
     * taken to wait for those; and the same once that has happened in a launch. */
    FIRST_PATIENCE_TRIPS = 4096,
    LATER_PATIENCE_TRIPS = 2,
};

enum wait { RUNNING, BARRIER, WARP_BARRIER, SHUFFLE, BALLOT, CONVERGENCE, END_OF_TRIP };

struct fiber {
    struct wc_cpu_thread thread; /* first, so that a service finds its fiber */
    struct wc_cpu_fibers *all;
    struct fiber *next_ready;
    wc_cpu_suspended suspended; /* NULL until it has started */
    enum wait wait;
    uint32_t group, value, source, result;
    uint64_t position;
};

struct warp {
    /* A bit for each lane: has not returned; waits in a warp operation; at a barrier; to converge
     */
    uint32_t live, waiting, at_barrier, converging;
    uint32_t trips_ahead; /* that some lanes have made since all last converged */
};

struct wc_cpu_fibers {
    struct wc_cpu_fibers *next_idle;
    struct wc_guarded_region stacks;
    size_t stride_bytes;
    uint32_t capacity;
    bool is_guarded;

    void (*run_thread)(struct wc_cpu_thread *self);
    wc_cpu_suspended scheduler;
    struct fiber *current, *first_ready, **last_ready;
    uint32_t count, live, at_barrier, yields, patience_trips;
    struct warp warps[WARP_COUNT];
    struct fiber fibers[];
};

static struct wc_cpu_fibers *idle;
static size_t total_capacity;
static atomic_size_t guarded_stacks;

WC_DEFINE_LOCK(idle_lock, (void)0)

/* Stacks */

static void destroy(struct wc_cpu_fibers *all)
{
    guarded_stacks -= all->is_guarded ? all->capacity : 0;
    wc_region_release(&all->stacks);
    free(all);
}

static struct wc_cpu_fibers *create(uint32_t capacity, size_t stride_bytes)
{
    struct wc_cpu_fibers *all = calloc(1, sizeof *all + (capacity * sizeof *all->fibers));
    if (!all)
        return NULL;
    all->capacity = capacity;
    all->stride_bytes = stride_bytes;
    all->patience_trips = FIRST_PATIENCE_TRIPS;
    all->is_guarded = (guarded_stacks += capacity) <= MAX_GUARDED_STACKS;
    guarded_stacks -= all->is_guarded ? 0 : capacity;
    bool sound = wc_region_reserve(&all->stacks, capacity * stride_bytes);
    for (size_t i = 0; sound && all->is_guarded && i < capacity; i++)
        sound = mprotect(all->stacks.start + (i * stride_bytes), GUARD_BYTES, PROT_NONE) == 0;
    if (sound)
        return all;
    destroy(all);
    return NULL;
}

struct wc_cpu_fibers *wc_cpu_fibers_borrow(uint32_t threads, size_t private_bytes)
{
    size_t stride_bytes = GUARD_BYTES + CALL_BYTES + wc_round_up(private_bytes, GUARD_BYTES);
    struct wc_cpu_fibers *all;
    {
        WC_HOLD(&idle_lock);
        all = idle;
        if (all) {
            idle = all->next_idle;
            total_capacity -= all->capacity;
        }
    }
    if (!all)
        return create(threads, stride_bytes);
    if (all->capacity >= threads && all->stride_bytes >= stride_bytes)
        return all;
    /* Never smaller than before, or two kernels in turn would rebuild the stacks each time. */
    threads = threads > all->capacity ? threads : all->capacity;
    stride_bytes = stride_bytes > all->stride_bytes ? stride_bytes : all->stride_bytes;
    destroy(all);
    return create(threads, stride_bytes);
}

void wc_cpu_fibers_return(struct wc_cpu_fibers *fibers)
{
    if (!fibers)
        return;
    WC_HOLD(&idle_lock);
    if (!fibers->is_guarded || total_capacity + fibers->capacity > WC_CPU_MAX_FIBERS) {
        destroy(fibers);
        return;
    }
    total_capacity += fibers->capacity;
    fibers->patience_trips = FIRST_PATIENCE_TRIPS;
    fibers->next_idle = idle;
    idle = fibers;
}

/* Staggered within a page, or every stack's top would fall in the same few sets of the cache. */
static char *stack_top(const struct wc_cpu_fibers *all, size_t index)
{
    size_t stagger = index * 5 * WC_CACHE_LINE_BYTES % WC_PAGE_BYTES;
    return all->stacks.start + ((index + 1) * all->stride_bytes) - stagger;
}

/* Waiting */

static void make_ready(struct fiber *fiber)
{
    fiber->wait = RUNNING;
    fiber->next_ready = NULL;
    *fiber->all->last_ready = fiber;
    fiber->all->last_ready = &fiber->next_ready;
}

static void suspend(struct fiber *fiber)
{
    wc_cpu_switch(&fiber->suspended, fiber->all->scheduler);
}

static struct warp *warp_of(const struct fiber *fiber)
{
    return &fiber->all->warps[(fiber - fiber->all->fibers) / WC_CPU_WARP_LANES];
}

static void try_to_complete_barrier(struct wc_cpu_fibers *all)
{
    if (all->at_barrier == 0 || all->at_barrier < all->live)
        return;
    all->at_barrier = 0;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->fibers[i].wait == BARRIER) {
            warp_of(&all->fibers[i])->at_barrier = 0;
            make_ready(&all->fibers[i]);
        }
}

/* Wakes those of `among` that are at the earliest position. */
static void wake_earliest(struct fiber *lanes, uint32_t among)
{
    uint64_t earliest = UINT64_MAX;
    uint32_t woken = 0;
    for (uint32_t rest = among; rest; rest &= rest - 1) {
        const uint64_t position = lanes[__builtin_ctz(rest)].position;
        woken = (position < earliest ? 0 : woken) | (position <= earliest ? rest & -rest : 0);
        earliest = position < earliest ? position : earliest;
    }
    struct warp *warp = warp_of(lanes);
    warp->converging &= ~woken;
    warp->trips_ahead += lanes[__builtin_ctz(woken)].wait == END_OF_TRIP;
    for (uint32_t rest = woken; rest; rest &= rest - 1) {
        lanes[__builtin_ctz(rest)].result = woken;
        make_ready(&lanes[__builtin_ctz(rest)]);
    }
}

/* For when a lane has stopped running. */
static void try_to_converge(struct fiber *fiber)
{
    struct warp *warp = warp_of(fiber);
    struct fiber *lanes = fiber - fiber->thread.lane;
    if (!warp->converging || warp->live & ~(warp->waiting | warp->at_barrier | warp->converging))
        return;
    wake_earliest(lanes, warp->converging);
    if (warp->converging && warp->trips_ahead >= fiber->all->patience_trips) {
        fiber->all->patience_trips = LATER_PATIENCE_TRIPS;
        while (warp->converging)
            wake_earliest(lanes, warp->converging);
    }
    if (!warp->converging)
        warp->trips_ahead = 0;
}

static void try_to_complete_warp_operation(struct fiber *waiter)
{
    struct warp *warp = warp_of(waiter);
    struct fiber *lanes = waiter - waiter->thread.lane;
    const uint32_t members = waiter->group & warp->live;
    if (members & ~warp->waiting)
        return;

    uint32_t votes = 0;
    for (uint32_t rest = members; rest; rest &= rest - 1) {
        const struct fiber *member = &lanes[__builtin_ctz(rest)];
        if (member->wait != waiter->wait || (member->group & warp->live) != members)
            return;
        votes |= (uint32_t)(member->value != 0) << member->thread.lane;
    }
    warp->waiting &= ~members;
    for (uint32_t rest = members; rest; rest &= rest - 1) {
        struct fiber *member = &lanes[__builtin_ctz(rest)];
        bool has_source = member->source < WC_CPU_WARP_LANES && (members >> member->source & 1);
        if (member->wait == BALLOT)
            member->result = votes;
        else
            member->result = has_source ? lanes[member->source].value : member->value;
        make_ready(member);
    }
}

static uint32_t join_warp_operation(struct wc_cpu_thread *self, enum wait wait, uint32_t value,
                                    uint32_t source, uint32_t group)
{
    struct fiber *fiber = (struct fiber *)self;
    fiber->wait = wait;
    fiber->value = value;
    fiber->source = source;
    fiber->group = group | 1U << self->lane;
    warp_of(fiber)->waiting |= 1U << self->lane;
    try_to_complete_warp_operation(fiber);
    try_to_converge(fiber);
    suspend(fiber);
    return fiber->result;
}

/* Services */

static void barrier(struct wc_cpu_thread *self)
{
    struct fiber *fiber = (struct fiber *)self;
    fiber->wait = BARRIER;
    fiber->all->at_barrier++;
    warp_of(fiber)->at_barrier |= 1U << self->lane;
    try_to_complete_barrier(fiber->all);
    try_to_converge(fiber);
    suspend(fiber);
}

static void warp_barrier(struct wc_cpu_thread *self)
{
    join_warp_operation(self, WARP_BARRIER, 0, 0, UINT32_MAX);
}

static uint32_t shuffle(struct wc_cpu_thread *self, uint32_t value, uint32_t source, uint32_t group)
{
    return join_warp_operation(self, SHUFFLE, value, source, group);
}

static uint32_t ballot(struct wc_cpu_thread *self, uint32_t predicate, uint32_t group)
{
    return join_warp_operation(self, BALLOT, predicate, 0, group);
}

static void yield(struct wc_cpu_thread *self)
{
    struct fiber *fiber = (struct fiber *)self;
    /* The awaited block may have failed, or its thread may need this core. */
    if (++fiber->all->yields % YIELDS_A_SYSTEM_CALL == 0) {
        wc_cpu_leave_if_failed();
        wc_cpu_let_blocks_run();
        sched_yield();
    }
    if (fiber->all->first_ready) {
        make_ready(fiber);
        suspend(fiber);
    }
}

static uint32_t converge(struct wc_cpu_thread *self, uint64_t position, uint32_t ends_trip)
{
    struct fiber *fiber = (struct fiber *)self;
    fiber->wait = ends_trip ? END_OF_TRIP : CONVERGENCE;
    fiber->position = position;
    warp_of(fiber)->converging |= 1U << self->lane;
    try_to_converge(fiber);
    suspend(fiber);
    return fiber->result;
}

const struct wc_cpu_services wc_cpu_services = {.barrier = barrier,
                                                .warp_barrier = warp_barrier,
                                                .shuffle = shuffle,
                                                .ballot = ballot,
                                                .yield = yield,
                                                .converge = converge,
                                                .grid_wait = wc_cpu_wait_for_grid,
                                                .allocate = wc_cpu_kernel_malloc,
                                                .release = wc_cpu_kernel_free,
                                                .fail = wc_cpu_fail_in_kernel};

/* Scheduling */

static wc_cpu_suspended run_fiber(void *data)
{
    struct fiber *fiber = data, *lanes = fiber - fiber->thread.lane;
    struct wc_cpu_fibers *all = fiber->all;
    struct warp *warp = warp_of(fiber);
    all->run_thread(&fiber->thread);

    all->live--;
    warp->live &= ~(1U << fiber->thread.lane);
    for (uint32_t rest = warp->waiting; rest; rest &= (rest - 1) & warp->waiting)
        try_to_complete_warp_operation(&lanes[__builtin_ctz(rest)]);
    try_to_complete_barrier(all);
    try_to_converge(fiber);
    return all->scheduler;
}

/* A barrier alone cannot deadlock, so some warp operation lacks a lane. */
static _Noreturn void report_deadlock(const struct wc_cpu_fibers *all)
{
    static const char *const places[] = {[BARRIER] = "warpc_barrier()",
                                         [WARP_BARRIER] = "warpc_warp_barrier()",
                                         [SHUFFLE] = "a shuffle, reduction or scan",
                                         [BALLOT] = "a ballot"};
    const struct fiber *waiter = all->fibers;
    while (waiter->wait == RUNNING || waiter->wait == BARRIER)
        waiter++;
    const uint32_t live = warp_of(waiter)->live, members = waiter->group & live;
    const struct fiber *other = waiter;
    for (uint32_t rest = members; rest; rest &= rest - 1) {
        other = waiter - waiter->thread.lane + __builtin_ctz(rest);
        if (other->wait != waiter->wait || (other->group & live) != members)
            break;
    }
    char message[256];
    snprintf(message, sizeof message, "deadlock: it waits in %s for lane %u, which waits in %s",
             places[waiter->wait], other->thread.lane,
             other->wait == waiter->wait ? "one of another width" : places[other->wait]);
    wc_cpu_fail(&waiter->thread, message);
}

static void create_threads(struct wc_cpu_fibers *all, const struct wc_cpu_block *block)
{
    all->count = all->at_barrier = 0;
    all->first_ready = NULL;
    all->last_ready = &all->first_ready;
    for (uint32_t z = 0; z < block->size[2]; z++) {
        for (uint32_t y = 0; y < block->size[1]; y++) {
            for (uint32_t x = 0; x < block->size[0]; x++) {
                uint32_t lane = all->count % WC_CPU_WARP_LANES;
                struct fiber *fiber = &all->fibers[all->count++];
                *fiber = (struct fiber){.thread = {block, {x, y, z}, lane, 0}, .all = all};
                *warp_of(fiber) = (struct warp){.live = (2U << lane) - 1};
                make_ready(fiber);
            }
        }
    }
    all->live = all->count;
}

void wc_cpu_fibers_run(struct wc_cpu_fibers *fibers, const struct wc_cpu_block *block,
                       const struct wc_cpu_kernel *kernel)
{
    fibers->run_thread = kernel->run_thread;
    create_threads(fibers, block);
    for (struct fiber *fiber; (fiber = fibers->first_ready);) {
        fibers->first_ready = fiber->next_ready;
        if (!fibers->first_ready)
            fibers->last_ready = &fibers->first_ready;
        fibers->current = fiber;
        if (fiber->suspended)
            wc_cpu_switch(&fibers->scheduler, fiber->suspended);
        else
            wc_cpu_start(&fibers->scheduler, stack_top(fibers, (size_t)(fiber - fibers->fibers)),
                         run_fiber, fiber);
    }
    if (fibers->live)
        report_deadlock(fibers);
}

const struct wc_cpu_thread *wc_cpu_fibers_current(const struct wc_cpu_fibers *fibers)
{
    return fibers->current ? &fibers->current->thread : NULL;
}

const struct wc_guarded_region *wc_cpu_fibers_stacks(const struct wc_cpu_fibers *fibers)
{
    return &fibers->stacks;
}
