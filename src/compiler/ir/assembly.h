/* warpc_asm(): from a call in device IR to a target's inline assembly, and from an assembler's
 * complaint back to the call. */
#ifndef WC_COMPILER_IR_ASSEMBLY_H
#define WC_COMPILER_IR_ASSEMBLY_H

#include "compiler/ir/graph.h"
#include "support/status.h"

#include <warpc/kernel.h>

/* Reports what is wrong with a call of warpc.asm on this target. */
wc_status wc_check_assembly(const wc_reach *reach, LLVMValueRef call, warpc_target_kind target);
/* Once all calls have passed the check. */
void wc_lower_assembly(LLVMModuleRef module, warpc_target_kind target);
bool wc_has_assembly(LLVMModuleRef module);

/* If `evidence` quotes a line of such assembly, or is LLVM's error about one, reports the first
 * line of `message` at its call and returns true. */
bool wc_blame_assembly(const char *evidence, const char *message);

#endif
