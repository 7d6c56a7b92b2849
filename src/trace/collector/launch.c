/* Shows the parameters that have roles: a launch's kernel and arguments, and a saved module.
 *
 * The driver knows each argument's size but not its type, so the bits decide how it is shown. Each
 * form reads back as the same bits. */
#include "trace/collector/collector.h"

#include <math.h>

static void put_word(struct wc_text *text, const unsigned char *bytes, size_t size_bytes)
{
    uint64_t bits = wc_load(bytes, size_bytes);
    int64_t integer = (int64_t)wc_extend(bits, (unsigned)size_bytes * 8, true);
    union {
        uint64_t bits;
        float single;
        double twice;
    } as = {bits};
    double real = size_bytes == 4 ? as.single : size_bytes == 8 ? as.twice : 0;
    /* A double seldom ends in just a few zeros, but a pair of floats does. */
    bool is_pair = size_bytes == 8 && (uint32_t)bits && !(bits & 0xfff);
    if (fabs(real) >= 1e-12 && fabs(real) <= 1e12 && !is_pair)
        wc_put_float(text, real, size_bytes);
    else if (integer >= INT32_MIN && integer <= UINT32_MAX)
        wc_put_integer(text, (uint64_t)integer, true);
    else
        wc_put_hex(text, bits);
}

static void put_separator(struct wc_text *text)
{
    wc_put(text, text->is_json ? "," : ", ");
}

/* A struct is shown as the 64-bit words that it consists of. */
static void put_argument(struct wc_text *text, const struct wc_event_piece *argument)
{
    const unsigned char *bytes = (const unsigned char *)(argument + 1);
    if (argument->key <= 8 && argument->size_bytes == argument->key) {
        put_word(text, bytes, argument->size_bytes);
        return;
    }
    wc_put(text, text->is_json ? "[" : "{");
    for (size_t at = 0; at < argument->size_bytes; at += 8) {
        if (at)
            put_separator(text);
        wc_put_hex(text, wc_load(bytes + at, argument->size_bytes - at));
    }
    if (argument->size_bytes < argument->key) {
        if (argument->size_bytes)
            put_separator(text);
        wc_put_word(text, "...");
    }
    wc_put(text, text->is_json ? "]" : "}");
}

static bool put_arguments(struct wc_text *text, const struct wc_event *event)
{
    const struct wc_event_piece *end =
        event ? wc_next_piece(event, NULL, WC_PIECE_KERNEL_END) : NULL;
    if (!end)
        return false;
    wc_put(text, "[");
    const struct wc_event_piece *argument = wc_next_piece(event, NULL, WC_PIECE_KERNEL_ARGUMENT);
    while (argument) {
        put_argument(text, argument);
        argument = wc_next_piece(event, argument, WC_PIECE_KERNEL_ARGUMENT);
        if (argument || end->key)
            put_separator(text);
    }
    if (end->key)
        wc_put_word(text, "...");
    wc_put(text, "]");
    return true;
}

static bool put_string(struct wc_text *text, const char *string)
{
    if (string)
        wc_put_string(text, string, strlen(string), false);
    return string;
}

bool wc_put_role(struct wc_text *text, const struct wc_traced_call *call,
                 const struct wc_api_field *field)
{
    switch (field->role) {
    case WC_ROLE_KERNEL:
        return put_string(text, call->kernel);
    case WC_ROLE_MODULE_IMAGE:
        return put_string(text, call->module_path);
    case WC_ROLE_KERNEL_ARGUMENTS:
    case WC_ROLE_KERNEL_EXTRA:
        return wc_load_field(call->api, field, wc_event_data(call->start)) &&
               (put_arguments(text, call->end) || put_arguments(text, call->start));
    default:
        return false;
    }
}
