/* Reads the channels, pairs each call's start with its end, and hands the calls to the report.
 *
 * Calls are reported as they end, in the order of time across threads and processes. The clock is
 * read before the channels, and no later event is taken: so if one call ended before another began,
 * it comes first. The program can write all over its rings, so no size or index is trusted. */
#include "support/files.h"
#include "trace/collector/collector.h"
#include "trace/protocol/life.h"

#include <sys/mman.h>

/* An event so far ahead is from a process with another clock, and is not held back. */
#define FAR_FUTURE_TICKS ((uint64_t)1 << 31)

struct open_call {
    struct wc_event *start; /* a copy, whose memory the next call at this depth reuses */
    size_t capacity_bytes;
    uint64_t start_ns;
    char *module_path;
};

struct stream {
    struct wc_channel *channel;
    const struct wc_ring *ring;
    unsigned position, end; /* what is being read in this round */
    bool is_open, has_ended, is_damaged;
    uint64_t time_ns; /* of its latest event */
    GArray *calls;    /* of open_call, of which `depth` are in use */
    unsigned depth;
    GByteArray *module;
};

struct kernel_key {
    uint64_t handle;
    int64_t pid;
};

struct wc_collector {
    const struct wc_trace *trace;
    wc_report *report;
    struct wc_trace_clock clock;
    GHashTable *kernel_names; /* by kernel_key */
    wc_status status;
    struct stream streams[WC_MAX_CHANNELS];
    struct stream *ready[WC_MAX_CHANNELS];
};

static unsigned hash_kernel(const void *key)
{
    return g_int64_hash(&((const struct kernel_key *)key)->handle);
}

static int kernels_equal(const void *a, const void *b)
{
    return !memcmp(a, b, sizeof(struct kernel_key));
}

wc_collector *wc_collector_new(const struct wc_trace *trace, int first_pid)
{
    wc_collector *collector = g_new0(wc_collector, 1);
    collector->trace = trace;
    collector->clock = trace->clock;
    collector->report = wc_report_new(trace, first_pid);
    collector->kernel_names = g_hash_table_new_full(hash_kernel, kernels_equal, g_free, g_free);
    return collector;
}

static const struct wc_api_function *function_of(const wc_collector *collector,
                                                 const struct wc_event *event)
{
    const struct wc_api *api = collector->trace->apis[event->api].tables;
    return event->function == WC_UNDECLARED ? NULL : &wc_api_functions(api)[event->function];
}

static void learn_kernel_name(wc_collector *collector, int pid, const struct wc_event *event)
{
    const struct wc_event_piece *name =
        event ? wc_next_piece(event, NULL, WC_PIECE_KERNEL_NAME) : NULL;
    struct kernel_key key = {name ? name->key : 0, pid};
    if (name)
        g_hash_table_insert(collector->kernel_names, g_memdup2(&key, sizeof key),
                            g_strndup((const char *)(name + 1), name->size_bytes));
}

static const char *kernel_of(wc_collector *collector, const struct wc_traced_call *call)
{
    learn_kernel_name(collector, call->pid, call->start);
    learn_kernel_name(collector, call->pid, call->end);
    const struct wc_api_field *field = wc_role_field(call->api, call->function, WC_ROLE_KERNEL);
    if (!field || !(call->function->roles & 1U << WC_ROLE_KERNEL_ARGUMENTS))
        return NULL;
    struct kernel_key key = {wc_load_field(call->api, field, wc_event_data(call->start)),
                             call->pid};
    return g_hash_table_lookup(collector->kernel_names, &key);
}

