#include "compiler/ir/vocabulary.h"

#include <string.h>

static const struct {
    const char *name;
    unsigned traits;
    const char *result, *operands; /* as C */
} ops[WC_OP_COUNT] = {
#define WC_OP(id, name, convergence, effects, result, function, ...) \
    [WC_OP_##id] = {name, (convergence) | (effects), #result, #__VA_ARGS__},
#include "devicelib/common/operations.def"
#undef WC_OP
};

const char *wc_op_name(enum wc_op op)
{
    return ops[op].name;
}

unsigned wc_op_traits(enum wc_op op)
{
    return ops[op].traits;
}

/* Of a C type, which a name may follow. */
static LLVMTypeRef type_written(const char *text)
{
    static const struct {
        const char *word;
        unsigned bits;
    } integers[] = {{"bool", 1},      {"int", 32},    {"unsigned", 32}, {"enum", 32},
                    {"uint32_t", 32}, {"size_t", 64}, {"uint64_t", 64}};
    if (strchr(text, '*'))
        return wc_pointer_type();
    if (g_str_has_suffix(text, "void"))
        return wc_void_type();
    g_autofree char *word = g_strndup(text, strcspn(text, " "));
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++)
        if (strcmp(word, integers[i].word) == 0)
            return wc_int_type(integers[i].bits);
    if (strcmp(word, "float") == 0)
        return LLVMFloatTypeInContext(wc_context());
    g_error("operations.def has '%s', a type that type_written() does not know", text);
}

LLVMTypeRef wc_op_type(enum wc_op op)
{
    g_auto(GStrv) operands = g_strsplit(ops[op].operands, ", ", -1);
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    for (char **operand = operands; *operand; operand++)
        if (strcmp(*operand, "void") != 0 && strcmp(*operand, "...") != 0)
            g_ptr_array_add(types, type_written(*operand));
    return LLVMFunctionType(type_written(ops[op].result), (LLVMTypeRef *)types->pdata, types->len,
                            g_str_has_suffix(ops[op].operands, "..."));
}

enum wc_op wc_op_of(LLVMValueRef value)
{
    const char *name = LLVMIsAFunction(value) ? wc_name(value) : wc_callee_name(value);
    if (g_str_has_prefix(name, "warpc."))
        for (enum wc_op op = WC_OP_NONE + 1; op < WC_OP_COUNT; op++)
            if (strcmp(name, ops[op].name) == 0)
                return op;
    return WC_OP_NONE;
}

void wc_fold_op(LLVMModuleRef module, enum wc_op op, unsigned value)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(op));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        wc_replace(call, wc_int(32, value));
}

unsigned wc_dynamic_shared_alignment(LLVMModuleRef module)
{
    LLVMValueRef op = LLVMGetNamedFunction(module, wc_op_name(WC_OP_DYNAMIC_SHARED));
    LLVMAttributeRef alignment = op ? wc_attribute(op, LLVMAttributeReturnIndex, "align") : NULL;
    return MAX(alignment ? LLVMGetEnumAttributeValue(alignment) : 0, 16);
}

bool wc_is_meeting(LLVMValueRef instruction)
{
    return (wc_op_traits(wc_op_of(instruction)) & WC_MEETING) == WC_MEETING;
}

static bool may_be_shared(LLVMValueRef pointer)
{
    return wc_is_kind(LLVMTypeOf(pointer), LLVMPointerTypeKind) &&
           !LLVMIsAAllocaInst(wc_base_object(pointer));
}

bool wc_needs_lockstep(LLVMValueRef instruction)
{
    enum { TO, FROM, SIZE, IS_VOLATILE };
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return LLVMGetVolatile(instruction) && may_be_shared(wc_accessed_pointer(instruction));
    if (LLVMIsAMemIntrinsic(instruction))
        return !LLVMIsNull(LLVMGetOperand(instruction, IS_VOLATILE)) &&
               (may_be_shared(LLVMGetOperand(instruction, TO)) ||
                may_be_shared(LLVMGetOperand(instruction, FROM)));
    enum wc_op op = wc_op_of(instruction);
    return op == WC_OP_ACTIVE_LANES || op == WC_OP_FENCE;
}

bool wc_is_kernel(LLVMValueRef global)
{
    return LLVMIsAFunction(global) && wc_has_text_attribute(global, WC_KERNEL_ATTRIBUTE);
}

bool wc_is_shared(LLVMValueRef global)
{
    return wc_in_section(global, WC_SECTION_SHARED);
}

bool wc_is_device_variable(LLVMValueRef global)
{
    return wc_in_section(global, WC_SECTION_DEVICE) || wc_in_section(global, WC_SECTION_CONSTANT);
}

bool wc_is_import(LLVMValueRef global)
{
    const char *name = wc_name(global);
    return LLVMIsDeclaration(global) && !g_str_has_prefix(name, "llvm.") &&
           !g_str_has_prefix(name, "warpc.");
}

bool wc_is_export(LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) && !wc_is_local(global) && !wc_is_kernel(global) &&
           LLVMGetVisibility(global) != LLVMHiddenVisibility;
}
