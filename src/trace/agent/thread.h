/* What the agent knows of the running thread. channel.c keeps it. */
#ifndef WC_TRACE_THREAD_H
#define WC_TRACE_THREAD_H

#include "abi/host.h"
#include "trace/protocol/session.h"

#include <sys/types.h>

/* A signal's handler that interrupts a writer takes the thread's next lane. */
enum { WC_LANE_COUNT = 4 };

struct wc_lane {
    struct wc_channel *channel;
    struct wc_ring *ring;
    const void *volatile user; /* a place in the stack of whoever is writing, or NULL */
    uint32_t claim_count;      /* of the channel */
    unsigned room_end;         /* the ring is free, and in one piece, up to this position */
};

struct wc_agent_thread {
    pid_t pid;     /* of the process in which it got its channels */
    bool is_muted; /* while its calls are the agent's own */
    /* Its stack is known to be readable from `low` to `top`, and not to reach down to `floor`. */
    uintptr_t floor, low, top;
    struct wc_lane lanes[WC_LANE_COUNT];
};

extern __thread struct wc_agent_thread wc_agent_thread
    __attribute__((tls_model("initial-exec"), visibility("hidden")));
/* This process's id, or 0 if it must be asked for: fork() clears it. */
extern _Atomic pid_t *wc_known_pid __attribute__((visibility("hidden")));

/* Shows the collector the event at `head`. */
static inline void wc_publish(const struct wc_lane *lane, unsigned head, unsigned size_bytes)
{
    enum { AHEAD_BYTES = 2048 };
    atomic_store_explicit(&lane->channel->head, head + size_bytes, memory_order_release);
    /* The lines ahead are in the collector's cache, and take long to win back. */
    for (unsigned at = head + AHEAD_BYTES; at - head < AHEAD_BYTES + size_bytes;
         at += WC_CACHE_LINE_BYTES)
        __asm__("prefetchw %0" : : "m"(lane->ring->bytes[at % WC_RING_BYTES]));
}

#endif
