/* The order that atomic operations and fences give within a launch.
 *
 * A release is a node of a graph. It covers what came plainly before its thread, and has as parents
 * what that thread had acquired. A thread or an address then needs just one number, however many
 * threads have synchronised through it. */
#include "runtime/check/state.h"
#include "runtime/core/thread.h"

#include <stdlib.h>

#define uthash_fatal(message) wc_abort("--check is out of memory")
#include <uthash.h>

enum { NO_THREAD = WC_MAX_BLOCK_THREADS };

struct release {
    uint64_t time, block_time, barrier_time, warp_time;
    uint32_t thread; /* NO_THREAD if it only joins its parents */
    uint32_t parents[2];
    uint32_t search; /* the last that reached it */
};

/* What the atomic writes to an address have published. */
struct channel {
    UT_hash_handle hh;
    const void *address;
    struct channel *next_changed;
    bool is_changed;     /* by this block */
    uint64_t block_time; /* of the block that `within_block` is for */
    uint32_t within_block, beyond_block;
};

static struct release *releases; /* in order of time, from 1 */
static size_t capacity;
static struct channel *channels, *changed_channels;
static uint32_t lasting_count; /* of the releases that earlier blocks have left */

/* The search from `root` has followed the parents of all nodes after `next`. */
static struct {
    uint32_t number, root, next;
} search;

static uint32_t add(struct release release)
{
    if (wc_checker.release_count == UINT32_MAX)
        wc_abort("--check follows up to %u releases in a launch", UINT32_MAX);
    releases = wc_check_grow(releases, ++wc_checker.release_count, &capacity, sizeof *releases);
    release.time = wc_checker.now++;
    release.block_time = wc_checker.block_time;
    releases[wc_checker.release_count] = release;
    return wc_checker.release_count;
}

static uint32_t join(uint32_t a, uint32_t b)
{
    const uint32_t older = a < b ? a : b, newer = a < b ? b : a;
    if (!older || older == newer || releases[newer].parents[0] == older ||
        releases[newer].parents[1] == older)
        return newer;
    return add((struct release){.thread = NO_THREAD, .parents = {older, newer}});
}

/* It covers the whole warp up to the last warp operation of any width: that errs to silence. */
static uint32_t add_release(void)
{
    const struct wc_checked_thread *thread = wc_checker.thread;
    const struct wc_group *groups = wc_checker.warps[thread->index / WC_CPU_WARP_LANES];
    struct release release = {.barrier_time = wc_checker.block.time,
                              .thread = thread->index,
                              .parents = {thread->knowledge.acquired}};
    for (uint32_t i = WC_CPU_WARP_LANES + (thread->index % WC_CPU_WARP_LANES); i; i /= 2)
        if (groups[i].time > release.warp_time)
            release.warp_time = groups[i].time;
    return add(release);
}

void wc_merge_knowledge(struct wc_knowledge *into, const struct wc_knowledge *from)
{
    into->acquired = join(into->acquired, from->acquired);
    into->seen = join(into->seen, from->seen);
    if (from->signal_time > into->signal_time) {
        into->signal = from->signal;
        into->signal_time = from->signal_time;
    }
    for (size_t scope = 0; scope < WC_COUNT(into->fenced); scope++)
        into->fenced[scope] = join(into->fenced[scope], from->fenced[scope]);
}

void wc_acquire_fenced(struct wc_knowledge *knowledge)
{
    knowledge->acquired = join(knowledge->acquired, knowledge->fenced[0]);
}

void wc_acquire_seen(struct wc_knowledge *knowledge)
{
    knowledge->acquired = join(knowledge->acquired, knowledge->seen);
    knowledge->seen = 0;
}

void wc_check_fence(uint32_t how)
{
    struct wc_knowledge *knowledge = &wc_checker.thread->knowledge;
    if (how & WC_CHECK_ACQUIRES)
        wc_acquire_seen(knowledge);
    if (!(how & WC_CHECK_RELEASES))
        return;
    knowledge->fenced[0] = add_release();
    if (!(how & WC_CHECK_BEYOND_BLOCK))
        return;
    knowledge->fenced[1] = knowledge->fenced[0];
    wc_checker.thread->has_fenced_all = true;
}

void wc_fence_as_one(struct wc_knowledge *knowledge)
{
    knowledge->fenced[0] = knowledge->fenced[1] =
        add((struct release){.barrier_time = wc_checker.now, .parents = {knowledge->acquired}});
}

/* NULL if nothing was published there. */
static struct channel *channel_of(const struct wc_checked_access *access)
{
    struct channel *channel;
    HASH_FIND_PTR(channels, &access->address, channel);
    if (channel && channel->block_time != wc_checker.block_time) {
        channel->block_time = wc_checker.block_time;
        channel->within_block = 0;
    }
    return channel;
}

