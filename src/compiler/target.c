#include "compiler/target.h"

#include <string.h>

/* The slowest to compile come first, so that their jobs start first. */
static const struct wc_code_generator *const backends[] = {&wc_nvidia_backend, &wc_amd_backend,
                                                           &wc_cpu_backend};

void wc_add_entry(wc_outputs *outputs, GBytes *bytes, const char *id_prefix, const char *id_suffix)
{
    struct wc_entry *entry = g_new(struct wc_entry, 1);
    *entry = (struct wc_entry){g_strconcat(id_prefix, id_suffix, NULL), bytes};
    g_ptr_array_add(outputs->entries, entry);
}

GPtrArray *wc_target_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        backends[i]->list(names);
    return names;
}

/* Levenshtein's. */
static unsigned edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    g_autofree unsigned *row = g_new0(unsigned, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            unsigned replaced = diagonal + (g_ascii_tolower(*a) != b[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static int nearer_first(const void *a, const void *b, void *name)
{
    return (int)edit_distance(name, *(char *const *)a) -
           (int)edit_distance(name, *(char *const *)b);
}

static wc_status refuse(const char *name)
{
    g_autoptr(GPtrArray) names = wc_target_names();
    g_ptr_array_sort_with_data(names, nearer_first, (void *)name);
    return wc_fail("unknown target '%s'; the nearest are %s, %s and %s", name,
                   (char *)names->pdata[0], (char *)names->pdata[1], (char *)names->pdata[2]);
}

static size_t rank_of(const struct wc_code_generator *backend)
{
    size_t rank = 0;
    while (rank < G_N_ELEMENTS(backends) && backends[rank] != backend)
        rank++;
    return rank;
}

/* The order of a list has no effect on the output. */
static int in_standard_order(const void *a, const void *b)
{
    const struct wc_target *x = *(struct wc_target *const *)a, *y = *(struct wc_target *const *)b;
    if (x->backend == y->backend)
        return strverscmp(x->name, y->name);
    return rank_of(x->backend) < rank_of(y->backend) ? -1 : 1;
}

wc_status wc_parse_targets(const char *list, GPtrArray **targets)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    if (!*names)
        return wc_fail("the list of targets is empty");
    *targets = g_ptr_array_new_with_free_func(g_free);
    for (char **name = names; *name; name++) {
        struct wc_target target = {.name = g_intern_string(g_strstrip(*name))};
        for (size_t i = 0; i < G_N_ELEMENTS(backends) && !target.backend; i++)
            if (backends[i]->recognise(&target))
                target.backend = backends[i];
        if (!target.backend)
            return refuse(target.name);
        bool is_new = true;
        WC_EACH_ITEM(struct wc_target *, other, *targets) {
            /* There is one body of CPU code, so two kinds of it mean all. */
            if (other->backend == &wc_cpu_backend && target.backend == &wc_cpu_backend &&
                other->name != target.name)
                other->name = target.name = g_intern_string("cpu");
            is_new &= other->name != target.name;
        }
        if (is_new)
            g_ptr_array_add(*targets, g_memdup2(&target, sizeof target));
    }
    g_ptr_array_sort(*targets, in_standard_order);
    return WC_OK;
}
