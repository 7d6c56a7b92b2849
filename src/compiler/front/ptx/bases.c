#include "compiler/front/ptx/bases.h"

#include "compiler/ir/vocabulary.h"

#include <string.h>

/* What an integer is based on: a root, one of these two, or NULL while that is not known. */
static char no_root, many_roots;
#define PLAIN ((LLVMValueRef) & no_root)
#define MIXED ((LLVMValueRef) & many_roots)

/* What is known of the rest of the sum. */
enum {
    CUT = 1 << 0,    /* the root is there as a 32-bit or shared address, not as a generic one */
    LOADED = 1 << 1, /* a term comes from memory or a call, so addresses may be in it */
    FAR = 1 << 2,    /* a term is 64 foreign bits, unscaled: enough to reach any allocation */
};

struct ptx_sum {
    LLVMValueRef base;
    unsigned traits;
};

struct ptx_bases {
    enum ptx_root_kind kind;
    GHashTable *sums;    /* instruction -> struct ptx_sum */
    GHashTable *exposed; /* the objects whose addresses reach memory or a call */
};

ptx_bases *wc_ptx_bases_new(enum ptx_root_kind kind)
{
    ptx_bases *bases = g_new(ptx_bases, 1);
    *bases = (ptx_bases){kind, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         g_hash_table_new(NULL, NULL)};
    return bases;
}

void wc_ptx_bases_free(ptx_bases *bases)
{
    g_hash_table_unref(bases->exposed);
    g_hash_table_unref(bases->sums);
    g_free(bases);
}

bool wc_ptx_is_conversion(LLVMValueRef value)
{
    return g_str_has_prefix(wc_callee_name(value), PTX_CONVERSION_PREFIX);
}

bool wc_ptx_is_kernel_parameter(LLVMValueRef object)
{
    if (LLVMIsAArgument(object))
        return wc_is_kernel(LLVMGetParamParent(object));
    return LLVMIsAAllocaInst(object) &&
           LLVMGetMetadata(object, wc_metadata_kind(PTX_PARAMETER_COPY));
}

static bool is_root(LLVMValueRef base)
{
    return base && base != PLAIN && base != MIXED;
}

static unsigned bits_of(LLVMValueRef value)
{
    return wc_int_bits(LLVMTypeOf(value));
}

static struct ptx_sum foreign(LLVMValueRef value, unsigned traits)
{
    return (struct ptx_sum){PLAIN, traits | (bits_of(value) >= 64 ? FAR : 0)};
}

static struct ptx_sum sum_of(const ptx_bases *bases, LLVMValueRef value)
{
    if (LLVMIsAArgument(value) || LLVMIsAConstantExpr(value))
        return foreign(value, LLVMIsAArgument(value) ? 0 : LOADED);
    if (!LLVMIsAInstruction(value))
        return (struct ptx_sum){PLAIN, 0};
    const struct ptx_sum *sum = g_hash_table_lookup(bases->sums, value);
    return sum ? *sum : (struct ptx_sum){0};
}

static struct ptx_sum meet(struct ptx_sum a, struct ptx_sum b)
{
    return (struct ptx_sum){!a.base                       ? b.base
                            : !b.base || a.base == b.base ? a.base
                                                          : MIXED,
                            a.traits | b.traits};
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
        else if (!wc_ptx_is_conversion(address))
            return false;
    return wc_is_int(LLVMGetOperand(instruction, 1), &bits) && !(bits & offset) &&
           (LLVMIsAAllocaInst(variable) || LLVMIsAGlobalVariable(variable)) &&
           (uint64_t)bits < LLVMGetAlignment(variable);
}

/* What is left of a parameter that is scaled or cut short is a number, if it was no pointer. */
static struct ptx_sum scaled(const ptx_bases *bases, struct ptx_sum sum)
{
    bool is_plain = sum.base == PLAIN || bases->kind == PTX_ROOTS_MAY_BE_POINTERS;
    return (struct ptx_sum){!sum.base ? NULL : is_plain ? PLAIN : MIXED, sum.traits & LOADED};
}

