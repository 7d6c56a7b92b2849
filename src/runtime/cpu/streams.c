/* The CPU's stream and event handles. Each is a number that is never used again, so a stale or
 * foreign handle is an error and not a crash. */
#include "runtime/cpu/cpu.h"

#include "runtime/core/thread.h"
#include "runtime/cpu/queue.h"
#include "runtime/os/lock.h"

#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* An event's latest record. One that was never recorded has no stamp, and counts as reached. */
struct event_record {
    struct wc_cpu_mark mark;
    struct wc_cpu_stamp *stamp;
};

struct numbered_handle {
    UT_hash_handle hh;
    void *number;
    struct event_record record;
};

struct handle_table {
    const char *kind;
    struct numbered_handle *handles;
};

struct host_call {
    struct wc_cpu_command command;
    void (*function)(void *);
    void *data;
};

static struct handle_table streams = {.kind = "stream"}, events = {.kind = "event"};

WC_DEFINE_LOCK(handles_lock, (void)0)

/* The caller holds the lock. */
static warpc_status find(const struct handle_table *table, void *number,
                         struct numbered_handle **found)
{
    HASH_FIND_PTR(table->handles, &number, *found);
    if (*found)
        return WARPC_SUCCESS;
    return wc_error(WARPC_ERROR_INVALID, "the %s %p was destroyed, or is not the CPU's",
                    table->kind, number);
}

static warpc_status create(struct handle_table *table, void **number)
{
    static uintptr_t last_number = WC_NUMBERED_HANDLE;
    struct numbered_handle *handle = calloc(1, sizeof *handle);
    if (!handle)
        return wc_out_of_host_memory();
    WC_HOLD(&handles_lock);
    handle->number = (void *)++last_number;
    HASH_ADD_PTR(table->handles, number, handle);
    if (!handle->hh.tbl) {
        free(handle);
        return wc_out_of_host_memory();
    }
    *number = handle->number;
    return WARPC_SUCCESS;
}

static warpc_status destroy(struct handle_table *table, void *number)
{
    struct numbered_handle *handle;
    WC_HOLD(&handles_lock);
    WC_TRY(find(table, number, &handle));
    HASH_DEL(table->handles, handle);
    wc_cpu_stamp_release(handle->record.stamp);
    free(handle);
    return WARPC_SUCCESS;
}

/* *time_ns is 0 until the event has happened. */
static warpc_status read_event(warpc_event event, struct wc_cpu_mark *mark, uint64_t *time_ns)
{
    struct numbered_handle *handle;
    WC_HOLD(&handles_lock);
    WC_TRY(find(&events, event, &handle));
    if (mark)
        *mark = handle->record.mark;
    if (time_ns)
        *time_ns = handle->record.stamp ? handle->record.stamp->time_ns : 0;
    return WARPC_SUCCESS;
}

static warpc_status query(struct wc_cpu_mark mark)
{
    return wc_cpu_reached(mark) ? WARPC_SUCCESS : WARPC_NOT_READY;
}

warpc_status wc_cpu_check_stream(warpc_stream stream)
{
    if (!stream)
        return WARPC_SUCCESS;
    struct numbered_handle *handle;
    WC_HOLD(&handles_lock);
    return find(&streams, stream, &handle);
}

warpc_status wc_cpu_stream_create(struct wc_context *context, warpc_stream *stream)
{
    (void)context;
    return create(&streams, stream);
}

warpc_status wc_cpu_stream_destroy(struct wc_context *context, warpc_stream stream)
{
    (void)context;
    return destroy(&streams, stream);
}

warpc_status wc_cpu_stream_sync(struct wc_context *context, warpc_stream stream)
{
    (void)context;
    WC_TRY(wc_cpu_check_stream(stream));
    return wc_cpu_wait(wc_cpu_end_of((uintptr_t)stream));
}

