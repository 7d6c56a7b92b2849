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

/* A count that is only there to give up does not make the loop any less of a wait. */
WARPC_KERNEL void wait_a_while(volatile unsigned *flag)
{
    if (warpc_thread_id(0) == THREADS - 1)
        *flag = 1;
    if (warpc_thread_id(0))
        return;
    int tries = 0;
    // CHECK: spin.c:[[@LINE+1]]:[[#]]: remark: kernel 'wait_a_while' is not vectorised
    while (*flag != 1 && ++tries < 1000000)
        ;
    *flag = tries < 1000000 ? 2 : 3;
}

int main(void)
{
    unsigned done = 0, *counter = warpc_alloc(sizeof done);
    return warpc_fill(counter, 0, sizeof done) ||
           warpc_launch(take_turns, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), counter) ||
           warpc_copy(&done, counter, sizeof done) || done != THREADS ||
           warpc_launch(wait_a_while, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), counter) ||
           warpc_copy(&done, counter, sizeof done) || done != 2;
}
