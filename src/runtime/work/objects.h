/* The objects that <warpc.h> and the vendors' APIs share, and their handles. A handle is a number
 * that grows and is never used again, so none can dangle.
 *
 * One lock guards everything in this folder. An API takes it round each of its calls, and a call
 * that waits for the device lets go with WC_WITHOUT_LOCK(). No object may be used after that. */
#ifndef WC_RUNTIME_WORK_OBJECTS_H
#define WC_RUNTIME_WORK_OBJECTS_H

#include "runtime/core/devices.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

/* The first device that the vendors' APIs show. NULL until one of them has started. */
extern struct wc_device *wc_api_device;

void wc_lock_objects(void);
void wc_unlock_objects(void);

#define WC_WITHOUT_LOCK(call)           \
    __extension__({                     \
        wc_unlock_objects();            \
        warpc_status unlocked = (call); \
        wc_lock_objects();              \
        unlocked;                       \
    })

/* For a call that breaks a rule of the APIs. */
#define wc_refuse(cause, why) wc_error_because(WARPC_ERROR_INVALID, WC_CAUSE_##cause, why)
#define WC_DEMAND(condition, cause, why) WC_TRY((condition) ? WARPC_SUCCESS : wc_refuse(cause, why))

/* Lists and memory. Running out of memory for these small records ends the process. */

void *wc_new(size_t bytes); /* zeroed */
void *wc_duplicate(const void *bytes, size_t size_bytes);
/* At least that many, which last for ever. */
const void *wc_zeros(size_t bytes);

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

/* Objects */

/*    kind  its struct */
#define WC_OBJECT_KINDS(X)         \
    X(context, wc_api_context)     \
    X(stream, wc_api_stream)       \
    X(event, wc_api_event)         \
    X(array, wc_api_array)         \
    X(mipmap, wc_api_array)        \
    X(allocation, wc_allocation)   \
    X(texture, wc_api_texture)     \
    X(surface, wc_api_texture)     \
    X(pool, wc_pool)               \
    X(graph, wc_work_graph)        \
    X(node, wc_work_node)          \
    X(executable, wc_executable)   \
    X(user_object, wc_user_object) \
    X(captured_kernel, wc_object)

/* An API numbers the kinds of its own objects from its first one below, and names them likewise. */
#define WC_NUMBER_KIND(kind, type) WC_KIND_##kind,
#define WC_NAME_KIND(kind, type) typedef struct type wc_type_of_##kind;
enum { WC_OBJECT_KINDS(WC_NUMBER_KIND) WC_FIRST_OWN_KIND };
enum { WC_FIRST_CUDART_KIND = 64 };
WC_OBJECT_KINDS(WC_NAME_KIND)

/* The first member of each of those structs. */
struct wc_object {
    UT_hash_handle hh;
    void *handle;
    unsigned kind;
    void (*release)(void *object);  /* frees what it holds, or is NULL */
    struct wc_api_context *context; /* destroys it, unless this is NULL */
    struct wc_object *prev, *next;  /* of that context */
};

void *wc_object_new(size_t bytes, unsigned kind, struct wc_api_context *context,
                    void (*release)(void *object));
#define WC_NEW(kind, context, release)                                                      \
    ((wc_type_of_##kind *)wc_object_new(sizeof(wc_type_of_##kind), WC_KIND_##kind, context, \
                                        release))
/* NULL if the handle is not one of that kind. */
void *wc_object_find(const void *handle, unsigned kind);
bool wc_object_exists(const void *handle);
/* Whether it was ever one of the numbers that objects are given. */
bool wc_is_object_number(const void *handle);
/* Gives it the handle of what it stands for. */
void wc_object_rename(struct wc_object *object, void *handle);
/* Accepts NULL. */
void wc_object_destroy(void *object);
unsigned long long wc_object_id(const void *object);
/* Grows whenever memory or code goes, so that work which was valid may no longer be. */
extern unsigned long long wc_loss_count;

