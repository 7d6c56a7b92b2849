/* The steps of the C front end, in the order in which they run. */
#ifndef WC_COMPILER_C_STEPS_H
#define WC_COMPILER_C_STEPS_H

#include "compiler/front/c/front_end.h"
#include "compiler/ir/diagnostic.h"

enum wc_mark_kind {
    WC_MARK_NONE,
    WC_MARK_KERNEL,
    WC_MARK_DEVICE,
    WC_MARK_CONSTANT,
    WC_MARK_SHARED
};

/* Part of a declared parameter, which the host's ABI passes as one argument of the IR. */
struct wc_piece {
    unsigned parameter;
    unsigned offset_bytes;
};

/* A function or variable with one of warpc's marks. */
struct wc_mark {
    enum wc_mark_kind kind;
    const char *ir_name; /* interned */
    struct wc_location location;
    uint64_t bounds[2];       /* WARPC_LAUNCH_BOUNDS */
    uint32_t variable_flags;  /* the manifest's, beyond those that follow from the kind */
    struct wc_kernel *kernel; /* if this file defines it */
    GArray *pieces;           /* of a kernel: one for each argument */
};

wc_source *wc_source_new(const struct wc_options *options, const char *path);
/* Gives the program its unit, whose id is a hash of source->host. */
void wc_add_unit(const wc_source *source);

enum wc_mark_kind wc_mark_kind_named(const char *annotation);
/* Finds or adds. */
struct wc_mark *wc_mark_named(wc_source *source, const char *ir_name);
/* Of the host's or the device's copy, while they have the same name. */
enum wc_mark_kind wc_mark_of(const wc_source *source, LLVMValueRef global);

/* run_clang.c: sets source->host, with the arithmetic that device code has or with the host's. */
enum wc_side { WC_FOR_DEVICE, WC_FOR_HOST };
wc_status wc_read_host_ir(wc_source *source, enum wc_side side);
/* Compiles source->host; or the source itself, just as clang alone would. */
wc_status wc_compile_host_ir(const wc_source *source, const char *output);
wc_status wc_compile_source(const wc_source *source, const char *output);
/* marks.c: reads and removes the IR's annotations, and lists the kernels and variables. */
wc_status wc_read_marks(wc_source *source);
/* Its last step: adds to the program each marked kernel and variable that the file defines. */
void wc_list_definitions(wc_source *source);
void wc_remove_annotations(const wc_source *source);
/* Whether the file includes <warpc/kernel.h> and uses a variable that it only declares. */
bool wc_may_have_unseen_marks(const wc_source *source);
/* declarations.c: adds what the IR has lost: declared parameters, and marks on `extern` variables.
 */
wc_status wc_read_declarations(wc_source *source);
/* Flags that libclang must not get. Clang has done them already, and some would make its driver run
 * several programs. */
bool wc_writes_or_prints(const char *flag);
/* parameters.c: lays out a kernel's parameters, and matches them with the IR's arguments. */
wc_status wc_match_parameters(wc_source *source, struct wc_mark *mark);
wc_status wc_lay_out_parameters(struct wc_mark *mark);
/* host_uses.c: refuses, or guards, the host's direct use of what lives on the device. */
wc_status wc_check_host_uses(wc_source *source);
/* device.c: makes source->program->module. */
wc_status wc_extract_device_code(wc_source *source);
/* remove_baggage.c and describe_accesses.c: its first steps, on a copy of the host's IR. */
void wc_remove_baggage(LLVMModuleRef module);
void wc_describe_accesses(LLVMModuleRef module);
/* For the host, whose accesses stay plain. */
void wc_unwrap_accesses(LLVMModuleRef module);
/* stubs.c: turns kernels into launch stubs, and has the unit register itself. */
void wc_make_stubs(wc_source *source);
/* The second half, for stubs and shadows in the program's order. Returns the unit. */
LLVMValueRef wc_register_unit(const wc_source *source, const GPtrArray *stubs,
                              const GPtrArray *shadows);
/* stubs.c: makes the host's object refer to these declarations, although its code does not. */
void wc_keep_imports(LLVMModuleRef host, const GPtrArray *imports);

/* parameters.c: the two ends of a launch. */
LLVMValueRef wc_add_entry_function(LLVMValueRef body, const struct wc_mark *mark);
LLVMValueRef wc_build_packed_arguments(LLVMBuilderRef builder, LLVMValueRef stub,
                                       const struct wc_mark *mark);

#endif
