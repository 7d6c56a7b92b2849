/* Checks a manifest once, in time linear in its size, so that its readers need not. */
#include "bundle/manifest.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

#define DEFINE_READER(record)                                                                 \
    struct wc_manifest_##record wc_manifest_##record##_at(const struct wc_manifest *manifest, \
                                                          uint32_t index)                     \
    {                                                                                         \
        struct wc_manifest_##record found;                                                    \
        assert(index < manifest->header.record##_count);                                      \
        memcpy(&found, manifest->record##s + (index * sizeof found), sizeof found);           \
        return found;                                                                         \
    }
DEFINE_READER(unit)
DEFINE_READER(kernel)
DEFINE_READER(parameter)
DEFINE_READER(variable)
DEFINE_READER(pointer)

uint32_t wc_manifest_pointers_from(const struct wc_manifest *manifest, uint32_t parameter)
{
    uint32_t low = 0, high = manifest->header.pointer_count;
    while (low < high) {
        uint32_t middle = low + ((high - low) / 2);
        if (wc_manifest_pointer_at(manifest, middle).parameter < parameter)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_string(const struct wc_manifest *manifest, uint32_t offset)
{
    return offset < manifest->header.string_bytes;
}

static bool is_alignment(uint32_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

static bool units_are_sound(const struct wc_manifest *manifest)
{
    for (uint32_t i = 0; i < manifest->header.unit_count; i++) {
        struct wc_manifest_unit unit = wc_manifest_unit_at(manifest, i);
        if (unit.first_kernel > manifest->header.kernel_count ||
            unit.first_variable > manifest->header.variable_count)
            return false;
    }
    return true;
}

static bool parameters_are_sound(const struct wc_manifest *manifest,
                                 const struct wc_manifest_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(manifest, kernel->first_parameter + i);
        bool is_address =
            parameter.kind == WC_PARAMETER_POINTER || parameter.kind == WC_PARAMETER_FUNCTION;
        if (!is_string(manifest, parameter.name) || !is_string(manifest, parameter.type) ||
            (uint64_t)parameter.offset_bytes + parameter.size_bytes > kernel->argument_bytes ||
            (is_address && parameter.size_bytes != sizeof(void *)))
            return false;
    }
    return true;
}

static bool kernels_are_sound(const struct wc_manifest *manifest)
{
    uint64_t parameters_seen = 0;
    for (uint32_t i = 0; i < manifest->header.kernel_count; i++) {
        struct wc_manifest_kernel kernel = wc_manifest_kernel_at(manifest, i);
        uint64_t parameters_end = (uint64_t)kernel.first_parameter + kernel.parameter_count;
        parameters_seen += kernel.parameter_count;
        if (!is_string(manifest, kernel.name) || !is_string(manifest, kernel.symbol) ||
            parameters_end > manifest->header.parameter_count ||
            parameters_seen > manifest->header.parameter_count ||
            kernel.argument_bytes > WC_MAX_ARGUMENT_BYTES ||
            (kernel.argument_bytes && !is_alignment(kernel.argument_alignment)) ||
            !parameters_are_sound(manifest, &kernel))
            return false;
    }
    return true;
}

static bool variables_are_sound(const struct wc_manifest *manifest)
{
    for (uint32_t i = 0; i < manifest->header.variable_count; i++) {
        struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, i);
        if (!is_string(manifest, variable.name) || !is_string(manifest, variable.symbol))
            return false;
    }
    return true;
}

static bool pointers_are_sound(const struct wc_manifest *manifest)
{
    for (uint32_t i = 0, previous = 0; i < manifest->header.pointer_count; i++) {
        struct wc_manifest_pointer pointer = wc_manifest_pointer_at(manifest, i);
        if (pointer.parameter < previous || pointer.parameter >= manifest->header.parameter_count ||
            pointer.offset_bytes + sizeof(void *) >
                wc_manifest_parameter_at(manifest, pointer.parameter).size_bytes)
            return false;
        previous = pointer.parameter;
    }
    return true;
}

static const char *find_tables(struct wc_manifest *manifest, const unsigned char *bytes,
                               size_t size_bytes)
{
    const struct wc_manifest_header *header = &manifest->header;
    uint64_t units = sizeof *header;
    uint64_t kernels = units + (header->unit_count * sizeof(struct wc_manifest_unit));
    uint64_t parameters = kernels + (header->kernel_count * sizeof(struct wc_manifest_kernel));
    uint64_t variables =
        parameters + (header->parameter_count * sizeof(struct wc_manifest_parameter));
    uint64_t strings = variables + (header->variable_count * sizeof(struct wc_manifest_variable));
    uint64_t pointers = strings + header->string_bytes;
    if (pointers + (header->pointer_count * sizeof(struct wc_manifest_pointer)) > size_bytes)
        return "its manifest is truncated";

    manifest->units = bytes + units;
    manifest->kernels = bytes + kernels;
    manifest->parameters = bytes + parameters;
    manifest->variables = bytes + variables;
    manifest->pointers = bytes + pointers;
    manifest->strings = (const char *)bytes + strings;
    if (header->string_bytes && manifest->strings[header->string_bytes - 1] != '\0')
        return "its manifest's last string has no end";
    return NULL;
}

const char *wc_manifest_open(struct wc_manifest *manifest, const void *bytes, size_t size_bytes)
{
    *manifest = (struct wc_manifest){0};
    struct wc_manifest read = {0};
    if (size_bytes < sizeof read.header)
        return "its manifest is truncated";
    memcpy(&read.header, bytes, sizeof read.header);
    if (memcmp(read.header.magic, WC_MANIFEST_MAGIC, sizeof read.header.magic) != 0)
        return "its manifest is not warpc's";
    if (read.header.version != WC_MANIFEST_VERSION)
        return "its manifest is of a version that this warpc does not know";

    const char *problem = find_tables(&read, bytes, size_bytes);
    if (problem)
        return problem;
    if (!units_are_sound(&read))
        return "a unit in its manifest is corrupt";
    if (!kernels_are_sound(&read))
        return "a kernel in its manifest is corrupt";
    if (!variables_are_sound(&read))
        return "a variable in its manifest is corrupt";
    if (!pointers_are_sound(&read))
        return "a pointer in its manifest is corrupt";
    *manifest = read;
    return NULL;
}
