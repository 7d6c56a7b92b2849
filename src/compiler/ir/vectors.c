#include "compiler/ir/vectors.h"

unsigned wc_lane_count(LLVMValueRef vector)
{
    return LLVMGetVectorSize(LLVMTypeOf(vector));
}

LLVMValueRef wc_series(unsigned bits, unsigned lanes, int64_t first, int64_t step)
{
    g_autofree LLVMValueRef *values = g_new(LLVMValueRef, lanes);
    for (unsigned i = 0; i < lanes; i++)
        values[i] = wc_int(bits, (uint64_t)first + (i * (uint64_t)step));
    return LLVMConstVector(values, lanes);
}

LLVMValueRef wc_build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned lanes)
{
    LLVMValueRef nothing = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    return LLVMBuildShuffleVector(
        builder, LLVMBuildInsertElement(builder, nothing, scalar, wc_int(32, 0), ""), nothing,
        wc_series(32, lanes, 0, 0), "");
}

LLVMValueRef wc_build_shuffle(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef second,
                              const int *sources, unsigned lanes)
{
    g_autofree LLVMValueRef *mask = g_new(LLVMValueRef, lanes);
    for (unsigned i = 0; i < lanes; i++)
        mask[i] =
            sources[i] == WC_ANY_LANE ? LLVMGetPoison(wc_int_type(32)) : wc_int(32, sources[i]);
    return LLVMBuildShuffleVector(builder, first,
                                  second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstVector(mask, lanes), "");
}

LLVMValueRef wc_build_slice(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first,
                            unsigned lanes)
{
    if (first == 0 && lanes == wc_lane_count(vector))
        return vector;
    g_autofree int *sources = g_new(int, lanes);
    for (unsigned i = 0; i < lanes; i++)
        sources[i] = first + i < wc_lane_count(vector) ? (int)(first + i) : WC_ANY_LANE;
    return wc_build_shuffle(builder, vector, NULL, sources, lanes);
}

LLVMValueRef wc_build_join(LLVMBuilderRef builder, LLVMValueRef low, LLVMValueRef high)
{
    return LLVMBuildShuffleVector(builder, low, high, wc_series(32, 2 * wc_lane_count(low), 0, 1),
                                  "");
}
