/* Has the runtime's client check, link and compile PTX, without the driver's lock, and reports
 * through the caller's JIT options. */
#include "dropin/cuda/modules/module.h"

#include "bundle/bundle.h"
#include "runtime/check/check.h"
#include "runtime/core/files.h"
#include "runtime/core/thread.h"
#include "runtime/cpu/system.h"
#include "runtime/jit/client.h"
#include "runtime/jit/outline.h"

#include <elf.h>
#include <stdio.h>

#define INPUT_NAME "module.ptx"

static void **find_option(const struct wc_jit_options *options, CUjit_option name)
{
    for (unsigned i = 0; options && i < options->count; i++)
        if (options->names[i] == name)
            return &options->values[i];
    return NULL;
}

CUresult wc_check_jit_options(const struct wc_jit_options *options)
{
    CU_REQUIRE(!options || !options->count || (options->names && options->values));
    for (unsigned i = 0; options && i < options->count; i++)
        CU_REQUIRE(options->names[i] < CU_JIT_NUM_OPTIONS);
    return CUDA_SUCCESS;
}

/* Returns whether there is such a log. Its size option becomes the length of the text. */
static bool write_log(const struct wc_jit_options *options, CUjit_option buffer_name,
                      CUjit_option size_name, const char *text)
{
    void **buffer = find_option(options, buffer_name), **size = find_option(options, size_name);
    if (!buffer || !*buffer || !size || !(unsigned)(uintptr_t)*size)
        return false;
    snprintf(*buffer, (unsigned)(uintptr_t)*size, "%s", text);
    *size = (void *)strlen(*buffer);
    return true;
}

static bool write_logs(const struct wc_jit_options *options, const char *errors)
{
    write_log(options, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    return write_log(options, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, errors);
}

/* Refuses what is not PTX, and says why. */
static CUresult check_image(const void *image, const struct wc_jit_options *options)
{
    static const struct {
        const char *magic;
        const char *why;
    } refused[] = {
        {ELFMAG, "cannot load a cubin: it holds only a GPU's machine code. Load PTX instead"},
        {"\x50\xed\x55\xba", "cannot load a fatbin: its format is private. Load PTX instead"},
        {"\xb1\x43\x62\x46", "cannot load a fatbin: its format is private. Load PTX instead"},
    };
    CU_REQUIRE(image);
    CU_TRY(wc_check_jit_options(options));
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        if (strncmp(image, refused[i].magic, strlen(refused[i].magic)) != 0)
            continue;
        /* A program that keeps a log may well go on to PTX, as warpc's runtime does. */
        if (!write_logs(options, refused[i].why))
            wc_say("%s", refused[i].why);
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    }
    return CUDA_SUCCESS;
}

static warpc_status build(struct wc_jit_request request, void **bytes, size_t *size_bytes)
{
    request.command = "ptx";
    request.input_name = INPUT_NAME;
    return wc_jit_build(&request, bytes, size_bytes);
}

/* Passes on the compiler's failure, if there was one. */
static CUresult report(warpc_status status, const char *text, const struct wc_jit_options *options)
{
    if (!status)
        return CUDA_SUCCESS;
    const char *error = warpc_last_error(), *name = options ? options->source_name : NULL;
    const bool renames = name && strncmp(error, INPUT_NAME, strlen(INPUT_NAME)) == 0;
    char message[4096];
    snprintf(message, sizeof message, "%s%s", renames ? name : "",
             error + (renames ? strlen(INPUT_NAME) : 0));
    write_logs(options, message);
    wc_say("cannot load PTX: %s", message);
    if (status == WARPC_ERROR_NOT_FOUND)
        return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    if (status != WARPC_ERROR_NO_CODE)
        return CUDA_ERROR_OPERATING_SYSTEM;
    return wc_looks_like_ptx(text, strlen(text)) ? CUDA_ERROR_INVALID_PTX
                                                 : CUDA_ERROR_INVALID_IMAGE;
}

static CUresult read_description(struct wc_ptx *ptx, size_t size_bytes)
{
    struct wc_bundle bundle;
    struct wc_bundle_entry manifest, outline;
    if (wc_bundle_open(&bundle, ptx->description, size_bytes) ||
        !wc_bundle_find(&bundle, WC_ENTRY_MANIFEST, &manifest) ||
        !wc_bundle_find(&bundle, WC_ENTRY_PTX_OUTLINE, &outline) ||
        wc_manifest_open(&ptx->manifest, manifest.bytes, manifest.size_bytes))
        return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    ptx->outline = (const void *)outline.bytes;
    const struct wc_manifest_header *counts = &ptx->manifest.header;
    ptx->units = wc_new(counts->unit_count * sizeof *ptx->units);
    for (uint32_t i = 0; i < counts->unit_count; i++)
        pthread_mutex_init(&ptx->units[i].compiling, NULL);
    ptx->variables = wc_new(counts->variable_count * sizeof *ptx->variables);
    /* Of several functions' variables with one name, the first is found. */
    for (uint32_t i = counts->variable_count; i-- > 0;) {
        const char *name = ptx->manifest.strings + wc_manifest_variable_at(&ptx->manifest, i).name;
        HASH_ADD_KEYPTR(by_name, ptx->variable_names, name, strlen(name), &ptx->variables[i]);
    }
    return CUDA_SUCCESS;
}

bool wc_ptx_find_variable(const struct wc_ptx *ptx, const char *name, uint32_t *index)
{
    const struct wc_ptx_variable *variable;
    HASH_FIND(by_name, ptx->variable_names, name, strlen(name), variable);
    if (variable)
        *index = (uint32_t)(variable - ptx->variables);
    return variable;
}

