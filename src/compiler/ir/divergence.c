/* Starts from all values uniform and no lanes waiting, and sweeps until nothing more is forced. */
#include "compiler/ir/divergence.h"

#include "compiler/ir/vocabulary.h"

#include <string.h>

static const struct wc_shape uniform = {WC_UNIFORM, 0}, varying = {WC_VARYING, 0};

struct wc_shape wc_shape_of(const wc_shapes *shapes, LLVMValueRef value)
{
    const struct wc_shape *shape = g_hash_table_lookup(shapes->by_value, value);
    return shape ? *shape : uniform;
}

bool wc_is_uniform(const wc_shapes *shapes, LLVMValueRef value)
{
    return !g_hash_table_contains(shapes->by_value, value);
}

bool wc_is_prefetch(LLVMValueRef instruction)
{
    return wc_calls_intrinsic(instruction, "llvm.prefetch");
}

bool wc_has_effects(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return !wc_callee(instruction) ||
               !(wc_touches_no_memory(wc_callee(instruction)) || wc_is_prefetch(instruction));
    return wc_written_pointer(instruction);
}

static size_t word_count(const wc_shapes *shapes)
{
    return (shapes->flow->nodes->len / 64) + 1;
}

static void put(uint64_t *set, unsigned index)
{
    set[index / 64] |= 1ULL << (index % 64);
}

static unsigned first_in(const wc_shapes *shapes, const uint64_t *set)
{
    for (size_t i = 0; i < word_count(shapes); i++)
        if (set[i])
            return (i * 64) + __builtin_ctzll(set[i]);
    return UINT_MAX;
}

bool wc_waits_at(const wc_shapes *shapes, const struct wc_node *node, unsigned index)
{
    return shapes->schedules[node->index].waiting[index / 64] >> (index % 64) & 1;
}

unsigned wc_first_waiting(const wc_shapes *shapes, const struct wc_node *node)
{
    return first_in(shapes, shapes->schedules[node->index].waiting);
}

struct propagation {
    wc_shapes *shapes;
    uint64_t *set; /* room for one */
    bool changed;
};

static void raise_flag(struct propagation *sweep, bool *flag, bool value)
{
    sweep->changed |= value && !*flag;
    *flag |= value;
}

/* The warp leaves `from`, with more lanes waiting at `first` and `second`, or at none for UINT_MAX.
 * If they all took one edge, it is known that some wait there. */
static void go_on(struct propagation *sweep, const struct wc_node *from, unsigned first,
                  unsigned second, bool has_effects)
{
    wc_shapes *shapes = sweep->shapes;
    memcpy(sweep->set, shapes->schedules[from->index].waiting,
           word_count(shapes) * sizeof(uint64_t));
    if (first != UINT_MAX)
        put(sweep->set, first);
    if (second != UINT_MAX)
        put(sweep->set, second);
    unsigned next = first_in(shapes, sweep->set);
    if (next >= shapes->flow->nodes->len)
        return;
    struct wc_schedule *to = &shapes->schedules[next];
    sweep->set[next / 64] &= ~(1ULL << (next % 64));
    for (size_t i = 0; i < word_count(shapes); i++) {
        sweep->changed |= (sweep->set[i] & ~to->waiting[i]) != 0;
        to->waiting[i] |= sweep->set[i];
    }
    raise_flag(sweep, &to->may_be_empty, next != first || second != UINT_MAX);
    raise_flag(sweep, &to->follows_effects, has_effects);
}

/* A test of ids against bounds, which holds for all lanes or none in nearly every warp. */
static bool is_bounds_check(const wc_shapes *shapes, LLVMValueRef value, unsigned depth)
{
    if (wc_is_uniform(shapes, value))
        return true;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool combines = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
                    opcode == LLVMSelect || opcode == LLVMFreeze;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (combines ? !depth || !is_bounds_check(shapes, LLVMGetOperand(value, i), depth - 1)
                     : wc_shape_of(shapes, LLVMGetOperand(value, i)).kind == WC_VARYING)
            return false;
    return combines || opcode == LLVMICmp;
}

static void classify_branch(struct propagation *sweep, const struct wc_node *node, bool has_effects)
{
    enum { DEPTH = 12 };
    const wc_shapes *shapes = sweep->shapes;
    struct wc_schedule *schedule = &shapes->schedules[node->index];
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
    if (wc_is_uniform(shapes, condition))
        return;
    /* In a loop, a test such as j != i fails sooner or later in every warp. */
    bool may_retreat = shapes->options.may_retreat && !has_effects && !node->loop &&
                       wc_first_waiting(shapes, node) == UINT_MAX &&
                       is_bounds_check(shapes, condition, DEPTH);
    schedule->branch =
        MAX(schedule->branch, may_retreat ? WC_BRANCH_UNIFORM_OR_RETREAT : WC_BRANCH_DIVERGENT);
}

