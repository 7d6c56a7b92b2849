/* Finds where lanes that run in step may reach a meeting without others that it must wait for. That
 * matters only if those have work to do first: a meeting of their own, or an access that the
 * meeting orders. The answer holds whichever side of a branch the back end runs first. */
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/lane_masks.h"

enum work {
    MEETS = 1 << 0,
    ACCESSES = 1 << 1,
    HAS_BARRIER = 1 << 2,
    BEFORE_BARRIER_MEETS = 1 << 3, /* in a warp operation */
};

/* An access that another thread could see, or that could see another's. */
static bool is_shared_access(const struct wc_lockstep *lockstep, LLVMValueRef instruction)
{
    LLVMValueRef pointer = wc_accessed_pointer(instruction);
    if (!pointer)
        return LLVMIsACallInst(instruction) && !wc_op_of(instruction) &&
               wc_has_effects(instruction);
    LLVMValueRef object = wc_base_object(pointer);
    return !wc_is_invariant(instruction) && !LLVMIsAAllocaInst(object) &&
           !(lockstep->parameters_are_private && LLVMIsAArgument(object));
}

static unsigned work_in(const struct wc_lockstep *lockstep, const struct wc_node *node)
{
    unsigned work = 0;
    WC_EACH_IN_BLOCK(instruction, node->block) {
        if (wc_op_of(instruction) == WC_OP_BARRIER && !(work & HAS_BARRIER))
            work |= HAS_BARRIER | (work & MEETS ? BEFORE_BARRIER_MEETS : 0);
        work |= wc_is_meeting(instruction)                ? MEETS
                : is_shared_access(lockstep, instruction) ? ACCESSES
                                                          : 0;
    }
    return work;
}

/* Marks all that the marked nodes lead to. If `work` is given, a barrier ends the way. */
static void mark_successors(const wc_flow *flow, const unsigned *work, bool *marks)
{
    g_autoptr(GPtrArray) marked = g_ptr_array_new();
    WC_EACH_ITEM(struct wc_node *, node, flow->nodes)
        if (marks[node->index])
            g_ptr_array_add(marked, node);
    WC_EACH_ITEM(struct wc_node *, node, marked) {
        if (work && work[node->index] & HAS_BARRIER)
            continue;
        for (size_t i = 0; i < 2 && node->successors[i]; i++)
            if (!marks[node->successors[i]->index]) {
                marks[node->successors[i]->index] = true;
                g_ptr_array_add(marked, node->successors[i]);
            }
    }
}

/* The nodes that come before `own` in any order: those with a forward path to it, and the whole of
 * each loop on such a path. */
static bool *find_ways_to(const GPtrArray *nodes, const struct wc_node *own)
{
    bool *leads_here = g_new0(bool, nodes->len);
    leads_here[own->index] = true;
    for (unsigned i = own->index; i--;) {
        const struct wc_node *node = nodes->pdata[i];
        for (size_t j = 0; j < 2 && node->successors[j]; j++)
            leads_here[i] |= leads_here[node->successors[j]->index];
    }
    WC_EACH_ITEM(struct wc_node *, node, nodes)
        for (const struct wc_node *loop = node->loop; loop; loop = loop->outer)
            leads_here[node->index] |= leads_here[loop->index] && !wc_in_loop(own, loop);
    return leads_here;
}

/* The nodes that other lanes may yet run while some are at `own`: what follows where they wait, and
 * the sides of branches that this order runs earlier but another might not. */
static bool *find_elsewhere(const wc_shapes *shapes, const struct wc_node *own,
                            const unsigned *work)
{
    const GPtrArray *nodes = shapes->flow->nodes;
    bool *elsewhere = g_new0(bool, nodes->len);
    for (unsigned i = 0; i < nodes->len; i++)
        elsewhere[i] = wc_waits_at(shapes, own, i);
    mark_successors(shapes->flow, work, elsewhere);

    g_autofree bool *leads_here = find_ways_to(nodes, own);
    for (unsigned i = 0; i < own->index; i++)
        for (unsigned j = i + 1; !leads_here[i] && j <= own->index; j++)
            elsewhere[i] |= leads_here[j] && wc_waits_at(shapes, nodes->pdata[i], j);
    return elsewhere;
}

