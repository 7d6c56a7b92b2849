/* In: device IR with LLVM's maths intrinsics, which crash one back end and lose accuracy on
 * another. Out: calls of warpc.maths.*, in float or double, and arithmetic flagged as the mode
 * says. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"
#include "devicelib/maths/functions.h"

#include <string.h>

static const struct route {
    const char *intrinsic;
    const char *in_float, *in_double;
    enum { BY_VALUE, SECOND_BY_POINTER, BOTH_BY_POINTER } results;
    bool only_if_portable;
} routes[] = {
#define ROUTE(name) {.intrinsic = "llvm." #name, .in_float = #name "f", .in_double = #name}
    ROUTE(acos),
    ROUTE(asin),
    ROUTE(atan),
    ROUTE(atan2),
    ROUTE(cos),
    ROUTE(cosh),
    ROUTE(exp),
    ROUTE(exp10),
    ROUTE(exp2),
    ROUTE(ldexp),
    ROUTE(llrint),
    ROUTE(llround),
    ROUTE(log),
    ROUTE(log10),
    ROUTE(log2),
    ROUTE(lrint),
    ROUTE(lround),
    ROUTE(pow),
    ROUTE(sin),
    ROUTE(sinh),
    ROUTE(tan),
    ROUTE(tanh),
#undef ROUTE
    {"llvm.powi", "__powisf2", "__powidf2", BY_VALUE, false},
    {"llvm.frexp", "frexpf", "frexp", SECOND_BY_POINTER, false},
    {"llvm.modf", "modff", "modf", SECOND_BY_POINTER, false},
    {"llvm.sincos", "sincosf", "sincos", BOTH_BY_POINTER, false},
    /* These leave the sign of a zero to the target. */
    {"llvm.minnum", "fminf", "fmin", BY_VALUE, true},
    {"llvm.maxnum", "fmaxf", "fmax", BY_VALUE, true},
};
static const struct route remainder_route = {.in_float = "fmodf", .in_double = "fmod"};

enum { MAX_OPERANDS = 3 };

static bool is_narrow(LLVMTypeRef type)
{
    return wc_is_kind(type, LLVMHalfTypeKind) || wc_is_kind(type, LLVMBFloatTypeKind);
}

static LLVMTypeRef widened(LLVMTypeRef type)
{
    return is_narrow(type) ? LLVMFloatTypeInContext(wc_context()) : type;
}

static LLVMValueRef narrowed(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    return is_narrow(type) ? LLVMBuildFPTrunc(builder, value, type, "") : value;
}

static LLVMValueRef build_scalar_call(LLVMBuilderRef builder, const struct route *route,
                                      LLVMTypeRef type, LLVMValueRef *operands, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (is_narrow(LLVMTypeOf(operands[i])))
            operands[i] =
                LLVMBuildFPExt(builder, operands[i], widened(LLVMTypeOf(operands[i])), "");
    g_autofree char *name =
        g_strconcat(WC_MATHS_PREFIX,
                    wc_is_kind(LLVMTypeOf(operands[0]), LLVMDoubleTypeKind) ? route->in_double
                                                                            : route->in_float,
                    NULL);
    if (route->results == BY_VALUE)
        return narrowed(builder, wc_build_named_call(builder, name, widened(type), operands, count),
                        type);

    unsigned first_slot = route->results == SECOND_BY_POINTER;
    LLVMTypeRef fields[2] = {LLVMStructGetTypeAtIndex(type, 0), LLVMStructGetTypeAtIndex(type, 1)};
    LLVMValueRef slots[2] = {0};
    for (unsigned i = first_slot; i < 2; i++)
        operands[count++] = slots[i] = wc_build_alloca(builder, widened(fields[i]), 0);
    LLVMValueRef call = wc_build_named_call(
        builder, name, first_slot ? widened(fields[0]) : wc_void_type(), operands, count);
    LLVMValueRef pair = LLVMGetPoison(type);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef value =
            slots[i] ? LLVMBuildLoad2(builder, widened(fields[i]), slots[i], "") : call;
        pair = LLVMBuildInsertValue(builder, pair, narrowed(builder, value, fields[i]), i, "");
    }
    return pair;
}

