/* Old CUDA code passes values between a warp's lanes through volatile memory with no barrier, and
 * activemask shows which lanes are together. Both count on lanes that run in step and come together
 * again after a branch, as a GPU's do. The reference tier's lanes each run alone. So before such an
 * instruction a lane tells the runtime its position, and the lanes at the earliest go on first.
 *
 * Positions follow the order of ir/flow.h, and a call takes as many as its callee has. */
#include "compiler/back/cpu/cpu.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"

enum { UNKNOWN_CALLEE_POSITIONS = 1 << 20 };

struct numbering {
    wc_graph *graph;
    GHashTable *takes_part; /* the functions that have positions */
    GHashTable *counts;     /* function -> how many */
    bool is_checked; /* then no other lane may run between an access and the call that records it */
};

static LLVMValueRef build_convergence(LLVMValueRef before, uint64_t position, bool ends_trip)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(before);
    return wc_build_named_call(builder, WC_CPU_CONVERGE, wc_int_type(32),
                               WC_VALUES(wc_int(64, position), wc_int(32, ends_trip)));
}

static void build_move(LLVMValueRef before, uint64_t distance)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(before);
    wc_build_named_call(builder, "warpc.cpu.move", wc_void_type(), WC_VALUES(wc_int(64, distance)));
}

/* In a kernel that needs its lanes in step, atomics must be too. */
static bool runs_in_step(LLVMValueRef instruction)
{
    LLVMValueRef pointer = wc_accessed_pointer(instruction);
    return wc_needs_lockstep(instruction) ||
           (pointer && LLVMIsAtomic(instruction) && !LLVMIsAAllocaInst(wc_base_object(pointer)));
}

static uint64_t number_function(const struct numbering *n, LLVMValueRef function);

static bool is_numbered_call(const struct numbering *n, LLVMValueRef instruction)
{
    LLVMValueRef callee = wc_callee(instruction);
    return LLVMIsACallInst(instruction) &&
           (!callee || g_hash_table_contains(n->takes_part, callee));
}

static uint64_t positions_of_call(const struct numbering *n, LLVMValueRef instruction)
{
    LLVMValueRef callee = wc_callee(instruction);
    if (!is_numbered_call(n, instruction))
        return 0;
    return !callee || wc_closes_cycle(n->graph, callee) ? UNKNOWN_CALLEE_POSITIONS
                                                        : number_function(n, callee);
}

/* Returns the next position. */
static uint64_t number_instruction(const struct numbering *n, LLVMValueRef instruction,
                                   uint64_t position)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    const uint64_t inside_call = positions_of_call(n, instruction);
    if (inside_call) {
        build_move(instruction, position);
        build_move(next, -position);
        return position + inside_call;
    }
    if (!runs_in_step(instruction))
        return position;
    LLVMValueRef lanes = build_convergence(instruction, position++, false);
    if (wc_op_of(instruction) == WC_OP_ACTIVE_LANES)
        wc_replace(instruction, lanes);
    else if (wc_op_of(instruction) != WC_OP_FENCE && !n->is_checked) /* plain accesses follow */
        build_convergence(next, position++, false);
    return position;
}

/* The headers of the loops that may be waiting for a lane which has left them. The runtime lets
 * such a lane go on after a while. For any other loop it waits, however long that takes. */
static GHashTable *find_waiting_loops(const struct numbering *n, const wc_flow *flow)
{
    GHashTable *headers = g_hash_table_new(NULL, NULL);
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        WC_EACH_IN_BLOCK(instruction, node->block) {
            const bool may_wait =
                node->loop &&
                (is_numbered_call(n, instruction) ||
                 (LLVMIsAMemIntrinsic(instruction) && wc_needs_lockstep(instruction)) ||
                 (LLVMIsAtomic(instruction) && wc_may_poll(instruction)) ||
                 (wc_may_poll(instruction) && wc_spinning_loop(flow, instruction)));
            for (struct wc_node *loop = node->loop; may_wait && loop; loop = loop->outer)
                g_hash_table_add(headers, loop);
        }
    return headers;
}

static uint64_t number_function(const struct numbering *n, LLVMValueRef function)
{
    if (g_hash_table_contains(n->counts, function))
        return GPOINTER_TO_SIZE(g_hash_table_lookup(n->counts, function));
    wc_prepare_flow(function);
    g_autoptr(wc_flow) flow = wc_flow_new(function);
    g_autoptr(GHashTable) waiting_loops = find_waiting_loops(n, flow);
    g_autofree uint64_t *starts = g_new(uint64_t, flow->nodes->len);
    uint64_t position = 0;
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes) {
        starts[node->index] = position;
        WC_EACH_IN_BLOCK(instruction, node->block)
            position = number_instruction(n, instruction, position);
        /* Lanes that start the next trip would be earlier than those still on this one. */
        for (size_t i = 0; i < 2 && node->successors[i]; i++)
            if (node->successors[i]->index <= node->index &&
                starts[node->successors[i]->index] < position)
                build_convergence(LLVMGetBasicBlockTerminator(node->block), position++,
                                  g_hash_table_contains(waiting_loops, node->successors[i]));
    }
    g_hash_table_insert(n->counts, function, GSIZE_TO_POINTER(position));
    return position;
}

static bool has_any(LLVMValueRef function, bool (*test)(LLVMValueRef instruction))
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (test(instruction))
            return true;
    return false;
}

static bool takes_position(LLVMValueRef instruction)
{
    return runs_in_step(instruction) || (LLVMIsACallInst(instruction) && !wc_callee(instruction));
}

/* Those that take positions in a kernel which needs its lanes in step, and their callers. */
static void find_participants(const struct numbering *n, LLVMModuleRef module)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    WC_EACH_FUNCTION(kernel, module) {
        if (!wc_is_kernel(kernel))
            continue;
        g_autoptr(wc_reach) reach = wc_reach_from(n->graph, &kernel, 1);
        bool is_in_step = false;
        WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
            is_in_step |= LLVMIsAFunction(global) && has_any(global, wc_needs_lockstep);
        WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
            if (is_in_step && LLVMIsAFunction(global) && has_any(global, takes_position) &&
                g_hash_table_add(n->takes_part, global))
                g_ptr_array_add(found, global);
    }
    WC_EACH_ITEM(LLVMValueRef, function, found)
        WC_EACH_USE(use, function) {
            LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
            if (user && g_hash_table_add(n->takes_part, wc_function_of(user)))
                g_ptr_array_add(found, wc_function_of(user));
        }
}

void wc_converge_lanes(LLVMModuleRef module)
{
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(GHashTable) takes_part = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const struct numbering n = {graph, takes_part, counts,
                                LLVMGetNamedMetadataNumOperands(module, WC_CPU_EXTENSION)};
    find_participants(&n, module);
    WC_EACH_FUNCTION(function, module)
        if (g_hash_table_contains(takes_part, function))
            number_function(&n, function);
}
