/* Barriers in shared memory at which arriving and waiting are two steps, as plain functions. */
#ifndef WARPC_CUDA_AWBARRIER_PRIMITIVES_H
#define WARPC_CUDA_AWBARRIER_PRIMITIVES_H

#include "device/async.h"

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

WARPC_ANYWHERE_ uint32_t __mbarrier_maximum_count()
{
    return (1 << 20) - 1;
}

#ifdef __CUDA__

WARPC_ON_DEVICE_ void __mbarrier_init(__mbarrier_t *barrier, uint32_t count)
{
    __warpc_phase_init(barrier, count);
}

WARPC_ON_DEVICE_ void __mbarrier_inval(__mbarrier_t *barrier)
{
    unsigned address = __cvta_generic_to_shared(barrier);
    if (WARPC_HAS_SM_(80))
        __warpc_asm("mbarrier.inval.shared.b64 [%0];", "<r", &address, sizeof address);
}

WARPC_ON_DEVICE_ __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier)
{
    return __warpc_phase_arrive(barrier);
}

WARPC_ON_DEVICE_ __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    return __warpc_phase_leave(barrier);
}

WARPC_ON_DEVICE_ bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    return __warpc_phase_test(barrier, token);
}

WARPC_ON_DEVICE_ bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity)
{
    return __warpc_phase_test_parity(barrier, parity);
}

/* The time is only the most that these may wait. */

WARPC_ON_DEVICE_ bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token, uint32_t)
{
    return __warpc_phase_test(barrier, token);
}

WARPC_ON_DEVICE_ bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, uint32_t)
{
    return __warpc_phase_test_parity(barrier, parity);
}

#endif

#endif
