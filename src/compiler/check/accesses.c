/* Puts a check before everything that touches memory: loads, stores, atomic operations, copies,
 * arguments passed in memory, and the pointers that maths functions and printf() follow. */
#include "compiler/check/steps.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

struct access_pass {
    struct wc_instrumenter *in;
    const struct wc_followers *followers;
    GHashTable *sequels; /* an access that completes an earlier load -> its flags on that account */
};

/* What an instruction does through one of its operands. */
struct planned_access {
    LLVMValueRef instruction;
    unsigned operand;
    LLVMValueRef size;
    unsigned alignment;
    uint32_t flags;
    bool is_atomic;
    LLVMValueRef value;  /* that a store writes, or a fill repeats */
    LLVMValueRef source; /* the real address of what a copy writes */
};

static uint32_t how_of(const struct access_pass *pass, const struct planned_access *access)
{
    struct wc_site site = wc_site_at(access->instruction);
    if (access->flags & WC_CHECK_WRITES)
        site.operations = GPOINTER_TO_SIZE(g_hash_table_lookup(
            pass->followers->operations, LLVMGetInstructionParent(access->instruction)));
    site.first_operation = site.operations ? pass->followers->first_operation : 0;
    return (wc_share_site(pass->in, site) % WC_CHECK_MAX_SITES) | access->flags |
           (uint32_t)__builtin_ctz(CLAMP(access->alignment, 1, WC_CHECK_MAX_ALIGNMENT))
               << WC_CHECK_ALIGNMENT_SHIFT;
}

/* NULL if there is no value, or it does not fit. */
static LLVMValueRef build_bits(LLVMBuilderRef builder, LLVMValueRef value)
{
    if (!value || LLVMIsUndef(value))
        return NULL;
    LLVMTypeRef type = LLVMTypeOf(value), element = wc_element_type(type);
    if (wc_is_kind(type, LLVMPointerTypeKind))
        return LLVMBuildPtrToInt(builder, value, wc_int_type(64), "");
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(wc_builder_module(builder)), type);
    if (bits > 64 || wc_is_kind(element, LLVMPointerTypeKind) ||
        wc_is_kind(type, LLVMStructTypeKind) || wc_is_kind(type, LLVMArrayTypeKind))
        return NULL;
    return LLVMBuildZExt(builder, LLVMBuildBitCast(builder, value, wc_int_type(bits), ""),
                         wc_int_type(64), "");
}

/* The address of a write's bytes, for the checker to compare with those that are there. A small
 * local variable is copied, so that it can stay in registers, where origins.c follows it. */
static LLVMValueRef build_source(LLVMBuilderRef builder, const struct planned_access *access)
{
    enum { MAX_COPIED_BYTES = 256 };
    int64_t size_bytes;
    bool is_small =
        wc_is_int(access->size, &size_bytes) && (uint64_t)size_bytes <= MAX_COPIED_BYTES;
    if (!is_small ||
        !(access->source ? LLVMIsAAllocaInst(wc_base_object(access->source)) : access->value))
        return access->source;
    LLVMValueRef copy = wc_build_alloca(builder, wc_bytes_type(size_bytes), 1);
    if (access->source)
        LLVMBuildMemCpy(builder, copy, 1, access->source, 1, access->size);
    else
        wc_build_store(builder, access->value, copy, 1);
    return copy;
}

static LLVMValueRef build_write(struct wc_instrumenter *in, LLVMBuilderRef builder,
                                const struct planned_access *access, uint32_t how)
{
    LLVMValueRef bits = access->source ? NULL : build_bits(builder, access->value);
    LLVMValueRef source = bits ? NULL : build_source(builder, access);
    how |= bits ? WC_CHECK_HAS_VALUE : source ? WC_CHECK_VALUE_AT : 0;
    if (!bits)
        bits = source ? LLVMBuildPtrToInt(builder, source, wc_int_type(64), "") : wc_int(64, 0);
    return WC_CALL_CHECKER(in, builder, write, wc_pointer_type(),
                           LLVMGetOperand(access->instruction, access->operand), access->size,
                           wc_int(32, how), bits);
}

static LLVMValueRef build_check(struct wc_instrumenter *in, LLVMBuilderRef builder,
                                const struct planned_access *access, uint32_t how)
{
    LLVMValueRef pointer = LLVMGetOperand(access->instruction, access->operand);
    LLVMValueRef size = access->size;
    LLVMTypeRef result = wc_pointer_type();
    if (access->is_atomic) {
        g_auto(LLVMBuilderRef) after =
            wc_builder_before(LLVMGetNextInstruction(access->instruction));
        WC_CALL_CHECKER(in, after, record_atomic, wc_void_type(), pointer, size, wc_int(32, how));
        return WC_CALL_CHECKER(in, builder, locate, result, pointer, size, wc_int(32, how));
    }
    if (access->flags & WC_CHECK_WRITES)
        return build_write(in, builder, access, how);
    if (access->flags & (WC_CHECK_READS | WC_CHECK_COPIES))
        return WC_CALL_CHECKER(in, builder, read, result, pointer, size, wc_int(32, how));
    return WC_CALL_CHECKER(in, builder, locate, result, pointer, size, wc_int(32, how));
}

