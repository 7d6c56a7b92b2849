/* Arithmetic on sets of lanes that run in step. A set is an integer with a bit for each lane. */
#ifndef WC_COMPILER_PASSES_LANE_MASKS_H
#define WC_COMPILER_PASSES_LANE_MASKS_H

#include "compiler/passes/regroup_lanes.h"

/* The running lanes in which the condition holds. */
LLVMValueRef wc_build_votes(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                            LLVMValueRef condition);
/* The lanes that a meeting waits for, unless they have returned. */
LLVMValueRef wc_build_members(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                              LLVMValueRef meeting);
/* The size of the aligned groups of lanes that it stays within, as an i32. */
LLVMValueRef wc_meeting_width(const struct wc_lockstep *lockstep, LLVMValueRef meeting);
bool wc_have_same_members(LLVMValueRef a, LLVMValueRef b);
/* Whether any running lane expects one that is not running. All lanes get the same answer. */
LLVMValueRef wc_build_any_missing(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                                  LLVMValueRef expected);
/* Whether all `members`, which are running, have this lane's `operation` and `members`. */
LLVMValueRef wc_build_is_complete(LLVMBuilderRef builder, const struct wc_lockstep *lockstep,
                                  LLVMValueRef operation, LLVMValueRef members);

/* A meeting of all the lanes that run in step, even if they are several warps. */
void wc_build_gathering(LLVMBuilderRef builder, const struct wc_lockstep *lockstep);

/* A yield is a vote among no lanes. It lets the warp's other lanes run, but waits for none. */
void wc_build_yield(LLVMBuilderRef builder);
bool wc_is_yield(LLVMValueRef instruction);

/* Once each meeting has its lanes, those that name them become plain shuffles and ballots. */
void wc_drop_lane_masks(LLVMValueRef function, const struct wc_lockstep *lockstep);

#endif