/* Returns whether it is to be shown. */
static bool describe_call(wc_collector *collector, struct wc_traced_call *call)
{
    const struct wc_trace_api *api = &collector->trace->apis[call->start->api];
    call->api = api->tables;
    call->function = function_of(collector, call->start);
    if (!call->function) {
        const struct wc_event_piece *name =
            wc_next_piece(call->start, NULL, WC_PIECE_FUNCTION_NAME);
        call->name = name && memchr(name + 1, 0, name->size_bytes) ? (const char *)(name + 1) : "?";
        return wc_passes_filters(collector->trace, call->name, call->name);
    }
    call->name = wc_api_strings(call->api) + call->function->name;
    if (!call->function->is_opaque) {
        call->has_failed =
            call->end && wc_call_failed(call->api, call->function, wc_event_data(call->end));
        call->kernel = call->function->roles ? kernel_of(collector, call) : NULL;
    }
    return api->is_shown[call->start->function];
}

/* `end` is NULL for a call that never returned. */
static void close_call(wc_collector *collector, struct stream *stream, unsigned index,
                       const struct wc_event *end)
{
    struct open_call *calls = (struct open_call *)stream->calls->data, open = calls[index];
    struct wc_traced_call call = {
        .start = open.start,
        .end = end,
        .module_path = open.module_path,
        .start_ns = open.start_ns,
        .duration_ns = stream->time_ns - open.start_ns,
        .depth = index,
        .pid = stream->channel->pid,
        .tid = stream->channel->tid,
    };
    if (describe_call(collector, &call) && (!collector->trace->options->wants_failed_only ||
                                            call.has_failed || !end || end->is_injected))
        wc_report_call(collector->report, &call);
    g_clear_pointer(&open.module_path, g_free);
    for (stream->depth--; index < stream->depth; index++)
        calls[index] = calls[index + 1];
    calls[stream->depth] = open;
}

/* Closes the calls that longjmp() or an exception has left: those on the thread's own stack that
 * lie below `frame`. A coroutine's calls may yet return, in any order. */
static void close_abandoned(wc_collector *collector, struct stream *stream,
                            const struct wc_event *event, uint64_t frame)
{
    for (unsigned i = stream->depth; i--;) {
        const struct wc_event *start = g_array_index(stream->calls, struct open_call, i).start;
        bool is_comparable = start->is_on_own_stack && event->is_on_own_stack;
        if (is_comparable ? start->frame < frame
                          : event->kind == WC_EVENT_ENTER && start->frame == event->frame)
            close_call(collector, stream, i, NULL);
        else if (is_comparable)
            break;
    }
}

static const char *module_extension(const GByteArray *module)
{
    static const char *const kinds[][2] = {
        {"\x50\xed\x55\xba", "fatbin"}, {"__CL", "hipfb"}, {"CCOB", "hipfb"}, {"\177ELF", "cubin"}};
    enum { ELF_MACHINE_AT = 18, MACHINE_AMDGPU = 224 };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && module->len > ELF_MACHINE_AT; i++)
        if (!memcmp(module->data, kinds[i][0], 4))
            return module->data[0] == 0177 && module->data[ELF_MACHINE_AT] == MACHINE_AMDGPU
                       ? "hsaco"
                       : kinds[i][1];
    return memmem(module->data, module->len, ".version", strlen(".version")) ? "ptx" : "bin";
}

/* Under a name from its contents, so that no other file is replaced. */
static char *save_module(wc_collector *collector, const GByteArray *module)
{
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, module->data, module->len);
    g_autofree char *name = g_strdup_printf("%.16s.%s", digest, module_extension(module));
    char *path = g_build_filename(collector->trace->options->modules, name, NULL);
    collector->status |= wc_write_file(path, module->data, module->len);
    return path;
}

static void open_call(wc_collector *collector, struct stream *stream, const struct wc_event *event)
{
    close_abandoned(collector, stream, event, event->frame + WC_FRAME_BYTES);
    if (stream->depth == stream->calls->len)
        g_array_set_size(stream->calls, stream->depth + 1);
    struct open_call *call = &g_array_index(stream->calls, struct open_call, stream->depth++);
    if (call->capacity_bytes < event->size_bytes) {
        call->capacity_bytes = event->size_bytes;
        call->start = g_realloc(call->start, call->capacity_bytes);
    }
    call->start_ns = stream->time_ns;
    memcpy(call->start, event, event->size_bytes);
    if (stream->module) {
        call->module_path = save_module(collector, stream->module);
        g_clear_pointer(&stream->module, g_byte_array_unref);
    }
}