static void check(const struct access_pass *pass, struct planned_access access)
{
    LLVMValueRef pointer = LLVMGetOperand(access.instruction, access.operand);
    LLVMValueRef base = wc_base_object(pointer);
    if (base == pass->in->services)
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(access.instruction);
    access.size = LLVMBuildZExt(builder, access.size, wc_int_type(64), "");
    uint32_t how = how_of(pass, &access);
    if (wc_is_known_variable(base)) {
        wc_check_bounds(pass->in, builder, pointer, access.size, how);
        if (!LLVMIsAGlobalVariable(base) || (wc_is_read_only(base) && !(how & WC_CHECK_WRITES)))
            return;
    }
    LLVMSetOperand(access.instruction, access.operand,
                   build_check(pass->in, builder, &access, how));
}

static LLVMValueRef size_of(const struct access_pass *pass, LLVMValueRef value)
{
    return wc_int(
        64, LLVMStoreSizeOfType(LLVMGetModuleDataLayout(pass->in->module), LLVMTypeOf(value)));
}

/* PTX does not tell an element from a member. */
static uint32_t word_flags(const struct access_pass *pass, LLVMValueRef reader, unsigned operand,
                           LLVMValueRef size)
{
    bool is_element = LLVMGetMetadata(reader, wc_metadata_kind(WC_LOADS_ELEMENT)) ||
                      wc_is_element(pass->in->module, LLVMGetOperand(reader, operand), size);
    return is_element || pass->in->is_from_ptx ? WC_CHECK_MOVES_WORD : 0;
}

static void add_sequel(const struct access_pass *pass, LLVMValueRef instruction, uint32_t flags)
{
    g_hash_table_insert(pass->sequels, instruction, GUINT_TO_POINTER(flags));
}

static void plan_load(const struct access_pass *pass, struct planned_access *access)
{
    LLVMValueRef load = access->instruction, pointer = LLVMGetOperand(load, 0);
    LLVMValueRef second = wc_second_half_of(load), store = wc_store_that_copies(load);
    if (g_hash_table_contains(pass->sequels, load)) {
        access->flags = 0;
    } else if (second) {
        access->size =
            wc_int(64, sizeof(uint64_t) + LLVMConstIntGetZExtValue(size_of(pass, second)));
        add_sequel(pass, second, 0);
    } else if (wc_only_keeps_neighbours(load)) {
        add_sequel(pass, wc_only_user(wc_only_user(wc_only_user(load))),
                   wc_stays_in_field(load) ? WC_CHECK_SETS_BIT_FIELD : WC_CHECK_WRITES);
    } else if (!(access->flags & WC_CHECK_NEEDS_ALL)) {
        access->flags |= word_flags(pass, load, 0, access->size);
    }
    /* It is then reported where it is used, by origins.c. */
    if (wc_may_go_unused(load))
        access->flags = (access->flags & ~WC_CHECK_READS) | WC_CHECK_COPIES;
    if (store && (access->flags & WC_CHECK_MOVES_WORD) &&
        !wc_is_known_variable(wc_base_object(pointer)) &&
        !wc_is_known_variable(wc_base_object(wc_accessed_pointer(store)))) {
        access->flags |= WC_CHECK_COPIES;
        add_sequel(pass, store, WC_CHECK_COPIES);
    }
}

static void plan_store(const struct access_pass *pass, struct planned_access *access)
{
    LLVMValueRef pointer = LLVMGetOperand(access->instruction, 1);
    access->value = LLVMGetOperand(access->instruction, 0);
    uint32_t sequel = GPOINTER_TO_UINT(g_hash_table_lookup(pass->sequels, access->instruction));
    access->flags |= sequel;
    if (access->flags & WC_CHECK_COPIES)
        access->source = LLVMGetOperand(access->value, 0);
    /* At a constant address, clang also knows how the variable around it is aligned. */
    else if (wc_is_scalar(LLVMTypeOf(access->value)) &&
             (pass->in->is_from_ptx || !wc_is_element(pass->in->module, pointer, access->size)) &&
             (!LLVMIsAConstant(pointer) || access->size == wc_int(64, access->alignment)))
        access->flags |= WC_CHECK_SETS_MEMBER;
    /* It stores what it loaded, with any bits set. If it changes nothing, it may undo another. */
    if (sequel == WC_CHECK_WRITES)
        access->value = NULL;
}

static void check_load_or_store(const struct access_pass *pass, LLVMValueRef instruction)
{
    bool is_load = LLVMIsALoadInst(instruction), is_store = LLVMIsAStoreInst(instruction);
    struct planned_access access = {
        .instruction = instruction,
        .operand = is_store,
        .size = size_of(pass, is_load ? instruction : LLVMGetOperand(instruction, !is_store)),
        .alignment = LLVMGetAlignment(instruction),
        .flags = wc_access_flags(instruction),
        .is_atomic = LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction) ||
                     wc_is_first_guess(instruction),
    };
    if (!access.is_atomic)
        (is_load ? plan_load : plan_store)(pass, &access);
    else if (is_load && (access.flags & WC_CHECK_VOLATILE) && !(access.flags & WC_CHECK_NEEDS_ALL))
        access.flags |= word_flags(pass, instruction, 0, access.size);
    check(pass, access);
}