/* What is kept for one of a back end's contexts, and so for a device. It is never destroyed. */
struct wc_work_home {
    struct wc_device *device;
    struct wc_api_context *primary;
    warpc_event link;     /* for making one stream follow another; NULL until it is used */
    void *default_stream; /* the handle that stands for <warpc.h>'s NULL */

    struct wc_list pools;
    void *default_pool, *chosen_pool; /* handles */
    size_t budget_bytes, device_bytes, graph_bytes, most_graph_bytes;
    /* Memory that the program has given up. A back end frees and unpins only after a wait for the
     * device, so the starts are kept until there is one anyway. */
    struct wc_list retired, unregistered;
    size_t retired_bytes;
};

/* The contexts of a home share its device: each only owns objects, and keeps its API's settings. */
struct wc_api_context {
    struct wc_object object;
    struct wc_work_home *home;
    bool is_active;         /* only the primary one outlives this */
    bool is_held_by_cudart; /* so the driver API's last release leaves it active */
    unsigned long long id;
    unsigned flags, attachments, cache_config;
    size_t limits[8];
    struct wc_object *owned;

    struct wc_list streams;
    struct wc_api_stream *legacy_stream; /* NULL until it is used */
    unsigned long long legacy_work_count;
};

extern struct wc_list wc_api_contexts;

/* contexts.c */
struct wc_work_home *wc_find_home(void);

/* The home of the device that the call in progress works on. */
static inline struct wc_work_home *wc_home(void)
{
    const struct wc_context *context = wc_self.context;
    return context && context->home ? context->home : wc_find_home();
}

/* Moves the call in progress to another home's device, whose vendor makes that its current one. */
warpc_status wc_go_to(const struct wc_work_home *home);

/* It is not active yet. */
struct wc_api_context *wc_context_new(void);
struct wc_api_context *wc_primary_context(void);
void wc_activate_context(struct wc_api_context *context);
/* Destroys what it owns. */
void wc_deactivate_context(struct wc_api_context *context);

/* sharing.c */
/* For a home that is new. */
void wc_start_sharing(struct wc_device *device);
/* For a context that is about to become active. */
void wc_follow_unknown_work(void);
/* Makes an object for a stream or an event from <warpc.h>. NULL if it is none of that kind. */
void *wc_adopt(void *handle, unsigned kind);
/* The same, for a handle that the caller vouches for. */
void *wc_borrow(struct wc_api_context *owner, void *handle, unsigned kind);
/* For such a handle that its owner is about to destroy. Takes the lock. */
void wc_forget_borrowed(void *handle);
/* The object of a stream or an event that <warpc.h> was given, which is made if there is none. */
warpc_status wc_find_shared(void *handle, unsigned kind, void *object);

/* Each call of <warpc.h> that uses objects lies between these, after it has entered its context. */
void wc_begin_shared_call(void);
void wc_end_shared_call(void);

/* Threads */

/* Whose captures forbid a thread's calls that wait or allocate: any thread's, its own, or none. */
enum wc_capture_mode { WC_CAPTURE_GLOBAL, WC_CAPTURE_THREAD_LOCAL, WC_CAPTURE_RELAXED };

struct wc_caller {
    unsigned long long id;   /* 0 before the thread's first call */
    struct wc_list contexts; /* its stack, as handles */
    enum wc_capture_mode capture_mode;
    bool is_per_thread_variant; /* the call's stream 0 is the thread's own */
    bool is_in_callback, has_own_stream;
};

extern _Thread_local struct wc_caller wc_caller;
/* As with NVIDIA's, an API that was started before fork() does not work in the child. */
extern bool wc_api_is_inherited;

/* The NVIDIA back end runs on warpc's own libcuda, which takes the lock too. */
extern bool wc_driver_is_ours;

/* Gives the thread its id, if it has none. */
warpc_status wc_meet_caller(void);

#endif
