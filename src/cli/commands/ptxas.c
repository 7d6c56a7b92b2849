/* warpc ptxas: stands in for NVIDIA's assembler, for compilers that will only load what it wrote.
 * Its "cubin" is the PTX itself, which a driver's loader takes too, and checks. */
#include "cli/build/cc_line.h"
#include "cli/build/nvcc_flags.h"
#include "cli/commands/commands.h"
#include "support/files.h"
#include "support/outputs.h"

#include <stdio.h>
#include <string.h>

/* These steer only the making of machine code, and its messages. */
#define IGNORED_SWITCHES                                                                   \
    "^--?(v|verbose|w|disable-warnings|Werror|warn(ing)?-[a-z-]+|g|device-debug|lineinfo|" \
    "generate-line-info|suppress-[a-z-]+|dont-merge-basicblocks|return-at-end|O[0-3]|m64)$"
#define IGNORED_SETTINGS                                                              \
    "^--?(arch|gpu-name|O|opt-level|Ofc|Ofast-compile|maxrregcount|regAllocOptLevel|" \
    "register-usage-level|allow-expensive-optimizations|split-compile)$"

struct ptxas_line {
    const char *input, *output;
    bool may_fuse;
};

/* Reads a flag whose value follows '=' or is the next word. */
static wc_status read_setting(char ***word, struct ptxas_line *line)
{
    const char *equals = strchr(**word, '=');
    g_autofree char *name = g_strndup(**word, strcspn(**word, "="));
    const bool is_output = wc_matches("^(-o|--output-file)$", name);
    const bool is_fusing = wc_matches("^--?fmad$", name);
    if (!is_output && !is_fusing && !wc_matches(IGNORED_SETTINGS, name))
        return wc_fail("%s is not supported", name);
    const char *value = equals ? equals + 1 : *++*word;
    if (!value)
        return wc_fail("'%s' needs a value", name);
    if (is_output)
        line->output = value;
    if (is_fusing && !wc_matches("^(true|false)$", value))
        return wc_fail("%s takes true or false, not '%s'", name, value);
    if (is_fusing)
        line->may_fuse = g_str_equal(value, "true");
    return WC_OK;
}

/* An instruction that names its rounding is never fused with another. */
static char *forbid_fusing(const char *ptx)
{
    g_autoptr(GRegex) unrounded =
        g_regex_new("(?<![.\\w$%])(add|sub|mul)(?=(\\.ftz|\\.sat)*\\.b?f(16|32|64)(x2)?\\s)",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_replace(unrounded, ptx, -1, 0, "\\1.rn", 0, NULL);
}

static wc_status assemble(const struct ptxas_line *line)
{
    g_autoptr(GBytes) file = NULL;
    WC_TRY(wc_protect_input(line->input, line->output) || wc_read_file(line->input, &file));
    const char *text = g_bytes_get_data(file, NULL);
    g_autofree char *ptx = line->may_fuse ? g_strdup(text) : forbid_fusing(text);
    /* With its NUL, since a program gives the driver a cubin's bytes and no size. */
    return wc_write_file(line->output, ptx, strlen(ptx) + 1);
}

int wc_ptxas_main(G_GNUC_UNUSED int argc, char **argv)
{
    struct ptxas_line line = {.may_fuse = true};
    for (char **word = argv + 1; *word; word++) {
        if (wc_matches("^(-h|--help)$", *word)) {
            wc_print_usage();
            puts("PTXAS_FLAGS are ptxas's. --fmad=false is honoured, and those that tune machine "
                 "code are ignored.");
            return WC_OK;
        }
        if (wc_matches("^(-V|--version)$", *word)) {
            puts("warpc " WC_VERSION
                 ", which is not NVIDIA's assembler. It stands in for ptxas of:\n"
                 "Cuda compilation tools, release " WC_CUDA_RELEASE ", V" WC_CUDA_RELEASE ".0");
            return WC_OK;
        }
        if (wc_matches("^-.", *word)) {
            if (!wc_matches(IGNORED_SWITCHES, *word))
                WC_TRY(read_setting(&word, &line));
        } else if (line.input) {
            return wc_fail_usage("name one file of PTX, not %s and %s", line.input, *word);
        } else {
            line.input = *word;
        }
    }
    if (!line.input || !line.output)
        return wc_fail_usage("name one file of PTX and the output");
    return assemble(&line);
}
