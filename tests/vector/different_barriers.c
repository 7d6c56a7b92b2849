/* Threads that wait at different barriers all go on, whether they part within a vector or between
 * two. In a kernel with warp operations, only whole warps may part. */
// RUN: warpc cc -O2 --targets=cpu:x86-64 %s -o %t
// RUN: %t 0 && %t 3 && %t 32 && %t 64
// RUN: warpc cc -O2 --targets=cpu:x86-64 -DVOTES %s -o %t
// RUN: %t 32
// RUN: not %t 3 | FileCheck %s
// CHECK: part
// CHECK-SAME: a warp's lanes wait at different barriers
#include <stdio.h>
#include <stdlib.h>
#include <warpc.h>

enum { THREADS = 64 };

WARPC_KERNEL void part(unsigned first_count, unsigned *out)
{
    WARPC_SHARED unsigned board[THREADS];
    unsigned t = warpc_thread_id(0), seen;
    if (t < first_count) {
        board[t] = t;
        warpc_barrier();
        seen = board[THREADS - 1 - t];
        warpc_barrier();
        board[t] = seen * 3;
    } else {
        board[t] = t + 100;
        warpc_barrier();
        seen = board[(t + 1) % THREADS];
        warpc_barrier();
        board[t] = seen * 5;
    }
    warpc_barrier();
#ifdef VOTES
    if (warpc_any(seen > 1000))
        return;
#endif
    out[t] = board[t ^ 1];
}

static unsigned expected(unsigned first_count, unsigned t)
{
    const unsigned other = t < first_count ? THREADS - 1 - t : (t + 1) % THREADS;
    return (other < first_count ? other : other + 100) * (t < first_count ? 3 : 5);
}

int main(int argc, char **argv)
{
    unsigned got[THREADS], *out = warpc_alloc(sizeof got);
    unsigned first_count = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    if (warpc_launch(part, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), first_count, out) ||
        warpc_copy(got, out, sizeof got)) {
        puts(warpc_last_error());
        return 1;
    }
    for (unsigned t = 0; t < THREADS; t++)
        if (got[t] != expected(first_count, t ^ 1))
            return 2;
    return 0;
}
