/* Turns values and calls into text or JSON, by an API's tables. Whatever the bytes hold, the output
 * is one line of bounded size, and pointers are read only through a wc_memory. */
#ifndef WC_FORMAT_FORMAT_H
#define WC_FORMAT_FORMAT_H

#include "format/text.h"
#include "format/values.h"

/* Returns the text of a value, which the formatter frees. */
typedef char *wc_custom_formatter(const void *value);

struct wc_call {
    const struct wc_api_function *function;
    const unsigned char *arguments;
    const unsigned char *result; /* NULL until it returns */
    struct wc_memory *before, *after;
};

struct wc_formatter {
    const struct wc_api *api;
    struct wc_text *text;
    wc_custom_formatter *const *customs; /* may be NULL */
    /* May be NULL. Returns whether it has written the value of this parameter, which has a role. */
    bool (*put_role)(struct wc_formatter *formatter, const struct wc_api_field *field);

    struct wc_memory *memory; /* the rest is the formatter's own */
    unsigned pointer_depth;
    unsigned value_count;
};

WC_FORMAT_LINKAGE void wc_format_value(struct wc_formatter *formatter, uint32_t type,
                                       const void *value, struct wc_memory *memory);
/* Writes `a=1, b=2`, or `"a":1,"b":2`, with no brackets. */
WC_FORMAT_LINKAGE void wc_format_arguments(struct wc_formatter *formatter,
                                           const struct wc_call *call);
WC_FORMAT_LINKAGE void wc_format_result(struct wc_formatter *formatter, const struct wc_call *call);

#endif
