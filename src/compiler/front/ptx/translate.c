/* A module's variables and functions, and the order of the steps. */
#include "compiler/front/ptx/translate.h"

#include "compiler/front/ptx/bases.h"
#include "compiler/front/ptx/units.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum { POINTER_BYTES = 8, RESERVED_SHARED_BYTES = 1024 };

static LLVMModuleRef new_module(const char *path)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(path, wc_context());
    LLVMSetTarget(module, WC_HOST_TRIPLE);
    LLVMSetDataLayout(module, WC_HOST_DATA_LAYOUT);
    return module;
}

static bool is_passed_directly(const struct ptx_symbol *parameter)
{
    return !parameter->is_array && parameter->alignment == parameter->size_bytes;
}

static LLVMValueRef declare_kernel(LLVMModuleRef module, const struct ptx_symbol *symbol)
{
    const GPtrArray *parameters = symbol->function->parameters;
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, parameters->len);
    WC_EACH_ITEM(struct ptx_symbol *, parameter, parameters)
        types[parameter_index] = is_passed_directly(parameter)
                                     ? wc_int_type(ptx_bits(parameter->type))
                                     : wc_pointer_type();
    LLVMValueRef kernel = LLVMAddFunction(
        module, symbol->name, LLVMFunctionType(wc_void_type(), types, parameters->len, false));
    wc_set_text_attribute(kernel, WC_KERNEL_ATTRIBUTE, "");
    WC_EACH_ITEM(struct ptx_symbol *, parameter, parameters) {
        unsigned index = parameter_index + 1;
        wc_add_attribute(kernel, index, "noundef", 0);
        if (is_passed_directly(parameter))
            continue;
        wc_add_type_attribute(kernel, index, "byval", wc_bytes_type(parameter->size_bytes));
        wc_add_attribute(kernel, index, "align", parameter->alignment);
        wc_add_attribute(kernel, index, "noalias", 0);
        wc_add_attribute(kernel, index, "readonly", 0);
    }
    return kernel;
}

static void define_builtin(LLVMValueRef function, const struct ptx_symbol *symbol)
{
    const struct ptx_function *declared = symbol->function;
    g_autofree LLVMValueRef *parameters = g_new(LLVMValueRef, LLVMCountParams(function));
    LLVMGetParams(function, parameters);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    g_autofree char *name = g_strconcat(PTX_LIBRARY_PREFIX, symbol->name, NULL);
    LLVMValueRef value =
        wc_build_named_call(builder, name, wc_int_type(64), parameters + declared->result_count,
                            declared->builtin_parameters);
    if (declared->result_count) {
        const struct ptx_symbol *result = declared->parameters->pdata[0];
        value = LLVMBuildTruncOrBitCast(builder, value, wc_int_type(8 * result->size_bytes), "");
        wc_build_store(builder, value, parameters[0], 1);
    }
    LLVMBuildRet(builder, wc_int(1, false));
    wc_add_attribute(function, WC_FUNCTION_INDEX, "alwaysinline", 0);
}

static LLVMValueRef declare_function(LLVMModuleRef module, const struct ptx_symbol *symbol)
{
    g_autofree char *name = g_strconcat(symbol->name, ".func", NULL);
    LLVMValueRef function =
        LLVMAddFunction(module, name, wc_ptx_function_type(symbol->function->parameters->len));
    wc_make_local(function);
    return function;
}

static void add_bytes(GPtrArray *fields, const GArray *bytes, uint64_t from, uint64_t to)
{
    uint64_t given = CLAMP(bytes->len, from, to);
    if (given > from)
        g_ptr_array_add(fields, LLVMConstStringInContext2(wc_context(), bytes->data + from,
                                                          given - from, true));
    if (to > given)
        g_ptr_array_add(fields, LLVMConstNull(wc_bytes_type(to - given)));
}

