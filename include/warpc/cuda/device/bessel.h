/* The Bessel functions, from the device library. Like maths.h, this precedes the host's headers. */
#ifndef WARPC_CUDA_DEVICE_BESSEL_H
#define WARPC_CUDA_DEVICE_BESSEL_H

#include "../host_defines.h"

/* The labels' own names would be the host's functions. CUDA has no negative orders. */
#define WARPC_BESSEL_(Real, name, label)                                      \
    extern "C" __device__ Real __warpc_##name(Real) noexcept __asm__(#label); \
    WARPC_ON_DEVICE_ Real name(Real x) noexcept                               \
    {                                                                         \
        return __warpc_##name(x);                                             \
    }
#define WARPC_BESSEL_OF_ORDER_(Real, name)                                        \
    extern "C" __device__ Real __warpc_##name(int, Real) noexcept __asm__(#name); \
    WARPC_ON_DEVICE_ Real name(int order, Real x) noexcept                        \
    {                                                                             \
        return order < 0 ? (Real)__builtin_nan("") : __warpc_##name(order, x);    \
    }
#define WARPC_BESSELS_(Real, f)                                \
    WARPC_BESSEL_(Real, j0##f, j0##f)                          \
    WARPC_BESSEL_(Real, j1##f, j1##f)                          \
    WARPC_BESSEL_(Real, y0##f, y0##f)                          \
    WARPC_BESSEL_(Real, y1##f, y1##f)                          \
    WARPC_BESSEL_(Real, cyl_bessel_i0##f, warpc_bessel_i0_##f) \
    WARPC_BESSEL_(Real, cyl_bessel_i1##f, warpc_bessel_i1_##f) \
    WARPC_BESSEL_OF_ORDER_(Real, jn##f)                        \
    WARPC_BESSEL_OF_ORDER_(Real, yn##f)
WARPC_BESSELS_(double, )
WARPC_BESSELS_(float, f)
#undef WARPC_BESSELS_
#undef WARPC_BESSEL_OF_ORDER_
#undef WARPC_BESSEL_

#endif
