/* A kernel's parameters travel as a C struct of them, but the host's ABI has split some, merged
 * others into integers and passes the rest in memory. The stub packs those pieces, and the kernel's
 * entry takes them out again for the body. */
#include "compiler/front/c/steps.h"
#include "compiler/ir/vocabulary.h"

enum {
    /* ptxas places more strictly aligned parameters differently from chip to chip. */
    MAX_ENTRY_ALIGNMENT = 16,
    /* A piece may be wider than the bytes that it carries. */
    SLACK_BYTES = 16,
};

static struct wc_parameter *parameter_at(const struct wc_kernel *kernel, unsigned index)
{
    return &g_array_index(kernel->parameters, struct wc_parameter, index);
}

wc_status wc_lay_out_parameters(struct wc_mark *mark)
{
    struct wc_kernel *kernel = mark->kernel;
    uint64_t end = 0;
    for (guint i = 0; i < kernel->parameters->len; i++) {
        struct wc_parameter *parameter = parameter_at(kernel, i);
        end = wc_align_up(end, parameter->alignment);
        parameter->offset_bytes = end;
        end += parameter->size_bytes;
        kernel->argument_alignment = MAX(kernel->argument_alignment, parameter->alignment);
    }
    kernel->argument_bytes = end;
    if (end > WC_MAX_ARGUMENT_BYTES)
        return wc_error_at(mark->location,
                           "the parameters of kernel '%s' take %" G_GUINT64_FORMAT
                           " bytes, and the limit is %d",
                           kernel->name, end, WC_MAX_ARGUMENT_BYTES);
    return WC_OK;
}

/* Where clang's prologue stores an argument: the local variable, and the offset in it. */
static LLVMValueRef home_of(LLVMValueRef argument, unsigned *offset_bytes)
{
    LLVMUseRef use = LLVMGetFirstUse(argument);
    LLVMValueRef store = use ? LLVMIsAStoreInst(LLVMGetUser(use)) : NULL;
    *offset_bytes = 0;
    if (!store || LLVMGetOperand(store, 0) != argument)
        return argument;
    LLVMValueRef address = LLVMGetOperand(store, 1);
    /* A piece starts at the first or the second of two registers. */
    if (LLVMIsAGetElementPtrInst(address) &&
        !LLVMIsNull(LLVMGetOperand(address, LLVMGetNumOperands(address) - 1)))
        *offset_bytes = 8;
    return wc_base_object(address);
}

static unsigned skip_empty(const struct wc_kernel *kernel, unsigned index)
{
    while (index < kernel->parameters->len && !parameter_at(kernel, index)->size_bytes)
        index++;
    return index;
}

/* A definition in the style of K&R takes promoted arguments. */
static bool is_promoted(LLVMValueRef argument, const struct wc_parameter *parameter)
{
    LLVMUseRef use = LLVMGetFirstUse(argument);
    return parameter->kind != WC_PARAMETER_BYTES && use &&
           (LLVMIsATruncInst(LLVMGetUser(use)) || LLVMIsAFPTruncInst(LLVMGetUser(use)));
}

static bool has_usual_abi(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
        if (wc_is_kind(type, LLVMPointerTypeKind) && type != wc_pointer_type())
            return false;
    }
    return LLVMGetFunctionCallConv(function) == LLVMCCallConv;
}

wc_status wc_match_parameters(wc_source *source, struct wc_mark *mark)
{
    WC_TRY(wc_lay_out_parameters(mark));
    const struct wc_kernel *kernel = mark->kernel;
    LLVMValueRef function = LLVMGetNamedFunction(source->host, mark->ir_name), previous = NULL;
    if (!has_usual_abi(function))
        return wc_error_at(mark->location,
                           "kernel '%s' cannot have a calling convention or an address space",
                           kernel->name);
    struct wc_piece piece = {0};
    unsigned next = skip_empty(kernel, 0);
    bool matches = true;
    for (unsigned i = 0; matches && i < LLVMCountParams(function); i++) {
        LLVMValueRef home = home_of(LLVMGetParam(function, i), &piece.offset_bytes);
        if (home != previous) {
            piece.parameter = next;
            matches = next < kernel->parameters->len &&
                      !is_promoted(LLVMGetParam(function, i), parameter_at(kernel, next));
            next = skip_empty(kernel, next + 1);
        }
        g_array_append_val(mark->pieces, piece);
        previous = home;
    }
    if (!matches || next < kernel->parameters->len)
        return wc_error_at(mark->location,
                           "kernel '%s' needs a prototype, and data in each parameter",
                           kernel->name);
    return WC_OK;
}