static void call_library(LLVMValueRef instruction, const struct route *route)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    bool is_vector = wc_is_kind(type, LLVMVectorTypeKind);
    unsigned count = LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction) : 2;
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned lane = 0; lane < (is_vector ? LLVMGetVectorSize(type) : 1); lane++) {
        LLVMValueRef operands[MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < count; i++) {
            operands[i] = LLVMGetOperand(instruction, i);
            if (wc_is_kind(LLVMTypeOf(operands[i]), LLVMVectorTypeKind))
                operands[i] = LLVMBuildExtractElement(builder, operands[i], wc_int(32, lane), "");
        }
        LLVMValueRef value =
            build_scalar_call(builder, route, wc_element_type(type), operands, count);
        result = is_vector ? LLVMBuildInsertElement(builder, result, value, wc_int(32, lane), "")
                           : value;
    }
    wc_replace(instruction, result);
}

static const struct route *route_of(LLVMValueRef instruction, enum wc_math math)
{
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem)
        return &remainder_route;
    if (LLVMIsAIntrinsicInst(instruction))
        for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
            if (wc_calls_intrinsic(instruction, routes[i].intrinsic))
                return !routes[i].only_if_portable || math == WC_MATH_PORTABLE ? &routes[i] : NULL;
    return NULL;
}

/* LLVM-C can add a flag, but not take one off. */
static void drop_flags(LLVMValueRef arithmetic)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(arithmetic);
    wc_replace(arithmetic,
               LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(arithmetic),
                              LLVMGetOperand(arithmetic, 0), LLVMGetOperand(arithmetic, 1), ""));
}

/* Leaves nothing to the target: no contraction, and a defined result for a conversion that is out
 * of range. */
static void make_portable(LLVMValueRef instruction)
{
    if (LLVMIsABinaryOperator(instruction) && LLVMCanValueUseFastMathFlags(instruction)) {
        drop_flags(instruction);
        return;
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool converts = opcode == LLVMFPToSI || opcode == LLVMFPToUI;
    if (!converts && !wc_calls_intrinsic(instruction, "llvm.fmuladd"))
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    LLVMValueRef x = LLVMGetOperand(instruction, 0);
    if (!converts)
        wc_replace(instruction,
                   LLVMBuildFAdd(builder,
                                 LLVMBuildFMul(builder, x, LLVMGetOperand(instruction, 1), ""),
                                 LLVMGetOperand(instruction, 2), ""));
    else if (wc_int_bits(wc_element_type(LLVMTypeOf(instruction))) <= 64)
        wc_replace(instruction,
                   wc_build_intrinsic(
                       builder, opcode == LLVMFPToSI ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                       WC_TYPES(LLVMTypeOf(instruction), LLVMTypeOf(x)), WC_VALUES(x)));
}

/* As nvcc's --use_fast_math: sums keep their order, and NaN and infinity their meaning. */
static void relax(LLVMValueRef instruction)
{
    if (LLVMCanValueUseFastMathFlags(instruction))
        LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) |
                                              LLVMFastMathAllowReciprocal |
                                              LLVMFastMathAllowContract | LLVMFastMathApproxFunc);
}

static void use_relaxed_function(LLVMModuleRef module, const char *name)
{
    g_autofree char *exact = g_strconcat(WC_MATHS_PREFIX, name, NULL);
    LLVMValueRef function = LLVMGetNamedFunction(module, exact);
    if (function)
        wc_rename(function, WC_MATHS_PREFIX "fast.%s", name);
}

/* pow(x, 2) is how many programs square, and the product is the correctly rounded power. */
static void square_directly(LLVMModuleRef module, const char *power)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, power);
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        LLVMValueRef x = LLVMGetOperand(call, 0);
        if (LLVMGetOperand(call, 1) != LLVMConstReal(LLVMTypeOf(x), 2))
            continue;
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        wc_replace(call, LLVMBuildFMul(builder, x, x, ""));
    }
}

void wc_route_maths(LLVMModuleRef module)
{
    enum wc_math math = wc_meaning_of(module).math;
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            const struct route *route = route_of(instruction, math);
            if (route)
                call_library(instruction, route);
            else if (math == WC_MATH_PORTABLE)
                make_portable(instruction);
            else if (math == WC_MATH_FAST)
                relax(instruction);
        }
    square_directly(module, WC_MATHS_PREFIX "powf");
    square_directly(module, WC_MATHS_PREFIX "pow");
    if (math == WC_MATH_FAST) {
#define X(name, ...) use_relaxed_function(module, #name);
        WC_MATHS_RELAXED(X)
#undef X
    }
}
