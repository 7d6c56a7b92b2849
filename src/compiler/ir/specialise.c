/* In: device IR for any target. Out: IR for one, without the branches that it does not take, even
 * where the test is in a helper or its result in a variable. Nothing is inlined, so the checks that
 * follow can still name each call. */
#include "compiler/ir/module.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/vocabulary.h"

void wc_specialise(LLVMModuleRef module, unsigned target_kind, unsigned arch)
{
    wc_fold_op(module, WC_OP_TARGET, target_kind);
    wc_fold_op(module, WC_OP_ARCH, arch);
    wc_optimise(module, NULL,
                "function(sroa,lower-constant-intrinsics),ipsccp<no-func-spec>,function(dce),"
                "globaldce");
}
