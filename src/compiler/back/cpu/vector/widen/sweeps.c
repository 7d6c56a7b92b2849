/* In: kernels that are split into scalar regions. Out: a table of functions that each run a block.
 * A region is widened twice: for a full vector of threads, and under a mask for what that leaves.
 * devicelib/cpu/sweep.c has the loops that call the two. */
#include "compiler/back/cpu/vector/widen/widen.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"

/* The two widths of a region. */
struct versions {
    LLVMValueRef whole, partial;
    unsigned whole_lanes, partial_lanes;
};

static bool needs_whole_warp(const struct wc_vector_kernel *kernel, LLVMValueRef region)
{
    WC_EACH_INSTRUCTION(instruction, region)
        if (kernel->uses_warps && (wc_is_meeting(instruction) || wc_needs_lockstep(instruction) ||
                                   LLVMIsAFenceInst(instruction)))
            return true;
    return false;
}

static LLVMValueRef widen(const struct wc_cpu_traits *traits, LLVMValueRef region,
                          struct wc_shape_options options, bool remarks)
{
    g_autoptr(wc_shapes) shapes = wc_shapes_new(region, wc_shape_in_vector, options);
    return wc_widen(shapes, traits, remarks);
}

static void remark_on_scalar(const struct wc_vector_kernel *kernel, const wc_shapes *shapes)
{
    WC_EACH_INSTRUCTION(instruction, shapes->function)
        if (wc_accessed_pointer(instruction) && LLVMGetDebugLocLine(instruction) &&
            wc_shape_of(shapes, wc_accessed_pointer(instruction)).kind == WC_VARYING) {
            wc_remark_at(wc_location_of(instruction),
                         "this part of kernel '%s' runs one thread at a time, which is faster than "
                         "gathering",
                         kernel->kernel->name);
            return;
        }
}

static bool is_tiled(const struct wc_vector_kernel *kernel)
{
    return kernel->region_count > 1 && !kernel->is_flat && !kernel->is_linear;
}

static struct versions widen_region(const struct wc_vector_kernel *kernel, LLVMValueRef region)
{
    const struct wc_cpu_traits *traits = wc_cpu_traits(wc_variant_of(kernel->compilation));
    bool remarks = kernel->compilation->options->remarks;
    struct versions v = {.whole_lanes = WC_CPU_WARP_LANES, .partial_lanes = WC_CPU_WARP_LANES};
    if (needs_whole_warp(kernel, region)) {
        v.partial =
            widen(traits, region, (struct wc_shape_options){.lanes = WC_CPU_WARP_LANES}, remarks);
        if (traits->gathers)
            v.whole = widen(traits, region,
                            (struct wc_shape_options){.lanes = WC_CPU_WARP_LANES, .is_full = true},
                            false);
        return v;
    }

    v.whole_lanes = wc_choose_lanes(
        region, kernel->has_narrow_rows ? WC_NARROW_LANES : kernel->group_lanes, traits);
    g_autoptr(wc_shapes) shapes = wc_shapes_new(
        region, wc_shape_in_vector,
        (struct wc_shape_options){.lanes = v.whole_lanes,
                                  .is_full = true,
                                  .may_retreat = true,
                                  .reports_idling = kernel->is_all_live && !is_tiled(kernel)});
    if (wc_vectors_pay(shapes, traits))
        v.whole = wc_widen(shapes, traits, remarks);
    else if (remarks)
        remark_on_scalar(kernel, shapes);
    /* Without masked loads and stores, a part of a vector is best done one thread at a time. */
    v.partial_lanes = 1;
    if (v.whole && traits->least_masked_bytes <= 4)
        v.partial_lanes =
            MIN(MIN(traits->register_bits / 32, kernel->group_lanes / 2), v.whole_lanes);
    v.partial = widen(traits, region, (struct wc_shape_options){.lanes = v.partial_lanes}, false);
    return v;
}

static bool may_stop_at_barrier(LLVMValueRef region)
{
    WC_EACH_INSTRUCTION(instruction, region)
        if (LLVMIsAReturnInst(instruction) && !LLVMIsNull(LLVMGetOperand(instruction, 0)))
            return true;
    return false;
}

