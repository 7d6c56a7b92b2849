/* A block whose threads wait at different barriers fails, whether they part within a vector or
 * between two. If all take one branch, it runs. */
// RUN: warpc cc -O2 --targets=cpu:x86-64 %s -o %t
// RUN: %t 0 && %t 64
// RUN: not %t 3 | FileCheck %s
// RUN: not %t 32 | FileCheck %s
// CHECK: part
// CHECK-SAME: the block's threads wait at different barriers
#include <stdio.h>
#include <stdlib.h>
#include <warpc.h>

WARPC_KERNEL void part(unsigned first_count, int *out)
{
    unsigned t = warpc_thread_id(0);
    if (t < first_count) {
        out[t] = 1;
        warpc_barrier();
        out[t] += 2;
    } else {
        warpc_barrier();
    }
}

int main(int argc, char **argv)
{
    int *out = warpc_alloc(64 * sizeof *out);
    unsigned first_count = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    if (warpc_launch(part, WARPC_CONFIG(.grid = {1}, .block = {64}), first_count, out) ||
        warpc_sync()) {
        puts(warpc_last_error());
        return 1;
    }
    return 0;
}
