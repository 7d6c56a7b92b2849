// RUN: %{avx512} -DIN_SHARED_MEMORY %s | FileCheck %s --check-prefix=SHARED \
// RUN:     --implicit-check-not=atomicrmw --implicit-check-not=cmpxchg
// RUN: %{avx512} %s | FileCheck %s --check-prefix=GLOBAL
#include <warpc.h>

#ifdef IN_SHARED_MEMORY
/* One thread of the host runs the whole block, so atomics on shared memory need no lock. */
// SHARED-LABEL: define {{.*}} @count.block(
WARPC_KERNEL void count(const unsigned char *bytes, unsigned *out)
{
    WARPC_SHARED unsigned bins[256];
    bins[warpc_thread_id(0)] = 0;
    warpc_barrier();
    warpc_atomic_add(&bins[bytes[warpc_global_id(0)]], 1U);
    warpc_barrier();
    out[warpc_global_id(0)] = bins[warpc_thread_id(0)];
}
#else
/* The lanes' operands are summed in a vector, and one locked operation adds the last lane. */
// GLOBAL-LABEL: define {{.*}} @sum.block(
// GLOBAL: [[TOTAL:%.*]] = extractelement <32 x i32> %{{.*}}, i64 31
// GLOBAL-NEXT: atomicrmw add ptr %{{.*}}, i32 [[TOTAL]]
WARPC_KERNEL void sum(const int *in, int *total)
{
    warpc_atomic_add(total, in[warpc_global_id(0)]);
}
#endif
