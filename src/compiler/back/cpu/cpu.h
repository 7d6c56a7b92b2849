/* The CPU back end. One object has the reference tier, all variables and the table that the runtime
 * reads. One more for each variant has the fast tier, and refers to the first. */
#ifndef WC_COMPILER_CPU_CPU_H
#define WC_COMPILER_CPU_CPU_H

#include "compiler/back/cpu/machine.h"
#include "compiler/ir/idioms.h"
#include "compiler/passes/pipeline.h"

/* Numbers in the IR, on which all of the objects must agree: where a shared variable lies in a
 * block's memory, and how much of that a kernel needs. */
#define WC_SHARED_OFFSET "warpc.shared_offset"
#define WC_SHARED_BYTES "warpc.shared_bytes"

/* Names the reference tier's current `struct wc_cpu_thread *`, which is thread-local. */
#define WC_CPU_SELF WC_LOCAL_PREFIX "self"
/* Names the table of device variables, if there are any. */
#define WC_CPU_VARIABLES "warpc.variables"

/* For what wraps this back end: the module's `struct wc_cpu_code` gets this version, and a pointer
 * to `tables` after it. Such code has only the reference tier. */
void wc_extend_cpu_code(LLVMModuleRef module, uint64_t version, LLVMValueRef tables);
#define WC_CPU_EXTENSION "warpc.cpu.extension"

/* The caller frees these two. `tier` is "reference", or a variant's name. */
char *wc_cpu_object_path(const struct wc_compilation *compilation, const char *tier);
char *wc_vector_table_symbol(enum wc_cpu_variant variant);
/* The name of the target that has only this variant, or for WC_CPU_VARIANT_COUNT none. */
const char *wc_cpu_target_with(int variant);
bool wc_has_variant(const struct wc_compilation *compilation, enum wc_cpu_variant variant);
/* Calls a kernel's entry with the arguments that lie at `buffer`. */
LLVMValueRef wc_build_entry_call(LLVMBuilderRef builder, LLVMValueRef entry, LLVMValueRef buffer);

/* Last before the code generator, which would lose the sign of some products. */
void wc_keep_product_signs(LLVMModuleRef module);
/* Likewise for a variant with AVX-512, where it would merge the wrong bits under a mask. */
wc_status wc_unmask_bit_selects(struct wc_compilation *compilation);

/* converge.c: has the reference tier call WC_CPU_CONVERGE where lanes must run in step. */
#define WC_CPU_CONVERGE "warpc.cpu.converge"
void wc_converge_lanes(LLVMModuleRef module);

/* Jobs, which take a compilation and change its module. */
wc_status wc_compile_reference_tier(void *compilation);
wc_status wc_compile_fast_tier(void *compilation);

extern const struct wc_pipeline wc_cpu_pipeline, wc_reference_pipeline, wc_region_pipeline,
    wc_variant_pipeline;
/* shared_layout.c */
wc_compilation_pass wc_lay_out_shared;
wc_compilation_pass wc_link_cpu_maths, wc_link_cpu_operations;
/* Gives vectors a calling convention that all the variants share. */
void wc_pass_vectors_by_address(LLVMModuleRef module);

#endif
