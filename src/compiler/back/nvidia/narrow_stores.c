/* PTX lets a store take the low bits of a wider register, and LLVM does so whatever the register
 * holds. But if floating-point arithmetic wrote it, ptxas stores the number converted to an
 * integer. Out: PTX in which each such store goes through an integer instruction, which costs
 * nothing. */
#include "compiler/back/nvidia/nvidia.h"

#include <stdlib.h>

/* LLVM names 16-bit registers %rs, 32-bit ones %r and 64-bit ones %rd. */
static unsigned register_bits(const char *operand)
{
    if (!g_str_has_prefix(operand, "%r"))
        return 0;
    return operand[2] == 's' ? 16 : operand[2] == 'd' ? 64 : g_ascii_isdigit(operand[2]) ? 32 : 0;
}

enum { WHOLE, BEFORE_VALUES, STORED_BITS, VALUES, AFTER_VALUES };

static gboolean rewrite(const GMatchInfo *match, GString *out, void *unused G_GNUC_UNUSED)
{
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    g_auto(GStrv) values = g_strsplit(groups[VALUES], ", ", -1);
    unsigned stored_bits = strtoul(groups[STORED_BITS], NULL, 10);
    g_autoptr(GString) conversions = g_string_new(NULL);
    for (unsigned i = 0; values[i]; i++) {
        unsigned bits = register_bits(values[i]);
        if (bits <= stored_bits)
            continue;
        g_string_append_printf(conversions, ".reg .b%u %%low%u; cvt.u%u.u%u %%low%u, %s; ", bits, i,
                               bits, bits, i, values[i]);
        g_free(values[i]);
        values[i] = g_strdup_printf("%%low%u", i);
    }
    g_autofree char *list = g_strjoinv(", ", values);
    if (conversions->len)
        g_string_append_printf(out, "{ %s%s%s%s }", conversions->str, groups[BEFORE_VALUES], list,
                               groups[AFTER_VALUES]);
    else
        g_string_append(out, groups[WHOLE]);
    return false;
}

void wc_nvidia_narrow_stores(GString *ptx)
{
    g_autoptr(GRegex) store =
        g_regex_new("(?<=^\\t)(st\\.\\S*[bu](8|16|32)[ \\t]+\\[[^]\\n]*\\], {?)([^};\\n]+)(}?;)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text =
        g_regex_replace_eval(store, ptx->str, (gssize)ptx->len, 0, 0, rewrite, NULL, NULL);
    g_string_assign(ptx, text);
}
