/* How many cores and how much memory Linux lets this process use. */
#ifndef WC_RUNTIME_OS_LIMITS_H
#define WC_RUNTIME_OS_LIMITS_H

#include <stddef.h>

/* The lesser of the affinity mask and the cgroup's quota. */
unsigned wc_usable_cores(void);
/* The lesser of the machine's memory and the cgroup's limit. */
size_t wc_host_memory_bytes(void);
/* How much more the process can touch without being killed or swapped out. */
size_t wc_available_host_memory_bytes(void);

#endif
