/* What device IR has beyond LLVM IR. devicelib/vocabulary.h has the operations' C types, and
 * docs/architecture.md their meaning. Bundles store device IR, so names and types never change. */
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

enum wc_op_trait {
    WC_PURE = 1 << 0,          /* its value is fixed for a thread's life */
    WC_COOPERATES = 1 << 1,    /* waits for other threads */
    WC_ORDERS_MEMORY = 1 << 2, /* other threads' writes may appear */
};

/*    id              IR name                 traits */
#define WC_OPS(X)                                                           \
    X(TARGET, "warpc.target", WC_PURE)                                      \
    X(ARCH, "warpc.arch", WC_PURE)                                          \
    X(THREAD_ID, "warpc.thread.id", WC_PURE)                                \
    X(BLOCK_ID, "warpc.block.id", WC_PURE)                                  \
    X(BLOCK_SIZE, "warpc.block.size", WC_PURE)                              \
    X(GRID_SIZE, "warpc.grid.size", WC_PURE)                                \
    X(GLOBAL_ID, "warpc.global.id", WC_PURE)                                \
    X(GLOBAL_SIZE, "warpc.global.size", WC_PURE)                            \
    X(LANE_ID, "warpc.lane.id", WC_PURE)                                    \
    X(WARP_SIZE, "warpc.warp.size", WC_PURE)                                \
    X(DYNAMIC_SHARED, "warpc.dynamic.shared", WC_PURE)                      \
    X(SHARED_START, "warpc.shared.start", WC_PURE)                          \
    X(SHARED_SIZE, "warpc.shared.size", WC_PURE)                            \
    X(NANOSECONDS, "warpc.nanoseconds", 0)                                  \
    X(BARRIER, "warpc.barrier", WC_COOPERATES | WC_ORDERS_MEMORY)           \
    X(WARP_BARRIER, "warpc.warp.barrier", WC_COOPERATES | WC_ORDERS_MEMORY) \
    X(FENCE, "warpc.fence", WC_ORDERS_MEMORY)                               \
    X(SHUFFLE, "warpc.shuffle", WC_COOPERATES)                              \
    X(BALLOT, "warpc.ballot", WC_COOPERATES)                                \
    X(SHUFFLE_AMONG, "warpc.shuffle.among", WC_COOPERATES)                  \
    X(BALLOT_AMONG, "warpc.ballot.among", WC_COOPERATES)                    \
    X(ACTIVE_LANES, "warpc.active.lanes", WC_COOPERATES)                    \
    X(ASSEMBLY, "warpc.asm", WC_COOPERATES | WC_ORDERS_MEMORY)              \
    X(PRINTF, "warpc.printf", 0)                                            \
    X(ASSERT_FAIL, "warpc.assert.fail", 0)

#define X(id, name, traits) WC_OP_##id,
enum wc_op { WC_OP_NONE, WC_OPS(X) WC_OP_COUNT };
#undef X

const char *wc_op_name(enum wc_op op);
unsigned wc_op_traits(enum wc_op op);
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