static void schedule_successors(struct propagation *sweep, const struct wc_node *node,
                                bool has_effects)
{
    wc_shapes *shapes = sweep->shapes;
    const struct wc_schedule *schedule = &shapes->schedules[node->index];
    struct wc_node *const *successors = node->successors;
    if (schedule->may_be_empty)
        go_on(sweep, node, UINT_MAX, UINT_MAX, schedule->follows_effects);
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(node->block)))
        go_on(sweep, node, shapes->flow->nodes->len, UINT_MAX, has_effects);
    if (successors[1])
        classify_branch(sweep, node, has_effects);
    if (successors[0] && successors[1] && schedule->branch == WC_BRANCH_DIVERGENT)
        go_on(sweep, node, successors[0]->index, successors[1]->index, has_effects);
    for (size_t i = 0; i < 2 && successors[i]; i++) {
        if (schedule->branch != WC_BRANCH_DIVERGENT)
            go_on(sweep, node, successors[i]->index, UINT_MAX, has_effects);
        raise_flag(sweep, &shapes->schedules[successors[i]->index].mixes_lanes,
                   wc_waits_at(shapes, node, successors[i]->index));
    }
}

/* An edge whose value lacks the phi's stride just fails the check at run time. */
static struct wc_shape shape_of_phi(const wc_shapes *shapes, const struct wc_node *node,
                                    LLVMValueRef phi)
{
    if (shapes->schedules[node->index].mixes_lanes)
        return varying;
    struct wc_shape shape = uniform;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct wc_shape next = wc_shape_of(shapes, LLVMGetIncomingValue(phi, i));
        if (next.kind == WC_VARYING || (next.stride && shape.stride && next.stride != shape.stride))
            return varying;
        shape =
            (struct wc_shape){MAX(shape.kind, next.kind), next.stride ? next.stride : shape.stride};
    }
    return shape;
}

bool wc_keeps_uniformity(const wc_shapes *shapes, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!wc_is_uniform(shapes, LLVMGetOperand(instruction, i)))
            return false;
    return LLVMIsAStoreInst(instruction) || !wc_has_effects(instruction);
}

bool wc_is_uniform_vote(const wc_shapes *shapes, LLVMValueRef instruction)
{
    int64_t width;
    /* Where more lanes run in step than a mask has bits, each warp has an answer of its own. */
    const bool is_one_warp = shapes->options.lanes <= wc_int_bits(LLVMTypeOf(instruction));
    switch (wc_op_of(instruction)) {
    case WC_OP_BALLOT:
        return wc_is_int(LLVMGetOperand(instruction, 1), &width) && width >= shapes->options.lanes;
    case WC_OP_BALLOT_AMONG:
        return is_one_warp && wc_is_uniform(shapes, LLVMGetOperand(instruction, 1));
    default:
        return is_one_warp && wc_op_of(instruction) == WC_OP_ACTIVE_LANES;
    }
}

static void settle(struct propagation *sweep, LLVMValueRef value, struct wc_shape shape)
{
    struct wc_shape old = wc_shape_of(sweep->shapes, value);
    if (old.kind == WC_VARYING || (old.kind == shape.kind && old.stride == shape.stride))
        return;
    /* Shapes only ever get less regular, so the sweeps end. */
    if (old.stride || shape.kind < old.kind)
        shape = varying;
    g_hash_table_insert(sweep->shapes->by_value, value, g_memdup2(&shape, sizeof shape));
    sweep->changed = true;
}

static void visit(struct propagation *sweep, const struct wc_node *node)
{
    const wc_shapes *shapes = sweep->shapes;
    bool has_effects = shapes->schedules[node->index].follows_effects;
    WC_EACH_IN_BLOCK(instruction, node->block) {
        has_effects |= wc_has_effects(instruction);
        settle(sweep, instruction,
               LLVMIsAPHINode(instruction) ? shape_of_phi(shapes, node, instruction)
                                           : shapes->rule(shapes, instruction));
    }
    schedule_successors(sweep, node, has_effects);
}

wc_shapes *wc_shapes_new(LLVMValueRef function, wc_shape_rule *rule,
                         struct wc_shape_options options)
{
    wc_shapes *shapes = g_new(wc_shapes, 1);
    *shapes = (wc_shapes){rule,     options,
                          function, wc_flow_new(function),
                          NULL,     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    unsigned count = shapes->flow->nodes->len;
    shapes->schedules = g_new0(struct wc_schedule, count);
    for (unsigned i = 0; i < count; i++)
        shapes->schedules[i].waiting = g_new0(uint64_t, word_count(shapes));

    g_autofree uint64_t *set = g_new(uint64_t, word_count(shapes));
    struct propagation sweep = {shapes, set, true};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        settle(&sweep, LLVMGetParam(function, i), rule(shapes, LLVMGetParam(function, i)));
    while (sweep.changed) {
        sweep.changed = false;
        WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes)
            visit(&sweep, node);
    }
    return shapes;
}

void wc_shapes_free(wc_shapes *shapes)
{
    for (unsigned i = 0; i < shapes->flow->nodes->len; i++)
        g_free(shapes->schedules[i].waiting);
    g_free(shapes->schedules);
    g_hash_table_unref(shapes->by_value);
    wc_flow_free(shapes->flow);
    g_free(shapes);
}
