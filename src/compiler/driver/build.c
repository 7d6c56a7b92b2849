#include "compiler/driver/build.h"

#include "bundle/bundle.h"
#include "compiler/back/amd/amd.h"
#include "compiler/back/cpu/debugger.h"
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/check/check.h"
#include "compiler/ir/assembly.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/jobs.h"
#include "compiler/passes/passes.h"
#include "compiler/recorded_options.h"

#include <inttypes.h>
#include <string.h>

static void free_compilation(void *data)
{
    struct wc_compilation *compilation = data;
    LLVMDisposeModule(compilation->module);
    g_free(compilation);
}

static void free_entry(void *data)
{
    struct wc_entry *entry = data;
    g_free(entry->id);
    g_bytes_unref(entry->bytes);
    g_free(entry);
}

wc_build *wc_build_new(const struct wc_options *options, wc_program *program)
{
    wc_build *build = g_new(wc_build, 1);
    *build = (wc_build){
        options,
        program,
        g_ptr_array_new_with_free_func(free_compilation),
        {g_ptr_array_new_with_free_func(free_entry), g_ptr_array_new_with_free_func(g_free)}};
    return build;
}

void wc_build_free(wc_build *build)
{
    g_ptr_array_unref(build->outputs.cpu_objects);
    g_ptr_array_unref(build->outputs.entries);
    g_ptr_array_unref(build->compilations);
    g_free(build);
}

static uint64_t add_size(uint64_t total, LLVMValueRef global)
{
    return wc_align_up(total, MAX(LLVMGetAlignment(global), 1)) +
           wc_size_bytes(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global));
}

static wc_status measure_kernel(wc_graph *graph, LLVMValueRef entry, struct wc_kernel *kernel)
{
    g_autoptr(wc_reach) reach = wc_reach_from(graph, &entry, 1);
    uint64_t shared_bytes = 0;
    LLVMValueRef last_to_fit = NULL;
    bool is_unbounded = reach->calls_indirectly;
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals) {
        is_unbounded |= LLVMIsAFunction(global) && wc_closes_cycle(graph, global);
        if (!wc_is_shared(global))
            continue;
        if (shared_bytes <= WC_MAX_STATIC_SHARED_BYTES)
            last_to_fit = global;
        shared_bytes = add_size(shared_bytes, global);
    }
    if (shared_bytes > WC_MAX_STATIC_SHARED_BYTES) {
        const struct wc_reference *how = g_hash_table_lookup(reach->how, last_to_fit);
        return wc_error_reached(
            reach, how->instruction ? how->instruction : how->from,
            "with '%s', kernel '%s' has %" PRIu64 " bytes of shared memory, and "
            "the limit is %d; warpc_dynamic_shared() can give more",
            wc_source_name(last_to_fit), kernel->name, shared_bytes, WC_MAX_STATIC_SHARED_BYTES);
    }
    kernel->shared_bytes = MAX(kernel->shared_bytes, shared_bytes);
    kernel->flags |= is_unbounded ? WC_KERNEL_UNBOUNDED_STACK : 0;
    return WC_OK;
}

static wc_status check_constant_memory(LLVMModuleRef module)
{
    uint64_t total_bytes = 0;
    WC_EACH_GLOBAL(global, module) {
        if (!wc_in_section(global, WC_SECTION_CONSTANT) || LLVMIsDeclaration(global))
            continue;
        total_bytes = add_size(total_bytes, global);
        if (total_bytes > WC_MAX_CONSTANT_BYTES)
            return wc_error_at(wc_location_of(global),
                               "with '%s', WARPC_CONSTANT variables take %" PRIu64
                               " bytes, and the "
                               "limit is %d",
                               wc_source_name(global), total_bytes, WC_MAX_CONSTANT_BYTES);
    }
    return WC_OK;
}

/* NVIDIA's driver places a module's variables no better than this, whatever the PTX asks for. */
static wc_status limit_nvidia_alignment(LLVMModuleRef module)
{
    enum { MAX_ALIGNMENT = 256 };
    wc_status status = WC_OK;
    WC_EACH_GLOBAL(global, module) {
        if (wc_is_shared(global) || LLVMGetAlignment(global) <= MAX_ALIGNMENT)
            continue;
        /* The program cannot see the address of a local's initialiser. */
        if (LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr)
            LLVMSetAlignment(global, MAX_ALIGNMENT);
        else
            status = wc_error_at(wc_location_of(global),
                                 "'%s' is aligned to %u bytes, and the limit on NVIDIA is %d",
                                 wc_source_name(global), LLVMGetAlignment(global), MAX_ALIGNMENT);
    }
    return status;
}

static wc_status prepare(LLVMModuleRef module, wc_program *program, const struct wc_target *target)
{
    warpc_target_kind kind = target->backend->kind;
    wc_specialise(module, kind, target->arch);
    wc_status status = wc_check_device_code(module, kind) | check_constant_memory(module);
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    WC_EACH_ITEM(struct wc_kernel *, kernel, program->kernels)
        status |= measure_kernel(graph, LLVMGetNamedFunction(module, kernel->symbol), kernel);
    WC_TRY(status);
    wc_limit_restrict(module);
    wc_lower_assembly(module, kind);
    return WC_OK;
}

/* The checker and a debugger each need what prepare() has optimised away. */
static wc_status prepare_for_tools(struct wc_compilation *compilation)
{
    if (compilation->options->check)
        return wc_instrument(compilation);
    if (wc_is_debug_build(compilation->options))
        wc_prepare_for_debugger(compilation);
    return WC_OK;
}

