/* A pipeline is a table of passes, with the reason for their order in its comments. One runner runs
 * them all, and verifies and prints the IR between them:
 *
 *   WARPC_DUMP_IR=NAME   prints the module after the pass or at the stage of that name, or "all"
 *   WARPC_VERIFY_IR=1    verifies it after every pass, and not only at stages
 *
 * `warpc-compiler pass --pass=NAME,...` runs passes or whole pipelines on textual IR. It finds them
 * through the list of pipelines in driver/run_pass.c. */
#ifndef WC_COMPILER_PASSES_PIPELINE_H
#define WC_COMPILER_PASSES_PIPELINE_H

#include "compiler/target.h"

typedef void wc_module_pass(LLVMModuleRef module);
typedef void wc_function_pass(LLVMValueRef definition);
/* For a pass that can fail, or that needs the target, its machine or the options. */
typedef wc_status wc_compilation_pass(struct wc_compilation *compilation);

/* A row has one of the last four. A row with none is a stage. */
struct wc_pass {
    const char *name;
    wc_module_pass *on_module;
    wc_function_pass *on_function;
    wc_compilation_pass *on_compilation;
    const char *llvm_passes;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type. */
#define WC_IF_(type, function) _Generic(function, type *: function, default: NULL)
/* NOLINTEND(bugprone-macro-parentheses) */
/* A function of one of the three types. The pass has its name, less any "wc_". */
#define WC_PASS(function)                                                             \
    {#function, WC_IF_(wc_module_pass, function), WC_IF_(wc_function_pass, function), \
     _Generic(function,                                                               \
         wc_compilation_pass *: function,                                             \
         wc_module_pass *: NULL,                                                      \
         wc_function_pass *: NULL),                                                   \
     NULL}
/* LLVM's own, in the syntax of `opt -passes`, with the compilation's machine if it has one yet. */
#define WC_LLVM_PASSES(label, passes) {.name = (label), .llvm_passes = (passes)}
/* A point at which the IR is always verified. */
#define WC_STAGE(label) {.name = (label)}

struct wc_pipeline {
    const char *name;
    const struct wc_pass *passes;
    size_t count;
};
#define WC_PIPELINE(name, passes) {name, passes, G_N_ELEMENTS(passes)}

const char *wc_pass_name(const struct wc_pass *pass);
wc_status wc_run_pass(const struct wc_pass *pass, struct wc_compilation *compilation);
/* Stops at the first pass that fails. */
wc_status wc_run_pipeline(const struct wc_pipeline *pipeline, struct wc_compilation *compilation);

#endif
