/* In: a flattened kernel that asks the vocabulary who it is. Out: a function with a region's
 * parameters, which works that out from them, and finds its arguments and shared memory there. */
#include "compiler/back/cpu/vector/prepare/kernel.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <stddef.h>

/* Whether the value is this operation along x, which no cast of 32 bits or more changes. */
static bool is_along_x(LLVMValueRef value, enum wc_op op)
{
    while (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
        value = LLVMGetOperand(value, 0);
    return wc_op_of(value) == op && LLVMIsNull(LLVMGetOperand(value, 0));
}

static bool is_block_start(LLVMValueRef value)
{
    for (int i = 0; LLVMGetInstructionOpcode(value) == LLVMMul && i < 2; i++)
        if (is_along_x(LLVMGetOperand(value, i), WC_OP_BLOCK_ID) &&
            is_along_x(LLVMGetOperand(value, !i), WC_OP_BLOCK_SIZE))
            return true;
    return false;
}

void wc_recognise_global_ids(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(sum, function)
        for (int i = 0; LLVMGetInstructionOpcode(sum) == LLVMAdd && i < 2; i++) {
            if (!is_block_start(LLVMGetOperand(sum, i)) ||
                !is_along_x(LLVMGetOperand(sum, !i), WC_OP_THREAD_ID))
                continue;
            g_auto(LLVMBuilderRef) builder = wc_builder_before(sum);
            LLVMValueRef id = wc_build_named_call(builder, wc_op_name(WC_OP_GLOBAL_ID),
                                                  wc_int_type(64), WC_VALUES(wc_int(32, 0)));
            wc_mark_pure(wc_callee(id));
            wc_replace(sum, LLVMBuildIntCast2(builder, id, LLVMTypeOf(sum), false, ""));
            break;
        }
}

/* Any other operation runs its definition for the reference tier, one lane at a time. */
static bool has_own_lowering(enum wc_op op)
{
    static const bool lowered[WC_OP_COUNT] = {
        [WC_OP_THREAD_ID] = true, [WC_OP_BLOCK_ID] = true,       [WC_OP_BLOCK_SIZE] = true,
        [WC_OP_GRID_SIZE] = true, [WC_OP_GLOBAL_ID] = true,      [WC_OP_GLOBAL_SIZE] = true,
        [WC_OP_LANE_ID] = true,   [WC_OP_DYNAMIC_SHARED] = true, [WC_OP_SHARED_START] = true,
        [WC_OP_FENCE] = true,     [WC_OP_PRINTF] = true,         [WC_OP_NANOSECONDS] = true};
    return lowered[op] || wc_op_traits(op) & WC_COOPERATES;
}

static bool calls_reference_tier(LLVMValueRef instruction)
{
    LLVMValueRef callee = wc_callee(instruction);
    if (wc_op_of(instruction))
        return wc_op_of(instruction) != WC_OP_ASSERT_FAIL &&
               !has_own_lowering(wc_op_of(instruction));
    return LLVMIsACallInst(instruction) &&
           (!callee || g_str_has_prefix(wc_name(callee), WC_LOCAL_PREFIX));
}

static bool is_shared_address(enum wc_op op)
{
    return op == WC_OP_SHARED_START || op == WC_OP_DYNAMIC_SHARED;
}

static void classify(struct wc_vector_kernel *kernel)
{
    bool is_flat = true, knows_block = wc_number_of(kernel->function, WC_SHARED_BYTES);
    WC_EACH_INSTRUCTION(instruction, kernel->function) {
        enum wc_op op = wc_op_of(instruction);
        bool is_id = op == WC_OP_THREAD_ID || op == WC_OP_GLOBAL_ID;
        is_flat &= !is_id || LLVMIsNull(LLVMGetOperand(instruction, 0));
        kernel->uses_warps |= (wc_op_traits(op) & WC_COOPERATES && op != WC_OP_BARRIER) ||
                              wc_needs_lockstep(instruction);
        knows_block |= wc_op_traits(op) & WC_COOPERATES || op == WC_OP_LANE_ID ||
                       is_shared_address(op) || is_along_x(instruction, WC_OP_THREAD_ID) ||
                       is_along_x(instruction, WC_OP_BLOCK_ID) || calls_reference_tier(instruction);
    }
    kernel->is_flat = is_flat;
    kernel->is_linear = kernel->uses_warps && !is_flat;
    kernel->is_mergeable = !knows_block && !kernel->uses_warps;
    /* The rows of other blocks are often 16 threads. */
    kernel->group_lanes = kernel->uses_warps || kernel->is_mergeable || is_flat ? 32 : 16;
}

/* All are built once, on entry, and those that are not needed are dropped later. */
struct ids {
    LLVMValueRef block, shared, dynamic_shared;
    LLVMValueRef by_dimension[WC_OP_COUNT][3];
    LLVMValueRef lane;
};

static LLVMValueRef build_field(LLVMBuilderRef builder, LLVMValueRef block, LLVMTypeRef type,
                                size_t offset)
{
    LLVMValueRef load = LLVMBuildLoad2(builder, type, wc_build_offset(builder, block, offset), "");
    wc_mark_invariant(load);
    return load;
}

/* Exact for n and the divisor up to 1024, and cheap in every lane. */
static LLVMValueRef build_quotient(LLVMBuilderRef builder, LLVMValueRef n, LLVMValueRef divisor)
{
    enum { SHIFT = 20 };
    LLVMValueRef factor = LLVMBuildAdd(
        builder, LLVMBuildUDiv(builder, wc_int(32, 1U << SHIFT), divisor, ""), wc_int(32, 1), "");
    return LLVMBuildLShr(builder, LLVMBuildMul(builder, n, factor, ""), wc_int(32, SHIFT), "");
}

static void build_thread_ids(LLVMBuilderRef builder, const struct wc_vector_kernel *kernel,
                             LLVMValueRef function, struct ids *ids)
{
    LLVMValueRef *id = ids->by_dimension[WC_OP_THREAD_ID],
                 *size = ids->by_dimension[WC_OP_BLOCK_SIZE];

    for (unsigned d = 0; d < 3; d++)
        id[d] = LLVMGetParam(function, WC_REGION_X + d);
    id[0] = LLVMBuildNUWAdd(builder, id[0], wc_build_lane(builder), "");
    LLVMSetNSW(id[0], true);
    /* In a kernel with warp operations, each row starts a warp. */
    LLVMValueRef place = id[0];
    if (!kernel->uses_warps) {
        LLVMValueRef row =
            LLVMBuildAdd(builder, LLVMBuildMul(builder, id[2], size[1], ""), id[1], "");
        place = LLVMBuildAdd(builder, LLVMBuildMul(builder, row, size[0], ""), place, "");
    }
    ids->lane = LLVMBuildAnd(builder, place, wc_int(32, WC_CPU_WARP_LANES - 1), "");

    for (unsigned d = 0; kernel->is_linear && d < 2; d++) {
        id[d + 1] = build_quotient(builder, id[d], size[d]);
        id[d] = LLVMBuildSub(builder, id[d], LLVMBuildMul(builder, id[d + 1], size[d], ""), "");
    }
    for (unsigned d = 0; kernel->is_linear && d < 3; d++)
        id[d] = wc_build_expected_stride(builder, id[d], d == 0);
}

static void build_ids(LLVMBuilderRef builder, const struct wc_vector_kernel *kernel,
                      LLVMValueRef function, struct ids *ids)
{
    static const struct {
        enum wc_op op;
        size_t offset;
    } fields[] = {{WC_OP_BLOCK_ID, offsetof(struct wc_cpu_block, id)},
                  {WC_OP_BLOCK_SIZE, offsetof(struct wc_cpu_block, size)},
                  {WC_OP_GRID_SIZE, offsetof(struct wc_cpu_block, grid_size)}};
    LLVMValueRef block = ids->block = LLVMGetParam(function, WC_REGION_BLOCK);
    ids->shared =
        build_field(builder, block, wc_pointer_type(), offsetof(struct wc_cpu_block, shared));
    ids->dynamic_shared = build_field(builder, block, wc_pointer_type(),
                                      offsetof(struct wc_cpu_block, dynamic_shared));
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        for (unsigned d = 0; d < 3; d++)
            ids->by_dimension[fields[i].op][d] = build_field(
                builder, block, wc_int_type(32), fields[i].offset + (d * sizeof(uint32_t)));
    build_thread_ids(builder, kernel, function, ids);

    for (unsigned d = 0; d < 3; d++) {
#define WIDE(op) LLVMBuildZExt(builder, ids->by_dimension[op][d], wc_int_type(64), "")
        LLVMValueRef size = WIDE(WC_OP_BLOCK_SIZE);
        LLVMValueRef start = LLVMBuildMul(builder, WIDE(WC_OP_BLOCK_ID), size, "");
        ids->by_dimension[WC_OP_GLOBAL_ID][d] =
            LLVMBuildAdd(builder, start, WIDE(WC_OP_THREAD_ID), "");
        ids->by_dimension[WC_OP_GLOBAL_SIZE][d] =
            LLVMBuildMul(builder, WIDE(WC_OP_GRID_SIZE), size, "");
#undef WIDE
    }
}

/* The reference tier's code finds its thread through a thread-local pointer. A function of its own
 * sets that and makes the call, since the vectoriser runs one instruction at a time for each lane.
 */
static void call_as_thread(LLVMValueRef call, const struct ids *ids)
{
    enum { OWN = 4 };
    unsigned count = LLVMGetNumOperands(call);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, OWN + count);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, OWN + count);
    for (unsigned i = 0; i < OWN + count; i++) {
        arguments[i] = i == 0    ? ids->block
                       : i < OWN ? ids->by_dimension[WC_OP_THREAD_ID][i - 1]
                                 : LLVMGetOperand(call, i - OWN);
        types[i] = LLVMTypeOf(arguments[i]);
    }
    /* A constant callee stays in the wrapper. */
    unsigned passed = OWN + count - !!wc_callee(call);
    LLVMValueRef wrapper =
        LLVMAddFunction(LLVMGetGlobalParent(wc_function_of(call)), "as.thread",
                        LLVMFunctionType(LLVMTypeOf(call), types, passed, false));
    wc_make_local(wrapper);
    wc_add_attribute(wrapper, WC_FUNCTION_INDEX, "noinline", 0);
    if (wc_op_of(call) == WC_OP_ASSERT_FAIL)
        wc_add_attribute(wrapper, WC_FUNCTION_INDEX, "cold", 0);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(wrapper, ""));
    LLVMValueRef thread = wc_build_alloca(builder, wc_bytes_type(sizeof(struct wc_cpu_thread)), 8);
    wc_build_named_call(builder, "warpc.cpu.become", wc_void_type(),
                        WC_VALUES(thread, LLVMGetParam(wrapper, 0), LLVMGetParam(wrapper, 1),
                                  LLVMGetParam(wrapper, 2), LLVMGetParam(wrapper, 3)));
    LLVMValueRef inner = LLVMInstructionClone(call);
    for (unsigned i = OWN; i < passed; i++)
        LLVMSetOperand(inner, i - OWN, LLVMGetParam(wrapper, i));
    LLVMInsertIntoBuilder(builder, inner);
    LLVMSetTailCall(inner, false);
    LLVMBuildRet(builder, wc_is_kind(LLVMTypeOf(call), LLVMVoidTypeKind) ? NULL : inner);

    g_auto(LLVMBuilderRef) caller = wc_builder_before(call);
    wc_replace(call, wc_build_call(caller, wrapper, arguments, passed));
}

