/* Puts a check before everything that touches memory: loads, stores, atomic operations, copies,
 * arguments passed in memory, and the pointers that maths functions and printf() follow. */
#include "compiler/check/steps.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

struct pass {
    struct wc_instrumenter *in;
    const struct wc_followers *followers;
};

/* What an instruction does through one of its operands. */
struct access {
    LLVMValueRef instruction;
    unsigned operand;
    LLVMValueRef size;
    unsigned alignment;
    uint32_t flags;
    bool is_atomic;
    LLVMValueRef value; /* that a store writes */
};

static uint32_t how_of(const struct pass *pass, const struct access *access)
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

static LLVMValueRef build_check(struct wc_instrumenter *in, LLVMBuilderRef builder,
                                const struct access *access, uint32_t how)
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
    if (!(access->flags & WC_CHECK_WRITES))
        return WC_CALL_CHECKER(in, builder, read, result, pointer, size, wc_int(32, how));
    LLVMValueRef bits = build_bits(builder, access->value);
    return WC_CALL_CHECKER(in, builder, write, result, pointer, size,
                           wc_int(32, how | (bits ? WC_CHECK_HAS_VALUE : 0)),
                           bits ? bits : wc_int(64, 0));
}

static void check(const struct pass *pass, struct access access)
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

static void check_load_or_store(const struct pass *pass, LLVMValueRef instruction)
{
    bool is_load = LLVMIsALoadInst(instruction), is_store = LLVMIsAStoreInst(instruction);
    LLVMValueRef value = is_load ? instruction : LLVMGetOperand(instruction, is_store ? 0 : 1);
    uint64_t size_bytes =
        LLVMStoreSizeOfType(LLVMGetModuleDataLayout(pass->in->module), LLVMTypeOf(value));
    check(pass, (struct access){
                    .instruction = instruction,
                    .operand = is_store,
                    .size = wc_int(64, size_bytes),
                    .alignment = LLVMGetAlignment(instruction),
                    .flags = wc_access_flags(instruction),
                    .is_atomic = LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction) ||
                                 wc_is_first_guess(instruction),
                    .value = is_store ? value : NULL,
                });
}

static void check_argument(const struct pass *pass, LLVMValueRef call, unsigned index,
                           LLVMValueRef size, uint32_t flags)
{
    LLVMAttributeRef alignment = wc_attribute(call, index + 1, "align");
    check(pass, (struct access){.instruction = call,
                                .operand = index,
                                .size = size,
                                .alignment = alignment ? LLVMGetEnumAttributeValue(alignment) : 1,
                                .flags = flags});
}

static void check_maths_argument(const struct pass *pass, LLVMValueRef call, unsigned index)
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

static void check_printed(const struct pass *pass, LLVMValueRef call, unsigned index)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    uint32_t how = how_of(pass, &(struct access){.instruction = call, .flags = WC_CHECK_READS});
    LLVMValueRef value = LLVMGetOperand(call, index);
    LLVMSetOperand(call, index,
                   WC_CALL_CHECKER(pass->in, builder, print, LLVMTypeOf(value), value,
                                   LLVMGetOperand(call, 0), wc_int(32, index), wc_int(32, how)));
}

static void check_call(const struct pass *pass, LLVMValueRef call)
{
    if (LLVMIsAMemIntrinsic(call)) {
        LLVMValueRef size = LLVMGetOperand(call, 2);
        if (!LLVMIsAMemSetInst(call))
            check_argument(pass, call, 1, size, WC_CHECK_READS | WC_CHECK_COPIES);
        bool copies = WC_CALLS_CHECKER(LLVMGetOperand(call, 1), read);
        check_argument(pass, call, 0, size, WC_CHECK_WRITES | (copies ? WC_CHECK_COPIES : 0));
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
    const struct pass pass = {in, followers};
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_accessed_pointer(instruction))
            check_load_or_store(&pass, instruction);
        else if (LLVMIsACallInst(instruction))
            check_call(&pass, instruction);
}
