/* In: checked device IR. Out: its PTX, mended where LLVM's would not do. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/module.h"
#include "compiler/passes/pipeline.h"
#include "support/files.h"

#include <string.h>

/* LLVM asks for unoptimised code if there are line tables, but ptxas keeps them without that. */
static void drop_debug_option(GString *ptx, const char *chip)
{
    g_autofree char *plain = g_strconcat(".target ", chip, NULL);
    g_autofree char *debug = g_strconcat(plain, ", debug", NULL);
    g_string_replace(ptx, debug, plain, 1);
}

/* LLVM escapes a quote in a file's name with a backslash, but in PTX any quote ends the string. */
static void hide_quotes_in_file_names(GString *ptx)
{
    for (const char *line = ptx->str; (line = strstr(line, "\n\t.file\t"));) {
        size_t at = (size_t)(line - ptx->str) + 1;
        for (; ptx->str[at] && ptx->str[at] != '\n'; at++) {
            if (ptx->str[at] != '\\')
                continue;
            if (ptx->str[++at] == '"')
                g_string_insert(g_string_erase(ptx, (gssize)at, 1), (gssize)at, "042");
        }
        line = ptx->str + at;
    }
}

wc_status wc_generate_ptx(struct wc_compilation *compilation, GString *ptx)
{
    WC_TRY(wc_run_pipeline(&wc_nvidia_pipeline, compilation));

    g_autofree char *path =
        wc_scratch_path(compilation->options, "%s.s", compilation->target->name);
    g_autoptr(GBytes) text = NULL;
    WC_TRY(wc_generate_code(compilation->module, compilation->machine, LLVMAssemblyFile, path) ||
           wc_read_file(path, &text));
    g_string_assign(ptx, g_bytes_get_data(text, NULL));
    wc_nvidia_declare_ahead(ptx, compilation->module);
    wc_nvidia_narrow_stores(ptx);
    drop_debug_option(ptx, compilation->target->name);
    hide_quotes_in_file_names(ptx);
    return WC_OK;
}
