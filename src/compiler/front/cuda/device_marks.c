/* In: the device side of a CUDA file, as clang makes it for NVPTX. Out: the same with generic
 * pointers only, and with the marks that the C front end would have read from annotations. */
#include "compiler/front/cuda/steps.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum { GLOBAL_SPACE = 1, SHARED_SPACE = 3, CONSTANT_SPACE = 4 };

static unsigned space_of(LLVMValueRef global)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global));
}

static LLVMValueRef make_generic(LLVMValueRef global)
{
    return wc_replace_global(global, LLVMGlobalGetValueType(global), LLVMGetInitializer(global), 0);
}

static LLVMValueRef build_dynamic_shared(LLVMBuilderRef builder, LLVMValueRef variable,
                                         void *unused G_GNUC_UNUSED)
{
    LLVMValueRef call =
        wc_build_named_call(builder, wc_op_name(WC_OP_DYNAMIC_SHARED), wc_pointer_type(), NULL, 0);
    unsigned alignment = wc_dynamic_shared_alignment(LLVMGetGlobalParent(variable));
    wc_add_attribute(wc_callee(call), LLVMAttributeReturnIndex, "align",
                     MAX(alignment, LLVMGetAlignment(variable)));
    return call;
}

/* Every `extern __shared__` array starts at the launch's bytes. */
static void place_extern_shared(LLVMModuleRef module)
{
    WC_EACH_GLOBAL(global, module)
        if (space_of(global) == SHARED_SPACE && LLVMIsDeclaration(global))
            LLVMSetSection(make_generic(global), WC_SECTION_SHARED);
    wc_place_shared(module, build_dynamic_shared, NULL);
}

/* A texture or surface reference is a variable that holds a handle, which binding writes. */
static void load_references(LLVMModuleRef module)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, "llvm.nvvm.texsurf.handle.internal.p1");
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        LLVMValueRef reference = LLVMGetOperand(call, 0);
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        LLVMSetAlignment(reference, sizeof(uint64_t));
        LLVMValueRef generic = LLVMConstAddrSpaceCast(reference, wc_pointer_type());
        wc_replace(call, wc_build_load(builder, LLVMTypeOf(call), generic, sizeof(uint64_t)));
    }
}

/* What several files may define, or what only this file's kernels may use. */
static void localise(const wc_source *source, LLVMValueRef global)
{
    if (!LLVMIsDeclaration(global) &&
        (!source->options->is_relocatable || LLVMGetLinkage(global) != LLVMExternalLinkage))
        wc_make_local(global);
}

/* clang calls a __constant__ variable constant even though the host may write it. A constant that
 * the host cannot name is only a table. */
static void mark_variable(wc_source *source, LLVMValueRef global)
{
    const unsigned space = space_of(global);
    const bool is_table = LLVMIsGlobalConstant(global) && !LLVMIsExternallyInitialized(global) &&
                          !LLVMIsDeclaration(global);
    global = make_generic(global);
    localise(source, global);
    if (is_table)
        return;
    LLVMSetGlobalConstant(global, false);
    struct wc_mark *mark = wc_mark_named(source, wc_name(global));
    mark->kind = space == SHARED_SPACE     ? WC_MARK_SHARED
                 : space == CONSTANT_SPACE ? WC_MARK_CONSTANT
                                           : WC_MARK_DEVICE;
    mark->location = wc_location_of(global);
}

