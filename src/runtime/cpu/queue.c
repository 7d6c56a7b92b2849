/* Schedules commands on N cores. One lock guards the queue; commands share out their own work.
 *
 * A thread that waits runs the work that it waits for, so a launch and its wait need no system
 * call and no core idles. That leaves room for N - 1 workers, which spin briefly and then sleep.
 * The Nth is the reserve: it looks in every millisecond while the queue is in use, and takes the
 * last core if no waiting thread has. Only a command that needs all its seats, or has stalled, gets
 * more threads. */
#include "runtime/cpu/queue.h"

#include "runtime/core/thread.h"
#include "runtime/cpu/faults.h"
#include "runtime/cpu/machine.h"
#include "runtime/cpu/system.h"
#include "runtime/os/lock.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SPIN_NS = 200 * 1000,
    NAP_NS = 1000 * 1000,
    STALL_NS = 100 * 1000 * 1000,
    MAX_STALLED_THREADS = 1024,
    SPINS_A_YIELD = 64,
    MAX_STREAM_DEPTH = 4096, /* a launch beyond it waits, so that a queue cannot eat all memory */
    /* A graph's launch never stops for room, as the stream may be waiting for its caller. So its
     * commands count for only a part of another. */
    GRAPH_COMMANDS_A_COMMAND = 128,
};

/* Something to wait for. Its count changes under the lock, and is watched without it. */
struct bell {
    _Alignas(WC_CACHE_LINE_BYTES) atomic_uint rings;
    _Alignas(WC_CACHE_LINE_BYTES) unsigned spinning;
    unsigned sleeping;
};

static unsigned thread_limit;
static atomic_bool is_halted;

static struct {
    struct wc_cpu_command *streams; /* the first command of each stream that has any */
    uint64_t tickets;
    unsigned running, waiting;      /* threads in a command, and in wc_cpu_wait() */
    unsigned workers, busy_workers; /* without the reserve */
    bool has_reserve, reserve_is_parked, has_watcher, lost_work;
    struct bell work, progress, reserve, watcher;
} queue;

/* The child has no workers, and commands that had begun cannot be finished. */
static void start_afresh(void)
{
    uint64_t tickets = queue.tickets;
    bool lost_work = queue.lost_work || queue.streams;
    memset(&queue, 0, sizeof queue);
    queue.tickets = tickets;
    queue.lost_work = lost_work;
}

WC_DEFINE_LOCK(queue_lock, start_afresh())

/* Bells. Each call is made with the lock, and those that wait let go of it meanwhile. */

static void ring(struct bell *bell, unsigned sleepers_to_wake)
{
    atomic_store_explicit(&bell->rings, bell->rings + 1, memory_order_relaxed);
    if (bell->sleeping && sleepers_to_wake)
        syscall(SYS_futex, &bell->rings, FUTEX_WAKE_PRIVATE, sleepers_to_wake, NULL, NULL, 0);
}

static void spin_on(struct bell *bell, uint64_t deadline_ns)
{
    const unsigned seen = bell->rings;
    bell->spinning++;
    pthread_mutex_unlock(&queue_lock);
    for (unsigned spins = 1; atomic_load_explicit(&bell->rings, memory_order_relaxed) == seen;
         spins++) {
        wc_cpu_relax();
        if (spins % SPINS_A_YIELD)
            continue;
        if (wc_now_ns() >= deadline_ns)
            break;
        sched_yield(); /* the thread that would ring may need this very core */
    }
    pthread_mutex_lock(&queue_lock);
    bell->spinning--;
}

static void sleep_on(struct bell *bell, const struct timespec *timeout)
{
    const unsigned seen = bell->rings;
    bell->sleeping++;
    pthread_mutex_unlock(&queue_lock);
    syscall(SYS_futex, &bell->rings, FUTEX_WAIT_PRIVATE, seen, timeout, NULL, 0);
    pthread_mutex_lock(&queue_lock);
    bell->sleeping--;
}

