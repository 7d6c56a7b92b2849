/* Defines a 16-bit floating-point type, its pair and their functions. cuda_fp16.h and cuda_bf16.h
 * each include this once, after they have defined:
 *
 *     WARPC_SMALL_, WARPC_PAIR_          the two classes
 *     WARPC_SMALL_RAW_, WARPC_PAIR_RAW_  their plain structs of bits
 *     WARPC_NAMED_(before, after)        a function's name, with the format's in the middle
 *     WARPC_NATIVE_                      clang's type, which devices compute with
 *     WARPC_FRACTION_BITS_
 *     WARPC_WITH_*_                      each unless the program has turned that part off
 */
#include "bits.h"

/* One function, whose body is one expression. */
#define WARPC_FORMULA_(Result, name, parameters, ...) \
    WARPC_ANYWHERE_ Result name parameters            \
    {                                                 \
        return __VA_ARGS__;                           \
    }

/* CUDA allows fusing some products with sums, but results are alike on all devices without it. */
#ifdef __clang__
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#endif

/* clang-format off */
#include "types.h"
#include "conversions.h"
#include "arithmetic.h"
#ifdef __CUDA__
#include "device_only.h"
#endif
/* clang-format on */

#ifdef __clang__
#pragma float_control(pop)
#endif

#undef WARPC_FORMULA_
#undef WARPC_SMALL_
#undef WARPC_SMALL_RAW_
#undef WARPC_PAIR_
#undef WARPC_PAIR_RAW_
#undef WARPC_NAMED_
#undef WARPC_NATIVE_
#undef WARPC_FRACTION_BITS_
#undef WARPC_WITH_CONVERSIONS_
#undef WARPC_WITH_OPERATORS_
#undef WARPC_WITH_PAIR_OPERATORS_