static void take_event(wc_collector *collector, struct stream *stream, const struct wc_event *event)
{
    /* Each round converts ticks a little differently, but a thread's time never goes back. */
    uint64_t time_ns = wc_ticks_to_ns(&collector->clock, event->time_ticks);
    stream->time_ns =
        event->kind == WC_EVENT_WRAP ? stream->time_ns : MAX(stream->time_ns, time_ns);
    if (event->kind == WC_EVENT_ENTER) {
        open_call(collector, stream, event);
    } else if (event->kind == WC_EVENT_LEAVE) {
        close_abandoned(collector, stream, event, event->frame);
        for (unsigned i = stream->depth; i--;) {
            const struct wc_event *start = g_array_index(stream->calls, struct open_call, i).start;
            if (start->frame == event->frame && start->function == event->function &&
                start->api == event->api) {
                close_call(collector, stream, i, event);
                break;
            }
        }
    } else if (event->kind == WC_EVENT_MODULE && collector->trace->options->modules) {
        stream->module = stream->module ? stream->module : g_byte_array_new();
        g_byte_array_append(stream->module, wc_event_data(event), event->data_bytes);
    }
}

static bool is_sound(const wc_collector *collector, const struct wc_event *event, size_t room_bytes)
{
    if (room_bytes < sizeof *event || event->size_bytes > room_bytes || event->size_bytes % 8 ||
        event->size_bytes < sizeof *event + event->data_bytes)
        return false;
    if (event->kind != WC_EVENT_ENTER && event->kind != WC_EVENT_LEAVE)
        return true;
    if (event->api >= collector->trace->api_count)
        return false;
    const struct wc_api *api = collector->trace->apis[event->api].tables;
    if (event->function >= api->functions.count)
        return event->function == WC_UNDECLARED;
    const struct wc_api_function *function = function_of(collector, event);
    uint32_t result_bytes = wc_api_types(api)[wc_result_field(api, function)->type].size_bytes;
    return function->is_opaque ||
           event->data_bytes >=
               (event->kind == WC_EVENT_ENTER ? function->block_bytes : result_bytes);
}

/* The stream's next event, or NULL. */
static const struct wc_event *peek(wc_collector *collector, struct stream *stream)
{
    if (stream->position == stream->end)
        return NULL;
    unsigned at = stream->position % WC_RING_BYTES;
    const struct wc_event *event = (const void *)(stream->ring->bytes + at);
    if (!stream->is_damaged &&
        is_sound(collector, event, MIN(stream->end - stream->position, WC_RING_BYTES - at)))
        return event;
    if (!stream->is_damaged)
        collector->status =
            wc_fail("thread %d is no longer traced: its process has overwritten the "
                    "tracer's memory",
                    stream->channel->tid);
    stream->is_damaged = true;
    stream->position = stream->end;
    return NULL;
}

static void give_room_back(struct stream *stream)
{
    struct wc_channel *channel = stream->channel;
    channel->tail = stream->position;
    if (channel->is_waiting && atomic_exchange(&channel->is_waiting, false))
        wc_wake(&channel->tail);
}

static uint64_t time_of(const struct wc_event *event, uint64_t now_ticks)
{
    return !event                                             ? UINT64_MAX
           : event->time_ticks > now_ticks + FAR_FUTURE_TICKS ? 0
                                                              : event->time_ticks;
}

