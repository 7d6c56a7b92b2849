/* What the commands that write JSON share. */
#ifndef WC_CLI_JSON_H
#define WC_CLI_JSON_H

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

/* A string from any bytes: those that are not UTF-8 are replaced. NULL gives null. */
static inline json_t *wc_json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

/* Appends a text to an array, unless it is there. The keys of the object `seen` are those that are.
 */
static inline void wc_json_add_once(json_t *array, json_t *seen, const char *text)
{
    if (json_object_get(seen, text))
        return;
    json_object_set_new(seen, text, json_true());
    json_array_append_new(array, json_string(text));
}

static inline void wc_json_print(const json_t *report)
{
    json_dumpf(report, stdout, JSON_INDENT(2));
    putchar('\n');
}

#endif
