/* Stands between checked kernels and the fibers' barriers and warp operations. It checks that the
 * threads that meet came by the same way, and notes when they met. */
#include "runtime/check/state.h"
#include "runtime/cpu/fibers.h"

#include <string.h>

void wc_check_arrive(uint32_t site)
{
    wc_checker.thread->wait_site = site;
}

static struct wc_group *groups_of(const struct wc_checked_thread *thread)
{
    return wc_checker.warps[thread->index / WC_CPU_WARP_LANES];
}

static uint32_t leaf_of(const struct wc_checked_thread *thread)
{
    return WC_CPU_WARP_LANES + (thread->index % WC_CPU_WARP_LANES);
}

static const struct wc_checked_thread *lane_beside(const struct wc_checked_thread *thread,
                                                   uint32_t lanes)
{
    return thread - (thread->index % WC_CPU_WARP_LANES) + __builtin_ctz(lanes);
}

/* Two threads that each need the other must wait at the same place. A group that has met but not
 * yet woken cannot hold the running thread. */
static void check_company(const struct wc_checked_thread *self, const struct wc_group *own,
                          uint32_t lanes)
{
    const struct wc_group *groups = groups_of(self);
    /* PTX's lanes may meet from different places, and in any groups. The fibers see a deadlock. */
    for (uint32_t i = wc_checker.command->module->tables->is_from_ptx ? 0 : leaf_of(self); i;
         i /= 2) {
        const uint32_t waiting = groups[i].waiting_lanes & lanes;
        if (waiting && (&groups[i] != own || groups[i].waiter->wait_site != self->wait_site))
            wc_report_wait(WC_NEVER_REACHED, lane_beside(self, waiting), self, true);
    }
    const struct wc_checked_thread *first = wc_checker.block.waiter;
    if (own == &wc_checker.block) {
        if (first && first->wait_site != self->wait_site)
            wc_report_wait("threads of a block wait at different barriers", self, first, true);
        return;
    }
    const uint32_t at_barrier = wc_checker.at_barrier[self->index / WC_CPU_WARP_LANES] & lanes;
    if (at_barrier)
        wc_report_wait(WC_NEVER_REACHED, self, lane_beside(self, at_barrier), true);
}

/* A thread may return before a wait, but not go round it and on with the others' work. */
static void check_absent(const struct wc_checked_thread *self, uint32_t warp, uint32_t absent,
                         const char *fault)
{
    const struct wc_check_site *sites = wc_checker.command->module->tables->sites;
    const struct wc_check_site *wait = &sites[self->wait_site];
    const uint32_t *size = wc_checker.command->block;
    for (; absent; absent &= absent - 1) {
        const uint32_t index = (warp * WC_CPU_WARP_LANES) + (uint32_t)__builtin_ctz(absent);
        if (index >= size[0] * size[1] * size[2])
            return;
        const struct wc_check_site *write = &sites[wc_checker.threads[index].write_site];
        if (write->first_operation == wait->first_operation &&
            (write->operations & wait->operations))
            wc_report_wait(fault, self, &wc_checker.threads[index], false);
    }
}

struct checked_wait {
    struct wc_checked_thread *self;
    struct wc_group *group;
    uint32_t lanes;
    uint64_t meetings;
};

static struct checked_wait begin(struct wc_group *group, uint32_t lanes)
{
    struct wc_checked_thread *self = wc_checker.thread;
    check_company(self, group, lanes);
    if (!group->waiter)
        group->waiter = self;
    uint32_t *waiting = group == &wc_checker.block
                            ? &wc_checker.at_barrier[self->index / WC_CPU_WARP_LANES]
                            : &group->waiting_lanes;
    *waiting |= 1U << self->index % WC_CPU_WARP_LANES;
    if (wc_checker.release_count)
        wc_merge_knowledge(&group->gathered, &self->knowledge);
    return (struct checked_wait){self, group, lanes, group->meetings};
}

/* The least group of the tree that has all the lanes. */
static struct wc_group *group_around(uint32_t lanes, uint32_t *width)
{
    const uint32_t spread = (uint32_t)(__builtin_ctz(lanes) ^ (31 - __builtin_clz(lanes)));
    *width = spread ? 2U << (31 - __builtin_clz(spread)) : 1;
    return &groups_of(wc_checker.thread)[leaf_of(wc_checker.thread) / *width];
}

static struct checked_wait begin_in_warp(uint32_t lanes)
{
    const uint32_t index = wc_checker.thread->index;
    uint32_t width;
    lanes |= 1U << index % WC_CPU_WARP_LANES;
    struct wc_group *group = group_around(lanes, &width);
    if (width != (uint32_t)__builtin_popcount(lanes))
        group = &wc_checker.masks[index / WC_CPU_WARP_LANES][__builtin_ctz(lanes)];
    return begin(group, lanes);
}

static bool have_all_fenced(void)
{
    const uint32_t *size = wc_checker.command->block;
    bool have_all = true;
    for (uint32_t i = 0; i < size[0] * size[1] * size[2]; i++) {
        have_all &= wc_checker.threads[i].has_fenced_all;
        wc_checker.threads[i].has_fenced_all = false;
    }
    return have_all;
}

