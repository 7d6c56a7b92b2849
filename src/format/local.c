#include "format/local.h"

#include "format/probe.h"

#include <stdlib.h>

static size_t view_local(struct wc_memory *memory, uint64_t address, size_t size_bytes,
                         bool is_string, const unsigned char **bytes)
{
    (void)memory;
    struct wc_readable known = {0, 0, 0};
    *bytes = (const unsigned char *)(uintptr_t)address;
    return wc_readable_bytes(&known, address, size_bytes, is_string);
}

static char *finish_text(struct wc_text *text)
{
    wc_put_bytes(text, "", 1);
    if (!text->is_out_of_memory)
        return text->bytes;
    free(text->bytes);
    return NULL;
}

char *wc_local_value(const struct wc_api *api, wc_custom_formatter *const *customs, uint32_t type,
                     const void *value)
{
    struct wc_text text = {0};
    struct wc_memory memory = {view_local};
    struct wc_formatter formatter = {.api = api, .text = &text, .customs = customs};
    if (value)
        wc_format_value(&formatter, type, value, &memory);
    else
        wc_put_address(&text, 0);
    return finish_text(&text);
}

char *wc_local_call(const struct wc_api *api, wc_custom_formatter *const *customs,
                    uint32_t function, const void *const *arguments, const void *result)
{
    struct wc_api_function called = wc_api_functions(api)[function];
    called.is_opaque = false; /* the compiler has found the arguments */
    unsigned char *block = calloc(1, (size_t)called.block_bytes + 1);
    if (!block)
        return NULL;
    for (uint32_t i = 0; i < called.count; i++) {
        const struct wc_api_field *field = &wc_api_fields(api)[called.first + i];
        const struct wc_api_type *type = &wc_api_types(api)[field->type];
        memcpy(block + field->offset_bytes, arguments[i], type->size_bytes);
    }

    struct wc_text text = {0};
    struct wc_memory memory = {view_local};
    struct wc_formatter formatter = {.api = api, .text = &text, .customs = customs};
    struct wc_call call = {&called, block, result, &memory, &memory};
    wc_put(&text, wc_api_strings(api) + called.name);
    wc_put(&text, "(");
    wc_format_arguments(&formatter, &call);
    wc_put(&text, result ? ") = " : ")");
    if (result)
        wc_format_result(&formatter, &call);
    free(block);
    return finish_text(&text);
}
