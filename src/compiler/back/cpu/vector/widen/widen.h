/* Turns a scalar region into one that runs several lanes at once. widen.c does the control flow,
 * and the other files one kind of instruction each. */
#ifndef WC_COMPILER_CPU_VECTOR_WIDEN_H
#define WC_COMPILER_CPU_VECTOR_WIDEN_H

#include "compiler/back/cpu/vector/prepare/kernel.h"
#include "compiler/ir/vectors.h"

/* What stands for a scalar value. A uniform one has only `scalar`, and a varying one only `vector`.
 * A strided one has its base in `scalar`, and needs no vector if its guard is the constant true.
 * A struct or vector of the user's becomes a struct or array of vectors. */
struct wc_wide {
    LLVMValueRef scalar, guard, vector;
};

struct wc_widener {
    const wc_shapes *shapes;
    const struct wc_cpu_traits *traits;
    unsigned lanes;
    bool remarks;
    LLVMBuilderRef builder;
    GHashTable *values;        /* struct wc_wide */
    GHashTable *checked;       /* guards that are known to hold in this block */
    LLVMValueRef mask;         /* the running lanes; never empty */
    bool is_full;              /* it is known to have them all */
    LLVMBasicBlockRef retreat; /* NULL where the region may not */
};

/* The result has the type wc_region_function, and takes only full masks if shapes->options.is_full.
 */
LLVMValueRef wc_widen(const wc_shapes *shapes, const struct wc_cpu_traits *traits, bool remarks);

/* sweeps.c */
wc_compilation_pass wc_widen_regions;

/* values.c */

LLVMTypeRef wc_wide_type(const struct wc_widener *w, LLVMTypeRef type);
/* Of a struct, or of an array or vector of the user's; 0 for a scalar. */
unsigned wc_part_count(LLVMTypeRef type);
LLVMTypeRef wc_part_type(LLVMTypeRef type, unsigned part);
struct wc_wide wc_wide_of(const struct wc_widener *w, LLVMValueRef value);
void wc_set_wide(struct wc_widener *w, LLVMValueRef value, struct wc_wide wide);
LLVMValueRef wc_scalar_of(const struct wc_widener *w, LLVMValueRef value);
LLVMValueRef wc_vector_of(const struct wc_widener *w, LLVMValueRef value);
/* The scalar if the value is uniform, else the vector. */
LLVMValueRef wc_narrowest_of(const struct wc_widener *w, LLVMValueRef value);
LLVMValueRef wc_build_strided(const struct wc_widener *w, LLVMValueRef base, int64_t stride);
/* Works part by part. `condition` is a mask or a scalar. */
LLVMValueRef wc_build_blend(const struct wc_widener *w, LLVMValueRef condition, LLVMValueRef a,
                            LLVMValueRef b);
/* A copy of the instruction, with these operands. */
LLVMValueRef wc_build_copy(const struct wc_widener *w, LLVMValueRef instruction,
                           const LLVMValueRef *operands);
/* The same, with the scalars of its own. */
LLVMValueRef wc_build_scalar_copy(const struct wc_widener *w, LLVMValueRef instruction);

/* `a && b`, on conditions or masks: where a is false, b may be poison. */
LLVMValueRef wc_build_both(const struct wc_widener *w, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef wc_build_mask_bits(const struct wc_widener *w, LLVMValueRef mask);
LLVMValueRef wc_build_is_full(const struct wc_widener *w);
LLVMValueRef wc_build_any(const struct wc_widener *w, LLVMValueRef mask);
/* Whether the condition holds in all running lanes. */
LLVMValueRef wc_build_all(const struct wc_widener *w, LLVMValueRef condition);
LLVMBasicBlockRef wc_new_block(const struct wc_widener *w, const char *name);
/* Goes on in a new block if the condition, which is likely, holds. */
void wc_build_expectation(const struct wc_widener *w, LLVMValueRef condition,
                          LLVMBasicBlockRef otherwise);
void wc_remark(const struct wc_widener *w, LLVMValueRef instruction, const char *text);

/* bases.c: the base and guard of a strided instruction, whose vector is given. */
struct wc_wide wc_build_base(const struct wc_widener *w, LLVMValueRef instruction,
                             LLVMValueRef vector);

/* Whether the lanes of a strided value go from the first to the last without wrapping. */
LLVMValueRef wc_build_no_wrap(const struct wc_widener *w, LLVMValueRef value, bool is_signed);
LLVMValueRef wc_build_last(const struct wc_widener *w, LLVMValueRef value);

/* bounds.c: for a full vector. Each gives a scalar that may be false though its claim holds. */

/* The condition has this truth in all lanes. */
LLVMValueRef wc_build_agreement(const struct wc_widener *w, LLVMValueRef condition, bool truth);
/* The same, and in all later threads of the row too; NULL if that can never be told. */
LLVMValueRef wc_build_lasting_agreement(const struct wc_widener *w, LLVMValueRef condition,
                                        bool truth);

/* Each of these builds an instruction that is not uniform, and returns its vector, if any. */

/* lanes.c: any instruction, in a loop over the running lanes. */
LLVMValueRef wc_build_each_lane(const struct wc_widener *w, LLVMValueRef instruction);
/* lanes.c: the same with no loop, for an instruction whose result is unused, when all lanes run. */
void wc_build_all_lanes(const struct wc_widener *w, LLVMValueRef instruction);
/* arithmetic.c: NULL if it has no vector form. */
LLVMValueRef wc_widen_arithmetic(const struct wc_widener *w, LLVMValueRef instruction);
/* memory.c */
struct wc_wide wc_widen_access(const struct wc_widener *w, LLVMValueRef access);
void wc_widen_prefetch(const struct wc_widener *w, LLVMValueRef call);
/* atomics.c */
LLVMValueRef wc_widen_atomic(const struct wc_widener *w, LLVMValueRef atomic);
/* warp.c */
LLVMValueRef wc_widen_shuffle(const struct wc_widener *w, LLVMValueRef call);
struct wc_wide wc_widen_ballot(const struct wc_widener *w, LLVMValueRef call);

/* atomics.c: makes plain the atomics that only one thread of the host sees. */
void wc_unlock_block_atomics(LLVMValueRef function);

#endif
