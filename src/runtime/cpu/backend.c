/* The CPU as a device. Its limits are an H100's, so that what runs here also fits there. */
#include "runtime/cpu/cpu.h"

#include "abi/manifest.h"
#include "runtime/core/devices.h"
#include "runtime/cpu/faults.h"
#include "runtime/cpu/kernel_heap.h"
#include "runtime/cpu/machine.h"
#include "runtime/cpu/queue.h"
#include "runtime/os/limits.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024, MAX_SHARED_BYTES = 227 * 1024 };

int wc_cpu_variant;
static struct wc_device cpu;

static bool choose_variant(void)
{
    const char *wanted = getenv("WARPC_CPU");
    const enum wc_cpu_variant best = wc_cpu_best_variant();
    for (int variant = WC_CPU_VARIANT_COUNT - 1; variant >= -1; variant--) {
        const char *name = variant < 0 ? "reference" : wc_cpu_traits(variant)->name;
        if (variant <= (int)best && (!wanted || !*wanted || strcmp(wanted, name) == 0)) {
            wc_cpu_variant = variant;
            snprintf(cpu.arch, sizeof cpu.arch, "%s", name);
            return true;
        }
    }
    wc_device_set_problem(&cpu,
                          "WARPC_CPU is '%.64s', but this processor runs 'reference' and the "
                          "variants from '%s' to '%s'",
                          wanted, wc_cpu_traits(0)->name, wc_cpu_traits(best)->name);
    return false;
}

static bool choose_threads(void)
{
    const char *wanted = getenv("WARPC_THREADS");
    char *end = "";
    long threads = wanted && *wanted ? strtol(wanted, &end, 10) : (long)wc_usable_cores();
    if (wanted && *wanted && (*end || threads < 1 || threads > MAX_THREADS)) {
        wc_device_set_problem(&cpu, "WARPC_THREADS is '%.64s', not a number from 1 to %d", wanted,
                              MAX_THREADS);
        return false;
    }
    wc_cpu_queue_set_threads((unsigned)threads);
    return true;
}

static void open_cpu(void)
{
    char model[64];
    wc_device_init(&cpu, &wc_cpu_backend, 0);
    wc_cpu_model_name(model, sizeof model);
    snprintf(cpu.id, sizeof cpu.id, "cpu");
    snprintf(cpu.name, sizeof cpu.name, "CPU (%s)", model);
    if (!choose_variant() || !choose_threads())
        return;

    warpc_device *info = &cpu.info;
    info->memory_bytes = wc_host_memory_bytes();
    info->max_shared_bytes = MAX_SHARED_BYTES;
    memcpy(info->max_grid, (size_t[]){INT32_MAX, UINT16_MAX, UINT16_MAX}, sizeof info->max_grid);
    memcpy(info->max_block, (size_t[]){WC_MAX_BLOCK_THREADS, WC_MAX_BLOCK_THREADS, 64},
           sizeof info->max_block);
    info->max_block_threads = WC_MAX_BLOCK_THREADS;
    info->multiprocessors = wc_cpu_queue_threads();
    info->warp_size = WC_CPU_WARP_LANES;
}

static struct wc_device *devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_cpu);
    return &cpu;
}

static warpc_status select_device(struct wc_device *device)
{
    (void)device;
    return WARPC_SUCCESS;
}

static warpc_status sync_device(struct wc_context *context)
{
    return wc_cpu_stream_sync(context, NULL);
}

static warpc_status report(struct wc_context *context)
{
    (void)context;
    return wc_cpu_report_failure();
}

const struct wc_backend wc_cpu_backend = {
    .kind = "cpu",
    .is_host = true,
    .devices = devices,
    .select = select_device,
    .load = wc_cpu_load,
    .find_function = wc_cpu_find_function,
    .find_variable = wc_cpu_find_variable,
    .launch = wc_cpu_launch,
    .occupancy = wc_cpu_occupancy,
    .alloc = wc_cpu_alloc,
    .free = wc_cpu_free,
    .pin = wc_cpu_pin,
    .unpin = wc_cpu_unpin,
    .available = wc_cpu_available,
    .set_heap_size = wc_cpu_set_heap_size,
    .is_ordinary = wc_cpu_is_ordinary,
    .find_allocation = wc_cpu_find_allocation,
    .transfer = wc_cpu_transfer,
    .sync = sync_device,
    .report = report,
    .stream_create = wc_cpu_stream_create,
    .stream_destroy = wc_cpu_stream_destroy,
    .stream_sync = wc_cpu_stream_sync,
    .stream_query = wc_cpu_stream_query,
    .stream_wait = wc_cpu_stream_wait,
    .stream_call = wc_cpu_stream_call,
    .event_create = wc_cpu_event_create,
    .event_destroy = wc_cpu_event_destroy,
    .event_record = wc_cpu_event_record,
    .event_sync = wc_cpu_event_sync,
    .event_query = wc_cpu_event_query,
    .event_elapsed = wc_cpu_event_elapsed,
};
