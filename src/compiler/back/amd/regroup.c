/* A wave runs its lanes in step, and s_barrier counts waves. So lanes that a barrier or a warp
 * operation must wait for are gathered by code: see passes/regroup_lanes.h. */
#include "compiler/back/amd/amd.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/lane_masks.h"
#include "compiler/passes/passes.h"

static struct wc_shape shape_in_wave(const wc_shapes *shapes, LLVMValueRef value)
{
    bool is_own = wc_op_traits(wc_op_of(value)) & WC_PER_THREAD || LLVMIsAAllocaInst(value);
    bool is_uniform = LLVMIsAArgument(value) ? wc_is_kernel(shapes->function)
                                             : wc_is_uniform_vote(shapes, value) ||
                                                   (!is_own && wc_keeps_uniformity(shapes, value));
    return (struct wc_shape){is_uniform ? WC_UNIFORM : WC_VARYING, 0};
}

static LLVMValueRef build_lane(LLVMBuilderRef builder)
{
    return wc_build_named_call(builder, wc_op_name(WC_OP_LANE_ID), wc_int_type(32), NULL, 0);
}

static void build_trap(LLVMBuilderRef builder)
{
    wc_build_intrinsic(builder, "llvm.trap", NULL, 0, NULL, 0);
}

static bool cooperates(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_op_traits(wc_op_of(instruction)) & WC_COOPERATES)
            return true;
    return false;
}

static bool is_poll(LLVMValueRef instruction)
{
    return wc_may_poll(instruction) &&
           !LLVMIsAAllocaInst(wc_base_object(wc_accessed_pointer(instruction)));
}

static bool waits_for_lanes(LLVMValueRef instruction)
{
    return wc_is_meeting(instruction) && !wc_is_yield(instruction);
}

static bool calls_any(LLVMValueRef function, GHashTable *callees)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_calls_one_of(instruction, callees))
            return true;
    return false;
}

/* Shows each loop the polls of the functions that it calls. Returns whether any are left to inline.
 */
static bool inline_polls(LLVMModuleRef module)
{
    g_autoptr(GHashTable) polling = wc_find_callers(module, is_poll);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module) {
        if (!calls_any(function, polling))
            continue;
        wc_prepare_flow(function);
        g_autoptr(wc_flow) flow = wc_flow_new(function);
        WC_EACH_INSTRUCTION(call, function)
            if (wc_calls_one_of(call, polling) &&
                wc_node_of(flow, LLVMGetInstructionParent(call))->loop)
                g_ptr_array_add(calls, call);
    }
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GHashTable) inlined = g_hash_table_new(NULL, NULL);
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        LLVMValueRef callee = wc_callee(call);
        if (!callee || wc_closes_cycle(graph, callee) || !g_hash_table_add(inlined, callee))
            continue;
        wc_remove_attribute(callee, WC_FUNCTION_INDEX, "noinline");
        wc_add_attribute(callee, WC_FUNCTION_INDEX, "alwaysinline", 0);
        WC_EACH_INSTRUCTION(inner, callee)
            if (wc_calls_one_of(inner, polling))
                g_ptr_array_add(calls, inner);
    }
    return g_hash_table_size(inlined);
}

/* Most loops that spin wait for another wave, and a yield would slow the rest of the kernel. So
 * it comes only after a long wait, and from then on in every trip. */
static void add_yield(LLVMBasicBlockRef preheader, LLVMBasicBlockRef header)
{
    enum { PATIENT_TRIPS = 1 << 14 };
    LLVMTypeRef word = wc_int_type(32);
    LLVMValueRef limit = wc_int(32, PATIENT_TRIPS);
    LLVMValueRef function = LLVMGetBasicBlockParent(header);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(wc_first_instruction(function));
    LLVMValueRef trips = LLVMBuildAlloca(builder, word, "");
    LLVMBuildStore(builder, wc_int(32, 0), trips);

    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMValueRef earlier = LLVMBuildLoad2(builder, word, trips, "");
    LLVMBuildStore(builder, LLVMBuildAnd(builder, earlier, limit, ""), trips);

    LLVMBasicBlockRef body = wc_split_block_before(wc_first_non_phi(header));
    LLVMBasicBlockRef counting = wc_add_block(function, ""), yielding = wc_add_block(function, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));
    LLVMPositionBuilderAtEnd(builder, header);
    LLVMValueRef count = LLVMBuildLoad2(builder, word, trips, "");
    wc_mark_unlikely(LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, count, limit, ""),
                                     yielding, counting));
    LLVMPositionBuilderAtEnd(builder, counting);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, count, wc_int(32, 1), ""), trips);
    LLVMBuildBr(builder, body);
    LLVMPositionBuilderAtEnd(builder, yielding);
    wc_build_yield(builder);
    LLVMBuildBr(builder, body);
}

/* A lane that spins may be waiting for another lane of its wave. Returns whether any loop may. */
static bool yield_in_spins(LLVMValueRef function, GHashTable *polling)
{
    wc_prepare_flow(function);
    g_autoptr(wc_flow) flow = wc_flow_new(function);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function) {
        const bool polls = is_poll(instruction) || wc_calls_one_of(instruction, polling);
        const struct wc_node *loop = polls ? wc_spinning_loop(flow, instruction) : NULL;
        if (loop && !g_ptr_array_find(loops, loop, NULL))
            g_ptr_array_add(loops, (void *)loop);
    }
    WC_EACH_ITEM(struct wc_node *, loop, loops)
        WC_EACH_ITEM(struct wc_node *, predecessor, loop->predecessors)
            if (!wc_in_loop(predecessor, loop))
                add_yield(predecessor->block, loop->block);
    return loops->len;
}

