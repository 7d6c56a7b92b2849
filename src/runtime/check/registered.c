/* The program's own memory that it has registered, and that kernels may therefore use. */
#include "runtime/check/state.h"
#include "runtime/core/thread.h"
#include "runtime/cpu/cpu.h"
#include "runtime/os/lock.h"

/* An entry is never freed, so that a running kernel can search without the lock. */
struct registered_range {
    struct registered_range *next;
    atomic_bool is_used;
    struct wc_checked_object object;
};

static struct registered_range *_Atomic ranges;

WC_DEFINE_LOCK(ranges_lock, (void)0)

struct wc_checked_object *wc_registered_at(const void *address, size_t slack_bytes)
{
    for (struct registered_range *range = ranges; range; range = range->next)
        if (range->is_used && (uintptr_t)address - (uintptr_t)range->object.start <
                                  range->object.size_bytes + slack_bytes)
            return &range->object;
    return NULL;
}

/* Memory may be registered before checking starts, so it is listed either way. */
warpc_status wc_check_pin(struct wc_context *context, void *start, size_t bytes, void **address)
{
    WC_TRY(wc_cpu_pin(context, start, bytes, address));
    WC_HOLD(&ranges_lock);
    struct registered_range *range = ranges;
    while (range && range->is_used)
        range = range->next;
    if (!range) {
        range = wc_check_calloc(1, sizeof *range);
        range->next = ranges;
        ranges = range;
    }
    range->object = (struct wc_checked_object){
        .start = start, .data = start, .size_bytes = bytes, .space = WC_SPACE_PINNED};
    range->is_used = true;
    return WARPC_SUCCESS;
}

warpc_status wc_check_unpin(struct wc_context *context, void *start)
{
    wc_check_order(NULL, NULL);
    WC_TRY(wc_cpu_unpin(context, start));
    WC_HOLD(&ranges_lock);
    for (struct registered_range *range = ranges; range; range = range->next) {
        if (range->is_used && range->object.start == start) {
            wc_drop_records(&range->object);
            range->is_used = false;
        }
    }
    return WARPC_SUCCESS;
}