static struct planned_access plan_argument(LLVMValueRef call, unsigned index, LLVMValueRef size,
                                           uint32_t flags)
{
    LLVMAttributeRef alignment = wc_attribute(call, index + 1, "align");
    return (struct planned_access){.instruction = call,
                                   .operand = index,
                                   .size = size,
                                   .alignment =
                                       alignment ? LLVMGetEnumAttributeValue(alignment) : 1,
                                   .flags = flags};
}

static void check_argument(const struct access_pass *pass, LLVMValueRef call, unsigned index,
                           LLVMValueRef size, uint32_t flags)
{
    check(pass, plan_argument(call, index, size, flags));
}

static void check_copy_or_fill(const struct access_pass *pass, LLVMValueRef call)
{
    LLVMValueRef size = LLVMGetOperand(call, 2), from = LLVMGetOperand(call, 1);
    struct planned_access write = plan_argument(call, 0, size, WC_CHECK_WRITES);
    if (LLVMIsAMemSetInst(call)) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        write.value = LLVMBuildMul(builder, LLVMBuildZExt(builder, from, wc_int_type(64), ""),
                                   wc_int(64, UINT64_MAX / UINT8_MAX), "");
    } else {
        check_argument(pass, call, 1, size,
                       WC_CHECK_READS | WC_CHECK_COPIES | word_flags(pass, call, 1, size));
        write.source = LLVMGetOperand(call, 1);
        write.flags |= WC_CALLS_CHECKER(write.source, read) ? WC_CHECK_COPIES : 0;
    }
    check(pass, write);
}

static void check_maths_argument(const struct access_pass *pass, LLVMValueRef call, unsigned index)
{
    const char *name = wc_callee_name(call) + strlen(WC_MATHS_PREFIX);
    bool gives_real = strstr(name, "sincos") || g_str_has_prefix(name, "modf");
    uint64_t size_bytes = gives_real
                              ? wc_size_bytes(pass->in->module, LLVMTypeOf(LLVMGetOperand(call, 0)))
                              : sizeof(int);
    if (g_str_has_prefix(name, "nan"))
        check_argument(pass, call, index, wc_int(64, 1), WC_CHECK_READS);
    else
        check_argument(pass, call, index, wc_int(64, size_bytes), WC_CHECK_WRITES);
}

static void check_printed(const struct access_pass *pass, LLVMValueRef call, unsigned index)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    uint32_t how =
        how_of(pass, &(struct planned_access){.instruction = call, .flags = WC_CHECK_READS});
    LLVMValueRef value = LLVMGetOperand(call, index);
    LLVMSetOperand(call, index,
                   WC_CALL_CHECKER(pass->in, builder, print, LLVMTypeOf(value), value,
                                   LLVMGetOperand(call, 0), wc_int(32, index), wc_int(32, how)));
}

static void check_free(const struct access_pass *pass, LLVMValueRef call)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    const uint32_t how =
        how_of(pass, &(struct planned_access){.instruction = call, .flags = WC_CHECK_WRITES});
    WC_CALL_CHECKER(pass->in, builder, write, wc_pointer_type(), LLVMGetOperand(call, 0),
                    wc_int(64, 0), wc_int(32, how | WC_CHECK_FREES), wc_int(64, 0));
    LLVMInstructionEraseFromParent(call);
}

static void check_call(const struct access_pass *pass, LLVMValueRef call)
{
    if (LLVMIsAMemIntrinsic(call)) {
        check_copy_or_fill(pass, call);
        return;
    }
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, i));
        /* PTX's strings are integers. */
        if (!wc_is_kind(type, LLVMPointerTypeKind) &&
            !(pass->in->is_from_ptx && wc_op_of(call) == WC_OP_PRINTF && wc_int_bits(type) == 64))
            continue;
        LLVMTypeRef copied = wc_byval_type(call, i);
        if (copied)
            check_argument(pass, call, i, wc_int(64, wc_size_bytes(pass->in->module, copied)),
                           WC_CHECK_READS);
        else if (g_str_has_prefix(wc_callee_name(call), WC_MATHS_PREFIX))
            check_maths_argument(pass, call, i);
        else if (wc_op_of(call) == WC_OP_PRINTF)
            check_printed(pass, call, i);
    }
}

void wc_instrument_accesses(struct wc_instrumenter *in, LLVMValueRef function,
                            const struct wc_followers *followers)
{
    g_autoptr(GHashTable) sequels = g_hash_table_new(NULL, NULL);
    const struct access_pass pass = {in, followers, sequels};
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_accessed_pointer(instruction))
            check_load_or_store(&pass, instruction);
        else if (wc_op_of(instruction) == WC_OP_FREE)
            check_free(&pass, instruction);
        else if (LLVMIsACallInst(instruction))
            check_call(&pass, instruction);
}
