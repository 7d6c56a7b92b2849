/* Launches whose blocks wait for each other take turns, whatever their streams. Two at once would
 * share the variable of abi/grid.h, and on AMD each might hold multiprocessors that the other
 * needs. */
#include "runtime/gpu/driver.h"

#include "abi/grid.h"
#include "runtime/core/thread.h"
#include "runtime/os/lock.h"

WC_DEFINE_LOCK(turn_lock, (void)0)

static warpc_status submit_as_ordinary(struct wc_context *context, const struct wc_launch *launch,
                                       wc_gpu_submitter *submit)
{
    const struct wc_gpu_image *loaded = launch->function->image->handle;
    wc_gpu_address state;
    size_t bytes;
    /* An optimiser may have found that nothing reaches the barrier. */
    if (wc_gpu_of(context)->calls.module_global(&state, &bytes, loaded->module, WC_GRID_SYMBOL))
        return submit(context, launch);
    void *flag = (char *)state + offsetof(struct wc_grid_state, is_ordinary);
    WC_TRY(WC_GPU_CALL(context, fill(flag, true, 1, launch->stream)));
    const warpc_status status = submit(context, launch);
    const wc_gpu_result result = wc_gpu_of(context)->calls.fill(flag, false, 1, launch->stream);
    return status ? status : wc_gpu_check(wc_gpu_of(context), result);
}

warpc_status wc_gpu_launch_in_turn(struct wc_context *context, const struct wc_launch *launch,
                                   wc_gpu_submitter *submit)
{
    if (!launch->is_cooperative && !(launch->function->kernel.flags & WC_KERNEL_GRID_BARRIER))
        return submit(context, launch);
    WC_TRY(wc_gpu_check_handle(launch->stream));
    /* A driver's graph cannot wait for work outside itself. */
    const bool is_ordered = !wc_gpu_stream_is_captured(context, launch->stream);
    wc_gpu_event *last = &((struct wc_gpu_context *)context)->last_grid;
    WC_HOLD(&turn_lock);
    if (is_ordered)
        WC_TRY(*last ? WC_GPU_CALL(context, stream_wait(launch->stream, *last, 0))
                     : WC_GPU_CALL(context, event_create(last, WC_GPU_EVENT_NO_TIMING)));
    WC_TRY(launch->is_cooperative ? submit(context, launch)
                                  : submit_as_ordinary(context, launch, submit));
    return is_ordered ? WC_GPU_CALL(context, event_record(*last, launch->stream)) : WARPC_SUCCESS;
}
