#include "cli/inspect/bundle_report.h"

#include "bundle/manifest.h"
#include "cli/inspect/gpu_code.h"
#include "cli/inspect/json.h"
#include "support/status.h"

#include <string.h>

struct report {
    json_t *targets, *entries, *kernels, *variables; /* arrays */
    json_t *kernel_by_symbol, *seen_targets;
    bool has_manifest, has_warps_of_32;
};

static json_t *add_kernel(struct report *report, const char *name, const char *symbol)
{
    json_t *kernel = json_pack("{so so s{}}", "name", wc_json_text(name), "symbol",
                               wc_json_text(symbol), "code");
    json_array_append_new(report->kernels, kernel);
    json_object_set(report->kernel_by_symbol, symbol, kernel);
    return kernel;
}

static void add_manifest_kernel(struct report *report, const struct wc_manifest *manifest,
                                struct wc_manifest_kernel record)
{
    json_t *parameters = json_array();
    for (uint32_t i = 0; i < record.parameter_count; i++) {
        struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(manifest, record.first_parameter + i);
        json_array_append_new(parameters,
                              json_pack("{so so sI sI}", "name",
                                        wc_json_text(manifest->strings + parameter.name), "type",
                                        wc_json_text(manifest->strings + parameter.type),
                                        "offset_bytes", (json_int_t)parameter.offset_bytes,
                                        "size_bytes", (json_int_t)parameter.size_bytes));
    }
    json_t *kernel =
        add_kernel(report, manifest->strings + record.name, manifest->strings + record.symbol);
    json_object_set_new(kernel, "parameters", parameters);
    json_object_set_new(kernel, "shared_bytes", json_integer(record.shared_bytes));
    if (record.max_threads)
        json_object_set_new(kernel, "max_threads", json_integer(record.max_threads));
    if (record.min_blocks)
        json_object_set_new(kernel, "min_blocks", json_integer(record.min_blocks));
}

static const char *read_manifest(struct report *report, const struct wc_bundle_entry *entry)
{
    struct wc_manifest manifest;
    const char *problem = wc_manifest_open(&manifest, entry->bytes, entry->size_bytes);
    if (problem)
        return problem;
    report->has_manifest = true;
    report->has_warps_of_32 = manifest.header.flags & WC_MANIFEST_WARPS_OF_32;
    if (manifest.header.flags & WC_MANIFEST_HAS_CPU)
        wc_json_add_once(report->targets, report->seen_targets, "cpu");
    for (uint32_t i = 0; i < manifest.header.kernel_count; i++)
        add_manifest_kernel(report, &manifest, wc_manifest_kernel_at(&manifest, i));
    for (uint32_t i = 0; i < manifest.header.variable_count; i++) {
        struct wc_manifest_variable variable = wc_manifest_variable_at(&manifest, i);
        json_array_append_new(report->variables,
                              json_pack("{so so sI sb}", "name",
                                        wc_json_text(manifest.strings + variable.name), "symbol",
                                        wc_json_text(manifest.strings + variable.symbol),
                                        "size_bytes", (json_int_t)variable.size_bytes, "constant",
                                        (int)(variable.flags & WC_VARIABLE_CONSTANT)));
    }
    return NULL;
}

/* Without a manifest, the code is all that tells of the kernels and their parameters. */
static void merge_code(struct report *report, const char *target, json_t *found)
{
    const char *symbol;
    json_t *facts;
    json_object_foreach(found, symbol, facts) {
        json_t *kernel = json_object_get(report->kernel_by_symbol, symbol);
        if (!kernel && report->has_manifest)
            continue;
        if (!kernel)
            kernel = add_kernel(report, symbol, symbol);
        if (!json_object_get(kernel, "parameters") && json_object_get(facts, "parameters")) {
            json_object_set(kernel, "parameters", json_object_get(facts, "parameters"));
            json_object_set(kernel, "shared_bytes", json_object_get(facts, "shared_bytes"));
        }
        json_object_del(facts, "parameters");
        if (report->has_warps_of_32 && json_object_get(facts, "warp_size"))
            json_object_set_new(facts, "warp_size", json_integer(32));
        if (json_object_size(facts))
            json_object_set(json_object_get(kernel, "code"), target, facts);
    }
}