static uint64_t thread_bytes(const struct wc_vector_kernel *kernel)
{
    return wc_align_up(kernel->thread_bytes, kernel->state_alignment);
}

/* Without barriers, each group of threads reuses the state of the one before. */
static uint64_t slot_bytes(const struct wc_vector_kernel *kernel)
{
    return kernel->region_count > 1 ? thread_bytes(kernel) : 0;
}

/* A region that takes any mask of the whole version's width. */
static LLVMValueRef add_rest(const struct versions *v)
{
    LLVMValueRef rest = wc_add_region_function(LLVMGetGlobalParent(v->partial), wc_int_type(64));
    wc_rename(rest, "%s.rest", wc_name(v->partial));
    wc_make_local(rest);
    wc_add_attribute(rest, WC_FUNCTION_INDEX, v->whole ? "noinline" : "alwaysinline", 0);
    LLVMValueRef arguments[WC_REGION_PARAMETER_COUNT + 2];
    LLVMGetParams(rest, arguments);
    arguments[WC_REGION_PARAMETER_COUNT] = v->partial;
    arguments[WC_REGION_PARAMETER_COUNT + 1] = wc_int(32, v->partial_lanes);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(rest, ""));
    LLVMBuildRet(builder, wc_build_named_call(builder, "warpc.cpu.in.parts", wc_int_type(64),
                                              arguments, G_N_ELEMENTS(arguments)));
    return rest;
}

static unsigned kernel_flags(const struct wc_vector_kernel *kernel)
{
    return (is_tiled(kernel) ? WC_SWEEP_BY_COLUMNS : 0) |
           (kernel->is_all_live ? WC_SWEEP_ALL_LIVE : 0) |
           (kernel->is_linear ? WC_SWEEP_LINEAR : 0) | (kernel->may_part ? WC_SWEEP_MAY_PART : 0) |
           (kernel->uses_warps ? WC_SWEEP_WHOLE_WARPS : 0);
}

/* A function (block, in, out) that runs the region for the whole block, and returns the next. */
static LLVMValueRef add_sweep(const struct wc_vector_kernel *kernel, unsigned index)
{
    LLVMValueRef region = wc_region_of(kernel, index);
    wc_rename(region, "%s.%u", kernel->kernel->name, index);
    struct versions v = widen_region(kernel, region);
    unsigned flags = (index ? 0 : WC_SWEEP_STARTS) |
                     (may_stop_at_barrier(region) ? WC_SWEEP_CONTINUES : 0) | kernel_flags(kernel);

    LLVMTypeRef pointer = wc_pointer_type();
    LLVMValueRef sweep = LLVMAddFunction(
        LLVMGetGlobalParent(region), "",
        LLVMFunctionType(wc_int_type(32), WC_TYPES(pointer, pointer, pointer), false));
    wc_rename(sweep, "%s.sweep", wc_name(region));
    wc_make_local(sweep);
    for (unsigned i = 1; i <= 3; i++)
        wc_add_attribute(sweep, i, "noalias", 0);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(sweep, ""));
    LLVMBuildRet(builder, wc_build_named_call(
                              builder, "warpc.cpu.sweep", wc_int_type(32),
                              WC_VALUES(LLVMGetParam(sweep, 0), LLVMGetParam(sweep, 1),
                                        LLVMGetParam(sweep, 2),
                                        v.whole ? v.whole : LLVMConstNull(pointer), add_rest(&v),
                                        wc_int(32, v.whole_lanes), wc_int(32, kernel->group_lanes),
                                        wc_int(64, slot_bytes(kernel)), wc_int(32, flags))));
    LLVMDeleteFunction(region);
    return sweep;
}

