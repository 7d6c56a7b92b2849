/* How each value differs from lane to lane, and where lanes may be while a block runs.
 *
 * Lanes that part wait at the blocks that they branch to, and the warp always runs the earliest
 * block at which any wait. A block's `waiting` set has those that may be waited at meanwhile. From
 * it follow the masks that are needed, the blocks to go on to, and the phis that mix lanes. */
#ifndef WC_COMPILER_IR_DIVERGENCE_H
#define WC_COMPILER_IR_DIVERGENCE_H

#include "compiler/ir/flow.h"
#include "compiler/ir/idioms.h"

struct wc_shape {
    enum {
        WC_UNIFORM, /* the same in all running lanes */
        WC_STRIDED, /* an integer or pointer that is expected to grow by `stride` */
        WC_VARYING
    } kind;
    int64_t stride; /* in bytes for a pointer; 0 unless strided */
};

struct wc_shape_options {
    unsigned lanes;
    bool is_full; /* all lanes enter */
    /* Until its first side effect the region may give up, so a bounds check can count as uniform.
     */
    bool may_retreat;
    bool reports_idling; /* the code says when its lanes have done nothing */
};

struct wc_schedule {
    uint64_t *waiting; /* a bit for each node, then one for lanes that have left the function */
    enum { WC_BRANCH_UNIFORM, WC_BRANCH_UNIFORM_OR_RETREAT, WC_BRANCH_DIVERGENT } branch;
    bool mixes_lanes;     /* lanes may arrive by several edges, or at several times */
    bool may_be_empty;    /* the warp may get here to find that no lane waits */
    bool follows_effects; /* a side effect may have happened before it */
};

typedef struct wc_shapes wc_shapes;
/* The shape of a parameter, or of an instruction other than a phi, given those of its operands. */
typedef struct wc_shape wc_shape_rule(const wc_shapes *shapes, LLVMValueRef value);

struct wc_shapes {
    wc_shape_rule *rule;
    struct wc_shape_options options;
    LLVMValueRef function;
    wc_flow *flow;
    struct wc_schedule *schedules; /* by node */
    GHashTable *by_value;
};

/* The function must have the form of wc_prepare_flow(), and stay unchanged. */
wc_shapes *wc_shapes_new(LLVMValueRef function, wc_shape_rule *rule,
                         struct wc_shape_options options);
void wc_shapes_free(wc_shapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_shapes, wc_shapes_free)

struct wc_shape wc_shape_of(const wc_shapes *shapes, LLVMValueRef value);
bool wc_is_uniform(const wc_shapes *shapes, LLVMValueRef value);
/* For rules: whether an instruction gives all lanes the same because its operands do, or because it
 * asks them all. */
bool wc_keeps_uniformity(const wc_shapes *shapes, LLVMValueRef instruction);
bool wc_is_uniform_vote(const wc_shapes *shapes, LLVMValueRef instruction);
bool wc_has_effects(LLVMValueRef instruction);
bool wc_is_prefetch(LLVMValueRef instruction);

/* Whether lanes may wait at the node with this index while `node` runs. */
bool wc_waits_at(const wc_shapes *shapes, const struct wc_node *node, unsigned index);
/* The first such index, or UINT_MAX if all lanes are at `node`. */
unsigned wc_first_waiting(const wc_shapes *shapes, const struct wc_node *node);

#endif
