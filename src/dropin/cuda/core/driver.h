/* What every part of libcuda shares: the call in progress, handles and contexts.
 *
 * One lock guards all of the library's objects. exports.c takes it round each call, and a call that
 * waits for the device lets go with WC_UNLOCKED(). No object may be used after that. */
#ifndef WC_DROPIN_DRIVER_H
#define WC_DROPIN_DRIVER_H

#include "dropin/cuda/core/api.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

#define CU_TRY(expression)             \
    do {                               \
        CUresult tried = (expression); \
        if (tried)                     \
            return tried;              \
    } while (0)
#define CU_REQUIRE_ELSE(condition, error) CU_TRY((condition) ? CUDA_SUCCESS : (error))
#define CU_REQUIRE(condition) CU_REQUIRE_ELSE(condition, CUDA_ERROR_INVALID_VALUE)
/* Stores through an output that must be there, or one that may be NULL, and is the call's result.
 */
#define CU_GIVE(output, value) \
    ((output) ? (*(output) = (value), CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE)
#define CU_OFFER(output, value) ((output) ? (void)(*(output) = (value)) : (void)0)

/* Lists and memory. Running out of memory for the library's own small records ends the process. */

void *wc_new(size_t bytes); /* zeroed */
void *wc_duplicate(const void *bytes, size_t size_bytes);

struct wc_list {
    void **items;
    size_t count, capacity;
};

void wc_list_add(struct wc_list *list, void *item);
bool wc_list_has(const struct wc_list *list, const void *item);
/* Keeps the order. Returns whether the item was there. */
bool wc_list_remove(struct wc_list *list, const void *item);
void wc_list_clear(struct wc_list *list);

/* Items are never NULL. The body may not change the list. */
#define WC_EACH_ITEM(type, item, list)                                                         \
    for (type **item##_at = (type **)(list).items, *item;                                      \
         item##_at && item##_at < (type **)(list).items + (list).count && (item = *item##_at); \
         item##_at++)

/* Calls */

struct wc_caller {
    unsigned long long id;   /* of the thread; 0 before its first call */
    struct wc_list contexts; /* its stack, as handles */
    CUstreamCaptureMode capture_mode;
    bool is_per_thread_variant; /* the call's stream 0 is the thread's own */
    bool is_in_callback, has_own_stream;
};

extern _Thread_local struct wc_caller wc_caller;
/* NULL until cuInit() has succeeded. */
extern const warpc_device *wc_exec_device;

/* On success the lock is held. */
CUresult wc_begin_call(bool is_per_thread_variant);
void wc_lock_driver(void);
void wc_unlock_driver(void);

#define WC_UNLOCKED(call)               \
    __extension__({                     \
        wc_unlock_driver();             \
        warpc_status unlocked = (call); \
        wc_lock_driver();               \
        wc_result_of(unlocked);         \
    })

/* The first failure of a kernel. As on a GPU, it spoils every context until the process ends. */
extern CUresult wc_fault;
/* Also prints a failure, and records a kernel's. */
CUresult wc_result_of(warpc_status status);
bool wc_is_on_cpu(void);

static inline CUresult wc_check_device(CUdevice device)
{
    return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/* Objects. A handle is a number that grows and is never used again, so none can dangle. */

/* clang-format off */
/*    kind        the error for a handle that is not one */
#define WC_KINDS(X)                           \
    X(context,    CUDA_ERROR_INVALID_CONTEXT) \
    X(module,     CUDA_ERROR_INVALID_HANDLE)  \
    X(function,   CUDA_ERROR_INVALID_HANDLE)  \
    X(library,    CUDA_ERROR_INVALID_HANDLE)  \
    X(link,       CUDA_ERROR_INVALID_HANDLE)  \
    X(stream,     CUDA_ERROR_INVALID_HANDLE)  \
    X(event,      CUDA_ERROR_INVALID_HANDLE)  \
    X(allocation, CUDA_ERROR_INVALID_VALUE)   \
    X(pool,       CUDA_ERROR_INVALID_VALUE)   \
    X(physical,   CUDA_ERROR_INVALID_VALUE)   \
    X(user_object, CUDA_ERROR_INVALID_VALUE)  \
    X(graph,      CUDA_ERROR_INVALID_VALUE)   \
    X(node,       CUDA_ERROR_INVALID_VALUE)   \
    X(executable, CUDA_ERROR_INVALID_VALUE)
/* clang-format on */

#define X(kind, error) WC_KIND_##kind,
enum wc_kind { WC_KINDS(X) };
#undef X
#define X(kind, error) WC_NOT_A_##kind = error,
enum { WC_KINDS(X) };
#undef X

/* The first member of each `struct wc_cu_KIND`. */
struct wc_object {
    UT_hash_handle hh;
    void *handle;
    enum wc_kind kind;
    void (*release)(void *object); /* frees what it holds, or is NULL */
    struct wc_cu_context *context; /* destroys it, unless this is NULL */
    struct wc_object *prev, *next; /* of that context */
};

void *wc_object_new(size_t bytes, enum wc_kind kind, struct wc_cu_context *context,
                    void (*release)(void *object));
void *wc_object_find(const void *handle, enum wc_kind kind);
/* Accepts NULL. */
void wc_object_destroy(void *object);
unsigned long long wc_object_id(const void *object);

#define WC_NEW(kind, context, release)                                                          \
    ((struct wc_cu_##kind *)wc_object_new(sizeof(struct wc_cu_##kind), WC_KIND_##kind, context, \
                                          release))
/* Declares `variable` as the handle's object, or returns the kind's error. */
#define CU_FIND(kind, variable, handle)                                     \
    struct wc_cu_##kind *variable = wc_object_find(handle, WC_KIND_##kind); \
    if (!variable)                                                          \
    return (CUresult)WC_NOT_A_##kind

/* Contexts */

struct wc_cu_context {
    struct wc_object object;
    bool is_active; /* only the primary one outlives this */
    unsigned long long id;
    unsigned flags, attachments;
    size_t limits[CU_LIMIT_PERSISTING_L2_CACHE_SIZE + 1];
    CUfunc_cache cache_config;
    struct wc_object *owned;

    struct wc_list streams;
    struct wc_cu_stream *legacy_stream; /* NULL until it is used */
    unsigned long long legacy_work_count;
};

/* NULL stands for the thread's current one. It must be active, and not spoilt by a fault. */
CUresult wc_use_context(CUcontext handle, struct wc_cu_context **context);
#define CU_CURRENT(variable)        \
    struct wc_cu_context *variable; \
    CU_TRY(wc_use_context(NULL, &variable))
extern _Atomic bool wc_has_had_context;
struct wc_cu_context *wc_primary_context(void);
/* For a thread that ends. */
void wc_forget_thread(unsigned long long thread);
/* Waits for the device without the lock, as must precede the end of what its work may use. Then
 * frees the memory of the allocations that were destroyed before. */
CUresult wc_drain(void);

enum { WC_LEAST_PRIORITY = 0, WC_GREATEST_PRIORITY = -5, WC_DEFAULT_SHARED_BYTES = 48 << 10 };

#endif