/* A branch on what a group has voted does not part the group, so each width has its own shapes. */
struct search {
    LLVMValueRef function;
    const struct wc_lockstep *lockstep;
    GHashTable *shapes; /* by width */
    unsigned *work;     /* by node */
};

static const wc_shapes *shapes_within(const struct search *s, unsigned width)
{
    if (!g_hash_table_contains(s->shapes, GUINT_TO_POINTER(width)))
        g_hash_table_insert(s->shapes, GUINT_TO_POINTER(width),
                            wc_shapes_new(s->function, s->lockstep->shape_of,
                                          (struct wc_shape_options){.lanes = width}));
    return g_hash_table_lookup(s->shapes, GUINT_TO_POINTER(width));
}

static unsigned width_of(const struct search *s, LLVMValueRef meeting)
{
    int64_t width;
    return wc_is_int(wc_meeting_width(s->lockstep, meeting), &width) && width > 0 &&
                   width < s->lockstep->lanes
               ? width
               : s->lockstep->lanes;
}

static bool may_be_split(const struct search *s, const struct wc_node *node)
{
    unsigned width = 1, awaited = MEETS, pending = 0;
    WC_EACH_IN_BLOCK(meeting, node->block)
        if (wc_is_meeting(meeting)) {
            width = MAX(width, width_of(s, meeting));
            /* PTX's barrier for some of a warp's lanes is a vote whose result is not used. */
            awaited |= LLVMGetFirstUse(meeting) ? 0 : ACCESSES;
        }
    const wc_shapes *shapes = shapes_within(s, width);
    /* A lane that goes on to a barrier stays there until this warp operation is over, so it cannot
     * be one of its members. That is the usual case of work that only a block's first warp does. */
    const bool barriers_stop = !(s->work[node->index] & HAS_BARRIER);
    g_autofree bool *elsewhere = find_elsewhere(shapes, wc_node_of(shapes->flow, node->block),
                                                barriers_stop ? s->work : NULL);
    for (unsigned i = 0; i < shapes->flow->nodes->len; i++) {
        const bool stops = barriers_stop && s->work[i] & HAS_BARRIER;
        if (elsewhere[i] && (!stops || s->work[i] & BEFORE_BARRIER_MEETS))
            pending |= s->work[i];
    }
    return pending & awaited;
}

GHashTable *wc_find_split_meetings(LLVMValueRef function, const struct wc_lockstep *lockstep)
{
    g_autoptr(GHashTable) by_width =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)wc_shapes_free);
    struct search s = {function, lockstep, by_width, NULL};
    const wc_shapes *shapes = shapes_within(&s, lockstep->lanes);
    const GPtrArray *nodes = shapes->flow->nodes;
    g_autofree unsigned *work = s.work = g_new(unsigned, nodes->len);
    WC_EACH_ITEM(struct wc_node *, node, nodes)
        work[node->index] = work_in(lockstep, node);

    /* Lanes that are held back at one meeting are missing at those that the others go on to. */
    g_autofree bool *is_split = g_new0(bool, nodes->len);
    WC_EACH_ITEM(struct wc_node *, node, nodes) {
        if (!(work[node->index] & MEETS) || wc_first_waiting(shapes, node) == UINT_MAX ||
            !may_be_split(&s, node))
            continue;
        g_autofree bool *elsewhere = find_elsewhere(shapes, node, NULL);
        for (unsigned i = 0; i < nodes->len; i++)
            is_split[i] |= elsewhere[i] || i == node->index;
    }

    /* Lanes that have yielded may be missing anywhere past the entry. */
    bool yields = false;
    WC_EACH_INSTRUCTION(instruction, function)
        yields |= wc_is_yield(instruction);

    GHashTable *meetings = g_hash_table_new(NULL, NULL);
    WC_EACH_ITEM(struct wc_node *, node, nodes)
        WC_EACH_IN_BLOCK(instruction, node->block)
            if (((yields && node->index) || is_split[node->index]) && wc_is_meeting(instruction))
                g_hash_table_add(meetings, instruction);
    return meetings;
}
