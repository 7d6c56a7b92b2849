/* Instructions without side effects, as one vector instruction each. They compute in idle lanes
 * too, on whatever is there, so only a division needs the mask. */
#include "compiler/back/cpu/vector/widen/widen.h"

#include <string.h>

/* Intrinsics that work element by element, and which of their types pick the overload. */
enum { RESULT = 1 << 0, FIRST = 1 << 1, SECOND = 1 << 2 };
static const struct {
    const char *name;
    unsigned overloads;
} intrinsics[] = {
    {"llvm.abs", RESULT},
    {"llvm.arithmetic.fence", RESULT},
    {"llvm.bitreverse", RESULT},
    {"llvm.bswap", RESULT},
    {"llvm.canonicalize", RESULT},
    {"llvm.ceil", RESULT},
    {"llvm.copysign", RESULT},
    {"llvm.ctlz", RESULT},
    {"llvm.ctpop", RESULT},
    {"llvm.cttz", RESULT},
    {"llvm.fabs", RESULT},
    {"llvm.floor", RESULT},
    {"llvm.fma", RESULT},
    {"llvm.fmuladd", RESULT},
    {"llvm.fptosi.sat", RESULT | FIRST},
    {"llvm.fptoui.sat", RESULT | FIRST},
    {"llvm.fshl", RESULT},
    {"llvm.fshr", RESULT},
    {"llvm.is.fpclass", FIRST},
    {"llvm.ldexp", RESULT | SECOND},
    {"llvm.maximum", RESULT},
    {"llvm.maximumnum", RESULT},
    {"llvm.maxnum", RESULT},
    {"llvm.minimum", RESULT},
    {"llvm.minimumnum", RESULT},
    {"llvm.minnum", RESULT},
    {"llvm.nearbyint", RESULT},
    {"llvm.rint", RESULT},
    {"llvm.round", RESULT},
    {"llvm.roundeven", RESULT},
    {"llvm.sadd.sat", RESULT},
    {"llvm.sadd.with.overflow", FIRST},
    {"llvm.scmp", RESULT | FIRST},
    {"llvm.smax", RESULT},
    {"llvm.smin", RESULT},
    {"llvm.smul.with.overflow", FIRST},
    {"llvm.sqrt", RESULT},
    {"llvm.ssub.sat", RESULT},
    {"llvm.ssub.with.overflow", FIRST},
    {"llvm.trunc", RESULT},
    {"llvm.uadd.sat", RESULT},
    {"llvm.uadd.with.overflow", FIRST},
    {"llvm.ucmp", RESULT | FIRST},
    {"llvm.umax", RESULT},
    {"llvm.umin", RESULT},
    {"llvm.umul.with.overflow", FIRST},
    {"llvm.usub.sat", RESULT},
    {"llvm.usub.with.overflow", FIRST},
};

static LLVMValueRef operand(const struct wc_widener *w, LLVMValueRef instruction, unsigned index)
{
    return wc_vector_of(w, LLVMGetOperand(instruction, index));
}

static LLVMValueRef widen_intrinsic(const struct wc_widener *w, LLVMValueRef call, const char *name,
                                    unsigned overloads)
{
    enum { MAX_ARGUMENTS = 3 };
    LLVMValueRef arguments[MAX_ARGUMENTS] = {0};
    unsigned count = LLVMGetNumArgOperands(call), type_count = 0;
    LLVMTypeRef types[1 + MAX_ARGUMENTS];
    if (overloads & RESULT)
        types[type_count++] = wc_wide_type(w, LLVMTypeOf(call));
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = wc_attribute(wc_callee(call), i + 1, "immarg") ? LLVMGetOperand(call, i)
                                                                      : operand(w, call, i);
        if (overloads & FIRST << i)
            types[type_count++] = LLVMTypeOf(arguments[i]);
    }
    return wc_build_intrinsic(w->builder, name, types, type_count, arguments, count);
}