static struct wc_parameter describe_parameter(LLVMValueRef kernel, unsigned index)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMTypeRef in_memory = wc_byval_type(kernel, index);
    LLVMTypeRef type = in_memory ? in_memory : LLVMTypeOf(LLVMGetParam(kernel, index));
    LLVMAttributeRef stated = in_memory ? wc_attribute(kernel, index + 1, "align") : NULL;
    struct wc_parameter parameter = {.name = g_intern_string(wc_name(LLVMGetParam(kernel, index))),
                                     .type = "struct",
                                     .kind = WC_PARAMETER_BYTES,
                                     .size_bytes = LLVMABISizeOfType(layout, type),
                                     .alignment = stated ? LLVMGetEnumAttributeValue(stated)
                                                         : LLVMABIAlignmentOfType(layout, type)};
    if (in_memory)
        return parameter;
    g_autofree char *integer = g_strdup_printf("int%u_t", 8 * parameter.size_bytes);
    if (wc_is_kind(type, LLVMPointerTypeKind)) {
        parameter.kind = WC_PARAMETER_POINTER;
        parameter.type = "void *";
    } else if (wc_is_kind(type, LLVMFloatTypeKind) || wc_is_kind(type, LLVMDoubleTypeKind)) {
        parameter.kind = WC_PARAMETER_FLOAT;
        parameter.type = parameter.size_bytes == sizeof(float) ? "float" : "double";
    } else if (wc_int_bits(type) && wc_int_bits(type) <= 64) {
        parameter.kind = WC_PARAMETER_SIGNED;
        parameter.type = g_intern_string(integer);
    }
    return parameter;
}

static uint64_t number_in_attribute(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, WC_FUNCTION_INDEX, key, strlen(key));
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    g_autofree char *copy = g_strndup(text, length);
    return g_ascii_strtoull(copy, NULL, 10);
}

/* Programs, CUB among them, fill a local array through a pointer to float4 or the like, and nvcc
 * aligns it for that. The host's ABI gives C's arrays the same. */
static void align_local_arrays(LLVMValueRef function)
{
    enum { VECTOR_BYTES = 16 };
    WC_EACH_INSTRUCTION(local, function)
        if (LLVMIsAAllocaInst(local) &&
            wc_is_kind(LLVMGetAllocatedType(local), LLVMArrayTypeKind) &&
            wc_size_bytes(LLVMGetGlobalParent(function), LLVMGetAllocatedType(local)) >=
                VECTOR_BYTES)
            LLVMSetAlignment(local, MAX(LLVMGetAlignment(local), VECTOR_BYTES));
}

static void mark_function(wc_source *source, LLVMValueRef function)
{
    const bool is_kernel = LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
    /* A launch names a kernel by its stub, so no other file needs its name. */
    if (is_kernel && !LLVMIsDeclaration(function))
        wc_make_local(function);
    localise(source, function);
    align_local_arrays(function);
    if (LLVMIsDeclaration(function) || (!is_kernel && wc_is_local(function)))
        return;
    struct wc_mark *mark = wc_mark_named(source, wc_name(function));
    mark->kind = is_kernel ? WC_MARK_KERNEL : WC_MARK_DEVICE;
    mark->location = wc_location_of(function);
    mark->bounds[0] = MIN(number_in_attribute(function, "nvvm.maxntid"), WC_MAX_BLOCK_THREADS);
    mark->bounds[1] = number_in_attribute(function, "nvvm.minctasm");
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
}

/* The IR's arguments are the declared parameters, one for one. */
static wc_status describe_parameters(const wc_source *source, struct wc_mark *mark)
{
    LLVMValueRef function = LLVMGetNamedFunction(source->host, mark->ir_name);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        struct wc_parameter parameter = describe_parameter(function, i);
        struct wc_piece piece = {.parameter = i};
        g_array_append_val(mark->kernel->parameters, parameter);
        g_array_append_val(mark->pieces, piece);
    }
    mark->kernel->name = wc_source_name(function);
    return wc_lay_out_parameters(mark);
}

wc_status wc_read_cuda_marks(wc_source *source)
{
    LLVMModuleRef module = source->host;
    WC_EACH_GLOBAL(global, module)
        if (LLVMGetLinkage(global) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(global);
    place_extern_shared(module);
    load_references(module);
    WC_EACH_GLOBAL(global, module)
        if (space_of(global))
            mark_variable(source, global);
        else
            localise(source, global);
    WC_EACH_FUNCTION(function, module)
        mark_function(source, function);
    WC_TRY(wc_reach_managed_on_device(source));
    wc_list_definitions(source);

    wc_status status = WC_OK;
    WC_EACH_ITEM(struct wc_mark *, mark, source->kernels)
        status |= describe_parameters(source, mark);
    return status;
}
