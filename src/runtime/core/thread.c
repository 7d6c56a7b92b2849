/* Each thread's state and last error, from its first use of warpc to its end. */
#include "runtime/core/thread.h"

#include "runtime/core/units.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local struct wc_thread wc_self;

static pthread_key_t exit_key;
static char no_room_for_error[] = "the host is out of memory";

static void set_error(char *error)
{
    if (wc_self.error != no_room_for_error)
        free(wc_self.error);
    wc_self.error = error;
}

static void release_thread(void *unused)
{
    (void)unused;
    set_error(NULL);
    wc_units_release_thread();
    if (wc_self.runner)
        wc_self.release_runner();
}

__attribute__((constructor)) static void create_exit_key(void)
{
    pthread_key_create(&exit_key, release_thread);
}

void wc_thread_release_at_exit(void)
{
    pthread_setspecific(exit_key, &wc_self);
}

struct wc_visit wc_begin_visit(struct wc_device *device)
{
    const struct wc_visit visit = {wc_self.device, wc_self.context, wc_self.error,
                                   wc_self.is_visiting};
    wc_self.device = device;
    wc_self.context = NULL;
    wc_self.error = NULL;
    wc_self.cause = WC_CAUSE_NONE;
    wc_self.is_visiting = true;
    return visit;
}

void wc_end_visit(const struct wc_visit *visit)
{
    set_error(visit->error);
    wc_self.device = visit->device;
    wc_self.context = visit->context;
    wc_self.is_visiting = visit->was_visiting;
}

void wc_record_cause(enum wc_cause cause, const char *format, ...)
{
    char *error;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&error, format, arguments) < 0)
        error = no_room_for_error;
    va_end(arguments);
    set_error(error);
    wc_self.cause = cause;
    wc_thread_release_at_exit();
}

enum wc_cause wc_last_cause(void)
{
    return wc_self.cause;
}

const char *warpc_last_error(void)
{
    return wc_self.error ? wc_self.error : "";
}

void wc_abort(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "warpc: error: %s\n", message);
    abort();
}
