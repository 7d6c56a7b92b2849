/* LLVM refuses variables whose values point to each other, since PTX wants a name declared before
 * its use. So it is shown a stand-in for one variable of each cycle, and in its PTX the stand-in
 * becomes an `.extern` declaration of that variable. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/graph.h"

#include <string.h>

#define STAND_IN "$ahead$"

void wc_nvidia_break_cycles(LLVMModuleRef module)
{
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    WC_EACH_GLOBAL(global, module)
        if (!LLVMIsDeclaration(global) && wc_closes_cycle(graph, global))
            g_ptr_array_add(variables, global);

    WC_EACH_ITEM(LLVMValueRef, variable, variables) {
        if (wc_is_local(variable))
            wc_rename(variable, "warpc$cyclic$%u", variable_index);
        LLVMSetLinkage(variable, LLVMExternalLinkage);
        g_autofree char *name = g_strconcat(wc_name(variable), STAND_IN, NULL);
        LLVMValueRef stand_in =
            LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(variable), name,
                                        LLVMGetPointerAddressSpace(LLVMTypeOf(variable)));
        LLVMSetAlignment(stand_in, LLVMGetAlignment(variable));
        LLVMReplaceAllUsesWith(variable, stand_in);
    }
}

/* ptxas wants the type spelt as in the definition, and that depends on the value. */
static void append_declarations(GString *out, char *const *lines, LLVMModuleRef module)
{
    g_autoptr(GRegex) definition =
        g_regex_new("^\\.visible( \\.\\w+ \\.align \\d+ \\.\\w+ ([\\w$]+)\\S*) =", 0, 0, NULL);
    for (; *lines; lines++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(definition, *lines, 0, &match))
            continue;
        g_autofree char *head = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
        g_autofree char *stand_in = g_strconcat(name, STAND_IN, NULL);
        if (LLVMGetNamedGlobal(module, stand_in))
            g_string_append_printf(out, ".extern%s;\n", head);
    }
}

void wc_nvidia_declare_ahead(GString *ptx, LLVMModuleRef module)
{
    if (!strstr(ptx->str, STAND_IN))
        return;
    g_auto(GStrv) lines = g_strsplit(ptx->str, "\n", -1);
    g_string_truncate(ptx, 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, STAND_IN, -1);
        if (g_str_has_prefix(*line, ".extern ") && parts[1])
            continue;
        for (char **part = parts; *part; part++)
            g_string_append(ptx, *part);
        g_string_append_c(ptx, '\n');
        if (g_str_has_prefix(*line, ".address_size"))
            append_declarations(ptx, lines, module);
    }
}
