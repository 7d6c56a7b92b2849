/* Allocations and transfers. Allocations are recorded so that a transfer past the end of one, or a
 * wrong free, is refused as a GPU would refuse it. */
#include "runtime/cpu/cpu.h"

#include "runtime/core/thread.h"
#include "runtime/cpu/queue.h"
#include "runtime/os/lock.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { PART_BYTES = 256 << 10 }; /* a smaller transfer is not worth sharing out */

struct queued_transfer {
    struct wc_cpu_command command;
    struct wc_transfer transfer;
    size_t part_size; /* this and the next count rows, or bytes if there is one row */
    atomic_size_t claimed;
};

static void *allocations; /* a tree, in which ranges that overlap are equal */

WC_DEFINE_LOCK(allocations_lock, (void)0)

static int compare_ranges(const void *left, const void *right)
{
    const struct wc_heap_block *a = left, *b = right;
    if ((uintptr_t)a->start + a->size_bytes <= (uintptr_t)b->start)
        return -1;
    return (uintptr_t)b->start + b->size_bytes <= (uintptr_t)a->start;
}

/* The caller holds the lock. */
static struct wc_heap_block *allocation_at(const void *pointer)
{
    struct wc_heap_block key = {.start = (char *)pointer, .size_bytes = 1};
    struct wc_heap_block **found =
        (struct wc_heap_block **)tfind(&key, &allocations, compare_ranges);
    return found ? *found : NULL;
}

bool wc_cpu_remember(struct wc_heap_block *allocation)
{
    WC_HOLD(&allocations_lock);
    struct wc_heap_block **found;
    /* What overlaps is the program's own memory, which it freed while that was registered. */
    while ((found = (struct wc_heap_block **)tsearch(allocation, &allocations, compare_ranges)) &&
           *found != allocation) {
        struct wc_heap_block *stale = *found;
        tdelete(stale, &allocations, compare_ranges);
        free(stale);
    }
    return found;
}

warpc_status wc_cpu_alloc(struct wc_context *context, enum wc_memory_kind kind, size_t bytes,
                          void **pointer)
{
    (void)context;
    struct wc_heap_block *allocation = calloc(1, sizeof *allocation);
    if (!allocation)
        return wc_out_of_host_memory();
    warpc_status status = wc_heap_alloc(bytes, allocation);
    allocation->kind = kind;
    if (!status && !wc_cpu_remember(allocation)) {
        wc_heap_free(allocation);
        status = wc_out_of_host_memory();
    }
    if (status) {
        free(allocation);
        return status;
    }
    *pointer = allocation->start;
    return WARPC_SUCCESS;
}

static struct wc_heap_block *forget(const void *start, bool is_registered)
{
    WC_HOLD(&allocations_lock);
    struct wc_heap_block *allocation = allocation_at(start);
    if (!allocation || allocation->start != start ||
        (allocation->kind == WC_MEMORY_REGISTERED) != is_registered)
        return NULL;
    tdelete(allocation, &allocations, compare_ranges);
    return allocation;
}

struct wc_heap_block *wc_cpu_forget(const void *start)
{
    return forget(start, false);
}

bool wc_cpu_free(void *pointer)
{
    struct wc_heap_block *allocation = wc_cpu_forget(pointer);
    if (!allocation)
        return false;
    if (!wc_cpu_wait(wc_cpu_end_of(0)))
        wc_heap_free(allocation);
    free(allocation);
    return true;
}

warpc_status wc_cpu_pin(struct wc_context *context, void *start, size_t bytes, void **address)
{
    (void)context;
    const struct wc_heap_block range = {start, bytes, .kind = WC_MEMORY_REGISTERED};
    WC_HOLD(&allocations_lock);
    struct wc_heap_block **known =
        (struct wc_heap_block **)tfind(&range, &allocations, compare_ranges);
    if (known && (*known)->kind == WC_MEMORY_REGISTERED)
        return wc_error_because(WARPC_ERROR_INVALID, WC_CAUSE_ALREADY_REGISTERED,
                                "some of it is registered already");
    if (known)
        return wc_error_because(WARPC_ERROR_INVALID, WC_CAUSE_INVALID_VALUE,
                                "some of it is an allocation of the device's");
    struct wc_heap_block *kept = malloc(sizeof *kept);
    if (!kept || !tsearch(memcpy(kept, &range, sizeof range), &allocations, compare_ranges)) {
        free(kept);
        return wc_out_of_host_memory();
    }
    *address = start;
    return WARPC_SUCCESS;
}

warpc_status wc_cpu_unpin(struct wc_context *context, void *start)
{
    (void)context;
    WC_TRY(wc_cpu_wait(wc_cpu_end_of(0)));
    struct wc_heap_block *range = forget(start, true);
    if (!range)
        return wc_error_because(WARPC_ERROR_INVALID, WC_CAUSE_NOT_REGISTERED,
                                "it is not the start of registered memory");
    free(range);
    return WARPC_SUCCESS;
}

warpc_status wc_cpu_available(struct wc_context *context, size_t *bytes)
{
    (void)context;
    *bytes = wc_heap_available_bytes();
    return WARPC_SUCCESS;
}

