/* The calls in which the checker differs from the CPU back end. */
#include "runtime/check/state.h"
#include "runtime/cpu/cpu.h"
#include "runtime/cpu/faults.h"

#include <stdlib.h>
#include <string.h>

struct wc_backend wc_checking_backend;

static const struct wc_backend *const cpu = &wc_cpu_backend;
static struct wc_context only_context = {.backend = &wc_checking_backend};
static atomic_bool has_allocated;

bool wc_check_start(void)
{
    if (!wc_checking && !has_allocated) {
        wc_cpu_watch_host_faults(wc_check_host_fault);
        wc_checking = true;
        if (only_context.device)
            only_context.device->info.multiprocessors = 1;
    }
    return wc_checking;
}

static void adopt_device(void)
{
    only_context.device = cpu->devices();
    only_context.device->backend = &wc_checking_backend;
    if (wc_checking)
        only_context.device->info.multiprocessors = 1;
}

static struct wc_device *devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, adopt_device);
    return only_context.device;
}

static warpc_status enter(struct wc_device *device, struct wc_context **context)
{
    (void)device;
    *context = &only_context;
    return WARPC_SUCCESS;
}

static warpc_status launch(struct wc_context *context, const struct wc_launch *wanted)
{
    return wc_checking ? wc_check_launch(wanted) : cpu->launch(context, wanted);
}

static warpc_status alloc(struct wc_context *context, enum wc_memory_kind kind, size_t bytes,
                          void **pointer)
{
    has_allocated = true;
    return wc_checking ? wc_check_alloc(kind, bytes, pointer)
                       : cpu->alloc(context, kind, bytes, pointer);
}

static bool release(void *pointer)
{
    return wc_checking ? wc_check_free(pointer) : cpu->free(pointer);
}

static warpc_status transfer(struct wc_context *context, const struct wc_transfer *wanted)
{
    return wc_checking ? wc_check_transfer(*wanted) : cpu->transfer(context, wanted);
}

/* The calls that put commands in order */

static warpc_status sync_device(struct wc_context *context)
{
    wc_check_order(NULL, NULL);
    return cpu->sync(context);
}

static warpc_status stream_destroy(struct wc_context *context, warpc_stream stream)
{
    wc_check_forget(stream);
    return cpu->stream_destroy(context, stream);
}

static warpc_status stream_sync(struct wc_context *context, warpc_stream stream)
{
    wc_check_order(stream, NULL);
    return cpu->stream_sync(context, stream);
}

static warpc_status stream_query(struct wc_context *context, warpc_stream stream)
{
    WC_TRY(cpu->stream_query(context, stream));
    wc_check_order(stream, NULL);
    return WARPC_SUCCESS;
}

static warpc_status stream_wait(struct wc_context *context, warpc_stream stream, warpc_event event)
{
    wc_check_order(event, stream);
    return cpu->stream_wait(context, stream, event);
}

static warpc_status stream_call(struct wc_context *context, warpc_stream stream,
                                void (*function)(void *), void *data)
{
    wc_check_order(stream, NULL); /* the function may tell the host */
    return cpu->stream_call(context, stream, function, data);
}

static warpc_status event_destroy(struct wc_context *context, warpc_event event)
{
    wc_check_forget(event);
    return cpu->event_destroy(context, event);
}

static warpc_status event_record(struct wc_context *context, warpc_event event, warpc_stream stream)
{
    wc_check_forget(event);
    wc_check_order(stream, event);
    return cpu->event_record(context, event, stream);
}

static warpc_status event_sync(struct wc_context *context, warpc_event event)
{
    wc_check_order(event, NULL);
    return cpu->event_sync(context, event);
}

static warpc_status event_query(struct wc_context *context, warpc_event event)
{
    WC_TRY(cpu->event_query(context, event));
    wc_check_order(event, NULL);
    return WARPC_SUCCESS;
}

/* Before any constructor of a program that links these objects. */
__attribute__((constructor(101))) static void wrap(void)
{
    struct wc_backend *own = &wc_checking_backend;
    *own = *cpu;
    own->notice = wc_check_notice_code;
    own->devices = devices;
    own->enter = enter;
    own->load = wc_check_load;
    own->unload = wc_check_unload;
    own->launch = launch;
    own->alloc = alloc;
    own->free = release;
    own->pin = wc_check_pin;
    own->unpin = wc_check_unpin;
    own->transfer = transfer;
    own->sync = sync_device;
    own->stream_destroy = stream_destroy;
    own->stream_sync = stream_sync;
    own->stream_query = stream_query;
    own->stream_wait = stream_wait;
    own->stream_call = stream_call;
    own->event_destroy = event_destroy;
    own->event_record = event_record;
    own->event_sync = event_sync;
    own->event_query = event_query;

    const char *wanted = getenv("WARPC_CHECK");
    if (wanted && *wanted && strcmp(wanted, "0") != 0)
        wc_check_start();
}