/* Sweeps region after region until all threads have returned. */
static LLVMValueRef add_block_function(const struct wc_vector_kernel *kernel)
{
    LLVMValueRef function =
        LLVMAddFunction(kernel->compilation->module, "",
                        LLVMFunctionType(wc_void_type(), WC_TYPES(wc_pointer_type()), false));
    wc_rename(function, "%s.block", kernel->kernel->name);
    wc_make_local(function);
    LLVMBasicBlockRef entry = wc_add_block(function, ""), loop = wc_add_block(function, ""),
                      end = wc_add_block(function, "");
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(end);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef block = LLVMGetParam(function, 0), sides[2];
    for (size_t i = 0; i < 2; i++)
        sides[i] = wc_build_alloca(builder, wc_bytes_type(kernel->shared_state_bytes), 8);
    LLVMValueRef parting = wc_build_alloca(builder, wc_bytes_type(sizeof(struct wc_parting)), 8);
    LLVMBuildStore(builder, wc_int(8, false), parting);
    LLVMValueRef first =
        wc_build_call(builder, add_sweep(kernel, 0), WC_VALUES(block, sides[1], sides[0]));
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef next = LLVMBuildPhi(builder, wc_int_type(32), "");
    LLVMValueRef in = LLVMBuildPhi(builder, wc_pointer_type(), ""),
                 out = LLVMBuildPhi(builder, wc_pointer_type(), "");
    wc_add_incoming(next, first, entry);
    wc_add_incoming(in, sides[0], entry);
    wc_add_incoming(out, sides[1], entry);
    LLVMValueRef chosen = next;
    if (kernel->may_part)
        chosen = wc_build_named_call(
            builder, "warpc.cpu.next.region", wc_int_type(32),
            WC_VALUES(block, parting, next, wc_int(64, kernel->awaited_offset),
                      wc_int(32, kernel->group_lanes), wc_int(64, slot_bytes(kernel)),
                      wc_int(32, kernel_flags(kernel))));
    LLVMValueRef dispatch = LLVMBuildSwitch(builder, chosen, end, kernel->region_count);
    for (unsigned index = 1; index < kernel->region_count; index++) {
        LLVMBasicBlockRef step = wc_add_block(function, "");
        LLVMAddCase(dispatch, wc_int(32, index), step);
        LLVMPositionBuilderAtEnd(builder, step);
        wc_add_incoming(next,
                        wc_build_call(builder, add_sweep(kernel, index), WC_VALUES(block, in, out)),
                        step);
        wc_add_incoming(in, out, step);
        wc_add_incoming(out, in, step);
        LLVMBuildBr(builder, loop);
    }
    return function;
}

/* As struct wc_cpu_vector_kernel. */
static LLVMValueRef describe(const struct wc_vector_kernel *kernel)
{
    uint64_t scratch_bytes =
        WC_LIVE_MASK_BYTES + (slot_bytes(kernel) ? 0 : thread_bytes(kernel) * kernel->group_lanes);
    unsigned flags = (kernel->is_mergeable ? WC_CPU_MERGEABLE : 0) |
                     (kernel->uses_warps && !kernel->is_linear ? WC_CPU_NEEDS_WHOLE_WARP_ROWS : 0);
    return wc_struct(WC_VALUES(
        kernel->region_count ? add_block_function(kernel) : LLVMConstNull(wc_pointer_type()),
        wc_int(64, slot_bytes(kernel)), wc_int(64, scratch_bytes), wc_int(64, flags)));
}

wc_status wc_widen_regions(struct wc_compilation *compilation)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_kernel *, described, compilation->program->kernels) {
        const struct wc_vector_kernel kernel = wc_read_vector_kernel(compilation, described);
        g_ptr_array_add(rows, describe(&kernel));
        if (kernel.function)
            LLVMDeleteFunction(kernel.function);
    }
    g_autofree char *symbol = wc_vector_table_symbol(wc_variant_of(compilation));
    LLVMValueRef table = wc_add_array(compilation->module, symbol,
                                      rows->len ? LLVMTypeOf(rows->pdata[0]) : NULL, rows);
    LLVMSetLinkage(table, LLVMExternalLinkage);
    LLVMSetVisibility(table, LLVMHiddenVisibility);
    LLVMStripModuleDebugInfo(compilation->module); /* only the remarks needed it */
    return WC_OK;
}
