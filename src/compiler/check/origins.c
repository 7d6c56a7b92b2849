/* Follows undefined values through a function's registers, each with a struct wc_check_origin
 * beside it, and tells the checker where one is used. They come from the unwritten members of a
 * struct that was copied, from loads that may go unused, and from shuffles whose source lane is
 * not there: none is a fault until then. What goes into a call, a vector or an array counts as
 * defined. */
#include "compiler/check/steps.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"

enum { ORIGIN_BITS = 8 * sizeof(struct wc_check_origin), SITE_SHIFT = 64, SIZE_SHIFT = 96 };

struct pass {
    struct wc_instrumenter *in;
    GPtrArray *values;   /* that may be undefined, each after the one that made it so */
    GHashTable *origins; /* of those: each a placeholder, whose operand is built later */
};

static LLVMValueRef defined(void)
{
    return wc_int(ORIGIN_BITS, 0);
}

static LLVMValueRef origin_of(const struct pass *pass, LLVMValueRef value)
{
    LLVMValueRef origin = g_hash_table_lookup(pass->origins, value);
    return origin ? origin : defined();
}

static LLVMBuilderRef builder_after(LLVMValueRef instruction)
{
    return wc_builder_before(LLVMIsAPHINode(instruction)
                                 ? wc_first_non_phi(LLVMGetInstructionParent(instruction))
                                 : LLVMGetNextInstruction(instruction));
}

#define BUILD_MEMBER(pass, builder, member) \
    wc_build_offset(builder, (pass)->in->services, offsetof(struct wc_check_services, member))

/* Sources */

/* The checker's call that a load is a piece of, if that copies; else NULL. */
static LLVMValueRef copy_of(LLVMValueRef load, int64_t *offset)
{
    LLVMValueRef pointer = LLVMIsALoadInst(load) ? LLVMGetOperand(load, 0) : NULL;
    int64_t how = 0;
    *offset = 0;
    if (LLVMIsAGetElementPtrInst(pointer) && LLVMGetNumOperands(pointer) == 2 &&
        LLVMGetGEPSourceElementType(pointer) == wc_int_type(8) &&
        wc_is_int(LLVMGetOperand(pointer, 1), offset))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer && WC_CALLS_CHECKER(pointer, read) && wc_is_scalar(LLVMTypeOf(load)) &&
                   wc_is_int(LLVMGetOperand(pointer, 2), &how) && (how & WC_CHECK_COPIES)
               ? pointer
               : NULL;
}

static LLVMValueRef build_piece_origin(const struct pass *pass, LLVMValueRef load)
{
    int64_t offset;
    LLVMValueRef call = copy_of(load, &offset);
    uint64_t size_bytes = wc_size_bytes(pass->in->module, LLVMTypeOf(load));
    if (offset < 0 || offset + size_bytes > 64)
        return defined();
    g_auto(LLVMBuilderRef) b = builder_after(call);
    LLVMValueRef gaps = wc_build_load(b, wc_int_type(64), BUILD_MEMBER(pass, b, gaps), 8);
    LLVMValueRef own = wc_int(64, ((UINT64_C(1) << size_bytes) - 1) << offset);
    uint64_t how = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    uint64_t site = (how % WC_CHECK_MAX_SITES) | (how & WC_CHECK_READS ? 0 : WC_CHECK_DEFERRED);
    LLVMValueRef rest = LLVMConstIntOfArbitraryPrecision(wc_int_type(ORIGIN_BITS), 2,
                                                         (uint64_t[]){0, size_bytes << 32 | site});
    LLVMValueRef place = LLVMBuildPtrToInt(b, wc_build_offset(b, LLVMGetOperand(call, 0), offset),
                                           wc_int_type(ORIGIN_BITS), "");
    gaps = LLVMBuildAnd(b, gaps, own, "");
    return LLVMBuildSelect(b,
                           how & WC_CHECK_NEEDS_ALL ? LLVMBuildIsNotNull(b, gaps, "")
                                                    : LLVMBuildICmp(b, LLVMIntEQ, gaps, own, ""),
                           LLVMBuildOr(b, place, rest, ""), defined(), "");
}

