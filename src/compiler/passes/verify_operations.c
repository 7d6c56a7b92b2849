/* Checks the device IR against the table of operations. What fails here is a front end's bug, or a
 * bundle that is damaged or comes from a newer warpc. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

static bool is_from_a_library(LLVMValueRef function)
{
    return g_regex_match_simple("^warpc\\.(host|maths|lib|sanitizer|native|ptx)\\.",
                                wc_name(function), G_REGEX_RAW, 0);
}

/* Completes "the operation 'NAME' ", or is NULL. */
static const char *fault_of(LLVMValueRef function, enum wc_op op)
{
    if (!op)
        return is_from_a_library(function) ? NULL : "is unknown to this version of warpc";
    if (LLVMGlobalGetValueType(function) != wc_op_type(op))
        return "has the wrong operands or result";
    if (wc_op_traits(op) & WC_COOPERATES &&
        !wc_attribute(function, WC_FUNCTION_INDEX, "convergent"))
        return "is not convergent";
    bool hides_effects = wc_attribute(function, WC_FUNCTION_INDEX, "memory");
    WC_EACH_USE(use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (wc_callee(call) != function)
            continue; /* the user's fault, which has a message of its own */
        hides_effects |= wc_attribute(call, WC_FUNCTION_INDEX, "memory") != NULL;
        if (op != WC_OP_PRINTF && LLVMGetCalledFunctionType(call) != wc_op_type(op))
            return "is called with the wrong operands or result";
    }
    return hides_effects && !(wc_op_traits(op) & WC_PURE)
               ? "is said to have fewer effects than it has"
               : NULL;
}

wc_status wc_verify_operations(struct wc_compilation *compilation)
{
    wc_status status = WC_OK;
    WC_EACH_FUNCTION(function, compilation->module) {
        if (!LLVMIsDeclaration(function) || !g_str_has_prefix(wc_name(function), "warpc."))
            continue;
        const char *fault = fault_of(function, wc_op_of(function));
        if (fault)
            status = wc_fail("invalid device IR: the operation '%s' %s", wc_name(function), fault);
    }
    return status;
}
