/* What passes need on top of LLVM-C: loops over the IR, types, names, attributes and calls.
 * llvm/ has a file for each part. A process has one context, since parallel jobs are processes. */
#ifndef WC_COMPILER_IR_LLVM_H
#define WC_COMPILER_IR_LLVM_H

#include <glib.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdbool.h>

/* The body of each loop may erase the current item. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names to declare. */
#define WC_EACH_(type, item, first, next)                                            \
    for (type item = (first), item##_next; item && (item##_next = next(item), true); \
         item = item##_next)
#define WC_EACH_FUNCTION(f, module) \
    WC_EACH_(LLVMValueRef, f, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define WC_EACH_GLOBAL(g, module) \
    WC_EACH_(LLVMValueRef, g, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define WC_EACH_BLOCK(b, function) \
    WC_EACH_(LLVMBasicBlockRef, b, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define WC_EACH_IN_BLOCK(i, block) \
    WC_EACH_(LLVMValueRef, i, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define WC_EACH_PHI(phi, block) \
    WC_EACH_(LLVMValueRef, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), wc_next_phi)
#define WC_EACH_INSTRUCTION(i, function) \
    WC_EACH_(LLVMValueRef, i, wc_first_instruction(function), wc_next_instruction)
#define WC_EACH_USE(use, value) WC_EACH_(LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)
/* Over a GPtrArray without NULLs, which may grow meanwhile. `type` is a pointer. */
#define WC_EACH_ITEM(type, item, array)                                                       \
    for (guint item##_index = 0, item##_go = 1; item##_go; item##_go = 0)                     \
        for (type item; item##_index < (array)->len && (item = (array)->pdata[item##_index]); \
             item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Passes an array and its length: f(WC_LIST(LLVMValueRef, a, b)). */
#define WC_LIST(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define WC_VALUES(...) WC_LIST(LLVMValueRef, __VA_ARGS__)
#define WC_TYPES(...) WC_LIST(LLVMTypeRef, __VA_ARGS__)

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMBuilderRef, LLVMDisposeBuilder, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMModuleRef, LLVMDisposeModule, NULL)

LLVMContextRef wc_context(void);

LLVMValueRef wc_first_instruction(LLVMValueRef function);
LLVMValueRef wc_next_instruction(LLVMValueRef instruction);
LLVMValueRef wc_next_phi(LLVMValueRef phi);
LLVMValueRef wc_first_non_phi(LLVMBasicBlockRef block);
LLVMValueRef wc_skip_allocas(LLVMValueRef instruction);
LLVMValueRef wc_function_of(LLVMValueRef instruction);

/* Types and constants */

LLVMTypeRef wc_int_type(unsigned bits);
LLVMTypeRef wc_pointer_type(void);
LLVMTypeRef wc_void_type(void);
LLVMTypeRef wc_bytes_type(uint64_t size_bytes);
LLVMTypeRef wc_element_type(LLVMTypeRef vector_or_scalar);
bool wc_is_kind(LLVMTypeRef type, LLVMTypeKind kind);
/* The width of a scalar integer type, else 0. */
unsigned wc_int_bits(LLVMTypeRef type);
uint64_t wc_size_bytes(LLVMModuleRef module, LLVMTypeRef type);
uint64_t wc_align_up(uint64_t value, uint64_t alignment);

LLVMValueRef wc_int(unsigned bits, uint64_t value);
LLVMValueRef wc_struct(LLVMValueRef *fields, size_t count);
/* Whether `value` is an integer constant that fits; if so, sign-extended in *number. */
bool wc_is_int(LLVMValueRef value, int64_t *number);

/* Globals */

const char *wc_name(LLVMValueRef value);
void wc_rename(LLVMValueRef value, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool wc_is_local(LLVMValueRef global);
void wc_make_local(LLVMValueRef global);
bool wc_in_section(LLVMValueRef global, const char *section);
/* Removes a function's body or a variable's value. */
void wc_make_declaration(LLVMValueRef global);
LLVMValueRef wc_add_constant(LLVMModuleRef module, const char *name, LLVMValueRef value);
LLVMValueRef wc_add_array(LLVMModuleRef module, const char *name, LLVMTypeRef element,
                          const GPtrArray *values);
/* Puts a new variable with this value and address space in the place of `global`. */
LLVMValueRef wc_replace_global(LLVMValueRef global, LLVMTypeRef type, LLVMValueRef value,
                               unsigned address_space);
/* Gives `new` the name, properties and uses of `global`, which it deletes. Returns `new`. */
LLVMValueRef wc_succeed_global(LLVMValueRef new, LLVMValueRef global);
/* The C string at a constant address, interned; else NULL. */
const char *wc_constant_text(LLVMValueRef pointer);
/* The object that a pointer is an offset from, as far as its own operands show. */
LLVMValueRef wc_base_object(LLVMValueRef pointer);

/* Attributes. `holder` is a function or a call, and parameter i has the index i + 1. */

#define WC_FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)
LLVMAttributeRef wc_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void wc_put_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute);
void wc_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name,
                      uint64_t value);
void wc_add_type_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name,
                           LLVMTypeRef type);
void wc_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void wc_copy_attributes(LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index);
/* The type of a `byval` parameter, else NULL. */
LLVMTypeRef wc_byval_type(LLVMValueRef holder, unsigned parameter);
void wc_set_text_attribute(LLVMValueRef function, const char *key, const char *value);
bool wc_has_text_attribute(LLVMValueRef function, const char *key);
/* A number that a pass leaves on a function or a variable for a later one. It is 0 until set. */
void wc_set_number(LLVMValueRef global, const char *key, uint64_t number);
uint64_t wc_number_of(LLVMValueRef global, const char *key);
/* The node that a function or a variable has under this name, or NULL. */
LLVMValueRef wc_global_metadata(LLVMValueRef global, const char *name);
unsigned wc_metadata_kind(const char *name);
/* On an instruction or a global. Each value is a constant, or metadata. */
void wc_set_metadata(LLVMValueRef holder, const char *name, LLVMValueRef *values, size_t count);

/* Building */

LLVMBuilderRef wc_builder_before(LLVMValueRef instruction); /* with its source location */
LLVMBuilderRef wc_builder_at_end(LLVMBasicBlockRef block);
LLVMBasicBlockRef wc_add_block(LLVMValueRef function, const char *name);
LLVMModuleRef wc_builder_module(LLVMBuilderRef builder);
/* In the entry block of the builder's function. */
LLVMValueRef wc_build_alloca(LLVMBuilderRef builder, LLVMTypeRef type, unsigned alignment);
LLVMValueRef wc_build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t offset_bytes);
LLVMValueRef wc_build_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer,
                           unsigned alignment);
LLVMValueRef wc_build_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer,
                            unsigned alignment);
