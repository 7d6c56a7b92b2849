#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/jobs.h"
#include "support/files.h"

#include <string.h>

/* With the oldest PTX ISA version that has each, times ten: drivers refuse PTX newer than they are.
 * Code for a name with a suffix runs only on that chip (a) or its family (f). */
static const struct nvidia_chip {
    const char *name;
    unsigned ptx_version;
} chips[] = {
    {"sm_75", 63},   {"sm_80", 70},   {"sm_86", 71},   {"sm_87", 74},   {"sm_88", 90},
    {"sm_89", 78},   {"sm_90", 78},   {"sm_90a", 80},  {"sm_100", 86},  {"sm_100a", 86},
    {"sm_100f", 88}, {"sm_101", 86},  {"sm_101a", 86}, {"sm_101f", 88}, {"sm_103", 88},
    {"sm_103a", 88}, {"sm_103f", 88}, {"sm_110", 90},  {"sm_110a", 90}, {"sm_110f", 90},
    {"sm_120", 87},  {"sm_120a", 87}, {"sm_120f", 88}, {"sm_121", 88},  {"sm_121a", 88},
    {"sm_121f", 88},
};

static const struct nvidia_chip *chip_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        if (strcmp(name, chips[i].name) == 0)
            return &chips[i];
    return NULL;
}

static void list(GPtrArray *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        g_ptr_array_add(names, (char *)chips[i].name);
}

/* PTX runs on every later chip, so one that is newer than the table gets the code of the nearest
 * before it. Every chip before sm_103 is in the table, and another such name is a mistake. */
static const struct nvidia_chip *chip_before(const char *name)
{
    const struct nvidia_chip *found = NULL;
    if (!g_regex_match_simple("\\Asm_1[0-9][0-9]\\z", name, G_REGEX_RAW, 0) ||
        strverscmp(name, "sm_103") < 0)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(chips) && strverscmp(chips[i].name, name) < 0; i++)
        if (!strpbrk(chips[i].name, "af"))
            found = &chips[i];
    return found;
}

static bool recognise(struct wc_target *target)
{
    const struct nvidia_chip *chip = chip_named(target->name);
    if (!chip && !(chip = chip_before(target->name)))
        return false;
    target->name = g_intern_static_string(chip->name);
    target->arch = g_ascii_strtoull(target->name + strlen("sm_"), NULL, 10);
    return true;
}

unsigned wc_oldest_ptx_version(const struct wc_target *target)
{
    return chip_named(target->name)->ptx_version;
}

/* NVIDIA's driver places a module's variables no better than this, whatever the PTX asks for. */
static wc_status limit_alignment(const struct wc_compilation *compilation)
{
    enum { MAX_ALIGNMENT = 256 };
    wc_status status = WC_OK;
    WC_EACH_GLOBAL(global, compilation->module) {
        if (wc_is_shared(global) || LLVMGetAlignment(global) <= MAX_ALIGNMENT)
            continue;
        /* The program cannot see the address of a local's initialiser. */
        if (LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr)
            LLVMSetAlignment(global, MAX_ALIGNMENT);
        else
            status = wc_error_at(wc_location_of(global),
                                 "'%s' is aligned to %u bytes, and the limit on NVIDIA is %d",
                                 wc_source_name(global), LLVMGetAlignment(global), MAX_ALIGNMENT);
    }
    return status;
}

wc_status wc_emit_ptx(struct wc_compilation *compilation, const char *output)
{
    g_autoptr(GString) ptx = g_string_new(NULL);
    WC_TRY(wc_generate_ptx(compilation, ptx));
    return wc_write_file(output, ptx->str, ptx->len);
}

static char *path_of(const struct wc_compilation *compilation, const char *suffix)
{
    return wc_scratch_path(compilation->options, "%s.%s", compilation->target->name, suffix);
}

static wc_status compile(void *data)
{
    g_autofree char *ptx = path_of(data, "ptx"), *cubin = path_of(data, "cubin");
    WC_TRY(wc_emit_ptx(data, ptx));
    return wc_assemble_ptx(data, ptx, cubin);
}

static void start(struct wc_compilation *compilation)
{
    g_autofree char *what = g_strconcat("compiling for ", compilation->target->name, NULL);
    wc_start_job(what, compile, compilation);
}

static wc_status collect(const struct wc_compilation *compilation, wc_outputs *outputs)
{
    const char *chip = compilation->target->name;
    g_autofree char *ptx_path = path_of(compilation, "ptx"),
                    *cubin_path = path_of(compilation, "cubin");
    g_autoptr(GBytes) text = NULL;
    GBytes *cubin = NULL;
    WC_TRY(wc_read_file(ptx_path, &text));
    if (g_file_test(cubin_path, G_FILE_TEST_EXISTS)) {
        WC_TRY(wc_read_file(cubin_path, &cubin));
        wc_add_entry(outputs, cubin, WC_ENTRY_NVIDIA, chip);
    }
    wc_add_entry(outputs, g_bytes_new(g_bytes_get_data(text, NULL), g_bytes_get_size(text) + 1),
                 cubin ? WC_ENTRY_NVIDIA "compute_" : WC_ENTRY_NVIDIA "sm_", chip + strlen("sm_"));
    return WC_OK;
}

const struct wc_code_generator wc_nvidia_backend = {WARPC_TARGET_NVIDIA, list,  recognise,
                                                    limit_alignment,     start, collect};
