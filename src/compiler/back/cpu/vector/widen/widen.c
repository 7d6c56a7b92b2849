/* Control flow: see ir/divergence.h for the order in which a warp runs blocks. The lanes that wait
 * at a block, and the values of its phis, are variables that each edge writes; mem2reg makes them
 * registers again. Where no lanes wait elsewhere, this gives back the scalar function's own shape.
 */
#include "compiler/back/cpu/vector/widen/widen.h"

#include "compiler/ir/vocabulary.h"

struct stop {
    LLVMBasicBlockRef test; /* goes on to the body if any lanes wait */
    LLVMBasicBlockRef body;
    LLVMValueRef waiting; /* a variable, empty except while lanes wait */
};

struct emitter {
    struct wc_widener w;
    LLVMValueRef function, entry_mask;
    struct stop *stops;          /* by node, then one for the function's end */
    GHashTable *variables;       /* phi -> struct wc_wide of variables */
    LLVMValueRef result, idling; /* variables */
    LLVMBasicBlockRef retreat;
};

static LLVMValueRef load_variable(const struct emitter *e, LLVMValueRef variable)
{
    return variable ? LLVMBuildLoad2(e->w.builder, LLVMGetAllocatedType(variable), variable, "")
                    : NULL;
}

static struct wc_wide variables_of(struct emitter *e, LLVMValueRef phi)
{
    struct wc_wide *variables = g_hash_table_lookup(e->variables, phi);
    if (variables)
        return *variables;
    variables = g_new0(struct wc_wide, 1);
    g_hash_table_insert(e->variables, phi, variables);
    struct wc_shape shape = wc_shape_of(e->w.shapes, phi);
    if (shape.kind != WC_VARYING)
        variables->scalar = wc_build_alloca(e->w.builder, LLVMTypeOf(phi), 0);
    if (shape.kind == WC_STRIDED)
        variables->guard = wc_build_alloca(e->w.builder, wc_int_type(1), 0);
    if (shape.kind != WC_UNIFORM)
        variables->vector = wc_build_alloca(e->w.builder, wc_wide_type(&e->w, LLVMTypeOf(phi)), 0);
    return *variables;
}

/* The lanes of `mask` go from one node to another. */
static void take_edge(struct emitter *e, const struct wc_node *from, const struct wc_node *to,
                      LLVMValueRef mask)
{
    const struct wc_widener *w = &e->w;
    bool joins_others = wc_waits_at(w->shapes, from, to->index);
    WC_EACH_PHI(phi, to->block) {
        LLVMValueRef value = wc_incoming_value(phi, from->block);
        struct wc_wide variables = variables_of(e, phi), wide = wc_wide_of(w, value);
        bool keeps_stride =
            wc_shape_of(w->shapes, value).stride == wc_shape_of(w->shapes, phi).stride;
        if (variables.scalar)
            LLVMBuildStore(w->builder, wide.scalar, variables.scalar);
        if (variables.guard)
            LLVMBuildStore(w->builder,
                           keeps_stride && !LLVMIsUndef(value) ? wide.guard : wc_int(1, false),
                           variables.guard);
        if (!variables.vector)
            continue;
        LLVMValueRef vector = wc_vector_of(w, value);
        LLVMBuildStore(w->builder,
                       joins_others
                           ? wc_build_blend(w, mask, vector, load_variable(e, variables.vector))
                           : vector,
                       variables.vector);
    }
    LLVMValueRef waiting = e->stops[to->index].waiting;
    LLVMBuildStore(w->builder,
                   joins_others ? LLVMBuildOr(w->builder, load_variable(e, waiting), mask, "")
                                : mask,
                   waiting);
}

/* Where the warp goes from a node if no lanes of its own go anywhere earlier. */
static LLVMBasicBlockRef next_waiting(const struct emitter *e, const struct wc_node *node,
                                      unsigned or_else)
{
    const wc_shapes *shapes = e->w.shapes;
    return e->stops[MIN(MIN(wc_first_waiting(shapes, node), or_else), shapes->flow->nodes->len)]
        .test;
}

static void build_jump(struct emitter *e, const struct wc_node *from, const struct wc_node *to)
{
    take_edge(e, from, to, e->w.mask);
    bool is_first = to->index <= wc_first_waiting(e->w.shapes, from);
    LLVMBuildBr(e->w.builder,
                is_first ? e->stops[to->index].body : next_waiting(e, from, UINT_MAX));
}

