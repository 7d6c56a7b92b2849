/* Runs clang on one side of a CUDA or HIP file, with none of a vendor's files. */
#include "compiler/front/cuda/repair/repair.h"
#include "compiler/front/cuda/steps.h"
#include "compiler/ir/module.h"
#include "compiler/target.h"
#include "support/files.h"
#include "support/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Before the user's flags, which may overrule them. nvcc accepts all of this. */
static const char *const lenient_flags[] = {"-Wno-c++11-narrowing",
                                            "-Wno-reserved-user-defined-literal",
                                            "-Wno-register",
                                            "-Wno-missing-template-arg-list-after-template-kw",
                                            "-Wno-invalid-specialization",
                                            "-Wno-invalid-constexpr",
                                            "-Wno-vla-cxx-extension",
                                            "-Wno-unknown-cuda-version",
                                            "-fno-strict-return",
                                            "-fgpu-defer-diag",
                                            NULL};

/* One device IR serves every target, so the source sees the oldest chip that is named. */
static unsigned oldest_nvidia_arch(const struct wc_options *options)
{
    enum { OLDEST = 75, NEWEST_DESCRIBED = 90 };
    unsigned oldest = 0;
    WC_EACH_ITEM(const struct wc_target *, target, options->targets)
        if (target->backend->kind == WARPC_TARGET_NVIDIA && (!oldest || target->arch < oldest))
            oldest = target->arch;
    return CLAMP(oldest, OLDEST, NEWEST_DESCRIBED);
}

static void add_device_flags(GPtrArray *command)
{
    /* Device code is optimised whatever the host's is, CUDA programs pun types freely, and count on
     * casts that saturate. printf stays an ordinary call. The host's side gives the warnings. */
    wc_command_add(command, "--cuda-device-only", "--cuda-feature=+ptx80", "-O2",
                   "-fno-strict-aliasing", "-fno-strict-float-cast-overflow", "-fno-builtin-printf",
                   "-Rpass=^$", "-w", NULL);
    /* There are no exceptions, so `new` gives null if the heap is full. */
    wc_command_add(command, "-fcheck-new", NULL);
    /* Or clang ignores the headers' pragmas that restore the user's rules of arithmetic. */
    wc_command_add(command, "-Xclang", "-fexperimental-strict-floating-point", NULL);
}

static wc_status add_host_flags(GPtrArray *command, const struct wc_options *options)
{
    /* clang says which stub is which kernel only if there is device code to embed. */
    g_autofree char *nothing = wc_scratch_path(options, "nothing");
    g_autoptr(GBytes) empty = g_bytes_new(NULL, 0);
    wc_command_add(command, "--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                   nothing, NULL);
    wc_command_add_all(command, options->dependency_flags);
    if (options->check && !options->has_debug_info)
        wc_command_add(command, "-gline-tables-only", NULL);
    return wc_write_bytes(nothing, empty);
}

static GPtrArray *command_for_either_side(const struct wc_options *options)
{
    g_autofree char *headers = wc_installed_path("include/warpc/cuda");
    g_autofree char *all_headers = wc_installed_path("include");
    g_autofree char *arch = g_strdup_printf("--cuda-gpu-arch=sm_%u", oldest_nvidia_arch(options));
    g_autofree char *no_toolkit = g_strconcat("--cuda-path=", options->scratch, NULL);
    GPtrArray *command = wc_command(WC_CLANG, "-Qunused-arguments", NULL);
    /* Its messages reach the terminal by way of a file. */
    if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        wc_command_add(command, "-fcolor-diagnostics", NULL);
    wc_command_add_all(command, (char **)lenient_flags);
    /* By its full path it would be no system header, and by its bare name another might hide it. */
    wc_command_add(command, "-idirafter", all_headers, "-include", "warpc/cuda/cuda_runtime.h",
                   NULL);
    wc_command_add(command, "-isystem", headers, "-D__CUDACC__", NULL);
    if (options->language == WC_LANGUAGE_HIP)
        wc_command_add(command, "-D__HIPCC__", "-D__HIP_PLATFORM_NVIDIA__", NULL);
    if (options->is_relocatable)
        wc_command_add(command, "-D__CUDACC_RDC__", NULL);
    wc_command_add_all(command, options->clang_flags);

    /* Without a version, the host's side would get an older way to launch. */
    wc_command_add(command, "-nocudainc", "-nocudalib", "-fuse-cuid=none", no_toolkit, arch,
                   "-Xclang", "-target-sdk-version=12.8", NULL);
    return command;
}

wc_status wc_preprocess_cuda(const struct wc_options *options)
{
    g_autoptr(GPtrArray) command = command_for_either_side(options);
    wc_command_add_all(command, options->dependency_flags);
    wc_command_add(command, "--cuda-host-only", "-o", options->output, "-x", "cuda",
                   options->sources[0], NULL);
    return wc_run(command);
}

static bool succeeds_in_silence(const GPtrArray *command, char **output)
{
    int status;
    return g_spawn_sync(NULL, (char **)command->pdata, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                        output, NULL, &status, NULL) &&
           status == 0;
}

/* After clang has failed. With -MG it lists each header that it cannot find as it was written. */
static wc_status name_missing_packages(const wc_source *source)
{
    static const struct {
        const char *pattern, *library, *package;
    } libraries[] = {{"\\sthrust/", "Thrust", "libthrust-dev"},
                     {"\\scub/", "CUB", "libcub-dev"},
                     {"\\scuda/(std/|atomic|latch|semaphore)", "libcu++", "libcu++-dev"}};
    g_autofree char *path = wc_scratch_path(source->options, "headers.d");
    g_autoptr(GPtrArray) command = command_for_either_side(source->options);
    wc_command_add(command, "--cuda-host-only", "-M", "-MG", "-MF", path, "-x", "cuda",
                   source->path, NULL);
    g_autofree char *headers = NULL;
    if (!succeeds_in_silence(command, NULL) || !g_file_get_contents(path, &headers, NULL, NULL))
        return WC_FAILED;
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (g_regex_match_simple(libraries[i].pattern, headers, G_REGEX_RAW, 0))
            wc_fail("a header of %s is missing: install Debian's package %s, or name another "
                    "version's folder with -I",
                    libraries[i].library, libraries[i].package);
    return WC_FAILED;
}

/* CUDA 12 freed the names `texture` and `surface`, and programs have taken them. So the templates
 * of those names are declared only for a file that has failed without them, and uses them. */
static bool wants_references(const wc_source *source)
{
    g_autoptr(GPtrArray) command = command_for_either_side(source->options);
    wc_command_add(command, "--cuda-host-only", "-E", "-o", "-", "-x", "cuda", source->path, NULL);
    g_autofree char *text = NULL;
    return succeeds_in_silence(command, &text) &&
           g_regex_match_simple("\\b(texture|surface)\\s*<", text, G_REGEX_RAW, 0) &&
           !g_regex_match_simple(">\\s*(struct|class|using)\\s+(texture|surface)\\b", text,
                                 G_REGEX_RAW, 0);
}

static wc_status add_repaired_files(GPtrArray *command, const wc_source *source)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, source->repaired);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const GString *text = value;
        g_autofree char *path = wc_scratch_path(source->options, "repaired-%u", command->len);
        g_autofree char *pair = g_strconcat(name, ";", path, NULL);
        WC_TRY(wc_write_file(path, text->str, text->len));
        wc_command_add(command, "-Xclang", "-remap-file", "-Xclang", pair, NULL);
    }
    return WC_OK;
}

