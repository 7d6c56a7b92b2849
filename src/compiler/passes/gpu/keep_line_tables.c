/* The front ends give all IR source lines, for messages. GPU code keeps them only under -g. */
#include "compiler/ir/module.h"
#include "compiler/passes/passes.h"

wc_status wc_keep_line_tables(struct wc_compilation *compilation)
{
    if (compilation->options->has_debug_info)
        wc_optimise(compilation->module, NULL, "strip-nonlinetable-debuginfo");
    else
        LLVMStripModuleDebugInfo(compilation->module);
    return WC_OK;
}
