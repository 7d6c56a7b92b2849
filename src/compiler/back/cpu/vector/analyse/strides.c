/* Chooses the rule by which an instruction has a stride. bases.c builds what each rule says. A rule
 * with a guard applies only where that will mostly hold, since failing costs more than not trying.
 */
#include "compiler/back/cpu/vector/analyse/strides.h"

#include "compiler/ir/vocabulary.h"

#include <string.h>

static const struct wc_stride none = {WC_RULE_NONE, 0, 0};

/* So that no product with a lane's number overflows. */
#define MAX_STRIDE (1LL << 48)

struct operands {
    LLVMValueRef values[2];
    int64_t strides[2];
    bool second_is_uniform, second_is_constant;
    int64_t constant;
    unsigned lanes;
};

static struct wc_stride by(enum wc_stride_rule rule, uint64_t stride)
{
    return (struct wc_stride){rule, (int64_t)stride, 0};
}

/* Whether the first operand's lanes fit in an aligned run of 2^bits values. */
static bool fits(const struct operands *o, unsigned bits)
{
    return bits >= 63 || llabs(o->strides[0]) * o->lanes <= 1LL << bits;
}

static unsigned low_zeros(uint64_t number)
{
    return number ? __builtin_ctzll(number) : 64;
}

static struct wc_stride of_bit_operation(const struct operands *o, LLVMOpcode opcode,
                                         unsigned width)
{
    int64_t stride = o->strides[0];
    if (!o->second_is_constant)
        return o->strides[0] && o->strides[1] ? none : by(WC_RULE_CHECKED, stride + o->strides[1]);
    if (opcode == LLVMXor && o->constant == -1)
        return by(WC_RULE_SAME, -stride);
    /* Below the stride's lowest bit all lanes agree, whatever the constant does there. */
    uint64_t low = (1ULL << low_zeros(stride)) - 1;
    uint64_t kept = opcode == LLVMAnd ? o->constant : ~o->constant;
    unsigned passed = MIN(low_zeros(~(kept | low)), width - 1), cleared = low_zeros(kept & ~low);
    if (fits(o, passed))
        return (struct wc_stride){WC_RULE_HIGH_BITS, stride, passed};
    if (opcode != LLVMXor && cleared < width && fits(o, cleared))
        return (struct wc_stride){WC_RULE_HIGH_BITS, 0, cleared};
    return none;
}

static struct wc_stride of_right_shift(const struct operands *o)
{
    if (!o->second_is_uniform)
        return none;
    if (!o->second_is_constant)
        return by(WC_RULE_SHIFT, 0);
    if ((uint64_t)o->constant <= low_zeros(o->strides[0]))
        return by(WC_RULE_SHIFT, o->strides[0] / (1LL << o->constant));
    return fits(o, o->constant) ? by(WC_RULE_SHIFT, 0) : none;
}

static struct wc_stride of_division(const struct operands *o, LLVMOpcode opcode)
{
    if (!o->second_is_uniform || o->strides[0] < 0 ||
        (o->second_is_constant && o->constant < o->strides[0] * o->lanes))
        return none;
    return by(WC_RULE_DIVIDE, opcode == LLVMURem || opcode == LLVMSRem ? o->strides[0] : 0);
}

static struct wc_stride of_arithmetic(const wc_shapes *shapes, LLVMValueRef instruction)
{
    struct operands o = {.lanes = shapes->options.lanes};
    for (int i = 0; i < 2; i++) {
        o.values[i] = LLVMGetOperand(instruction, i);
        o.strides[i] = wc_shape_of(shapes, o.values[i]).stride;
    }
    o.second_is_uniform = wc_is_uniform(shapes, o.values[1]);
    o.second_is_constant = wc_is_int(o.values[1], &o.constant);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem)
        return of_division(&o, opcode);
    if (!o.strides[0] && !o.strides[1])
        return by(WC_RULE_SAME, 0);
    switch (wc_is_disjoint_or(instruction) ? LLVMAdd : opcode) {
    case LLVMAdd:
        return by(WC_RULE_SAME, o.strides[0] + o.strides[1]);
    case LLVMSub:
        return by(WC_RULE_SAME, o.strides[0] - o.strides[1]);
    case LLVMMul:
        return o.second_is_constant ? by(WC_RULE_SAME, (uint64_t)o.strides[0] * o.constant) : none;
    case LLVMShl:
        return o.second_is_constant ? by(WC_RULE_SAME, (uint64_t)o.strides[0] << (o.constant & 63))
                                    : none;
    case LLVMLShr:
    case LLVMAShr:
        return of_right_shift(&o);
    default:
        return of_bit_operation(&o, opcode, wc_int_bits(LLVMTypeOf(instruction)));
    }
}