static LLVMValueRef build_shuffle_origin(const struct pass *pass, LLVMValueRef call)
{
    g_auto(LLVMBuilderRef) before = wc_builder_before(call), after = builder_after(call);
    wc_build_store(before, origin_of(pass, LLVMGetOperand(call, 0)),
                   BUILD_MEMBER(pass, before, shuffled), 8);
    return wc_build_load(after, wc_int_type(ORIGIN_BITS), BUILD_MEMBER(pass, after, shuffled), 8);
}

/* Computations */

static bool passes_on(LLVMValueRef instruction)
{
    return wc_is_scalar(LLVMTypeOf(instruction)) &&
           (LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
            LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
            LLVMIsAGetElementPtrInst(instruction) || LLVMIsASelectInst(instruction) ||
            LLVMIsAPHINode(instruction) || LLVMIsAFreezeInst(instruction) ||
            LLVMIsAIntrinsicInst(instruction) ||
            g_str_has_prefix(wc_callee_name(instruction), WC_MATHS_PREFIX));
}

static LLVMValueRef build_either(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef second)
{
    if (first == defined() || second == defined())
        return first == defined() ? second : first;
    return LLVMBuildSelect(builder, LLVMBuildIsNotNull(builder, first, ""), first, second, "");
}

/* A defined 0 hides the other operand of a product, and a defined `true` that of a disjunction. */
static LLVMValueRef build_unless_hidden(const struct pass *pass, LLVMBuilderRef b,
                                        LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef origin = origin_of(pass, LLVMGetOperand(instruction, index));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool is_disjunction = opcode == LLVMOr && wc_int_bits(LLVMTypeOf(instruction)) == 1;
    if (origin == defined() || (opcode != LLVMMul && opcode != LLVMAnd && !is_disjunction))
        return origin;
    LLVMValueRef other = LLVMGetOperand(instruction, 1 - index);
    LLVMValueRef hides = LLVMBuildAnd(b, is_disjunction ? other : LLVMBuildIsNull(b, other, ""),
                                      LLVMBuildIsNull(b, origin_of(pass, other), ""), "");
    return LLVMBuildSelect(b, hides, defined(), origin, "");
}

static LLVMValueRef build_computed_origin(const struct pass *pass, LLVMValueRef instruction)
{
    g_auto(LLVMBuilderRef) b = builder_after(instruction);
    if (LLVMIsASelectInst(instruction)) {
        LLVMValueRef condition = LLVMGetOperand(instruction, 0);
        return build_either(b, origin_of(pass, condition),
                            LLVMBuildSelect(b, condition,
                                            origin_of(pass, LLVMGetOperand(instruction, 1)),
                                            origin_of(pass, LLVMGetOperand(instruction, 2)), ""));
    }
    LLVMValueRef origin = defined();
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        origin = build_either(b, origin, build_unless_hidden(pass, b, instruction, (unsigned)i));
    if (LLVMGetInstructionOpcode(instruction) != LLVMOr ||
        wc_int_bits(LLVMTypeOf(instruction)) == 1)
        return origin;
    /* This may be packing a struct's members with its padding. */
    LLVMValueRef size = LLVMBuildLShr(b, origin, wc_int(ORIGIN_BITS, SIZE_SHIFT), "");
    LLVMValueRef site = LLVMBuildLShr(b, origin, wc_int(ORIGIN_BITS, SITE_SHIFT), "");
    LLVMValueRef deferred = LLVMBuildAnd(b, site, wc_int(ORIGIN_BITS, WC_CHECK_DEFERRED), "");
    LLVMValueRef stays =
        LLVMBuildOr(b, LLVMBuildIsNull(b, size, ""), LLVMBuildIsNotNull(b, deferred, ""), "");
    return LLVMBuildSelect(b, stays, origin, defined(), "");
}

static bool is_shuffle(LLVMValueRef value)
{
    return wc_op_of(value) == WC_OP_SHUFFLE || wc_op_of(value) == WC_OP_SHUFFLE_AMONG;
}

static LLVMValueRef build_origin(const struct pass *pass, LLVMValueRef value)
{
    if (is_shuffle(value))
        return build_shuffle_origin(pass, value);
    if (LLVMIsALoadInst(value))
        return build_piece_origin(pass, value);
    if (!LLVMIsAPHINode(value))
        return build_computed_origin(pass, value);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(value);
    LLVMValueRef phi = LLVMBuildPhi(builder, wc_int_type(ORIGIN_BITS), "");
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
        wc_add_incoming(phi, origin_of(pass, LLVMGetIncomingValue(value, i)),
                        LLVMGetIncomingBlock(value, i));
    return phi;
}

