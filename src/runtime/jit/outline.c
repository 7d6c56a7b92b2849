#include "runtime/jit/outline.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int compare_numbers(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Lists the nodes that `found[0]` needs, and those that they need in turn. Returns their count. */
static size_t find_needs(const struct wc_outline_header *outline, uint32_t *found, bool *is_found)
{
    const struct wc_outline_node *nodes = (const void *)(outline + 1);
    const uint32_t *needs = (const void *)(nodes + outline->node_count);
    size_t count = 1;
    for (size_t next = 0; next < count; next++) {
        const struct wc_outline_node *node = &nodes[found[next]];
        for (uint32_t i = node->first_need; i < node->first_need + node->need_count; i++) {
            if (!is_found[needs[i]])
                found[count++] = needs[i];
            is_found[needs[i]] = true;
        }
    }
    qsort(found, count, sizeof *found, compare_numbers);
    return count;
}

char *wc_unit_text(const struct wc_outline_header *outline, const char *text, uint32_t unit)
{
    const struct wc_outline_node *nodes = (const void *)(outline + 1);
    uint32_t *found = malloc(outline->node_count * sizeof *found);
    bool *is_found = calloc(outline->node_count, sizeof *is_found);
    char *result = NULL;
    size_t size_bytes;
    FILE *output = found && is_found ? open_memstream(&result, &size_bytes) : NULL;
    if (output) {
        found[0] = unit;
        for (size_t i = 1, count = find_needs(outline, found, is_found); i < count; i++) {
            const struct wc_outline_node *piece = &nodes[found[i]];
            fprintf(output, WC_PTX_LINE_MARK, piece->line);
            fwrite(text + piece->offset_bytes, 1, piece->size_bytes, output);
        }
        const bool has_failed = ferror(output);
        if (fclose(output) || has_failed) {
            free(result);
            result = NULL;
        }
    }
    free(found);
    free(is_found);
    return result;
}