static struct wc_stride of_address(const wc_shapes *shapes, LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t stride = wc_shape_of(shapes, LLVMGetOperand(gep, 0)).stride;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && !wc_is_kind(type, LLVMArrayTypeKind))
            return none;
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (!wc_is_uniform(shapes, index) && wc_int_bits(LLVMTypeOf(index)) != 64)
            return none;
        stride += wc_shape_of(shapes, index).stride *
                  wc_size_bytes(LLVMGetGlobalParent(shapes->function), type);
    }
    return by(WC_RULE_SAME, stride);
}

/* A clamp, or a wrap at the edge: most warps take the strided choice in every lane. */
static struct wc_stride of_choice(const wc_shapes *shapes, LLVMValueRef a, LLVMValueRef b,
                                  bool is_uniform)
{
    struct wc_shape first = wc_shape_of(shapes, a), second = wc_shape_of(shapes, b);
    if (first.kind == WC_VARYING || second.kind == WC_VARYING)
        return none;
    if (first.stride == second.stride)
        return is_uniform     ? by(WC_RULE_SAME, first.stride)
               : first.stride ? by(WC_RULE_CHECKED, first.stride)
                              : none;
    return by(WC_RULE_CHECKED, first.stride ? first.stride : second.stride);
}

static struct wc_stride of_call(const wc_shapes *shapes, LLVMValueRef call)
{
    static const char *const clamps[] = {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax",
                                         "llvm.usub.sat"};
    if (strcmp(wc_callee_name(call), WC_LANE) == 0)
        return by(WC_RULE_LANE, 1);
    if (g_str_has_prefix(wc_callee_name(call), WC_EXPECT_STRIDE))
        return by(WC_RULE_CHECKED, LLVMConstIntGetSExtValue(LLVMGetOperand(call, 1)));
    if (wc_op_of(call) == WC_OP_SHUFFLE &&
        LLVMGetOperand(call, 1) == wc_int(32, WARPC_FROM_LANE_) &&
        wc_is_uniform(shapes, LLVMGetOperand(call, 2)) &&
        LLVMGetOperand(call, 3) == wc_int(32, WC_CPU_WARP_LANES))
        return by(WC_RULE_CHECKED, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(clamps); i++)
        if (wc_calls_intrinsic(call, clamps[i])) {
            LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
            return of_choice(shapes, a, b,
                             !wc_shape_of(shapes, a).stride && !wc_shape_of(shapes, b).stride);
        }
    return none;
}

static struct wc_stride of_instruction(const wc_shapes *shapes, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMCall)
        return of_call(shapes, instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    if (opcode == LLVMSelect)
        return of_choice(shapes, LLVMGetOperand(instruction, 1), LLVMGetOperand(instruction, 2),
                         wc_is_uniform(shapes, first));
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (wc_shape_of(shapes, LLVMGetOperand(instruction, i)).kind == WC_VARYING)
            return none;
    int64_t stride = wc_shape_of(shapes, first).stride;
    switch (opcode) {
    case LLVMGetElementPtr:
        return of_address(shapes, instruction);
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMPtrToInt:
        return by(WC_RULE_SAME, stride);
    case LLVMIntToPtr:
        return wc_int_bits(LLVMTypeOf(first)) == 64 ? by(WC_RULE_SAME, stride) : none;
    case LLVMSExt:
    case LLVMZExt:
        return by(WC_RULE_EXTEND, stride);
    case LLVMLoad:
        return stride || LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction)
                   ? none
                   : by(WC_RULE_LOAD, 0);
    default:
        return LLVMIsABinaryOperator(instruction) ? of_arithmetic(shapes, instruction) : none;
    }
}

struct wc_stride wc_stride_of(const wc_shapes *shapes, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned bits = wc_is_kind(type, LLVMPointerTypeKind) ? 64 : wc_int_bits(type);
    if (bits < 8 || bits > 64)
        return none;
    struct wc_stride result = of_instruction(shapes, instruction);
    /* A vector that spans half of its type's range could wrap unseen. */
    int64_t limit = MIN(MAX_STRIDE, (int64_t)(1ULL << (bits - 2)) / shapes->options.lanes);
    return result.stride < -limit || result.stride > limit ? none : result;
}

struct wc_shape wc_expected_shape(const wc_shapes *shapes, LLVMValueRef instruction)
{
    struct wc_stride result = wc_stride_of(shapes, instruction);
    return (struct wc_shape){result.rule ? WC_STRIDED : WC_VARYING, result.stride};
}