LLVMValueRef wc_build_packed_arguments(LLVMBuilderRef builder, LLVMValueRef stub,
                                       const struct wc_mark *mark)
{
    const struct wc_kernel *kernel = mark->kernel;
    LLVMValueRef buffer =
        wc_build_alloca(builder, wc_bytes_type(kernel->argument_bytes + SLACK_BYTES),
                        MAX(kernel->argument_alignment, 16));
    /* In rising order, so that what a piece spills over is written after it. */
    for (unsigned i = 0; i < mark->pieces->len; i++) {
        struct wc_piece piece = g_array_index(mark->pieces, struct wc_piece, i);
        const struct wc_parameter *parameter = parameter_at(kernel, piece.parameter);
        LLVMValueRef value = LLVMGetParam(stub, i);
        LLVMValueRef slot =
            wc_build_offset(builder, buffer, parameter->offset_bytes + piece.offset_bytes);
        if (wc_int_bits(LLVMTypeOf(value)) == 1)
            value = LLVMBuildZExt(builder, value, wc_int_type(8), "");
        if (wc_byval_type(stub, i))
            LLVMBuildMemCpy(builder, slot, 1, value, 1, wc_int(64, parameter->size_bytes));
        else
            wc_build_store(builder, value, slot, 1);
    }
    return buffer;
}

/* The type with which an entry takes the parameter directly, else NULL. */
static LLVMTypeRef direct_type(const struct wc_parameter *parameter)
{
    if (parameter->alignment != parameter->size_bytes)
        return NULL;
    switch (parameter->kind) {
    case WC_PARAMETER_SIGNED:
    case WC_PARAMETER_UNSIGNED:
        return wc_int_type(parameter->size_bytes * 8);
    case WC_PARAMETER_FLOAT:
        return parameter->size_bytes == 4 ? LLVMFloatTypeInContext(wc_context())
                                          : LLVMDoubleTypeInContext(wc_context());
    case WC_PARAMETER_POINTER:
    case WC_PARAMETER_FUNCTION:
        return wc_pointer_type();
    default:
        return NULL;
    }
}

/* The declared parameters that have bytes, with padding between them where it is not implied. */
static GArray *entry_slots(const struct wc_kernel *kernel, unsigned *slot_of)
{
    GArray *slots = g_array_new(false, false, sizeof(struct wc_parameter));
    uint32_t end = 0;
    for (unsigned i = skip_empty(kernel, 0); i < kernel->parameters->len;
         i = skip_empty(kernel, i + 1)) {
        struct wc_parameter slot = *parameter_at(kernel, i);
        slot.alignment = MIN(slot.alignment, MAX_ENTRY_ALIGNMENT);
        struct wc_parameter padding = {
            .name = "padding", .size_bytes = slot.offset_bytes - end, .alignment = 1};
        if (wc_align_up(end, slot.alignment) != slot.offset_bytes)
            g_array_append_val(slots, padding);
        slot_of[i] = slots->len;
        g_array_append_val(slots, slot);
        end = slot.offset_bytes + slot.size_bytes;
    }
    struct wc_parameter tail = {
        .name = "padding", .size_bytes = kernel->argument_bytes - end, .alignment = 1};
    if (tail.size_bytes)
        g_array_append_val(slots, tail);
    return slots;
}

static LLVMValueRef declare_entry(LLVMModuleRef module, const GArray *slots)
{
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, slots->len);
    for (guint i = 0; i < slots->len; i++) {
        LLVMTypeRef direct = direct_type(&g_array_index(slots, struct wc_parameter, i));
        types[i] = direct ? direct : wc_pointer_type();
    }
    LLVMValueRef entry =
        LLVMAddFunction(module, "", LLVMFunctionType(wc_void_type(), types, slots->len, false));
    wc_set_text_attribute(entry, WC_KERNEL_ATTRIBUTE, "");
    for (guint i = 0; i < slots->len; i++) {
        const struct wc_parameter *slot = &g_array_index(slots, struct wc_parameter, i);
        wc_rename(LLVMGetParam(entry, i), "%s", slot->name);
        wc_add_attribute(entry, i + 1, "noundef", 0);
        if (direct_type(slot))
            continue;
        wc_add_type_attribute(entry, i + 1, "byval", wc_bytes_type(slot->size_bytes));
        wc_add_attribute(entry, i + 1, "align", slot->alignment);
        /* With these two, LLVM reads the parameter in place instead of from a copy. */
        wc_add_attribute(entry, i + 1, "noalias", 0);
        wc_add_attribute(entry, i + 1, "readonly", 0);
    }
    return entry;
}

