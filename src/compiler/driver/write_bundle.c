/* Puts a build's manifest, IR and code into a bundle. */
#include "bundle/bundle.h"
#include "compiler/driver/build.h"
#include "compiler/ir/module.h"
#include "compiler/recorded_options.h"

#include <string.h>

static void append_number(GByteArray *out, uint64_t number)
{
    g_byte_array_append(out, (guint8 *)&number, sizeof number);
}

/* The layout is in clang's documentation, "Clang Offload Bundler". */
static GBytes *write_bundle(const GPtrArray *entries)
{
    enum { ENTRY_ALIGNMENT = 16 };
    static const guint8 padding[ENTRY_ALIGNMENT];
    GByteArray *out = g_byte_array_new();
    g_byte_array_append(out, (const guint8 *)WC_BUNDLE_MAGIC, strlen(WC_BUNDLE_MAGIC));
    append_number(out, entries->len);
    uint64_t end = out->len;
    WC_EACH_ITEM(struct wc_entry *, entry, entries)
        end += (3 * sizeof(uint64_t)) + strlen(entry->id);
    WC_EACH_ITEM(struct wc_entry *, entry, entries) {
        end = wc_align_up(end, ENTRY_ALIGNMENT);
        append_number(out, end);
        append_number(out, g_bytes_get_size(entry->bytes));
        append_number(out, strlen(entry->id));
        g_byte_array_append(out, (guint8 *)entry->id, strlen(entry->id));
        end += g_bytes_get_size(entry->bytes);
    }
    WC_EACH_ITEM(struct wc_entry *, entry, entries) {
        g_byte_array_append(out, padding, wc_align_up(out->len, ENTRY_ALIGNMENT) - out->len);
        g_byte_array_append(out, g_bytes_get_data(entry->bytes, NULL),
                            g_bytes_get_size(entry->bytes));
    }
    return g_byte_array_free_to_bytes(out);
}

GBytes *wc_build_bundle(const wc_build *build, GBytes *host_entry)
{
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    wc_record_options(build->program->module, build->options);
    g_autoptr(GBytes) ir = wc_bitcode(build->program->module);
    uint32_t flags = wc_link_flags(build->program);
    if (wc_meaning_of(build->program->module).lanes)
        flags |= WC_MANIFEST_WARPS_OF_32;
    g_autoptr(GBytes) manifest = wc_write_manifest(
        build->program, flags | (build->outputs.cpu_objects->len ? WC_MANIFEST_HAS_CPU : 0));
    struct wc_entry own[] = {{WC_ENTRY_HOST, host_entry ? host_entry : nothing},
                             {WC_ENTRY_MANIFEST, manifest},
                             {WC_ENTRY_IR, ir}};
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        g_ptr_array_add(entries, &own[i]);
    g_ptr_array_extend(entries, build->outputs.entries, NULL, NULL);
    return write_bundle(entries);
}
