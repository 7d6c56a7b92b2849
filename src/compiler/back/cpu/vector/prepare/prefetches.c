/* Between barriers, or in one round of a loop that strides over the grid, threads touch too little
 * memory for the processor to see a stream. And its own prefetcher stops at each page. So accesses
 * to device memory ask for what will probably be touched next. */
#include "compiler/back/cpu/vector/prepare/kernel.h"
#include "compiler/ir/vocabulary.h"

enum {
    NEIGHBOUR_DISTANCE_BYTES = 128, /* the next vector of threads, in the same round */
    STREAM_DISTANCE_BYTES = 2048,   /* later threads of a row */
    LIST_DISTANCE_BYTES = 4096,     /* a later block of a list */
    TILE_DISTANCE_BYTES = 128,      /* the next tile, in the same row */
    MAX_DEPTH = 8,
};

struct round {
    const wc_flow *flow;
    const struct wc_node *header;
    LLVMBuilderRef builder;
};

static bool is_inside(const struct round *round, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) &&
           wc_in_loop(wc_node_of(round->flow, LLVMGetInstructionParent(value)), round->header);
}

/* A counter's step, as an operation on it and on what the loop does not change. */
static LLVMValueRef step_of(const struct round *round, LLVMValueRef phi)
{
    if (LLVMGetInstructionParent(phi) != round->header->block)
        return NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
        if ((opcode != LLVMAdd && opcode != LLVMGetElementPtr) || LLVMGetNumOperands(next) != 2)
            continue;
        for (int side = 0; side < 2; side++)
            if (LLVMGetOperand(next, side) == phi && !is_inside(round, LLVMGetOperand(next, !side)))
                return next;
    }
    return NULL;
}

static bool is_linear(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl ||
           opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc ||
           wc_is_disjoint_or(value) ||
           (opcode == LLVMGetElementPtr && LLVMGetNumOperands(value) == 2);
}

/* The value in the next round, or NULL if that takes more than sums and products. The last round
 * looks past the end, so nothing here may promise not to overflow. */
static LLVMValueRef build_next(const struct round *round, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(round, value))
        return value;
    if (LLVMIsAPHINode(value)) {
        LLVMValueRef step = step_of(round, value);
        return step ? wc_build_wrapping(round->builder, step, LLVMGetOperand(step, 0),
                                        LLVMGetOperand(step, 1))
                    : NULL;
    }
    if (!depth || !is_linear(value))
        return NULL;
    LLVMValueRef operands[2] = {0};
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        operands[i] = build_next(round, LLVMGetOperand(value, i), depth - 1);
        if (!operands[i])
            return NULL;
    }
    return wc_build_wrapping(round->builder, value, operands[0], operands[1]);
}

static void build_prefetch(LLVMBuilderRef builder, LLVMValueRef address)
{
    enum { READ = 0, KEEP = 3, DATA = 1 };
    wc_build_intrinsic(builder, "llvm.prefetch", WC_TYPES(wc_pointer_type()),
                       WC_VALUES(address, wc_int(32, READ), wc_int(32, KEEP), wc_int(32, DATA)));
}

static void prefetch_past_barrier(const struct wc_vector_kernel *kernel, struct round round,
                                  LLVMValueRef pointer)
{
    LLVMValueRef next = round.header ? build_next(&round, pointer, MAX_DEPTH) : NULL;
    if (!next || next == pointer)
        next = wc_build_offset(round.builder, pointer,
                               kernel->is_flat ? LIST_DISTANCE_BYTES : TILE_DISTANCE_BYTES);
    build_prefetch(round.builder, next);
}

/* Whether the counter's step is known only at launch, as in a loop that strides over the grid. */
static bool has_open_step(const struct round *round, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        next = LLVMIsATruncInst(next) ? LLVMGetOperand(next, 0) : next;
        for (int side = 0;
             is_inside(round, next) && LLVMGetInstructionOpcode(next) == LLVMAdd && side < 2;
             side++)
            if (!LLVMIsAConstant(LLVMGetOperand(next, side)) &&
                !is_inside(round, LLVMGetOperand(next, side)))
                return true;
    }
    return false;
}

/* Whether the value follows such a counter. */
static bool leaps(const struct round *round, LLVMValueRef value, unsigned depth)
{
    if (!depth || !is_inside(round, value))
        return false;
    if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == round->header->block &&
        has_open_step(round, value))
        return true;
    bool follows = is_linear(value) || LLVMIsABinaryOperator(value) || LLVMIsAPHINode(value);
    for (int i = 0; follows && i < LLVMGetNumOperands(value); i++)
        if (leaps(round, LLVMGetOperand(value, i), depth - 1))
            return true;
    return false;
}

static void add_prefetch(const struct wc_vector_kernel *kernel, struct round round,
                         const bool *has_barrier, bool has_barriers, LLVMValueRef access)
{
    g_auto(LLVMBuilderRef) builder = round.builder = wc_builder_before(access);
    LLVMValueRef pointer = wc_accessed_pointer(access);
    if (round.header && !has_barrier[round.header->index] && leaps(&round, pointer, MAX_DEPTH)) {
        build_prefetch(builder, wc_build_offset(builder, pointer, NEIGHBOUR_DISTANCE_BYTES));
    } else if (has_barriers) {
        while (round.header && !has_barrier[round.header->index])
            round.header = round.header->outer;
        prefetch_past_barrier(kernel, round, pointer);
    } else if (!round.header) {
        build_prefetch(builder, wc_build_offset(builder, pointer, STREAM_DISTANCE_BYTES));
    }
}

static void add_prefetches(struct wc_vector_kernel *kernel)
{
    g_autoptr(wc_flow) flow = wc_flow_new(kernel->function);
    g_autofree bool *has_barrier = g_new0(bool, flow->nodes->len); /* by a loop's header */
    bool has_barriers = false;
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        WC_EACH_IN_BLOCK(instruction, node->block)
            if (wc_op_of(instruction) == WC_OP_BARRIER) {
                has_barriers = true;
                for (const struct wc_node *loop = node->loop; loop; loop = loop->outer)
                    has_barrier[loop->index] = true;
            }

    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        WC_EACH_IN_BLOCK(access, node->block)
            if ((LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) &&
                wc_is_device_memory(kernel->function, wc_accessed_pointer(access)))
                add_prefetch(kernel, (struct round){flow, node->loop, NULL}, has_barrier,
                             has_barriers, access);
}

wc_status wc_add_prefetches(struct wc_compilation *compilation)
{
    return wc_change_kernels(compilation, add_prefetches);
}
