/* Finds a program's CPU code, chooses the tier for each launch, and queues it. An object's code is
 * linked into the process already. A module's is a shared library, loaded from memory. */
#include "runtime/cpu/cpu.h"

#include "abi/check.h"
#include "runtime/core/exit.h"
#include "runtime/core/files.h"
#include "runtime/core/program.h"
#include "runtime/core/thread.h"
#include "runtime/cpu/faults.h"
#include "runtime/cpu/fibers.h"
#include "runtime/cpu/runner.h"
#include "runtime/cpu/system.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_GRACE_NS = 2000 * 1000 * 1000 };

struct loaded {
    const struct wc_cpu_code *code;
    void *library;
};

/* The loader takes a path that it has seen for the same library, and descriptors are reused. So the
 * path spells a serial number in redundant steps, which lets the descriptor be closed. */
static void unique_path(int file, char path[static 256])
{
    static atomic_uint_fast64_t serial;
    char *end = stpcpy(path, "/proc/self/fd/");
    for (uint64_t bits = ++serial; bits; bits /= 2)
        end = stpcpy(end, bits % 2 ? "./" : "/");
    snprintf(end, (size_t)(path + 256 - end), "%d", file);
}

static warpc_status open_library(const struct wc_bundle_entry *entry, struct loaded *loaded)
{
    if (!wc_bundle_entry_is_whole_elf(entry))
        return wc_error(WARPC_ERROR_BAD_BUNDLE, "the bundle's CPU code is corrupt");
    int file = memfd_create("warpc-kernels", MFD_CLOEXEC);
    if (file < 0)
        return wc_error(WARPC_ERROR_DRIVER, "cannot load the bundle's CPU code: %m");

    char path[256];
    unique_path(file, path);
    if (!wc_write_all(file, entry->bytes, entry->size_bytes)) {
        wc_record_error("cannot load the bundle's CPU code: %m");
        close(file);
        return WARPC_ERROR_DRIVER;
    }
    loaded->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    close(file);
    loaded->code = loaded->library ? dlsym(loaded->library, WC_CPU_CODE_SYMBOL) : NULL;
    if (!loaded->code)
        return wc_error(WARPC_ERROR_BAD_BUNDLE, "cannot load the bundle's CPU code: %s", dlerror());
    return WARPC_SUCCESS;
}

static warpc_status find_code(const struct wc_image *image, struct loaded *loaded)
{
    const struct wc_loaded_program *program = image->program;
    struct wc_bundle_entry entry;
    if (program->code && program->code->cpu)
        loaded->code = program->code->cpu;
    else if (wc_bundle_find(&program->bundle, WC_ENTRY_HOST, &entry) && entry.size_bytes)
        WC_TRY(open_library(&entry, loaded));
    else if (program->manifest.header.flags & WC_MANIFEST_HAS_CPU)
        return wc_error(WARPC_ERROR_NO_CODE, "the bundle was cut from an object, which kept the "
                                             "CPU code: make one with `warpc pack`");
    else
        return wc_program_lacks(image, "cpu", "");

    if ((!loaded->code->version || loaded->code->version > WC_CPU_VERSION) &&
        loaded->code->version != WC_CPU_CHECKED_VERSION)
        return wc_error(WARPC_ERROR_BAD_BUNDLE, "the CPU code has format %zu, and this is %d",
                        (size_t)loaded->code->version, WC_CPU_VERSION);
    return WARPC_SUCCESS;
}

void wc_cpu_close_code(struct wc_image *image)
{
    struct loaded *loaded = image->handle;
    if (loaded->library)
        dlclose(loaded->library);
    free(loaded);
}

warpc_status wc_cpu_load(struct wc_image *image)
{
    image->handle = calloc(1, sizeof(struct loaded));
    if (!image->handle)
        return wc_out_of_host_memory();
    warpc_status status = find_code(image, image->handle);
    if (status)
        wc_cpu_close_code(image);
    return status;
}

static bool is_in_executable(const void *address)
{
    Dl_info info;
    struct link_map *object;
    return address && dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) && !object->l_prev;
}

/* A kernel may be waiting for a host that has given up, and must not keep the process alive. */
static bool finishes_in_grace_period(void)
{
    const struct wc_cpu_mark end = wc_cpu_end_of(0);
    const uint64_t deadline_ns = wc_now_ns() + EXIT_GRACE_NS;
    while (!wc_cpu_reached(end)) {
        if (wc_now_ns() > deadline_ns)
            return false;
        usleep(200);
    }
    return true;
}

bool wc_cpu_finish_with(const struct wc_image *image)
{
    /* The executable's destructors run first, and after them no library is unmapped. */
    static bool has_abandoned_work;
    const struct wc_code *code = image->program->code;
    if (code && has_abandoned_work)
        return false;
    if (!wc_exiting() || !is_in_executable(code))
        return !wc_cpu_wait(wc_cpu_end_of(0)) && !wc_exiting();
    has_abandoned_work = !finishes_in_grace_period();
    if (has_abandoned_work)
        fputs("warpc: warning: exiting with unfinished work on the CPU\n", stderr);
    return false;
}

const struct wc_cpu_code *wc_cpu_code_of(const struct wc_image *image)
{
    return ((const struct loaded *)image->handle)->code;
}

