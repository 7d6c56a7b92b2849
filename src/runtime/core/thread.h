/* What the runtime keeps for each thread, and how it fails. */
#ifndef WC_RUNTIME_THREAD_H
#define WC_RUNTIME_THREAD_H

#include "runtime/core/cause.h"

#include <stdbool.h>
#include <warpc/runtime.h>

struct wc_thread {
    struct warpc_launch_frame_ *frame; /* the innermost warpc_launch() */
    struct wc_device *device;          /* NULL until the first call that needs one */
    struct wc_context *context;        /* the last one entered */
    struct wc_index *index;            /* holds a reference */
    struct wc_cpu_runner *runner;      /* owned */
    void (*release_runner)(void);
    char *error;         /* owned */
    enum wc_cause cause; /* of that error */
    bool is_visiting;    /* in a call of a vendor's API that is built on the runtime */
    bool in_command;     /* running a CPU stream's work, so a wait would never end */
    bool in_graph;       /* queueing the nodes of a graph */
};

/* Initial-exec makes it one load, and safe in a signal handler. It has to stay small for that to
 * work under dlopen(). */
extern _Thread_local struct wc_thread wc_self __attribute__((tls_model("initial-exec")));

/* Has the owned members released when this thread ends. */
void wc_thread_release_at_exit(void);

/* Such an API shares the runtime with the program. For the time of each of its calls it sets aside
 * the thread's device and last error, and so never works on what the program has selected: that may
 * be the NVIDIA back end, on top of this very API. */
struct wc_visit {
    struct wc_device *device;
    struct wc_context *context;
    char *error;
    bool was_visiting;
};

/* `device` is NULL if the call will select one. */
struct wc_visit wc_begin_visit(struct wc_device *device);
void wc_end_visit(const struct wc_visit *visit);

/* Records the sentence for warpc_last_error(), which may be among the arguments. */
#define wc_record_error(...) wc_record_cause(WC_CAUSE_NONE, __VA_ARGS__)
#define wc_error(status, ...) (wc_record_error(__VA_ARGS__), (warpc_status)(status))
/* Also records the cause, for wc_last_cause(). */
void wc_record_cause(enum wc_cause cause, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
#define wc_error_because(status, cause, ...) \
    (wc_record_cause(cause, __VA_ARGS__), (warpc_status)(status))
enum wc_cause wc_last_cause(void);
/* Rewords the last failure, and keeps its cause. */
#define wc_explain(status, ...) wc_error_because(status, wc_last_cause(), __VA_ARGS__)
#define wc_out_of_host_memory() wc_error(WARPC_ERROR_OUT_OF_MEMORY, "the host is out of memory")

/* For a program that cannot go on, because the call at fault has no status to return. */
_Noreturn void wc_abort(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

#define WC_TRY(expression)                   \
    do {                                     \
        warpc_status tried = (expression);   \
        if (__builtin_expect(tried != 0, 0)) \
            return tried;                    \
    } while (0)

#define WC_REQUIRE(pointer)          \
    WC_TRY((pointer) ? WARPC_SUCCESS \
                     : wc_error(WARPC_ERROR_INVALID, "%s: '%s' is NULL", __func__, #pointer))

#define WC_COUNT(array) (sizeof(array) / sizeof *(array))

#endif
