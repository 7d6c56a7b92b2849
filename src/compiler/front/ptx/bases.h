/* What each integer of translated PTX is made of. An address is only a number there, and any
 * number may reach any memory. A pointer in LLVM may reach only its own object, so an address
 * becomes one only where this analysis shows that it stays there. */
#ifndef WC_COMPILER_PTX_BASES_H
#define WC_COMPILER_PTX_BASES_H

#include "compiler/front/ptx/translate.h"

/* A root is a call that turns a pointer into the integer from which addresses are computed. */
#define PTX_ROOT PTX_LIBRARY_PREFIX "root"
/* The library's question about the state space of an address. */
#define PTX_SPACE_QUERY PTX_LIBRARY_PREFIX "space"

enum ptx_root_kind {
    PTX_ROOTS_ARE_VARIABLES,
    PTX_ROOTS_MAY_BE_POINTERS, /* they are all of a kernel's 64-bit parameters */
    PTX_ROOTS_ARE_POINTERS,    /* they are those that proved to be pointers */
};

typedef struct ptx_bases ptx_bases;

ptx_bases *wc_ptx_bases_new(enum ptx_root_kind kind);
void wc_ptx_bases_free(ptx_bases *bases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ptx_bases, wc_ptx_bases_free)

/* All functions that share variables must be added before the first question. */
void wc_ptx_find_bases(ptx_bases *bases, LLVMValueRef function);

/* The root of which the value is the sum with other numbers, or NULL. */
LLVMValueRef wc_ptx_root_in(const ptx_bases *bases, LLVMValueRef value);
/* The same for a generic address, but NULL if those numbers might lead to another object. */
LLVMValueRef wc_ptx_root_of_address(const ptx_bases *bases, LLVMValueRef address);

bool wc_ptx_is_conversion(LLVMValueRef value);
/* Whether the pointer is to a kernel's parameter, or to the copy of one. */
bool wc_ptx_is_kernel_parameter(LLVMValueRef object);

#endif