static wc_status run_into_file(const GPtrArray *command, const char *messages)
{
    const int fd = open(messages, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return wc_fail("cannot write %s: %m", messages);
    GPid pid;
    const wc_status status = wc_start_redirected(command, -1, fd, &pid);
    close(fd);
    return status || wc_wait(command, pid);
}

static wc_status try_to_read(wc_source *source, enum wc_side side, const char *messages)
{
    const struct wc_options *options = source->options;
    g_autofree char *bitcode = wc_scratch_path(options, "parsed.bc");
    g_autoptr(GPtrArray) command = command_for_either_side(options);
    wc_command_add(command, "-emit-llvm", "-Xclang", "-disable-llvm-passes", NULL);
    if (!options->has_debug_info)
        wc_command_add(command, "-fdebug-compilation-dir=.", NULL);
    if (options->check)
        wc_command_add(command, "-fno-discard-value-names", NULL);
    if (side == WC_FOR_DEVICE)
        add_device_flags(command);
    else
        WC_TRY(add_host_flags(command, options));
    if (source->has_references)
        wc_command_add(command, "-DWARPC_TEXTURE_REFERENCES", NULL);
    WC_TRY(add_repaired_files(command, source));
    wc_command_add(command, "-c", "-o", bitcode, "-x", "cuda", source->path, NULL);
    return run_into_file(command, messages) || wc_read_module(bitcode, &source->host);
}

static bool repair(wc_source *source, enum wc_side side)
{
    g_autoptr(GPtrArray) command = command_for_either_side(source->options);
    for (guint i = command->len; i-- > 0;)
        if (wc_writes_or_prints(command->pdata[i]))
            g_ptr_array_remove_index(command, i);
    if (side == WC_FOR_DEVICE)
        add_device_flags(command);
    else
        wc_command_add(command, "--cuda-host-only", "-w", NULL);
    if (source->has_references)
        wc_command_add(command, "-DWARPC_TEXTURE_REFERENCES", NULL);
    wc_command_add(command, "-ferror-limit=0", "-Wno-fatal-errors", "-x", "cuda", NULL);
    return wc_repair_source(source->path, command, source->repaired);
}

/* A definition that does not repeat __device__ is to clang another function, which the host has. */
static bool lacks_definitions(const wc_source *source)
{
    WC_EACH_FUNCTION(function, source->host)
        if (LLVMIsDeclaration(function) && g_str_has_prefix(wc_name(function), "_Z"))
            return true;
    return false;
}

wc_status wc_read_cuda_ir(wc_source *source, enum wc_side side)
{
    g_autofree char *path = wc_scratch_path(source->options, "messages");
    wc_status status = try_to_read(source, side, path);
    if (status && side == WC_FOR_DEVICE && wants_references(source)) {
        source->has_references = true;
        status = try_to_read(source, side, path);
    }
    const bool is_whole = side == WC_FOR_DEVICE && !source->options->is_relocatable;
    if ((status || (is_whole && lacks_definitions(source))) && repair(source, side)) {
        g_clear_pointer(&source->host, LLVMDisposeModule);
        status = try_to_read(source, side, path);
    }
    g_autofree char *messages = NULL;
    if (g_file_get_contents(path, &messages, NULL, NULL))
        fputs(messages, stderr);
    /* clang advises a flag, which would not help. */
    if (status && messages && strstr(messages, "kernel launch from __device__"))
        return wc_fail("launches from device code (dynamic parallelism) are not supported");
    return status ? name_missing_packages(source) : WC_OK;
}
