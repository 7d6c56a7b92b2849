/* In: functions as the host's flags made them. Out: functions that any back end takes, and whose
 * barriers and warp operations no pass will duplicate or put under a new condition. */
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

static void remove_host_attributes(LLVMValueRef function)
{
    static const char *const unwanted[] = {"optnone",  "optsize",   "minsize",
                                           "optdebug", "uwtable",   "ssp",
                                           "sspreq",   "sspstrong", "nonlazybind"};
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        wc_remove_attribute(function, WC_FUNCTION_INDEX, unwanted[i]);

    unsigned count = LLVMGetAttributeCountAtIndex(function, WC_FUNCTION_INDEX);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, WC_FUNCTION_INDEX, attributes);
    for (unsigned i = 0; i < count; i++) {
        unsigned length;
        const char *key = LLVMIsStringAttribute(attributes[i])
                              ? LLVMGetStringAttributeKind(attributes[i], &length)
                              : NULL;
        if (key && !g_str_has_prefix(key, "warpc."))
            LLVMRemoveStringAttributeAtIndex(function, WC_FUNCTION_INDEX, key, length);
    }
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    LLVMSetSection(function, "");
}

static bool is_pure(LLVMValueRef function)
{
    return function && wc_op_traits(wc_op_of(function)) & WC_PURE;
}

/* LLVM takes `convergent` off again where it sees no need. */
static void set_convergent(LLVMValueRef holder, bool convergent)
{
    if (convergent)
        wc_add_attribute(holder, WC_FUNCTION_INDEX, "convergent", 0);
    else
        wc_remove_attribute(holder, WC_FUNCTION_INDEX, "convergent");
}

/* A lane may pass a variable that it has not set, as long as no lane uses that value: the usual
 * operand of a shuffle. With `noundef`, LLVM would delete the path on which it is unset. */
static void allow_unset_values(LLVMValueRef holder, unsigned parameter_count)
{
    for (unsigned index = LLVMAttributeReturnIndex; index <= parameter_count; index++)
        wc_remove_attribute(holder, index, "noundef");
}

void wc_reset_attributes(LLVMModuleRef module)
{
    unsigned noundef = wc_metadata_kind("noundef");
    WC_EACH_FUNCTION(function, module) {
        if (LLVMGetIntrinsicID(function))
            continue;
        remove_host_attributes(function);
        wc_add_attribute(function, WC_FUNCTION_INDEX, "nounwind", 0);
        if (!wc_is_kernel(function))
            allow_unset_values(function, LLVMCountParams(function));
        /* Each call has its own answer, even where two sides of a branch start alike. */
        if (wc_op_of(function) == WC_OP_ACTIVE_LANES)
            wc_add_attribute(function, WC_FUNCTION_INDEX, "nomerge", 0);
        if (is_pure(function))
            wc_mark_pure(function);
        set_convergent(function, !LLVMIsDeclaration(function) || wc_is_import(function) ||
                                     wc_op_traits(wc_op_of(function)) & WC_COOPERATES);
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMIsACallInst(instruction)) {
                LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
                set_convergent(instruction, !wc_callee(instruction) ||
                                                wc_calls_intrinsic(instruction, WC_STEP_MARK));
                allow_unset_values(instruction, LLVMGetNumArgOperands(instruction));
            } else if (LLVMIsALoadInst(instruction)) {
                LLVMSetMetadata(instruction, noundef, NULL);
            }
    }
}