bool wc_ptx_is_managed(const struct wc_ptx *ptx, const char *variable)
{
    uint32_t index;
    return wc_ptx_find_variable(ptx, variable, &index) &&
           wc_manifest_variable_at(&ptx->manifest, index).flags & WC_VARIABLE_MANAGED;
}

static CUresult describe(struct wc_ptx *ptx, bool is_part, const struct wc_jit_options *options)
{
    const struct wc_jit_request request = {
        .describes = true, .links = is_part, .input = ptx->text, .input_bytes = strlen(ptx->text)};
    size_t size_bytes;
    const warpc_status status = WC_WITHOUT_LOCK(build(request, &ptx->description, &size_bytes));
    CU_TRY(report(status, ptx->text, options));
    CU_TRY(read_description(ptx, size_bytes));
    if (ptx->outline->target <= (10 * WC_COMPUTE_MAJOR) + WC_COMPUTE_MINOR)
        return CUDA_SUCCESS;
    /* A GPU of this capability would refuse it too. */
    return report(wc_error(WARPC_ERROR_NO_CODE, "its .target is newer than sm_90"), ptx->text,
                  options);
}

static CUresult open_text(const void *image, bool is_part, const struct wc_jit_options *options,
                          struct wc_ptx **ptx)
{
    CU_TRY(check_image(image, options));
    *ptx = wc_new(sizeof **ptx);
    **ptx = (struct wc_ptx){.references = 1, .text = wc_duplicate(image, strlen(image) + 1)};
    const CUresult result = describe(*ptx, is_part, options);
    if (result)
        wc_ptx_release(*ptx);
    return result;
}

CUresult wc_ptx_check_input(const char *text, const struct wc_jit_options *options)
{
    struct wc_ptx *ptx;
    CU_TRY(open_text(text, true, options, &ptx));
    wc_ptx_release(ptx);
    return CUDA_SUCCESS;
}

CUresult wc_ptx_link(const char *texts, size_t size_bytes, const struct wc_jit_options *options,
                     char **joined)
{
    const struct wc_jit_request request = {
        .links = true, .input = texts, .input_bytes = size_bytes};
    void *bytes;
    const warpc_status status = WC_WITHOUT_LOCK(build(request, &bytes, &size_bytes));
    CU_TRY(report(status, texts, options));
    *joined = memcpy(wc_new(size_bytes + 1), bytes, size_bytes);
    free(bytes);
    return CUDA_SUCCESS;
}

CUresult wc_ptx_open(const void *image, const struct wc_jit_options *options, struct wc_ptx **ptx)
{
    const uint64_t start_ns = wc_now_ns();
    CU_TRY(open_text(image, false, options, ptx));
    write_logs(options, "");
    void **time = find_option(options, CU_JIT_WALL_TIME);
    const float milliseconds = (float)(wc_now_ns() - start_ns) / 1e6f;
    if (time)
        memcpy(time, &milliseconds, sizeof milliseconds);
    return CUDA_SUCCESS;
}

CUresult wc_read_image(const char *path, void **text, size_t *size_bytes)
{
    CU_REQUIRE(path);
    return wc_read_whole_file(path, text, size_bytes) ? CUDA_ERROR_FILE_NOT_FOUND : CUDA_SUCCESS;
}

CUresult wc_ptx_open_file(const char *path, const struct wc_jit_options *options,
                          struct wc_ptx **ptx)
{
    void *text;
    size_t size_bytes;
    CU_TRY(wc_read_image(path, &text, &size_bytes));
    struct wc_jit_options named = options ? *options : (struct wc_jit_options){0};
    named.source_name = path;
    CUresult result = wc_ptx_open(text, &named, ptx);
    free(text);
    return result;
}

void wc_ptx_release(struct wc_ptx *ptx)
{
    if (--ptx->references)
        return;
    for (uint32_t i = 0; i < ptx->manifest.header.unit_count; i++)
        free(ptx->units[i].bundle);
    HASH_CLEAR(by_name, ptx->variable_names);
    free(ptx->variables);
    free(ptx->units);
    free(ptx->text);
    free(ptx->description);
    free(ptx);
}

static warpc_status compile_unit(const struct wc_ptx *ptx, uint32_t index)
{
    struct wc_ptx_unit *unit = &ptx->units[index];
    /* Only this processor's variant, or this chip without its features. */
    char target[64];
    const char *arch = wc_exec_device->arch;
    snprintf(target, sizeof target, "%s%.*s", wc_is_on_cpu() ? "cpu:" : "", (int)strcspn(arch, ":"),
             arch);
    char *text = wc_unit_text(ptx->outline, ptx->text, index);
    if (!text)
        return wc_out_of_host_memory();
    const struct wc_jit_request request = {
        .targets = target, .checks = wc_checking, .input = text, .input_bytes = strlen(text)};
    void *bundle;
    const warpc_status status = build(request, &bundle, &unit->size_bytes);
    if (!status)
        unit->bundle = bundle;
    free(text);
    return status;
}

CUresult wc_ptx_compile(struct wc_ptx *ptx, uint32_t index)
{
    struct wc_ptx_unit *unit = &ptx->units[index];
    if (unit->bundle)
        return CUDA_SUCCESS;
    ptx->references++;
    wc_unlock_objects();
    pthread_mutex_lock(&unit->compiling);
    const warpc_status status = unit->bundle ? WARPC_SUCCESS : compile_unit(ptx, index);
    pthread_mutex_unlock(&unit->compiling);
    wc_lock_objects();
    const CUresult result = report(status, ptx->text, NULL);
    wc_ptx_release(ptx);
    return result;
}
