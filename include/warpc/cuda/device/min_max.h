/* min and max, for host and device. They are not templates, so that they are preferred to
 * std::min and std::max where a program uses that namespace. */
#ifndef WARPC_CUDA_DEVICE_MIN_MAX_H
#define WARPC_CUDA_DEVICE_MIN_MAX_H

#include "../host_defines.h"

#define WARPC_EXTREME_(Result, name, First, Second, builtin)          \
    WARPC_ANYWHERE_ Result name(First a, Second b)                    \
    {                                                                 \
        return __builtin_elementwise_##builtin((Result)a, (Result)b); \
    }

/* Operands of two types are converted to the first of these. */
#define WARPC_OVERLOADS_(name, Common, Other, builtin)    \
    WARPC_EXTREME_(Other, name, Other, Other, builtin)    \
    WARPC_EXTREME_(Common, name, Common, Common, builtin) \
    WARPC_EXTREME_(Common, name, Common, Other, builtin)  \
    WARPC_EXTREME_(Common, name, Other, Common, builtin)

#define WARPC_EXTREMES_(name)                                       \
    WARPC_OVERLOADS_(name, unsigned, int, name)                     \
    WARPC_OVERLOADS_(name, unsigned long, long, name)               \
    WARPC_OVERLOADS_(name, unsigned long long, long long, name)     \
    WARPC_OVERLOADS_(name, double, float, name##num)                \
    WARPC_EXTREME_(unsigned, u##name, unsigned, unsigned, name)     \
    WARPC_EXTREME_(long long, ll##name, long long, long long, name) \
    WARPC_EXTREME_(unsigned long long, ull##name, unsigned long long, unsigned long long, name)

WARPC_EXTREMES_(min)
WARPC_EXTREMES_(max)

#undef WARPC_EXTREMES_
#undef WARPC_OVERLOADS_
#undef WARPC_EXTREME_

#endif
