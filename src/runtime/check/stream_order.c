/* Which commands the program has ordered, by streams, events and the host's waits. All of the
 * host's threads count as one, and a wait counts from when it begins: both err to silence. */
#include "runtime/check/state.h"
#include "runtime/core/thread.h"
#include "runtime/os/lock.h"

#include <stdlib.h>

#define uthash_fatal(message) wc_abort("--check is out of memory")
#include <uthash.h>

/* A command this far back counts as ordered. */
enum { MAX_LOGGED = 1 << 14 };

struct handle_clock {
    UT_hash_handle hh;
    const void *handle;
    struct wc_clock clock;
};

static struct handle_clock *handles;
static struct wc_clock host;
static uint64_t last_ticket;

WC_DEFINE_LOCK(order_lock, (void)0)

/* The commands from the horizon on, in the order in which they ran. */
static struct {
    struct wc_checked_command *commands[MAX_LOGGED];
    size_t first, count;
} logged;

/* Clocks */

static bool has_reached(const struct wc_clock *clock, struct wc_cpu_mark mark)
{
    for (size_t i = 0; i < clock->count; i++)
        if (clock->marks[i].stream == mark.stream && mark.ticket <= clock->marks[i].ticket)
            return true;
    return mark.ticket <= clock->floor;
}

static void merge(struct wc_clock *into, const struct wc_clock *from)
{
    struct wc_clock merged = {.floor = into->floor > from->floor ? into->floor : from->floor,
                              .marks =
                                  wc_check_calloc(into->count + from->count, sizeof *merged.marks)};
    for (size_t i = 0; i < into->count; i++)
        if (into->marks[i].ticket > merged.floor && !has_reached(from, into->marks[i]))
            merged.marks[merged.count++] = into->marks[i];
    for (size_t i = 0; i < from->count; i++)
        if (!has_reached(&merged, from->marks[i]))
            merged.marks[merged.count++] = from->marks[i];
    free(into->marks);
    *into = merged;
}

static struct wc_clock *clock_of(const void *handle)
{
    struct handle_clock *found;
    HASH_FIND_PTR(handles, &handle, found);
    if (!found) {
        found = wc_check_calloc(1, sizeof *found);
        found->handle = handle;
        HASH_ADD_PTR(handles, handle, found);
    }
    return &found->clock;
}

/* Whatever touches the default stream follows all, and all follows it. */
void wc_check_order(const void *from, const void *to)
{
    if (!wc_checking)
        return;
    WC_HOLD(&order_lock);
    if (from)
        merge(to ? clock_of(to) : &host, clock_of(from));
    else
        merge(&host, &(struct wc_clock){.floor = last_ticket});
}

void wc_check_forget(const void *stream_or_event)
{
    if (!wc_checking)
        return;
    WC_HOLD(&order_lock);
    struct handle_clock *found;
    HASH_FIND_PTR(handles, &stream_or_event, found);
    if (!found)
        return;
    HASH_DEL(handles, found);
    free(found->clock.marks);
    free(found);
}

void wc_order_command(struct wc_checked_command *command, warpc_stream stream)
{
    WC_HOLD(&order_lock);
    command->mark = (struct wc_cpu_mark){(uintptr_t)stream, ++last_ticket};
    struct wc_clock *clock = stream ? clock_of(stream) : &host;
    merge(clock, &(struct wc_clock){stream ? 0 : last_ticket, 1, &command->mark});
    merge(&command->after, clock);
    merge(&command->after, &host);
}

/* The log */

static struct wc_checked_command **logged_at(size_t index)
{
    return &logged.commands[(logged.first + index) % MAX_LOGGED];
}

void wc_free_command(struct wc_checked_command *command)
{
    free(command->block_times);
    free(command->after.marks);
    free(command);
}

static bool precedes(const struct wc_checked_command *earlier,
                     const struct wc_checked_command *later)
{
    return earlier->has_released || has_reached(&later->after, earlier->mark) ||
           !earlier->mark.stream || !later->mark.stream ||
           (earlier->module && !earlier->module->tables);
}

/* What the default stream has followed, every later command follows. */
void wc_begin_command(struct wc_checked_command *command)
{
    while (logged.count && (logged.count == MAX_LOGGED || !command->mark.stream ||
                            (*logged_at(0))->mark.ticket <= command->after.floor)) {
        wc_free_command(*logged_at(0));
        logged.first++;
        logged.count--;
    }
    command->start_time = wc_checker.block_time = ++wc_checker.now;
    *logged_at(logged.count++) = wc_checker.command = command;
    wc_checker.horizon = (*logged_at(0))->start_time;
}

const struct wc_checked_command *wc_command_at(uint64_t time)
{
    size_t low = 1, high = logged.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((*logged_at(middle))->start_time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return *logged_at(low - 1);
}

bool wc_command_precedes(uint64_t time)
{
    return precedes(wc_command_at(time), wc_checker.command);
}
