/* The fast tier. Kernels are split into scalar regions once, and those are then widened for each
 * variant, in a job of its own. */
#include "compiler/back/cpu/vector/widen/widen.h"
#include "compiler/jobs.h"
#include "compiler/passes/passes.h"

static const struct wc_pass region_passes[] = {
    WC_PASS(wc_route_maths),
    WC_PASS(wc_link_cpu_maths),
    WC_PASS(wc_reset_attributes),
    WC_PASS(wc_flatten_kernels),
    /* LLVM's passes here keep control flow as the user wrote it: threading jumps or unswitching
     * would part lanes that belong together. */
    WC_LLVM_PASSES("clean", "function(sroa,lower-expect,early-cse,simplifycfg)"),
    /* While the sum still looks as it was written. */
    WC_PASS(wc_recognise_global_ids),
    /* Unrolling brings small arrays into registers. */
    WC_LLVM_PASSES("unroll",
                   "function(scalarizer<load-store>," WC_COMBINE ",simplifycfg,"
                   "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),simplifycfg," WC_COMBINE
                   ",loop(loop-deletion,loop-unroll-full),sroa)"),
    WC_PASS(wc_expand_block_copies),
    WC_LLVM_PASSES("optimise-scalars",
                   "function(sroa,early-cse<memssa>," WC_COMBINE ",simplifycfg,"
                   "scalarizer<load-store>,gvn<no-pre>,loop-load-elim,dse,adce," WC_COMBINE
                   ",simplifycfg),globaldce"),
    WC_PASS(wc_drop_hints),
    WC_STAGE("flattened"),

    WC_PASS(wc_lower_thread_ids),
    /* An array is laid out by the alignment of its accesses. */
    WC_LLVM_PASSES("align", "function(infer-alignment)"),
    WC_PASS(wc_lay_out_private_arrays),
    WC_LLVM_PASSES("tidy-addresses", "function(early-cse," WC_COMBINE ",simplifycfg)"),
    WC_PASS(wc_drop_step_marks),
    /* After the last InstCombine, which would make such casts again. */
    WC_PASS(wc_expand_vector_casts),
    WC_LLVM_PASSES("tidy-casts", "function(instsimplify)"),
    WC_PASS(wc_prepare_flow),
    /* While loops that hold a barrier are still loops. */
    WC_PASS(wc_add_prefetches),
    WC_PASS(wc_split_regions),
    WC_LLVM_PASSES("tidy-regions", "function(adce)"),
    WC_PASS(wc_prepare_flow),
    /* Before regrouping adds a loop of its own. */
    WC_PASS(wc_refuse_spins),
    WC_PASS(wc_regroup_warps),
    WC_STAGE("regions"),
};
const struct wc_pipeline wc_region_pipeline = WC_PIPELINE("for-cpu-regions", region_passes);

static const struct wc_pass variant_passes[] = {
    WC_PASS(wc_answer_machine_questions),
    /* Not simplifycfg, which would merge a region's returns: each must keep its constant. */
    WC_LLVM_PASSES("fold-answers", "function(sccp,instsimplify,dce)"),
    WC_PASS(wc_prepare_flow),
    WC_PASS(wc_split_crowded_loops),
    WC_PASS(wc_hoist_addresses),
    WC_PASS(wc_tag_memory_kinds),
    WC_PASS(wc_widen_regions),
    WC_PASS(wc_link_cpu_operations),
    WC_PASS(wc_reset_attributes),
    WC_PASS(wc_lower_estimates),
    WC_PASS(wc_choose_cpu_machine),
    WC_STAGE("widened"),

    /* A sweep calls its regions through pointers, which the first inlining makes direct. */
    WC_LLVM_PASSES("optimise-vectors",
                   "function(mem2reg,adce,simplifycfg),always-inline,always-inline,globaldce,"
                   "function(sccp,early-cse," WC_COMBINE ",sroa,simplifycfg,jump-threading,"
                   "loop-mssa(licm),gvn<no-pre;no-load-pre>,adce," WC_COMBINE ",sink,simplifycfg),"
                   "elim-avail-extern,globaldce"),
    WC_PASS(wc_keep_product_signs),
    WC_PASS(wc_unmask_bit_selects),
};
const struct wc_pipeline wc_variant_pipeline = WC_PIPELINE("for-cpu-variant", variant_passes);

static wc_status compile_variant(void *data)
{
    struct wc_compilation *compilation = data;
    const char *name = wc_cpu_traits(wc_variant_of(compilation))->name;
    WC_TRY(wc_run_pipeline(&wc_variant_pipeline, compilation));
    wc_dump_stage(compilation->module, name);
    g_autofree char *path = wc_cpu_object_path(compilation, name);
    return wc_generate_code(compilation->module, compilation->machine, LLVMObjectFile, path);
}

wc_status wc_compile_fast_tier(void *data)
{
    struct wc_compilation *compilation = data;
    /* Unroll enough to bring a tile of accumulators into registers, and never copy a loop. */
    wc_set_llvm_options(WC_LIST(const char *, "-unroll-threshold=600",
                                "-runtime-check-per-loop-load-elim=0",
                                "-loop-load-elimination-scev-check-threshold=0"));
    WC_TRY(wc_run_pipeline(&wc_region_pipeline, compilation));
    /* Only the newest variant makes remarks. */
    struct wc_options options = *compilation->options;
    for (int variant = WC_CPU_VARIANT_COUNT - 1; variant >= 0; variant--) {
        if (!wc_has_variant(compilation, variant))
            continue;
        const struct wc_target target = {&wc_cpu_backend, wc_cpu_target_with(variant), 0};
        struct wc_compilation one = {&options, compilation->program, &target, compilation->module,
                                     NULL};
        g_autofree char *what = g_strconcat("compiling for ", wc_cpu_traits(variant)->name, NULL);
        wc_start_job(what, compile_variant, &one);
        options.remarks = false;
    }
    return wc_wait_for_jobs();
}
