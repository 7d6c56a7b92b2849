/* The API for modules: a program whose kernels and variables are found by name. */
#include "runtime/core/devices.h"
#include "runtime/core/files.h"
#include "runtime/core/launch.h"

#include <stdlib.h>
#include <string.h>

struct name {
    const char *text;
    uint32_t index;
};

/* Sorted. Static kernels of different files may share a name, so symbols are listed as well. */
struct names {
    struct name *entries;
    size_t count;
};

struct warpc_module {
    void *owned_bytes;
    struct wc_loaded_program *program;
    struct names kernels, variables;
};

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct name *)left)->text, ((const struct name *)right)->text);
}

static void add_names(struct names *names, const char *name, const char *symbol, uint32_t index)
{
    names->entries[names->count++] = (struct name){name, index};
    if (strcmp(name, symbol) != 0)
        names->entries[names->count++] = (struct name){symbol, index};
}

static warpc_status list_names(warpc_module *module)
{
    const struct wc_manifest *manifest = &module->program->manifest;
    const char *strings = manifest->strings;
    module->kernels.entries = calloc(manifest->header.kernel_count + 1UL, 2 * sizeof(struct name));
    module->variables.entries =
        calloc(manifest->header.variable_count + 1UL, 2 * sizeof(struct name));
    if (!module->kernels.entries || !module->variables.entries)
        return wc_out_of_host_memory();

    for (uint32_t i = 0; i < manifest->header.kernel_count; i++) {
        struct wc_manifest_kernel kernel = wc_manifest_kernel_at(manifest, i);
        add_names(&module->kernels, strings + kernel.name, strings + kernel.symbol, i);
    }
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, i);
        add_names(&module->variables, strings + variable.name, strings + variable.symbol, i);
    }
    qsort(module->kernels.entries, module->kernels.count, sizeof(struct name), compare_names);
    qsort(module->variables.entries, module->variables.count, sizeof(struct name), compare_names);
    return WARPC_SUCCESS;
}

static warpc_status find_name(const struct names *names, const char *what, const char *text,
                              uint32_t *index)
{
    const struct name *first = names->entries, *last = first + names->count - 1;
    const struct name *found =
        bsearch(&(struct name){.text = text}, first, names->count, sizeof *first, compare_names);
    if (!found)
        return wc_error(WARPC_ERROR_NOT_FOUND, "the module has no %s '%s'", what, text);
    if ((found > first && compare_names(found - 1, found) == 0) ||
        (found < last && compare_names(found + 1, found) == 0))
        return wc_error(WARPC_ERROR_INVALID,
                        "the module has more than one %s '%s': give the symbol that "
                        "`warpc inspect` shows",
                        what, text);
    *index = found->index;
    return WARPC_SUCCESS;
}

/* Takes `owned_bytes`, even on failure. */
static warpc_status create(const void *bundle, size_t bytes, void *owned_bytes,
                           warpc_module **loaded)
{
    warpc_module *module = calloc(1, sizeof *module);
    if (!module) {
        free(owned_bytes);
        return wc_out_of_host_memory();
    }
    module->owned_bytes = owned_bytes;
    warpc_status status = wc_program_open(bundle, bytes, &module->program);
    if (!status)
        status = list_names(module);
    if (status)
        warpc_module_unload(module);
    else
        *loaded = module;
    return status;
}

warpc_status warpc_module_load(warpc_module **loaded, const char *path)
{
    WC_REQUIRE(loaded);
    *loaded = NULL;
    WC_REQUIRE(path);
    void *bundle;
    size_t bytes;
    WC_TRY(wc_read_whole_file(path, &bundle, &bytes));
    warpc_status status = create(bundle, bytes, bundle, loaded);
    return status ? wc_error(status, "%s: %s", path, warpc_last_error()) : WARPC_SUCCESS;
}

warpc_status warpc_module_load_memory(warpc_module **loaded, const void *bundle, size_t bytes)
{
    WC_REQUIRE(loaded);
    *loaded = NULL;
    WC_REQUIRE(bundle);
    void *copy = malloc(bytes ? bytes : 1);
    if (!copy)
        return wc_out_of_host_memory();
    return create(memcpy(copy, bundle, bytes), bytes, copy, loaded);
}

void warpc_module_unload(warpc_module *loaded)
{
    if (!loaded)
        return;
    wc_program_release(loaded->program);
    free(loaded->kernels.entries);
    free(loaded->variables.entries);
    free(loaded->owned_bytes);
    free(loaded);
}

static warpc_status pack(const struct wc_manifest *manifest,
                         const struct wc_manifest_kernel *kernel, const warpc_argument *arguments,
                         char *packed)
{
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(manifest, kernel->first_parameter + i);
        if (!arguments[i].value || arguments[i].bytes != parameter.size_bytes)
            return wc_error(WARPC_ERROR_INVALID,
                            "cannot launch '%s': argument %u has %zu bytes, but '%s' (%s) has %u",
                            manifest->strings + kernel->name, i + 1,
                            arguments[i].value ? arguments[i].bytes : 0,
                            manifest->strings + parameter.name, manifest->strings + parameter.type,
                            parameter.size_bytes);
        memcpy(packed + parameter.offset_bytes, arguments[i].value, parameter.size_bytes);
    }
    return WARPC_SUCCESS;
}

