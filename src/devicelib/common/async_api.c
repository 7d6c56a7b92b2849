/* The asynchronous loads and the phase barriers of <warpc/kernel.h>. */
#include "devicelib/common/library.h"
#include "devicelib/common/phases.h"
#include "devicelib/common/vocabulary.h"

#include <warpc/kernel.h>

void wc_default_load_async(void *to, const void *from, unsigned bytes)
{
    wc_copy_piece(to, from, bytes);
}

WC_DEFINE(void, warpc_load_async_, void *to, const void *from, size_t bytes, size_t alignment)
{
    const unsigned piece = alignment < 16 ? alignment : 16;
    if (piece < 4)
        __builtin_memcpy(to, from, bytes);
    else
        for (size_t done = 0; done < bytes; done += piece)
            wc_default_load_async((char *)to + done, (const char *)from + done, piece);
}

void wc_default_commit_loads(void)
{
}
WC_DEFINE(void, warpc_commit_loads, void)
{
    wc_default_commit_loads();
}

void wc_default_wait_loads(unsigned pending)
{
    (void)pending;
}
WC_DEFINE(void, warpc_wait_loads, unsigned pending)
{
    wc_default_wait_loads(pending);
}

void wc_default_phase_init(uint64_t *barrier, unsigned count)
{
    wc_phase_init(barrier, count);
}
WC_DEFINE(void, warpc_phase_init, warpc_phase_barrier *barrier, unsigned count)
{
    wc_default_phase_init(&barrier->state_, count);
}

uint64_t wc_default_phase_arrive(uint64_t *barrier, bool leaves)
{
    return wc_phase_arrive(barrier, leaves);
}
WC_DEFINE(uint64_t, warpc_phase_arrive, warpc_phase_barrier *barrier)
{
    return wc_default_phase_arrive(&barrier->state_, false);
}
WC_DEFINE(uint64_t, warpc_phase_leave, warpc_phase_barrier *barrier)
{
    return wc_default_phase_arrive(&barrier->state_, true);
}

bool wc_default_phase_test(uint64_t *barrier, uint64_t token)
{
    return wc_phase_test(barrier, token);
}
WC_DEFINE(int, warpc_phase_test, warpc_phase_barrier *barrier, uint64_t token)
{
    return wc_default_phase_test(&barrier->state_, token);
}
WC_DEFINE(void, warpc_phase_wait, warpc_phase_barrier *barrier, uint64_t token)
{
    while (!wc_default_phase_test(&barrier->state_, token))
        ;
}

bool wc_default_phase_test_parity(uint64_t *barrier, bool parity)
{
    return wc_phase_test_parity(barrier, parity);
}
WC_DEFINE(int, warpc_phase_test_parity, warpc_phase_barrier *barrier, int parity)
{
    return wc_default_phase_test_parity(&barrier->state_, parity & 1);
}

// NOLINTNEXTLINE(readability-non-const-parameter): NVIDIA's form writes it
void wc_default_phase_await_loads(uint64_t *barrier)
{
    (void)barrier;
}
WC_DEFINE(void, warpc_phase_await_loads, warpc_phase_barrier *barrier)
{
    wc_default_phase_await_loads(&barrier->state_);
}