/* LLVM would convert one lane at a time. */
static LLVMValueRef widen_saturation(const struct wc_widener *w, LLVMValueRef call, bool is_signed)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef x = operand(w, call, 0);
    if (wc_size_bytes(wc_builder_module(builder), wc_element_type(LLVMTypeOf(x))) < sizeof(float))
        x = LLVMBuildFPExt(builder, x, wc_wide_type(w, LLVMFloatTypeInContext(wc_context())), "");
    LLVMTypeRef real = wc_element_type(LLVMTypeOf(x)), type = wc_wide_type(w, LLVMTypeOf(call));
    const unsigned bits = wc_int_bits(LLVMTypeOf(call));
    const uint64_t most = G_MAXUINT64 >> (64 - bits) >> is_signed;
    /* Powers of two, so they are exact in any type. */
    const double above = (double)(UINT64_C(1) << (bits - 1)) * (is_signed ? 1 : 2);
    LLVMValueRef high = wc_build_splat(builder, LLVMConstReal(real, above), w->lanes);
    LLVMValueRef low =
        wc_build_splat(builder, LLVMConstReal(real, is_signed ? -above : 0), w->lanes);

    LLVMValueRef raised =
        LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGT, x, low, ""), x, low, "");
    LLVMValueRef result =
        LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, type, "");
    if (is_signed)
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, x, x, ""), result,
                                 LLVMConstNull(type), "");
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGE, x, high, ""),
                           wc_build_splat(builder, wc_int(bits, most), w->lanes), result, "");
}

static LLVMValueRef widen_call(const struct wc_widener *w, LLVMValueRef call)
{
    const char *name = wc_callee_name(call);
    if (strcmp(name, WC_LANE) == 0)
        return wc_series(32, w->lanes, 0, 1);
    if (g_str_has_prefix(name, WC_EXPECT_STRIDE))
        return operand(w, call, 0);
    if (strcmp(name, WC_CPU_RSQRT_ESTIMATE) == 0) {
        g_autofree char *wide_name = g_strdup_printf("%s.%u", name, w->lanes);
        return wc_build_named_call(w->builder, wide_name, wc_wide_type(w, LLVMTypeOf(call)),
                                   WC_VALUES(operand(w, call, 0)));
    }
    const bool is_signed = wc_calls_intrinsic(call, "llvm.fptosi.sat");
    if ((is_signed || wc_calls_intrinsic(call, "llvm.fptoui.sat")) &&
        wc_int_bits(LLVMTypeOf(call)) <= 64)
        return widen_saturation(w, call, is_signed);
    for (size_t i = 0; i < G_N_ELEMENTS(intrinsics); i++)
        if (wc_calls_intrinsic(call, intrinsics[i].name))
            return widen_intrinsic(w, call, intrinsics[i].name, intrinsics[i].overloads);
    return NULL;
}

/* The reciprocal is a little low, so no step overshoots. The first leaves a rest of under 2^16
 * divisors, and the second of under two. */
static LLVMValueRef build_long_division(const struct wc_widener *w, LLVMValueRef rest,
                                        LLVMValueRef divisor, bool gives_rest)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(rest), real = LLVMDoubleTypeInContext(wc_context()),
                reals = wc_wide_type(w, real);
    LLVMValueRef reciprocal =
        LLVMBuildFDiv(builder, wc_build_splat(builder, LLVMConstReal(real, 1 - 0x1p-50), w->lanes),
                      LLVMBuildUIToFP(builder, divisor, reals, ""), "");
    LLVMValueRef quotient = LLVMConstNull(type);
    for (int step = 0; step < 2; step++) {
        LLVMValueRef part = LLVMBuildFPToUI(
            builder,
            LLVMBuildFMul(builder, LLVMBuildUIToFP(builder, rest, reals, ""), reciprocal, ""), type,
            "");
        quotient = LLVMBuildAdd(builder, quotient, part, "");
        rest = LLVMBuildSub(builder, rest, LLVMBuildMul(builder, part, divisor, ""), "");
    }
    LLVMValueRef is_short = LLVMBuildICmp(builder, LLVMIntUGE, rest, divisor, "");
    return gives_rest
               ? LLVMBuildSelect(builder, is_short, LLVMBuildSub(builder, rest, divisor, ""), rest,
                                 "")
               : LLVMBuildAdd(builder, quotient, LLVMBuildZExt(builder, is_short, type, ""), "");
}

