#include "compiler/ir/graph.h"

#include "compiler/ir/vocabulary.h"

struct node {
    GArray *references; /* struct wc_reference: the first to each global */
    bool calls_indirectly;
    enum { UNSEEN, OPEN, CLOSED } search;
    bool closes_cycle;
};

struct wc_graph {
    GHashTable *nodes; /* made on demand */
    GPtrArray *address_taken;
};

static void free_node(void *data)
{
    struct node *node = data;
    g_array_unref(node->references);
    g_free(node);
}

wc_graph *wc_graph_new(LLVMModuleRef module)
{
    wc_graph *graph = g_new(wc_graph, 1);
    graph->nodes = g_hash_table_new_full(NULL, NULL, NULL, free_node);
    graph->address_taken = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module)
        if (wc_is_address_taken(function))
            g_ptr_array_add(graph->address_taken, function);
    return graph;
}

void wc_graph_free(wc_graph *graph)
{
    g_hash_table_unref(graph->nodes);
    g_ptr_array_unref(graph->address_taken);
    g_free(graph);
}

static void add_references(struct node *node, GHashTable *seen, struct wc_reference reference)
{
    LLVMValueRef value = reference.to;
    if (!LLVMIsAConstant(value) || LLVMIsAConstantInt(value) || !g_hash_table_add(seen, value))
        return;
    if (LLVMIsAGlobalValue(value)) {
        g_array_append_val(node->references, reference);
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        reference.to = LLVMGetOperand(value, i);
        add_references(node, seen, reference);
    }
}

static void scan_function(wc_graph *graph, struct node *node, GHashTable *seen,
                          LLVMValueRef function)
{
    LLVMValueRef indirect_call = NULL;
    WC_EACH_INSTRUCTION(instruction, function) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            add_references(
                node, seen,
                (struct wc_reference){function, LLVMGetOperand(instruction, i), instruction});
        if (LLVMIsACallInst(instruction) && !wc_callee(instruction) &&
            !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
            indirect_call = instruction;
    }
    node->calls_indirectly = indirect_call;
    if (indirect_call)
        WC_EACH_ITEM(LLVMValueRef, callee, graph->address_taken)
            add_references(node, seen, (struct wc_reference){function, callee, indirect_call});
}

static struct node *node_of(wc_graph *graph, LLVMValueRef global)
{
    struct node *node = g_hash_table_lookup(graph->nodes, global);
    if (node)
        return node;
    node = g_new0(struct node, 1);
    node->references = g_array_new(false, false, sizeof(struct wc_reference));
    g_hash_table_insert(graph->nodes, global, node);

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (LLVMIsAFunction(global))
        scan_function(graph, node, seen, global);
    else if (!LLVMIsDeclaration(global))
        add_references(node, seen, (struct wc_reference){global, LLVMGetOperand(global, 0), NULL});
    return node;
}

static void search_cycles(wc_graph *graph, struct node *node)
{
    node->closes_cycle |= node->search == OPEN;
    if (node->search != UNSEEN)
        return;
    node->search = OPEN;
    for (guint i = 0; i < node->references->len; i++)
        search_cycles(graph,
                      node_of(graph, g_array_index(node->references, struct wc_reference, i).to));
    node->search = CLOSED;
}

bool wc_closes_cycle(wc_graph *graph, LLVMValueRef global)
{
    struct node *node = node_of(graph, global);
    search_cycles(graph, node);
    return node->closes_cycle;
}

static void visit(wc_reach *reach, LLVMValueRef global, struct wc_reference *how)
{
    if (wc_reaches(reach, global))
        return;
    g_hash_table_insert(reach->how, global, how);
    g_ptr_array_add(reach->globals, global);
}

wc_reach *wc_reach_from(wc_graph *graph, LLVMValueRef *roots, size_t count)
{
    wc_reach *reach = g_new0(wc_reach, 1);
    reach->globals = g_ptr_array_new();
    reach->how = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++)
        visit(reach, roots[i], NULL);
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals) {
        struct node *node = node_of(graph, global);
        reach->calls_indirectly |= node->calls_indirectly;
        for (guint i = 0; i < node->references->len; i++) {
            struct wc_reference *how = &g_array_index(node->references, struct wc_reference, i);
            visit(reach, how->to, how);
        }
    }
    return reach;
}

void wc_reach_free(wc_reach *reach)
{
    g_ptr_array_unref(reach->globals);
    g_hash_table_unref(reach->how);
    g_free(reach);
}

bool wc_reaches(const wc_reach *reach, LLVMValueRef global)
{
    return g_hash_table_contains(reach->how, global);
}

unsigned wc_reached_traits(const wc_reach *reach)
{
    unsigned traits = 0;
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
        if (LLVMIsAFunction(global))
            traits |= wc_op_traits(wc_op_of(global));
    return traits;
}

bool wc_calls_one_of(LLVMValueRef instruction, GHashTable *functions)
{
    return LLVMIsACallInst(instruction) && !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
           g_hash_table_contains(functions, wc_callee(instruction));
}

GHashTable *wc_find_callers(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef instruction))
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new(), indirect = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (is_wanted(instruction))
                g_ptr_array_add(reached, instruction);
            else if (LLVMIsACallInst(instruction) && !wc_callee(instruction) &&
                     !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
                g_ptr_array_add(indirect, instruction);
    WC_EACH_ITEM(LLVMValueRef, instruction, reached) {
        LLVMValueRef function = wc_function_of(instruction);
        if (!g_hash_table_add(found, function))
            continue;
        WC_EACH_USE(use, function)
            if (wc_callee(LLVMGetUser(use)) == function)
                g_ptr_array_add(reached, LLVMGetUser(use));
        if (wc_is_address_taken(function) && g_hash_table_add(found, NULL))
            g_ptr_array_extend(reached, indirect, NULL, NULL);
    }
    return found;
}