warpc_status warpc_module_launch(warpc_module *loaded, const char *kernel, warpc_config config,
                                 const warpc_argument *arguments, size_t count)
{
    uint32_t index;
    WC_REQUIRE(loaded);
    WC_REQUIRE(kernel);
    WC_TRY(find_name(&loaded->kernels, "kernel", kernel, &index));
    struct wc_manifest_kernel listed = wc_manifest_kernel_at(&loaded->program->manifest, index);
    if (count != listed.parameter_count)
        return wc_error(WARPC_ERROR_INVALID, "cannot launch '%s': it takes %u arguments, not %zu",
                        kernel, listed.parameter_count, count);
    if (count)
        WC_REQUIRE(arguments);

    char packed[listed.argument_bytes + 1];
    memset(packed, 0, sizeof packed);
    WC_TRY(pack(&loaded->program->manifest, &listed, arguments, packed));
    return wc_launch(loaded->program, index, &config, packed, false);
}

warpc_status warpc_module_launch_packed(warpc_module *loaded, const char *kernel,
                                        warpc_config config, const void *arguments, size_t bytes)
{
    uint32_t index;
    WC_REQUIRE(loaded);
    WC_REQUIRE(kernel);
    WC_TRY(find_name(&loaded->kernels, "kernel", kernel, &index));
    struct wc_manifest_kernel listed = wc_manifest_kernel_at(&loaded->program->manifest, index);
    size_t alignment = listed.argument_alignment;
    size_t padded_bytes = (listed.argument_bytes + alignment - 1) & -alignment;
    if (bytes != listed.argument_bytes && bytes != padded_bytes)
        return wc_error(WARPC_ERROR_INVALID,
                        "cannot launch '%s': it takes %u bytes of arguments, not %zu", kernel,
                        listed.argument_bytes, bytes);

    char packed[listed.argument_bytes + 1];
    if (bytes) {
        WC_REQUIRE(arguments);
        memcpy(packed, arguments, listed.argument_bytes);
    }
    return wc_launch(loaded->program, index, &config, packed, false);
}

warpc_status wc_module_kernel(warpc_module *loaded, const char *name, struct wc_function **function)
{
    uint32_t index;
    struct wc_context *context;
    WC_TRY(find_name(&loaded->kernels, "kernel", name, &index));
    WC_TRY(wc_enter(&context));
    *function = wc_program_loaded_function(loaded->program, index, context);
    return *function ? WARPC_SUCCESS
                     : wc_program_load_function(loaded->program, index, context, function);
}

warpc_status warpc_module_resident_blocks(warpc_module *loaded, const char *kernel,
                                          warpc_config config, size_t *blocks)
{
    uint32_t index;
    WC_REQUIRE(loaded);
    WC_REQUIRE(kernel);
    WC_TRY(find_name(&loaded->kernels, "kernel", kernel, &index));
    return wc_count_resident(loaded->program, index, &config, blocks);
}

warpc_status warpc_module_variable(warpc_module *loaded, const char *name, void **address,
                                   size_t *bytes)
{
    uint32_t index;
    WC_REQUIRE(loaded);
    WC_REQUIRE(name);
    WC_TRY(find_name(&loaded->variables, "variable", name, &index));
    if (address) {
        struct wc_context *context;
        WC_TRY(wc_enter(&context));
        WC_TRY(wc_program_variable(loaded->program, index, context, address));
    }
    if (bytes)
        *bytes = wc_manifest_variable_at(&loaded->program->manifest, index).size_bytes;
    return WARPC_SUCCESS;
}

warpc_status warpc_embedded_module(warpc_embedded *embedded, warpc_module **loaded)
{
    WC_REQUIRE(embedded);
    WC_REQUIRE(embedded->bundle);
    WC_REQUIRE(loaded);
    *loaded = __atomic_load_n(&embedded->loaded_, __ATOMIC_ACQUIRE);
    if (*loaded)
        return WARPC_SUCCESS;

    /* Threads may race to here. A loser has given nothing to any device yet. */
    warpc_module *created;
    WC_TRY(create(embedded->bundle, embedded->bytes, NULL, &created));
    if (__atomic_compare_exchange_n(&embedded->loaded_, loaded, created, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        *loaded = created;
    else
        warpc_module_unload(created);
    return WARPC_SUCCESS;
}

warpc_status warpc_embedded_launch(warpc_embedded *embedded, const char *kernel,
                                   warpc_config config, const void *arguments, size_t bytes)
{
    warpc_module *module;
    WC_TRY(warpc_embedded_module(embedded, &module));
    return warpc_module_launch_packed(module, kernel, config, arguments, bytes);
}

void warpc_embedded_unload(warpc_embedded *embedded)
{
    if (embedded)
        warpc_module_unload(__atomic_exchange_n(&embedded->loaded_, NULL, __ATOMIC_ACQ_REL));
}