static void build_uniform_branch(struct emitter *e, const struct wc_node *node,
                                 LLVMValueRef condition)
{
    LLVMBasicBlockRef edges[] = {wc_new_block(&e->w, ""), wc_new_block(&e->w, "")};
    unsigned weights = wc_metadata_kind("prof");
    LLVMSetMetadata(LLVMBuildCondBr(e->w.builder, condition, edges[0], edges[1]), weights,
                    LLVMGetMetadata(LLVMGetBasicBlockTerminator(node->block), weights));
    for (size_t i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(e->w.builder, edges[i]);
        build_jump(e, node, node->successors[i]);
    }
}

static void note_work(const struct emitter *e)
{
    LLVMBuildStore(e->w.builder, wc_int(64, 0), e->idling);
}

/* All lanes take the same way, or the region retreats. */
static void build_agreed_branch(struct emitter *e, const struct wc_node *node,
                                LLVMValueRef condition)
{
    const struct wc_widener *w = &e->w;
    /* The earlier successor is the guarded code, which most warps run. */
    bool usual = node->successors[0]->index < node->successors[1]->index;
    LLVMBasicBlockRef not_all = wc_new_block(w, "");
    wc_build_expectation(w, wc_build_agreement(w, condition, usual), not_all);
    note_work(e);
    build_jump(e, node, node->successors[!usual]);

    LLVMPositionBuilderAtEnd(w->builder, not_all);
    LLVMBasicBlockRef none = wc_new_block(w, ""), unknown = wc_new_block(w, "");
    LLVMValueRef lasts =
        w->shapes->options.reports_idling ? wc_build_lasting_agreement(w, condition, !usual) : NULL;
    LLVMBuildCondBr(w->builder, lasts ? lasts : wc_int(1, false), none, unknown);
    LLVMPositionBuilderAtEnd(w->builder, unknown);
    note_work(e);
    LLVMValueRef taken = wc_vector_of(w, condition);
    taken = usual ? taken : LLVMBuildNot(w->builder, taken, "");
    wc_mark_unlikely(LLVMBuildCondBr(w->builder, wc_build_any(w, taken), e->retreat, none));
    LLVMPositionBuilderAtEnd(w->builder, none);
    build_jump(e, node, node->successors[usual]);
}

static void build_divergent_branch(struct emitter *e, const struct wc_node *node,
                                   LLVMValueRef condition)
{
    const struct wc_widener *w = &e->w;
    /* Frozen, or LLVM would compare once for each way. */
    LLVMValueRef taken = LLVMBuildFreeze(w->builder, condition, "");
    LLVMValueRef masks[] = {
        LLVMBuildAnd(w->builder, w->mask, taken, ""),
        LLVMBuildAnd(w->builder, w->mask, LLVMBuildNot(w->builder, taken, ""), "")};
    for (size_t i = 0; i < 2; i++)
        take_edge(e, node, node->successors[i], masks[i]);
    size_t first = node->successors[1]->index < node->successors[0]->index;
    const struct wc_node *next = node->successors[first];
    if (next->index >= wc_first_waiting(w->shapes, node) ||
        wc_first_waiting(w->shapes, next) == UINT_MAX) {
        LLVMBuildBr(w->builder, next_waiting(e, node, next->index));
        return;
    }
    LLVMValueRef branch =
        LLVMBuildCondBr(w->builder, wc_build_any(w, masks[first]), e->stops[next->index].body,
                        next_waiting(e, next, UINT_MAX));
    if (wc_unlikely_successor(LLVMGetBasicBlockTerminator(node->block)) == next->block)
        wc_mark_unlikely(branch);
}

static void build_return(struct emitter *e, const struct wc_node *node, LLVMValueRef barrier)
{
    LLVMBuilderRef builder = e->w.builder;
    g_assert(LLVMIsAConstantInt(barrier));
    uint32_t number = LLVMConstIntGetZExtValue(barrier);
    if (number) {
        LLVMValueRef lanes =
            LLVMBuildZExt(builder, wc_build_mask_bits(&e->w, e->w.mask), wc_int_type(64), "");
        lanes = LLVMBuildOr(builder, lanes, wc_int(64, WC_REGION_STOPS_AT(number)), "");
        LLVMBuildStore(builder, LLVMBuildOr(builder, load_variable(e, e->result), lanes, ""),
                       e->result);
    }
    LLVMBuildBr(builder, next_waiting(e, node, UINT_MAX));
}