static struct ptx_sum sum_of_arithmetic(const ptx_bases *bases, LLVMValueRef instruction)
{
    struct ptx_sum a = sum_of(bases, LLVMGetOperand(instruction, 0));
    struct ptx_sum b = sum_of(bases, LLVMGetOperand(instruction, 1)), both = meet(a, b);
    if (!a.base || !b.base)
        return (struct ptx_sum){0};
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    int64_t constant = -1;
    wc_is_int(LLVMGetOperand(instruction, 1), &constant);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMOr && opcode != LLVMXor &&
        (opcode != LLVMAnd || (uint64_t)constant <= UINT32_MAX)) {
        both = scaled(bases, both);
        /* It may be the upper half of an address. */
        both.traits |= opcode == LLVMShl && constant >= 32 ? FAR : 0;
        return both;
    }
    bool adds = opcode == LLVMAdd || opcode == LLVMSub ||
                (opcode == LLVMOr && is_root(a.base) && is_disjoint(instruction, a.base));
    both.base = a.base == PLAIN && (b.base == PLAIN || opcode == LLVMAdd) ? b.base
                : adds && b.base == PLAIN                                 ? a.base
                                                                          : MIXED;
    return both;
}

/* A register that was never written may as well hold an address of the same object. */
static bool is_unset(LLVMValueRef value)
{
    return LLVMIsUndef(LLVMIsAFreezeInst(value) ? LLVMGetOperand(value, 0) : value);
}

static struct ptx_sum sum_of_choice(const ptx_bases *bases, LLVMValueRef choice, int first)
{
    struct ptx_sum sum = {0};
    bool is_set = false;
    for (int i = first; i < LLVMGetNumOperands(choice); i++)
        if (!is_unset(LLVMGetOperand(choice, i))) {
            sum = meet(sum, sum_of(bases, LLVMGetOperand(choice, i)));
            is_set = true;
        }
    return is_set ? sum : (struct ptx_sum){PLAIN, 0};
}

/* The host knows no address of shared or local memory, so none is in a kernel's parameters. */
static struct ptx_sum sum_of_load(const ptx_bases *bases, LLVMValueRef load)
{
    LLVMValueRef object = wc_base_object(LLVMGetOperand(load, 0));
    if (LLVMIsAIntToPtrInst(object) && bases->kind == PTX_ROOTS_ARE_VARIABLES) {
        LLVMValueRef base = sum_of(bases, object).base;
        if (!base)
            return (struct ptx_sum){0};
        object = is_root(base) ? LLVMGetOperand(base, 0) : object;
    }
    return foreign(load, wc_ptx_is_kernel_parameter(object) ? 0 : LOADED);
}

static struct ptx_sum sum_of_call(const ptx_bases *bases, LLVMValueRef call)
{
    const char *name = wc_callee_name(call);
    if (strcmp(name, PTX_ROOT) == 0)
        return (struct ptx_sum){call, 0};
    if (wc_ptx_is_conversion(call) && bases->kind == PTX_ROOTS_ARE_VARIABLES) {
        struct ptx_sum sum = sum_of(bases, LLVMGetOperand(call, 0));
        sum.traits = (sum.traits & LOADED) | (strcmp(name, PTX_TO_SHARED) == 0 ? CUT : 0);
        return sum;
    }
    bool is_id =
        g_str_has_prefix(name, PTX_LIBRARY_PREFIX "%") || wc_op_traits(wc_op_of(call)) & WC_PURE;
    return foreign(call, is_id ? 0 : LOADED);
}

