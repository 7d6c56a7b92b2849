/* What regions.c, which splits a kernel at its barriers, asks of carried.c. */
#ifndef WC_COMPILER_CPU_VECTOR_CARRIED_H
#define WC_COMPILER_CPU_VECTOR_CARRIED_H

#include "compiler/back/cpu/vector/prepare/kernel.h"

/* Memory for values of which no two are live at one barrier. A phi shares it with its inputs where
 * it can, so that a sum which a region does not touch stays where it is. */
struct wc_slot {
    struct wc_slot *merged_into;
    GHashTable *barriers;
    bool is_shared, is_placed;
    uint64_t offset;
};

struct wc_carried {
    LLVMValueRef value;
    struct wc_slot *slot; /* NULL if it is computed again */
    bool has_stride;
    int64_t stride;
    LLVMValueRef variable; /* in the region being built */
};

struct wc_barrier {
    unsigned number;
    LLVMBasicBlockRef next; /* its only predecessor is the block that ends in the barrier */
    GPtrArray *live;        /* struct wc_carried */
};

struct wc_splitter {
    struct wc_vector_kernel *kernel;
    GPtrArray *barriers;        /* the first stands for the kernel's start */
    GHashTable *barrier_before; /* block -> struct wc_barrier */
    GPtrArray *all_carried, *slots;
    GHashTable *carried; /* value -> struct wc_carried */
    GHashTable *costs;
};

/* Fills in what is live at each barrier, and where it is kept. */
void wc_plan_storage(struct wc_splitter *s);
/* In the builder's region. `side` is the parameter to use if the whole block shares the slot. */
LLVMValueRef wc_build_slot_address(struct wc_splitter *s, LLVMBuilderRef builder,
                                   const struct wc_carried *carried, enum wc_region_parameter side);
void wc_free_slot(void *data);

#endif
