/* The fast tier. Kernels are split into scalar regions once. Then, for each variant, each region is
 * widened twice: for a full vector of threads, and under a mask for what that leaves. */
#include "compiler/back/cpu/vector/widen/widen.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/jobs.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/regroup_lanes.h"

#define COMBINE "instcombine<no-verify-fixpoint>"

struct tier {
    const struct wc_cpu_plan *plan;
    GPtrArray *kernels; /* struct wc_vector_kernel */
    enum wc_cpu_variant variant;
};

static void free_kernel(void *data)
{
    struct wc_vector_kernel *kernel = data;
    g_ptr_array_unref(kernel->regions);
    g_free(kernel);
}

static bool can_run_in_step(const struct wc_vector_kernel *kernel)
{
    WC_EACH_ITEM(LLVMValueRef, region, kernel->regions) {
        wc_optimise_function(region, NULL, "adce");
        wc_prepare_flow(region);
        LLVMValueRef spin = wc_find_spin(region);
        if (spin)
            return wc_refuse(kernel, spin, "this loop may wait for another thread");
    }
    return true;
}

static void build_deadlock(LLVMBuilderRef builder)
{
    LLVMValueRef region = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMValueRef call = wc_build_named_call(builder, "warpc.cpu.deadlock", wc_void_type(),
                                            WC_VALUES(LLVMGetParam(region, WC_REGION_BLOCK)));
    wc_add_attribute(wc_callee(call), WC_FUNCTION_INDEX, "cold", 0);
}

static void regroup_lanes(struct wc_vector_kernel *kernel)
{
    const struct wc_lockstep warp = {.lanes = WC_CPU_WARP_LANES,
                                     .remarks = kernel->plan->compilation->options->remarks,
                                     .parameters_are_private = true,
                                     .shape_of = wc_shape_in_vector,
                                     .build_lane = wc_build_lane,
                                     .build_deadlock = build_deadlock};
    WC_EACH_ITEM(LLVMValueRef, region, kernel->regions)
        if (kernel->uses_warps && wc_regroup_lanes(region, &warp))
            wc_lay_out_private_arrays(kernel, region);
}

static void split(struct wc_vector_kernel *kernel)
{
    wc_optimise_function(kernel->function, NULL, "infer-alignment");
    wc_lay_out_private_arrays(kernel, kernel->function);
    wc_optimise_function(kernel->function, NULL, "early-cse," COMBINE ",simplifycfg");
    wc_expand_vector_casts(kernel->function);
    wc_optimise_function(kernel->function, NULL, "instsimplify");
    wc_prepare_flow(kernel->function);
    kernel->has_narrow_rows = !kernel->is_mergeable && wc_has_narrow_rows(kernel->function);
    wc_add_prefetches(kernel);
    if (!wc_split_regions(kernel) || !can_run_in_step(kernel))
        while (kernel->regions->len)
            LLVMDeleteFunction(g_ptr_array_steal_index(kernel->regions, kernel->regions->len - 1));
    regroup_lanes(kernel);
    LLVMDeleteFunction(g_steal_pointer(&kernel->function));
}

static wc_status split_kernels(const struct tier *tier)
{
    const struct wc_cpu_plan *plan = tier->plan;
    LLVMModuleRef module = plan->compilation->module;
    LLVMValueRef variables = LLVMGetNamedGlobal(module, WC_CPU_VARIABLES);
    if (variables)
        LLVMDeleteGlobal(variables);
    WC_TRY(wc_link_cpu_maths(plan));
    wc_reset_attributes(module);
    WC_EACH_ITEM(struct wc_kernel *, described, plan->compilation->program->kernels) {
        struct wc_vector_kernel kernel = {.plan = plan,
                                          .kernel = described,
                                          .index = described_index,
                                          .function =
                                              LLVMGetNamedFunction(module, described->symbol),
                                          .state_alignment = 4,
                                          .regions = g_ptr_array_new()};
        g_ptr_array_add(tier->kernels, g_memdup2(&kernel, sizeof kernel));
    }
    wc_flatten_kernels(plan, tier->kernels);
    wc_optimise(module, NULL, "globaldce");
    WC_TRY(wc_verify(module, "flattened"));
    WC_EACH_ITEM(struct wc_vector_kernel *, kernel, tier->kernels)
        if (kernel->function)
            wc_lower_thread_ids(kernel);
    WC_EACH_FUNCTION(function, module)
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            wc_make_declaration(function);
    wc_place_shared(module, wc_build_shared_address, (void *)plan);
    WC_EACH_ITEM(struct wc_vector_kernel *, kernel, tier->kernels)
        if (kernel->function)
            split(kernel);
    return WC_OK;
}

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