warpc_status wc_cpu_stream_query(struct wc_context *context, warpc_stream stream)
{
    (void)context;
    WC_TRY(wc_cpu_check_stream(stream));
    return query(wc_cpu_end_of((uintptr_t)stream));
}

warpc_status wc_cpu_stream_wait(struct wc_context *context, warpc_stream stream, warpc_event event)
{
    (void)context;
    struct wc_cpu_mark mark;
    WC_TRY(wc_cpu_check_stream(stream));
    WC_TRY(read_event(event, &mark, NULL));
    struct wc_cpu_command *command = calloc(1, sizeof *command);
    if (!command)
        return wc_out_of_host_memory();
    command->after = mark;
    return wc_cpu_submit(command, (uintptr_t)stream, NULL);
}

static void run_host_call(struct wc_cpu_command *command)
{
    const struct host_call *call = (const struct host_call *)command;
    call->function(call->data);
}

warpc_status wc_cpu_stream_call(struct wc_context *context, warpc_stream stream,
                                void (*function)(void *), void *data)
{
    (void)context;
    WC_TRY(wc_cpu_check_stream(stream));
    struct host_call *call = malloc(sizeof *call);
    if (!call)
        return wc_out_of_host_memory();
    *call = (struct host_call){
        {.run = run_host_call, .seats = 1, .needs_worker = true}, function, data};
    return wc_cpu_submit(&call->command, (uintptr_t)stream, NULL);
}

warpc_status wc_cpu_event_create(struct wc_context *context, warpc_event *event)
{
    (void)context;
    return create(&events, event);
}

warpc_status wc_cpu_event_destroy(struct wc_context *context, warpc_event event)
{
    (void)context;
    return destroy(&events, event);
}

/* Leaves the event's earlier record in *record. */
static warpc_status exchange_record(warpc_event event, struct event_record *record)
{
    struct numbered_handle *handle;
    WC_HOLD(&handles_lock);
    WC_TRY(find(&events, event, &handle));
    struct event_record earlier = handle->record;
    handle->record = *record;
    *record = earlier;
    return WARPC_SUCCESS;
}

warpc_status wc_cpu_event_record(struct wc_context *context, warpc_event event, warpc_stream stream)
{
    (void)context;
    WC_TRY(wc_cpu_check_stream(stream));
    struct wc_cpu_command *command = calloc(1, sizeof *command);
    struct event_record record = {.stamp = calloc(1, sizeof *record.stamp)};
    if (!command || !record.stamp) {
        free(command);
        free(record.stamp);
        return wc_out_of_host_memory();
    }
    record.stamp->references = 2;
    command->stamp = record.stamp;
    warpc_status status = wc_cpu_submit(command, (uintptr_t)stream, &record.mark);
    if (!status)
        status = exchange_record(event, &record);
    wc_cpu_stamp_release(record.stamp);
    return status;
}

warpc_status wc_cpu_event_sync(struct wc_context *context, warpc_event event)
{
    (void)context;
    struct wc_cpu_mark mark;
    WC_TRY(read_event(event, &mark, NULL));
    return wc_cpu_wait(mark);
}

warpc_status wc_cpu_event_query(struct wc_context *context, warpc_event event)
{
    (void)context;
    struct wc_cpu_mark mark;
    WC_TRY(read_event(event, &mark, NULL));
    return query(mark);
}

warpc_status wc_cpu_event_elapsed(struct wc_context *context, warpc_event start, warpc_event stop,
                                  double *milliseconds)
{
    (void)context;
    uint64_t start_ns, stop_ns;
    WC_TRY(read_event(start, NULL, &start_ns));
    WC_TRY(read_event(stop, NULL, &stop_ns));
    if (!start_ns || !stop_ns)
        return wc_error(WARPC_ERROR_INVALID, "cannot time an event that was never recorded");
    *milliseconds = (double)(int64_t)(stop_ns - start_ns) / 1e6;
    return WARPC_SUCCESS;
}
