/* Runs launches and transfers under the checker: from the CPU's queue as usual, but one at a time.
 * A launch's blocks run in order, on one thread, and again so after each grid barrier. */
#include "runtime/check/state.h"
#include "runtime/core/thread.h"

#include <stdlib.h>
#include <string.h>

struct wc_checker wc_checker;

struct checked_transfer {
    struct wc_cpu_command command;
    struct wc_transfer transfer;
    struct wc_checked_command *checked;
};

/* Held for as long as a command runs, so a fork() does not wait for it. */
static pthread_mutex_t running = PTHREAD_MUTEX_INITIALIZER;

static void unlock_in_child(void)
{
    pthread_mutex_init(&running, NULL);
}

__attribute__((constructor)) static void watch_fork(void)
{
    pthread_atfork(NULL, NULL, unlock_in_child);
}

static void enter_thread(uint32_t index)
{
    struct wc_checked_thread *thread = wc_checker.thread = &wc_checker.threads[index];
    thread->index = index;
    thread->write_site = 0;
    thread->has_fenced_all = false;
    thread->polled = NULL;
    thread->knowledge = (struct wc_knowledge){0};
    thread->variable_count = 0;
}

/* Launches */

static const struct wc_cpu_kernel *running_kernel;

void wc_begin_block(void)
{
    struct wc_checked_command *command = wc_checker.command;
    wc_confirm_unwritten(true);
    wc_thin_records();
    wc_thin_releases();
    /* Half of the clock is left for the block. */
    if (wc_checker.now >> (63 - WC_TIME_SHIFT))
        wc_abort("--check follows up to 2^%d blocks, barriers and warp operations",
                 63 - WC_TIME_SHIFT);
    command->block_times = wc_check_grow(command->block_times, command->block_count,
                                         &command->block_capacity, sizeof *command->block_times);
    command->block_times[command->block_count++] = wc_checker.block_time = ++wc_checker.now;
    wc_checker.barrier_time = wc_checker.now;
}

static void run_thread(struct wc_cpu_thread *self)
{
    const uint32_t *size = self->block->size, *id = self->id;
    const uint32_t index = id[0] + (size[0] * (id[1] + (size[1] * id[2])));
    if (index == 0)
        wc_begin_block();
    enter_thread(index);
    running_kernel->run_thread(self);
}

static void resize_shared(struct wc_checked_object *object, size_t size_bytes)
{
    if (object->size_bytes == size_bytes)
        return;
    wc_drop_records(object);
    free(object->data);
    object->data = NULL;
    object->size_bytes = size_bytes;
}

/* A launch that failed has left threads waiting. */
static void forget_waits(void)
{
    memset(&wc_checker.block, 0, sizeof wc_checker.block);
    memset(wc_checker.at_barrier, 0, sizeof wc_checker.at_barrier);
    memset(wc_checker.warps, 0, sizeof wc_checker.warps);
    memset(wc_checker.masks, 0, sizeof wc_checker.masks);
}

static void run_launch(struct wc_cpu_command *queued)
{
    struct wc_cpu_launch *launch = (struct wc_cpu_launch *)queued;
    struct wc_checked_command *command = launch->wrapper;
    pthread_mutex_lock(&running);
    wc_begin_command(command);
    wc_checker.arguments = launch->arguments;
    wc_checker.services = command->module->tables->services;
    wc_checker.shared = command->module->shared;
    wc_checker.shared_count = command->module->shared_count;
    resize_shared(wc_checker.shared, launch->dynamic_shared_bytes);

    struct wc_cpu_kernel kernel = *launch->kernel;
    kernel.run_thread = run_thread;
    running_kernel = launch->kernel;
    launch->kernel = &kernel;
    wc_cpu_run_launch(queued);
    launch->kernel = running_kernel;

    wc_confirm_unwritten(false);
    wc_thin_records();
    wc_drop_releases();
    if (launch->failed)
        forget_waits();
    pthread_mutex_unlock(&running);
}