static LLVMValueRef negate_if(const struct wc_widener *w, LLVMValueRef sign, LLVMValueRef value)
{
    LLVMValueRef is_negative =
        LLVMBuildICmp(w->builder, LLVMIntSLT, sign, LLVMConstNull(LLVMTypeOf(sign)), "");
    return LLVMBuildSelect(w->builder, is_negative, LLVMBuildNeg(w->builder, value, ""), value, "");
}

static LLVMValueRef widen_long_division(const struct wc_widener *w, LLVMValueRef division,
                                        LLVMOpcode opcode)
{
    bool gives_rest = opcode == LLVMSRem || opcode == LLVMURem;
    LLVMValueRef a = operand(w, division, 0), b = operand(w, division, 1);
    if (opcode == LLVMUDiv || opcode == LLVMURem)
        return build_long_division(w, a, b, gives_rest);
    LLVMValueRef size_of_a = negate_if(w, a, a), size_of_b = negate_if(w, b, b);
    LLVMValueRef size = build_long_division(w, size_of_a, size_of_b, gives_rest);
    return negate_if(w, gives_rest ? a : LLVMBuildXor(w->builder, a, b, ""), size);
}

/* Vector units do not divide integers, but a double holds any quotient of 32 bits closely enough to
 * truncate it. */
static LLVMValueRef widen_division(const struct wc_widener *w, LLVMValueRef division,
                                   LLVMOpcode opcode)
{
    LLVMBuilderRef builder = w->builder;
    unsigned bits = wc_int_bits(LLVMTypeOf(division));
    int64_t constant = 0;
    bool is_by_constant =
        wc_is_int(LLVMGetOperand(division, 1), &constant) && constant != 0 && constant != -1;
    bool is_shift = is_by_constant && constant > 0 && !(constant & (constant - 1));
    if (bits == 64 && w->traits->converts_longs && !is_shift)
        return widen_long_division(w, division, opcode);
    if (is_by_constant)
        return LLVMBuildBinOp(builder, opcode, operand(w, division, 0), operand(w, division, 1),
                              "");
    if (bits > 32)
        return NULL;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMTypeRef real = wc_wide_type(w, bits > 16 ? LLVMDoubleTypeInContext(wc_context())
                                                 : LLVMFloatTypeInContext(wc_context()));
    LLVMValueRef a = operand(w, division, 0), b = operand(w, division, 1);
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef exact = LLVMBuildCast(builder, to_real, a, real, "");
    if (bits > 16 && wc_is_uniform(w->shapes, LLVMGetOperand(division, 1))) {
        /* A reciprocal that is a little high never falls short of a whole quotient. */
        LLVMTypeRef scalar = wc_element_type(real);
        LLVMValueRef divisor = LLVMBuildCast(
            builder, to_real, wc_scalar_of(w, LLVMGetOperand(division, 1)), scalar, "");
        LLVMValueRef reciprocal =
            LLVMBuildFDiv(builder, LLVMConstReal(scalar, 1 + 0x1p-50), divisor, "");
        exact = LLVMBuildFMul(builder, exact, wc_build_splat(builder, reciprocal, w->lanes), "");
    } else {
        exact = LLVMBuildFDiv(builder, exact, LLVMBuildCast(builder, to_real, b, real, ""), "");
    }
    LLVMValueRef quotient =
        LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, exact, LLVMTypeOf(a), "");
    return opcode == LLVMSDiv || opcode == LLVMUDiv
               ? quotient
               : LLVMBuildSub(builder, a, LLVMBuildMul(builder, quotient, b, ""), "");
}

/* A scalar base with a vector index is what the machine's gather takes. */
static LLVMValueRef widen_address(const struct wc_widener *w, LLVMValueRef gep)
{
    int count = LLVMGetNumOperands(gep);
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, count);
    for (int i = 0; i < count; i++)
        operands[i] = wc_narrowest_of(w, LLVMGetOperand(gep, i));
    LLVMValueRef address = LLVMBuildGEP2(w->builder, LLVMGetGEPSourceElementType(gep), operands[0],
                                         operands + 1, count - 1, "");
    return wc_is_scalar(LLVMTypeOf(address)) ? wc_build_splat(w->builder, address, w->lanes)
                                             : address;
}

