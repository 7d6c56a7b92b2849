/* Which functions and variables refer to which. A graph describes the module as it was when the
 * graph was made. */
#ifndef WC_COMPILER_IR_GRAPH_H
#define WC_COMPILER_IR_GRAPH_H

#include "compiler/ir/llvm.h"

typedef struct wc_graph wc_graph;

struct wc_reference {
    LLVMValueRef from, to;
    LLVMValueRef instruction; /* NULL in a variable's value */
};

/* What some roots refer to, directly or not. An indirect call may reach any function whose address
 * is taken. */
typedef struct wc_reach {
    GPtrArray *globals; /* the roots first, then the nearest first */
    GHashTable *how;    /* global -> the struct wc_reference that reached it; NULL for a root */
    bool calls_indirectly;
} wc_reach;

wc_graph *wc_graph_new(LLVMModuleRef module);
void wc_graph_free(wc_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_graph, wc_graph_free)

/* Every cycle of references holds at least one function or variable for which this is true. */
bool wc_closes_cycle(wc_graph *graph, LLVMValueRef global);

/* The result borrows from the graph. */
wc_reach *wc_reach_from(wc_graph *graph, LLVMValueRef *roots, size_t count);
void wc_reach_free(wc_reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_reach, wc_reach_free)

bool wc_reaches(const wc_reach *reach, LLVMValueRef global);
/* The union of the wc_op_trait of all operations reached. */
unsigned wc_reached_traits(const wc_reach *reach);

/* The functions that hold such an instruction or may call one that does. NULL is in the set if an
 * indirect call may reach one. The caller frees it. */
GHashTable *wc_find_callers(LLVMModuleRef module, bool (*is_wanted)(LLVMValueRef instruction));
bool wc_calls_one_of(LLVMValueRef instruction, GHashTable *functions);

#endif