static struct ptx_sum find_sum(const ptx_bases *bases, LLVMValueRef instruction)
{
    if (LLVMIsABinaryOperator(instruction))
        return sum_of_arithmetic(bases, instruction);
    if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
        return sum_of_call(bases, instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return sum_of_load(bases, instruction);
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMExtractValue:
    case LLVMPtrToInt:
        return foreign(instruction, LOADED);
    case LLVMICmp:
    case LLVMFCmp:
        return (struct ptx_sum){PLAIN, 0};
    case LLVMGetElementPtr:
        return sum_of(bases, LLVMGetOperand(instruction, 0));
    case LLVMSelect:
        return sum_of_choice(bases, instruction, 1);
    case LLVMPHI:
    case LLVMFreeze:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMIntToPtr:
        return sum_of_choice(bases, instruction, 0);
    default:
        break;
    }
    struct ptx_sum sum = sum_of_choice(bases, instruction, 0);
    if (LLVMIsATruncInst(instruction) && bits_of(instruction) >= 32 && is_root(sum.base) &&
        bases->kind == PTX_ROOTS_ARE_VARIABLES)
        return (struct ptx_sum){sum.base, (sum.traits & LOADED) | CUT};
    struct ptx_sum result = scaled(bases, sum);
    result.traits |= bits_of(instruction) >= 64 && sum.traits & (LOADED | FAR) ? FAR : 0;
    return result;
}

/* Each function has its own call for the dynamic shared memory, and all mean one object. */
static LLVMValueRef object_of(LLVMValueRef root)
{
    LLVMValueRef pointer = LLVMGetOperand(root, 0);
    return wc_callee(pointer) ? wc_callee(pointer) : pointer;
}

static bool lets_operands_out(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return !LLVMIsAIntrinsicInst(instruction) && !wc_ptx_is_conversion(instruction) &&
               strcmp(wc_callee_name(instruction), PTX_SPACE_QUERY) != 0;
    return wc_written_pointer(instruction);
}

static void find_exposed(ptx_bases *bases, LLVMValueRef function)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function)
        if (lets_operands_out(instruction))
            g_ptr_array_add(work, instruction);
    WC_EACH_ITEM(LLVMValueRef, user, work)
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef operand = LLVMGetOperand(user, i), base = sum_of(bases, operand).base;
            if (base == PLAIN || LLVMTypeOf(operand) == wc_pointer_type() ||
                !g_hash_table_add(seen, operand))
                continue;
            if (base == operand)
                g_hash_table_add(bases->exposed, object_of(base));
            else
                g_ptr_array_add(work, operand);
        }
}

/* A base only falls, from unknown to MIXED, and traits only grow, so this ends in linear time. */
void wc_ptx_find_bases(ptx_bases *bases, LLVMValueRef function)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function)
        g_ptr_array_add(work, instruction);
    WC_EACH_ITEM(LLVMValueRef, instruction, work) {
        if (LLVMTypeOf(instruction) == wc_void_type())
            continue;
        struct ptx_sum old = sum_of(bases, instruction);
        struct ptx_sum sum = meet(old, find_sum(bases, instruction));
        if (sum.base == old.base && sum.traits == old.traits)
            continue;
        g_hash_table_insert(bases->sums, instruction, g_memdup2(&sum, sizeof sum));
        WC_EACH_USE(use, instruction)
            g_ptr_array_add(work, LLVMGetUser(use));
    }
    if (bases->kind == PTX_ROOTS_ARE_VARIABLES)
        find_exposed(bases, function);
}

LLVMValueRef wc_ptx_root_in(const ptx_bases *bases, LLVMValueRef value)
{
    LLVMValueRef base = sum_of(bases, value).base;
    return is_root(base) ? base : NULL;
}

LLVMValueRef wc_ptx_root_of_address(const ptx_bases *bases, LLVMValueRef address)
{
    struct ptx_sum sum = sum_of(bases, address);
    if (!is_root(sum.base) || sum.traits & CUT)
        return NULL;
    /* A parameter's pointer may reach all of global memory, but no other. */
    if (bases->kind != PTX_ROOTS_ARE_VARIABLES)
        return sum.traits & LOADED && sum.traits & FAR ? NULL : sum.base;
    /* To lead from one object to another, a term must be computed from the address of the first.
     * The host can do that for a module's variable. */
    LLVMValueRef object = object_of(sum.base);
    bool may_leave = (sum.traits & LOADED && g_hash_table_contains(bases->exposed, object)) ||
                     (sum.traits & FAR && LLVMIsAGlobalVariable(object) && !wc_is_shared(object));
    return may_leave ? NULL : sum.base;
}
