/* Whether vectors pay. The unit is a scalar instruction, of which a core does about four a cycle. A
 * region that does little but gather is faster one thread at a time. */
#include "compiler/back/cpu/vector/analyse/analyse.h"

#include <math.h>

static const double loop_rounds = 12;
static const double idle_factor = 1.6; /* a loop runs until its last lane is done */
static const double rare_factor = 0.001;
static const double least_gain = 1.3; /* gathers also miss the cache more, which is not counted */

static double access_cost(const wc_shapes *shapes, const struct wc_cpu_traits *traits,
                          LLVMValueRef access, double registers)
{
    double lanes = shapes->options.lanes;
    switch (wc_access_of(shapes, access)) {
    case WC_ACCESS_SINGLE:
    case WC_ACCESS_RUN:
        return 2 * registers;
    case WC_ACCESS_SPACED:
        return 10 * registers;
    case WC_ACCESS_FAR_APART:
        return 3 * lanes;
    case WC_ACCESS_SCATTERED:
        return lanes * (LLVMIsALoadInst(access) && traits->gathers ? 5 : 7);
    default:
        return lanes * 7;
    }
}

static double scalar_cost(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMGetElementPtr:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMFreeze:
        return 0;
    case LLVMLoad:
    case LLVMStore:
        return 1.5;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMIsAtomicSingleThread(instruction) ? 4 : 40;
    case LLVMFDiv:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return LLVMIsAConstant(LLVMGetOperand(instruction, 1)) ? 3 : 16;
    default:
        return LLVMCanValueUseFastMathFlags(instruction) ? 2 : 1;
    }
}

static double vector_cost(const wc_shapes *shapes, const struct wc_cpu_traits *traits,
                          LLVMValueRef instruction)
{
    double lanes = shapes->options.lanes, registers = MAX(lanes * 32 / traits->register_bits, 1);
    if (wc_shape_of(shapes, instruction).kind != WC_VARYING || wc_is_prefetch(instruction))
        return scalar_cost(instruction);
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return access_cost(shapes, traits, instruction, registers);
    LLVMValueRef pointer = wc_accessed_pointer(instruction);
    if (pointer && wc_is_uniform(shapes, pointer))
        return scalar_cost(instruction) + (20 * registers);
    if (wc_has_effects(instruction))
        return lanes * (scalar_cost(instruction) + 3);
    return 1.5 * registers * scalar_cost(instruction);
}

static bool depends_on(LLVMValueRef value, LLVMValueRef source, unsigned depth)
{
    for (int i = 0; depth && LLVMIsAInstruction(value) && i < MIN(LLVMGetNumOperands(value), 3);
         i++)
        if (LLVMGetOperand(value, i) == source ||
            depends_on(LLVMGetOperand(value, i), source, depth - 1))
            return true;
    return false;
}

static double cost_alone(const wc_shapes *shapes, const struct wc_node *node,
                         LLVMValueRef instruction)
{
    enum { DEPTH = 8 };
    if (!node->loop || !(LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)))
        return scalar_cost(instruction);
    /* Each round waits for a load whose address the last one gave. */
    if (LLVMIsALoadInst(instruction) && depends_on(instruction, instruction, DEPTH))
        return 20;
    /* A thread uses only its own part of each line that it loads. */
    return wc_access_of(shapes, instruction) == WC_ACCESS_RUN ? 8 : scalar_cost(instruction);
}

static double weight_of(const struct wc_node *node)
{
    double weight = pow(loop_rounds, MIN(node->depth, 4));
    if (node->predecessors->len == 1) {
        const struct wc_node *before = node->predecessors->pdata[0];
        if (wc_unlikely_successor(LLVMGetBasicBlockTerminator(before->block)) == node->block)
            weight *= rare_factor;
    }
    return weight;
}

/* LLVM takes vectors of integers over 64 bits apart again, in more than linear time. */
static bool has_many_wide_integers(const wc_shapes *shapes)
{
    enum { MOST_OPERATIONS = 128 };
    unsigned count = 0;
    WC_EACH_INSTRUCTION(instruction, shapes->function)
        count += wc_int_bits(LLVMTypeOf(instruction)) > 64 && !wc_is_uniform(shapes, instruction);
    return count > MOST_OPERATIONS;
}

bool wc_vectors_pay(const wc_shapes *shapes, const struct wc_cpu_traits *traits)
{
    if (has_many_wide_integers(shapes))
        return false;
    double scalar = 1, vector = 1;
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes) {
        double weight = weight_of(node);
        bool idles = node->loop && wc_first_waiting(shapes, node) != UINT_MAX;
        /* Where threads part, a scalar branch is hard to predict. */
        if (shapes->schedules[node->index].branch == WC_BRANCH_DIVERGENT)
            scalar += weight * shapes->options.lanes * 4;
        WC_EACH_IN_BLOCK(instruction, node->block) {
            double alone = cost_alone(shapes, node, instruction);
            scalar += weight * shapes->options.lanes * (wc_is_invariant(instruction) ? 0 : alone);
            vector += weight * (idles ? idle_factor : 1) * vector_cost(shapes, traits, instruction);
        }
    }
    return scalar > least_gain * vector;
}