/* Spins if the thread has not been idle for long. *deadline_ns is 0 when it has just had work. */
static bool spin_briefly_on(struct bell *bell, uint64_t *deadline_ns)
{
    uint64_t now_ns = wc_now_ns();
    if (!*deadline_ns)
        *deadline_ns = now_ns + SPIN_NS;
    if (now_ns >= *deadline_ns)
        return false;
    spin_on(bell, *deadline_ns);
    return true;
}

/* Order */

static bool precedes(const struct wc_cpu_command *command, struct wc_cpu_mark mark)
{
    return command->mark.ticket <= mark.ticket &&
           (mark.stream == 0 || command->mark.stream == mark.stream);
}

static bool reached(struct wc_cpu_mark mark)
{
    for (const struct wc_cpu_command *first = queue.streams; first; first = first->next_stream)
        if (precedes(first, mark))
            return false;
    return true;
}

/* Streams are kept in the order of their first tickets, so the default stream's command is ready
 * only at the front, and none behind it is. */
static struct wc_cpu_command *next_ready(const struct wc_cpu_command *previous)
{
    if (previous && previous->mark.stream == 0)
        return NULL;
    for (struct wc_cpu_command *first = previous ? previous->next_stream : queue.streams; first;
         first = first->next_stream) {
        bool is_free = !first->after.ticket || reached(first->after);
        if (first->mark.stream == 0)
            return first == queue.streams && is_free ? first : NULL;
        if (is_free)
            return first;
    }
    return NULL;
}

static void insert_stream(struct wc_cpu_command *first)
{
    struct wc_cpu_command **link = &queue.streams;
    while (*link && (*link)->mark.ticket < first->mark.ticket)
        link = &(*link)->next_stream;
    first->next_stream = *link;
    *link = first;
}

static struct wc_cpu_command *first_of(uintptr_t stream)
{
    struct wc_cpu_command *first = queue.streams;
    while (first && first->mark.stream != stream)
        first = first->next_stream;
    return first;
}

void wc_cpu_stamp_release(struct wc_cpu_stamp *stamp)
{
    if (stamp && --stamp->references == 0)
        free(stamp);
}

static void retire(struct wc_cpu_command *command)
{
    struct wc_cpu_command **link = &queue.streams;
    while (*link != command)
        link = &(*link)->next_stream;
    *link = command->next_stream;
    if (command->next) {
        command->next->last = command->last;
        command->next->depth = command->depth - command->weight;
        insert_stream(command->next);
    }
    if (command->stamp)
        command->stamp->time_ns = wc_now_ns();
    wc_cpu_stamp_release(command->stamp);
    free(command);
}

/* Work */

/* A command that nobody has begun is taken even with every core busy, so that one stream cannot
 * hold up another for ever. */
static bool can_join(const struct wc_cpu_command *command)
{
    return command->seats &&
           (queue.running < thread_limit || !command->threads || command->needs_all_seats);
}

/* A command that needs all its seats comes first, as the idle workers are counted on for it. */
static struct wc_cpu_command *work_for_worker(void)
{
    struct wc_cpu_command *oldest = NULL;
    for (struct wc_cpu_command *command = next_ready(NULL); command;
         command = next_ready(command)) {
        if (command->seats && command->needs_all_seats)
            return command;
        if (!oldest && can_join(command))
            oldest = command;
    }
    return oldest;
}

/* Only what the wait depends on, as other work might take any time. */
static struct wc_cpu_command *work_for_waiter(struct wc_cpu_mark mark)
{
    for (struct wc_cpu_command *command = next_ready(NULL); command; command = next_ready(command))
        if ((precedes(command, mark) || command->mark.stream == 0) && !command->needs_worker &&
            can_join(command))
            return command;
    return NULL;
}

static void *run_worker(void *is_reserve);

static bool start_thread(void *(*run)(void *), void *argument)
{
    /* The program's signals are for the program's threads, but for those that a worker causes. */
    pthread_attr_t attributes;
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGPROF);
    sigdelset(&blocked, SIGPIPE);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

static bool start_worker(bool is_reserve)
{
    return start_thread(run_worker, is_reserve ? &queue : NULL);
}

