/* In: a function that turns integers into pointers at each access. Out: where such an integer is
 * one variable's address plus offsets, a pointer into that variable. LLVM can then keep local
 * arrays and parameters in registers, and the back ends know which accesses are to shared memory.
 *
 * The offset is the address computed again, with 0 in the place of the variable's. */
#include "compiler/front/ptx/translate.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

#define ROOT PTX_LIBRARY_PREFIX "root"
#define SPACE PTX_LIBRARY_PREFIX "space"

/* What an integer is based on: a call of ROOT, one of these two, or NULL while that is not known.
 */
static char no_variable, many_variables;
#define PLAIN ((LLVMValueRef) & no_variable)
#define MIXED ((LLVMValueRef) & many_variables)

struct recovery {
    GHashTable *bases, *offsets;
    GPtrArray *rebuilt;
    bool is_trial; /* the roots may be pointers or numbers, and the question is which */
};

LLVMValueRef wc_ptx_build_root(LLVMBuilderRef builder, LLVMValueRef variable)
{
    return wc_build_named_call(builder, ROOT, wc_int_type(64), WC_VALUES(variable));
}

static bool is_root(LLVMValueRef base)
{
    return base && base != PLAIN && base != MIXED;
}

static LLVMValueRef base_of(const struct recovery *r, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) ? g_hash_table_lookup(r->bases, value) : PLAIN;
}

static LLVMValueRef meet(LLVMValueRef a, LLVMValueRef b)
{
    return !a ? b : !b || a == b ? a : MIXED;
}

/* Compilers write an offset within the variable's alignment as an `or`. */
static bool is_disjoint(LLVMValueRef instruction, LLVMValueRef root)
{
    LLVMValueRef address = LLVMGetOperand(instruction, 0), variable = LLVMGetOperand(root, 0);
    int64_t bits, offset = 0, step;
    for (; address != root; address = LLVMGetOperand(address, 0))
        if (LLVMGetInstructionOpcode(address) == LLVMAdd &&
            wc_is_int(LLVMGetOperand(address, 1), &step))
            offset += (int32_t)step;
        else if (!g_str_has_prefix(wc_callee_name(address), PTX_CONVERSION_PREFIX))
            return false;
    return wc_is_int(LLVMGetOperand(instruction, 1), &bits) && !(bits & offset) &&
           (LLVMIsAAllocaInst(variable) || LLVMIsAGlobalVariable(variable)) &&
           (uint64_t)bits < LLVMGetAlignment(variable);
}

static LLVMValueRef base_of_arithmetic(const struct recovery *r, LLVMValueRef instruction)
{
    LLVMValueRef a = base_of(r, LLVMGetOperand(instruction, 0));
    LLVMValueRef b = base_of(r, LLVMGetOperand(instruction, 1));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (!a || !b)
        return NULL;
    if (r->is_trial && opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMOr &&
        opcode != LLVMXor && opcode != LLVMAnd)
        return PLAIN;
    if (a == PLAIN)
        return b == PLAIN || opcode == LLVMAdd ? b : MIXED;
    bool adds = opcode == LLVMAdd || opcode == LLVMSub ||
                (opcode == LLVMOr && is_root(a) && is_disjoint(instruction, a));
    return adds && b == PLAIN ? a : MIXED;
}

static LLVMValueRef base_of_choice(const struct recovery *r, LLVMValueRef choice, int first)
{
    LLVMValueRef base = NULL;
    for (int i = first; i < LLVMGetNumOperands(choice); i++)
        if (!LLVMIsUndef(LLVMGetOperand(choice, i)))
            base = meet(base, base_of(r, LLVMGetOperand(choice, i)));
    return base;
}

static LLVMValueRef find_base(const struct recovery *r, LLVMValueRef instruction)
{
    if (LLVMIsABinaryOperator(instruction))
        return base_of_arithmetic(r, instruction);
    if (LLVMIsAPHINode(instruction) || LLVMIsASelectInst(instruction))
        return base_of_choice(r, instruction, !LLVMIsAPHINode(instruction));
    if (strcmp(wc_callee_name(instruction), ROOT) == 0)
        return instruction;
    /* Narrow numbers are no pointers, and whatever comes from memory or a call may be one. */
    if (r->is_trial &&
        (wc_int_bits(LLVMTypeOf(instruction)) < 64 || !LLVMIsAIntrinsicInst(instruction)))
        return wc_int_bits(LLVMTypeOf(instruction)) < 64 || LLVMIsAZExtInst(instruction) ||
                       LLVMIsASExtInst(instruction)
                   ? PLAIN
                   : MIXED;
    if (LLVMIsAZExtInst(instruction) || LLVMIsASExtInst(instruction) ||
        LLVMIsATruncInst(instruction) ||
        g_str_has_prefix(wc_callee_name(instruction), PTX_CONVERSION_PREFIX)) {
        LLVMValueRef base = base_of(r, LLVMGetOperand(instruction, 0));
        return is_root(base) && wc_int_bits(LLVMTypeOf(instruction)) < 32 ? MIXED : base;
    }
    if (!LLVMIsAIntrinsicInst(instruction) && !LLVMIsAFreezeInst(instruction))
        return PLAIN;
    LLVMValueRef base = base_of_choice(r, instruction, 0);
    return is_root(base) ? MIXED : base;
}