void wc_acquire(const struct wc_checked_access *access, bool is_acquire)
{
    const struct channel *channel = channel_of(access);
    if (!channel)
        return;
    struct wc_knowledge *knowledge = &wc_checker.thread->knowledge;
    uint32_t *known = is_acquire ? &knowledge->acquired : &knowledge->seen;
    *known = join(*known, join(channel->within_block, channel->beyond_block));
    knowledge->signal = access->address;
    knowledge->signal_time = wc_checker.now;
}

void wc_release(const struct wc_checked_access *access, bool is_release)
{
    const uint32_t *fenced = wc_checker.thread->knowledge.fenced;
    if (!is_release && !fenced[0])
        return;
    struct channel *channel = channel_of(access);
    if (!channel) {
        channel = wc_check_calloc(1, sizeof *channel);
        channel->address = access->address;
        channel->block_time = wc_checker.block_time;
        HASH_ADD_PTR(channels, address, channel);
    }
    if (!channel->is_changed) {
        channel->is_changed = true;
        channel->next_changed = changed_channels;
        changed_channels = channel;
    }
    const uint32_t within = is_release ? add_release() : fenced[0];
    const uint32_t beyond = access->object->space == WC_SPACE_SHARED ? 0
                            : is_release                             ? within
                                                                     : fenced[1];
    channel->beyond_block = join(channel->beyond_block, beyond);
    if (within != beyond)
        channel->within_block = join(channel->within_block, within);
    wc_checker.command->has_released |= beyond != 0;
    wc_checker.now++; /* so that a read of the signal is later than this write */
}

static bool covers(const struct release *release, uint64_t record)
{
    const uint64_t time = wc_record_time(record);
    const uint32_t thread = wc_record_thread(record);
    return release->thread != NO_THREAD && release->block_time <= time && time <= release->time &&
           (time < release->barrier_time || thread == release->thread ||
            ((thread ^ release->thread) < WC_CPU_WARP_LANES && time < release->warp_time));
}

static size_t first_release_from(uint64_t time)
{
    size_t low = 1, high = (size_t)wc_checker.release_count + 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (releases[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Parents are older than their children, so one sweep back in time marks all that is reached. The
 * next question from the same root goes on where this one stopped. */
bool wc_release_covers(uint32_t root, uint64_t record)
{
    if (!root)
        return false;
    if (search.root != root) {
        search.root = search.next = root;
        releases[root].search = ++search.number;
    }
    const uint64_t time = wc_record_time(record);
    const size_t first = first_release_from(time);
    for (; search.next >= first; search.next--) {
        const struct release *release = &releases[search.next];
        if (release->search != search.number)
            continue;
        if (covers(release, record))
            return true;
        releases[release->parents[0]].search = releases[release->parents[1]].search = search.number;
    }
    for (size_t i = first; i <= root && releases[i].block_time <= time; i++)
        if (releases[i].search == search.number && covers(&releases[i], record))
            return true;
    return false;
}

/* While releases are thinned, `search` is 0 in those that go, and the new number in the others. */
static uint32_t renumber(uint32_t number)
{
    return number <= lasting_count ? number : releases[number].search;
}

static void keep(uint32_t number)
{
    if (number > lasting_count)
        releases[number].search = number;
}

void wc_thin_releases(void)
{
    const uint32_t end = wc_checker.release_count;
    for (size_t i = (size_t)lasting_count + 1; i <= end; i++)
        releases[i].search = 0;
    for (const struct channel *c = changed_channels; c; c = c->next_changed)
        keep(c->beyond_block);
    for (uint32_t i = end; i > lasting_count; i--)
        for (size_t p = 0; releases[i].search && p < WC_COUNT(releases->parents); p++)
            keep(releases[i].parents[p]);

    uint32_t count = lasting_count;
    for (size_t i = (size_t)lasting_count + 1; i <= end; i++) {
        if (releases[i].search)
            releases[i].search = ++count;
        for (size_t p = 0; p < WC_COUNT(releases->parents); p++)
            releases[i].parents[p] = renumber(releases[i].parents[p]);
    }
    for (; changed_channels; changed_channels = changed_channels->next_changed) {
        changed_channels->beyond_block = renumber(changed_channels->beyond_block);
        changed_channels->is_changed = false;
    }
    for (size_t i = (size_t)lasting_count + 1; i <= end; i++) {
        struct release release = releases[i];
        const uint32_t number = release.search;
        release.search = 0;
        if (number)
            releases[number] = release;
    }
    wc_checker.release_count = lasting_count = count;
    search.root = 0;
}

void wc_drop_releases(void)
{
    struct channel *channel = channels;
    HASH_CLEAR(hh, channels);
    for (struct channel *next; channel; channel = next) {
        next = channel->hh.next;
        free(channel);
    }
    changed_channels = NULL;
    wc_checker.release_count = lasting_count = search.root = 0;
}