static LLVMValueRef widen_shuffle(const struct wc_widener *w, LLVMValueRef shuffle)
{
    int first_count = (int)wc_lane_count(LLVMGetOperand(shuffle, 0));
    LLVMValueRef result = LLVMGetPoison(wc_wide_type(w, LLVMTypeOf(shuffle)));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(shuffle); i++) {
        int source = LLVMGetMaskValue(shuffle, i);
        if (source >= 0)
            result = LLVMBuildInsertValue(w->builder, result,
                                          wc_build_part(w->builder,
                                                        operand(w, shuffle, source >= first_count),
                                                        source % first_count),
                                          i, "");
    }
    return result;
}

/* What puts together and takes apart a struct, or a vector of the user's. */
static LLVMValueRef widen_parts(const struct wc_widener *w, LLVMValueRef instruction,
                                LLVMOpcode opcode)
{
    int64_t index = 0;
    bool is_of_vector = opcode == LLVMExtractElement || opcode == LLVMInsertElement;
    if (is_of_vector ? !wc_is_int(LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1),
                                  &index) ||
                           (uint64_t)index >= wc_lane_count(LLVMGetOperand(instruction, 0))
                     : LLVMGetNumIndices(instruction) != 1)
        return NULL;
    if (!is_of_vector)
        index = LLVMGetIndices(instruction)[0];
    if (opcode == LLVMExtractElement || opcode == LLVMExtractValue)
        return wc_build_part(w->builder, operand(w, instruction, 0), index);
    return LLVMBuildInsertValue(w->builder, operand(w, instruction, 0), operand(w, instruction, 1),
                                index, "");
}

static LLVMValueRef widen_on_scalars(const struct wc_widener *w, LLVMValueRef instruction,
                                     LLVMOpcode opcode)
{
    LLVMBuilderRef builder = w->builder;
    switch (opcode) {
    case LLVMCall:
        return widen_call(w, instruction);
    case LLVMGetElementPtr:
        return widen_address(w, instruction);
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, operand(w, instruction, 0), "");
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operand(w, instruction, 0),
                             operand(w, instruction, 1), "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operand(w, instruction, 0),
                             operand(w, instruction, 1), "");
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return widen_division(w, instruction, opcode);
    case LLVMZExt:
    case LLVMUIToFP:
        /* The machine gathers by, and converts, signed numbers. */
        if (LLVMGetNNeg(instruction) &&
            wc_int_bits(LLVMTypeOf(LLVMGetOperand(instruction, 0))) >= 32)
            opcode = opcode == LLVMZExt ? LLVMSExt : LLVMSIToFP;
        break;
    default:
        break;
    }
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(builder, opcode, operand(w, instruction, 0),
                             wc_wide_type(w, LLVMTypeOf(instruction)), "");
    if (LLVMIsABinaryOperator(instruction))
        return LLVMBuildBinOp(builder, opcode, operand(w, instruction, 0),
                              operand(w, instruction, 1), "");
    return NULL;
}

static bool has_user_vectors(LLVMValueRef instruction)
{
    bool found = wc_is_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        found |= wc_is_kind(LLVMTypeOf(LLVMGetOperand(instruction, i)), LLVMVectorTypeKind);
    return found;
}

LLVMValueRef wc_widen_arithmetic(const struct wc_widener *w, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMSelect:
        if (!wc_is_scalar(LLVMTypeOf(LLVMGetOperand(instruction, 0))))
            return NULL;
        return wc_build_blend(w, wc_narrowest_of(w, LLVMGetOperand(instruction, 0)),
                              operand(w, instruction, 1), operand(w, instruction, 2));
    case LLVMFreeze:
        return LLVMBuildFreeze(w->builder, operand(w, instruction, 0), "");
    case LLVMShuffleVector:
        return widen_shuffle(w, instruction);
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMExtractValue:
    case LLVMInsertValue:
        return widen_parts(w, instruction, opcode);
    default:
        break;
    }
    LLVMValueRef last = LLVMGetLastInstruction(LLVMGetInsertBlock(w->builder));
    LLVMValueRef result =
        has_user_vectors(instruction) ? NULL : widen_on_scalars(w, instruction, opcode);
    if (LLVMIsAInstruction(result) && result != last &&
        LLVMGetInstructionOpcode(result) == opcode && LLVMCanValueUseFastMathFlags(instruction))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(instruction));
    return result;
}
