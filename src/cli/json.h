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

/* Appends a text to a short array, unless it is there. */
static inline void wc_json_add_once(json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (g_strcmp0(json_string_value(json_array_get(array, i)), text) == 0)
            return;
    json_array_append_new(array, json_string(text));
}

static inline void wc_json_print(const json_t *report)
{
    json_dumpf(report, stdout, JSON_INDENT(2));
    putchar('\n');
}

#endif
