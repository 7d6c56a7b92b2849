/* The table of -c: each function's calls, errors and time, the most costly first. */
#include "trace/collector/collector.h"

#include <inttypes.h>

struct summary_row {
    uint64_t call_count, error_count, time_ns;
    uint64_t outer_time_ns; /* of the calls that were within no other, so that it adds up */
    char name[];
};

GHashTable *wc_summary_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
}

static struct summary_row *new_row(const char *name)
{
    struct summary_row *row = g_malloc0(sizeof *row + strlen(name) + 1);
    g_stpcpy(row->name, name);
    return row;
}

void wc_count_call(GHashTable *summary, const struct wc_traced_call *call)
{
    struct summary_row *row = g_hash_table_lookup(summary, call->name);
    if (!row) {
        row = new_row(call->name);
        g_hash_table_insert(summary, row->name, row);
    }
    row->call_count++;
    row->error_count += call->has_failed;
    row->time_ns += call->duration_ns;
    row->outer_time_ns += call->depth ? 0 : call->duration_ns;
}

static int by_cost(const void *a, const void *b)
{
    const struct summary_row *first = a, *second = b;
    if (first->time_ns != second->time_ns)
        return first->time_ns < second->time_ns ? 1 : -1;
    return strcmp(first->name, second->name);
}

static void put_row(struct wc_text *text, const struct summary_row *row)
{
    g_autofree char *line = NULL;
    if (text->is_json) {
        wc_put(text, "{\"function\":");
        wc_put_string(text, row->name, strlen(row->name), false);
        line = g_strdup_printf(",\"calls\":%" PRIu64 ",\"errors\":%" PRIu64
                               ",\"duration_ns\":%" PRIu64 WC_JSONL_END,
                               row->call_count, row->error_count, row->time_ns);
    } else {
        g_autofree char *name = g_strescape(row->name, NULL);
        line = g_strdup_printf("%10" PRIu64 " %8" PRIu64 " %12.6f %12.3f  %s\n", row->call_count,
                               row->error_count, (double)row->time_ns / 1e9,
                               (double)row->time_ns / 1e3 / (double)MAX(row->call_count, 1), name);
    }
    wc_put(text, line);
}

void wc_put_summary(struct wc_text *text, GHashTable *summary)
{
    g_autoptr(GList) rows = g_list_sort(g_hash_table_get_values(summary), by_cost);
    g_autofree struct summary_row *total = new_row("total");
    if (!text->is_json)
        wc_put(text, "     calls   errors      seconds   usecs/call  function\n");
    for (const GList *at = rows; at; at = at->next) {
        const struct summary_row *row = at->data;
        put_row(text, row);
        total->call_count += row->call_count;
        total->error_count += row->error_count;
        total->time_ns += row->outer_time_ns;
    }
    if (!text->is_json)
        put_row(text, total);
}
