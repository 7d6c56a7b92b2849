/* Questions about scalar code in which WC_LANE() tells the threads of one call apart. None of them
 * changes the code. */
#ifndef WC_COMPILER_CPU_VECTOR_ANALYSE_H
#define WC_COMPILER_CPU_VECTOR_ANALYSE_H

#include "compiler/ir/divergence.h"
#include "devicelib/cpu/region.h"

#include <warpc/kernel.h>

#define WC_LANE "warpc.cpu.lane"
/* (value, stride) returns the value, which probably grows by the stride from lane to lane. */
#define WC_EXPECT_STRIDE "warpc.cpu.expect.stride"

/* shapes.c: how values differ between the lanes of one vector, and between all threads of a block.
 * The last also allows for a load that gives each thread something else. */
wc_shape_rule wc_shape_in_vector, wc_shape_in_block, wc_shape_in_racing_block;

enum { WC_MAX_SPACING = 4 }; /* in elements: beyond it, gathering moves fewer bytes */
/* accesses.c: how a load or store is done if its address's guard holds. */
enum wc_access_form {
    WC_ACCESS_SINGLE,
    WC_ACCESS_RUN,
    WC_ACCESS_SPACED,
    WC_ACCESS_FAR_APART,
    WC_ACCESS_SCATTERED,
    WC_ACCESS_BY_LANE
};
enum wc_access_form wc_access_of(const wc_shapes *shapes, LLVMValueRef access);
/* "state", "barrier", "shared" or "device", or NULL if unknown. */
const char *wc_memory_kind_of(LLVMValueRef region, LLVMValueRef pointer);
/* False if unknown. */
bool wc_is_device_memory(LLVMValueRef region, LLVMValueRef pointer);

int64_t wc_element_bytes(LLVMValueRef access);

/* widths.c: whether a kernel fills a tile whose rows have 8 to 15 elements. */
bool wc_has_narrow_rows(LLVMValueRef function);
/* widths.c: `most` is what the kernel's rows allow. */
unsigned wc_choose_lanes(LLVMValueRef region, unsigned most, const struct wc_cpu_traits *traits);
enum { WC_NARROW_LANES = 8 };

/* cost.c: whether the region is faster in vectors than one thread at a time. */
bool wc_vectors_pay(const wc_shapes *shapes, const struct wc_cpu_traits *traits);

#endif
