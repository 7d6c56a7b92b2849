/* Makes one call of each kind, on a stand-in that runs nothing, and says how they went. */
#include <stdio.h>
#include <warpc.h>

WARPC_DEVICE static int calls;

WARPC_KERNEL static void count(int *out, int step)
{
    *out = calls += step;
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static int try_memory(void)
{
    char host[64] = "";
    void *pointers[] = {warpc_alloc(64), warpc_alloc_pinned(64)};
    size_t available;
    for (int i = 0; i < 2; i++) {
        if (!pointers[i] || warpc_fill(pointers[i], 1, 64) || warpc_copy(pointers[i], host, 64) ||
            warpc_copy_2d(host, 8, pointers[i], 16, 4, 2))
            return 1;
        warpc_free(pointers[i]);
    }
    return warpc_fill(host, 1, 64) || host[63] != 1 || warpc_memory_available(&available);
}

static int try_streams(void)
{
    warpc_stream stream;
    warpc_event start, stop;
    double milliseconds;
    if (warpc_stream_create(&stream) || warpc_event_create(&start) || warpc_event_create(&stop) ||
        warpc_event_record(start, stream) || warpc_stream_call(stream, do_nothing, NULL) ||
        warpc_event_record(stop, stream) || warpc_stream_wait(NULL, stop) ||
        warpc_event_elapsed(start, stop, &milliseconds) || warpc_stream_sync(stream) ||
        warpc_stream_query(stream))
        return 1;
    warpc_event_destroy(start);
    warpc_event_destroy(stop);
    warpc_stream_destroy(stream);
    return 0;
}

int main(void)
{
    const warpc_device *device = warpc_current_device();
    if (!device || try_memory() || try_streams() || *warpc_last_error()) {
        puts(warpc_last_error());
        return 1;
    }
    printf("%s: %u lanes, %zu shared, block %zu %zu %zu, grid %zu %zu %zu\n", device->arch,
           device->warp_size, device->max_shared_bytes, device->max_block[0], device->max_block[1],
           device->max_block[2], device->max_grid[0], device->max_grid[1], device->max_grid[2]);
    int failed = warpc_launch(count, warpc_cover(1000), &calls, 1) || warpc_sync();
    puts(failed ? warpc_last_error() : "launched");
    return failed;
}
