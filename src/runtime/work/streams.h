/* The streams and events of the vendors' APIs, and the capture of their work into graphs. */
#ifndef WC_RUNTIME_WORK_STREAMS_H
#define WC_RUNTIME_WORK_STREAMS_H

#include "runtime/work/work.h"

struct wc_api_stream {
    struct wc_object object;
    warpc_stream queue;
    bool is_non_blocking;
    int priority;
    unsigned long long thread; /* whose default stream it is, or 0 */
    void *hints;               /* owned; the API's settings that change nothing, or NULL */

    /* How far a blocking stream and the legacy one have been ordered. */
    bool is_ahead_of_legacy;
    bool is_shared; /* <warpc.h> queues work on it without the lock, so it may always be ahead */
    unsigned long long legacy_work_count;

    struct wc_capture *capture;
    struct wc_list frontier; /* handles of the nodes that the next captured one follows */
};

struct wc_api_event {
    struct wc_object object;
    warpc_event event;
    bool keeps_no_time, was_recorded;
    unsigned long long capture_id; /* not 0 if its last record was captured */
    struct wc_list frontier;
};

/* These two take the back end's handle. An object that is renamed to that handle only borrows it,
 * and leaves it alone when its context goes. */
struct wc_api_stream *wc_stream_new(struct wc_api_context *context, warpc_stream queue);
struct wc_api_event *wc_event_new(struct wc_api_context *context, warpc_event event);

warpc_status wc_stream_create(struct wc_api_context *context, struct wc_api_stream **stream);
warpc_status wc_stream_destroy(struct wc_api_stream *stream);
/* These two make the stream on first use. */
warpc_status wc_legacy_stream(struct wc_api_context *context, struct wc_api_stream **stream);
warpc_status wc_threads_stream(struct wc_api_context *context, struct wc_api_stream **stream);
/* From now on each legacy stream is the back end's default one. That orders it with the streams
 * that the program makes through the vendor's driver, but with the non-blocking ones here too. */
void wc_use_vendors_legacy_stream(void);
/* For a thread that ends. */
void wc_destroy_threads_streams(unsigned long long thread);
warpc_status wc_event_create(struct wc_api_context *context, struct wc_api_event **event);
void wc_event_destroy(struct wc_api_event *event);

/* Precede new work on a stream that is not capturing, and a wait for any stream. */
warpc_status wc_prepare_stream(struct wc_api_stream *stream);
warpc_status wc_prepare_wait(struct wc_api_stream *stream);
/* Runs or captures the work. Takes it, even on failure. May let go of the lock. */
warpc_status wc_submit(struct wc_api_stream *stream, struct wc_work *work);

/* capture.c. A capture begins in one stream, spreads to those that wait for its events, and must
 * have come back to the first when it ends. A forbidden call spoils it. */

struct wc_capture {
    unsigned long long id, thread;
    enum wc_capture_mode mode;
    void *graph; /* a handle */
    bool owns_graph, is_spoilt;
    struct wc_list streams; /* the first is its origin */
};

/* Makes a graph if `graph` is NULL. */
warpc_status wc_begin_capture(struct wc_api_stream *stream, enum wc_capture_mode mode, void *graph);
/* Gives the graph's handle, unless `graph` is NULL. */
warpc_status wc_end_capture(struct wc_api_stream *stream, void **graph);
/* `nodes` are handles, and may be the frontier's own. */
void wc_change_frontier(struct wc_api_stream *stream, void *const *nodes, size_t count,
                        bool replaces);
/* Takes the work. */
warpc_status wc_capture_work(struct wc_api_stream *stream, struct wc_work *work);
warpc_status wc_capture_record(struct wc_api_stream *stream, struct wc_api_event *event);
warpc_status wc_capture_wait(struct wc_api_stream *stream, const struct wc_api_event *event);
/* For a stream that is about to go. */
void wc_leave_capture(struct wc_api_stream *stream);
bool wc_captures_blocking_stream(const struct wc_api_context *context);

/* Each fails, and spoils the capture, if there is one that forbids the call. */
warpc_status wc_refuse_in_capture(struct wc_api_stream *stream);
warpc_status wc_refuse_captured_event(const struct wc_api_event *event);
warpc_status wc_refuse_legacy_use(struct wc_api_context *context);
warpc_status wc_refuse_context_use(struct wc_api_context *context);
warpc_status wc_refuse_unsafe_call(void);

#endif
