/* In: the bundles of a link's objects, end to end. Out: one object, with a `struct wc_code` for
 * each group of units that imports connect. A unit outside all groups keeps its own code. */
#include "bundle/bundle.h"
#include "compiler/back/amd/amd.h"
#include "compiler/driver/actions.h"
#include "compiler/driver/link.h"
#include "compiler/driver/native.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"
#include "compiler/recorded_options.h"
#include "support/files.h"
#include "support/process.h"

struct unit {
    wc_program *program; /* until its group takes it */
    struct wc_options options;
    struct unit *leader; /* a union-find forest; NULL for a root */
    GPtrArray *members;  /* of a root, in the link's order */
};

static void free_unit(void *data)
{
    struct unit *unit = data;
    g_clear_pointer(&unit->options.targets, g_ptr_array_unref);
    g_ptr_array_unref(unit->members);
    wc_program_free(unit->program);
    g_free(unit);
}

/* Units with one id are copies of one object, and will share their device code. */
static wc_status add_unit(GPtrArray *units, GHashTable *ids, GBytes *bundle)
{
    g_autoptr(wc_program) program = NULL;
    WC_TRY(wc_read_program(bundle, "the device code of an object", &program));
    if (program->units->len != 1)
        return wc_fail("cannot link device code that has been linked before");
    if (!g_hash_table_add(ids,
                          (void *)g_array_index(program->units, struct wc_manifest_unit, 0).id)) {
        if (!program->variables->len)
            return WC_OK;
        const struct wc_variable *variable = program->variables->pdata[0];
        return wc_error_at(wc_location_of(LLVMGetNamedGlobal(program->module, variable->symbol)),
                           "the same object is linked twice, and both would share '%s'",
                           variable->name);
    }
    struct unit *unit = g_new0(struct unit, 1);
    unit->program = g_steal_pointer(&program);
    unit->members = g_ptr_array_new();
    g_ptr_array_add(units, unit);
    return wc_recorded_options(unit->program->module, &unit->options);
}

static wc_status read_units(const char *path, GPtrArray *units)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GBytes) file = NULL;
    WC_TRY(wc_read_file(path, &file));
    size_t size_bytes;
    const char *bytes = g_bytes_get_data(file, &size_bytes);
    struct wc_bundle bundle;
    for (size_t offset = 0; offset < size_bytes; offset += bundle.size_bytes) {
        const char *fault = wc_bundle_open(&bundle, bytes + offset, size_bytes - offset);
        if (fault)
            return wc_fail("cannot read %s: %s", path, fault);
        g_autoptr(GBytes) one = g_bytes_new_from_bytes(file, offset, bundle.size_bytes);
        WC_TRY(add_unit(units, ids, one));
    }
    return WC_OK;
}

static struct unit *root_of(struct unit *unit)
{
    for (; unit->leader; unit = unit->leader)
        if (unit->leader->leader)
            unit->leader = unit->leader->leader;
    return unit;
}

/* Joins all units that have an imported name, so that the linker also sees one that is doubled. */
static void form_groups(const GPtrArray *units)
{
    g_autoptr(GHashTable) importers = g_hash_table_new(g_str_hash, g_str_equal);
    bool (*const tests[])(LLVMValueRef) = {wc_is_import, wc_is_export};
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        WC_EACH_ITEM(struct unit *, unit, units) {
            g_autoptr(GPtrArray) globals = wc_globals_where(unit->program, tests[i]);
            WC_EACH_ITEM(LLVMValueRef, global, globals) {
                struct unit *other = g_hash_table_lookup(importers, wc_name(global));
                if (other && root_of(other) != root_of(unit))
                    root_of(unit)->leader = root_of(other);
                else if (!other && tests[i] == wc_is_import)
                    g_hash_table_insert(importers, (char *)wc_name(global), unit);
            }
        }
    WC_EACH_ITEM(struct unit *, unit, units)
        g_ptr_array_add(root_of(unit)->members, unit);
}

/* A file of functions serves whatever its callers run on, so the files with kernels decide. */
static wc_status choose_targets(const GPtrArray *members, struct wc_options *options)
{
    bool have_kernels = false;
    WC_EACH_ITEM(struct unit *, unit, members)
        have_kernels |= unit->program->kernels->len > 0;
    g_autoptr(GString) list = g_string_new(NULL);
    WC_EACH_ITEM(struct unit *, unit, members) {
        options->has_debug_info |= unit->options.has_debug_info;
        options->check |= unit->options.check;
        if (have_kernels && !unit->program->kernels->len)
            continue;
        options->host_is_optimised |= !wc_is_debug_build(&unit->options);
        WC_EACH_ITEM(const struct wc_target *, target, unit->options.targets)
            g_string_append_printf(list, "%s%s", list->len ? "," : "", target->name);
    }
    return wc_parse_targets(list->str, &options->targets);
}

