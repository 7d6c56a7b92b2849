/* From a parsed module to device IR. Every register and address is an integer until
 * wc_ptx_recover_variables(), and every instruction that computes is a call of devicelib/ptx. */
#ifndef WC_COMPILER_PTX_TRANSLATE_H
#define WC_COMPILER_PTX_TRANSLATE_H

#include "compiler/front/ptx/module.h"
#include "compiler/ir/llvm.h"
#include "support/status.h"

#define PTX_LIBRARY_PREFIX "warpc.ptx."
/* These change how an address is written, and not what it points to. It is their first argument. */
#define PTX_CONVERSION_PREFIX PTX_LIBRARY_PREFIX "address."
#define PTX_TO_SHARED PTX_CONVERSION_PREFIX "to_shared"
#define PTX_FROM_SHARED PTX_CONVERSION_PREFIX "from_shared"
/* Metadata on the local copy of a kernel's parameter. */
#define PTX_PARAMETER_COPY PTX_LIBRARY_PREFIX "parameter"

/* Translates the kernels and variables, and what they reach. The caller owns *module. For --check,
 * `checked` is the module of the symbols; else it is NULL. */
wc_status wc_ptx_translate(const GPtrArray *symbols, const char *path, const ptx_module *checked,
                           LLVMModuleRef *module);

struct ptx_translator {
    struct ptx_lines *lines; /* NULL if none are wanted */
    LLVMModuleRef module;
    LLVMModuleRef opcodes;         /* has a function for each opcode so far */
    GHashTable *globals;           /* symbol -> function or variable */
    bool asks_spaces;              /* some code has isspacep */
    uint32_t first_shared_address; /* that of the start of the block's memory */
};

/* function.c */

/* A .func takes a pointer to each result and parameter, and the list of variables that isspacep
 * searches. It returns whether the thread exits. */
LLVMTypeRef wc_ptx_function_type(unsigned parameter_count);
void wc_ptx_translate_body(struct ptx_translator *translator, struct ptx_symbol *symbol);

/* lines.c. The last two accept NULL. */

struct ptx_lines *wc_ptx_begin_lines(LLVMModuleRef module, const ptx_module *source,
                                     const char *path);
void wc_ptx_set_line(const struct ptx_lines *lines, LLVMBuilderRef builder, struct ptx_line line);
void wc_ptx_end_lines(struct ptx_lines *lines);

/* opcode_functions.c */

/* Takes the opcode's sources as integers, and returns a struct of its results. */
LLVMValueRef wc_ptx_build_opcode(LLVMBuilderRef builder, LLVMModuleRef opcodes,
                                 const struct ptx_opcode *opcode, LLVMValueRef *sources,
                                 unsigned count);
/* Folds each function to what its opcode needs, and inlines it in `module`. Consumes `opcodes`. */
wc_status wc_ptx_inline_opcodes(LLVMModuleRef module, LLVMModuleRef opcodes, bool is_checked);

/* recover_pointers.c */

/* Builds the address of a variable in a way that the two below know. */
LLVMValueRef wc_ptx_build_root(LLVMBuilderRef builder, LLVMValueRef variable);
/* Both remove the roots: those of all variables, and those of a kernel's pointer parameters. */
void wc_ptx_recover_variables(LLVMModuleRef module, bool is_checked);
void wc_ptx_recover_pointers(LLVMValueRef kernel);

/* keep_nulls.c */

void wc_ptx_keep_nulls(LLVMModuleRef module);

/* find_polls.c */

void wc_ptx_find_polls(LLVMModuleRef module);

/* merge_barriers.c */

void wc_ptx_merge_barriers(LLVMValueRef function);

/* merge_duplicates.c */

void wc_ptx_merge_duplicates(LLVMValueRef function);

/* pointer_parameters.c */

/* Gives the kernel's parameters that hold pointers that type. It may replace the function. */
void wc_ptx_recover_pointer_parameters(LLVMValueRef kernel);

#endif