/* With no `globals`, addresses are null: that is enough to learn the type. */
static LLVMValueRef first_value(const struct ptx_symbol *variable, GHashTable *globals)
{
    LLVMTypeRef plain = wc_bytes_type(variable->size_bytes);
    if (!variable->value)
        return variable->space == PTX_SPACE_SHARED ? LLVMGetUndef(plain) : LLVMConstNull(plain);
    const GArray *relocations = variable->value->relocations;
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    uint64_t end = 0;
    for (guint i = 0; i < relocations->len; i++) {
        struct ptx_relocation address = g_array_index(relocations, struct ptx_relocation, i);
        add_bytes(fields, variable->value->bytes, end, address.offset_bytes);
        g_ptr_array_add(fields, globals
                                    ? LLVMConstGEP2(wc_int_type(8),
                                                    g_hash_table_lookup(globals, address.target),
                                                    WC_VALUES(wc_int(64, address.addend)))
                                    : LLVMConstNull(wc_pointer_type()));
        end = address.offset_bytes + POINTER_BYTES;
    }
    add_bytes(fields, variable->value->bytes, end, variable->size_bytes);
    return fields->len == 1 ? fields->pdata[0]
                            : LLVMConstStructInContext(wc_context(), (LLVMValueRef *)fields->pdata,
                                                       fields->len, true);
}

static void declare_pointer_to(LLVMValueRef managed, const char *name)
{
    g_autofree char *own_name = g_strconcat(name, PTX_MANAGED_POINTER_SUFFIX, NULL);
    LLVMValueRef pointer = LLVMAddGlobal(LLVMGetGlobalParent(managed), wc_pointer_type(), own_name);
    LLVMSetInitializer(pointer, managed);
    LLVMSetAlignment(pointer, POINTER_BYTES);
    LLVMSetSection(pointer, WC_SECTION_DEVICE);
    LLVMSetVisibility(pointer, LLVMHiddenVisibility);
    LLVMSetExternallyInitialized(pointer, true);
}

static LLVMValueRef declare_variable(LLVMModuleRef module, const struct ptx_symbol *symbol,
                                     const char *path)
{
    /* Variables of different functions may have one name, and LLVM then numbers them. */
    LLVMValueRef variable =
        LLVMAddGlobal(module, LLVMTypeOf(first_value(symbol, NULL)), symbol->name);
    LLVMSetAlignment(variable, symbol->alignment);
    wc_set_location(variable,
                    (struct wc_location){path, symbol->position.line, symbol->position.column});
    if (symbol->space == PTX_SPACE_SHARED) {
        LLVMSetSection(variable, WC_SECTION_SHARED);
        /* Before its first store it holds some value, which `undef` would not. */
        LLVMSetExternallyInitialized(variable, true);
        wc_make_local(variable);
    } else if (wc_ptx_is_literal(symbol)) {
        LLVMSetGlobalConstant(variable, true);
        wc_make_local(variable);
    } else {
        LLVMSetSection(variable,
                       symbol->space == PTX_SPACE_CONST ? WC_SECTION_CONSTANT : WC_SECTION_DEVICE);
        LLVMSetVisibility(variable, LLVMHiddenVisibility);
        LLVMSetExternallyInitialized(variable, true);
    }
    if (symbol->is_managed)
        declare_pointer_to(variable, symbol->name);
    return variable;
}

/* All of a module's .extern .shared arrays are the dynamic shared memory. */
static void align_dynamic_shared(LLVMModuleRef module, const GPtrArray *reached)
{
    unsigned alignment = 1;
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached)
        if (symbol->space == PTX_SPACE_SHARED && !symbol->is_defined)
            alignment = MAX(alignment, symbol->alignment);
    LLVMValueRef operation = LLVMGetNamedFunction(module, wc_op_name(WC_OP_DYNAMIC_SHARED));
    if (operation)
        wc_add_attribute(operation, LLVMAttributeReturnIndex, "align", alignment);
}

/* Whether a kernel accesses shared memory, but names no variable there. */
static bool numbers_shared_memory(struct ptx_symbol *kernel)
{
    bool accesses = false;
    g_autoptr(GPtrArray) reached = wc_ptx_reach(&kernel, 1);
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached) {
        if (symbol->space == PTX_SPACE_SHARED)
            return false;
        if (symbol->function && symbol->is_defined)
            WC_EACH_ITEM(struct ptx_statement *, statement, symbol->function->statements)
                accesses |= statement->opcode && PTX_HAS(statement->opcode->modifiers, SHARED);
    }
    return accesses;
}

/* A GPU of our compute capability has no variable at the lowest shared addresses. A loop that steps
 * a pointer down through an array needs that, since it ends by comparing the address before it. */
