/* In: optimised IR. Out: IR that keeps AMD's code generator away from the folds that it gets wrong
 * in LLVM 22. Each rule has a row in docs/llvm.md and a test in tests/llvm. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/opaque.h"

static unsigned element_bits(LLVMValueRef value)
{
    return wc_int_bits(wc_element_type(LLVMTypeOf(value)));
}

static bool is_small_unsigned(LLVMValueRef value)
{
    return LLVMIsAZExtInst(value) && element_bits(LLVMGetOperand(value, 0)) <= 16;
}

/* A division of numbers that are known to be short is done in fewer bits. The quotient is then cut
 * to the operands' width, so that -32768 / -1 is negative, and one of 23 or 24 bits is estimated in
 * floats and may be one too large. A 32-bit division by a constant is a multiplication. */
static void guard_division(LLVMValueRef division)
{
    unsigned bits = element_bits(division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    bool is_exact = (opcode == LLVMUDiv || opcode == LLVMURem) &&
                    (bits <= 16 || (is_small_unsigned(dividend) && is_small_unsigned(divisor)));
    if (!is_exact && bits <= 64 && !(bits <= 32 && LLVMIsAConstant(divisor)))
        wc_hide_operand(division, 0);
}

static bool moves_bytes(LLVMValueRef user)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    return opcode == LLVMAnd || opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMTrunc ||
           opcode == LLVMZExt || opcode == LLVMBitCast || opcode == LLVMFreeze ||
           opcode == LLVMExtractElement || wc_calls_intrinsic(user, "llvm.bswap");
}

static bool joins_bytes(LLVMValueRef user)
{
    return LLVMGetInstructionOpcode(user) == LLVMOr || wc_calls_intrinsic(user, "llvm.fshl") ||
           wc_calls_intrinsic(user, "llvm.fshr");
}

/* Bytes that are joined become one v_perm_b32, which loses those that are copies of a sign. */
static void guard_sign_bytes(LLVMValueRef extension)
{
    if (element_bits(extension) <= 64 && wc_flows_to(extension, moves_bytes, joins_bytes))
        wc_hide_result(extension);
}

static void guard_signed_shift(LLVMValueRef shift)
{
    if (!LLVMIsAConstant(LLVMGetOperand(shift, 1)))
        return;
    /* A 16-bit shift by 8 becomes a choice of a byte, whose sign then fills all 32 bits. */
    if (element_bits(shift) == 16)
        wc_hide_result(shift);
    else
        guard_sign_bytes(shift);
}

static bool is_extended_bit(LLVMValueRef value)
{
    return (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) &&
           element_bits(LLVMGetOperand(value, 0)) == 1;
}

static bool is_sum(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAdd || opcode == LLVMSub;
}

static bool is_comparison(LLVMValueRef user)
{
    return LLVMIsAICmpInst(user);
}

static bool never(LLVMValueRef user)
{
    (void)user;
    return false;
}

/* Whether the instruction adds a carry, and may have a carry of its own that is used. */
static bool passes_carry_on(LLVMValueRef user)
{
    if (wc_calls_intrinsic(user, "llvm.uadd.with.overflow") ||
        wc_calls_intrinsic(user, "llvm.usub.with.overflow"))
        return true;
    if (!is_sum(user))
        return false;
    LLVMValueRef a = LLVMGetOperand(user, 0), b = LLVMGetOperand(user, 1);
    return element_bits(user) > 64 ||
           ((is_extended_bit(a) || is_extended_bit(b)) &&
            (wc_flows_to(user, never, is_comparison) ||
             wc_flows_to(is_extended_bit(a) ? b : a, never, is_comparison)));
}

static bool builds_wide_number(LLVMValueRef user)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    return opcode == LLVMZExt || opcode == LLVMShl || opcode == LLVMOr;
}

/* (x + y) + carry becomes one addition, whose carry is also set if x + y wraps. */
static void guard_sum(LLVMValueRef sum)
{
    if (element_bits(sum) == 32 && wc_flows_to(sum, builds_wide_number, passes_carry_on))
        wc_hide_result(sum);
}

/* 0 - x becomes a negation, which gives -0 for x = 0. */
static void guard_subtraction(LLVMValueRef difference)
{
    LLVMValueRef minuend = LLVMGetOperand(difference, 0);
    if (LLVMIsAConstant(minuend) && LLVMIsNull(minuend) &&
        !(LLVMGetFastMathFlags(difference) & LLVMFastMathNoSignedZeros))
        wc_hide_operand(difference, 0);
}

/* A product that is rounded to a half gets +0 added, so it is never -0. Quotients and some
 * functions end in a product too. */
