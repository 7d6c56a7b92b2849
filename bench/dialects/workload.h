/* Goes before a kernel's file to compile its workload alone: the kernel becomes dead code. */
#include "../harness/workload.h"

#include <warpc.h>

#define BENCH_WORKLOAD
#undef WARPC_KERNEL
#define WARPC_KERNEL static __attribute__((unused))
