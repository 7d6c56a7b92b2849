/* Lanes leave a loop on different trips, so each must keep its own copy of a value that is used
 * afterwards. If the code generator finds late that such a value is the same for the lanes of one
 * trip, it keeps it in a scalar register, and all lanes get the last trip's. Out: reducible IR
 * in which empty assembly, inside the loop, holds each such value in a lane's own register. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/flow.h"

static bool starts_divergence(LLVMValueRef instruction)
{
    const char *callee = wc_callee_name(instruction);
    return g_str_has_prefix(callee, "llvm.amdgcn.workitem.id") ||
           g_str_has_prefix(callee, "llvm.amdgcn.mbcnt") || LLVMIsAAtomicRMWInst(instruction) ||
           LLVMIsAAtomicCmpXchgInst(instruction) || LLVMIsAAllocaInst(instruction) ||
           (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
            !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)));
}

/* The set of what is computed from something that differs between lanes. */
static GHashTable *find_divergent(LLVMValueRef function)
{
    GHashTable *divergent = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    bool is_entry = LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv;
    for (unsigned i = 0; !is_entry && i < LLVMCountParams(function); i++)
        g_ptr_array_add(found, LLVMGetParam(function, i));
    WC_EACH_INSTRUCTION(instruction, function)
        if (starts_divergence(instruction))
            g_ptr_array_add(found, instruction);
    WC_EACH_ITEM(LLVMValueRef, value, found)
        WC_EACH_USE(use, value)
            if (g_hash_table_add(divergent, LLVMGetUser(use)))
                g_ptr_array_add(found, LLVMGetUser(use));
    return divergent;
}

static bool fits_registers(LLVMModuleRef module, LLVMTypeRef type)
{
    if (wc_is_kind(type, LLVMVoidTypeKind) || wc_is_kind(type, LLVMStructTypeKind) ||
        wc_is_kind(type, LLVMArrayTypeKind) || wc_int_bits(wc_element_type(type)) % 16)
        return false;
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), type);
    return bits == 16 || bits == 32 || bits == 64 || bits == 128;
}

/* At the end of its block. The next trip takes it from there too, so that it needs no copy. */
static void pin(LLVMValueRef value)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_odd = wc_int_bits(type) > 1 && wc_int_bits(type) < 32;
    if (!is_odd && !fits_registers(LLVMGetGlobalParent(wc_function_of(value)), type))
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(LLVMGetBasicBlockTerminator(block));
    LLVMValueRef held = is_odd ? LLVMBuildZExt(builder, value, wc_int_type(32), "") : value;
    held = wc_build_assembly(builder, "", "=v,0", LLVMTypeOf(held), WC_VALUES(held));
    wc_add_attribute(held, WC_FUNCTION_INDEX, "memory", 0);
    held = LLVMBuildTruncOrBitCast(builder, held, type, "");
    WC_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMGetInstructionParent(user) == block && !LLVMIsAPHINode(user))
            continue;
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperandUse(user, i) == use)
                LLVMSetOperand(user, i, held);
    }
}

static bool is_used_outside(LLVMValueRef value, const wc_flow *flow, const struct wc_node *header)
{
    WC_EACH_USE(use, value)
        if (!wc_in_loop(wc_node_of(flow, LLVMGetInstructionParent(LLVMGetUser(use))), header))
            return true;
    return false;
}

/* The headers of the loops in which lanes may part. */
static GHashTable *find_parting_loops(const wc_flow *flow, GHashTable *divergent)
{
    GHashTable *headers = g_hash_table_new(NULL, NULL);
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        if (g_hash_table_contains(divergent, LLVMGetBasicBlockTerminator(node->block)))
            for (struct wc_node *header = node->loop; header; header = header->outer)
                g_hash_table_add(headers, header);
    return headers;
}

void wc_amd_pin_loop_results(LLVMValueRef function)
{
    wc_prepare_flow(function);
    g_autoptr(wc_flow) flow = wc_flow_new(function);
    g_autoptr(GHashTable) divergent = find_divergent(function);
    g_autoptr(GHashTable) parting = find_parting_loops(flow, divergent);
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes) {
        struct wc_node *header = node->loop;
        while (header && !g_hash_table_contains(parting, header))
            header = header->outer;
        if (header)
            WC_EACH_IN_BLOCK(value, node->block)
                if (g_hash_table_contains(divergent, value) &&
                    !(node->loop == node && LLVMIsAPHINode(value)) &&
                    is_used_outside(value, flow, header))
                    pin(value);
    }
}