/* Uses */

static LLVMValueRef define_check(struct wc_instrumenter *in, LLVMValueRef *arguments, size_t count)
{
    LLVMValueRef function = wc_add_inline_function(in->module, wc_void_type(), arguments, count);
    LLVMValueRef origin = LLVMGetParam(function, 2);
    g_auto(LLVMBuilderRef) b = wc_builder_at_end(wc_add_block(function, ""));
    LLVMBasicBlockRef undefined = wc_add_block(function, ""), end = wc_add_block(function, "");
    wc_mark_unlikely(LLVMBuildCondBr(b, LLVMBuildIsNotNull(b, origin, ""), undefined, end));
    LLVMPositionBuilderAtEnd(b, undefined);
    LLVMValueRef rest = LLVMBuildLShr(b, origin, wc_int(ORIGIN_BITS, SITE_SHIFT), "");
    WC_CALL_CHECKER(in, b, use, wc_void_type(), LLVMGetParam(function, 0),
                    LLVMGetParam(function, 1), LLVMBuildTrunc(b, origin, wc_int_type(64), ""),
                    LLVMBuildTrunc(b, rest, wc_int_type(64), ""));
    LLVMBuildBr(b, end);
    LLVMPositionBuilderAtEnd(b, end);
    LLVMBuildRetVoid(b);
    return function;
}

static void check_use(const struct pass *pass, LLVMValueRef user, LLVMValueRef value)
{
    LLVMValueRef address = LLVMConstNull(wc_pointer_type());
    uint32_t flags = 0;
    if (WC_CALLS_CHECKER(user, read) || WC_CALLS_CHECKER(user, write) ||
        WC_CALLS_CHECKER(user, locate))
        address = LLVMGetOperand(user, 0);
    else if (LLVMIsAAtomicRMWInst(user) && WC_CALLS_CHECKER(LLVMGetOperand(user, 0), locate))
        address = LLVMGetOperand(LLVMGetOperand(user, 0), 0);
    else if (is_shuffle(user) || LLVMIsAPHINode(user))
        return;
    else if (!LLVMIsABranchInst(user) && !LLVMIsASwitchInst(user))
        flags = WC_CHECK_DEFERRED;
    struct wc_instrumenter *in = pass->in;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(user);
    LLVMValueRef arguments[] = {address, wc_int(32, wc_share_site(in, wc_site_at(user)) | flags),
                                origin_of(pass, value)};
    if (!in->check_use)
        in->check_use = define_check(in, arguments, G_N_ELEMENTS(arguments));
    wc_build_call(builder, in->check_use, arguments, G_N_ELEMENTS(arguments));
}

static void add_value(const struct pass *pass, LLVMValueRef value)
{
    if (g_hash_table_contains(pass->origins, value))
        return;
    g_auto(LLVMBuilderRef) builder = builder_after(value);
    g_hash_table_insert(pass->origins, value, LLVMBuildFreeze(builder, defined(), ""));
    g_ptr_array_add(pass->values, value);
}

void wc_follow_undefined_values(struct wc_instrumenter *in, LLVMValueRef function)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new(), uses = g_ptr_array_new();
    g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);
    const struct pass pass = {in, values, origins};
    int64_t offset;
    WC_EACH_INSTRUCTION(instruction, function)
        if (is_shuffle(instruction) || copy_of(instruction, &offset))
            add_value(&pass, instruction);
    WC_EACH_ITEM(LLVMValueRef, value, values)
        WC_EACH_USE(use, value)
            if (passes_on(LLVMGetUser(use)))
                add_value(&pass, LLVMGetUser(use));
            else
                g_ptr_array_add(uses, use);
    WC_EACH_ITEM(LLVMUseRef, use, uses)
        check_use(&pass, LLVMGetUser(use), LLVMGetUsedValue(use));
    WC_EACH_ITEM(LLVMValueRef, value, values)
        LLVMSetOperand(origin_of(&pass, value), 0, build_origin(&pass, value));
    WC_EACH_ITEM(LLVMValueRef, value, values)
        wc_replace(origin_of(&pass, value), LLVMGetOperand(origin_of(&pass, value), 0));
}
