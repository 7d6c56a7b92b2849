/* A wave runs its lanes in step, and s_barrier counts waves. So lanes that a barrier or a warp
 * operation must wait for are gathered by code: see passes/regroup_lanes.h. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/lane_masks.h"
#include "compiler/passes/passes.h"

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

static bool is_poll(LLVMValueRef instruction)
{
    return wc_may_poll(instruction) &&
           !LLVMIsAAllocaInst(wc_base_object(wc_accessed_pointer(instruction)));
}

static bool polls(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (is_poll(instruction))
            return true;
    return false;
}

/* Most loops that spin wait for another wave, and a yield would slow the rest of the kernel. So
 * it comes only after a long wait, and from then on in every trip. */
static void add_yield(LLVMBasicBlockRef preheader, LLVMBasicBlockRef header)
{
    enum { PATIENT_TRIPS = 1 << 14 };
    LLVMTypeRef word = wc_int_type(32);
    LLVMValueRef limit = wc_int(32, PATIENT_TRIPS);
    LLVMValueRef function = LLVMGetBasicBlockParent(header);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(wc_first_instruction(function));
    LLVMValueRef trips = LLVMBuildAlloca(builder, word, "");
    LLVMBuildStore(builder, wc_int(32, 0), trips);

    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMValueRef earlier = LLVMBuildLoad2(builder, word, trips, "");
    LLVMBuildStore(builder, LLVMBuildAnd(builder, earlier, limit, ""), trips);

    LLVMBasicBlockRef body = wc_split_block_before(wc_first_non_phi(header));
    LLVMBasicBlockRef counting = wc_add_block(function, ""), yielding = wc_add_block(function, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));
    LLVMPositionBuilderAtEnd(builder, header);
    LLVMValueRef count = LLVMBuildLoad2(builder, word, trips, "");
    wc_mark_unlikely(LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, count, limit, ""),
                                     yielding, counting));
    LLVMPositionBuilderAtEnd(builder, counting);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, count, wc_int(32, 1), ""), trips);
    LLVMBuildBr(builder, body);
    LLVMPositionBuilderAtEnd(builder, yielding);
    wc_build_yield(builder);
    LLVMBuildBr(builder, body);
}

/* A lane that spins may be waiting for another lane of its wave. Returns whether any loop may. */
static bool yield_in_spins(LLVMValueRef function)
{
    wc_prepare_flow(function);
    g_autoptr(wc_flow) flow = wc_flow_new(function);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function) {
        const struct wc_node *loop =
            is_poll(instruction) ? wc_spinning_loop(flow, instruction) : NULL;
        if (loop && !g_ptr_array_find(loops, loop, NULL))
            g_ptr_array_add(loops, (void *)loop);
    }
    WC_EACH_ITEM(struct wc_node *, loop, loops)
        WC_EACH_ITEM(struct wc_node *, predecessor, loop->predecessors)
            if (!wc_in_loop(predecessor, loop))
                add_yield(predecessor->block, loop->block);
    return loops->len;
}

/* A value that comes out of a call or a local variable would count as differing by lane. */
static void simplify(LLVMModuleRef module)
{
    wc_reset_attributes(module);
    wc_optimise(module, NULL,
                "always-inline,cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),"
                "globaldce");
}

wc_status wc_amd_regroup_lanes(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    unsigned lanes = wc_amd_warp_size(compilation->target);
    bool may_wait = wc_inline_cooperation(module), spins = false;
    WC_EACH_FUNCTION(function, module)
        may_wait |= polls(function);
    if (!may_wait)
        return WC_OK;
    wc_fold_op(module, WC_OP_WARP_SIZE, lanes);
    simplify(module);
    WC_EACH_FUNCTION(function, module)
        spins |= polls(function) && yield_in_spins(function);
    if (spins && wc_inline_cooperation(module))
        simplify(module);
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
