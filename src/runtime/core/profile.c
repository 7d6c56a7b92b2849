/* Puts a pair of events around each operation, and adds up their times as they finish. An operation
 * whose events fail is still counted: profiling never changes what a program does. */
#include "runtime/core/profile.h"

#include "runtime/core/program.h"
#include "runtime/core/thread.h"
#include "runtime/os/lock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct total {
    UT_hash_handle hh;
    size_t calls, bytes;
    double milliseconds;
    char key[]; /* the device's id, a space, and the operation's name */
};

struct timing {
    struct timing *prev, *next;
    struct total *total;
    struct wc_context *context;
    warpc_event start, stop;
};

bool wc_profiling;
static struct total *totals;
static struct timing *outstanding; /* oldest first */

/* A child reports only its own work. */
WC_DEFINE_LOCK(profile_lock, (totals = NULL, outstanding = NULL))

__attribute__((constructor)) static void read_environment(void)
{
    const char *value = getenv("WARPC_PROFILE");
    wc_profiling = value && *value && strcmp(value, "0") != 0;
}

static struct total *count_call(const struct wc_context *context, const char *name, size_t bytes)
{
    char key[256];
    snprintf(key, sizeof key, "%-9s %s", context->device->id, name);
    WC_HOLD(&profile_lock);
    struct total *total;
    HASH_FIND_STR(totals, key, total);
    if (!total) {
        total = calloc(1, sizeof *total + strlen(key) + 1);
        if (!total)
            return NULL;
        memcpy(total->key, key, strlen(key));
        HASH_ADD_STR(totals, key, total);
    }
    total->calls++;
    total->bytes += bytes;
    return total;
}

static void discard(struct timing *timing)
{
    struct wc_context *context = timing->context;
    if (timing->start)
        context->backend->event_destroy(context, timing->start);
    if (timing->stop)
        context->backend->event_destroy(context, timing->stop);
    free(timing);
}

static struct timing *take_oldest(void)
{
    WC_HOLD(&profile_lock);
    struct timing *timing = outstanding;
    /* Another device's driver may be the API that is calling. */
    if (!timing || (wc_self.is_visiting && timing->context->device != wc_self.device))
        return NULL;
    DL_DELETE(outstanding, timing);
    return timing;
}

static warpc_status peek(const struct timing *timing, bool waits)
{
    const struct wc_backend *backend = timing->context->backend;
    if (backend->event_peek)
        return backend->event_peek(timing->context, timing->stop, waits);
    return (waits ? backend->event_sync : backend->event_query)(timing->context, timing->stop);
}

void wc_profile_collect(bool wait)
{
    for (struct timing *timing; (timing = take_oldest());) {
        struct wc_context *context = timing->context;
        const struct wc_backend *backend = context->backend;
        warpc_status status = peek(timing, wait);
        double milliseconds = 0;
        if (!status)
            backend->event_elapsed(context, timing->start, timing->stop, &milliseconds);
        {
            WC_HOLD(&profile_lock);
            if (status == WARPC_NOT_READY) {
                DL_PREPEND(outstanding, timing);
                return;
            }
            timing->total->milliseconds += milliseconds;
        }
        discard(timing);
    }
}

static struct timing *begin(struct wc_context *context, warpc_stream stream)
{
    const struct wc_backend *backend = context->backend;
    wc_profile_collect(false);
    struct timing *timing = calloc(1, sizeof *timing);
    if (!timing)
        return NULL;
    timing->context = context;
    if (!backend->event_create(context, &timing->start) &&
        !backend->event_create(context, &timing->stop) &&
        !backend->event_record(context, timing->start, stream))
        return timing;
    discard(timing);
    return NULL;
}

/* `total` is NULL if the operation failed. */
static void end(struct timing *timing, warpc_stream stream, struct total *total)
{
    if (!timing)
        return;
    if (!total || timing->context->backend->event_record(timing->context, timing->stop, stream)) {
        discard(timing);
        return;
    }
    timing->total = total;
    WC_HOLD(&profile_lock);
    DL_APPEND(outstanding, timing);
}

/* Such work does not run now, and events around it would become part of the program's graph. */
static bool is_captured(struct wc_context *context, warpc_stream stream)
{
    return context->backend->stream_is_captured &&
           context->backend->stream_is_captured(context, stream);
}

warpc_status wc_profile_launch(struct wc_context *context, const struct wc_launch *launch)
{
    if (is_captured(context, launch->stream))
        return context->backend->launch(context, launch);
    struct timing *timing = begin(context, launch->stream);
    warpc_status status = context->backend->launch(context, launch);
    end(timing, launch->stream, status ? NULL : count_call(context, launch->function->name, 0));
    return status;
}

warpc_status wc_profile_transfer(struct wc_context *context, const struct wc_transfer *transfer)
{
    if (is_captured(context, transfer->stream))
        return context->backend->transfer(context, transfer);
    struct timing *timing = begin(context, transfer->stream);
    warpc_status status = context->backend->transfer(context, transfer);
    const char *name = transfer->from ? "[copy]" : "[fill]";
    end(timing, transfer->stream,
        status ? NULL : count_call(context, name, transfer->row_bytes * transfer->rows));
    return status;
}

static int longest_first(const struct total *left, const struct total *right)
{
    return (left->milliseconds < right->milliseconds) - (left->milliseconds > right->milliseconds);
}

__attribute__((destructor)) static void print_totals(void)
{
    if (!wc_profiling)
        return;
    wc_profile_collect(true);
    WC_HOLD(&profile_lock);
    if (!totals)
        return;
    HASH_SORT(totals, longest_first);
    fprintf(stderr, "warpc: profile\n%12s %10s %12s %8s  %-9s %s\n", "total ms", "calls", "mean us",
            "GB/s", "device", "name");
    for (const struct total *total = totals; total; total = total->hh.next) {
        char bandwidth[32] = "";
        if (total->bytes && total->milliseconds > 0)
            snprintf(bandwidth, sizeof bandwidth, "%.2f",
                     (double)total->bytes / total->milliseconds / 1e6);
        fprintf(stderr, "%12.3f %10zu %12.2f %8s  %s\n", total->milliseconds, total->calls,
                total->milliseconds * 1e3 / (double)total->calls, bandwidth, total->key);
    }
}