static LLVMValueRef build_copy(LLVMBuilderRef builder, LLVMValueRef slot,
                               const struct wc_parameter *parameter, unsigned slack_bytes,
                               unsigned alignment)
{
    LLVMValueRef copy =
        wc_build_alloca(builder, wc_bytes_type(parameter->size_bytes + slack_bytes), alignment);
    if (direct_type(parameter))
        wc_build_store(builder, slot, copy, alignment);
    else
        LLVMBuildMemCpy(builder, copy, alignment, slot,
                        MIN(parameter->alignment, MAX_ENTRY_ALIGNMENT),
                        wc_int(64, parameter->size_bytes));
    return copy;
}

static LLVMValueRef build_argument(LLVMBuilderRef builder, LLVMValueRef body, unsigned index,
                                   LLVMValueRef slot, const struct wc_parameter *parameter,
                                   unsigned offset_bytes)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(body, index));
    if (wc_byval_type(body, index)) {
        LLVMAttributeRef stated = wc_attribute(body, index + 1, "align");
        return build_copy(
            builder, slot, parameter, 0,
            MAX(parameter->alignment, stated ? LLVMGetEnumAttributeValue(stated) : 1));
    }
    bool is_bool = wc_int_bits(type) == 1;
    LLVMValueRef value = slot;
    if (!direct_type(parameter)) {
        LLVMValueRef copy = build_copy(builder, slot, parameter, SLACK_BYTES, 16);
        value = wc_build_load(builder, is_bool ? wc_int_type(8) : type,
                              wc_build_offset(builder, copy, offset_bytes), 8);
    }
    return is_bool ? LLVMBuildTrunc(builder, value, type, "") : value;
}

/* Lists what accesses memory at the pointer or an offset from it. Fails if a call takes it. */
static bool list_accesses(LLVMValueRef pointer, GPtrArray *accesses)
{
    WC_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (wc_accessed_pointer(user) == pointer || LLVMIsAMemIntrinsic(user))
            g_ptr_array_add(accesses, user);
        else if (LLVMIsAGetElementPtrInst(user) && !list_accesses(user, accesses))
            return false;
        else if (LLVMIsACallInst(user))
            for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++)
                if (LLVMGetOperand(user, i) == pointer && wc_attribute(user, i + 1, "align"))
                    return false;
    }
    return true;
}

static void limit_alignment(LLVMValueRef holder, LLVMAttributeIndex index, unsigned limit)
{
    LLVMAttributeRef stated = wc_attribute(holder, index, "align");
    if (stated && LLVMGetEnumAttributeValue(stated) > limit)
        wc_add_attribute(holder, index, "align", limit);
}

/* The host's ABI aligns a struct in memory to at least 8 bytes. A body that counts on only the
 * type's own alignment can read it where the launch put it, instead of from a copy. */
static void relax_alignment(LLVMValueRef body, unsigned index, unsigned alignment)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    if (alignment >= 8 || !list_accesses(LLVMGetParam(body, index), accesses))
        return;
    limit_alignment(body, index + 1, alignment);
    WC_EACH_ITEM(LLVMValueRef, access, accesses)
        if (LLVMIsAMemIntrinsic(access)) {
            limit_alignment(access, 1, alignment);
            limit_alignment(access, 2, alignment);
        } else {
            LLVMSetAlignment(access, MIN(LLVMGetAlignment(access), alignment));
        }
}

LLVMValueRef wc_add_entry_function(LLVMValueRef body, const struct wc_mark *mark)
{
    const struct wc_kernel *kernel = mark->kernel;
    g_autofree unsigned *slot_of = g_new0(unsigned, kernel->parameters->len);
    g_autoptr(GArray) slots = entry_slots(kernel, slot_of);
    LLVMValueRef entry = declare_entry(LLVMGetGlobalParent(body), slots);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(entry, ""));

    unsigned count = mark->pieces->len;
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        struct wc_piece piece = g_array_index(mark->pieces, struct wc_piece, i);
        unsigned slot = slot_of[piece.parameter];
        if (wc_byval_type(body, i))
            relax_alignment(body, i, parameter_at(kernel, piece.parameter)->alignment);
        arguments[i] = build_argument(builder, body, i, LLVMGetParam(entry, slot),
                                      parameter_at(kernel, piece.parameter), piece.offset_bytes);
        if (wc_attribute(body, i + 1, "noalias"))
            wc_add_attribute(entry, slot + 1, "noalias", 0);
    }
    LLVMValueRef call = wc_build_call(builder, body, arguments, count);
    for (unsigned index = 1; index <= count; index++)
        wc_copy_attributes(call, body, index);
    wc_add_attribute(call, WC_FUNCTION_INDEX, "alwaysinline", 0);
    LLVMBuildRetVoid(builder);
    return entry;
}
