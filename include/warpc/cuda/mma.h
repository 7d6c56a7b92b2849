/* nvcuda::wmma: products of small matrices that a warp holds. NVIDIA's GPUs use their tensor cores.
 * Other devices, and chips that lack a type, keep the same elements in the same lanes. */
#ifndef WARPC_CUDA_MMA_H
#define WARPC_CUDA_MMA_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#ifdef __CUDA__

#include "wmma/fragments.h"
#include "wmma/portable.h"
#include "wmma/tensor_cores.h"

namespace nvcuda
{
namespace wmma
{

/* To nearest, with ties away from zero. */
WARPC_ON_DEVICE_ float __float_to_tf32(float x)
{
    unsigned bits = __builtin_bit_cast(unsigned, x);
    if (WARPC_HAS_SM_(80))
        __warpc_asm("cvt.rna.tf32.f32 %0, %0;", ">+r", &bits, sizeof bits);
    else
        bits = (bits + (x == x ? 0x1000 : 0)) & __warpc::tf32_bits;
    return __builtin_bit_cast(float, bits);
}

template <class Fragment>
WARPC_ON_DEVICE_ void fill_fragment(Fragment &fragment,
                                    const typename Fragment::storage_element_type &value)
{
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; i++)
        fragment.x[i] = value;
}

template <class Use, int M, int N, int K, class Type, class Layout>
WARPC_ON_DEVICE_ void load_matrix_sync(fragment<Use, M, N, K, Type, Layout> &to,
                                       const typename __warpc::matrix_type<Type>::stored *from,
                                       unsigned stride)
{
    static_assert(!__is_same(Use, accumulator), "loading an accumulator takes a layout_t");
    __warpc::load_fragment<__is_same(Layout, row_major)>(to, from, stride);
}

template <int M, int N, int K, class Type>
WARPC_ON_DEVICE_ void load_matrix_sync(fragment<accumulator, M, N, K, Type> &to,
                                       const typename __warpc::same<Type>::type *from,
                                       unsigned stride, layout_t layout)
{
    if (layout == mem_row_major)
        __warpc::load_fragment<true>(to, from, stride);
    else
        __warpc::load_fragment<false>(to, from, stride);
}

template <int M, int N, int K, class Type>
WARPC_ON_DEVICE_ void store_matrix_sync(typename __warpc::same<Type>::type *to,
                                        const fragment<accumulator, M, N, K, Type> &from,
                                        unsigned stride, layout_t layout)
{
    if (layout == mem_row_major)
        __warpc::store_fragment<true>(to, from, stride);
    else
        __warpc::store_fragment<false>(to, from, stride);
}

/* d = a b + c */
template <int M, int N, int K, class Result, class Factor, class LayoutA, class LayoutB,
          class Addend>
WARPC_ON_DEVICE_ void mma_sync(fragment<accumulator, M, N, K, Result> &d,
                               const fragment<matrix_a, M, N, K, Factor, LayoutA> &a,
                               const fragment<matrix_b, M, N, K, Factor, LayoutB> &b,
                               const fragment<accumulator, M, N, K, Addend> &c,
                               bool saturates = false)
{
    typedef typename __warpc::matrix_type<Factor>::sum Sum;
    static_assert(__warpc::may_sum<Factor, Result>() && __warpc::may_sum<Factor, Addend>(),
                  "these factors take accumulators of another type");
    if (!WARPC_HAS_SM_(__warpc::matrix_type<Factor>::arch))
        __warpc::multiply_with_shuffles(d, a, b, c, saturates);
    else if (saturates && __is_same(Sum, int))
        __warpc::multiply_on_tensor_cores<__is_same(Sum, int)>(d, a, b, c);
    else
        __warpc::multiply_on_tensor_cores<false>(d, a, b, c);
    if (!saturates || __is_same(Sum, int))
        return;
    const float most = sizeof(Result) == 2 ? 65504 : __FLT_MAX__;
#pragma unroll
    for (int i = 0; i < d.num_elements; i++) {
        const Sum x = __warpc::widen<Result>(d.x[i]);
        if (!__builtin_isfinite((double)x))
            __warpc::narrow_to(d.x[i], (Sum)(x > 0 ? most : x < 0 ? -most : 0));
    }
}

} // namespace wmma
} // namespace nvcuda

#endif

#endif
