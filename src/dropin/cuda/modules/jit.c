/* Has `warpc ptx` check and compile PTX, and reports through the caller's JIT options. */
#include "dropin/cuda/modules/module.h"

#include "bundle/bundle.h"
#include "dropin/cuda/modules/jit_cache.h"
#include "runtime/check/check.h"
#include "runtime/cpu/system.h"
#include "runtime/jit/run_warpc.h"
#include "runtime/os/files.h"

#include <elf.h>
#include <stdio.h>

#define INPUT_NAME "module.ptx"
#define MANAGED ".managed"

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

CUresult wc_check_image(const void *image, const struct wc_jit_options *options)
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

/* `words` has room for WC_MAX_WARPC_WORDS, and is padded with NULL. */
static warpc_status run_compiler(const char *text, const char **words, void **bundle,
                                 size_t *size_bytes)
{
    char key[WC_JIT_KEY_BYTES];
    if (wc_jit_key(words, text, key)) {
        if (wc_jit_cache_load(key, bundle, size_bytes))
            return WARPC_SUCCESS;
        const char **end = words;
        while (*end)
            end++;
        end[0] = "--key";
        end[1] = key;
    }
    return wc_run_warpc(words, INPUT_NAME, text, strlen(text), bundle, size_bytes);
}

static warpc_status run_describer(const char *text, void **bundle, size_t *size_bytes)
{
    const char *words[WC_MAX_WARPC_WORDS + 1] = {"ptx", "--describe"};
    return run_compiler(text, words, bundle, size_bytes);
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
    return strstr(text, ".version") ? CUDA_ERROR_INVALID_PTX : CUDA_ERROR_INVALID_IMAGE;
}

/* What follows a directive that starts a line, or "". */
static const char *after_directive(const char *text, const char *directive)
{
    for (const char *at = text; (at = strstr(at, directive)); at++)
        if (at == text || at[-1] == '\n')
            return at + strlen(directive) + strspn(at + strlen(directive), " \t");
    return "";
}

int wc_ptx_target(const char *text)
{
    const char *target = after_directive(text, ".target");
    return strncmp(target, "sm_", 3) == 0 ? (int)strtol(target + 3, NULL, 10) : 0;
}

bool wc_ptx_is_managed(const struct wc_ptx *ptx, const char *variable)
{
    static const char separators[] = " \t\r\n,[;=";
    for (const char *at = ptx->first_managed; at; at = strstr(at, MANAGED)) {
        for (const char *end = at + strcspn(at, ";="); at < end; at += strspn(at, separators)) {
            const size_t length = strcspn(at, separators);
            if (length == strlen(variable) && memcmp(at, variable, length) == 0)
                return true;
            at += length;
        }
    }
    return false;
}

static CUresult refuse(const struct wc_jit_options *options, const char *why, CUresult result)
{
    write_logs(options, why);
    wc_say("cannot load PTX: %s", why);
    return result;
}

/* A driver of this version, on a GPU of this capability, would refuse these too. */
static CUresult check_version(const char *text, const struct wc_jit_options *options)
{
    enum { NEWEST_MAJOR = 9, NEWEST_MINOR = CUDA_VERSION % 1000 / 10 };
    char *end;
    const long major = strtol(after_directive(text, ".version"), &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    if (major > NEWEST_MAJOR || (major == NEWEST_MAJOR && minor > NEWEST_MINOR))
        return refuse(options, "its .version is newer than this driver's CUDA",
                      CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    if (wc_ptx_target(text) > 10 * WC_COMPUTE_MAJOR + WC_COMPUTE_MINOR)
        return refuse(options, "its .target is newer than sm_90", CUDA_ERROR_INVALID_PTX);
    return CUDA_SUCCESS;
}

static CUresult describe(struct wc_ptx *ptx, const struct wc_jit_options *options)
{
    CU_TRY(check_version(ptx->text, options));
    size_t size_bytes;
    CU_TRY(report(run_describer(ptx->text, &ptx->description, &size_bytes), ptx->text, options));
    struct wc_bundle bundle;
    struct wc_bundle_entry entry;
    if (wc_bundle_open(&bundle, ptx->description, size_bytes) ||
        !wc_bundle_find(&bundle, WC_ENTRY_MANIFEST, &entry) ||
        wc_manifest_open(&ptx->manifest, entry.bytes, entry.size_bytes))
        return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    return CUDA_SUCCESS;
}

/* Missing definitions are the last thing that the compiler looks for. */
CUresult wc_ptx_check_input(const char *text, const struct wc_jit_options *options)
{
    CU_TRY(wc_check_image(text, options));
    CU_TRY(check_version(text, options));
    void *description = NULL;
    size_t size_bytes;
    const warpc_status status = run_describer(text, &description, &size_bytes);
    free(description);
    if (status && strstr(warpc_last_error(), "', but not defined"))
        return CUDA_SUCCESS;
    return report(status, text, options);
}

CUresult wc_ptx_open(const void *image, const struct wc_jit_options *options, struct wc_ptx **ptx)
{
    CU_TRY(wc_check_image(image, options));
    const uint64_t start_ns = wc_now_ns();
    struct wc_ptx *opened = wc_new(sizeof *opened);
    *opened = (struct wc_ptx){.references = 1, .text = wc_duplicate(image, strlen(image) + 1)};
    opened->first_managed = strstr(opened->text, MANAGED);
    CUresult result = describe(opened, options);
    if (result) {
        wc_ptx_release(opened);
        return result;
    }
    write_logs(options, "");
    void **time = find_option(options, CU_JIT_WALL_TIME);
    const float milliseconds = (float)(wc_now_ns() - start_ns) / 1e6f;
    if (time)
        memcpy(time, &milliseconds, sizeof milliseconds);
    *ptx = opened;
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
    free(ptx->text);
    free(ptx->description);
    free(ptx);
}

CUresult wc_ptx_compile(const struct wc_ptx *ptx, const char *name, warpc_module **code)
{
    /* Only this processor's variant, or this chip without its features. */
    char target[64];
    const char *arch = wc_exec_device->arch;
    snprintf(target, sizeof target, "%s%.*s", wc_is_on_cpu() ? "cpu:" : "", (int)strcspn(arch, ":"),
             arch);
    void *bundle;
    size_t size_bytes;
    const char *words[WC_MAX_WARPC_WORDS + 1] = {
        "ptx", "--targets", target, "--kernel", name, wc_checking ? "--check" : NULL};
    CU_TRY(report(run_compiler(ptx->text, words, &bundle, &size_bytes), ptx->text, NULL));
    warpc_status status = warpc_module_load_memory(code, bundle, size_bytes);
    free(bundle);
    return wc_result_of(status);
}