static uint32_t first_shared_address(const GPtrArray *reached)
{
    uint32_t address = RESERVED_SHARED_BYTES;
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached)
        if (symbol->space == PTX_SPACE_SHARED)
            address = MAX(address, symbol->alignment);
        else if (symbol->function && symbol->function->is_kernel && numbers_shared_memory(symbol))
            return 0;
    return address;
}

/* Local memory that was never written holds some value, where LLVM's would hold `undef`. */
static void freeze_local_loads(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(load, function) {
        LLVMValueRef object =
            LLVMIsALoadInst(load) ? wc_base_object(LLVMGetOperand(load, 0)) : NULL;
        if ((!LLVMIsAAllocaInst(object) && !LLVMIsAArgument(object)) ||
            wc_ptx_is_kernel_parameter(object) || !wc_int_bits(LLVMTypeOf(load)))
            continue;
        g_auto(LLVMBuilderRef) builder = wc_builder_before(LLVMGetNextInstruction(load));
        LLVMValueRef frozen = LLVMBuildFreeze(builder, load, "");
        LLVMReplaceAllUsesWith(load, frozen);
        LLVMSetOperand(frozen, 0, load);
    }
}

static void translate_globals(struct ptx_translator *t, const GPtrArray *reached, const char *path)
{
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached)
        t->asks_spaces |= symbol->function && symbol->function->asks_spaces;
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached)
        if (symbol->function)
            g_hash_table_insert(t->globals, symbol,
                                (symbol->function->is_kernel ? declare_kernel : declare_function)(
                                    t->module, symbol));
        else if (symbol->is_defined)
            g_hash_table_insert(t->globals, symbol, declare_variable(t->module, symbol, path));
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached)
        if (symbol->is_defined && symbol->function)
            wc_ptx_translate_body(t, symbol);
        else if (symbol->function)
            define_builtin(g_hash_table_lookup(t->globals, symbol), symbol);
        else if (symbol->is_defined)
            LLVMSetInitializer(g_hash_table_lookup(t->globals, symbol),
                               first_value(symbol, t->globals));
    align_dynamic_shared(t->module, reached);
}

wc_status wc_ptx_translate(const GPtrArray *symbols, const char *path, const ptx_module *checked,
                           LLVMModuleRef *module)
{
    g_autoptr(GHashTable) globals = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = wc_ptx_reach((struct ptx_symbol **)symbols->pdata, symbols->len);
    struct ptx_translator translator = {
        NULL,  *module = new_module(path),   new_module(path), globals,
        false, first_shared_address(reached)};
    wc_record_meaning(*module, (struct wc_meaning){.is_from_ptx = true, .lanes = 32});
    if (checked)
        translator.lines = wc_ptx_begin_lines(*module, checked, path);
    translate_globals(&translator, reached, path);
    wc_ptx_end_lines(translator.lines);
    WC_TRY(wc_ptx_inline_opcodes(*module, translator.opcodes, checked != NULL));
    wc_ptx_recover_variables(*module, checked != NULL);
    wc_ptx_keep_nulls(*module);
    WC_EACH_FUNCTION(function, *module)
        freeze_local_loads(function);
    wc_optimise(*module, NULL, "function(adce,sroa,early-cse)");
    wc_ptx_find_polls(*module);
    WC_EACH_ITEM(struct ptx_symbol *, symbol, symbols)
        if (symbol->function)
            wc_ptx_recover_pointer_parameters(g_hash_table_lookup(globals, symbol));
    WC_TRY(wc_link_device_library(*module, "ptx"));
    wc_reset_attributes(*module);
    wc_optimise(*module, NULL, "always-inline,function(adce,sroa,early-cse,adce)");
    WC_EACH_FUNCTION(function, *module)
        wc_keep_in_step(function);
    wc_optimise(*module, NULL, "function(simplifycfg),globaldce");
    WC_EACH_FUNCTION(function, *module) {
        wc_drop_step_marks(function);
        wc_ptx_merge_duplicates(function);
        /* The checker runs on the reference tier, and its reports name each barrier. */
        if (!checked)
            wc_ptx_merge_barriers(function);
    }
    return wc_verify(*module, "device");
}