static void build_terminator(struct emitter *e, const struct wc_node *node, LLVMValueRef terminator)
{
    if (LLVMIsAReturnInst(terminator)) {
        build_return(e, node, LLVMGetOperand(terminator, 0));
    } else if (!node->successors[0]) {
        LLVMBuildUnreachable(e->w.builder);
    } else if (!node->successors[1]) {
        build_jump(e, node, node->successors[0]);
    } else {
        LLVMValueRef condition = LLVMGetCondition(terminator);
        switch (e->w.shapes->schedules[node->index].branch) {
        case WC_BRANCH_UNIFORM:
            build_uniform_branch(e, node, wc_scalar_of(&e->w, condition));
            break;
        case WC_BRANCH_UNIFORM_OR_RETREAT:
            build_agreed_branch(e, node, condition);
            break;
        case WC_BRANCH_DIVERGENT:
            note_work(e);
            build_divergent_branch(e, node, wc_vector_of(&e->w, condition));
        }
    }
}

static struct wc_wide widen_uniform(const struct wc_widener *w, LLVMValueRef instruction)
{
    const char *callee = wc_callee_name(instruction);
    if (g_str_equal(callee, WC_LANE))
        return (struct wc_wide){.scalar = wc_int(32, 0)};
    if (g_str_has_prefix(callee, WC_EXPECT_STRIDE))
        return wc_wide_of(w, LLVMGetOperand(instruction, 0));
    return (struct wc_wide){.scalar = wc_build_scalar_copy(w, instruction)};
}

static LLVMValueRef widen_other(const struct wc_widener *w, LLVMValueRef instruction)
{
    if (wc_op_of(instruction) == WC_OP_SHUFFLE)
        return wc_widen_shuffle(w, instruction);
    if (wc_accessed_pointer(instruction))
        return wc_widen_atomic(w, instruction);
    LLVMValueRef vector = wc_widen_arithmetic(w, instruction);
    if (vector)
        return vector;
    LLVMValueRef callee = wc_callee(instruction);
    if (!callee || !wc_attribute(callee, WC_FUNCTION_INDEX, "cold"))
        wc_remark(w, instruction,
                  LLVMIsACallInst(instruction)
                      ? "this call runs lane by lane: it is recursive, indirect or of the C library"
                      : "this operation runs lane by lane: it has no vector form");
    return wc_build_each_lane(w, instruction);
}

static struct wc_wide widen_instruction(const struct wc_widener *w, LLVMValueRef instruction)
{
    if (wc_op_of(instruction) == WC_OP_BALLOT)
        return wc_widen_ballot(w, instruction);
    /* Lanes run in step, so they are always together. */
    if (wc_op_of(instruction) == WC_OP_WARP_BARRIER)
        return (struct wc_wide){0};
    if (wc_is_prefetch(instruction)) {
        wc_widen_prefetch(w, instruction);
        return (struct wc_wide){0};
    }
    struct wc_shape shape = wc_shape_of(w->shapes, instruction);
    if (shape.kind == WC_UNIFORM)
        return widen_uniform(w, instruction);
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return wc_widen_access(w, instruction);
    LLVMValueRef vector = widen_other(w, instruction);
    return shape.kind == WC_STRIDED && vector ? wc_build_base(w, instruction, vector)
                                              : (struct wc_wide){.vector = vector};
}

/* Before a block's first side effect: retreats unless the guards of its later accesses hold. */
static void check_guards_ahead(struct wc_widener *w, LLVMValueRef first)
{
    WC_EACH_(LLVMValueRef, access, first, LLVMGetNextInstruction)
    {
        struct wc_wide *address = LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)
                                      ? g_hash_table_lookup(w->values, wc_accessed_pointer(access))
                                      : NULL;
        if (!address || LLVMIsAConstant(address->guard))
            continue;
        if (g_hash_table_add(w->checked, address->guard))
            wc_build_expectation(w, address->guard, w->retreat);
    }
}

/* What the whole block agrees on need be saved only once. */
static bool is_work(const wc_shapes *shapes, LLVMValueRef instruction)
{
    return wc_has_effects(instruction) &&
           !(LLVMIsAStoreInst(instruction) &&
             wc_base_object(wc_accessed_pointer(instruction)) ==
                 LLVMGetParam(shapes->function, WC_REGION_SHARED_OUT));
}

