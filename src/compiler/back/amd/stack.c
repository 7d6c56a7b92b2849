/* The stack of a kernel with recursion or indirect calls. The hardware does not notice an overflow,
 * and HIP 6 cuts such a kernel's stack to 16 KiB even if its own frame is larger. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/module.h"

#include <llvm-c/Object.h>
#include <string.h>

enum {
    SAVED_REGISTERS_BYTES = 256, /* a guess at what the code generator adds to a frame */
    RECURSION_BYTES = 8 << 10,   /* what the runtime adds to the size that a kernel states */
    HIP_LIMIT_BYTES = 16 << 10,
    DESCRIPTOR_BYTES = 64,
};

struct frames {
    wc_graph *graph;
    GHashTable *needs;       /* function -> the result of need_of() */
    unsigned indirect_bytes; /* the greatest need of a function whose address is taken */
    unsigned greatest_bytes;
};

/* The stack that a call takes before it comes to another call that is checked. */
static unsigned need_of(struct frames *frames, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function) || g_hash_table_contains(frames->needs, function))
        return GPOINTER_TO_UINT(g_hash_table_lookup(frames->needs, function));
    uint64_t own_bytes = SAVED_REGISTERS_BYTES, callee_bytes = 0;
    WC_EACH_INSTRUCTION(instruction, function) {
        LLVMValueRef callee = wc_callee(instruction);
        if (LLVMIsAAllocaInst(instruction))
            own_bytes +=
                wc_size_bytes(LLVMGetGlobalParent(function), LLVMGetAllocatedType(instruction));
        else if (callee && !wc_closes_cycle(frames->graph, callee))
            callee_bytes = MAX(callee_bytes, need_of(frames, callee));
    }
    const unsigned need = MIN(own_bytes + callee_bytes, INT32_MAX);
    g_hash_table_insert(frames->needs, function, GUINT_TO_POINTER(need));
    frames->greatest_bytes = MAX(frames->greatest_bytes, need);
    return need;
}

/* Returns 0 if LLVM counts the callee's frames itself. */
static unsigned uncounted_need(struct frames *frames, LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return 0;
    LLVMValueRef callee = wc_callee(instruction);
    if (!callee)
        return frames->indirect_bytes;
    return wc_closes_cycle(frames->graph, callee) ? need_of(frames, callee) : 0;
}

/* llvm.stacksave always divides the stack pointer by the number of lanes, but it only counts the
 * bytes of a whole wave where the stack is reached through a buffer. */
static unsigned saved_unit_bytes(const struct wc_target *target)
{
    const bool uses_buffer = target->arch < 0x942 || target->arch >> 8 == 0x10;
    return uses_buffer ? 1 : wc_amd_wave_lanes(target);
}

static void check_room_before(LLVMValueRef call, unsigned need_bytes, unsigned unit_bytes)
{
    enum { PRIVATE_SPACE = 5 };
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMTypeRef address = LLVMPointerTypeInContext(wc_context(), PRIVATE_SPACE);
    LLVMValueRef top = wc_build_intrinsic(builder, "llvm.stacksave", WC_TYPES(address), NULL, 0);
    LLVMValueRef units = LLVMBuildPtrToInt(builder, top, wc_int_type(32), "");
    LLVMValueRef used = LLVMBuildMul(builder, units, wc_int(32, unit_bytes), "");
    LLVMValueRef wanted = LLVMBuildAdd(builder, used, wc_int(32, need_bytes + unit_bytes), "");
    wc_build_named_call(builder, "warpc.amd.check.stack", wc_void_type(), WC_VALUES(wanted));
}

wc_status wc_amd_guard_stack(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GHashTable) needs = g_hash_table_new(NULL, NULL);
    struct frames frames = {graph, needs, 0, 0};
    WC_EACH_FUNCTION(function, module) {
        const unsigned need = need_of(&frames, function);
        if (wc_is_address_taken(function))
            frames.indirect_bytes = MAX(frames.indirect_bytes, need);
    }
    unsigned checked_bytes = 0;
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function) {
            const unsigned need = uncounted_need(&frames, instruction);
            if (need)
                check_room_before(instruction, need, saved_unit_bytes(compilation->target));
            checked_bytes = MAX(checked_bytes, need);
        }
    if (!checked_bytes)
        return WC_OK;

    /* With large frames, what the runtime adds is too little or is cut off. */
    if (frames.greatest_bytes > RECURSION_BYTES / 2) {
        g_autofree char *option =
            g_strdup_printf("-amdgpu-assume-external-call-stack-size=%u",
                            RECURSION_BYTES + MIN(frames.indirect_bytes, checked_bytes));
        wc_set_llvm_options(WC_LIST(const char *, option));
    }
    WC_TRY(wc_link_device_library(module, "amd"));
    /* The check reads the stack's size from the dispatch packet. */
    g_autoptr(wc_graph) checked = wc_graph_new(module);
    LLVMValueRef check = LLVMGetNamedFunction(module, "warpc.amd.check.stack");
    WC_EACH_FUNCTION(function, module) {
        static const char promise[] = "amdgpu-no-dispatch-ptr";
        g_autoptr(wc_reach) reach = wc_reach_from(checked, &function, 1);
        if (wc_reaches(reach, check))
            LLVMRemoveStringAttributeAtIndex(function, WC_FUNCTION_INDEX, promise, strlen(promise));
    }
    wc_optimise(module, NULL, "always-inline");
    return WC_OK;
}

/* The start of a kernel descriptor. */
struct descriptor_start {
    uint32_t shared_bytes, stack_bytes, other[12];
    uint16_t properties;
};

/* HIP gives a kernel whatever it states, unless its descriptor says that the stack is dynamic. */
static void state_stack_as_fixed(char *bytes)
{
    enum { USES_DYNAMIC_STACK = 1 << 11 };
    struct descriptor_start descriptor;
    memcpy(&descriptor, bytes, sizeof descriptor);
    if (descriptor.stack_bytes > HIP_LIMIT_BYTES)
        descriptor.properties &= ~USES_DYNAMIC_STACK;
    memcpy(bytes, &descriptor, sizeof descriptor);
}

GBytes *wc_amd_keep_large_stacks(GBytes *code_object)
{
    size_t size_bytes;
    char *bytes = g_bytes_unref_to_data(code_object, &size_bytes);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bytes, size_bytes, "", 0);
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &(char *){NULL});
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        if (!g_str_has_suffix(LLVMGetSymbolName(symbol), ".kd"))
            continue;
        LLVMMoveToContainingSection(section, symbol);
        const uint64_t offset = LLVMGetSymbolAddress(symbol) - LLVMGetSectionAddress(section);
        if (LLVMGetSymbolSize(symbol) == DESCRIPTOR_BYTES)
            state_stack_as_fixed((char *)LLVMGetSectionContents(section) + offset);
    }
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(binary);
    LLVMDisposeMemoryBuffer(buffer);
    return g_bytes_new_take(bytes, size_bytes);
}
