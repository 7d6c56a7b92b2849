/* A PTX module, or one unit of it, as a bundle; or the inputs of a link as one text. */
#include "abi/ptx_outline.h"
#include "compiler/driver/actions.h"
#include "compiler/driver/build.h"
#include "compiler/front/ptx/pieces.h"
#include "compiler/front/ptx/translate.h"
#include "compiler/front/ptx/units.h"
#include "compiler/ir/diagnostic.h"
#include "support/files.h"

#include <string.h>

static bool holds(const GPtrArray *unit, const char *name)
{
    WC_EACH_ITEM(struct ptx_symbol *, symbol, unit)
        if (strcmp(symbol->name, name) == 0)
            return true;
    return false;
}

static wc_status write_description(const struct wc_options *options, wc_program *program,
                                   GBytes *outline)
{
    program->module = LLVMModuleCreateWithNameInContext("", wc_context());
    g_autoptr(wc_build) build = wc_build_new(options, program);
    wc_add_entry(&build->outputs, outline, WC_ENTRY_PTX_OUTLINE, "");
    g_autoptr(GBytes) bundle = wc_build_bundle(build, NULL);
    return wc_write_bytes(options->output, bundle);
}

static wc_status parse(const struct wc_options *options, const char *text, size_t size_bytes,
                       ptx_module **module)
{
    struct ptx_error error;
    *module = (options->link ? wc_ptx_parse_part : wc_ptx_parse)(text, size_bytes, &error);
    if (*module)
        return WC_OK;
    const char *path = g_intern_string(options->sources[0]);
    return wc_error_at((struct wc_location){path, error.position.line, error.position.column}, "%s",
                       error.message);
}

/* Each input ends in a NUL. */
static wc_status link_texts(const struct wc_options *options, const char *texts, size_t size_bytes)
{
    g_autoptr(GPtrArray) modules =
        g_ptr_array_new_with_free_func((GDestroyNotify)wc_ptx_module_free);
    for (const char *text = texts; text < texts + size_bytes; text += strlen(text) + 1) {
        ptx_module *module;
        WC_TRY(parse(options, text, strlen(text), &module));
        g_ptr_array_add(modules, module);
    }
    g_autoptr(GBytes) joined = wc_ptx_join(modules);
    return wc_write_bytes(options->output, joined);
}

wc_status wc_make_from_ptx(const struct wc_options *options)
{
    const char *path = g_intern_string(options->sources[0]);
    g_autoptr(GBytes) text = NULL;
    WC_TRY(wc_read_file(path, &text));
    if (options->link && !options->describe)
        return link_texts(options, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    g_autoptr(ptx_module) module = NULL;
    WC_TRY(parse(options, g_bytes_get_data(text, NULL), g_bytes_get_size(text), &module));

    g_autoptr(wc_program) program = wc_program_new();
    g_autoptr(GPtrArray) units = wc_ptx_units(module), chosen = g_ptr_array_new();
    WC_EACH_ITEM(GPtrArray *, unit, units)
        if (!options->kernel || holds(unit, options->kernel)) {
            WC_TRY(wc_ptx_describe(program, unit, path));
            g_ptr_array_extend(chosen, unit, NULL, NULL);
        }
    if (options->kernel && !chosen->len)
        return wc_fail("%s has no kernel or variable '%s'", path, options->kernel);
    if (options->describe)
        return write_description(options, program, wc_ptx_outline(module, units));
    WC_TRY(wc_ptx_translate(chosen, path, options->check ? module : NULL, &program->module));
    return wc_write_bundle(options, program);
}

wc_status wc_list_ptx_coverage(const struct wc_options *options G_GNUC_UNUSED)
{
    wc_ptx_print_coverage(stdout);
    return WC_OK;
}
