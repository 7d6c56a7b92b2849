/* warpc.printf becomes the driver's vprintf, which takes its arguments in a buffer. A format that
 * is not known to suit it goes by way of devicelib/nvidia/printf.c. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"

enum { MAX_DRIVER_VALUES = 32 };

/* Conversions, from after their %, as regular expressions. */
#define DRIVER_KNOWS "[-+ #0]*(\\d*|\\*)(\\.\\d*)?((h|l|ll)?[diouxX]|l?[aAeEfFgG]|[csp])"
#define LIBRARY_KNOWS \
    "[-+ #0']*(\\d*|\\*)(\\.(\\d*|\\*))?((hh?|ll?|[jzt])?[diouxX]|l?[aAeEfFgG]|[csp])"

/* The first conversion of the format that is not `known`, else NULL. The caller frees it. */
static char *first_unknown(const char *format, const char *known)
{
    g_autofree char *pattern =
        g_strdup_printf("%%(?:%%|%s)(*SKIP)(*FAIL)|%%[^[:alpha:]%%]*[hljzt]*.?", known);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, format, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

/* Each value is aligned to its own size, or to `slot_bytes` if that is more. */
static LLVMValueRef pack(LLVMBuilderRef builder, LLVMValueRef call, unsigned slot_bytes)
{
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    if (!count)
        return LLVMConstNull(wc_pointer_type());
    LLVMValueRef buffer = wc_build_alloca(builder, wc_bytes_type(count * 8UL), 8);
    uint64_t end = 0;
    for (unsigned i = 1; i <= count; i++) {
        LLVMValueRef value = LLVMGetOperand(call, i);
        if (slot_bytes && wc_int_bits(LLVMTypeOf(value)))
            value = LLVMBuildZExt(builder, value, wc_int_type(slot_bytes * 8), "");
        uint64_t size_bytes =
            MAX(wc_size_bytes(wc_builder_module(builder), LLVMTypeOf(value)), slot_bytes);
        end = wc_align_up(end, size_bytes);
        wc_build_store(builder, value, wc_build_offset(builder, buffer, (int64_t)end), size_bytes);
        end += size_bytes;
    }
    return buffer;
}

static wc_status lower_call(LLVMModuleRef module, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    for (unsigned i = 1; i <= count; i++)
        if (wc_size_bytes(module, LLVMTypeOf(LLVMGetOperand(call, i))) > 8)
            return wc_error_at(wc_location_of(call), "argument %u of printf is too wide", i + 1);
    LLVMValueRef format = LLVMGetOperand(call, 0);
    const char *text = wc_constant_text(format);
    g_autofree char *refused = text ? first_unknown(text, LIBRARY_KNOWS) : NULL;
    if (refused)
        return wc_error_at(wc_location_of(call), "printf on an NVIDIA GPU has no conversion '%s'",
                           refused);

    g_autofree char *to_rewrite = text ? first_unknown(text, DRIVER_KNOWS) : NULL;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    wc_replace(call, text && !to_rewrite && count <= MAX_DRIVER_VALUES
                         ? wc_build_named_call(builder, "vprintf", wc_int_type(32),
                                               WC_VALUES(format, pack(builder, call, 0)))
                         : wc_build_named_call(
                               builder, "warpc.nvidia.printf", wc_int_type(32),
                               WC_VALUES(format, pack(builder, call, 8), wc_int(32, count))));
    return WC_OK;
}

wc_status wc_nvidia_lower_printf(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    wc_status status = WC_OK;
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(WC_OP_PRINTF));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        status |= lower_call(module, call);
    return status;
}