static LLVMValueRef widen(const struct tier *tier, LLVMValueRef region,
                          struct wc_shape_options options, bool remarks)
{
    g_autoptr(wc_shapes) shapes = wc_shapes_new(region, wc_shape_in_vector, options);
    return wc_widen(shapes, wc_cpu_traits(tier->variant), remarks);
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
    return kernel->regions->len > 1 && !kernel->is_flat && !kernel->is_linear;
}

static struct versions widen_region(const struct tier *tier, const struct wc_vector_kernel *kernel,
                                    LLVMValueRef region)
{
    const struct wc_cpu_traits *traits = wc_cpu_traits(tier->variant);
    bool remarks =
        tier->plan->compilation->options->remarks && tier->plan->variants >> tier->variant == 1;
    struct versions v = {.whole_lanes = WC_CPU_WARP_LANES, .partial_lanes = WC_CPU_WARP_LANES};
    if (needs_whole_warp(kernel, region)) {
        v.partial =
            widen(tier, region, (struct wc_shape_options){.lanes = WC_CPU_WARP_LANES}, remarks);
        if (traits->gathers)
            v.whole = widen(tier, region,
                            (struct wc_shape_options){.lanes = WC_CPU_WARP_LANES, .is_full = true},
                            false);
        return v;
    }

    v.whole_lanes = wc_choose_lanes(kernel, region, traits);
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
    v.partial = widen(tier, region, (struct wc_shape_options){.lanes = v.partial_lanes}, false);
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
    return kernel->regions->len > 1 ? thread_bytes(kernel) : 0;
}

