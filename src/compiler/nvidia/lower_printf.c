/* warpc.printf becomes the driver's vprintf, which takes its arguments in a buffer. Of C's size
 * modifiers that knows only h, l and ll, so a constant format is rewritten to use those. */
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/nvidia/nvidia.h"

#include <string.h>

enum { MAX_ARGUMENTS = 32 };

/* Copies one conversion, from after its %, and returns its end. */
static const char *rewrite_conversion(LLVMBuilderRef builder, GString *out, const char *text,
                                      GPtrArray *arguments, guint *next)
{
    for (; *text && strchr("-+ #0123456789.*", *text); text++) {
        *next += *text == '*';
        g_string_append_c(out, *text);
    }
    if (g_str_has_prefix(text, "hh") && *next < arguments->len &&
        wc_int_bits(LLVMTypeOf(arguments->pdata[*next])) == 32) {
        text += 2;
        LLVMValueRef byte = LLVMBuildTrunc(builder, arguments->pdata[*next], wc_int_type(8), "");
        arguments->pdata[*next] =
            LLVMBuildIntCast2(builder, byte, wc_int_type(32), *text == 'd' || *text == 'i', "");
    } else if (*text && strchr("jzt", *text)) {
        text++;
        g_string_append(out, "ll");
    }
    if (*text != '%')
        ++*next;
    if (*text)
        g_string_append_c(out, *text++);
    return text;
}

static LLVMValueRef rewrite_format(LLVMBuilderRef builder, LLVMValueRef format,
                                   GPtrArray *arguments)
{
    const char *original = wc_constant_text(format);
    if (!original)
        return format;
    g_autoptr(GString) out = g_string_new(NULL);
    guint next = 0;
    for (const char *text = original; *text;) {
        g_string_append_c(out, *text);
        if (*text++ == '%')
            text = rewrite_conversion(builder, out, text, arguments, &next);
    }
    return strcmp(out->str, original) ? LLVMBuildGlobalString(builder, out->str, "format") : format;
}

static LLVMValueRef pack(LLVMBuilderRef builder, const GPtrArray *arguments)
{
    if (!arguments->len)
        return LLVMConstNull(wc_pointer_type());
    LLVMValueRef buffer = wc_build_alloca(builder, wc_bytes_type(arguments->len * 8UL), 8);
    uint64_t end = 0;
    WC_EACH_ITEM(LLVMValueRef, argument, arguments) {
        uint64_t size_bytes = wc_size_bytes(wc_builder_module(builder), LLVMTypeOf(argument));
        end = wc_align_up(end, size_bytes);
        wc_build_store(builder, argument, wc_build_offset(builder, buffer, end), size_bytes);
        end += size_bytes;
    }
    return buffer;
}

static wc_status lower_call(LLVMModuleRef module, LLVMValueRef call)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        g_ptr_array_add(arguments, LLVMGetOperand(call, i));
        if (wc_size_bytes(module, LLVMTypeOf(LLVMGetOperand(call, i))) > 8)
            return wc_error_at(wc_location_of(call), "argument %u of printf is too wide", i + 1);
    }
    if (arguments->len > MAX_ARGUMENTS)
        return wc_error_at(wc_location_of(call),
                           "printf on an NVIDIA GPU takes at most %d values, not %u", MAX_ARGUMENTS,
                           arguments->len);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMValueRef format = rewrite_format(builder, LLVMGetOperand(call, 0), arguments);
    wc_replace(call, wc_build_named_call(builder, "vprintf", wc_int_type(32),
                                         WC_VALUES(format, pack(builder, arguments))));
    return WC_OK;
}

wc_status wc_nvidia_lower_printf(LLVMModuleRef module)
{
    wc_status status = WC_OK;
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(WC_OP_PRINTF));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        status |= lower_call(module, call);
    return status;
}
