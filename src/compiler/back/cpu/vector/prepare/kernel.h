/* A kernel on its way through the fast tier, and the passes that work on its scalar code. What they
 * know of a kernel is recorded on its function, so each runs alone on textual IR. */
#ifndef WC_COMPILER_CPU_VECTOR_KERNEL_H
#define WC_COMPILER_CPU_VECTOR_KERNEL_H

#include "compiler/back/cpu/cpu.h"
#include "compiler/back/cpu/vector/analyse/analyse.h"

#define WC_COMBINE "instcombine<no-verify-fixpoint>"

/* Each is a member below, and the metadata "warpc.NAME". */
#define WC_KERNEL_FACTS(X)                                                   \
    X(bool, uses_warps)         /* so each call must run one whole warp */   \
    X(bool, is_flat)            /* it asks for no id but x */                \
    X(bool, is_linear)          /* see WC_SWEEP_LINEAR */                    \
    X(bool, is_mergeable)       /* see WC_CPU_MERGEABLE */                   \
    X(bool, is_all_live)        /* see WC_SWEEP_ALL_LIVE */                  \
    X(bool, has_narrow_rows)    /* its blocks are probably 8 threads wide */ \
    X(bool, may_part)           /* see WC_SWEEP_MAY_PART */                  \
    X(uint64_t, awaited_offset) /* of that note in the state */              \
    X(unsigned, group_lanes)                                                 \
    X(uint64_t, thread_bytes) /* of state for each thread */                 \
    X(unsigned, state_alignment)                                             \
    X(uint64_t, shared_state_bytes) /* see WC_REGION_SHARED_IN */            \
    X(unsigned, region_count)

struct wc_vector_kernel {
    const struct wc_compilation *compilation;
    const struct wc_kernel *kernel;
    /* The entry, then a function with a region's parameters, and once that is split a declaration.
     * NULL if the kernel is left to the reference tier. */
    LLVMValueRef function;
#define X(type, name) type name;
    WC_KERNEL_FACTS(X)
#undef X
};

struct wc_vector_kernel wc_read_vector_kernel(const struct wc_compilation *compilation,
                                              const struct wc_kernel *kernel);
/* Runs a step on each kernel that is not refused, and records what it finds. */
wc_status wc_change_kernels(const struct wc_compilation *compilation,
                            void (*step)(struct wc_vector_kernel *kernel));
/* Leaves the kernel to the reference tier, and says why under --remarks. */
void wc_refuse(struct wc_vector_kernel *kernel, LLVMValueRef where, const char *reason);

/* A region is a scalar function that returns the number of the next region, or 0. */
LLVMValueRef wc_add_region(struct wc_vector_kernel *kernel);
LLVMValueRef wc_region_of(const struct wc_vector_kernel *kernel, unsigned number);
bool wc_is_region(LLVMValueRef function);
/* A function with a region's parameters, and as yet no name or body. */
LLVMValueRef wc_add_region_function(LLVMModuleRef module, LLVMTypeRef result);

/* Reserves state in each thread, and returns its offset in a group. */
uint64_t wc_reserve_state(struct wc_vector_kernel *kernel, uint64_t size_bytes, unsigned alignment);
/* The address of this thread's part of it, if the parts lie `size_bytes` apart. */
LLVMValueRef wc_build_state_address(LLVMBuilderRef builder, uint64_t offset, uint64_t size_bytes);
LLVMValueRef wc_build_lane(LLVMBuilderRef builder);
/* For an integer or a pointer. */
LLVMValueRef wc_build_expected_stride(LLVMBuilderRef builder, LLVMValueRef value, int64_t stride);
/* For an access to state that lies across the lanes: an idle lane's part may be read, and put back.
 */
void wc_mark_interleaved(LLVMValueRef access);
bool wc_is_interleaved(LLVMValueRef access);
/* private_arrays.c: moves the local arrays of the kernel's function, or of a region, to the state.
 */
void wc_move_arrays_to_state(struct wc_vector_kernel *kernel, LLVMValueRef function);

/* The passes. fast_tier.c has their order. */
wc_compilation_pass wc_flatten_kernels;
wc_function_pass wc_drop_hints;
wc_function_pass wc_expand_block_copies, wc_expand_vector_casts; /* scalarise.c */
wc_function_pass wc_recognise_global_ids;                        /* thread_ids.c */
wc_compilation_pass wc_lower_thread_ids, wc_lay_out_private_arrays, wc_add_prefetches;
wc_compilation_pass wc_split_regions;
wc_compilation_pass wc_refuse_spins, wc_regroup_warps; /* in_step.c */
wc_compilation_pass wc_split_crowded_loops;
wc_function_pass wc_hoist_addresses, wc_tag_memory_kinds;

#endif
