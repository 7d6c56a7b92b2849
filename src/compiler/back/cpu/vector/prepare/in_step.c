/* A vector runs its lanes in step, and a block's vectors one after another. Out: regions in which
 * that gives what threads that run freely would get. A kernel that spins is refused. */
#include "compiler/back/cpu/vector/prepare/kernel.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/regroup_lanes.h"

static void refuse_spin(struct wc_vector_kernel *kernel)
{
    for (unsigned i = 0; i < kernel->region_count; i++) {
        LLVMValueRef spin = wc_find_spin(wc_region_of(kernel, i));
        if (spin)
            wc_refuse(kernel, spin, "this loop may wait for another thread");
    }
}

wc_status wc_refuse_spins(struct wc_compilation *compilation)
{
    return wc_change_kernels(compilation, refuse_spin);
}

static void build_deadlock(LLVMBuilderRef builder)
{
    LLVMValueRef region = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMValueRef call = wc_build_named_call(builder, "warpc.cpu.deadlock", wc_void_type(),
                                            WC_VALUES(LLVMGetParam(region, WC_REGION_BLOCK)));
    wc_add_attribute(wc_callee(call), WC_FUNCTION_INDEX, "cold", 0);
}

/* With the copy in which lanes are gathered, the time to widen grows faster than the region. */
static bool is_too_large(LLVMValueRef region)
{
    enum { MAX_INSTRUCTIONS = 5000 };
    unsigned count = 0;
    WC_EACH_INSTRUCTION(instruction, region)
        count++;
    return count > MAX_INSTRUCTIONS;
}

static LLVMValueRef first_meeting(LLVMValueRef region)
{
    WC_EACH_INSTRUCTION(instruction, region)
        if (wc_is_meeting(instruction) && LLVMGetDebugLocLine(instruction))
            return instruction;
    return region;
}

static void regroup_lanes(struct wc_vector_kernel *kernel)
{
    const struct wc_lockstep warp = {.lanes = WC_CPU_WARP_LANES,
                                     .warp_lanes = WC_CPU_WARP_LANES,
                                     .remarks = kernel->compilation->options->remarks,
                                     .parameters_are_private = true,
                                     .shape_of = wc_shape_in_vector,
                                     .build_lane = wc_build_lane,
                                     .build_deadlock = build_deadlock};
    for (unsigned i = 0; kernel->uses_warps && i < kernel->region_count; i++) {
        LLVMValueRef region = wc_region_of(kernel, i);
        if (!wc_regroup_lanes(region, &warp))
            continue;
        wc_move_arrays_to_state(kernel, region);
        if (is_too_large(region))
            wc_refuse(kernel, first_meeting(region),
                      "it has too many warp operations that lanes may reach at different times");
    }
}

wc_status wc_regroup_warps(struct wc_compilation *compilation)
{
    return wc_change_kernels(compilation, regroup_lanes);
}
