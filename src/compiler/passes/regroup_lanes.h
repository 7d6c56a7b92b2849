/* For back ends that run a warp's lanes in step, one side of a branch after the other.
 *
 * A barrier or warp operation, a *meeting*, waits for its lanes wherever they are: on another side
 * of a branch, or on another trip of a loop. Lanes that run in step meet only those that happen to
 * be with them, so where that may not be all, the code must hold lanes back until the rest come. */
#ifndef WC_COMPILER_PASSES_REGROUP_LANES_H
#define WC_COMPILER_PASSES_REGROUP_LANES_H

#include "compiler/ir/divergence.h"

struct wc_lockstep {
    unsigned lanes; /* that run in step */
    /* Of one warp. If these are fewer, a mask or a warp barrier is about the caller's own warp. */
    unsigned warp_lanes;
    bool remarks;
    bool parameters_are_private; /* they point to what no other thread sees */
    wc_shape_rule *shape_of;
    LLVMValueRef (*build_lane)(LLVMBuilderRef builder);
    /* Ends the launch, since lanes wait for each other in different operations. */
    void (*build_deadlock)(LLVMBuilderRef builder);
    /* If set, it is shown each call that carries out one of the program's meetings. */
    void (*note_meeting)(const struct wc_lockstep *lockstep, LLVMValueRef call);
};

/* split_meetings.c: the meetings at which some lanes may be missing, in a function with the form of
 * wc_prepare_flow(). The caller frees the set. */
GHashTable *wc_find_split_meetings(LLVMValueRef function, const struct wc_lockstep *lockstep);

/* Makes each meeting wait for its lanes, and leaves no operation that names them by a mask. Returns
 * whether that took a second copy of the code, which has local variables. */
bool wc_regroup_lanes(LLVMValueRef function, const struct wc_lockstep *lockstep);

#endif
