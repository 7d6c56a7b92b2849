/* The steps of the CUDA front end that the C front end lacks. */
#ifndef WC_COMPILER_CUDA_STEPS_H
#define WC_COMPILER_CUDA_STEPS_H

#include "compiler/front/c/steps.h"
#include "compiler/front/cuda/cuda.h"

/* run_clang.c: sets source->host to the IR of one side. */
wc_status wc_read_cuda_ir(wc_source *source, enum wc_side side);
/* nvvm_builtins.c and thread_exits.c: on the device side's IR. */
void wc_lower_nvvm_builtins(LLVMModuleRef module);
void wc_lower_thread_exits(LLVMModuleRef module);
/* device_marks.c: turns the device side's address spaces and calling conventions into marks. */
wc_status wc_read_cuda_marks(wc_source *source);
/* managed.c. The first is for variables that have their marks, and adds more. */
wc_status wc_reach_managed_on_device(wc_source *source);
wc_status wc_reach_managed_on_host(LLVMModuleRef host);
/* inline_ptx.c: on source->program->module. */
wc_status wc_lower_inline_ptx(const wc_source *source);
/* suspect_64_lanes.c: warns, and leaves the module as it is. */
void wc_suspect_64_lanes(LLVMModuleRef module);
/* narrow_casts.c: on the device IR. */
void wc_wrap_narrow_casts(LLVMModuleRef module);
/* long_shifts.c: on the device IR. */
void wc_define_long_shifts(LLVMModuleRef module);
/* front_end.c: gives a function that is only declared a body that stops the program. */
void wc_define_as_trap(LLVMModuleRef module, const char *name);

#endif
