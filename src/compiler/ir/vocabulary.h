/* What device IR has beyond LLVM IR: the operations of devicelib/common/operations.def, and some
 * conventions. Bundles store device IR, so names and types never change. */
#ifndef WC_COMPILER_IR_VOCABULARY_H
#define WC_COMPILER_IR_VOCABULARY_H

#include "compiler/ir/llvm.h"

/* A variable's section says where it lives. One with none is a constant table. */
#define WC_SECTION_DEVICE "warpc.device"
#define WC_SECTION_CONSTANT "warpc.constant"
#define WC_SECTION_SHARED "warpc.shared"

/* The attribute of a kernel's entry, whose parameters lie as a C struct of them would. */
#define WC_KERNEL_ATTRIBUTE "warpc.kernel"

/* Prefixes of declarations: what only the host has, and what a maths library defines. */
#define WC_HOST_PREFIX "warpc.host."
#define WC_MATHS_PREFIX "warpc.maths."
/* Of a function of <warpc/kernel.h> or the C library, which the front end defines. */
#define WC_LIBRARY_PREFIX "warpc.lib."
/* A handler of the host's, for a check that -fsanitize added. Only the CPU keeps its calls. */
#define WC_SANITIZER_PREFIX "warpc.sanitizer."

/* Prefixes of definitions: a portable body, and a back end's own that takes its place. */
#define WC_DEFAULT_PREFIX "warpc.default."
#define WC_NATIVE_PREFIX "warpc.native."

/* An operation's traits are its convergence and its effects on memory, as bits. */
enum wc_op_trait {
    WC_ALONE = 0,           /* involves no other thread, and gives a warp's lanes one answer */
    WC_PER_THREAD = 1 << 0, /* involves no other thread, but gives each its own answer */
    WC_COOPERATES = 1 << 1, /* depends on which threads make the call, so it is `convergent` */
    WC_MEETING = WC_COOPERATES | 1 << 2, /* also waits for certain threads */

    WC_HAS_EFFECTS = 0,        /* must not be dropped or repeated */
    WC_PURE = 1 << 3,          /* its value is fixed for a thread's life */
    WC_ORDERS_MEMORY = 1 << 4, /* other threads' writes may appear */
};

enum wc_op {
    WC_OP_NONE,
#define WC_OP(id, ...) WC_OP_##id,
#include "devicelib/common/operations.def"
#undef WC_OP
    WC_OP_COUNT
};

const char *wc_op_name(enum wc_op op);
unsigned wc_op_traits(enum wc_op op);
LLVMTypeRef wc_op_type(enum wc_op op);
/* The operation that a declaration is, or an instruction calls. */
enum wc_op wc_op_of(LLVMValueRef value);
/* Replaces each call of an operation that gives 32 bits by this value. */
void wc_fold_op(LLVMModuleRef module, enum wc_op op, unsigned value);

/* What the `align` on the result of warpc.dynamic.shared asks for, and at least 16. */
unsigned wc_dynamic_shared_alignment(LLVMModuleRef module);

/* A barrier or warp operation that waits for certain threads. */
bool wc_is_meeting(LLVMValueRef instruction);
/* An instruction whose result depends on a warp's lanes running in step, though it waits for none:
 * code without warp barriers passes values through volatile memory, or orders them by a fence. */
bool wc_needs_lockstep(LLVMValueRef instruction);

bool wc_is_kernel(LLVMValueRef global);
bool wc_is_shared(LLVMValueRef global);
/* WARPC_DEVICE or WARPC_CONSTANT. */
bool wc_is_device_variable(LLVMValueRef global);
/* A declaration that only another file's device code can satisfy. */
bool wc_is_import(LLVMValueRef global);
/* A definition that another file's device code may use. What is `static` in C but needs a symbol
 * is hidden, and no export. */
bool wc_is_export(LLVMValueRef global);

#endif
