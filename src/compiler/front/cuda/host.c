/* In: the host's side of a CUDA file, whose constructor registers each kernel's stub and each
 * variable's shadow with NVIDIA's runtime. Out: an object that registers them as a unit. */
#include "compiler/front/cuda/steps.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

/* Each of clang's calls takes a handle, the host's address and the name in the device's IR. */
static void read_registrations(LLVMModuleRef host, const char *callee, GHashTable *addresses)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(host, callee);
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        g_hash_table_insert(addresses, (char *)wc_constant_text(LLVMGetOperand(call, 2)),
                            LLVMGetOperand(call, 1));
}

/* With its body empty, all that it referred to goes. */
static void drop_constructor(LLVMModuleRef host)
{
    LLVMValueRef constructor = LLVMGetNamedFunction(host, "__cuda_module_ctor");
    if (!constructor)
        return;
    wc_make_declaration(constructor);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(constructor, ""));
    LLVMBuildRetVoid(builder);
    wc_make_local(constructor);
}

/* For what only the device's side has, such as a function's static variable. */
static LLVMValueRef add_stand_in(LLVMModuleRef host, uint64_t size_bytes)
{
    LLVMValueRef stand_in =
        wc_add_constant(host, "warpc.stand.in", LLVMConstNull(wc_bytes_type(size_bytes)));
    LLVMSetGlobalConstant(stand_in, false);
    LLVMSetUnnamedAddress(stand_in, LLVMNoUnnamedAddr);
    return stand_in;
}

static void register_unit(const wc_source *source, GHashTable *addresses)
{
    g_autoptr(GPtrArray) stubs = g_ptr_array_new(), shadows = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_mark *, mark, source->kernels) {
        LLVMValueRef stub = g_hash_table_lookup(addresses, mark->ir_name);
        g_ptr_array_add(stubs, stub ? stub : add_stand_in(source->host, 1));
    }
    WC_EACH_ITEM(struct wc_mark *, mark, source->variables) {
        const struct wc_variable *variable = source->program->variables->pdata[mark_index];
        LLVMValueRef shadow = g_hash_table_lookup(addresses, mark->ir_name);
        LLVMValueRef on_device = LLVMGetNamedGlobal(source->program->module, variable->symbol);
        if (!shadow) {
            shadow = add_stand_in(source->host, variable->size_bytes);
            wc_rename(shadow, "%s", variable->symbol);
        }
        /* Other files' host code may name what their device code may. */
        if (LLVMGetVisibility(on_device) != LLVMHiddenVisibility)
            LLVMSetLinkage(shadow, LLVMExternalLinkage);
        g_ptr_array_add(shadows, shadow);
    }
    wc_register_unit(source, stubs, shadows);
}

/* The host's linker takes a member of an archive only for a symbol that it lacks, and the host's
 * side has none for a __device__ function. So a file that defines one gets a symbol of that name,
 * as a C file does, and the files that call it refer to that. */
static void show_device_links(const wc_source *source)
{
    LLVMModuleRef host = source->host;
    g_autoptr(GPtrArray) imports = g_ptr_array_new();
    g_autoptr(GPtrArray) wanted = wc_globals_where(source->program, wc_is_import);
    WC_EACH_ITEM(LLVMValueRef, import, wanted) {
        LLVMValueRef own = LLVMGetNamedFunction(host, wc_name(import));
        if (!own)
            own = LLVMGetNamedGlobal(host, wc_name(import));
        g_ptr_array_add(imports, own ? own : LLVMAddGlobal(host, wc_int_type(8), wc_name(import)));
    }
    wc_keep_imports(host, imports);

    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(wc_context()), NULL, 0, false);
    WC_EACH_FUNCTION(function, source->program->module) {
        if (!wc_is_export(function) || LLVMGetNamedFunction(host, wc_name(function)))
            continue;
        LLVMSetLinkage(LLVMAddFunction(host, wc_name(function), type), LLVMWeakAnyLinkage);
        wc_define_as_trap(host, wc_name(function));
    }
}

wc_status wc_compile_cuda_host(wc_source *source, const char *output)
{
    LLVMDisposeModule(g_steal_pointer(&source->host));
    WC_TRY(wc_read_cuda_ir(source, WC_FOR_HOST));
    g_autoptr(GHashTable) addresses = g_hash_table_new(g_str_hash, g_str_equal);
    read_registrations(source->host, "__cudaRegisterFunction", addresses);
    read_registrations(source->host, "__cudaRegisterVar", addresses);
    read_registrations(source->host, "__cudaRegisterTexture", addresses);
    read_registrations(source->host, "__cudaRegisterSurface", addresses);
    drop_constructor(source->host);
    WC_TRY(wc_reach_managed_on_host(source->host));
    if (wc_has_device_code(source))
        register_unit(source, addresses);
    if (source->options->is_relocatable)
        show_device_links(source);
    wc_optimise(source->host, NULL, "globaldce");
    wc_guard_half_conversions(source->host);
    return wc_verify(source->host, "host") || wc_compile_host_ir(source, output);
}
