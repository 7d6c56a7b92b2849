/* The collector reads the calls that the agent records in each traced program, and reports them. */
#ifndef WC_TRACE_COLLECTOR_H
#define WC_TRACE_COLLECTOR_H

#include "format/format.h"
#include "support/status.h"
#include "trace/protocol/session.h"

#include <glib.h>

enum wc_trace_format { WC_TRACE_TEXT, WC_TRACE_JSONL, WC_TRACE_PERFETTO };

/* Each line has the format's version, since lines are filtered and joined. */
#define WC_JSONL_END ",\"version\":1}\n"

/* A list ends in NULL, or is NULL. */
struct wc_trace_options {
    char *output, *modules;
    enum wc_trace_format format;
    gboolean wants_summary, wants_failed_only;
    char **filters, **injections;
    char **headers, **libraries, **hints, **clang_flags;
    char **command;
};

struct wc_trace_api {
    GBytes *bytes;
    const struct wc_api *tables;
    const char *library; /* as the user or the hints named it */
    bool is_users;
    bool *is_shown;        /* for each function */
    struct wc_rule *rules; /* the same */
};

/* Relates the agents' ticks to the monotonic clock. */
struct wc_trace_clock {
    bool uses_tsc;
    struct wc_instant {
        uint64_t ticks, ns;
    } origin, now;
    double ns_per_tick;
};

struct wc_trace {
    const struct wc_trace_options *options;
    struct wc_trace_api apis[WC_MAX_APIS];
    unsigned api_count;
    struct wc_injection injections[WC_MAX_INJECTIONS];
    GPtrArray *wanted, *unwanted; /* of GPatternSpec, from -e */
    struct wc_trace_clock clock;  /* as the session began */
    struct wc_session *session;
    int session_fd, output_fd;
};

/* A call that has ended, or never will. */
struct wc_traced_call {
    const struct wc_event *start, *end; /* `end` is NULL if it did not return */
    const struct wc_api *api;
    const struct wc_api_function *function; /* NULL if it is undeclared */
    const char *name;
    const char *kernel, *module_path; /* may be NULL */
    uint64_t start_ns, duration_ns;
    unsigned depth;
    int pid, tid;
    bool has_failed;
};

static inline const unsigned char *wc_event_data(const struct wc_event *event)
{
    return (const unsigned char *)(event + 1);
}

/* The piece of this kind after `piece`, or the first after NULL. NULL at the end. */
static inline const struct wc_event_piece *wc_next_piece(const struct wc_event *event,
                                                         const struct wc_event_piece *piece,
                                                         enum wc_piece_kind kind)
{
    const unsigned char *end = (const unsigned char *)event + event->size_bytes;
    const unsigned char *at =
        piece ? (const unsigned char *)(piece + 1) + wc_padded(piece->size_bytes)
              : wc_event_data(event) + wc_padded(event->data_bytes);
    for (; end - at >= (ptrdiff_t)sizeof *piece;
         at += sizeof *piece + wc_padded(piece->size_bytes)) {
        piece = (const struct wc_event_piece *)at;
        if (piece->kind == kind && piece->size_bytes <= (size_t)(end - at) - sizeof *piece)
            return piece;
    }
    return NULL;
}

/* rules.c: what -e and --inject ask of each function. */
wc_status wc_make_trace_rules(struct wc_trace *trace);
bool wc_passes_filters(const struct wc_trace *trace, const char *name, const char *base);

/* clock.c */
void wc_start_clock(struct wc_trace_clock *clock);
void wc_read_clock(struct wc_trace_clock *clock);

static inline uint64_t wc_ticks_to_ns(const struct wc_trace_clock *clock, uint64_t ticks)
{
    double ago_ticks = (double)(int64_t)(clock->now.ticks - ticks);
    return clock->now.ns - (uint64_t)(int64_t)(ago_ticks * clock->ns_per_tick);
}

/* session.c */
wc_status wc_create_session(struct wc_trace *trace);
/* The environment in which programs join this process's session. The caller frees it. */
char **wc_session_environment(const struct wc_trace *trace);
void wc_warn_of_gaps(const struct wc_trace *trace);

/* process.c: runs the command, and returns its exit status or dies of its signal. */
int wc_run_traced(struct wc_trace *trace);

/* collect.c */
typedef struct wc_collector wc_collector;
wc_collector *wc_collector_new(const struct wc_trace *trace, int first_pid);
/* Reports the calls that have ended by now. Returns how many bytes of events it read. */
size_t wc_collect(wc_collector *collector, bool *has_live_threads);
/* Reports all that is left, and frees the collector. Fails if anything could not be written. */
wc_status wc_finish_collecting(wc_collector *collector);

/* report.c */
typedef struct wc_report wc_report;
wc_report *wc_report_new(const struct wc_trace *trace, int first_pid);
void wc_report_call(wc_report *report, const struct wc_traced_call *call);
void wc_flush_report(wc_report *report);
wc_status wc_finish_report(wc_report *report); /* and frees it */

/* launch.c: writes a parameter that has a role, or returns false. */
bool wc_put_role(struct wc_text *text, const struct wc_traced_call *call,
                 const struct wc_api_field *field);

/* summary.c: the table of -c. */
GHashTable *wc_summary_new(void);
void wc_count_call(GHashTable *summary, const struct wc_traced_call *call);
void wc_put_summary(struct wc_text *text, GHashTable *summary);

#endif
