#include "cli/build/cuda_line.h"

#include "support/files.h"
#include "support/process.h"

#include <string.h>

/* The name of a library after -l, or of its file. */
#define LIBRARY(names) "^(:?lib)?(" names ")(_static)?(\\.(a|so[.0-9]*))?$"

#define VENDOR_RUNTIME LIBRARY("cudart|cudadevrt|culibos|cuda|nvToolsExt|amdhip64|roctx64")

/* These work on the vendor's runtime, whose memory and streams are not warpc's. */
#define VENDOR_LIBRARY                                                                            \
    LIBRARY("(cu|hip|roc)(blas|fft|sparse|rand|solver|tensor)(Lt|lt|w|Mg|Mp)?|cudnn\\w*|npp\\w+|" \
            "nvblas|nvjpeg|[nr]ccl|MIOpen")

/* nvcc gives such flags to the host's compiler alone, and they would change a kernel's results. */
#define HOST_ONLY                                                                       \
    "^-(Ofast|m(?!llvm)|f(no-)?(fast-math|(unsafe|finite|associative|reciprocal)-math|" \
    "approx-func|signed-zeros|honor-|fp-|cx-|denormal-|rounding-math|trapping-math|sanitize))"

bool wc_uses_cuda(const wc_cc_line *line)
{
    return line->dialect != WC_DIALECT_CC || wc_cc_line_last(line, WC_ROLE_CUDA_SOURCE);
}

const char *wc_kernel_language(const struct wc_argument *source)
{
    if (source->role == WC_ROLE_C_SOURCE)
        return "c";
    if (source->value)
        return source->value;
    return g_str_has_suffix(source->word, ".hip") ? "hip" : "cuda";
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The folder may hold other libraries' headers too, so it stays. Once it is named by -idirafter as
 * well, clang searches it only there. */
static void put_last_if_toolkit(const char *folder, GPtrArray *flags)
{
    if (*folder && (holds(folder, "cuda_runtime.h") || holds(folder, "hip/hip_runtime.h")))
        wc_command_add(flags, "-idirafter", folder, NULL);
}

static wc_status put_toolkit_headers_last(wc_cc_line *line)
{
    g_autoptr(GPtrArray) flags = g_ptr_array_new_null_terminated(8, g_free, TRUE);
    WC_EACH_ARGUMENT(flag, line)
        if (flag->role == WC_ROLE_FLAG && g_str_has_prefix(flag->word, "-I"))
            put_last_if_toolkit(flag->next_word ? flag->next_word : flag->word + 2, flags);
    g_auto(GStrv) folders = g_strsplit(g_getenv("CPATH") ? g_getenv("CPATH") : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        put_last_if_toolkit(*folder, flags);
    return wc_cc_line_add(line, (char **)flags->pdata);
}

/* The library that an argument names, or NULL. The caller frees it. */
static char *library_of(const struct wc_argument *argument)
{
    if (g_strcmp0(argument->name, "-l") == 0)
        return g_path_get_basename(argument->value);
    if (argument->role == WC_ROLE_LINK_INPUT && wc_matches("(^|/)lib[^/]*$", argument->word))
        return g_path_get_basename(argument->word);
    return NULL;
}

wc_status wc_replace_toolkit(wc_cc_line *line, bool links)
{
    if (!wc_uses_cuda(line))
        return WC_OK;
    WC_EACH_ARGUMENT(argument, line) {
        g_autofree char *library = library_of(argument);
        if (library && wc_matches(VENDOR_RUNTIME, library))
            argument->role = WC_ROLE_DROPPED;
        else if (library && links && wc_matches(VENDOR_LIBRARY, library))
            return wc_fail("%s%s is not supported: the vendor's library cannot use warpc's "
                           "devices, and warpc does not yet have its own",
                           argument->word, argument->next_word ? argument->next_word : "");
    }
    return put_toolkit_headers_last(line);
}

static bool is_cxx(const struct wc_argument *source)
{
    if (source->role == WC_ROLE_CUDA_SOURCE)
        return true;
    return source->value ? g_str_has_prefix(source->value, "c++")
                         : wc_matches("\\.(cc|cpp|cxx|c\\+\\+|C|ii)$", source->word);
}

bool wc_is_other_standard(const wc_cc_line *line, const struct wc_argument *flag,
                          const struct wc_argument *source)
{
    const char *standard = flag->next_word ? flag->next_word : flag->word;
    return wc_matches("^--?std(=|$)", flag->word) && !strstr(standard, "++") == is_cxx(source) &&
           wc_uses_cuda(line);
}

/* Appends what must precede a flag that is not for both sides of a source. */
static void choose_sides(const wc_cc_line *line, const struct wc_argument *flag, GPtrArray *command)
{
    /* The device's side parses the host's code too, so both need the macro. With a later version,
     * <omp.h> would need its pragmas there. */
    if (wc_matches("^-fopenmp(=|$)", flag->word))
        wc_command_add(command, "-Xarch_device", "-D_OPENMP=201511", NULL);
    if (wc_matches("^-f(no-)?openmp", flag->word) ||
        (line->dialect == WC_DIALECT_NVCC && !flag->next_word && wc_matches(HOST_ONLY, flag->word)))
        wc_command_add(command, "-Xarch_host", NULL);
}

void wc_copy_source_flags(const wc_cc_line *line, const struct wc_argument *source,
                          GPtrArray *command)
{
    if (!wc_uses_cuda(line)) {
        wc_cc_line_copy(line, WC_ROLE_FLAG, command);
        return;
    }
    const bool has_two_sides = source->role == WC_ROLE_CUDA_SOURCE;
    if (!has_two_sides) { /* warpc-compiler does this for the others */
        wc_command_add(command, "-Qunused-arguments", "-isystem", NULL);
        g_ptr_array_add(command, wc_installed_path(WC_CUDA_HEADERS));
    }
    WC_EACH_ARGUMENT(flag, line) {
        if (flag->role != WC_ROLE_FLAG || wc_is_other_standard(line, flag, source))
            continue;
        if (has_two_sides)
            choose_sides(line, flag, command);
        wc_argument_copy(flag, command);
    }
}
