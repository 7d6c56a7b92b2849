/* In: device IR for any target. Out: IR for one, without the branches that it does not take, even
 * where the test is in a helper or its result in a variable. Nothing is inlined, so the checks that
 * follow can still name each call. */
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <warpc/kernel.h>

static bool is_sanitizer(LLVMValueRef function)
{
    return g_str_has_prefix(wc_name(function), WC_SANITIZER_PREFIX);
}

/* The sanitizers' run-time libraries are the host's. */
static void drop_sanitizers(LLVMValueRef function)
{
    static const char *const requests[] = {"sanitize_address", "sanitize_hwaddress",
                                           "sanitize_memory", "sanitize_thread"};
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++)
        wc_remove_attribute(function, WC_FUNCTION_INDEX, requests[i]);
    if (is_sanitizer(function))
        WC_EACH_USE(use, function)
            LLVMInstructionEraseFromParent(LLVMGetUser(use));
}

bool wc_is_sanitized(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        if (is_sanitizer(function) || wc_attribute(function, WC_FUNCTION_INDEX, "sanitize_address"))
            return true;
    return false;
}

bool wc_depends_on_target(LLVMModuleRef module)
{
    static const enum wc_op questions[] = {WC_OP_TARGET, WC_OP_ARCH, WC_OP_ASSEMBLY};
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
        if (LLVMGetNamedFunction(module, wc_op_name(questions[i])))
            return true;
    return wc_is_sanitized(module);
}

void wc_specialise(LLVMModuleRef module, unsigned target_kind, unsigned arch)
{
    wc_fold_op(module, WC_OP_TARGET, target_kind);
    wc_fold_op(module, WC_OP_ARCH, arch);
    if (target_kind != WARPC_TARGET_CPU)
        WC_EACH_FUNCTION(function, module)
            drop_sanitizers(function);
    wc_optimise(module, NULL,
                "function(sroa,lower-constant-intrinsics),ipsccp<no-func-spec>,function(dce),"
                "globaldce");
}

static LLVMValueRef build_is_constant(LLVMBuilderRef builder, LLVMModuleRef module,
                                      LLVMValueRef pointer)
{
    LLVMTypeRef word = wc_int_type(64);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, word, ""), found = wc_int(1, false);
    WC_EACH_GLOBAL(global, module) {
        if (!wc_in_section(global, WC_SECTION_CONSTANT))
            continue;
        LLVMValueRef offset = LLVMBuildSub(builder, address, LLVMConstPtrToInt(global, word), "");
        LLVMValueRef size = wc_int(64, wc_size_bytes(module, LLVMGlobalGetValueType(global)));
        found =
            LLVMBuildOr(builder, found, LLVMBuildICmp(builder, LLVMIntULT, offset, size, ""), "");
    }
    return found;
}

/* Most devices keep constant variables among the rest of memory. */
void wc_find_constant_addresses(LLVMModuleRef module)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(WC_OP_IS_CONSTANT));
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        wc_replace(call, build_is_constant(builder, module, LLVMGetOperand(call, 0)));
    }
}
