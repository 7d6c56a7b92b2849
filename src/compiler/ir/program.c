#include "compiler/ir/program.h"

#include "bundle/bundle.h"
#include "bundle/manifest.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

static void free_kernel(void *data)
{
    struct wc_kernel *kernel = data;
    g_array_unref(kernel->parameters);
    g_array_unref(kernel->pointers);
    g_free(kernel);
}

wc_program *wc_program_new(void)
{
    wc_program *program = g_new0(wc_program, 1);
    program->units = g_array_new(false, false, sizeof(struct wc_manifest_unit));
    program->kernels = g_ptr_array_new_with_free_func(free_kernel);
    program->variables = g_ptr_array_new_with_free_func(g_free);
    return program;
}

void wc_program_free(wc_program *program)
{
    if (!program)
        return;
    g_ptr_array_unref(program->variables);
    g_ptr_array_unref(program->kernels);
    g_array_unref(program->units);
    LLVMDisposeModule(program->module);
    g_free(program);
}

char *wc_code_symbol(uint64_t unit_id)
{
    return g_strdup_printf(WC_CODE_PREFIX "%016" G_GINT64_MODIFIER "x", unit_id);
}

GPtrArray *wc_programs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)wc_program_free);
}

struct wc_kernel *wc_add_kernel(wc_program *program, const char *name)
{
    struct wc_kernel *kernel = g_new0(struct wc_kernel, 1);
    kernel->name = g_intern_string(name);
    kernel->parameters = g_array_new(false, false, sizeof(struct wc_parameter));
    kernel->pointers = g_array_new(false, false, sizeof(struct wc_manifest_pointer));
    kernel->argument_alignment = 1;
    g_ptr_array_add(program->kernels, kernel);
    return kernel;
}

struct wc_variable *wc_add_variable(wc_program *program, const char *name)
{
    struct wc_variable *variable = g_new0(struct wc_variable, 1);
    variable->name = g_intern_string(name);
    g_ptr_array_add(program->variables, variable);
    return variable;
}

GPtrArray *wc_globals_where(const wc_program *program, bool (*test)(LLVMValueRef global))
{
    GPtrArray *globals = g_ptr_array_new();
    WC_EACH_FUNCTION(function, program->module)
        if (test(function))
            g_ptr_array_add(globals, function);
    WC_EACH_GLOBAL(global, program->module)
        if (test(global))
            g_ptr_array_add(globals, global);
    return globals;
}

uint32_t wc_link_flags(const wc_program *program)
{
    g_autoptr(GPtrArray) imports = wc_globals_where(program, wc_is_import);
    g_autoptr(GPtrArray) exports = wc_globals_where(program, wc_is_export);
    return (imports->len ? WC_MANIFEST_IMPORTS : 0) | (exports->len ? WC_MANIFEST_EXPORTS : 0);
}

static uint32_t add_text(GByteArray *strings, const char *text)
{
    uint32_t offset = strings->len;
    g_byte_array_append(strings, (const guint8 *)text, strlen(text) + 1);
    return offset;
}

static void write_kernel(const struct wc_kernel *kernel, GByteArray *kernels, GArray *parameters,
                         GArray *pointers, GByteArray *strings)
{
    struct wc_manifest_kernel record = {
        .first_parameter = parameters->len,
        .parameter_count = kernel->parameters->len,
        .argument_bytes = kernel->argument_bytes,
        .argument_alignment = kernel->argument_alignment,
        .shared_bytes = kernel->shared_bytes,
        .max_threads = kernel->max_threads,
        .min_blocks = kernel->min_blocks,
        .flags = kernel->flags,
        .required_y = kernel->required_y,
        .required_z = kernel->required_z,
    };
    record.name = add_text(strings, kernel->name);
    record.symbol = add_text(strings, kernel->symbol);
    g_byte_array_append(kernels, (guint8 *)&record, sizeof record);
    for (guint i = 0; i < kernel->parameters->len; i++) {
        struct wc_parameter from = g_array_index(kernel->parameters, struct wc_parameter, i);
        struct wc_manifest_parameter to = {.kind = from.kind,
                                           .offset_bytes = from.offset_bytes,
                                           .size_bytes = from.size_bytes,
                                           .alignment = from.alignment};
        to.name = add_text(strings, from.name);
        to.type = add_text(strings, from.type);
        g_array_append_val(parameters, to);
    }
    for (guint i = 0; i < kernel->pointers->len; i++) {
        struct wc_manifest_pointer pointer =
            g_array_index(kernel->pointers, struct wc_manifest_pointer, i);
        pointer.parameter += record.first_parameter;
        g_array_append_val(pointers, pointer);
    }
}

