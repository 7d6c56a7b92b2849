/* The constants that checked code shares with the runtime: sites, variables and services. */
#include "compiler/check/steps.h"
#include "compiler/ir/diagnostic.h"

#include <string.h>

#define SERVICE "warpc.check.service"

static LLVMValueRef add_text(struct wc_instrumenter *in, const char *text)
{
    text = g_intern_string(text);
    LLVMValueRef constant = g_hash_table_lookup(in->texts, text);
    if (!constant) {
        constant =
            wc_add_constant(in->module, "warpc.check.text",
                            LLVMConstStringInContext2(wc_context(), text, strlen(text), false));
        g_hash_table_insert(in->texts, (char *)text, constant);
    }
    return constant;
}

struct wc_site wc_site_at(LLVMValueRef instruction)
{
    struct wc_location location = wc_location_of(instruction);
    if (!location.line)
        location = wc_location_of(wc_function_of(instruction));
    return (struct wc_site){.file = location.file, .line = location.line};
}

uint32_t wc_add_site(struct wc_instrumenter *in, struct wc_site site)
{
    g_array_append_val(in->sites, site);
    return in->sites->len - 1;
}

uint32_t wc_share_site(struct wc_instrumenter *in, struct wc_site site)
{
    g_autofree char *key =
        g_strdup_printf("%s:%u %u %zx %u", site.file, site.line, site.first_operation,
                        (size_t)site.operations, site.caller);
    uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(in->site_numbers, key));
    if (!index) {
        index = wc_add_site(in, site);
        g_hash_table_insert(in->site_numbers, g_steal_pointer(&key), GUINT_TO_POINTER(index));
    }
    return index;
}

LLVMValueRef wc_build_site_table(struct wc_instrumenter *in)
{
    LLVMTypeRef row =
        LLVMStructTypeInContext(wc_context(),
                                WC_TYPES(wc_pointer_type(), wc_int_type(32), wc_int_type(32),
                                         wc_int_type(64), wc_pointer_type()),
                                false);
    LLVMValueRef table = wc_add_constant(in->module, "warpc.check.sites",
                                         LLVMGetPoison(LLVMArrayType2(row, in->sites->len)));
    g_autofree LLVMValueRef *rows = g_new(LLVMValueRef, in->sites->len);
    for (guint i = 0; i < in->sites->len; i++) {
        const struct wc_site site = g_array_index(in->sites, struct wc_site, i);
        LLVMValueRef caller = site.caller
                                  ? LLVMConstGEP2(row, table, WC_VALUES(wc_int(64, site.caller)))
                                  : LLVMConstNull(wc_pointer_type());
        rows[i] = wc_struct(WC_VALUES(add_text(in, site.file), wc_int(32, site.line),
                                      wc_int(32, site.first_operation), wc_int(64, site.operations),
                                      caller));
    }
    LLVMSetInitializer(table, LLVMConstArray2(row, rows, in->sites->len));
    return table;
}

LLVMValueRef wc_describe_variable(struct wc_instrumenter *in, LLVMValueRef address,
                                  uint64_t size_bytes, const char *name)
{
    return wc_struct(WC_VALUES(address ? address : LLVMConstNull(wc_pointer_type()),
                               wc_int(64, size_bytes), add_text(in, name),
                               wc_int(64, address && wc_is_read_only(address))));
}

LLVMValueRef wc_build_service_call(const struct wc_instrumenter *in, LLVMBuilderRef builder,
                                   size_t offset_bytes, LLVMTypeRef result, LLVMValueRef *arguments,
                                   size_t count)
{
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (size_t i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMValueRef member = wc_build_offset(builder, in->services, (int64_t)offset_bytes);
    LLVMValueRef call = LLVMBuildCall2(
        builder, LLVMFunctionType(result, types, count, false),
        wc_build_load(builder, wc_pointer_type(), member, sizeof(void *)), arguments, count, "");
    wc_set_metadata(call, SERVICE, WC_VALUES(wc_int(64, offset_bytes)));
    return call;
}

bool wc_calls_service(LLVMValueRef value, size_t offset_bytes)
{
    LLVMValueRef node =
        LLVMIsACallInst(value) ? LLVMGetMetadata(value, wc_metadata_kind(SERVICE)) : NULL;
    return node && LLVMGetOperand(node, 0) == wc_int(64, offset_bytes);
}
