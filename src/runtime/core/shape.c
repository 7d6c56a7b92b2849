/* Chooses and checks the shape of a launch. The chosen block depends on the threads to cover and on
 * the kernel's bounds, so a program gets the same one on every device with 32 lanes. */
#include "runtime/core/shape.h"

#include "runtime/core/thread.h"

#include <string.h>

enum { PREFERRED_THREADS = 256, ROW_THREADS = 32 };

static const char axes[] = "xyz";

static bool is_set(const size_t extent[3])
{
    return (extent[0] | extent[1] | extent[2]) != 0;
}

static void default_to_one(size_t to[3], const size_t from[3])
{
    to[0] = from[0];
    to[1] = from[1] ? from[1] : 1;
    to[2] = from[2] ? from[2] : 1;
}

static size_t blocks_to_cover(size_t threads, size_t block)
{
    if ((block & (block - 1)) == 0)
        return (threads >> __builtin_ctzl(block)) + ((threads & (block - 1)) != 0);
    return (threads / block) + (threads % block != 0);
}

static size_t volume(const size_t extent[3])
{
    return extent[0] * extent[1] * extent[2];
}

static bool grow(size_t block[3], int axis, size_t extent_wanted, size_t most_threads)
{
    if (block[axis] >= extent_wanted || 2 * volume(block) > most_threads)
        return false;
    block[axis] *= 2;
    return true;
}

/* Rows of one warp keep accesses along x consecutive, and the rest goes to y and z in turn. */
static void choose_block(const size_t threads[3], const struct wc_function *function,
                         size_t block[3])
{
    const warpc_device *device = &function->context->device->info;
    const size_t most = function->max_threads;
    const size_t preferred = most < PREFERRED_THREADS ? most : PREFERRED_THREADS;
    block[0] = block[1] = block[2] = 1;

    /* First what the grid's limits demand, which may take the block over the preferred size. */
    for (int axis = 0; axis < 3; axis++)
        while (blocks_to_cover(threads[axis], block[axis]) > device->max_grid[axis] &&
               grow(block, axis, device->max_block[axis], most))
            ;
    while (grow(block, 0, threads[0] < ROW_THREADS ? threads[0] : ROW_THREADS, preferred))
        ;
    const size_t depth = threads[2] < device->max_block[2] ? threads[2] : device->max_block[2];
    for (bool grew = true; grew;) {
        grew = grow(block, 1, threads[1], preferred);
        grew |= grow(block, 2, depth, preferred);
    }
    while (grow(block, 0, threads[0], preferred))
        ;
    /* Whole warps, which a kernel with warp operations counts on. */
    while (grow(block, 0, SIZE_MAX, device->warp_size < most ? device->warp_size : most))
        ;
}

static warpc_status refuse_block(const size_t block[3], const struct wc_function *function)
{
    const char *whose = "the device's limit";
    if (function->max_threads == function->kernel.max_threads)
        whose = "its WARPC_LAUNCH_BOUNDS";
    else if (function->max_threads < WC_MAX_BLOCK_THREADS)
        whose = "the limit that its registers set";
    return wc_error(WARPC_ERROR_LIMIT, "a block of %zu x %zu x %zu threads is over %s of %u",
                    block[0], block[1], block[2], whose, function->max_threads);
}

static warpc_status check_block(const size_t block[3], const struct wc_function *function)
{
    const warpc_device *device = &function->context->device->info;
    size_t required[3];
    if (wc_required_block(&function->kernel, required) &&
        memcmp(block, required, sizeof required) != 0)
        return wc_error(WARPC_ERROR_INVALID,
                        "a block of %zu x %zu x %zu threads is not the %zu x %zu x %zu of its "
                        ".reqntid",
                        block[0], block[1], block[2], required[0], required[1], required[2]);
    if (block[0] == 0)
        return wc_error(WARPC_ERROR_INVALID, "the block has 0 threads along x: set .block");
    if (block[0] > WC_MAX_BLOCK_THREADS || block[1] > WC_MAX_BLOCK_THREADS ||
        block[2] > WC_MAX_BLOCK_THREADS || volume(block) > function->max_threads)
        return refuse_block(block, function);
    for (int axis = 0; axis < 3; axis++)
        if (block[axis] > device->max_block[axis])
            return wc_error(WARPC_ERROR_LIMIT,
                            "a block of %zu threads along %c is over the limit of %zu", block[axis],
                            axes[axis], device->max_block[axis]);
    return WARPC_SUCCESS;
}

static warpc_status check_grid(const size_t grid[3], const warpc_device *device)
{
    for (int axis = 0; axis < 3; axis++)
        if (grid[axis] > device->max_grid[axis])
            return wc_error(WARPC_ERROR_LIMIT,
                            "a grid of %zu blocks along %c is over the limit of %zu", grid[axis],
                            axes[axis], device->max_grid[axis]);
    return WARPC_SUCCESS;
}

static warpc_status check_shared(size_t dynamic_bytes, const struct wc_function *function)
{
    size_t limit = function->context->device->info.max_shared_bytes;
    if (dynamic_bytes > limit || function->static_shared_bytes > limit - dynamic_bytes)
        return wc_error(WARPC_ERROR_LIMIT,
                        "%zu bytes of dynamic shared memory and %u of static are over the "
                        "device's limit of %zu",
                        dynamic_bytes, function->static_shared_bytes, limit);
    return WARPC_SUCCESS;
}

warpc_status wc_shape_launch(const warpc_config *config, struct wc_launch *launch)
{
    const struct wc_function *function = launch->function;
    const bool covers = !is_set(config->grid);
    if (!covers && is_set(config->threads))
        return wc_error(WARPC_ERROR_INVALID, "both .grid and .threads are set");

    size_t threads[3], grid[3], block[3];
    default_to_one(threads, config->threads);
    default_to_one(grid, config->grid);
    default_to_one(block, config->block);
    launch->grid[0] = 0;
    if (threads[0] == 0 && grid[0] == 0 && block[0] == 0)
        return WARPC_SUCCESS;
    if (covers && !is_set(config->block) && !wc_required_block(&function->kernel, block))
        choose_block(threads, function, block);
    WC_TRY(check_block(block, function));
    for (int axis = 0; covers && axis < 3; axis++)
        grid[axis] = blocks_to_cover(threads[axis], block[axis]);
    WC_TRY(check_grid(grid, &function->context->device->info));
    WC_TRY(check_shared(config->shared, function));

    for (int axis = 0; axis < 3; axis++) {
        launch->grid[axis] = (uint32_t)grid[axis];
        launch->block[axis] = (uint32_t)block[axis];
    }
    launch->shared_bytes = (uint32_t)config->shared;
    launch->stream = config->stream;
    return WARPC_SUCCESS;
}