static void guard_narrowing(LLVMValueRef narrowing)
{
    LLVMValueRef wide = LLVMGetOperand(narrowing, 0);
    const bool is_sum_or_load = LLVMIsALoadInst(wide) || wc_calls_intrinsic(wide, "llvm.fma") ||
                                LLVMGetInstructionOpcode(wide) == LLVMFAdd ||
                                LLVMGetInstructionOpcode(wide) == LLVMFSub;
    if (wc_is_kind(wc_element_type(LLVMTypeOf(narrowing)), LLVMHalfTypeKind) && !is_sum_or_load)
        wc_hide_operand(narrowing, 0);
}

/* islessgreater(x, K) ? y : K reuses x in place of K, even if x is a NaN. */
static void guard_choice(LLVMValueRef choice)
{
    LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(choice, 0));
    if (!test ||
        (LLVMGetFCmpPredicate(test) != LLVMRealONE && LLVMGetFCmpPredicate(test) != LLVMRealUEQ))
        return;
    LLVMValueRef constant = LLVMGetOperand(test, 1);
    for (unsigned arm = 1; LLVMIsAConstant(constant) && arm <= 2; arm++)
        if (LLVMGetOperand(choice, arm) == constant)
            wc_hide_operand(choice, arm);
}

/* In an `or` of pairs of words, a word of all ones counts as zero. The machine has no such
 * instruction for a thread's registers, so single words cost nothing. */
static void guard_or(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!wc_is_kind(type, LLVMVectorTypeKind) || element_bits(instruction) != 32)
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned lane = 0; lane < LLVMGetVectorSize(type); lane++) {
        LLVMValueRef index = wc_int(32, lane);
        LLVMValueRef a =
            LLVMBuildExtractElement(builder, LLVMGetOperand(instruction, 0), index, "");
        LLVMValueRef b =
            LLVMBuildExtractElement(builder, LLVMGetOperand(instruction, 1), index, "");
        result = LLVMBuildInsertElement(builder, result, LLVMBuildOr(builder, a, b, ""), index, "");
    }
    wc_replace(instruction, result);
}

static void guard(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        guard_division(instruction);
        break;
    case LLVMAShr:
        guard_signed_shift(instruction);
        break;
    case LLVMSExt:
        if (element_bits(LLVMGetOperand(instruction, 0)) > 1 &&
            element_bits(LLVMGetOperand(instruction, 0)) < 32)
            guard_sign_bytes(instruction);
        break;
    case LLVMAdd:
    case LLVMSub:
        guard_sum(instruction);
        break;
    case LLVMOr:
        guard_or(instruction);
        break;
    case LLVMFSub:
        guard_subtraction(instruction);
        break;
    case LLVMFPTrunc:
        guard_narrowing(instruction);
        break;
    case LLVMSelect:
        guard_choice(instruction);
        break;
    default:
        break;
    }
}

/* Sums of products of bytes become v_dot4, with wrong operands. The code generator makes that fold
 * only for a chip with both the signed and the unsigned instruction, so a function is denied one
 * that it does not ask for. Returns that feature, or NULL if it asks for both. */
static const char *unused_dot_product(LLVMValueRef function)
{
    bool has_signed = false, has_unsigned = false;
    WC_EACH_INSTRUCTION(instruction, function) {
        has_unsigned |= wc_calls_intrinsic(instruction, "llvm.amdgcn.udot4");
        has_signed |= wc_calls_intrinsic(instruction, "llvm.amdgcn.sdot4") ||
                      wc_calls_intrinsic(instruction, "llvm.amdgcn.sudot4");
    }
    return !has_unsigned ? "-dot7-insts" : !has_signed ? "-dot1-insts,-dot8-insts" : NULL;
}

static void hide_products(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (LLVMGetInstructionOpcode(instruction) == LLVMMul && element_bits(instruction) <= 32)
            wc_hide_result(instruction);
}

/* The code generator cannot place a fence on a uniform value. One on a conversion was only meant
 * for the optimiser, and any other gives way to hiding the value. */
static void remove_fences(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(fence, function)
        if (wc_calls_intrinsic(fence, "llvm.arithmetic.fence")) {
            if (!LLVMIsACastInst(LLVMGetOperand(fence, 0)))
                wc_hide_operand(fence, 0);
            wc_replace(fence, LLVMGetOperand(fence, 0));
        }
}

wc_status wc_amd_avoid_wrong_folds(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    char *chip_features = LLVMGetTargetMachineFeatureString(compilation->machine);
    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        remove_fences(function);
        WC_EACH_INSTRUCTION(instruction, function)
            guard(instruction);
        const char *dot_product = unused_dot_product(function);
        if (!dot_product)
            hide_products(function);
        /* v_bitop3_b32 gets a wrong truth table if an operand occurs twice in the expression,
         * and v_fma_mixlo_bf16 adds +0 to a product. */
        g_autofree char *features =
            g_strjoin(",", chip_features, "-bitop3-insts,-fma-mix-bf16-insts", dot_product, NULL);
        wc_set_text_attribute(function, "target-features", features);
    }
    LLVMDisposeMessage(chip_features);
    return WC_OK;
}
