/* <warpc/kernel.h> wraps an address in a call to say what the host's IR cannot: the scope of an
 * atomic operation, or that a load or store is read-only or streaming. Out: IR without those calls,
 * whose instructions say so themselves. */
#include "compiler/front/c/steps.h"
#include "compiler/passes/passes.h"

#include <string.h>
#include <warpc/kernel.h>

#define SCOPE_CALL "warpc_device_scope_"
#define ACCESS_CALL "warpc_access_"

static void set_scope(LLVMValueRef call)
{
    unsigned scope = LLVMGetSyncScopeID(wc_context(), "device", strlen("device"));
    WC_EACH_USE(use, call)
        if (LLVMIsAtomic(LLVMGetUser(use)))
            LLVMSetAtomicSyncScopeID(LLVMGetUser(use), scope);
}

static void describe(LLVMValueRef pointer, bool is_streaming)
{
    WC_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user))
            describe(user, is_streaming);
        else if (wc_accessed_pointer(user) != pointer || LLVMIsAtomic(user))
            continue;
        else if (is_streaming)
            wc_set_metadata(user, "nontemporal", WC_VALUES(wc_int(32, 1)));
        else if (LLVMIsALoadInst(user))
            wc_set_metadata(user, "invariant.load", NULL, 0);
    }
}

static void set_access(LLVMValueRef call)
{
    /* A struct is copied by memcpy, which cannot be described. */
    WC_EACH_USE(use, call)
        wc_expand_copy(LLVMGetUser(use));
    describe(call, LLVMGetOperand(call, 1) == wc_int(32, WARPC_STREAMING_));
}

static void unwrap(LLVMModuleRef module, const char *name, void (*apply)(LLVMValueRef call))
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, name);
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        if (apply)
            apply(call);
        wc_replace(call, LLVMGetOperand(call, 0));
    }
}

void wc_describe_accesses(LLVMModuleRef module)
{
    unwrap(module, SCOPE_CALL, set_scope);
    unwrap(module, ACCESS_CALL, set_access);
}

void wc_unwrap_accesses(LLVMModuleRef module)
{
    unwrap(module, SCOPE_CALL, NULL);
    unwrap(module, ACCESS_CALL, NULL);
}
