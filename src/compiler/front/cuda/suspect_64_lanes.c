/* Much HIP source is written for warps of 64 lanes. Its shuffles fail if they show that (see
 * hip/lane_checks.h), but a vote or a broadcast looks the same for any number. What gives such a
 * kernel away is that it cuts its threads into runs of 64, and never of 32. That is only likely to
 * be a fault, so it gets a warning. */
#include "compiler/front/cuda/steps.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

/* What the instruction divides by, for a quotient or a remainder, or else 0. */
static int64_t divisor_of(LLVMValueRef instruction)
{
    int64_t number;
    if (!LLVMIsABinaryOperator(instruction) ||
        !wc_is_int(LLVMGetOperand(instruction, 1), &number) || number < 0 || number > 64)
        return 0;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return number;
    case LLVMAnd:
        return number + 1;
    case LLVMLShr:
    case LLVMAShr:
        return number <= 6 ? 1 << number : 0;
    default:
        return 0;
    }
}

static bool divides_by_64(LLVMValueRef instruction)
{
    return divisor_of(instruction) == 64;
}

static bool is_warp_operation(LLVMValueRef instruction)
{
    return wc_op_traits(wc_op_of(instruction)) & WC_COOPERATES &&
           wc_op_of(instruction) != WC_OP_BARRIER;
}

/* Whether it is threadIdx.x plus something. */
static bool counts_threads(LLVMValueRef value, unsigned depth)
{
    if (wc_op_of(value) == WC_OP_THREAD_ID)
        return LLVMIsNull(LLVMGetOperand(value, 0));
    if (!depth || !(LLVMIsACastInst(value) || LLVMGetInstructionOpcode(value) == LLVMAdd))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (counts_threads(LLVMGetOperand(value, i), depth - 1))
            return true;
    return false;
}

/* Its first instruction that divides the thread's index so, or NULL. */
static LLVMValueRef find_cut(LLVMValueRef kernel, int64_t divisor)
{
    enum { DEPTH = 4 };
    WC_EACH_INSTRUCTION(instruction, kernel)
        if (divisor_of(instruction) == divisor &&
            counts_threads(LLVMGetOperand(instruction, 0), DEPTH))
            return instruction;
    return NULL;
}

/* A template that has both widths comes with host code that chooses. */
static bool has_twin_for_32(LLVMModuleRef module, struct wc_location place)
{
    WC_EACH_FUNCTION(function, module) {
        LLVMValueRef cut = wc_is_kernel(function) ? find_cut(function, 32) : NULL;
        if (cut && wc_location_of(cut).file == place.file && wc_location_of(cut).line == place.line)
            return true;
    }
    return false;
}

static bool has_warp_operation(LLVMValueRef kernel)
{
    WC_EACH_INSTRUCTION(instruction, kernel)
        if (is_warp_operation(instruction))
            return true;
    return false;
}

static void inspect(LLVMValueRef kernel)
{
    LLVMValueRef cut = find_cut(kernel, 64);
    if (cut && !find_cut(kernel, 32) && has_warp_operation(kernel) &&
        !has_twin_for_32(LLVMGetGlobalParent(kernel), wc_location_of(cut)))
        wc_warning_at(wc_location_of(cut),
                      "the kernel '%s' seems to count on warps of 64 lanes, but warpSize is 32 on "
                      "every device",
                      wc_source_name(kernel));
}

static bool has_any(LLVMModuleRef module, bool (*test)(LLVMValueRef instruction))
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (test(instruction))
                return true;
    return false;
}

void wc_suspect_64_lanes(LLVMModuleRef module)
{
    if (!has_any(module, is_warp_operation) || !has_any(module, divides_by_64))
        return;
    LLVMModuleRef flat = LLVMCloneModule(module);
    wc_inline_cooperation(flat);
    wc_optimise(flat, NULL, "always-inline,cgscc(inline,function(sroa,instsimplify))");
    WC_EACH_FUNCTION(function, flat)
        if (wc_is_kernel(function))
            inspect(function);
    LLVMDisposeModule(flat);
}