bool wc_cpu_is_ordinary(struct wc_context *context, const void *pointer)
{
    (void)context;
    WC_HOLD(&allocations_lock);
    return !allocation_at(pointer);
}

bool wc_cpu_find_allocation(const void *pointer, void **start, size_t *bytes,
                            enum wc_memory_kind *kind)
{
    WC_HOLD(&allocations_lock);
    const struct wc_heap_block *allocation = allocation_at(pointer);
    if (allocation) {
        *start = allocation->start;
        *bytes = allocation->size_bytes;
        *kind = allocation->kind;
    }
    return allocation;
}

static size_t span_bytes(const struct wc_transfer *transfer, size_t pitch_bytes)
{
    return ((transfer->rows - 1) * pitch_bytes) + transfer->row_bytes;
}

/* Sets *is_ours if the range is within an allocation. */
static warpc_status check_range(const char *end, const char *start, size_t bytes, bool *is_ours)
{
    WC_HOLD(&allocations_lock);
    const struct wc_heap_block *allocation = allocation_at(start);
    if (!allocation)
        return WARPC_SUCCESS;
    size_t offset = (size_t)(start - allocation->start);
    if (bytes > allocation->size_bytes - offset)
        return wc_error(WARPC_ERROR_INVALID,
                        "the %s, at offset %zu, runs past the end of an allocation of %zu bytes",
                        end, offset, allocation->size_bytes);
    *is_ours = true;
    return WARPC_SUCCESS;
}

static size_t size_of(const struct wc_transfer *transfer)
{
    return transfer->rows > 1 ? transfer->rows : transfer->row_bytes;
}

/* Counts rows, or bytes if there is one row. */
static void move(const struct wc_transfer *transfer, size_t first, size_t count)
{
    char *to = transfer->to;
    const char *from = transfer->from;
    if (!from)
        memset(to + first, transfer->byte, count);
    else if (transfer->rows == 1)
        memmove(to + first, from + first, count);
    else
        for (size_t row = first; row < first + count; row++)
            memmove(to + (row * transfer->to_pitch_bytes),
                    from + (row * transfer->from_pitch_bytes), transfer->row_bytes);
}

static void run_transfer(struct wc_cpu_command *command)
{
    struct queued_transfer *queued = (struct queued_transfer *)command;
    const size_t size = size_of(&queued->transfer), part = queued->part_size;
    for (size_t first; (first = atomic_fetch_add(&queued->claimed, part)) < size;)
        move(&queued->transfer, first, size - first < part ? size - first : part);
}

/* As few as keep every thread busy, since the C library streams only long copies past the cache. */
static size_t count_parts(const struct wc_transfer *transfer)
{
    uintptr_t to = (uintptr_t)transfer->to, from = (uintptr_t)transfer->from;
    bool overlaps = from && to < from + span_bytes(transfer, transfer->from_pitch_bytes) &&
                    from < to + span_bytes(transfer, transfer->to_pitch_bytes);
    size_t parts = transfer->rows * transfer->row_bytes / PART_BYTES;
    if (overlaps || parts == 0)
        return 1;
    return parts < wc_cpu_queue_threads() ? parts : wc_cpu_queue_threads();
}

warpc_status wc_cpu_admit_transfer(const struct wc_transfer *transfer, bool *waits)
{
    bool to_is_ours = transfer->to_variable;
    bool from_is_ours = transfer->from_variable || !transfer->from;
    WC_TRY(wc_cpu_check_stream(transfer->stream));
    WC_TRY(check_range("destination", transfer->to, span_bytes(transfer, transfer->to_pitch_bytes),
                       &to_is_ours));
    WC_TRY(check_range("source", transfer->from, span_bytes(transfer, transfer->from_pitch_bytes),
                       &from_is_ours));
    /* A GPU is done with ordinary host memory on return, and programs count on that. */
    *waits = transfer->blocking || !((to_is_ours && from_is_ours) || transfer->is_pinned);
    return WARPC_SUCCESS;
}

warpc_status wc_cpu_transfer(struct wc_context *context, const struct wc_transfer *transfer)
{
    (void)context;
    bool waits;
    WC_TRY(wc_cpu_admit_transfer(transfer, &waits));
    const size_t size = size_of(transfer), parts = count_parts(transfer);
    if (waits && parts == 1 && wc_cpu_reached(wc_cpu_end_of(0))) {
        move(transfer, 0, size);
        return WARPC_SUCCESS;
    }

    if (waits)
        WC_TRY(wc_cpu_check_may_wait());
    struct queued_transfer *queued = malloc(sizeof *queued);
    if (!queued)
        return wc_out_of_host_memory();
    *queued = (struct queued_transfer){.command = {.run = run_transfer, .seats = (unsigned)parts},
                                       .transfer = *transfer,
                                       .part_size = (size + parts - 1) / parts};
    struct wc_cpu_mark mark;
    WC_TRY(wc_cpu_submit(&queued->command, (uintptr_t)transfer->stream, &mark));
    return waits ? wc_cpu_wait(mark) : WARPC_SUCCESS;
}
