/* Grid barriers. The checker knows one block at a time, so a block that waits takes its threads and
 * its shared memory with it. It goes on as if it were a new block, of a launch that follows this.
 */
#include "runtime/check/state.h"

#include <stdlib.h>
#include <string.h>

struct kept_shared {
    char *data; /* NULL if the block has not touched it */
    uint8_t *written;
    uint16_t alignment;
};

struct kept_block {
    struct wc_group group;
    uint32_t at_barrier[WC_WARPS];
    struct wc_checked_thread *running, *threads;
    size_t thread_count;
    struct kept_shared *shared;
};

/* What releases have told its threads is dropped, since the barrier tells them more. */
static void put_away(struct kept_block *kept)
{
    const uint32_t *size = wc_checker.command->block;
    kept->group = wc_checker.block;
    kept->group.gathered = kept->group.shared = (struct wc_knowledge){0};
    wc_checker.block = (struct wc_group){0};
    memcpy(kept->at_barrier, wc_checker.at_barrier, sizeof kept->at_barrier);
    memset(wc_checker.at_barrier, 0, sizeof wc_checker.at_barrier);

    kept->running = wc_checker.thread;
    kept->thread_count = (size_t)size[0] * size[1] * size[2];
    kept->threads = wc_check_calloc(kept->thread_count, sizeof *kept->threads);
    for (size_t i = 0; i < kept->thread_count; i++) {
        kept->threads[i] = wc_checker.threads[i];
        kept->threads[i].knowledge = (struct wc_knowledge){0};
        wc_checker.threads[i] = (struct wc_checked_thread){0};
    }

    kept->shared = wc_check_calloc(wc_checker.shared_count, sizeof *kept->shared);
    for (size_t i = 0; i < wc_checker.shared_count; i++) {
        struct wc_checked_object *object = &wc_checker.shared[i];
        if (object->block_time != wc_checker.block_time)
            continue;
        kept->shared[i] = (struct kept_shared){object->data, object->written, object->alignment};
        object->data = NULL;
        object->written = NULL;
    }
}

static void bring_back(const struct kept_block *kept)
{
    wc_checker.block = kept->group;
    memcpy(wc_checker.at_barrier, kept->at_barrier, sizeof kept->at_barrier);
    wc_checker.thread = kept->running;
    for (size_t i = 0; i < kept->thread_count; i++) {
        free(wc_checker.threads[i].variables);
        wc_checker.threads[i] = kept->threads[i];
    }
    for (size_t i = 0; i < wc_checker.shared_count; i++) {
        struct wc_checked_object *object = &wc_checker.shared[i];
        if (!kept->shared[i].data)
            continue;
        free(object->data);
        free(object->written);
        object->data = kept->shared[i].data;
        object->written = kept->shared[i].written;
        object->alignment = kept->shared[i].alignment;
        object->block_time = wc_checker.block_time;
    }
    free(kept->threads);
    free(kept->shared);
}

void wc_check_grid_wait(struct wc_cpu_thread *self)
{
    struct kept_block kept;
    wc_confirm_unwritten(true);
    put_away(&kept);
    wc_cpu_wait_for_grid(self);

    const uint32_t *id = self->block->id;
    if (!(id[0] | id[1] | id[2])) {
        wc_confirm_unwritten(false);
        wc_drop_releases();
        /* Other streams' earlier commands fall behind it too: that errs to silence. */
        wc_checker.horizon = ++wc_checker.now;
    }
    wc_begin_block();
    bring_back(&kept);
}
