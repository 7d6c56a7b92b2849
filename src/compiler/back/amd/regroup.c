/* A wave runs its lanes in step, and s_barrier counts waves. So lanes that a barrier or a warp
 * operation must wait for are gathered by code: see passes/regroup_lanes.h. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/regroup_lanes.h"

static struct wc_shape shape_in_wave(const wc_shapes *shapes, LLVMValueRef value)
{
    bool is_own = wc_op_traits(wc_op_of(value)) & WC_PER_THREAD || LLVMIsAAllocaInst(value);
    bool is_uniform = LLVMIsAArgument(value) ? wc_is_kernel(shapes->function)
                                             : wc_is_uniform_vote(shapes, value) ||
                                                   (!is_own && wc_keeps_uniformity(shapes, value));
    return (struct wc_shape){is_uniform ? WC_UNIFORM : WC_VARYING, 0};
}

static LLVMValueRef build_lane(LLVMBuilderRef builder)
{
    return wc_build_named_call(builder, wc_op_name(WC_OP_LANE_ID), wc_int_type(32), NULL, 0);
}

static void build_trap(LLVMBuilderRef builder)
{
    wc_build_intrinsic(builder, "llvm.trap", NULL, 0, NULL, 0);
}

static bool cooperates(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_op_traits(wc_op_of(instruction)) & WC_COOPERATES)
            return true;
    return false;
}

wc_status wc_amd_regroup_lanes(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    unsigned lanes = wc_amd_warp_size(compilation->target);
    if (!wc_inline_cooperation(module))
        return WC_OK;
    /* A value that comes out of a call or a local variable would count as differing by lane. */
    wc_fold_op(module, WC_OP_WARP_SIZE, lanes);
    wc_reset_attributes(module);
    wc_optimise(module, NULL,
                "always-inline,cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),"
                "globaldce");
    const struct wc_lockstep wave = {.lanes = lanes,
                                     .shape_of = shape_in_wave,
                                     .build_lane = build_lane,
                                     .build_deadlock = build_trap};
    WC_EACH_FUNCTION(function, module)
        if (cooperates(function)) {
            wc_prepare_flow(function);
            wc_regroup_lanes(function, &wave);
        }
    return WC_OK;
}