warpc_status wc_check_launch(const struct wc_launch *launch)
{
    struct wc_cpu_launch *queued;
    WC_TRY(wc_cpu_prepare_launch(launch, 1, &queued));
    struct wc_checked_command *command = wc_check_calloc(1, sizeof *command);
    command->module = wc_checked_module_of(wc_cpu_code_of(launch->function->image));
    command->function = launch->function;
    memcpy(command->grid, launch->grid, sizeof command->grid);
    memcpy(command->block, launch->block, sizeof command->block);
    wc_order_command(command, launch->stream);
    queued->wrapper = command;
    queued->keeps_order = true;
    queued->services = &wc_checked_waits;
    queued->command.run = run_launch;
    warpc_status status = wc_cpu_submit(&queued->command, (uintptr_t)launch->stream, NULL);
    if (status)
        wc_free_command(command);
    return status;
}

/* Transfers */

/* One row at one end. */
struct transfer_row {
    struct wc_checked_object *object; /* NULL in ordinary memory */
    size_t offset;
    char *data;
};

static struct transfer_row admit_row(const char *address, size_t size_bytes,
                                     enum wc_access_kind kind)
{
    struct wc_checked_object *object = wc_allocation_at(address);
    object = object ? object : wc_variable_at(address, 0);
    if (!object)
        return (struct transfer_row){.data = (char *)address};
    const size_t offset = (uintptr_t)address - (uintptr_t)object->start;
    const struct wc_checked_access access = {.object = object,
                                             .address = address,
                                             .size_bytes = size_bytes,
                                             .kind = kind,
                                             .record = wc_record_now(0)};
    if (object->is_freed)
        wc_report_access("use after free", &access);
    if (offset >= object->size_bytes || size_bytes > object->size_bytes - offset)
        wc_report_access("out-of-bounds access", &access);
    /* Nothing can race with the default stream. */
    if (wc_checker.command->mark.stream)
        wc_check_races(object, &access, 0);
    return (struct transfer_row){object, offset, object->data + offset};
}

static void move_row(const struct wc_transfer *transfer, size_t row)
{
    const size_t size_bytes = transfer->row_bytes;
    struct transfer_row from = {0};
    if (transfer->from)
        from = admit_row((const char *)transfer->from + (row * transfer->from_pitch_bytes),
                         size_bytes, WC_READ);
    const struct transfer_row to =
        admit_row((char *)transfer->to + (row * transfer->to_pitch_bytes), size_bytes, WC_WRITE);
    if (to.object)
        wc_copy_written(to.object, to.offset, from.object, from.offset, size_bytes);
    if (from.data)
        memmove(to.data, from.data, size_bytes);
    else
        memset(to.data, transfer->byte, size_bytes);
}

static void run_transfer(struct wc_cpu_command *command)
{
    const struct checked_transfer *queued = (struct checked_transfer *)command;
    pthread_mutex_lock(&running);
    wc_begin_command(queued->checked);
    enter_thread(0);
    for (size_t row = 0; row < queued->transfer.rows; row++)
        move_row(&queued->transfer, row);
    pthread_mutex_unlock(&running);
}

warpc_status wc_check_transfer(struct wc_transfer transfer)
{
    bool waits;
    transfer.is_pinned = false;
    WC_TRY(wc_cpu_admit_transfer(&transfer, &waits));
    if (waits)
        WC_TRY(wc_cpu_check_may_wait());
    struct wc_checked_command *command = wc_check_calloc(1, sizeof *command);
    struct checked_transfer *queued = wc_check_calloc(1, sizeof *queued);
    *queued = (struct checked_transfer){{.run = run_transfer, .seats = 1}, transfer, command};
    wc_order_command(command, transfer.stream);
    if (waits)
        wc_check_order(transfer.stream, NULL);
    struct wc_cpu_mark mark;
    warpc_status status = wc_cpu_submit(&queued->command, (uintptr_t)transfer.stream, &mark);
    if (status)
        wc_free_command(command);
    return status || !waits ? status : wc_cpu_wait(mark);
}