/* One thread of the host runs a whole block, so the block's own memory needs no locks. */
static void narrow_scope(LLVMValueRef instruction)
{
    LLVMValueRef pointer = wc_accessed_pointer(instruction);
    LLVMValueRef object = pointer ? wc_base_object(pointer) : NULL;
    if (object && LLVMIsAtomic(instruction) &&
        (wc_is_shared(object) || is_shared_address(wc_op_of(object))))
        LLVMSetAtomicSingleThread(instruction, true);
}

static void lower_instruction(LLVMValueRef instruction, const struct ids *ids)
{
    enum wc_op op = wc_op_of(instruction);
    if (ids->by_dimension[op][0]) {
        /* LLVM may have merged two calls that differ in the dimension. */
        g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
        LLVMValueRef dimension = LLVMGetOperand(instruction, 0), value = ids->by_dimension[op][0];
        for (unsigned d = 1; d < 3; d++)
            value = wc_build_select(builder,
                                    LLVMBuildICmp(builder, LLVMIntEQ, dimension, wc_int(32, d), ""),
                                    ids->by_dimension[op][d], value);
        wc_replace(instruction, value);
    } else if (op == WC_OP_LANE_ID) {
        wc_replace(instruction, ids->lane);
    } else if (is_shared_address(op)) {
        wc_replace(instruction, op == WC_OP_SHARED_START ? ids->shared : ids->dynamic_shared);
    } else if (op == WC_OP_FENCE) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
        LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent,
                       LLVMIsNull(LLVMGetOperand(instruction, 0)), "");
        LLVMInstructionEraseFromParent(instruction);
    } else if (op == WC_OP_ASSERT_FAIL || calls_reference_tier(instruction)) {
        call_as_thread(instruction, ids);
    }
}

