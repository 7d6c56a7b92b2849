/* The CPU's streams, and the threads that run them. Commands of one stream run one after another.
 * Stream 0 is the default one, which follows and is followed by every other, as on a GPU. */
#ifndef WC_RUNTIME_CPU_QUEUE_H
#define WC_RUNTIME_CPU_QUEUE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <warpc/runtime.h>

/* A point in a stream: all of its commands up to a ticket. In stream 0, those of every stream. */
struct wc_cpu_mark {
    uintptr_t stream;
    uint64_t ticket;
};

/* The start of a block from malloc(), which the queue frees. */
struct wc_cpu_command {
    /* Returns when no work is left to claim. Several threads may be in it at once. */
    void (*run)(struct wc_cpu_command *command);
    unsigned seats;       /* for more threads to join; 0 from the start only marks a place */
    bool needs_worker;    /* it runs the user's host code, which no waiting thread should */
    bool needs_all_seats; /* its threads wait for one another, so it gets them all at once */
    /* Set if its work may wait for work that nobody has claimed. While that count stays the same,
     * the command gets more and more threads. */
    uint64_t (*count_unclaimed)(const struct wc_cpu_command *command);
    struct wc_cpu_mark after; /* of another stream, to wait for */
    /* If set, gets the time when the command ends. The queue releases its reference. */
    struct wc_cpu_stamp *stamp;

    /* The queue's own. The first command of each stream stands for the stream. */
    struct wc_cpu_mark mark;
    unsigned threads, weight;
    uint64_t last_unclaimed;
    size_t depth; /* the sum of the stream's weights */
    struct wc_cpu_command *next, *last, *next_stream;
};

struct wc_cpu_stamp {
    atomic_uint references;
    _Atomic uint64_t time_ns;
};

/* Accepts NULL. */
void wc_cpu_stamp_release(struct wc_cpu_stamp *stamp);

/* Called once, before any other. No thread starts until there is work for it. */
void wc_cpu_queue_set_threads(unsigned threads);
unsigned wc_cpu_queue_threads(void);

/* Takes the command, even on failure. `mark` may be NULL. */
warpc_status wc_cpu_submit(struct wc_cpu_command *command, uintptr_t stream,
                           struct wc_cpu_mark *mark);

/* The present end of a stream. */
struct wc_cpu_mark wc_cpu_end_of(uintptr_t stream);
bool wc_cpu_reached(struct wc_cpu_mark mark);
warpc_status wc_cpu_check_may_wait(void);
/* Runs some of the awaited work on this thread meanwhile. */
warpc_status wc_cpu_wait(struct wc_cpu_mark mark);

/* From now on only the commands that run host code are run. The others just end. */
void wc_cpu_queue_halt(void);
bool wc_cpu_queue_is_halted(void);

/* True once, in a child whose parent had unfinished work when it forked. */
bool wc_cpu_take_lost_work(void);

#endif