static void meet_in_block(const struct checked_wait *wait)
{
    for (uint32_t warp = 0; warp < WC_WARPS; warp++)
        check_absent(wait->self, warp, ~wc_checker.at_barrier[warp],
                     "barrier that some threads never reach");
    memset(wc_checker.at_barrier, 0, sizeof wc_checker.at_barrier);
    wc_checker.barrier_time = wc_checker.now;
    wc_acquire_seen(&wait->group->gathered);
    if (wait->group->gathered.fenced[1] && have_all_fenced())
        wc_fence_as_one(&wait->group->gathered);
}

static void meet_in_warp(const struct checked_wait *wait)
{
    check_absent(wait->self, wait->self->index / WC_CPU_WARP_LANES,
                 wait->lanes & ~wait->group->waiting_lanes, WC_NEVER_REACHED);
    /* Lanes that no group of the tree matches order those between them too: that errs to silence.
     */
    uint32_t width;
    wc_checker.warp_time = group_around(wait->lanes, &width)->time = wc_checker.now;
    if (wc_checker.release_count)
        wc_acquire_fenced(&wait->group->gathered);
}

static void meet_at_warp_barrier(const struct checked_wait *wait)
{
    meet_in_warp(wait);
    wc_acquire_seen(&wait->group->gathered);
    wc_checker.warp_barrier_times[wait->self->index / WC_CPU_WARP_LANES] = wc_checker.now;
}

static void meet_at_shuffle(const struct checked_wait *wait)
{
    meet_in_warp(wait);
    struct wc_checked_thread *lanes = wait->self - (wait->self->index % WC_CPU_WARP_LANES);
    const uint32_t present = wait->group->waiting_lanes;
    for (uint32_t rest = present; rest; rest &= rest - 1) {
        struct wc_checked_thread *lane = &lanes[__builtin_ctz(rest)];
        const struct wc_checked_thread *source = &lanes[lane->source_lane];
        lane->received =
            present >> lane->source_lane & 1
                ? source->offered
                : (struct wc_check_origin){.place = (uint64_t)(source - wc_checker.threads),
                                           .site = lane->wait_site};
    }
}

/* The first to wake records the meeting, before any member does more. */
static inline void end(const struct checked_wait *wait, void (*meet)(const struct checked_wait *))
{
    struct wc_group *group = wait->group;
    wc_checker.thread = wait->self;
    if (group->meetings == wait->meetings) {
        const uint64_t time = ++wc_checker.now;
        meet(wait);
        wc_checker.idle_polls = 0;
        *group = (struct wc_group){
            .time = time, .meetings = wait->meetings + 1, .shared = group->gathered};
    }
    wait->self->knowledge = group->shared;
}

static void barrier(struct wc_cpu_thread *self)
{
    const struct checked_wait wait = begin(&wc_checker.block, UINT32_MAX);
    wc_cpu_services.barrier(self);
    end(&wait, meet_in_block);
}

static void warp_barrier(struct wc_cpu_thread *self)
{
    const struct checked_wait wait = begin_in_warp(UINT32_MAX);
    wc_cpu_services.warp_barrier(self);
    end(&wait, meet_at_warp_barrier);
}

static uint32_t shuffle(struct wc_cpu_thread *self, uint32_t value, uint32_t source, uint32_t lanes)
{
    const struct checked_wait wait = begin_in_warp(lanes);
    wait.self->source_lane = source;
    wait.self->offered = wc_checker.services->shuffled;
    value = wc_cpu_services.shuffle(self, value, source, lanes);
    end(&wait, meet_at_shuffle);
    wc_checker.services->shuffled = wait.self->received;
    return value;
}

static uint32_t ballot(struct wc_cpu_thread *self, uint32_t predicate, uint32_t lanes)
{
    const struct checked_wait wait = begin_in_warp(lanes);
    const uint32_t votes = wc_cpu_services.ballot(self, predicate, lanes);
    end(&wait, meet_in_warp);
    return votes;
}

static void yield(struct wc_cpu_thread *self)
{
    struct wc_checked_thread *thread = wc_checker.thread;
    wc_age_unwritten();
    wc_cpu_services.yield(self);
    wc_checker.thread = thread;
}

static uint32_t converge(struct wc_cpu_thread *self, uint64_t position, uint32_t ends_trip)
{
    struct wc_checked_thread *thread = wc_checker.thread;
    const uint32_t lanes = wc_cpu_services.converge(self, position, ends_trip);
    wc_checker.thread = thread;
    return lanes;
}

const struct wc_cpu_services wc_checked_waits = {.barrier = barrier,
                                                 .warp_barrier = warp_barrier,
                                                 .shuffle = shuffle,
                                                 .ballot = ballot,
                                                 .yield = yield,
                                                 .converge = converge,
                                                 .grid_wait = wc_check_grid_wait,
                                                 .allocate = wc_check_kernel_malloc,
                                                 .fail = wc_cpu_fail_in_kernel};
