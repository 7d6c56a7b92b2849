/* The steps of wc_instrument(), by the file that defines them. */
#ifndef WC_COMPILER_CHECK_STEPS_H
#define WC_COMPILER_CHECK_STEPS_H

#include "abi/check.h"
#include "compiler/ir/llvm.h"

#include <stddef.h>

struct wc_instrumenter {
    LLVMModuleRef module;
    LLVMValueRef services;
    GArray *sites;                        /* struct wc_site */
    GHashTable *site_numbers;             /* of accesses, by a text of their fields */
    GHashTable *descriptions;             /* a variable -> its struct wc_check_variable */
    GHashTable *texts;                    /* an interned text -> its constant */
    LLVMValueRef check_bounds, check_use; /* always-inline functions, once needed */
    uint32_t operation_count;
    bool is_from_ptx;
};

/* As struct wc_check_site. */
struct wc_site {
    const char *file;
    uint32_t line, first_operation;
    uint64_t operations;
    uint32_t caller; /* its index, or 0: the first site stands for nowhere */
};

/* tables.c */
struct wc_site wc_site_at(LLVMValueRef instruction);
uint32_t wc_add_site(struct wc_instrumenter *in, struct wc_site site);
/* Like that, but equal sites are one. */
uint32_t wc_share_site(struct wc_instrumenter *in, struct wc_site site);
LLVMValueRef wc_build_site_table(struct wc_instrumenter *in);
/* The value of a struct wc_check_variable. `address` may be NULL. */
LLVMValueRef wc_describe_variable(struct wc_instrumenter *in, LLVMValueRef address,
                                  uint64_t size_bytes, const char *name);
/* Calls a member of struct wc_check_services. */
#define WC_CALL_CHECKER(in, builder, member, result, ...)                                  \
    wc_build_service_call(in, builder, offsetof(struct wc_check_services, member), result, \
                          WC_VALUES(__VA_ARGS__))
LLVMValueRef wc_build_service_call(const struct wc_instrumenter *in, LLVMBuilderRef builder,
                                   size_t offset_bytes, LLVMTypeRef result, LLVMValueRef *arguments,
                                   size_t count);
/* Whether a value is such a call. */
#define WC_CALLS_CHECKER(value, member) \
    wc_calls_service(value, offsetof(struct wc_check_services, member))
bool wc_calls_service(LLVMValueRef value, size_t offset_bytes);

/* elements.c. It gives this metadata to the loads for which wc_is_element() holds at first. */
#define WC_LOADS_ELEMENT "warpc.check.element"
void wc_expose_elements(LLVMValueRef function);

/* intents.c */
/* NULL unless the value has exactly one use. */
LLVMValueRef wc_only_user(LLVMValueRef value);
/* What a load, store or atomic instruction does, as flags of a `how`. */
uint32_t wc_access_flags(LLVMValueRef instruction);
/* Whether it loads the value that a compare-and-exchange then expects, and so tests. */
bool wc_is_first_guess(LLVMValueRef instruction);
/* Whether it loads a bit-field's neighbours only to store them again. */
bool wc_only_keeps_neighbours(LLVMValueRef instruction);
/* For such a load: whether the value that joins the neighbours can set none of their bits. */
bool wc_stays_in_field(LLVMValueRef load);
/* Whether an address is that of an array's element of this size, and not of a struct's member. */
bool wc_is_element(LLVMModuleRef module, LLVMValueRef pointer, LLVMValueRef size);
/* The store to which a plain load gives its value at once, and to nothing else; or NULL. */
LLVMValueRef wc_store_that_copies(LLVMValueRef load);
/* Whether a loaded number is used only under some later condition. */
bool wc_may_go_unused(LLVMValueRef load);
/* A call may take a small struct as two numbers. For the load of the first, gives the second's. */
LLVMValueRef wc_second_half_of(LLVMValueRef load);
uint32_t wc_ordering_flags(LLVMAtomicOrdering ordering);

/* waits.c. What a function's blocks come after: a bit for each of its waits. */
struct wc_followers {
    uint32_t first_operation;
    GHashTable *operations; /* by block */
};
/* The caller frees the table. */
struct wc_followers wc_instrument_waits(struct wc_instrumenter *in, LLVMValueRef function);

/* accesses.c */
void wc_instrument_accesses(struct wc_instrumenter *in, LLVMValueRef function,
                            const struct wc_followers *followers);

/* origins.c. For instrumented code whose variables are in registers. */
void wc_follow_undefined_values(struct wc_instrumenter *in, LLVMValueRef function);

/* variables.c */
/* Tags the local variables whose addresses go where their accesses cannot be told from others. */
void wc_tag_private_variables(struct wc_instrumenter *in, LLVMValueRef function);
/* Whether a value is the start of a local variable, or of a global one that is defined here. */
bool wc_is_known_variable(LLVMValueRef value);
/* Whether it is a global variable that kernels only read. */
bool wc_is_read_only(LLVMValueRef value);
/* The interned name that the user gave a variable, or "". */
const char *wc_checked_name(LLVMValueRef variable);
/* For an access whose base object is such a variable. */
void wc_check_bounds(struct wc_instrumenter *in, LLVMBuilderRef builder, LLVMValueRef pointer,
                     LLVMValueRef size, uint32_t how);

#endif
