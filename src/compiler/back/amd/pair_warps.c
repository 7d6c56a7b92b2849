/* CUDA and PTX count on warps of 32, so a wave of 64 lanes runs two of them. The hardware fills a
 * wave with 64 consecutive threads, so each half is the warp that NVIDIA would have made.
 *
 * Out: the program sees its warp's size and its lane in that warp. From here on, the operations
 * that give those mean the wave's, as regrouping and the library need. Shuffles and ballots have a
 * width of at most 32 and so stay in their half, and regrouping moves each mask to its half. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/meaning.h"
#include "compiler/ir/vocabulary.h"

unsigned wc_amd_warp_lanes(const struct wc_compilation *compilation)
{
    const unsigned needed = wc_meaning_of(compilation->module).lanes;
    return needed ? needed : wc_amd_wave_lanes(compilation->target);
}

wc_status wc_amd_pair_warps(struct wc_compilation *compilation)
{
    const unsigned lanes = wc_amd_warp_lanes(compilation);
    if (lanes == wc_amd_wave_lanes(compilation->target))
        return WC_OK;
    wc_fold_op(compilation->module, WC_OP_WARP_SIZE, lanes);
    g_autoptr(GPtrArray) calls = wc_calls_of(compilation->module, wc_op_name(WC_OP_LANE_ID));
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        LLVMValueRef in_wave = wc_build_call(builder, wc_callee(call), NULL, 0);
        wc_replace(call, LLVMBuildAnd(builder, in_wave, wc_int(32, lanes - 1), ""));
    }
    return WC_OK;
}