static bool keep_idle_workers(uint64_t count)
{
    while (queue.workers - queue.busy_workers < count) {
        if (!start_worker(false))
            return false;
        queue.workers++;
    }
    return true;
}

/* Retires the commands that only mark a place, and finds threads for the others. */
static void advance(bool retired_any)
{
    uint64_t wanted = 0, needed = 0;
    for (struct wc_cpu_command *command = next_ready(NULL); command;) {
        if (command->seats || command->threads) {
            wanted += command->seats;
            needed += command->needs_all_seats ? command->seats : 0;
            command = next_ready(command);
        } else {
            retire(command);
            retired_any = true;
            wanted = needed = 0;
            command = next_ready(NULL);
        }
    }
    if (retired_any)
        ring(&queue.progress, INT_MAX);
    if (wanted == 0)
        return;

    keep_idle_workers(needed);
    wanted = wanted < thread_limit + needed ? wanted : thread_limit + needed;
    unsigned missing = wanted > queue.work.spinning ? (unsigned)wanted - queue.work.spinning : 0;
    ring(&queue.work, missing);
    for (; missing > queue.work.sleeping && queue.workers + 1 < thread_limit; missing--)
        queue.workers += start_worker(false);
}

static void join(struct wc_cpu_command *command, bool is_worker)
{
    queue.busy_workers += is_worker;
    command->seats--;
    command->threads++;
    queue.running++;
    pthread_mutex_unlock(&queue_lock);
    wc_self.in_command = true;
    if (!is_halted || command->needs_worker)
        command->run(command);
    wc_self.in_command = false;
    pthread_mutex_lock(&queue_lock);
    command->seats = 0;
    queue.running--;
    queue.busy_workers -= is_worker;
    bool is_last = --command->threads == 0;
    if (is_last)
        retire(command);
    advance(is_last);
}

static void rest_reserve(void)
{
    const uint64_t tickets = queue.tickets;
    sleep_on(&queue.reserve, &(struct timespec){.tv_nsec = NAP_NS});
    if (queue.streams || queue.tickets != tickets)
        return;
    queue.reserve_is_parked = true;
    while (queue.reserve_is_parked)
        sleep_on(&queue.reserve, NULL);
    sleep_on(&queue.reserve, &(struct timespec){.tv_nsec = NAP_NS});
}

static void *run_worker(void *is_reserve)
{
    pthread_setname_np(pthread_self(), "warpc");
    wc_cpu_unblock_faults();
    pthread_mutex_lock(&queue_lock);
    for (uint64_t deadline_ns = 0;;) {
        struct wc_cpu_command *command = work_for_worker();
        if (command) {
            join(command, !is_reserve);
            deadline_ns = 0;
            continue;
        }
        bool has_core = !is_reserve || (queue.streams && !queue.waiting);
        if (has_core && spin_briefly_on(&queue.work, &deadline_ns))
            continue;
        if (is_reserve) {
            rest_reserve();
        } else {
            sleep_on(&queue.work, NULL);
            deadline_ns = 0;
        }
    }
    return NULL;
}

static void add_seats_if_stalled(struct wc_cpu_command *command)
{
    const uint64_t unclaimed = command->count_unclaimed(command);
    if (unclaimed && unclaimed == command->last_unclaimed && command->threads &&
        command->threads < MAX_STALLED_THREADS) {
        command->seats = unclaimed < command->threads ? (unsigned)unclaimed : command->threads;
        command->needs_all_seats = true;
    }
    command->last_unclaimed = unclaimed;
}

/* A GPU holds many blocks at once, and programs count on that. This thread ends with the work. */
static void *watch_for_stalls(void *unused)
{
    WC_HOLD(&queue_lock);
    do {
        sleep_on(&queue.watcher, &(struct timespec){.tv_nsec = STALL_NS});
        for (struct wc_cpu_command *command = next_ready(NULL); command;
             command = next_ready(command))
            if (command->count_unclaimed)
                add_seats_if_stalled(command);
        advance(false);
    } while (queue.streams);
    queue.has_watcher = false;
    return unused;
}

