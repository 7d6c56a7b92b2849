/* gcc has hundreds of flags of its own for tuning, debugging and warnings, and gains more with each
 * release. So clang is asked which flags it takes, and only the few that matter are listed here. */
#include "cli/build/gcc_flags.h"

#include "cli/build/jobs.h"
#include "support/files.h"
#include "support/process.h"

/* These change what C means, or how functions are called. */
#define ESSENTIAL                                                                          \
    "^-(f(sso-struct=big|plan9-ext|cond-mismatch|(wide-)?exec-charset|input-charset|"      \
    "leading-underscore|unsigned-bitfields|no-signed-bitfields|call-(used|saved)-|fixed-|" \
    "gnu-tm|openacc)|m(abi=ms|fpmath=.*387|(preferred|incoming)-stack-boundary=[0-3]$|96bit-))"

/* Clang takes these too, but for its own profiles, plug-ins and libraries. */
#define FOREIGN                                                                            \
    "^(--?coverage$|-f(test-coverage|profile-(arcs|generate|use|dir|update)|auto-profile|" \
    "branch-probabilities|plugin))"

#define CANDIDATE "^(-[fgmnpOW]|--param|--?specs|-aux-info)"

static bool matches(const char *pattern, const struct wc_argument *argument)
{
    return argument->role == WC_ROLE_FLAG &&
           g_regex_match_simple(pattern, argument->word, G_REGEX_RAW, 0);
}

static void drop(struct wc_argument *flag)
{
    flag->role = WC_ROLE_DROPPED;
}

/* `accepted` is a compile of nothing, with the flags that have passed. Halving finds a few bad
 * flags among many in a few runs. */
static wc_status sift(GPtrArray *accepted, struct wc_argument **flags, unsigned count)
{
    if (!count)
        return WC_OK;
    guint old_length = accepted->len;
    for (unsigned i = 0; i < count; i++)
        wc_argument_copy(flags[i], accepted);
    g_autoptr(GString) messages = g_string_new(NULL);
    if (wc_run_job_quietly(accepted, messages) == WC_OK)
        return WC_OK;
    g_ptr_array_set_size(accepted, (int)old_length);
    if (count > 1)
        return sift(accepted, flags, count / 2) ||
               sift(accepted, flags + (count / 2), count - (count / 2));
    if (matches(ESSENTIAL, *flags))
        return wc_fail("only gcc has %s, and the program's meaning depends on it", (*flags)->word);
    drop(*flags);
    return WC_OK;
}

wc_status wc_adapt_gcc_flags(wc_cc_line *line)
{
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    WC_TRY(!scratch);
    g_autofree char *object = g_build_filename(scratch, "probe.o", NULL);
    g_autoptr(GPtrArray) probe =
        wc_command(WC_CLANG, "-w", "-c", "-x", "c", "/dev/null", "-o", object, NULL);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    bool has_float_constants = false;
    WC_EACH_ARGUMENT(argument, line) {
        if (matches("^-f(no-)?single-precision-constant$", argument))
            has_float_constants = !matches("^-fno-", argument);
        if (matches(FOREIGN, argument))
            drop(argument);
        else if (matches(CANDIDATE, argument))
            g_ptr_array_add(candidates, argument);
    }
    WC_TRY(sift(probe, (struct wc_argument **)candidates->pdata, candidates->len));
    /* Clang ignores gcc's name for this. */
    if (has_float_constants)
        WC_TRY(wc_cc_line_add(line, (char *[]){"-Xclang", "-cl-single-precision-constant", NULL}));
    /* gcc has no such check, so its library lacks the handler. */
    WC_TRY(wc_cc_line_add(line, (char *[]){"-fno-sanitize=function", NULL}));
    return wc_cc_line_add(line,
                          (char *[]){"-Qunused-arguments", "-Wno-unknown-warning-option",
                                     "-Wno-ignored-optimization-argument",
                                     "-Wno-invalid-command-line-argument", "-Wno-option-ignored",
                                     "-Wno-deprecated-ofast", "-Wno-overriding-option", NULL});
}