static void merge(wc_collector *collector, size_t count, uint64_t now_ticks)
{
    for (;;) {
        struct stream *first = NULL;
        uint64_t first_ticks = now_ticks, second_ticks = now_ticks;
        for (size_t i = 0; i < count; i++) {
            uint64_t time_ticks = time_of(peek(collector, collector->ready[i]), now_ticks);
            second_ticks = MIN(second_ticks, MAX(first_ticks, time_ticks));
            if (time_ticks <= first_ticks) {
                first = collector->ready[i];
                first_ticks = time_ticks;
            } else if (time_ticks > now_ticks) {
                collector->ready[i--] = collector->ready[--count];
            }
        }
        if (!first)
            return;
        for (const struct wc_event *event;
             time_of(event = peek(collector, first), now_ticks) <= second_ticks;) {
            take_event(collector, first, event);
            first->position += event->size_bytes;
            if (first->position - first->channel->tail >= WC_RING_BYTES / 4)
                give_room_back(first);
        }
    }
}

static void start_stream(wc_collector *collector, size_t index)
{
    struct stream *stream = &collector->streams[index];
    const struct wc_trace *trace = collector->trace;
    stream->channel = &trace->session->channels[index];
    stream->calls = g_array_new(false, true, sizeof(struct open_call));
    off_t offset_bytes = (off_t)(trace->session->rings_offset_bytes + index * sizeof *stream->ring);
    stream->ring =
        mmap(NULL, WC_RING_BYTES, PROT_READ, MAP_SHARED, trace->session_fd, offset_bytes);
    if (stream->ring == MAP_FAILED)
        _exit((int)wc_fail("cannot map the tracer's memory: %s", g_strerror(errno)));
}

static void end_stream(wc_collector *collector, struct stream *stream)
{
    stream->time_ns = MAX(stream->time_ns, collector->clock.now.ns);
    while (stream->depth)
        close_call(collector, stream, stream->depth - 1, NULL);
    stream->time_ns = 0;
    g_clear_pointer(&stream->module, g_byte_array_unref);
    stream->position = stream->end = 0;
    stream->is_open = stream->has_ended = stream->is_damaged = false;
}

static size_t collect(wc_collector *collector, bool is_last, bool *has_live_threads)
{
    struct wc_session *session = collector->trace->session;
    wc_read_clock(&collector->clock);
    size_t channel_count = MIN(session->channel_count, WC_MAX_CHANNELS), ready_count = 0;
    size_t read_bytes = 0;
    *has_live_threads = false;
    for (size_t i = 0; i < channel_count; i++) {
        struct stream *stream = &collector->streams[i];
        if (session->channels[i].state != WC_CHANNEL_OPEN)
            continue;
        if (!stream->channel)
            start_stream(collector, i);
        stream->is_open = true;
        stream->has_ended |= is_last || !wc_is_alive(&stream->channel->life);
        *has_live_threads |= !stream->has_ended;
        stream->end = stream->channel->head;
        read_bytes += stream->end - stream->position;
        if (stream->position != stream->end)
            collector->ready[ready_count++] = stream;
    }
    merge(collector, ready_count, collector->clock.now.ticks + (is_last ? FAR_FUTURE_TICKS : 0));
    for (struct stream *stream = collector->streams; stream < collector->streams + channel_count;
         stream++) {
        if (stream->has_ended && stream->position == stream->end) {
            end_stream(collector, stream);
            if (!is_last)
                stream->channel->state = WC_CHANNEL_FREE;
        } else if (stream->is_open && stream->channel->tail != stream->position) {
            give_room_back(stream);
        }
    }
    return read_bytes;
}

size_t wc_collect(wc_collector *collector, bool *has_live_threads)
{
    size_t read_bytes = collect(collector, false, has_live_threads);
    wc_flush_report(collector->report);
    return read_bytes;
}

wc_status wc_finish_collecting(wc_collector *collector)
{
    collect(collector, true, &(bool){false});
    wc_status status = wc_finish_report(collector->report) | collector->status;
    for (struct stream *stream = collector->streams; stream < collector->streams + WC_MAX_CHANNELS;
         stream++) {
        for (unsigned i = 0; stream->calls && i < stream->calls->len; i++)
            g_free(g_array_index(stream->calls, struct open_call, i).start);
        g_clear_pointer(&stream->calls, g_array_unref);
    }
    g_hash_table_unref(collector->kernel_names);
    g_free(collector);
    return status;
}
