#include "compiler/front/ptx/pieces.h"

#include "abi/ptx_outline.h"
#include "compiler/ir/llvm.h"

#include <string.h>

#define EACH_MENTION(mention, module)                                                             \
    for (const struct ptx_mention *mention = (void *)(module)->mentions->data; (mention)->symbol; \
         (mention)++)

static struct ptx_position piece_start(const ptx_module *module, guint piece)
{
    return g_array_index(module->pieces, struct ptx_piece, piece).start;
}

static guint piece_at(const ptx_module *module, size_t offset_bytes)
{
    guint low = 0, high = module->pieces->len;
    while (high - low > 1) {
        guint middle = low + ((high - low) / 2);
        *(piece_start(module, middle).offset_bytes <= offset_bytes ? &low : &high) = middle;
    }
    return low;
}

struct outline_edge {
    uint32_t from, to;
};

static int compare_edges(const void *left, const void *right)
{
    const struct outline_edge *a = left, *b = right;
    return a->from != b->from ? (a->from < b->from ? -1 : 1) : (a->to > b->to) - (a->to < b->to);
}

static void add_edge(GArray *edges, uint32_t from, uint32_t to)
{
    g_array_append_vals(edges, &(struct outline_edge){from, to}, 1);
}

/* A use needs the name's definition, and that needs each other declaration of the name. */
static GArray *find_needs(const ptx_module *module, const GPtrArray *units)
{
    GArray *edges = g_array_new(false, false, sizeof(struct outline_edge));
    const uint32_t header = units->len;
    WC_EACH_ITEM(const GPtrArray *, unit, units) {
        add_edge(edges, unit_index, header);
        WC_EACH_ITEM(const struct ptx_symbol *, symbol, unit)
            add_edge(edges, unit_index, header + piece_at(module, symbol->position.offset_bytes));
    }
    for (guint i = 0; i < module->pieces->len; i++)
        if (g_array_index(module->pieces, struct ptx_piece, i).names_file)
            add_edge(edges, header, header + i);
    EACH_MENTION(mention, module)
    {
        uint32_t here = header + piece_at(module, mention->offset_bytes);
        uint32_t home = header + piece_at(module, mention->symbol->position.offset_bytes);
        add_edge(edges, here, home);
        if (mention->linkage != PTX_NO_DECLARATOR)
            add_edge(edges, home, here);
    }
    g_array_sort(edges, compare_edges);
    return edges;
}

GBytes *wc_ptx_outline(const ptx_module *module, const GPtrArray *units)
{
    const struct wc_outline_header header = {module->target, units->len + module->pieces->len};
    g_autofree struct wc_outline_node *nodes = g_new0(struct wc_outline_node, header.node_count);
    for (guint i = 0; i < module->pieces->len; i++) {
        struct ptx_position start = piece_start(module, i);
        size_t end = i + 1 < module->pieces->len ? piece_start(module, i + 1).offset_bytes
                                                 : module->size_bytes;
        nodes[units->len + i] = (struct wc_outline_node){.offset_bytes = start.offset_bytes,
                                                         .size_bytes = end - start.offset_bytes,
                                                         .line = start.line};
    }
    g_autoptr(GArray) edges = find_needs(module, units);
    g_autoptr(GArray) needs = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < edges->len; i++) {
        const struct outline_edge *edge = &g_array_index(edges, struct outline_edge, i);
        if (edge->from == edge->to || (i && compare_edges(edge - 1, edge) == 0))
            continue;
        if (!nodes[edge->from].need_count++)
            nodes[edge->from].first_need = needs->len;
        g_array_append_val(needs, edge->to);
    }
    GString *out = g_string_new_len((const char *)&header, sizeof header);
    g_string_append_len(out, (const char *)nodes, (gssize)(header.node_count * sizeof *nodes));
    g_string_append_len(out, needs->data, (gssize)(needs->len * sizeof(uint32_t)));
    return g_string_free_to_bytes(out);
}

/* What all modules do with one name. */
struct joined_name {
    const ptx_module *definer; /* the first to define it for all */
    const ptx_module *owner;   /* the first to have it as a private name */
    bool is_public;
};

static void note_names(GHashTable *names, const ptx_module *module)
{
    EACH_MENTION(mention, module)
    {
        if (mention->linkage == PTX_NO_DECLARATOR)
            continue;
        struct joined_name *name = g_hash_table_lookup(names, mention->symbol->name);
        if (!name)
            g_hash_table_insert(names, (char *)mention->symbol->name,
                                name = g_new0(struct joined_name, 1));
        name->is_public |= mention->linkage != PTX_PRIVATE;
        if (mention->linkage == PTX_PRIVATE && !name->owner)
            name->owner = module;
        if (mention->linkage >= PTX_WEAK && !name->definer)
            name->definer = module;
    }
}

static void write_renamed(GString *out, GHashTable *names, const ptx_module *module, guint number)
{
    g_autoptr(GHashTable) renamed = g_hash_table_new(NULL, NULL);
    size_t written = number > 1 ? piece_start(module, 0).offset_bytes : 0;
    EACH_MENTION(mention, module)
    {
        const struct joined_name *name = g_hash_table_lookup(names, mention->symbol->name);
        if (mention->linkage == PTX_PRIVATE && (name->is_public || name->owner != module))
            g_hash_table_add(renamed, (void *)mention->symbol);
        if (!g_hash_table_contains(renamed, mention->symbol) &&
            !(mention->linkage == PTX_WEAK && name->definer != module))
            continue;
        size_t end = mention->offset_bytes + strlen(mention->symbol->name);
        g_string_append_len(out, module->text + written, (gssize)(end - written));
        g_string_append_printf(out, "$input%u", number);
        written = end;
    }
    g_string_append_len(out, module->text + written, (gssize)(module->size_bytes - written));
    g_string_append_c(out, '\n');
}

GBytes *wc_ptx_join(const GPtrArray *modules)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GString *out = g_string_new(NULL);
    WC_EACH_ITEM(const ptx_module *, module, modules)
        note_names(names, module);
    WC_EACH_ITEM(const ptx_module *, module, modules)
        write_renamed(out, names, module, module_index + 1);
    return g_string_free_to_bytes(out);
}
