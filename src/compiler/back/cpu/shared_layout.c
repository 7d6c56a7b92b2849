/* Out: each shared variable has its WC_SHARED_OFFSET, and each kernel its WC_SHARED_BYTES. */
#include "compiler/back/cpu/cpu.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/vocabulary.h"

/* A variable has one offset in all kernels that reach it, since they may share its functions. */
static void place_variable(LLVMValueRef variable, const GPtrArray *kernels)
{
    uint64_t size_bytes =
        wc_size_bytes(LLVMGetGlobalParent(variable), LLVMGlobalGetValueType(variable));
    uint64_t offset = 0;
    if (size_bytes >= WC_CACHE_LINE_BYTES)
        LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), WC_CACHE_LINE_BYTES));
    WC_EACH_ITEM(LLVMValueRef, kernel, kernels)
        offset = MAX(offset, wc_number_of(kernel, WC_SHARED_BYTES));
    offset = wc_align_up(offset, MAX(LLVMGetAlignment(variable), 1));
    WC_EACH_ITEM(LLVMValueRef, kernel, kernels)
        wc_set_number(kernel, WC_SHARED_BYTES, offset + size_bytes);
    wc_set_number(variable, WC_SHARED_OFFSET, offset);
}

wc_status wc_lay_out_shared(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GHashTable) users =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    WC_EACH_GLOBAL(global, module)
        if (wc_is_shared(global))
            g_hash_table_insert(users, global, g_ptr_array_new());
    LLVMValueRef dynamic = LLVMGetNamedFunction(module, wc_op_name(WC_OP_DYNAMIC_SHARED));
    g_autoptr(GPtrArray) dynamic_users = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_kernel *, kernel, compilation->program->kernels) {
        LLVMValueRef entry = LLVMGetNamedFunction(module, kernel->symbol);
        g_autoptr(wc_reach) reach = wc_reach_from(graph, &entry, 1);
        if (wc_reaches(reach, dynamic))
            g_ptr_array_add(dynamic_users, entry);
        WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
            if (wc_is_shared(global))
                g_ptr_array_add(g_hash_table_lookup(users, global), entry);
    }
    WC_EACH_GLOBAL(global, module)
        if (wc_is_shared(global))
            place_variable(global, g_hash_table_lookup(users, global));
    /* The dynamic memory starts where the variables end. */
    WC_EACH_ITEM(LLVMValueRef, entry, dynamic_users)
        wc_set_number(
            entry, WC_SHARED_BYTES,
            wc_align_up(wc_number_of(entry, WC_SHARED_BYTES), wc_dynamic_shared_alignment(module)));
    return WC_OK;
}