/* For each node, whether it leads to one of these. It adds them all to the array. */
static bool *find_ways_to(const wc_flow *flow, GPtrArray *found)
{
    bool *leads = g_new0(bool, flow->nodes->len);
    WC_EACH_ITEM(struct wc_node *, node, found)
        if (!leads[node->index]) {
            leads[node->index] = true;
            g_ptr_array_extend(found, node->predecessors, NULL, NULL);
        }
    return leads;
}

/* For each node, whether a meeting or a call of one of these functions may follow its start. */
static bool *find_ways_to_meet(const wc_flow *flow, GHashTable *meeting, bool only_in_calls)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        WC_EACH_IN_BLOCK(instruction, node->block)
            if (wc_calls_one_of(instruction, meeting) ||
                (!only_in_calls && wc_is_meeting(instruction)))
                g_ptr_array_add(found, node);
    return find_ways_to(flow, found);
}

/* Other lanes may be waiting, or on a side of a branch that this order runs earlier. */
static bool has_all_that_meet(const wc_shapes *shapes, struct wc_node *own, const bool *meets)
{
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    g_ptr_array_add(ways, own);
    g_autofree bool *leads_here = find_ways_to(shapes->flow, ways);
    WC_EACH_ITEM(struct wc_node *, other, shapes->flow->nodes) {
        if (meets[other->index] && wc_waits_at(shapes, own, other->index))
            return false;
        if (!meets[other->index] || leads_here[other->index])
            continue;
        WC_EACH_ITEM(struct wc_node *, way, ways)
            if (wc_waits_at(shapes, other, way->index))
                return false;
    }
    return true;
}

static bool follows_way_out(const struct wc_node *node, const bool *meets)
{
    WC_EACH_ITEM(struct wc_node *, branch, node->predecessors)
        if (branch->successors[1] &&
            !(meets[branch->successors[0]->index] && meets[branch->successors[1]->index]))
            return true;
    return false;
}

/* A meeting in a callee cannot wait for lanes that are on their way out of the kernel, or that have
 * yielded. So the kernel waits for them first, where no lanes can have other meetings to go to. */
static void gather_before_calls(LLVMValueRef kernel, GHashTable *meeting,
                                const struct wc_lockstep *wave)
{
    bool yields = false;
    WC_EACH_INSTRUCTION(instruction, kernel)
        yields |= wc_is_yield(instruction);
    g_autoptr(wc_shapes) shapes =
        wc_shapes_new(kernel, shape_in_wave, (struct wc_shape_options){.lanes = wave->lanes});
    g_autofree bool *meets = find_ways_to_meet(shapes->flow, meeting, false);
    g_autofree bool *calls = find_ways_to_meet(shapes->flow, meeting, true);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes) {
        if (!yields && calls[node->index] && follows_way_out(node, meets) &&
            has_all_that_meet(shapes, node, meets))
            g_ptr_array_add(places, wc_first_non_phi(node->block));
        /* A lane that holds a lock must not wait, and its indirect call may have no meeting. */
        WC_EACH_IN_BLOCK(call, node->block)
            if (yields && wc_callee(call) && wc_calls_one_of(call, meeting) &&
                has_all_that_meet(shapes, node, meets))
                g_ptr_array_add(places, call);
    }
    WC_EACH_ITEM(LLVMValueRef, place, places) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(place);
        wc_build_gathering(builder, wave);
    }
}

/* A value that comes out of a call or a local variable would count as differing by lane. */
static void simplify(LLVMModuleRef module)
{
    wc_reset_attributes(module);
    wc_optimise(module, NULL,
                "always-inline,cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),"
                "globaldce");
}

wc_status wc_amd_regroup_lanes(struct wc_compilation *compilation)
{
    LLVMModuleRef module = compilation->module;
    unsigned lanes = wc_amd_wave_lanes(compilation->target);
    g_autoptr(GHashTable) any_polling = wc_find_callers(module, is_poll);
    if (!wc_inline_cooperation(module) && !g_hash_table_size(any_polling))
        return WC_OK;
    wc_fold_op(module, WC_OP_WARP_SIZE, lanes);
    simplify(module);
    if (inline_polls(module))
        simplify(module);
    g_autoptr(GHashTable) polling = wc_find_callers(module, is_poll);
    bool spins = false;
    WC_EACH_FUNCTION(function, module)
        spins |= g_hash_table_contains(polling, function) && yield_in_spins(function, polling);
    if (spins && wc_inline_cooperation(module))
        simplify(module);

    g_autoptr(GHashTable) meeting = wc_find_callers(module, waits_for_lanes);
    struct wc_lockstep wave = {.lanes = lanes,
                               .warp_lanes = wc_amd_warp_lanes(compilation),
                               .shape_of = shape_in_wave,
                               .build_lane = build_lane,
                               .build_deadlock = build_trap};
    WC_EACH_FUNCTION(function, module) {
        const bool is_kernel = wc_is_kernel(function);
        const bool spans_calls =
            is_kernel ? calls_any(function, meeting) : g_hash_table_contains(meeting, function);
        if (!spans_calls && !cooperates(function))
            continue;
        wc_prepare_flow(function);
        if (spans_calls && is_kernel)
            gather_before_calls(function, meeting, &wave);
        wave.note_meeting = spans_calls ? wc_amd_note_attendance : NULL;
        wc_regroup_lanes(function, &wave);
    }
    wc_amd_pass_attendance(module);
    return WC_OK;
}
