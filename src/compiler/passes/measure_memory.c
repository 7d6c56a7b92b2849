/* Completes each kernel's description with the shared memory, the kind of stack and the kind of
 * launch that it needs, and refuses a program that exceeds the limits on shared or constant memory.
 */
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <inttypes.h>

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
        if (wc_op_of(global) == WC_OP_GRID_WAIT || wc_op_of(global) == WC_OP_IS_COOPERATIVE)
            kernel->flags |= WC_KERNEL_GRID_BARRIER;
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

wc_status wc_measure_memory(const struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    wc_status status = check_constant_memory(module);
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels)
        status |= measure_kernel(graph, LLVMGetNamedFunction(module, kernel->symbol), kernel);
    return status;
}