static wc_status check_lanes(struct wc_meaning meaning, const struct wc_target *target)
{
    unsigned lanes = target->backend == &wc_amd_backend ? wc_amd_warp_size(target) : 32;
    if (meaning.lanes && meaning.lanes != lanes)
        return wc_fail("%s needs warps of %u lanes, and those of %s have %u",
                       meaning.is_from_ptx ? "PTX" : "this code", meaning.lanes, target->name,
                       lanes);
    return WC_OK;
}

wc_status wc_check_build(wc_build *build)
{
    LLVMModuleRef neutral = build->program->module, previous = NULL;
    /* Here, and not in a front end, so that these also mend the IR in stored bundles. */
    wc_reset_attributes(neutral);
    wc_narrow_element_stores(neutral);
    wc_guard_half_conversions(neutral);
    bool depends_on_target = wc_depends_on_target(neutral);
    wc_status status = WC_OK;
    WC_EACH_ITEM(const struct wc_target *, target, build->options->targets) {
        WC_TRY(check_lanes(wc_meaning_of(neutral), target));
        bool is_as_before = previous && !depends_on_target;
        LLVMModuleRef module = LLVMCloneModule(is_as_before ? previous : neutral);
        struct wc_compilation compilation = {build->options, build->program, target, module};
        g_ptr_array_add(build->compilations, g_memdup2(&compilation, sizeof compilation));
        if (!is_as_before)
            status |= prepare(module, build->program, target);
        if (target->backend->kind == WARPC_TARGET_NVIDIA)
            status |= limit_nvidia_alignment(module);
        previous = module;
    }
    WC_TRY(status);
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        if (compilation->target->backend->kind == WARPC_TARGET_CPU)
            WC_TRY(prepare_for_tools(compilation));
    return WC_OK;
}

void wc_start_build(wc_build *build)
{
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        compilation->target->backend->start(compilation);
}

wc_status wc_finish_build(wc_build *build)
{
    WC_TRY(wc_wait_for_jobs());
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        WC_TRY(compilation->target->backend->collect(compilation, &build->outputs));
    return WC_OK;
}

static void append_number(GByteArray *out, uint64_t number)
{
    g_byte_array_append(out, (guint8 *)&number, sizeof number);
}

/* The layout is in clang's documentation, "Clang Offload Bundler". */
static GBytes *write_bundle(const GPtrArray *entries)
{
    enum { ENTRY_ALIGNMENT = 16 };
    static const guint8 padding[ENTRY_ALIGNMENT];
    GByteArray *out = g_byte_array_new();
    g_byte_array_append(out, (const guint8 *)WC_BUNDLE_MAGIC, strlen(WC_BUNDLE_MAGIC));
    append_number(out, entries->len);
    uint64_t end = out->len;
    WC_EACH_ITEM(struct wc_entry *, entry, entries)
        end += (3 * sizeof(uint64_t)) + strlen(entry->id);
    WC_EACH_ITEM(struct wc_entry *, entry, entries) {
        end = wc_align_up(end, ENTRY_ALIGNMENT);
        append_number(out, end);
        append_number(out, g_bytes_get_size(entry->bytes));
        append_number(out, strlen(entry->id));
        g_byte_array_append(out, (guint8 *)entry->id, strlen(entry->id));
        end += g_bytes_get_size(entry->bytes);
    }
    WC_EACH_ITEM(struct wc_entry *, entry, entries) {
        g_byte_array_append(out, padding, wc_align_up(out->len, ENTRY_ALIGNMENT) - out->len);
        g_byte_array_append(out, g_bytes_get_data(entry->bytes, NULL),
                            g_bytes_get_size(entry->bytes));
    }
    return g_byte_array_free_to_bytes(out);
}

GBytes *wc_build_bundle(const wc_build *build, GBytes *host_entry)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    wc_record_options(build->program->module, build->options);
    g_autoptr(GBytes) ir = wc_bitcode(build->program->module);
    uint32_t flags = wc_link_flags(build->program);
    g_autoptr(GBytes) manifest = wc_write_manifest(
        build->program, flags | (build->outputs.cpu_objects->len ? WC_MANIFEST_HAS_CPU : 0));
    struct wc_entry own[] = {{WC_ENTRY_HOST, host_entry ? host_entry : nothing},
                             {WC_ENTRY_MANIFEST, manifest},
                             {WC_ENTRY_IR, ir}};
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        g_ptr_array_add(entries, &own[i]);
    g_ptr_array_extend(entries, build->outputs.entries, NULL, NULL);
    return write_bundle(entries);
}

wc_status wc_emit_text(wc_build *build)
{
    const struct wc_options *options = build->options;
    if (options->emit == WC_EMIT_IR) {
        if (!options->has_debug_info)
            LLVMStripModuleDebugInfo(build->program->module);
        return wc_write_module_text(build->program->module, options->output);
    }
    bool is_ptx = options->emit == WC_EMIT_PTX;
    WC_EACH_ITEM(struct wc_compilation *, compilation, build->compilations)
        if (compilation->target->backend == (is_ptx ? &wc_nvidia_backend : &wc_amd_backend))
            return (is_ptx ? wc_emit_ptx : wc_emit_amdgcn)(compilation, options->output);
    return is_ptx ? wc_fail("--emit=ptx needs an NVIDIA target, such as --targets=sm_90")
                  : wc_fail("--emit=amdgcn needs an AMD target, such as --targets=gfx942");
}