/* A region that takes any mask of the whole version's width. */
static LLVMValueRef add_rest(const struct versions *v)
{
    LLVMValueRef rest = wc_add_region(LLVMGetGlobalParent(v->partial), wc_int_type(64));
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

/* A function (block, in, out) that runs the region for the whole block, and returns the next. */
static LLVMValueRef add_sweep(const struct tier *tier, const struct wc_vector_kernel *kernel,
                              unsigned index)
{
    LLVMValueRef region = kernel->regions->pdata[index];
    /* Not simplifycfg, which would merge the returns: each must keep its constant. */
    wc_optimise_function(region, NULL, "sccp,instsimplify,dce");
    wc_prepare_flow(region);
    /* Half of the registers hold sums. Only the widest machines hold one in a single register. */
    const struct wc_cpu_traits *traits = wc_cpu_traits(tier->variant);
    if (wc_split_crowded_loops(region,
                               traits->register_count / (traits->register_bits < 512 ? 4 : 2))) {
        wc_optimise_function(region, NULL, "adce");
        wc_prepare_flow(region);
    }
    wc_hoist_addresses(region);
    wc_tag_memory_kinds(region);
    struct versions v = widen_region(tier, kernel, region);
    unsigned flags =
        (index ? 0 : WC_SWEEP_STARTS) | (may_stop_at_barrier(region) ? WC_SWEEP_CONTINUES : 0) |
        (is_tiled(kernel) ? WC_SWEEP_BY_COLUMNS : 0) |
        (kernel->is_all_live ? WC_SWEEP_ALL_LIVE : 0) | (kernel->is_linear ? WC_SWEEP_LINEAR : 0);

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
static LLVMValueRef add_block_function(const struct tier *tier,
                                       const struct wc_vector_kernel *kernel)
{
    LLVMValueRef function =
        LLVMAddFunction(tier->plan->compilation->module, "",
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
    LLVMValueRef first =
        wc_build_call(builder, add_sweep(tier, kernel, 0), WC_VALUES(block, sides[1], sides[0]));
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef next = LLVMBuildPhi(builder, wc_int_type(32), "");
    LLVMValueRef in = LLVMBuildPhi(builder, wc_pointer_type(), ""),
                 out = LLVMBuildPhi(builder, wc_pointer_type(), "");
    wc_add_incoming(next, first, entry);
    wc_add_incoming(in, sides[0], entry);
    wc_add_incoming(out, sides[1], entry);
    LLVMValueRef dispatch = LLVMBuildSwitch(builder, next, end, kernel->regions->len);
    for (unsigned index = 1; index < kernel->regions->len; index++) {
        LLVMBasicBlockRef step = wc_add_block(function, "");
        LLVMAddCase(dispatch, wc_int(32, index), step);
        LLVMPositionBuilderAtEnd(builder, step);
        wc_add_incoming(
            next, wc_build_call(builder, add_sweep(tier, kernel, index), WC_VALUES(block, in, out)),
            step);
        wc_add_incoming(in, out, step);
        wc_add_incoming(out, in, step);
        LLVMBuildBr(builder, loop);
    }
    return function;
}

/* As struct wc_cpu_vector_kernel. */
static LLVMValueRef describe(const struct tier *tier, const struct wc_vector_kernel *kernel)
{
    uint64_t scratch_bytes =
        WC_LIVE_MASK_BYTES + (slot_bytes(kernel) ? 0 : thread_bytes(kernel) * kernel->group_lanes);
    unsigned flags = (kernel->is_mergeable ? WC_CPU_MERGEABLE : 0) |
                     (kernel->uses_warps && !kernel->is_linear ? WC_CPU_NEEDS_WHOLE_WARP_ROWS : 0);
    return wc_struct(WC_VALUES(
        kernel->regions->len ? add_block_function(tier, kernel) : LLVMConstNull(wc_pointer_type()),
        wc_int(64, slot_bytes(kernel)), wc_int(64, scratch_bytes), wc_int(64, flags)));
}

static wc_status compile_variant(void *data)
{
    const struct tier *tier = data;
    LLVMModuleRef module = tier->plan->compilation->module;
    wc_answer_machine_questions(module, tier->variant);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_vector_kernel *, kernel, tier->kernels)
        g_ptr_array_add(rows, describe(tier, kernel));
    g_autofree char *symbol = wc_vector_table_symbol(tier->variant);
    LLVMValueRef table = wc_add_array(module, symbol, LLVMTypeOf(rows->pdata[0]), rows);
    LLVMSetLinkage(table, LLVMExternalLinkage);
    LLVMSetVisibility(table, LLVMHiddenVisibility);

    wc_declare_cpu_self(module);
    WC_TRY(wc_link_device_library(module, "cpu"));
    LLVMStripModuleDebugInfo(module);
    wc_bind_printf(module);
    wc_reset_attributes(module);
    wc_lower_estimates(module, tier->variant);
    g_auto(LLVMTargetMachineRef) machine = wc_cpu_machine(tier->variant, LLVMCodeGenLevelDefault);
    wc_use_cpu_machine(module, tier->variant, machine);
    WC_TRY(wc_verify(module, "widened"));
    wc_optimise(module, machine,
                "function(mem2reg,adce,simplifycfg),always-inline,always-inline,globaldce,"
                "function(sccp,early-cse," COMBINE ",sroa,simplifycfg,jump-threading,"
                "loop-mssa(licm),gvn<no-pre;no-load-pre>,adce," COMBINE ",sink,simplifycfg),"
                "elim-avail-extern,globaldce");
    wc_keep_product_signs(module);
    wc_dump_stage(module, wc_cpu_traits(tier->variant)->name);
    g_autofree char *path =
        wc_cpu_object_path(tier->plan->compilation, wc_cpu_traits(tier->variant)->name);
    return wc_generate_code(module, machine, LLVMObjectFile, path);
}

wc_status wc_compile_fast_tier(const struct wc_cpu_plan *plan)
{
    /* Unroll enough to bring a tile of accumulators into registers, and never copy a loop. */
    wc_set_llvm_options(WC_LIST(const char *, "-unroll-threshold=600",
                                "-runtime-check-per-loop-load-elim=0",
                                "-loop-load-elimination-scev-check-threshold=0"));
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func(free_kernel);
    struct tier tier = {.plan = plan, .kernels = kernels};
    WC_TRY(split_kernels(&tier) || wc_verify(plan->compilation->module, "regions"));
    for (int variant = WC_CPU_VARIANT_COUNT - 1; variant >= 0; variant--) {
        g_autofree char *what = g_strconcat("compiling for ", wc_cpu_traits(variant)->name, NULL);
        tier.variant = variant;
        if (plan->variants >> variant & 1)
            wc_start_job(what, compile_variant, &tier);
    }
    return wc_wait_for_jobs();
}
