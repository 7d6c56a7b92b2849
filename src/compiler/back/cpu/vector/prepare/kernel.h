/* A kernel on its way through the fast tier, and the steps that are the same for every variant.
 * They work on scalar code, in which WC_LANE() tells the threads of one call apart. */
#ifndef WC_COMPILER_CPU_VECTOR_KERNEL_H
#define WC_COMPILER_CPU_VECTOR_KERNEL_H

#include "compiler/back/cpu/cpu.h"
#include "devicelib/cpu/region.h"

#define WC_LANE "warpc.cpu.lane"
/* (value, stride) returns the value, which probably grows by the stride from lane to lane. */
#define WC_EXPECT_STRIDE "warpc.cpu.expect.stride"

struct wc_vector_kernel {
    const struct wc_cpu_plan *plan;
    const struct wc_kernel *kernel;
    unsigned index;
    LLVMValueRef function; /* the entry, and later a function with a region's parameters */
    bool uses_warps;       /* so each call must run one whole warp */
    bool is_flat;          /* it asks for no id but x */
    bool is_linear;        /* see WC_SWEEP_LINEAR */
    bool is_mergeable;     /* see WC_CPU_MERGEABLE */
    bool is_all_live;      /* see WC_SWEEP_ALL_LIVE */
    bool has_narrow_rows;  /* its blocks are probably 8 threads wide */
    unsigned group_lanes;
    uint64_t thread_bytes; /* of state for each thread */
    unsigned state_alignment;
    uint64_t shared_state_bytes; /* see WC_REGION_SHARED_IN */
    /* Scalar functions that return the number of the next region, or 0. None if the kernel is left
     * to the reference tier. */
    GPtrArray *regions;
};

/* A function with a region's parameters, and no body yet. */
LLVMValueRef wc_add_region(LLVMModuleRef module, LLVMTypeRef result);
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
/* Says, under --remarks, why the kernel is left to the reference tier. Returns false. */
bool wc_refuse(const struct wc_vector_kernel *kernel, LLVMValueRef where, const char *reason);

/* flatten.c: inlines and optimises. Sets `function` to NULL for a kernel that is refused. */
void wc_flatten_kernels(const struct wc_cpu_plan *plan, GPtrArray *kernels);
/* scalarise.c: block copies become loads and stores, and casts of vectors become shifts. */
void wc_expand_block_copies(LLVMValueRef function);
void wc_expand_vector_casts(LLVMValueRef function);
/* thread_ids.c: recognises the usual sum for a global id. */
void wc_recognise_global_ids(LLVMValueRef function);
/* thread_ids.c: gives the kernel a region's parameters, from which it computes its ids. */
void wc_lower_thread_ids(struct wc_vector_kernel *kernel);
/* thread_ids.c: a wc_shared_placer for such functions. */
LLVMValueRef wc_build_shared_address(LLVMBuilderRef builder, LLVMValueRef variable, void *plan);
/* private_arrays.c: moves local arrays into the state. */
void wc_lay_out_private_arrays(struct wc_vector_kernel *kernel, LLVMValueRef function);
/* widths.c: whether it fills a tile whose rows have 8 to 15 elements. */
bool wc_has_narrow_rows(LLVMValueRef function);
/* prefetches.c */
void wc_add_prefetches(const struct wc_vector_kernel *kernel);
/* regions.c: splits the kernel at its barriers. */
bool wc_split_regions(struct wc_vector_kernel *kernel);
/* memory_kinds.c: replaces the alias information, which held only within a thread. */
void wc_tag_memory_kinds(LLVMValueRef region);
/* memory_kinds.c: false if unknown. */
bool wc_is_device_memory(LLVMValueRef region, LLVMValueRef pointer);
/* split_loops.c: `capacity` is how many sums a loop can keep in registers. Returns whether it
 * changed the region. */
bool wc_split_crowded_loops(LLVMValueRef region, unsigned capacity);
/* hoist_addresses.c */
void wc_hoist_addresses(LLVMValueRef region);
/* spins.c: an access with which a loop may wait for another thread, or NULL. */
LLVMValueRef wc_find_spin(LLVMValueRef region);

#endif