static const char *entry_format(const struct wc_bundle_entry *entry, enum wc_entry_kind kind)
{
    if (!entry->size_bytes)
        return "empty";
    if (g_str_equal(entry->id, WC_ENTRY_MANIFEST))
        return "manifest";
    if (entry->size_bytes >= 4 && memcmp(entry->bytes, "BC\xC0\xDE", 4) == 0)
        return "bc";
    bool is_elf = wc_bundle_entry_is_elf(entry);
    switch (kind) {
    case WC_ENTRY_KIND_NVIDIA:
        return is_elf ? "cubin" : "ptx";
    case WC_ENTRY_KIND_AMD:
        return is_elf ? "hsaco" : "bin";
    default:
        return is_elf ? "elf" : "bin";
    }
}

static bool read_code(const struct wc_bundle_entry *entry, const char *format, json_t *found)
{
    bool is_cubin = g_str_equal(format, "cubin");
    if (g_str_equal(format, "ptx")) {
        g_autofree char *text = g_strndup((const char *)entry->bytes, entry->size_bytes);
        return wc_read_ptx(text, found);
    }
    if (!is_cubin && !g_str_equal(format, "hsaco"))
        return true;
    g_autofree char *image = g_malloc(entry->size_bytes);
    memcpy(image, entry->bytes, entry->size_bytes);
    g_autoptr(Elf) elf = wc_elf_open(image, entry->size_bytes);
    return is_cubin ? wc_read_cubin(elf, found) : wc_read_code_object(elf, found);
}

static wc_status add_entry(struct report *report, const struct wc_bundle_entry *entry,
                           const char *place)
{
    const char *arch;
    enum wc_entry_kind kind = wc_bundle_entry_kind(entry, &arch);
    const char *format = entry_format(entry, kind);
    g_autofree char *target = NULL;
    if (g_str_has_prefix(arch, "compute_"))
        target = g_strconcat("sm_", arch + strlen("compute_"), NULL);
    else if (*arch)
        target = g_strdup(arch);
    else if (kind == WC_ENTRY_KIND_HOST && entry->size_bytes && report->has_manifest)
        target = g_strdup("cpu");

    json_array_append_new(report->entries,
                          json_pack("{ss ss? ss sI}", "id", entry->id, "target", target, "format",
                                    format, "size_bytes", (json_int_t)entry->size_bytes));
    if (!target)
        return WC_OK;
    wc_json_add_once(report->targets, report->seen_targets, target);
    json_auto_t *found = json_object();
    if (!read_code(entry, format, found))
        return wc_fail("cannot read %s: its entry %s is corrupt", place, entry->id);
    merge_code(report, target, found);
    return WC_OK;
}

static wc_status fill(struct report *report, const struct wc_bundle *bundle, const char *place)
{
    struct wc_bundle_entry entry;
    const char *problem =
        wc_bundle_find(bundle, WC_ENTRY_MANIFEST, &entry) ? read_manifest(report, &entry) : NULL;
    if (problem)
        return wc_fail("cannot read %s: %s", place, problem);
    entry = (struct wc_bundle_entry){0};
    size_t total_bytes = 0;
    for (size_t i = 0; i < bundle->entry_count; i++) {
        wc_bundle_next(bundle, &entry);
        total_bytes += entry.size_bytes;
        if (total_bytes > bundle->size_bytes)
            return wc_fail("cannot read %s: its entries overlap", place);
        WC_TRY(add_entry(report, &entry, place));
    }
    return WC_OK;
}

json_t *wc_bundle_report(const struct wc_bundle *bundle, const char *place)
{
    json_auto_t *kernel_by_symbol = json_object();
    json_auto_t *seen_targets = json_object();
    struct report report = {json_array(),     json_array(), json_array(), json_array(),
                            kernel_by_symbol, seen_targets, false,        false};
    json_auto_t *whole =
        json_pack("{so so so so}", "targets", report.targets, "entries", report.entries, "kernels",
                  report.kernels, "variables", report.variables);
    return fill(&report, bundle, place) ? NULL : json_incref(whole);
}
