/* In: the host's IR. Out: the same, but each kernel's body hands its arguments to the runtime, and
 * a constructor registers the file's `struct wc_unit` (see abi/unit.h). */
#include "abi/unit.h"
#include "compiler/front/c/steps.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"

/* Those up to 100 are the implementation's, so the program's own constructors may launch. */
enum { REGISTRATION_PRIORITY = 90 };

static void make_stub(LLVMValueRef function, const struct wc_mark *mark, LLVMValueRef unit,
                      unsigned index)
{
    LLVMLinkage linkage = LLVMGetLinkage(function);
    wc_make_declaration(function);
    LLVMSetLinkage(function, linkage);
    wc_remove_attribute(function, WC_FUNCTION_INDEX, "memory");
    wc_remove_attribute(function, WC_FUNCTION_INDEX, "noreturn");
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    wc_build_named_call(
        builder, "warpc_launch_submit_", wc_void_type(),
        WC_VALUES(unit, wc_int(32, index), wc_build_packed_arguments(builder, function, mark)));
    LLVMBuildRetVoid(builder);
}

static void append_to_list(LLVMModuleRef module, const char *name, const char *section,
                           LLVMValueRef item)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    LLVMValueRef old = LLVMGetNamedGlobal(module, name);
    if (old) {
        for (int i = 0; i < LLVMGetNumOperands(LLVMGetInitializer(old)); i++)
            g_ptr_array_add(items, LLVMGetOperand(LLVMGetInitializer(old), i));
        LLVMDeleteGlobal(old);
    }
    g_ptr_array_add(items, item);
    LLVMValueRef list = wc_add_array(module, name, LLVMTypeOf(item), items);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
    LLVMSetGlobalConstant(list, false);
    LLVMSetSection(list, section);
}

static void call_from_list(LLVMValueRef unit, const char *list, const char *callee)
{
    LLVMModuleRef module = LLVMGetGlobalParent(unit);
    LLVMValueRef function =
        LLVMAddFunction(module, "warpc.register", LLVMFunctionType(wc_void_type(), NULL, 0, false));
    wc_make_local(function);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    wc_build_named_call(builder, callee, wc_void_type(), WC_VALUES(unit));
    LLVMBuildRetVoid(builder);
    append_to_list(module, list, "",
                   wc_struct(WC_VALUES(wc_int(32, REGISTRATION_PRIORITY), function,
                                       LLVMConstNull(wc_pointer_type()))));
}

/* A pointer just past a variable's end is translated too, so no other shadow may start there. */
static LLVMValueRef pad(LLVMValueRef shadow)
{
    LLVMValueRef value = wc_struct(WC_VALUES(LLVMGetInitializer(shadow), wc_int(8, 0)));
    if (!LLVMGetAlignment(shadow))
        LLVMSetAlignment(shadow, LLVMPreferredAlignmentOfGlobal(
                                     LLVMGetModuleDataLayout(LLVMGetGlobalParent(shadow)), shadow));
    return wc_place_if_large(wc_replace_global(shadow, LLVMTypeOf(value), value, 0));
}

static LLVMValueRef describe_unit(const wc_source *source, const GPtrArray *stubs,
                                  const GPtrArray *variables)
{
    LLVMModuleRef host = source->host;
    LLVMTypeRef pointer = wc_pointer_type();
    g_autoptr(GPtrArray) shadows = g_ptr_array_new();
    WC_EACH_ITEM(LLVMValueRef, shadow, variables) {
        /* The host has more of a texture reference than the device has. */
        const struct wc_variable *variable = source->program->variables->pdata[shadow_index];
        uint64_t size_bytes =
            MIN(wc_size_bytes(host, LLVMGlobalGetValueType(shadow)), variable->size_bytes);
        g_ptr_array_add(shadows, wc_struct(WC_VALUES(pad(shadow), wc_int(64, size_bytes))));
    }

    uint64_t id = g_array_index(source->program->units, struct wc_manifest_unit, 0).id;
    g_autofree char *code_name = wc_code_symbol(id);
    LLVMValueRef code = LLVMAddGlobal(host, wc_int_type(8), code_name);
    LLVMSetVisibility(code, LLVMHiddenVisibility);
    LLVMTypeRef shadow_type =
        LLVMStructTypeInContext(wc_context(), WC_TYPES(pointer, wc_int_type(64)), false);
    return wc_struct(WC_VALUES(wc_int(32, WC_UNIT_VERSION), wc_int(32, stubs->len),
                               wc_int(32, shadows->len), wc_int(32, 0), wc_int(64, id), code,
                               wc_add_array(host, "warpc.stubs", pointer, stubs),
                               wc_add_array(host, "warpc.shadows", shadow_type, shadows),
                               LLVMConstNull(wc_bytes_type(sizeof((struct wc_unit){0}.runtime)))));
}

void wc_keep_imports(LLVMModuleRef host, const GPtrArray *imports)
{
    if (imports->len)
        append_to_list(host, "llvm.compiler.used", "llvm.metadata",
                       wc_add_array(host, "warpc.imports", wc_pointer_type(), imports));
}

/* With the kernels' bodies gone, nothing else would make the linker look in an archive for the
 * files whose device code they use. */
static void refer_to_imports(const wc_source *source)
{
    g_autoptr(GPtrArray) imports = g_ptr_array_new();
    WC_EACH_FUNCTION(function, source->host)
        if (wc_mark_of(source, function) == WC_MARK_DEVICE && LLVMIsDeclaration(function))
            g_ptr_array_add(imports, function);
    WC_EACH_GLOBAL(global, source->host)
        if (wc_mark_of(source, global) && LLVMIsDeclaration(global))
            g_ptr_array_add(imports, global);
    wc_keep_imports(source->host, imports);
}

LLVMValueRef wc_register_unit(const wc_source *source, const GPtrArray *stubs,
                              const GPtrArray *shadows)
{
    LLVMValueRef unit =
        wc_add_constant(source->host, "warpc.unit", describe_unit(source, stubs, shadows));
    LLVMSetGlobalConstant(unit, false);
    call_from_list(unit, "llvm.global_ctors", "warpc_register_unit_");
    call_from_list(unit, "llvm.global_dtors", "warpc_unregister_unit_");
    return unit;
}

void wc_make_stubs(wc_source *source)
{
    g_autoptr(GPtrArray) stubs = g_ptr_array_new(), shadows = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_mark *, mark, source->kernels)
        g_ptr_array_add(stubs, LLVMGetNamedFunction(source->host, mark->ir_name));
    WC_EACH_ITEM(struct wc_mark *, mark, source->variables)
        g_ptr_array_add(shadows, LLVMGetNamedGlobal(source->host, mark->ir_name));
    LLVMValueRef unit = wc_register_unit(source, stubs, shadows);
    WC_EACH_ITEM(struct wc_mark *, mark, source->kernels)
        make_stub(stubs->pdata[mark_index], mark, unit, mark_index);
    refer_to_imports(source);
    /* Even at -O0, so that what only kernels use costs the host nothing. */
    wc_optimise(source->host, NULL, "globaldce");
}
