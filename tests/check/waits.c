// Threads that wait for each other at different places.
// RUN: %{scenes}
#include "Inputs/scenes.h"

/* NOLINTBEGIN(bugprone-branch-clone): equal branches are the point. */

KERNEL_SCENE(two_barriers, 1, 64)
{
    // two_barriers: waits.c:[[@LINE+7]]: error: threads of a block wait at different barriers
    // two_barriers-NEXT: kernel 'two_barriers', block (0, 0, 0), thread (40, 0, 0) waits here
    // two_barriers: waits.c:[[@LINE+3]]: note: another thread waits here
    // two_barriers-NEXT: thread (0, 0, 0)
    if (t < 40)
        warpc_barrier();
    else
        warpc_barrier();
}

static void wait_for_block(void)
{
    warpc_barrier();
}

KERNEL_SCENE(one_barrier_by_two_calls, 1, 64)
{
    // one_barrier_by_two_calls: error: threads of a block wait at different barriers
    // one_barrier_by_two_calls: called from {{.*}}waits.c:[[@LINE+5]]
    // one_barrier_by_two_calls: called from {{.*}}waits.c:[[@LINE+2]]
    if (t < 40)
        wait_for_block();
    else
        wait_for_block();
}

KERNEL_SCENE(two_shuffles, 1, 32)
{
    // two_shuffles: waits.c:[[@LINE+3]]: error: warp operation that some lanes never reach
    // two_shuffles: waits.c:[[@LINE+4]]: note: another thread waits here
    if (t < 16)
        ints[t] = warpc_shuffle(t, 0);
    else
        ints[t] = warpc_shuffle(t, 1);
}

KERNEL_SCENE(others_at_a_barrier, 1, 64)
{
    // others_at_a_barrier: waits.c:[[@LINE+3]]: error: warp operation that some lanes never reach
    // others_at_a_barrier: waits.c:[[@LINE+3]]: note: another thread waits here
    if (t >= 48)
        ints[t] = (int)warpc_ballot(t & 1);
    warpc_barrier();
}

KERNEL_SCENE(others_go_round, 1, 32)
{
    int sum = t;
    // others_go_round: waits.c:[[@LINE+4]]: error: warp operation that some lanes never reach
    // others_go_round: waits.c:[[@LINE+4]]: note: another thread went round it, and on to here
    // others_go_round-NEXT: thread (16, 0, 0)
    if (t < 16)
        sum += warpc_shuffle_down(t, 1);
    ints[t] = sum;
}

KERNEL_SCENE(others_have_returned, 1, 40)
{
    if (t % 3 == 0) {
        ints[t] = -1;
        return;
    }
    ints[t] = warpc_reduce_add(t);
    warpc_barrier();
}

KERNEL_SCENE(groups_go_their_own_ways, 1, 32)
{
    int sum = t;
    if (t < 16)
        sum = warpc_reduce_add(t, 16);
    else if (t < 24)
        sum = warpc_shuffle(t, 0, 8);
    ints[t] = warpc_reduce_max(sum);
}

/* NOLINTEND(bugprone-branch-clone) */
