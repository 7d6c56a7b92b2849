/* A warp's lanes may return from a recursive function apart, though ptxas takes them to be together
 * and keeps the caller's values in registers that they share. It does not take that of a function
 * that may sleep, so each cycle of calls gets a sleep that never happens. */
#include "compiler/back/nvidia/nvidia.h"
#include "compiler/ir/graph.h"

static const char never_sleep[] = "{ .reg .b32 width; .reg .pred never; mov.u32 width, %ntid.x; "
                                  "setp.eq.u32 never, width, 0; @never nanosleep.u32 0; }";

void wc_nvidia_doubt_recursion(LLVMModuleRef module)
{
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && wc_closes_cycle(graph, function)) {
            g_auto(LLVMBuilderRef) builder =
                wc_builder_before(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
            wc_build_assembly(builder, never_sleep, "", wc_void_type(), NULL, 0);
        }
}