GBytes *wc_write_manifest(const wc_program *program, uint32_t flags)
{
    g_autoptr(GByteArray) strings = g_byte_array_new();
    g_autoptr(GArray) parameters = g_array_new(false, false, sizeof(struct wc_manifest_parameter));
    g_autoptr(GArray) pointers = g_array_new(false, false, sizeof(struct wc_manifest_pointer));
    GByteArray *out = g_byte_array_new();
    add_text(strings, "");
    g_byte_array_append(out, (guint8 *)program->units->data,
                        program->units->len * sizeof(struct wc_manifest_unit));
    WC_EACH_ITEM(struct wc_kernel *, kernel, program->kernels)
        write_kernel(kernel, out, parameters, pointers, strings);
    g_byte_array_append(out, (guint8 *)parameters->data,
                        parameters->len * sizeof(struct wc_manifest_parameter));
    WC_EACH_ITEM(struct wc_variable *, variable, program->variables) {
        struct wc_manifest_variable record = {.size_bytes = variable->size_bytes,
                                              .flags = variable->flags};
        record.name = add_text(strings, variable->name);
        record.symbol = add_text(strings, variable->symbol);
        g_byte_array_append(out, (guint8 *)&record, sizeof record);
    }
    g_byte_array_append(out, strings->data, strings->len);
    g_byte_array_append(out, (guint8 *)pointers->data,
                        pointers->len * sizeof(struct wc_manifest_pointer));

    struct wc_manifest_header header = {.magic = WC_MANIFEST_MAGIC,
                                        .version = WC_MANIFEST_VERSION,
                                        .flags = flags,
                                        .unit_count = program->units->len,
                                        .kernel_count = program->kernels->len,
                                        .parameter_count = parameters->len,
                                        .variable_count = program->variables->len,
                                        .string_bytes = strings->len,
                                        .pointer_count = pointers->len};
    return g_byte_array_free_to_bytes(g_byte_array_prepend(out, (guint8 *)&header, sizeof header));
}

static void read_kernel(wc_program *program, const struct wc_manifest *manifest, uint32_t index)
{
    struct wc_manifest_kernel record = wc_manifest_kernel_at(manifest, index);
    struct wc_kernel *kernel = wc_add_kernel(program, manifest->strings + record.name);
    kernel->symbol = g_intern_string(manifest->strings + record.symbol);
    kernel->argument_bytes = record.argument_bytes;
    kernel->argument_alignment = record.argument_alignment;
    kernel->max_threads = record.max_threads;
    kernel->min_blocks = record.min_blocks;
    kernel->flags = record.flags & WC_KERNEL_FROM_HIP;
    kernel->required_y = record.required_y;
    kernel->required_z = record.required_z;
    for (uint32_t i = 0; i < record.parameter_count; i++) {
        struct wc_manifest_parameter from =
            wc_manifest_parameter_at(manifest, record.first_parameter + i);
        struct wc_parameter to = {g_intern_string(manifest->strings + from.name),
                                  g_intern_string(manifest->strings + from.type),
                                  from.kind,
                                  from.offset_bytes,
                                  from.size_bytes,
                                  from.alignment};
        g_array_append_val(kernel->parameters, to);
    }
    uint32_t end =
        wc_manifest_pointers_from(manifest, record.first_parameter + record.parameter_count);
    for (uint32_t i = wc_manifest_pointers_from(manifest, record.first_parameter); i < end; i++) {
        struct wc_manifest_pointer pointer = wc_manifest_pointer_at(manifest, i);
        pointer.parameter -= record.first_parameter;
        g_array_append_val(kernel->pointers, pointer);
    }
}

/* Leaves out what depends on the targets: a kernel's shared bytes and most of its flags. */
static void read_manifest(wc_program *program, const struct wc_manifest *manifest)
{
    for (uint32_t i = 0; i < manifest->header.unit_count; i++) {
        struct wc_manifest_unit unit = wc_manifest_unit_at(manifest, i);
        g_array_append_val(program->units, unit);
    }
    for (uint32_t i = 0; i < manifest->header.kernel_count; i++)
        read_kernel(program, manifest, i);
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        struct wc_manifest_variable record = wc_manifest_variable_at(manifest, i);
        struct wc_variable *variable = wc_add_variable(program, manifest->strings + record.name);
        variable->symbol = g_intern_string(manifest->strings + record.symbol);
        variable->size_bytes = record.size_bytes;
        variable->flags = record.flags;
    }
}

static bool has_all_symbols(const wc_program *program)
{
    WC_EACH_ITEM(struct wc_kernel *, kernel, program->kernels)
        if (!wc_is_kernel(LLVMGetNamedFunction(program->module, kernel->symbol)))
            return false;
    WC_EACH_ITEM(struct wc_variable *, variable, program->variables)
        if (!wc_is_device_variable(LLVMGetNamedGlobal(program->module, variable->symbol)))
            return false;
    return true;
}

wc_status wc_read_program(GBytes *bytes, const char *name, wc_program **program)
{
    struct wc_bundle bundle;
    struct wc_bundle_entry manifest_entry, ir_entry;
    struct wc_manifest manifest;
    const char *fault =
        wc_bundle_open(&bundle, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (fault)
        return wc_fail("cannot read %s: %s", name, fault);
    if (!wc_bundle_find(&bundle, WC_ENTRY_MANIFEST, &manifest_entry) ||
        !wc_bundle_find(&bundle, WC_ENTRY_IR, &ir_entry))
        return wc_fail("%s carries no device IR of warpc's", name);
    fault = wc_manifest_open(&manifest, manifest_entry.bytes, manifest_entry.size_bytes);
    if (fault)
        return wc_fail("cannot read %s: %s", name, fault);

    g_autoptr(wc_program) read = wc_program_new();
    g_autoptr(GBytes) ir = g_bytes_new_static(ir_entry.bytes, ir_entry.size_bytes);
    read_manifest(read, &manifest);
    WC_TRY(wc_parse_module(ir, name, &read->module));
    if (!has_all_symbols(read))
        return wc_fail("cannot read %s: its manifest does not match its device IR", name);
    WC_TRY(wc_upgrade_program(read, name));
    *program = g_steal_pointer(&read);
    return WC_OK;
}
