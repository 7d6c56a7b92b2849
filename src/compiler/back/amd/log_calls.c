/* Sends printf and traps to devicelib/amd/log.c. A real trap would make HIP abort the process. */
#include "abi/amd_log.h"
#include "abi/kernel_heap.h"
#include "compiler/back/amd/amd.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"

enum { VALUE_BYTES = 8 };

static wc_status lower_printf(LLVMModuleRef module, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMValueRef values =
        wc_build_alloca(builder, wc_bytes_type((uint64_t)count * VALUE_BYTES), VALUE_BYTES);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = LLVMGetOperand(call, i + 1);
        LLVMValueRef slot = wc_build_offset(builder, values, (int64_t)i * VALUE_BYTES);
        if (wc_size_bytes(module, LLVMTypeOf(value)) > VALUE_BYTES)
            return wc_error_at(wc_location_of(call), "argument %u of printf is too wide", i + 2);
        wc_build_store(builder, wc_int(64, 0), slot, VALUE_BYTES);
        wc_build_store(builder, value, slot, VALUE_BYTES);
    }
    wc_replace(call,
               wc_build_named_call(builder, "warpc.amd.printf", wc_int_type(32),
                                   WC_VALUES(LLVMGetOperand(call, 0), values, wc_int(32, count))));
    return WC_OK;
}

static void lower_traps(LLVMModuleRef module, const char *intrinsic)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, intrinsic);
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
        wc_replace(call, wc_build_named_call(builder, "warpc.amd.trap", wc_void_type(), NULL, 0));
    }
}

wc_status wc_amd_lower_log_calls(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    lower_traps(module, "llvm.trap");
    lower_traps(module, "llvm.ubsantrap");
    wc_status status = WC_OK;
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(WC_OP_PRINTF));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        status |= lower_printf(module, call);
    return status;
}

static void define_for_runtime(LLVMModuleRef module, const char *symbol)
{
    LLVMValueRef pointer = LLVMGetNamedGlobal(module, symbol);
    if (!pointer)
        return;
    LLVMSetInitializer(pointer, LLVMConstNull(wc_pointer_type()));
    LLVMSetExternallyInitialized(pointer, true);
    LLVMSetVisibility(pointer, LLVMProtectedVisibility);
}

/* After the optimiser, so that the runtime makes a ring only for code that can still log, and
 * likewise a heap. */
void wc_amd_define_log(LLVMModuleRef module)
{
    define_for_runtime(module, WC_AMD_LOG_SYMBOL);
    define_for_runtime(module, WC_AMD_HEAP_SYMBOL);
}
