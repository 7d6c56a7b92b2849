/* Follows abi/manifest.h and clang's manual, and shares no code with the reader. */
#include "builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KERNELS, PARAMETERS, VARIABLES, STRINGS, TABLE_COUNT };

static uint32_t add_string(FILE *strings, const char *text)
{
    long offset = ftell(strings);
    fwrite(text, 1, strlen(text) + 1, strings);
    return (uint32_t)offset;
}

static void add_kernel(FILE *const *tables, struct wc_manifest_header *header,
                       const struct built_kernel *wanted)
{
    struct wc_manifest_kernel kernel = {
        .name = add_string(tables[STRINGS], wanted->name),
        .symbol = add_string(tables[STRINGS], wanted->symbol ? wanted->symbol : wanted->name),
        .first_parameter = header->parameter_count,
        .argument_alignment = 1,
        .shared_bytes = wanted->shared_bytes,
        .max_threads = wanted->max_threads,
        .flags = wanted->flags,
    };
    for (const char *letter = wanted->parameters; letter && *letter; letter++) {
        const uint32_t size = *letter == 'i' ? 4 : 8;
        const struct wc_manifest_parameter parameter = {
            .name =
                add_string(tables[STRINGS], (char[]){(char)('a' + kernel.parameter_count++), 0}),
            .type = add_string(tables[STRINGS], *letter == 'i' ? "int" : "void *"),
            .kind = *letter == 'i'   ? WC_PARAMETER_SIGNED
                    : *letter == 'p' ? WC_PARAMETER_POINTER
                                     : WC_PARAMETER_FUNCTION,
            .offset_bytes = (kernel.argument_bytes + size - 1) & -size,
            .size_bytes = size,
            .alignment = size,
        };
        fwrite(&parameter, sizeof parameter, 1, tables[PARAMETERS]);
        kernel.argument_bytes = parameter.offset_bytes + size;
        if (size > kernel.argument_alignment)
            kernel.argument_alignment = size;
    }
    fwrite(&kernel, sizeof kernel, 1, tables[KERNELS]);
    header->kernel_count++;
    header->parameter_count += kernel.parameter_count;
}

static struct built build_manifest(const struct built_kernel *kernels,
                                   const struct built_variable *variables)
{
    struct wc_manifest_header header = {
        .magic = WC_MANIFEST_MAGIC, .version = WC_MANIFEST_VERSION, .unit_count = 1};
    struct built parts[TABLE_COUNT], whole;
    FILE *tables[TABLE_COUNT];
    for (size_t i = 0; i < TABLE_COUNT; i++)
        tables[i] = open_memstream(&parts[i].bytes, &parts[i].size_bytes);
    for (; kernels && kernels->name; kernels++)
        add_kernel(tables, &header, kernels);
    for (; variables && variables->name; variables++, header.variable_count++) {
        uint32_t name = add_string(tables[STRINGS], variables->name);
        struct wc_manifest_variable variable = {name, name, variables->size_bytes, variables->flags,
                                                0};
        fwrite(&variable, sizeof variable, 1, tables[VARIABLES]);
    }
    header.string_bytes = (uint32_t)ftell(tables[STRINGS]);

    FILE *out = open_memstream(&whole.bytes, &whole.size_bytes);
    fwrite(&header, sizeof header, 1, out);
    fwrite(&(struct wc_manifest_unit){.id = BUILT_UNIT_ID}, sizeof(struct wc_manifest_unit), 1,
           out);
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        fclose(tables[i]);
        fwrite(parts[i].bytes, 1, parts[i].size_bytes, out);
        free(parts[i].bytes);
    }
    fclose(out);
    return whole;
}

static void put_number(FILE *out, uint64_t number)
{
    fwrite(&number, sizeof number, 1, out);
}

struct built build_bundle(const struct built_kernel *kernels,
                          const struct built_variable *variables, const struct built_entry *entries)
{
    static const char magic[] = "__CLANG_OFFLOAD_BUNDLE__";
    struct built manifest = build_manifest(kernels, variables), bundle;
    struct built_entry all[32];
    size_t count = 0, offset = strlen(magic) + sizeof(uint64_t);
    for (; entries && entries->id; entries++)
        all[count++] = *entries;
    all[count++] = (struct built_entry){WC_ENTRY_MANIFEST, manifest.bytes, manifest.size_bytes};
    for (size_t i = 0; i < count; i++) {
        offset += 3 * sizeof(uint64_t) + strlen(all[i].id);
        if (!all[i].size_bytes)
            all[i].size_bytes = strlen(all[i].bytes) + 1;
    }

    FILE *out = open_memstream(&bundle.bytes, &bundle.size_bytes);
    fputs(magic, out);
    put_number(out, count);
    for (size_t i = 0; i < count; offset += all[i++].size_bytes) {
        put_number(out, offset);
        put_number(out, all[i].size_bytes);
        put_number(out, strlen(all[i].id));
        fputs(all[i].id, out);
    }
    for (size_t i = 0; i < count; i++)
        fwrite(all[i].bytes, 1, all[i].size_bytes, out);
    fclose(out);
    free(manifest.bytes);
    return bundle;
}
