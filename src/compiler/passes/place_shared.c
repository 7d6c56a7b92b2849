/* A shared variable's address is no link-time constant on any device, but to C it is: clang folds
 * it into constant expressions, and makes a constant table of `float *buffers[] = {a, b}`. Here
 * each function computes such constants on entry. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

struct placement {
    bool (*is_placed)(LLVMValueRef variable);
    wc_shared_placer *place;
    void *data;
    GHashTable *tainted; /* constants that hold a shared address */
    GHashTable *built;   /* constant -> its value in the current function */
    LLVMBuilderRef builder;
};

static void taint(GHashTable *tainted, LLVMValueRef constant)
{
    if (g_hash_table_add(tainted, constant))
        WC_EACH_USE(use, constant)
            if (LLVMIsAConstant(LLVMGetUser(use)))
                taint(tainted, LLVMGetUser(use));
}

static LLVMValueRef build(struct placement *p, LLVMValueRef constant);

static LLVMValueRef build_expression(struct placement *p, LLVMValueRef constant)
{
    int count = LLVMGetNumOperands(constant);
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, count);
    for (int i = 0; i < count; i++)
        operands[i] = build(p, LLVMGetOperand(constant, i));

    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!LLVMIsAConstantExpr(constant)) {
        LLVMValueRef whole = LLVMGetPoison(type);
        for (int i = 0; i < count; i++)
            whole = wc_is_kind(type, LLVMVectorTypeKind)
                        ? LLVMBuildInsertElement(p->builder, whole, operands[i], wc_int(32, i), "")
                        : LLVMBuildInsertValue(p->builder, whole, operands[i], i, "");
        return whole;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEPWithNoWrapFlags(p->builder, LLVMGetGEPSourceElementType(constant),
                                           operands[0], operands + 1, count - 1, "",
                                           LLVMGEPGetNoWrapFlags(constant));
    return count == 1 ? LLVMBuildCast(p->builder, opcode, operands[0], type, "")
                      : LLVMBuildBinOp(p->builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef build(struct placement *p, LLVMValueRef constant)
{
    if (!g_hash_table_contains(p->tainted, constant))
        return constant;
    LLVMValueRef value = g_hash_table_lookup(p->built, constant);
    if (value)
        return value;
    bool is_table = LLVMIsAGlobalVariable(constant) && !p->is_placed(constant);
    if (is_table)
        value = wc_build_alloca(p->builder, LLVMGlobalGetValueType(constant),
                                LLVMGetAlignment(constant));
    else if (LLVMIsAGlobalVariable(constant))
        value = p->place ? p->place(p->builder, constant, p->data) : constant;
    else
        value = build_expression(p, constant);
    g_hash_table_insert(p->built, constant, value);
    if (is_table)
        wc_build_store(p->builder, build(p, LLVMGetInitializer(constant)), value,
                       LLVMGetAlignment(constant));
    return value;
}

static void place_in_function(struct placement *p, LLVMValueRef function)
{
    LLVMValueRef start = wc_skip_allocas(wc_first_instruction(function));
    g_auto(LLVMBuilderRef) builder = wc_builder_before(start);
    g_autoptr(GHashTable) built = g_hash_table_new(NULL, NULL);
    p->builder = builder;
    p->built = built;
    for (LLVMValueRef user = start; user; user = wc_next_instruction(user))
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (g_hash_table_contains(p->tainted, LLVMGetOperand(user, i)))
                LLVMSetOperand(user, i, build(p, LLVMGetOperand(user, i)));
    p->builder = NULL;
    p->built = NULL;
}

void wc_compute_addresses(LLVMModuleRef module, bool (*is_placed)(LLVMValueRef variable),
                          wc_shared_placer *place, void *data)
{
    g_autoptr(GHashTable) tainted = g_hash_table_new(NULL, NULL);
    struct placement placement = {
        .is_placed = is_placed, .place = place, .data = data, .tainted = tainted};
    WC_EACH_GLOBAL(global, module)
        if (is_placed(global))
            taint(tainted, global);
    if (!g_hash_table_size(tainted))
        return;
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function))
            place_in_function(&placement, function);
    WC_EACH_GLOBAL(table, module)
        if (!is_placed(table) && g_hash_table_contains(tainted, table)) {
            LLVMReplaceAllUsesWith(table, LLVMGetPoison(LLVMTypeOf(table)));
            LLVMDeleteGlobal(table);
        }
}

void wc_place_shared(LLVMModuleRef module, wc_shared_placer *place, void *data)
{
    wc_compute_addresses(module, wc_is_shared, place, data);
}

void wc_unfold_shared_tables(LLVMModuleRef module)
{
    wc_place_shared(module, NULL, NULL);
}
