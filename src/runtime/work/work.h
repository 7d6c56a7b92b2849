/* Recorded work. A call that queues something describes it as a wc_work, which then either runs on
 * a stream or becomes a node of a graph. Its API has checked the description. */
#ifndef WC_RUNTIME_WORK_WORK_H
#define WC_RUNTIME_WORK_WORK_H

#include "runtime/work/allocations.h"

enum wc_work_kind {
    WC_WORK_EMPTY,
    WC_WORK_KERNEL,
    WC_WORK_COPY,
    WC_WORK_FILL,
    WC_WORK_HOST_CALL,
    WC_WORK_CHILD,
    WC_WORK_RECORD,
    WC_WORK_WAIT,
    WC_WORK_ALLOCATE,
    WC_WORK_FREE,
};

struct wc_kernel_work {
    struct wc_launch launch; /* owns its arguments, and has no stream */
    size_t argument_bytes;
    int priority;
    void *function;    /* the API's handle: launch.function lasts only while that does */
    void *context;     /* the handle of that function's context */
    void **parameters; /* owned; where each argument lies, once the program has asked */
};

/* One end of a copy: a corner within slices of rows. */
struct wc_copy_end {
    uintptr_t base;
    size_t x_bytes, y, z, pitch_bytes, rows;
    unsigned declared_kind; /* what the program said of the address, in its API's terms */
    enum { WC_END_PAGEABLE, WC_END_HOST, WC_END_DEVICE } memory;
    void *array;  /* the handle of the array that it lies in, or NULL */
    void *opaque; /* stands for the base and the pitch, in an array of a texture unit */
};

struct wc_copy_work {
    struct wc_copy_end to, from;
    size_t row_bytes, rows, slices;
    unsigned direction; /* what the program said of it, if its API has such a thing */
};

struct wc_fill_work {
    uintptr_t to;
    size_t pitch_bytes, width, rows; /* the width counts elements */
    unsigned value, element_bytes;
    bool is_unlisted; /* the memory is a driver's, which checks it, and has no allocation here */
};

struct wc_host_work {
    void (*function)(void *);
    void *data;
    bool runs_after_fault;
};

/* It names objects by their handles, so it may outlive them. */
struct wc_work {
    enum wc_work_kind kind;
    union {
        struct wc_kernel_work kernel;
        struct wc_copy_work copy;
        struct wc_fill_work fill;
        struct wc_host_work host;
        void *event;
        struct wc_work_graph *child; /* owned, unless it is still to be moved into a node */
        struct {
            struct wc_allocation *memory; /* which counts the work that names it */
            size_t memory_bytes;          /* how much of it an allocation asked for */
            void *start_output;           /* gets its address, when the work becomes a node */
        };
    };
};

/* The memory comes when its work becomes a node, since its address must be known then, and stays
 * while work names it or the program has it. Running the work only passes it to the program or
 * takes it back. `start` points at an address of any type. */
warpc_status wc_allocation_work(size_t size_bytes, void *start, struct wc_work *work);
warpc_status wc_freeing_work(uintptr_t start, struct wc_work *work);

struct wc_work wc_work_clone(const struct wc_work *work);
void wc_work_clear(struct wc_work *work);
/* Refuses work whose code or memory has gone. Leaves children to the caller. */
warpc_status wc_check_work(const struct wc_work *work);
/* Keeps the lock. */
warpc_status wc_run_work(const struct wc_work *work, warpc_stream queue);

/* transfers.c */

/* Where the bytes of one end lie. Returns false if that overflows. */
bool wc_span_of(const struct wc_copy_end *end, const struct wc_copy_work *copy, uintptr_t *start,
                size_t *bytes);
/* Whether the allocations that they use are still there. */
bool wc_copy_is_accessible(const struct wc_copy_work *copy);
bool wc_fill_is_accessible(const struct wc_fill_work *fill);
/* These two use no object, and so need no lock. Unless `is_pinned`, a copy may wait for its stream.
 */
warpc_status wc_run_copy(const struct wc_copy_work *copy, bool is_pinned, warpc_stream queue);
warpc_status wc_run_fill(const struct wc_fill_work *fill, warpc_stream queue);

static inline bool wc_names_memory(const struct wc_work *work)
{
    return work->kind == WC_WORK_ALLOCATE || work->kind == WC_WORK_FREE;
}

static inline bool wc_copy_is_empty(const struct wc_copy_work *copy)
{
    return !copy->row_bytes || !copy->rows || !copy->slices;
}

#endif
