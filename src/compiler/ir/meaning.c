#include "compiler/ir/meaning.h"

#include <string.h>

#define MEANING_RECORD "warpc.meaning"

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

static const char *text_of(struct wc_meaning meaning)
{
    g_autofree char *text = g_strdup_printf(
        "source=%s lanes=%u math=%s%s", meaning.is_from_ptx ? "ptx" : "c", meaning.lanes,
        wc_math_names[meaning.math], meaning.no_libdevice ? " no-libdevice" : "");
    return g_intern_string(text);
}

static struct wc_meaning read_text(const char *text)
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
    wc_add_record(module, MEANING_RECORD, text_of(meaning));
}

struct wc_meaning wc_meaning_of(LLVMModuleRef module)
{
    const char *text = wc_last_record(module, MEANING_RECORD);
    return read_text(text ? text : "");
}

/* That release had the maths among its options, in the same words. It numbered a PTX module's units
 * from 0, where the id of a C file is a hash. */
bool wc_upgrade_meaning(LLVMModuleRef module, uint64_t first_unit_id)
{
    const char *text = wc_last_record(module, MEANING_RECORD);
    if (text)
        return text == text_of(read_text(text));
    const char *options = wc_last_record(module, WC_OPTIONS_RECORD);
    struct wc_meaning meaning = read_text(options ? options : "");
    meaning.is_from_ptx = first_unit_id == 0;
    meaning.lanes = meaning.is_from_ptx ? 32 : 0;
    wc_record_meaning(module, meaning);
    return true;
}
