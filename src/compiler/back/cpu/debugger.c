/* Out: IR whose variables stay in memory, and whose functions have debug variables for what has no
 * fixed address: shared memory, and the ids of the thread and its block. */
#include "compiler/back/cpu/debugger.h"

#include "compiler/ir/diagnostic.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum { DW_OP_DEREF = 0x06, DW_ATE_UNSIGNED = 0x08 };
/* Operands of a global variable's node, for which LLVM-C has no accessors. */
enum { VARIABLE_TYPE_OPERAND = 3, VARIABLE_DISPLAY_NAME_OPERAND = 4 };

struct prologue {
    LLVMBuilderRef builder;
    LLVMDIBuilderRef debug;
    LLVMMetadataRef scope;
};

static bool has_foreign_code(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        if (wc_op_of(function) == WC_OP_ASSEMBLY ||
            g_str_has_prefix(wc_name(function), WC_HOST_PREFIX))
            return true;
    WC_EACH_GLOBAL(global, module)
        if (g_str_has_prefix(wc_name(global), WC_HOST_PREFIX))
            return true;
    return false;
}

/* wc_specialise() puts variables in registers, which only some tests of the target need. */
static void specialise_gently(struct wc_compilation *compilation)
{
    LLVMModuleRef module = LLVMCloneModule(compilation->program->module);
    wc_fold_op(module, WC_OP_TARGET, WARPC_TARGET_CPU);
    wc_fold_op(module, WC_OP_ARCH, 0);
    wc_find_constant_addresses(module);
    wc_optimise(module, NULL, "function(lower-constant-intrinsics),ipsccp<no-func-spec>,globaldce");
    LLVMModuleRef unused = module;
    if (!has_foreign_code(module)) {
        unused = compilation->module;
        compilation->module = module;
    }
    LLVMDisposeModule(unused);
}

/* Keeps the value in the frame. With `is_address`, the variable is what it points to. */
static void declare(const struct prologue *p, const char *name, LLVMMetadataRef type,
                    LLVMValueRef value, bool is_address)
{
    LLVMValueRef slot = wc_build_alloca(p->builder, LLVMTypeOf(value), sizeof(void *));
    unsigned line = LLVMDISubprogramGetLine(p->scope);
    LLVMDIBuilderInsertDeclareRecordBefore(
        p->debug, slot,
        LLVMDIBuilderCreateAutoVariable(p->debug, p->scope, name, strlen(name),
                                        LLVMDIScopeGetFile(p->scope), line, type, false,
                                        LLVMDIFlagZero, 0),
        LLVMDIBuilderCreateExpression(p->debug, (uint64_t[]){DW_OP_DEREF}, is_address),
        LLVMDIBuilderCreateDebugLocation(wc_context(), line, 0, p->scope, NULL),
        wc_build_store(p->builder, value, slot, sizeof(void *)));
}

static void declare_id(const struct prologue *p, const char *name, enum wc_op op)
{
    enum { DIMENSIONS = 3, BITS = 32 };
    LLVMValueRef id = LLVMGetPoison(LLVMArrayType2(wc_int_type(BITS), DIMENSIONS));
    for (unsigned d = 0; d < DIMENSIONS; d++)
        id = LLVMBuildInsertValue(p->builder, id,
                                  wc_build_named_call(p->builder, wc_op_name(op), wc_int_type(BITS),
                                                      WC_VALUES(wc_int(BITS, d))),
                                  d, "");
    static const char element[] = "unsigned int";
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(p->debug, 0, DIMENSIONS);
    LLVMMetadataRef type = LLVMDIBuilderCreateArrayType(
        p->debug, (uint64_t)DIMENSIONS * BITS, 0,
        LLVMDIBuilderCreateBasicType(p->debug, element, strlen(element), BITS, DW_ATE_UNSIGNED,
                                     LLVMDIFlagZero),
        &range, 1);
    declare(p, name, type, id, false);
}

/* The node that describes a global variable, or NULL. */
static LLVMValueRef description_of(LLVMValueRef global)
{
    LLVMMetadataRef variable = NULL;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == wc_metadata_kind("dbg"))
            variable = LLVMDIGlobalVariableExpressionGetVariable(
                LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return variable ? LLVMMetadataAsValue(wc_context(), variable) : NULL;
}

static void declare_shared(const struct prologue *p, LLVMValueRef global)
{
    LLVMValueRef description = description_of(global);
    if (description)
        declare(p, wc_source_name(global),
                LLVMValueAsMetadata(LLVMGetOperand(description, VARIABLE_TYPE_OPERAND)), global,
                true);
}

static void add_prologue(LLVMValueRef function, LLVMDIBuilderRef debug, wc_graph *graph)
{
    LLVMValueRef start = wc_skip_allocas(wc_first_instruction(function));
    g_auto(LLVMBuilderRef) builder = wc_builder_before(start);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    const struct prologue p = {builder, debug, LLVMGetSubprogram(function)};
    declare_id(&p, "warpc_thread_id", WC_OP_THREAD_ID);
    declare_id(&p, "warpc_block_id", WC_OP_BLOCK_ID);
    g_autoptr(wc_reach) reach = wc_reach_from(graph, &function, 1);
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals) {
        const struct wc_reference *how = g_hash_table_lookup(reach->how, global);
        if (wc_is_shared(global) && how->from == function)
            declare_shared(&p, global);
    }
}

void wc_prepare_for_debugger(struct wc_compilation *compilation)
{
    specialise_gently(compilation);
    LLVMModuleRef module = compilation->module;
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    LLVMDIBuilderRef debug = LLVMCreateDIBuilder(module);
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && !wc_is_kernel(function) && LLVMGetSubprogram(function))
            add_prologue(function, debug, graph);
    LLVMDisposeDIBuilder(debug);

    /* The old description has no place, and would hide the new one. */
    LLVMMetadataRef new_name = LLVMMDStringInContext2(wc_context(), "", 0);
    WC_EACH_GLOBAL(global, module)
        if (wc_is_shared(global) && description_of(global))
            LLVMReplaceMDNodeOperandWith(description_of(global), VARIABLE_DISPLAY_NAME_OPERAND,
                                         new_name);
}
