/* Writes calls as text, JSON Lines or Perfetto's JSON. A write always ends at the end of a line. */
#include "trace/collector/collector.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 128 * 1024, MAX_INDENTED_DEPTH = 32 };

struct wc_report {
    struct wc_formatter formatter; /* first, so that put_role() finds the rest */
    const struct wc_traced_call *call;
    const struct wc_trace *trace;
    struct wc_text text;
    GHashTable *summary; /* NULL without -c */
    size_t write_bytes;  /* at most, unless a line is longer */
    int first_pid;
    bool has_events;
    wc_status status;
};

/* The pieces of memory that the agent copied into an event. */
struct snapshot {
    struct wc_memory memory;
    const struct wc_event *event;
};

static size_t view_snapshot(struct wc_memory *memory, uint64_t address, size_t size_bytes,
                            bool is_string, const unsigned char **bytes)
{
    (void)is_string;
    const struct wc_event *event = ((struct snapshot *)memory)->event;
    const struct wc_event_piece *piece = NULL;
    size_t found_bytes = 0;
    while (event && found_bytes < size_bytes &&
           (piece = wc_next_piece(event, piece, WC_PIECE_MEMORY))) {
        if (piece->key == address && piece->size_bytes > found_bytes) {
            found_bytes = piece->size_bytes;
            *bytes = (const unsigned char *)(piece + 1);
        }
    }
    return MIN(found_bytes, size_bytes);
}

static bool put_role(struct wc_formatter *formatter, const struct wc_api_field *field)
{
    return wc_put_role(formatter->text, ((wc_report *)formatter)->call, field);
}