/* For a thread that will not do the work itself. */
static void call_reserve(void)
{
    if (work_for_worker() && !queue.work.spinning)
        ring(&queue.reserve, 1);
}

static void wait_for(struct wc_cpu_mark mark)
{
    queue.waiting++;
    for (uint64_t deadline_ns = 0; !reached(mark);) {
        struct wc_cpu_command *command = work_for_waiter(mark);
        if (command) {
            join(command, false);
            deadline_ns = 0;
            continue;
        }
        call_reserve();
        if (queue.running + queue.progress.spinning >= thread_limit ||
            !spin_briefly_on(&queue.progress, &deadline_ns))
            sleep_on(&queue.progress, NULL);
    }
    queue.waiting--;
}

/* The interface */

void wc_cpu_queue_set_threads(unsigned threads)
{
    thread_limit = threads;
}

unsigned wc_cpu_queue_threads(void)
{
    return thread_limit;
}

warpc_status wc_cpu_submit(struct wc_cpu_command *command, uintptr_t stream,
                           struct wc_cpu_mark *mark)
{
    WC_HOLD(&queue_lock);
    queue.has_reserve = queue.has_reserve || start_worker(true);
    if (!queue.has_reserve || (command->needs_all_seats && !keep_idle_workers(command->seats))) {
        wc_cpu_stamp_release(command->stamp);
        free(command);
        return wc_error(WARPC_ERROR_DRIVER, "the system refuses to start a thread");
    }
    struct wc_cpu_command *first = first_of(stream);
    command->weight = wc_self.in_graph ? 1 : GRAPH_COMMANDS_A_COMMAND;
    while (first && first->depth >= (size_t)MAX_STREAM_DEPTH * GRAPH_COMMANDS_A_COMMAND &&
           !wc_self.in_command && !wc_self.in_graph) {
        wait_for(first->mark);
        first = first_of(stream);
    }

    if (command->count_unclaimed && !queue.has_watcher)
        queue.has_watcher = start_thread(watch_for_stalls, NULL);
    command->mark = (struct wc_cpu_mark){stream, ++queue.tickets};
    if (mark)
        *mark = command->mark;
    if (first) {
        first->last->next = command;
        first->last = command;
        first->depth += command->weight;
        return WARPC_SUCCESS;
    }
    command->last = command;
    command->depth = command->weight;
    insert_stream(command);
    advance(false);
    if (queue.reserve_is_parked && queue.streams) {
        queue.reserve_is_parked = false;
        ring(&queue.reserve, 1);
    }
    return WARPC_SUCCESS;
}

struct wc_cpu_mark wc_cpu_end_of(uintptr_t stream)
{
    WC_HOLD(&queue_lock);
    return (struct wc_cpu_mark){stream, queue.tickets};
}

bool wc_cpu_reached(struct wc_cpu_mark mark)
{
    WC_HOLD(&queue_lock);
    if (reached(mark))
        return true;
    if (thread_limit == 1)
        call_reserve();
    return false;
}

warpc_status wc_cpu_check_may_wait(void)
{
    if (wc_self.in_command)
        return wc_error(WARPC_ERROR_INVALID, "a function that a stream calls cannot wait");
    return WARPC_SUCCESS;
}

warpc_status wc_cpu_wait(struct wc_cpu_mark mark)
{
    WC_TRY(wc_cpu_check_may_wait());
    WC_HOLD(&queue_lock);
    wait_for(mark);
    return WARPC_SUCCESS;
}

void wc_cpu_queue_halt(void)
{
    is_halted = true;
}

bool wc_cpu_queue_is_halted(void)
{
    return is_halted;
}

bool wc_cpu_take_lost_work(void)
{
    /* Set only before the child has a second thread. */
    return __atomic_load_n(&queue.lost_work, __ATOMIC_RELAXED) &&
           __atomic_exchange_n(&queue.lost_work, false, __ATOMIC_RELAXED);
}
