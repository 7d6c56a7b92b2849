/* The table from handles to objects, and the lists that objects keep. */
#include "runtime/work/objects.h"

#include <pthread.h>
#include <utlist.h>

/* Handles look like pointers, for programs that check their alignment or keep them in 48 bits. */
#ifndef FIRST_HANDLE /* a test has two runtimes in one process */
#define FIRST_HANDLE ((uintptr_t)0x4c00 << 32)
#endif
enum { HANDLE_STEP = 16 };

struct wc_device *wc_api_device;
struct wc_list wc_api_contexts;
unsigned long long wc_loss_count;
_Thread_local struct wc_caller wc_caller;

static struct wc_object *objects;
static uintptr_t last_handle = FIRST_HANDLE;
static pthread_mutex_t objects_lock = PTHREAD_MUTEX_INITIALIZER;

void wc_lock_objects(void)
{
    pthread_mutex_lock(&objects_lock);
}

void wc_unlock_objects(void)
{
    pthread_mutex_unlock(&objects_lock);
}

static void *insist_on(void *memory)
{
    if (!memory)
        wc_abort("the host is out of memory");
    return memory;
}

void *wc_new(size_t bytes)
{
    return insist_on(calloc(1, bytes ? bytes : 1));
}

void *wc_duplicate(const void *bytes, size_t size_bytes)
{
    void *copy = wc_new(size_bytes);
    return size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

/* A shorter array stays, as someone may still be reading it. */
const void *wc_zeros(size_t bytes)
{
    static void *zeros;
    static size_t zero_bytes;
    if (zero_bytes < bytes)
        zeros = wc_new(zero_bytes = 2 * bytes);
    return zeros;
}

void wc_list_add(struct wc_list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 2;
        list->items = insist_on(reallocarray(list->items, list->capacity, sizeof item));
    }
    list->items[list->count++] = item;
}

static size_t position_in(const struct wc_list *list, const void *item)
{
    size_t at = 0;
    while (at < list->count && list->items[at] != item)
        at++;
    return at;
}

bool wc_list_has(const struct wc_list *list, const void *item)
{
    return position_in(list, item) < list->count;
}

bool wc_list_remove(struct wc_list *list, const void *item)
{
    size_t at = position_in(list, item);
    if (at == list->count)
        return false;
    memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof item);
    return true;
}

void wc_list_clear(struct wc_list *list)
{
    free(list->items);
    *list = (struct wc_list){0};
}

void *wc_object_new(size_t bytes, unsigned kind, struct wc_api_context *context,
                    void (*release)(void *object))
{
    struct wc_object *object = wc_new(bytes);
    *object = (struct wc_object){.handle = (void *)(last_handle += HANDLE_STEP),
                                 .kind = kind,
                                 .release = release,
                                 .context = context};
    HASH_ADD_PTR(objects, handle, object);
    if (context)
        DL_PREPEND(context->owned, object);
    return object;
}

static struct wc_object *look_up(const void *handle)
{
    struct wc_object *object;
    HASH_FIND_PTR(objects, &handle, object);
    return object;
}

void *wc_object_find(const void *handle, unsigned kind)
{
    struct wc_object *object = look_up(handle);
    if (!object)
        return wc_adopt((void *)handle, kind);
    return object->kind == kind ? object : NULL;
}

bool wc_object_exists(const void *handle)
{
    return look_up(handle);
}

bool wc_is_object_number(const void *handle)
{
    return (uintptr_t)handle > FIRST_HANDLE && (uintptr_t)handle <= last_handle;
}

void wc_object_rename(struct wc_object *object, void *handle)
{
    HASH_DEL(objects, object);
    object->handle = handle;
    HASH_ADD_PTR(objects, handle, object);
}

void wc_object_destroy(void *object)
{
    struct wc_object *base = object;
    if (!base)
        return;
    HASH_DEL(objects, base);
    wc_loss_count += base->kind == WC_KIND_allocation || base->kind >= WC_KIND_captured_kernel;
    if (base->context)
        DL_DELETE(base->context->owned, base);
    if (base->release)
        base->release(object);
    free(object);
}

unsigned long long wc_object_id(const void *object)
{
    return ((uintptr_t)((const struct wc_object *)object)->handle - FIRST_HANDLE) / HANDLE_STEP;
}