/* A base only falls, from unknown to MIXED, so each instruction changes at most twice. */
static void find_bases(struct recovery *r, LLVMValueRef function)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function)
        g_ptr_array_add(work, instruction);
    WC_EACH_ITEM(LLVMValueRef, instruction, work) {
        LLVMValueRef old = base_of(r, instruction), base = meet(old, find_base(r, instruction));
        if (base == old)
            continue;
        g_hash_table_insert(r->bases, instruction, base);
        WC_EACH_USE(use, instruction)
            g_ptr_array_add(work, LLVMGetUser(use));
    }
}

/* A copy's operands are replaced later, so that long chains need no deep recursion. */
static LLVMValueRef offset_of(struct recovery *r, LLVMValueRef value)
{
    while (g_str_has_prefix(wc_callee_name(value), PTX_CONVERSION_PREFIX) &&
           is_root(base_of(r, value)))
        value = LLVMGetOperand(value, 0);
    if (!is_root(base_of(r, value)))
        return value;
    if (base_of(r, value) == value)
        return wc_int(64, 0);
    LLVMValueRef offset = g_hash_table_lookup(r->offsets, value);
    if (offset)
        return offset;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(value);
    LLVMValueRef first = LLVMGetOperand(value, 0);
    if (LLVMIsAZExtInst(value)) {
        offset = LLVMBuildSExt(builder, first, LLVMTypeOf(value), "");
    } else {
        offset = LLVMInstructionClone(value);
        LLVMInsertIntoBuilder(builder, offset);
    }
    g_hash_table_insert(r->offsets, value, offset);
    g_ptr_array_add(r->rebuilt, offset);
    return offset;
}

static enum ptx_flag space_of(LLVMValueRef base)
{
    if (!is_root(base))
        return PTX_FLAG_COUNT;
    LLVMValueRef variable = LLVMGetOperand(base, 0);
    if (LLVMIsAGlobalVariable(variable))
        return wc_is_shared(variable)                         ? PTX_FLAG_SHARED
               : wc_in_section(variable, WC_SECTION_CONSTANT) ? PTX_FLAG_CONST
                                                              : PTX_FLAG_GLOBAL;
    if (LLVMIsAArgument(variable))
        return wc_is_kernel(LLVMGetParamParent(variable)) ? PTX_FLAG_GLOBAL : PTX_FLAG_LOCAL;
    return LLVMIsACallInst(variable) ? PTX_FLAG_SHARED : PTX_FLAG_LOCAL;
}

static void answer_spaces(const struct recovery *r, LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(call, function)
        if (strcmp(wc_callee_name(call), SPACE) == 0)
            wc_replace(call, wc_int(32, space_of(base_of(r, LLVMGetOperand(call, 0)))));
}

static void replace_roots(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(call, function)
        if (strcmp(wc_callee_name(call), ROOT) == 0) {
            g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
            wc_replace(call,
                       LLVMBuildPtrToInt(builder, LLVMGetOperand(call, 0), wc_int_type(64), ""));
        }
}

static void rebuild_pointers(struct recovery *r, LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(cast, function) {
        LLVMValueRef root = LLVMIsAIntToPtrInst(cast) ? base_of(r, LLVMGetOperand(cast, 0)) : NULL;
        if (!is_root(root))
            continue;
        g_auto(LLVMBuilderRef) builder = wc_builder_before(cast);
        wc_replace(cast, LLVMBuildGEP2(builder, wc_int_type(8), LLVMGetOperand(root, 0),
                                       WC_VALUES(offset_of(r, LLVMGetOperand(cast, 0))), ""));
    }
    WC_EACH_ITEM(LLVMValueRef, copy, r->rebuilt)
        for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, i, offset_of(r, LLVMGetOperand(copy, i)));
}

void wc_ptx_recover_pointers(LLVMValueRef function)
{
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) rebuilt = g_ptr_array_new();
    struct recovery r = {bases, offsets, rebuilt, false};
    find_bases(&r, function);
    rebuild_pointers(&r, function);
    answer_spaces(&r, function);
    replace_roots(function);
}

GHashTable *wc_ptx_roots_of_addresses(LLVMValueRef function)
{
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    struct recovery r = {.bases = bases, .is_trial = true};
    find_bases(&r, function);
    GHashTable *roots = g_hash_table_new(NULL, NULL);
    WC_EACH_INSTRUCTION(cast, function)
        if (LLVMIsAIntToPtrInst(cast) && is_root(base_of(&r, LLVMGetOperand(cast, 0))))
            g_hash_table_add(roots, base_of(&r, LLVMGetOperand(cast, 0)));
    return roots;
}
