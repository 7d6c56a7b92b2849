/* The homes of devices, the contexts of the vendors' APIs, and the threads that call them. */
#include "runtime/core/streams.h"
#include "runtime/work/streams.h"

#include <pthread.h>

bool wc_api_is_inherited, wc_driver_is_ours;
static pthread_key_t exit_key;
static struct wc_list homes;

static void enter_child(void)
{
    wc_api_is_inherited = wc_api_device || homes.count;
    wc_sharing = NULL;
}

static void leave_thread(void *caller)
{
    struct wc_caller *leaving = caller;
    wc_list_clear(&leaving->contexts);
    if (!leaving->has_own_stream || wc_api_is_inherited)
        return;
    wc_lock_objects();
    const struct wc_visit visit = wc_begin_visit(wc_api_device);
    wc_destroy_threads_streams(leaving->id);
    wc_end_visit(&visit);
    wc_unlock_objects();
}

__attribute__((constructor)) static void watch_process(void)
{
    pthread_atfork(NULL, NULL, enter_child);
    pthread_key_create(&exit_key, leave_thread);
}

warpc_status wc_meet_caller(void)
{
    static unsigned long long thread_count;
    if (wc_caller.id)
        return WARPC_SUCCESS;
    WC_TRY(warpc_select_device(wc_api_device->id));
    wc_api_device->stops_at_fault = true;
    wc_caller.id = ++thread_count;
    pthread_setspecific(exit_key, &wc_caller);
    return WARPC_SUCCESS;
}

void wc_activate_context(struct wc_api_context *context)
{
    static unsigned long long last_id;
    /* The stack, printf()'s buffer, the heap, two for nested launches, and the L2 cache's fetch. */
    static const size_t limits[WC_COUNT(context->limits)] = {1024, 1 << 20, 8 << 20, 0, 2048, 64};
    wc_follow_unknown_work();
    context->is_active = true;
    context->id = ++last_id;
    context->cache_config = 0;
    memcpy(context->limits, limits, sizeof limits);
}

void wc_deactivate_context(struct wc_api_context *context)
{
    while (context->owned)
        wc_object_destroy(context->owned);
    wc_list_clear(&context->streams);
    context->legacy_stream = NULL;
    context->is_active = false;
}

static void release(void *context)
{
    wc_deactivate_context(context);
    wc_list_remove(&wc_api_contexts, context);
}

struct wc_api_context *wc_context_new(void)
{
    struct wc_api_context *context = WC_NEW(context, NULL, release);
    context->home = wc_home();
    wc_list_add(&wc_api_contexts, context);
    return context;
}

struct wc_api_context *wc_primary_context(void)
{
    struct wc_work_home *home = wc_home();
    return home->primary ? home->primary : (home->primary = wc_context_new());
}

struct wc_work_home *wc_find_home(void)
{
    struct wc_context *context = wc_self.context;
    /* A driver answers nothing after a kernel's fault. */
    if (!context && wc_enter(&context)) {
        WC_EACH_ITEM(struct wc_work_home, home, homes)
            if (home->device == wc_self.device)
                return home;
    }
    if (context && context->home)
        return context->home;
    struct wc_work_home *home = wc_new(sizeof *home);
    home->device = context ? context->device : wc_self.device;
    if (context)
        context->home = home;
    wc_list_add(&homes, home);
    wc_start_sharing(home->device);
    return home;
}

warpc_status wc_go_to(const struct wc_work_home *home)
{
    return home->device == wc_home()->device ? WARPC_SUCCESS
                                             : warpc_select_device(home->device->id);
}
