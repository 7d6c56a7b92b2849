#include "compiler/ir/meaning.h"

#include <string.h>

const char *const wc_math_names[] = {"default", "fast", "portable", NULL};

void wc_add_record(LLVMModuleRef module, const char *name, const char *text)
{
    LLVMMetadataRef string = LLVMMDStringInContext2(wc_context(), text, strlen(text));
    LLVMMetadataRef node = LLVMMDNodeInContext2(wc_context(), &string, 1);
    LLVMAddNamedMetadataOperand(module, name, LLVMMetadataAsValue(wc_context(), node));
}

const char *wc_last_record(LLVMModuleRef module, const char *name)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(module, name), length = 0;
    g_autofree LLVMValueRef *records = g_new(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, name, records);
    if (!count || LLVMGetMDNodeNumOperands(records[count - 1]) != 1)
        return NULL;
    LLVMValueRef string = LLVMIsAMDString(LLVMGetOperand(records[count - 1], 0));
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    g_autofree char *copy = g_strndup(text, length);
    return g_intern_string(copy);
}

const char *wc_meaning_text(struct wc_meaning meaning)
{
    g_autofree char *text = g_strdup_printf(
        "source=%s lanes=%u math=%s%s", meaning.is_from_ptx ? "ptx" : "c", meaning.lanes,
        wc_math_names[meaning.math], meaning.no_libdevice ? " no-libdevice" : "");
    return g_intern_string(text);
}

struct wc_meaning wc_read_meaning(const char *text)
{
    const char *lanes = strstr(text, "lanes=");
    return (struct wc_meaning){.is_from_ptx = strstr(text, "source=ptx"),
                               .lanes =
                                   lanes ? g_ascii_strtoull(strchr(lanes, '=') + 1, NULL, 10) : 0,
                               .math = strstr(text, "math=fast")       ? WC_MATH_FAST
                                       : strstr(text, "math=portable") ? WC_MATH_PORTABLE
                                                                       : WC_MATH_DEFAULT,
                               .no_libdevice = strstr(text, "no-libdevice")};
}

void wc_record_meaning(LLVMModuleRef module, struct wc_meaning meaning)
{
    wc_add_record(module, WC_MEANING_RECORD, wc_meaning_text(meaning));
}

struct wc_meaning wc_meaning_of(LLVMModuleRef module)
{
    const char *text = wc_last_record(module, WC_MEANING_RECORD);
    return wc_read_meaning(text ? text : "");
}
