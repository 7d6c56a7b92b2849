#include "cli/build/nvcc_chips.h"

#include "cli/build/cc_line.h"
#include "support/process.h"

#include <string.h>

/* A target has both PTX and machine code, so real and virtual architectures are the same. Old
 * Makefiles name chips that their authors had, and the oldest target's PTX runs on all later. */
static char *nvidia_target(const char *name)
{
    const char *number = strchr(name, '_') + 1;
    bool is_old = strverscmp(number, WC_OLDEST_NVIDIA_CHIP) < 0;
    return g_strconcat("sm_", is_old ? WC_OLDEST_NVIDIA_CHIP : number, NULL);
}

static wc_status add_chip(const char *flag, const char *name, GPtrArray *targets)
{
    if (wc_matches("^(sm|compute|lto)_[1-9][0-9]{1,2}[af]?$", name))
        g_ptr_array_add(targets, nvidia_target(name));
    else if (wc_matches("^gfx([678][0-9]{2}|94[01])(:|$)", name))
        wc_warn("%s: warpc makes no code for %s", flag, name);
    else if (g_str_has_prefix(name, "gfx") || g_str_equal(name, "native"))
        wc_command_add(targets, name, NULL);
    else if (g_str_equal(name, "all") || g_str_equal(name, "all-major"))
        wc_command_add(targets, "sm_75", "sm_80", "sm_90", "sm_100", "sm_110", "sm_120", NULL);
    else
        return wc_fail("%s: '%s' is not a GPU; name one such as sm_80, compute_80 or gfx942", flag,
                       name);
    return WC_OK;
}

wc_status wc_add_chips(const char *flag, const char *value, GPtrArray *targets)
{
    /* As in arch=compute_80,code=[sm_80,compute_80], where quotes may stand for the brackets. */
    g_auto(GStrv) names = g_regex_split_simple("arch=|code=|[][,;\"'\\\\ ]", value, G_REGEX_RAW, 0);
    bool is_empty = true;
    for (char **name = names; *name; name++) {
        if (!**name)
            continue;
        is_empty = false;
        WC_TRY(add_chip(flag, *name, targets));
    }
    return is_empty ? wc_fail("%s names no GPU", flag) : WC_OK;
}