/* The handle is the best of the kernel's vectorised variants, or NULL. */
warpc_status wc_cpu_find_function(struct wc_function *function)
{
    const struct wc_cpu_code *code = wc_cpu_code_of(function->image);
    for (int variant = wc_cpu_variant; variant >= 0 && !function->handle; variant--) {
        const struct wc_cpu_vector_kernel *table = code->vector_kernels[variant];
        if (table && table[function->index].run_block)
            function->handle = (void *)&table[function->index];
    }
    return WARPC_SUCCESS;
}

warpc_status wc_cpu_find_variable(struct wc_image *image, uint32_t index, void **address)
{
    *address = wc_cpu_code_of(image)->variables[index];
    return WARPC_SUCCESS;
}

static const struct wc_cpu_vector_kernel *choose_tier(const struct wc_launch *launch)
{
    const struct wc_cpu_vector_kernel *vector = launch->function->handle;
    const uint32_t *block = launch->block;
    bool has_whole_rows = block[1] * block[2] == 1 || block[0] % WC_CPU_WARP_LANES == 0;
    if (vector && (vector->flags & WC_CPU_NEEDS_WHOLE_WARP_ROWS) && !has_whole_rows)
        return NULL;
    return vector;
}

static unsigned count_seats(const struct wc_launch *launch, bool uses_fibers, uint64_t blocks,
                            unsigned seats)
{
    unsigned block_threads = launch->block[0] * launch->block[1] * launch->block[2];
    /* A grid that is sized to the device may have a barrier, which needs every block running. */
    if (uses_fibers && blocks > seats && seats > WC_CPU_MAX_FIBERS / block_threads)
        seats = WC_CPU_MAX_FIBERS / block_threads;
    return blocks < seats ? (unsigned)blocks : seats;
}

warpc_status wc_cpu_prepare_launch(const struct wc_launch *launch, unsigned threads,
                                   struct wc_cpu_launch **command)
{
    WC_TRY(wc_cpu_check_stream(launch->stream));
    const struct wc_function *function = launch->function;
    const struct wc_cpu_kernel *kernel = &wc_cpu_code_of(function->image)->kernels[function->index];
    const struct wc_cpu_vector_kernel *vector = choose_tier(launch);
    const uint32_t *grid = launch->grid, *block = launch->block;
    const uint64_t blocks = (uint64_t)grid[0] * grid[1] * grid[2];
    const bool cooperates = kernel->flags & WC_CPU_COOPERATES;
    const unsigned seats = count_seats(launch, cooperates && !vector, blocks, threads);
    /* One range starts blocks in order, which those that wait for earlier ones need. */
    const unsigned range_count = cooperates && !launch->is_cooperative ? 1 : seats;

    const size_t argument_bytes = function->kernel.argument_bytes;
    const size_t alignment = argument_bytes ? function->kernel.argument_alignment : 1;
    struct wc_cpu_launch *queued = malloc(sizeof *queued + range_count * sizeof *queued->ranges +
                                          alignment + wc_round_up(argument_bytes, alignment));
    if (!queued)
        return wc_out_of_host_memory();
    void *arguments = (void *)wc_round_up((uintptr_t)(queued->ranges + range_count), alignment);
    *queued = (struct wc_cpu_launch){
        .command = {.run = wc_cpu_run_launch,
                    .seats = seats,
                    .needs_all_seats = launch->is_cooperative},
        .name = function->name,
        .kernel = kernel,
        .vector = vector,
        .services = &wc_cpu_services,
        .grid = {grid[0], grid[1], grid[2]},
        .block = {block[0], block[1], block[2]},
        .dynamic_shared_bytes = launch->shared_bytes,
        .is_cooperative = launch->is_cooperative,
        .arguments = arguments,
        .range_count = range_count,
    };
    if (argument_bytes)
        memcpy(arguments, launch->arguments, argument_bytes);
    wc_cpu_split(queued->ranges, range_count, blocks);
    wc_cpu_catch_faults();
    *command = queued;
    return WARPC_SUCCESS;
}

/* A kernel that watches memory has one range, unless all its blocks start at once. */
static uint64_t count_unclaimed_blocks(const struct wc_cpu_command *command)
{
    const struct wc_cpu_launch *launch = (const struct wc_cpu_launch *)command;
    const struct wc_cpu_range *range = launch->ranges;
    const uint64_t next = range->next;
    const uint32_t *block = launch->block;
    /* Fibers take too much memory to go on doubling them. */
    if (!launch->vector && command->threads * block[0] * block[1] * block[2] > WC_CPU_MAX_FIBERS)
        return 0;
    return next < range->end ? range->end - next : 0;
}

warpc_status wc_cpu_launch(struct wc_context *context, const struct wc_launch *launch)
{
    (void)context;
    struct wc_cpu_launch *queued;
    WC_TRY(wc_cpu_prepare_launch(launch, wc_cpu_queue_threads(), &queued));
    if ((queued->kernel->flags & WC_CPU_WATCHES) && !launch->is_cooperative)
        queued->command.count_unclaimed = count_unclaimed_blocks;
    return wc_cpu_submit(&queued->command, (uintptr_t)launch->stream, NULL);
}