static void mark_loads_invariant(LLVMValueRef pointer)
{
    WC_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user))
            mark_loads_invariant(user);
        else if (LLVMIsALoadInst(user))
            wc_mark_invariant(user);
    }
}

static void lower_ids(struct wc_vector_kernel *kernel)
{
    LLVMValueRef entry = kernel->function;
    classify(kernel);
    WC_EACH_INSTRUCTION(instruction, entry)
        narrow_scope(instruction);
    LLVMValueRef function = kernel->function =
        wc_add_region_function(LLVMGetGlobalParent(entry), wc_void_type());
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    struct ids ids = {0};
    build_ids(builder, kernel, function, &ids);

    /* Inlined by hand, since the ids must be at hand afterwards. */
    LLVMValueRef arguments = build_field(builder, ids.block, wc_pointer_type(),
                                         offsetof(struct wc_cpu_block, arguments));
    LLVMValueRef call = wc_build_entry_call(builder, entry, arguments);
    for (unsigned i = 0; i < LLVMCountParams(entry); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(entry, i), LLVMGetOperand(call, i));
    LLVMInstructionEraseFromParent(call);
    LLVMBuildBr(builder, LLVMGetEntryBasicBlock(entry));
    WC_EACH_BLOCK(block, entry) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    LLVMDeleteFunction(entry);
    wc_rename(function, "%s", kernel->kernel->symbol);
    wc_set_text_attribute(function, WC_KERNEL_ATTRIBUTE, "");
    mark_loads_invariant(arguments);
    WC_EACH_INSTRUCTION(instruction, function)
        lower_instruction(instruction, &ids);
}

static LLVMValueRef build_shared_address(LLVMBuilderRef builder, LLVMValueRef variable,
                                         void *unused G_GNUC_UNUSED)
{
    LLVMValueRef block =
        LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)), WC_REGION_BLOCK);
    return wc_build_offset(
        builder,
        build_field(builder, block, wc_pointer_type(), offsetof(struct wc_cpu_block, shared)),
        (int64_t)wc_number_of(variable, WC_SHARED_OFFSET));
}

wc_status wc_lower_thread_ids(struct wc_compilation *compilation)
{
    WC_TRY(wc_change_kernels(compilation, lower_ids));
    wc_place_shared(compilation->module, build_shared_address, NULL);
    return WC_OK;
}
