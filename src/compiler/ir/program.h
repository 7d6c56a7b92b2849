/* Device code before a target is chosen: its IR, and what a bundle's manifest says of it. */
#ifndef WC_COMPILER_PROGRAM_H
#define WC_COMPILER_PROGRAM_H

#include "abi/manifest.h"
#include "compiler/ir/llvm.h"
#include "support/status.h"

/* Texts are interned. The fields are those of abi/manifest.h. */
struct wc_parameter {
    const char *name, *type;
    enum wc_parameter_kind kind;
    uint32_t offset_bytes, size_bytes, alignment;
};

struct wc_kernel {
    const char *name, *symbol;
    GArray *parameters;
    GArray *pointers; /* struct wc_manifest_pointer, which counts this kernel's parameters */
    uint32_t argument_bytes, argument_alignment;
    uint32_t shared_bytes, max_threads, min_blocks, flags, required_y, required_z;
};

struct wc_variable {
    const char *name, *symbol;
    uint64_t size_bytes;
    uint32_t flags;
};

/* Owns all that it points to. */
typedef struct wc_program {
    LLVMModuleRef module;
    GArray *units; /* struct wc_manifest_unit */
    GPtrArray *kernels, *variables;
} wc_program;

wc_program *wc_program_new(void);
void wc_program_free(wc_program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_program, wc_program_free)

/* An array that owns its programs. */
GPtrArray *wc_programs_new(void);

/* With no parameters yet. */
struct wc_kernel *wc_add_kernel(wc_program *program, const char *name);
struct wc_variable *wc_add_variable(wc_program *program, const char *name);

/* What a unit's descriptor calls its `struct wc_code`. The caller frees it. */
#define WC_CODE_PREFIX "warpc.code."
char *wc_code_symbol(uint64_t unit_id);

/* WC_MANIFEST_IMPORTS and WC_MANIFEST_EXPORTS, as they apply. */
uint32_t wc_link_flags(const wc_program *program);
/* The functions and variables for which `test` holds. The caller frees the array. */
GPtrArray *wc_globals_where(const wc_program *program, bool (*test)(LLVMValueRef global));

GBytes *wc_write_manifest(const wc_program *program, uint32_t flags);
/* From the manifest and IR of the bundle at the start of `bytes`. `name` is for messages. */
wc_status wc_read_program(GBytes *bytes, const char *name, wc_program **program);
/* Its last step, in upgrade.c: makes an earlier release's IR this one's, and refuses a later one's.
 */
wc_status wc_upgrade_program(const wc_program *program, const char *name);

#endif
