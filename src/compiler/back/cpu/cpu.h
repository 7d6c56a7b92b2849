/* The CPU back end. One object has the reference tier, all variables and the table that the runtime
 * reads. One more for each variant has the fast tier, and refers to the first. */
#ifndef WC_COMPILER_CPU_CPU_H
#define WC_COMPILER_CPU_CPU_H

#include "compiler/back/cpu/machine.h"
#include "compiler/ir/idioms.h"
#include "compiler/target.h"

/* What all of the objects must agree on. */
struct wc_cpu_plan {
    struct wc_compilation *compilation;
    GHashTable *shared_offsets; /* a shared variable's interned name -> its offset in a block's */
    uint64_t *shared_bytes;     /* by kernel */
    unsigned variants;          /* a bit for each of the fast tier that is compiled */
};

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
uint64_t wc_shared_offset(const struct wc_cpu_plan *plan, LLVMValueRef variable);
wc_status wc_link_cpu_maths(const struct wc_cpu_plan *plan);
LLVMValueRef wc_declare_cpu_self(LLVMModuleRef module);
/* Makes warpc.printf the C library's. */
void wc_bind_printf(LLVMModuleRef module);
/* Calls a kernel's entry with the arguments that lie at `buffer`. */
LLVMValueRef wc_build_entry_call(LLVMBuilderRef builder, LLVMValueRef entry, LLVMValueRef buffer);

/* Last before the code generator, which would lose the sign of some products. */
void wc_keep_product_signs(LLVMModuleRef module);

/* converge.c: has the reference tier call WC_CPU_CONVERGE where lanes must run in step. */
#define WC_CPU_CONVERGE "warpc.cpu.converge"
void wc_converge_lanes(LLVMModuleRef module);

/* Each changes the compilation's module, so each runs in a job. */
wc_status wc_compile_reference_tier(const struct wc_cpu_plan *plan, const char *output);
wc_status wc_compile_fast_tier(const struct wc_cpu_plan *plan);

extern const struct wc_pipeline wc_cpu_pipeline;
/* Gives vectors a calling convention that all the variants share. */
void wc_pass_vectors_by_address(LLVMModuleRef module);

#endif
