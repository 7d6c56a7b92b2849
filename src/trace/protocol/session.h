/* The memory that `warpc trace` shares with the agent in every traced process.
 *
 * The agent formats nothing. Each thread copies its calls' bytes into a ring of its own, a channel,
 * and the collector, another process, turns them into text. So a call costs little, lines cannot
 * interleave, and whatever was recorded outlives a program that is killed.
 *
 * The file holds a wc_session, the APIs' rules and tables, and then each channel's wc_ring. */
#ifndef WC_TRACE_SESSION_H
#define WC_TRACE_SESSION_H

#include "format/tables.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

/* The environment variable with the file's path. */
#define WC_SESSION_VARIABLE "WARPC_TRACE_SESSION"
#define WC_SESSION_MAGIC "warpc trace " WC_VERSION

enum {
    WC_MAX_APIS = 32,
    WC_MAX_INJECTIONS = 64,
    WC_MAX_CHANNELS = 4096,
    WC_RING_BYTES = 512 * 1024,
    WC_MAX_EVENT_BYTES = 64 * 1024,
    WC_MAX_KERNEL_PARAMETERS = 60,
    WC_CACHED_KERNELS = 256,
};

enum wc_event_kind {
    WC_EVENT_WRAP,   /* the next event is at the start of the ring */
    WC_EVENT_ENTER,  /* its data is the block of arguments */
    WC_EVENT_LEAVE,  /* its data is the result */
    WC_EVENT_MODULE, /* its data is a part of the module that the next call loads */
};

#define WC_UNDECLARED UINT32_MAX

/* Its data follows, and then pieces, each padded to 8 bytes. */
struct wc_event {
    uint32_t size_bytes;
    uint32_t data_bytes;
    uint32_t function; /* in the API's tables, or WC_UNDECLARED */
    uint8_t api;
    uint8_t kind;
    bool is_on_own_stack; /* not a coroutine's or a signal's */
    bool is_injected;
    uint64_t time_ticks; /* from wc_ticks() */
    uint64_t frame;      /* the call's place on the stack, which pairs its two events */
};

/* A call within another lies at least this much deeper in the stack. */
enum { WC_FRAME_BYTES = 384 };

enum wc_piece_kind {
    WC_PIECE_MEMORY,          /* `key` is its address */
    WC_PIECE_FUNCTION_NAME,   /* of an undeclared function */
    WC_PIECE_KERNEL_NAME,     /* `key` is the kernel's handle */
    WC_PIECE_KERNEL_ARGUMENT, /* `key` is its whole size */
    WC_PIECE_KERNEL_END,      /* `key` is the number of arguments that were left out */
};

struct wc_event_piece {
    uint64_t key;
    uint32_t size_bytes;
    uint32_t kind;
};

static inline size_t wc_padded(size_t size_bytes)
{
    return (size_bytes + 7) & ~(size_t)7;
}

/* What the driver has said of a kernel. Only the channel's thread uses it. */
struct wc_traced_kernel {
    uint64_t handle;
    uint64_t stamp; /* which goes stale when a module is unloaded or the channel changes hands */
    bool is_queried, has_layout;
    uint32_t parameter_count;
    struct {
        uint16_t offset_bytes, size_bytes;
    } parameters[WC_MAX_KERNEL_PARAMETERS];
};

struct wc_ring {
    alignas(4096) unsigned char bytes[WC_RING_BYTES];
    struct wc_traced_kernel kernels[WC_CACHED_KERNELS];
};

enum { WC_CHANNEL_FREE, WC_CHANNEL_CLAIMED, WC_CHANNEL_OPEN };

/* Positions count the bytes that have passed, modulo 2^32. */
struct wc_channel {
    alignas(64) atomic_uint head; /* the thread has written up to here */
    unsigned known_tail;
    alignas(64) atomic_uint tail; /* the collector has read up to here; a futex */
    atomic_bool is_waiting;
    alignas(64) atomic_uint state;
    int32_t pid, tid;
    uint32_t claim_count;
    /* A robust mutex that the thread never unlocks: the kernel does, however the thread ends. */
    pthread_mutex_t life;
};

struct wc_injection {
    uint64_t result;
    uint64_t nth; /* 0 for every call */
    _Atomic uint64_t call_count;
};

struct wc_rule {
    uint64_t injections; /* a bit for each that applies */
    bool is_hidden;
};

struct wc_traced_api {
    char library[256];      /* its file's name or soname, with or without the version */
    uint64_t device, inode; /* or its identity, if the inode is not 0 */
    uint64_t tables_offset_bytes;
    uint64_t rules_offset_bytes; /* a wc_rule for each function */
    atomic_bool was_loaded;
};

struct wc_session {
    char magic[32];
    uint64_t rings_offset_bytes;
    uint32_t ring_count;
    uint32_t api_count;
    bool saves_modules;
    bool uses_tsc; /* as its clock */
    struct wc_traced_api apis[WC_MAX_APIS];
    struct wc_injection injections[WC_MAX_INJECTIONS];

    pthread_mutex_t collector_life;
    atomic_uint is_collector_asleep; /* a futex */
    atomic_uint channel_count;       /* the channels from here on have never been used */
    atomic_uint lost_call_count, lost_function_count;
    struct wc_channel channels[WC_MAX_CHANNELS];
};

#endif
