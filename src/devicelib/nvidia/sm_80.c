/* What NVIDIA's GPUs do in one instruction from sm_80 on. */
#include "devicelib/common/vocabulary.h"

#include <warpc/kernel.h>

#define DECLARE_REDUX(name) \
    unsigned redux_##name(unsigned v, uint32_t members) __asm__("llvm.nvvm.redux.sync." #name)
DECLARE_REDUX(add);
DECLARE_REDUX(min);
DECLARE_REDUX(max);
DECLARE_REDUX(umin);
DECLARE_REDUX(umax);
DECLARE_REDUX(and);
DECLARE_REDUX(or);
DECLARE_REDUX(xor);

/* Threads that have exited may be named, and add nothing. */
#define ALL UINT32_MAX

__attribute__((always_inline)) unsigned wc_native_reduce_uint(unsigned v, int operation)
{
    switch (operation) {
    case WARPC_ADD_:
        return redux_add(v, ALL);
    case WARPC_MIN_:
        return redux_umin(v, ALL);
    case WARPC_MAX_:
        return redux_umax(v, ALL);
    case WARPC_AND_:
        return redux_and(v, ALL);
    case WARPC_OR_:
        return redux_or(v, ALL);
    default:
        return redux_xor(v, ALL);
    }
}

__attribute__((always_inline)) int wc_native_reduce_int(int v, int operation)
{
    if (operation == WARPC_MIN_)
        return (int)redux_min(v, ALL);
    return (int)(operation == WARPC_MAX_ ? redux_max(v, ALL) : wc_native_reduce_uint(v, operation));
}