LLVMValueRef wc_build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                           size_t count);
/* Declares the function, from the types given, if the module lacks it. */
LLVMValueRef wc_build_named_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, size_t count);
LLVMValueRef wc_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads,
                                size_t overload_count, LLVMValueRef *arguments, size_t count);
/* In LLVM's syntax. It is never moved, merged or dropped. */
LLVMValueRef wc_build_assembly(LLVMBuilderRef builder, const char *text, const char *constraints,
                               LLVMTypeRef result, LLVMValueRef *arguments, size_t count);
void wc_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);
/* Gives the uses of `instruction` to `value`, and erases it. */
void wc_replace(LLVMValueRef instruction, LLVMValueRef value);
/* A bodiless function of another type, which takes the name, linkage and attributes of `old`. */
LLVMValueRef wc_add_successor(LLVMValueRef old, LLVMTypeRef type);
/* A local, always-inline function with no blocks yet, whose parameters take these arguments. */
LLVMValueRef wc_add_inline_function(LLVMModuleRef module, LLVMTypeRef result,
                                    LLVMValueRef *arguments, size_t count);
/* Moves every block of `from`, and the uses of its parameters, to the bodiless `to`. A parameter
 * of `to` may be in another address space than that of `from`, or point to its value. */
void wc_move_body(LLVMValueRef to, LLVMValueRef from);

/* Calls */

/* The function that an instruction calls directly, else NULL. */
LLVMValueRef wc_callee(LLVMValueRef instruction);
/* Its name, else "". */
const char *wc_callee_name(LLVMValueRef instruction);
/* Whether it calls this intrinsic, such as "llvm.sin", in any overload. */
bool wc_calls_intrinsic(LLVMValueRef instruction, const char *name);
/* The calls of the function of that name, if any. The caller frees the array. */
GPtrArray *wc_calls_of(LLVMModuleRef module, const char *name);
bool wc_is_address_taken(LLVMValueRef function);

/* The address that a load, store or atomic instruction uses, else NULL. */
LLVMValueRef wc_accessed_pointer(LLVMValueRef instruction);
/* The address that an instruction, memcpy and memset included, writes to, else NULL. */
LLVMValueRef wc_written_pointer(LLVMValueRef instruction);

#endif
