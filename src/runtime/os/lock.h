/* Mutexes that survive fork(). Each is held across the fork, so that the child inherits sound data
 * and no lock of a thread that it lacks. */
#ifndef WC_RUNTIME_LOCK_H
#define WC_RUNTIME_LOCK_H

#include <pthread.h>

/* No other lock is taken while such a one is held, so they need no order. `in_child` is a statement
 * that the child runs before it lets go. They spin a little first, being held only briefly. */
#define WC_DEFINE_LOCK(name, in_child)                                         \
    static pthread_mutex_t name = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;       \
    static void name##_before_fork(void)                                       \
    {                                                                          \
        pthread_mutex_lock(&(name));                                           \
    }                                                                          \
    static void name##_in_parent(void)                                         \
    {                                                                          \
        pthread_mutex_unlock(&(name));                                         \
    }                                                                          \
    static void name##_in_child(void)                                          \
    {                                                                          \
        in_child;                                                              \
        pthread_mutex_unlock(&(name));                                         \
    }                                                                          \
    __attribute__((constructor)) static void name##_watch_fork(void)           \
    {                                                                          \
        pthread_atfork(name##_before_fork, name##_in_parent, name##_in_child); \
    }

static inline pthread_mutex_t *wc_lock_(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void wc_unlock_(pthread_mutex_t *const *mutex)
{
    pthread_mutex_unlock(*mutex);
}

/* Holds the mutex to the end of the scope. */
#define WC_HOLD(mutex) \
    pthread_mutex_t *const held __attribute__((cleanup(wc_unlock_), unused)) = wc_lock_(mutex)

#endif
