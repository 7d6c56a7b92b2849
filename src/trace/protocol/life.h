/* How the two sides of a session wait for one another, and learn of one another's end. */
#ifndef WC_TRACE_LIFE_H
#define WC_TRACE_LIFE_H

#include "abi/host.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static inline void wc_begin_life(pthread_mutex_t *life)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(life, &attributes);
    pthread_mutex_lock(life);
}

static inline bool wc_is_alive(pthread_mutex_t *life)
{
    int error = pthread_mutex_trylock(life);
    if (error == EOWNERDEAD)
        pthread_mutex_consistent(life);
    if (!error || error == EOWNERDEAD)
        pthread_mutex_unlock(life);
    return error == EBUSY;
}

/* Returns at once unless the word holds `expected`. It is no cancellation point. */
static inline void wc_sleep_on(atomic_uint *word, unsigned expected, long timeout_us)
{
    syscall(SYS_futex, word, FUTEX_WAIT, expected, &(struct timespec){0, timeout_us * 1000});
}

static inline void wc_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, 1);
}

static inline uint64_t wc_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The time-stamp counter costs a third of what the clock does, and the collector converts it. */
static inline uint64_t wc_ticks(bool uses_tsc)
{
    return uses_tsc ? WC_HOST_TICKS() : wc_now_ns();
}

#endif