wc_report *wc_report_new(const struct wc_trace *trace, int first_pid)
{
    wc_report *report = g_new0(wc_report, 1);
    report->trace = trace;
    report->first_pid = first_pid;
    report->formatter = (struct wc_formatter){.text = &report->text, .put_role = put_role};
    report->text.is_json = trace->options->format != WC_TRACE_TEXT;
    report->summary = trace->options->wants_summary ? wc_summary_new() : NULL;
    /* The program may write to the same pipe, which keeps only so much together. */
    struct stat file;
    bool is_file = !fstat(trace->output_fd, &file) && S_ISREG(file.st_mode);
    report->write_bytes = is_file ? SIZE_MAX : PIPE_BUF;
    if (trace->options->format == WC_TRACE_PERFETTO)
        wc_put(&report->text, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    return report;
}

static void write_all(wc_report *report, const char *bytes, size_t size_bytes)
{
    int fd = report->trace->output_fd;
    while (size_bytes && !report->status) {
        ssize_t written = write(fd, bytes, size_bytes);
        if (written >= 0) {
            bytes += written;
            size_bytes -= (size_t)written;
        } else if (errno == EAGAIN) { /* the program has made a shared stream non-blocking */
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            report->status = wc_fail("cannot write the trace: %s", g_strerror(errno));
        }
    }
}

void wc_flush_report(wc_report *report)
{
    if (report->text.is_out_of_memory && !report->status)
        report->status = wc_fail("cannot write the trace: %s", g_strerror(ENOMEM));
    const char *at = report->text.bytes;
    for (size_t left_bytes = report->text.size_bytes; left_bytes;) {
        const char *last = memrchr(at, '\n', MIN(left_bytes, report->write_bytes));
        last = last ? last : memchr(at, '\n', left_bytes);
        size_t size_bytes = last ? (size_t)(last + 1 - at) : left_bytes;
        write_all(report, at, size_bytes);
        at += size_bytes;
        left_bytes -= size_bytes;
    }
    report->text.size_bytes = 0;
}

/* Writes the arguments, `between`, and the result. */
static void put_values(wc_report *report, const struct wc_traced_call *call, const char *between)
{
    struct wc_text *text = &report->text;
    if (!call->function) {
        wc_put(text, text->is_json ? "" : "...");
        wc_put(text, between);
        wc_put(text, text->is_json ? "null" : "?");
        return;
    }
    struct snapshot before = {{view_snapshot}, call->start}, after = {{view_snapshot}, call->end};
    struct wc_call values = {call->function, wc_event_data(call->start),
                             call->end ? wc_event_data(call->end) : NULL, &before.memory,
                             &after.memory};
    report->call = call;
    report->formatter.api = call->api;
    wc_format_arguments(&report->formatter, &values);
    wc_put(text, between);
    wc_format_result(&report->formatter, &values);
}

static void put_number(struct wc_text *text, const char *before, uint64_t value)
{
    wc_put(text, before);
    wc_put_digits(text, value, 10, 1);
}

/* `value` over ten to the power of `decimals`, which is `unit`. */
static inline void put_fraction(struct wc_text *text, const char *before, uint64_t value,
                                uint64_t unit, unsigned decimals)
{
    put_number(text, before, value / unit);
    wc_put(text, ".");
    wc_put_digits(text, value % unit, 10, decimals);
}

static bool is_identifier(const char *name)
{
    while (g_ascii_isalnum(*name) || *name == '_')
        name++;
    return !*name;
}

/* An undeclared function's name may hold any bytes. */
static void put_name(struct wc_text *text, const struct wc_traced_call *call)
{
    if (call->function || is_identifier(call->name))
        wc_put_word(text, call->name);
    else
        wc_put_string(text, call->name, strlen(call->name), false);
}

static void put_text(wc_report *report, const struct wc_traced_call *call)
{
    struct wc_text *text = &report->text;
    if (call->tid != report->first_pid) {
        put_number(text, "[pid ", (uint64_t)call->pid);
        if (call->tid != call->pid)
            put_number(text, " tid ", (uint64_t)call->tid);
        wc_put(text, "] ");
    }
    for (unsigned i = 0; i < MIN(call->depth, MAX_INDENTED_DEPTH); i++)
        wc_put(text, "  ");
    put_name(text, call);
    wc_put(text, "(");
    put_values(report, call, ") = ");
    if (!call->end) {
        wc_put(text, " <unfinished>\n");
        return;
    }
    if (call->end->is_injected)
        wc_put(text, " (injected)");
    put_fraction(text, " <", (call->duration_ns + 500) / 1000, 1000000, 6);
    wc_put(text, ">\n");
}

static void put_marks(struct wc_text *text, const struct wc_traced_call *call)
{
    if (call->has_failed)
        wc_put(text, ",\"failed\":true");
    if (call->start->is_injected)
        wc_put(text, ",\"injected\":true");
    if (!call->end)
        wc_put(text, ",\"unfinished\":true");
    if (!call->function)
        wc_put(text, ",\"undeclared\":true");
}

static void put_jsonl(wc_report *report, const struct wc_traced_call *call)
{
    struct wc_text *text = &report->text;
    wc_put(text, "{\"function\":");
    put_name(text, call);
    wc_put(text, ",\"args\":{");
    put_values(report, call, "},\"result\":");
    put_number(text, ",\"start_ns\":", call->start_ns);
    put_number(text, ",\"duration_ns\":", call->duration_ns);
    put_number(text, ",\"pid\":", (uint64_t)call->pid);
    put_number(text, ",\"tid\":", (uint64_t)call->tid);
    put_number(text, ",\"depth\":", call->depth);
    put_marks(text, call);
    wc_put(text, WC_JSONL_END);
}

/* A "complete" event of the Trace Event Format, whose times are microseconds. */
static void put_perfetto(wc_report *report, const struct wc_traced_call *call)
{
    struct wc_text *text = &report->text;
    wc_put(text, report->has_events ? ",{\"ph\":\"X\",\"name\":" : "{\"ph\":\"X\",\"name\":");
    report->has_events = true;
    put_name(text, call);
    put_fraction(text, ",\"ts\":", call->start_ns, 1000, 3);
    put_fraction(text, ",\"dur\":", call->duration_ns, 1000, 3);
    put_number(text, ",\"pid\":", (uint64_t)call->pid);
    put_number(text, ",\"tid\":", (uint64_t)call->tid);
    wc_put(text, ",\"args\":{\"args\":{");
    put_values(report, call, "},\"result\":");
    put_marks(text, call);
    wc_put(text, "}}\n");
}

void wc_report_call(wc_report *report, const struct wc_traced_call *call)
{
    if (report->summary)
        wc_count_call(report->summary, call);
    else if (report->trace->options->format == WC_TRACE_TEXT)
        put_text(report, call);
    else if (report->trace->options->format == WC_TRACE_JSONL)
        put_jsonl(report, call);
    else
        put_perfetto(report, call);
    if (report->text.size_bytes >= BUFFER_BYTES)
        wc_flush_report(report);
}

wc_status wc_finish_report(wc_report *report)
{
    if (report->summary)
        wc_put_summary(&report->text, report->summary);
    if (report->trace->options->format == WC_TRACE_PERFETTO)
        wc_put(&report->text, "]}\n");
    wc_flush_report(report);
    wc_status status = report->status;
    g_clear_pointer(&report->summary, g_hash_table_unref);
    free(report->text.bytes);
    g_free(report);
    return status;
}
