/* Whole modules: reading, writing, linking, optimising and generating code. module/ has a file for
 * each job. */
#ifndef WC_COMPILER_IR_MODULE_H
#define WC_COMPILER_IR_MODULE_H

#include "compiler/ir/llvm.h"
#include "support/status.h"

#include <llvm-c/TargetMachine.h>

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMTargetMachineRef, LLVMDisposeTargetMachine, NULL)

/* Makes LLVM's errors ours. A job that LLVM cannot finish exits with a message. */
void wc_start_llvm(void);
/* Frees `message`, which is LLVM's. */
wc_status wc_fail_with_llvm(const char *what, char *message);
/* Sets LLVM's command-line options, for the rest of the process: call it in a job, once for each.
 */
void wc_set_llvm_options(const char *const *options, size_t count);

/* Reads bitcode or text. `name` is for messages. The caller owns *module. */
wc_status wc_parse_module(GBytes *bytes, const char *name, LLVMModuleRef *module);
wc_status wc_read_module(const char *path, LLVMModuleRef *module);
GBytes *wc_bitcode(LLVMModuleRef module);
wc_status wc_write_module_text(LLVMModuleRef module, const char *path);

/* Does nothing if the module lacks the flag. */
void wc_change_module_flag(LLVMModuleRef module, const char *key, unsigned value);
void wc_drop_module_flag(LLVMModuleRef module, const char *key);

/* x86-64 code reaches only 2 GiB of data. This replaces a large variable of zeros by one that lies
 * after all others and has a 64-bit address. Returns the variable, replaced or not. */
LLVMValueRef wc_place_if_large(LLVMValueRef variable);

/* Opens a bitcode library without reading its functions. The caller owns *library. */
wc_status wc_open_library(const char *path, LLVMModuleRef *library);
/* Adds, as local definitions, what `module` needs of the library, which is consumed. */
wc_status wc_link_library(LLVMModuleRef module, LLVMModuleRef library);
/* The path of one of warpc's own libraries, such as "nvidia". The caller frees it. */
char *wc_device_library_path(const char *name);
wc_status wc_link_device_library(LLVMModuleRef module, const char *name);

LLVMTargetMachineRef wc_target_machine(const char *triple, const char *processor,
                                       const char *features, LLVMCodeGenOptLevel level);
void wc_set_target(LLVMModuleRef module, LLVMTargetMachineRef machine);

/* `pipeline` is in the syntax of `opt -passes`. `machine` may be NULL. */
void wc_optimise(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline);
void wc_optimise_function(LLVMValueRef function, LLVMTargetMachineRef machine,
                          const char *pipeline);

/* Invalid IR is our own bug. `stage` says where it was found. */
wc_status wc_verify(LLVMModuleRef module, const char *stage);
/* Prints the module if WARPC_DUMP_IR names this stage, or is "all". */
void wc_dump_stage(LLVMModuleRef module, const char *stage);

wc_status wc_generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine,
                           LLVMCodeGenFileType type, const char *path);

#endif