static const char *file_of(const struct unit *unit)
{
    size_t length;
    return LLVMGetSourceFileName(unit->program->module, &length);
}

/* No file gets looser arithmetic than it asked for. A portable one needs its own maths library, and
 * so decides for all. */
static enum wc_math reconcile_maths(const GPtrArray *members)
{
    const struct unit *with[WC_MATH_PORTABLE + 1] = {0};
    WC_EACH_ITEM(struct unit *, unit, members)
        with[wc_meaning_of(unit->program->module).math] = unit;
    const struct unit *loose = with[WC_MATH_FAST] ? with[WC_MATH_FAST] : with[WC_MATH_DEFAULT];
    if (with[WC_MATH_PORTABLE] && loose)
        wc_warn("%s gets --math=portable, since its device code is linked with that of %s",
                file_of(loose), file_of(with[WC_MATH_PORTABLE]));
    if (with[WC_MATH_PORTABLE])
        return WC_MATH_PORTABLE;
    if (!with[WC_MATH_DEFAULT])
        return WC_MATH_FAST;
    WC_EACH_ITEM(struct unit *, unit, members)
        if (wc_meaning_of(unit->program->module).math == WC_MATH_FAST)
            wc_route_maths(unit->program->module);
    return WC_MATH_DEFAULT;
}

/* Functions are compiled once for all their callers, so code that needs warps of 32 decides. */
static unsigned reconcile_lanes(const GPtrArray *members, const GPtrArray *targets)
{
    const struct unit *strict = NULL, *free_kernels = NULL;
    WC_EACH_ITEM(struct unit *, unit, members) {
        if (wc_meaning_of(unit->program->module).lanes)
            strict = unit;
        else if (unit->program->kernels->len)
            free_kernels = unit;
    }
    if (!strict)
        return 0;
    const unsigned lanes = wc_meaning_of(strict->program->module).lanes;
    WC_EACH_ITEM(const struct wc_target *, target, targets)
        if (free_kernels && target->backend == &wc_amd_backend &&
            wc_amd_wave_lanes(target) != lanes)
            wc_warn(
                "%s gets warps of %u lanes on %s, since its device code is linked with that of %s",
                file_of(free_kernels), lanes, target->name, file_of(strict));
    return lanes;
}

static wc_status link_group(const struct wc_options *given, const GPtrArray *members,
                            const char *output)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    struct wc_options options = {.remarks = given->remarks, .scratch = scratch};
    WC_TRY(!scratch || choose_targets(members, &options));
    g_autoptr(GPtrArray) targets = options.targets;
    struct wc_meaning meaning = {.lanes = reconcile_lanes(members, targets),
                                 .math = reconcile_maths(members)};

    g_autoptr(GPtrArray) parts = wc_programs_new();
    WC_EACH_ITEM(struct unit *, unit, members) {
        meaning.no_libdevice |= wc_meaning_of(unit->program->module).no_libdevice;
        g_ptr_array_add(parts, g_steal_pointer(&unit->program));
    }
    WC_TRY(wc_link_programs(parts));
    wc_program *program = parts->pdata[0];
    wc_record_meaning(program->module, meaning);
    g_autoptr(wc_build) build = wc_build_new(&options, program);
    WC_TRY(wc_check_build(build));
    wc_start_build(build);
    WC_TRY(wc_finish_build(build));
    return wc_write_object(build, WC_CODE_LINKED, NULL, output);
}

wc_status wc_link_objects(const struct wc_options *options)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
    WC_TRY(read_units(options->sources[0], units));
    form_groups(units);

    g_autoptr(GPtrArray) join = wc_command("ld", "-r", "-o", options->output, NULL);
    wc_status status = WC_OK;
    WC_EACH_ITEM(struct unit *, root, units) {
        if (root->leader ||
            (root->members->len == 1 && !(wc_link_flags(root->program) & WC_MANIFEST_IMPORTS)))
            continue;
        char *object = wc_scratch_path(options, "%u.o", root_index);
        g_ptr_array_add(join, object);
        status |= link_group(options, root->members, object);
    }
    return status ? status : wc_run(join);
}
