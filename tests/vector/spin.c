/* In step, lanes that wait for a later thread would never let it run. So this kernel is left to the
 * reference tier, where it finishes. */
// RUN: warpc cc -O2 --targets=cpu --remarks %s -o %t 2>&1 | FileCheck %s
// RUN: timeout 60 %t
#include <warpc.h>

enum { THREADS = 64 };

WARPC_KERNEL void take_turns(volatile unsigned *done)
{
    // CHECK: spin.c:[[@LINE+2]]:[[#]]: remark: kernel 'take_turns' is not vectorised
    // CHECK-SAME: this loop may wait for another thread
    while (*done != THREADS - 1 - warpc_thread_id(0))
        ;
    warpc_atomic_add((unsigned *)done, 1U);
}

int main(void)
{
    unsigned done = 0, *counter = warpc_alloc(sizeof done);
    return warpc_fill(counter, 0, sizeof done) ||
           warpc_launch(take_turns, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), counter) ||
           warpc_copy(&done, counter, sizeof done) || done != THREADS;
}
