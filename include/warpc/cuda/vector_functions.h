/* make_float4() and its kin. */
#ifndef WARPC_CUDA_VECTOR_FUNCTIONS_H
#define WARPC_CUDA_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define WARPC_MAKER_(name, parameters, ...)     \
    WARPC_ANYWHERE_ name make_##name parameters \
    {                                           \
        name made = {__VA_ARGS__};              \
        return made;                            \
    }

#define WARPC_MAKERS_(name, type)                            \
    WARPC_MAKER_(name##1, (type x), x)                       \
    WARPC_MAKER_(name##2, (type x, type y), x, y)            \
    WARPC_MAKER_(name##3, (type x, type y, type z), x, y, z) \
    WARPC_MAKER_(name##4, (type x, type y, type z, type w), x, y, z, w)
WARPC_EACH_VECTOR_(WARPC_MAKERS_)
#undef WARPC_MAKERS_

#define WARPC_MAKERS_(name, type)                                           \
    WARPC_MAKER_(name##4_16a, (type x, type y, type z, type w), x, y, z, w) \
    WARPC_MAKER_(name##4_32a, (type x, type y, type z, type w), x, y, z, w)
WARPC_EACH_WIDE_VECTOR_(WARPC_MAKERS_)
#undef WARPC_MAKERS_
#undef WARPC_MAKER_

#endif
