/* How kernels that were compiled with --check call the runtime's checker. They are reference-tier
 * code whose pointers lead nowhere: each access first asks the checker for the real address. These
 * structs are part of the object format. */
#ifndef WC_ABI_CHECK_H
#define WC_ABI_CHECK_H

#include "abi/cpu.h"

#include <stdbool.h>

/* The version of a `struct wc_cpu_code` that starts a `struct wc_checked_code`. */
enum { WC_CPU_CHECKED_VERSION = 103 };

enum { WC_CHECK_MAX_SITES = 1 << 16, WC_CHECK_MAX_SHARED_VARIABLES = (1 << 14) - 1 };

/* A place in the source. All accesses of a line may share one, but each wait has its own. */
struct wc_check_site {
    const char *file;
    uint32_t line;
    /* Waits are numbered, each function's in a row. This site is one of them, or a write
     * that follows some: number first_operation + i for each bit i. */
    uint32_t first_operation;
    uint64_t operations;
    const struct wc_check_site *caller; /* of a wait in a function that a kernel calls, or NULL */
};

/* The `how` of an access is its site's index, the logarithm of its alignment, and flags. */
enum {
    WC_CHECK_ALIGNMENT_SHIFT = 16,
    WC_CHECK_MAX_ALIGNMENT = 1 << 15,
    WC_CHECK_SPINS = 1 << 20, /* it polls, in a loop that does nothing else */
    WC_CHECK_READS = 1 << 21,
    WC_CHECK_WRITES = 1 << 22,
    WC_CHECK_HAS_VALUE = 1 << 23, /* `value` has the bytes that are written, which repeat */
    WC_CHECK_NEEDS_ALL = 1 << 24, /* it computes with every byte, so none is padding */
    WC_CHECK_COPIES = 1 << 25,    /* such a write's bytes are those of the last such read */
    WC_CHECK_VOLATILE = 1 << 26,  /* and not a read that steers its thread, which is atomic */
    WC_CHECK_POLLS = 1 << 27,     /* what it reads is used */
    WC_CHECK_ACQUIRES = 1 << 28,
    WC_CHECK_RELEASES = 1 << 29,
    WC_CHECK_BEYOND_BLOCK = 1 << 30, /* of a fence */
};

/* Plain reads and writes give other meanings to the bits of atomic operations and fences. */
enum {
    WC_CHECK_VALUE_AT = 1 << 27,       /* `value` is the real address of the bytes to be written */
    WC_CHECK_SETS_BIT_FIELD = 1 << 28, /* it stores the field's neighbours as it found them */
    WC_CHECK_SETS_MEMBER = 1 << 29,    /* so its alignment may be a struct's, which has padding */
    WC_CHECK_MOVES_WORD = 1 << 30,     /* it passes on an element of an array; may be volatile */
};

/* A write of no bytes with this flag is free(), which checked code makes in no other way. */
#define WC_CHECK_FREES (UINT32_C(1) << 31)

static inline uint64_t wc_check_alignment(uint32_t how)
{
    return UINT64_C(1) << (how % WC_CHECK_SPINS >> WC_CHECK_ALIGNMENT_SHIFT);
}

/* In the site of an origin, it marks a value from a read that has WC_CHECK_COPIES and not
 * WC_CHECK_READS. In that of a use, it marks one beyond which the value is not followed: that is a
 * fault only for such a value, since any other may be a struct's padding. */
enum { WC_CHECK_DEFERRED = WC_CHECK_MAX_SITES };

/* Why a value is undefined; all zero if it is not. Kernels hold it as one integer. */
struct wc_check_origin {
    uint64_t place;      /* an address that was unwritten, or the thread that a shuffle lacked */
    uint32_t site;       /* of the copy or the shuffle */
    uint32_t size_bytes; /* 0 for a shuffle */
};

/* A pointer into shared or private memory names its variable in the bits above these, so that no
 * index can take it to another. Shared variable 0 is the dynamic memory, and i + 1 is shared[i]. */
enum { WC_CHECK_TAG_SHIFT = 48, WC_CHECK_SHARED_TAG = 1 << 14, WC_CHECK_PRIVATE_TAG = 1 << 15 };

static inline uint64_t wc_check_shared_address(uint64_t number)
{
    return ((WC_CHECK_SHARED_TAG + number) << WC_CHECK_TAG_SHIFT) +
           (UINT64_C(1) << (WC_CHECK_TAG_SHIFT - 1));
}

/* PTX cuts shared addresses to 32 bits, so its variables all have the tag of the dynamic memory,
 * and lie apart within this many bytes before it. */
enum { WC_CHECK_PTX_SHARED_BYTES = 1 << 20 };

/* `address` is NULL in private memory, and `name` may be empty. */
struct wc_check_variable {
    void *address;
    uint64_t size_bytes;
    const char *name;
    uint64_t is_constant;
};

/* The runtime's side. Each call is for the thread that is running. */
struct wc_check_services {
    /* These three return the real address. An atomic or volatile access is located before it
     * happens, and recorded after, as other threads may run in between. */
    void *(*read)(void *address, uint64_t size_bytes, uint32_t how);
    void *(*write)(void *address, uint64_t size_bytes, uint32_t how, uint64_t value);
    void *(*locate)(void *address, uint64_t size_bytes, uint32_t how);
    void (*record_atomic)(void *address, uint64_t size_bytes, uint32_t how);
    /* Returns what to give printf() for a pointer that is its argument `index`, from 0. */
    void *(*print)(void *address, const char *format, uint32_t index, uint32_t how);
    /* For an access that the kernel itself found to miss its variable. It does not return. */
    void (*refuse)(void *address, uint64_t size_bytes, uint32_t how, void *start,
                   const struct wc_check_variable *variable);
    /* Returns a tagged pointer to a local variable. Leaving one leaves all that came after it. */
    void *(*enter_private)(void *start, const struct wc_check_variable *variable);
    void (*leave_private)(void *tagged);
    /* Precedes each barrier and warp operation. */
    void (*arrive)(uint32_t site);
    void (*fence)(uint32_t how);
    /* An undefined value is stored at the address, or gives it; with NULL, it decides a branch. */
    void (*use)(void *address, uint32_t site, uint64_t place, uint64_t site_and_size);

    /* After a read that copies, a bit for each of its first 64 bytes that nothing wrote. */
    uint64_t gaps;
    /* Of a shuffle's operand before it, and of its result after. */
    struct wc_check_origin shuffled;
};

struct wc_check_tables {
    struct wc_check_services *services; /* the runtime fills them in */
    const struct wc_check_site *sites;
    const struct wc_check_variable *shared, *variables;
    uint64_t shared_count, variable_count;
    uint64_t is_from_ptx;
};

struct wc_checked_code {
    struct wc_cpu_code code;
    const struct wc_check_tables *tables;
};

#endif