static void build_node(struct emitter *e, const struct wc_node *node)
{
    struct wc_widener *w = &e->w;
    const struct wc_schedule *schedule = &w->shapes->schedules[node->index];
    const struct stop *stop = &e->stops[node->index];
    bool has_all_lanes = wc_first_waiting(w->shapes, node) == UINT_MAX;
    LLVMPositionBuilderAtEnd(w->builder, stop->test);
    if (has_all_lanes)
        LLVMBuildBr(w->builder, stop->body);
    else
        LLVMBuildCondBr(w->builder, wc_build_any(w, load_variable(e, stop->waiting)), stop->body,
                        next_waiting(e, node, UINT_MAX));

    LLVMPositionBuilderAtEnd(w->builder, stop->body);
    w->mask = has_all_lanes ? e->entry_mask : load_variable(e, stop->waiting);
    w->is_full = has_all_lanes && LLVMIsAConstant(e->entry_mask);
    w->retreat = schedule->follows_effects ? NULL : e->retreat;
    g_hash_table_remove_all(w->checked);
    LLVMBuildStore(w->builder, LLVMConstNull(LLVMTypeOf(w->mask)), stop->waiting);
    WC_EACH_IN_BLOCK(instruction, node->block) {
        if (LLVMIsAPHINode(instruction)) {
            struct wc_wide variables = variables_of(e, instruction), wide;
            wide.scalar = load_variable(e, variables.scalar);
            wide.guard = load_variable(e, variables.guard);
            wide.vector = load_variable(e, variables.vector);
            wc_set_wide(w, instruction, wide);
        } else if (LLVMIsATerminatorInst(instruction)) {
            build_terminator(e, node, instruction);
        } else {
            if (w->retreat && wc_has_effects(instruction))
                check_guards_ahead(w, instruction);
            wc_set_wide(w, instruction, widen_instruction(w, instruction));
            if (wc_has_effects(instruction))
                w->retreat = NULL;
            if (w->shapes->options.reports_idling && is_work(w->shapes, instruction))
                note_work(e);
        }
    }
}

static void build_entry(struct emitter *e)
{
    struct wc_widener *w = &e->w;
    const wc_shapes *shapes = w->shapes;
    for (unsigned i = 0; i < WC_REGION_PARAMETER_COUNT; i++)
        wc_set_wide(w, LLVMGetParam(shapes->function, i),
                    (struct wc_wide){.scalar = LLVMGetParam(e->function, i)});
    LLVMTypeRef mask_type = wc_wide_type(w, wc_int_type(1));
    e->entry_mask =
        shapes->options.is_full || w->lanes == 1
            ? LLVMConstAllOnes(mask_type)
            : LLVMBuildBitCast(w->builder,
                               LLVMBuildTrunc(w->builder, LLVMGetParam(e->function, WC_REGION_MASK),
                                              wc_int_type(w->lanes), ""),
                               mask_type, "");
    e->result = wc_build_alloca(w->builder, wc_int_type(64), 0);
    LLVMBuildStore(w->builder, wc_int(64, 0), e->result);
    e->idling = wc_build_alloca(w->builder, wc_int_type(64), 0);
    LLVMBuildStore(w->builder, wc_int(64, shapes->options.reports_idling ? WC_REGION_IDLES : 0),
                   e->idling);
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes) {
        struct stop *stop = &e->stops[node->index];
        stop->test = wc_new_block(w, "");
        stop->body = wc_new_block(w, "");
        stop->waiting = wc_build_alloca(w->builder, mask_type, 0);
        LLVMBuildStore(w->builder, LLVMConstNull(mask_type), stop->waiting);
    }
    LLVMBuildBr(w->builder, e->stops[0].body);

    LLVMPositionBuilderAtEnd(w->builder,
                             e->stops[shapes->flow->nodes->len].test = wc_new_block(w, "end"));
    LLVMBuildRet(w->builder, LLVMBuildOr(w->builder, load_variable(e, e->result),
                                         load_variable(e, e->idling), ""));
    if (shapes->options.may_retreat) {
        LLVMPositionBuilderAtEnd(w->builder, e->retreat = wc_new_block(w, "retreat"));
        LLVMBuildRet(w->builder, wc_int(64, WC_REGION_RETREATS));
    }
}

LLVMValueRef wc_widen(const wc_shapes *shapes, const struct wc_cpu_traits *traits, bool remarks)
{
    LLVMValueRef function =
        wc_add_region_function(LLVMGetGlobalParent(shapes->function), wc_int_type(64));
    wc_rename(function, "%s.lanes%u", wc_name(shapes->function), shapes->options.lanes);
    wc_make_local(function);
    wc_add_attribute(function, WC_FUNCTION_INDEX, "alwaysinline", 0);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
    g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) variables = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    g_autofree struct stop *stops = g_new0(struct stop, shapes->flow->nodes->len + 1);
    struct emitter e = {.w = {.shapes = shapes,
                              .traits = traits,
                              .lanes = shapes->options.lanes,
                              .remarks = remarks,
                              .builder = builder,
                              .values = values,
                              .checked = checked},
                        .function = function,
                        .stops = stops,
                        .variables = variables};
    build_entry(&e);
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes)
        build_node(&e, node);
    wc_unlock_block_atomics(function);
    return function;
}
