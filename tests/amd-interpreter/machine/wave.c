/* Starts waves as "Initial Kernel Execution State" in LLVM's guide to AMDGPU says. */
#include "machine/wave.h"

#include "machine/regions.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Made-up addresses, by which an access to scratch memory shows that it was set up rightly. */
static const uint64_t SCRATCH_BASE = 0x7abc00000000, SCRATCH_WAVE_STRIDE = 1 << 24;

/* Waves are large, and fresh pages are slow. */
static GSList *spare_waves;

static unsigned field(uint32_t word, unsigned first, unsigned count)
{
    return word >> first & low_bits(count);
}

static unsigned threads_of(const struct dispatch *dispatch)
{
    return dispatch->block[0] * dispatch->block[1] * dispatch->block[2];
}

static void *new_junk(size_t size_bytes)
{
    void *memory = g_malloc(size_bytes + LOAD_SLACK_BYTES);
    fill_with_junk(memory, size_bytes + LOAD_SLACK_BYTES);
    return memory;
}

struct block *start_block(const struct dispatch *dispatch, uint64_t number)
{
    const uint32_t *grid = dispatch->grid;
    struct block *block = g_new(struct block, 1);
    *block = (struct block){
        .id = {number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]},
        .lds = new_junk(dispatch->lds_bytes),
        .live_waves = (threads_of(dispatch) + chip.lanes - 1) / chip.lanes,
    };
    return block;
}

static void set_pair(struct wave *wave, unsigned index, uint64_t value)
{
    memcpy(&wave->scalars[index], &value, sizeof value);
}

static void set_user_scalars(struct wave *wave)
{
    const struct dispatch *dispatch = wave->dispatch;
    /* In the order of their bits in the descriptor. Nothing is behind the queue's address. */
    const struct {
        unsigned words;
        uint64_t value;
    } inputs[] = {{4, SCRATCH_BASE},
                  {2, (uintptr_t)dispatch->packet},
                  {2, 0},
                  {2, (uintptr_t)dispatch->arguments},
                  {2, 0},
                  {2, SCRATCH_BASE},
                  {1, dispatch->scratch_bytes}};
    unsigned next = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (field(dispatch->kernel->descriptor->properties, i, 1)) {
            memcpy(&wave->scalars[next], &inputs[i].value, MIN(inputs[i].words, 2) * 4);
            next += inputs[i].words;
        }
    const unsigned preloaded = dispatch->kernel->descriptor->preloaded_arguments;
    memcpy(&wave->scalars[next], (uint32_t *)dispatch->arguments + field(preloaded, 7, 9),
           field(preloaded, 0, 7) * 4);
}

static void set_system_scalars(struct wave *wave)
{
    const uint32_t rsrc2 = wave->dispatch->kernel->descriptor->rsrc2, *id = wave->block->id;
    if (chip.generation >= 12) {
        wave->scalars[TTMP + 9] = id[0];
        wave->scalars[TTMP + 8] = wave->index << 25;
        if (field(rsrc2, 8, 2))
            wave->scalars[TTMP + 7] = id[1] | (field(rsrc2, 9, 1) ? id[2] << 16 : 0);
    } else {
        unsigned next = field(rsrc2, 1, 5);
        for (unsigned axis = 0; axis < 3; axis++)
            if (field(rsrc2, 7 + axis, 1))
                wave->scalars[next++] = id[axis];
        next += field(rsrc2, 10, 1);
        if (field(rsrc2, 0, 1) && !chip.sets_up_scratch)
            wave->scalars[next] = wave->scratch_address - SCRATCH_BASE;
    }
    if (field(rsrc2, 0, 1) && chip.sets_up_scratch)
        set_pair(wave, FLAT_SCRATCH, wave->scratch_address);
}

static void set_thread_ids(struct wave *wave)
{
    const uint32_t *size = wave->dispatch->block;
    const unsigned first = wave->index * chip.lanes;
    const unsigned lanes = MIN(chip.lanes, threads_of(wave->dispatch) - first);
    const unsigned axes = 1 + field(wave->dispatch->kernel->descriptor->rsrc2, 11, 2);
    set_pair(wave, EXEC, low_bits(lanes));
    for (unsigned lane = 0; lane < lanes; lane++)
        for (unsigned axis = 0, rest = first + lane; axis < MIN(axes, 3); rest /= size[axis++])
            if (axis && chip.packs_thread_ids)
                wave->vectors[0][lane] |= rest % size[axis] << 10 * axis;
            else
                wave->vectors[axis][lane] = rest % size[axis];
}

struct wave *start_wave(struct dispatch *dispatch, struct block *block, unsigned index)
{
    const struct kernel_descriptor *descriptor = dispatch->kernel->descriptor;
    struct wave *wave = spare_waves ? spare_waves->data : g_new(struct wave, 1);
    spare_waves = g_slist_delete_link(spare_waves, spare_waves);
    memset(wave, 0, offsetof(struct wave, scalars));
    wave->dispatch = dispatch;
    wave->block = block;
    wave->index = index;
    wave->pc = (uintptr_t)descriptor + descriptor->entry_offset;
    wave->mode = field(descriptor->rsrc1, 12, 8);
    wave->scratch = new_junk((size_t)dispatch->scratch_bytes * chip.lanes);
    wave->scratch_address = SCRATCH_BASE + (index + 1) * SCRATCH_WAVE_STRIDE;

    fill_with_junk(wave->scalars, sizeof wave->scalars);
    fill_with_junk(wave->vectors, dispatch->vectors * sizeof *wave->vectors);
    fill_with_junk(wave->vectors + FIRST_ACCUMULATOR,
                   dispatch->accumulators * sizeof *wave->vectors);
    set_pair(wave, SCC, random_bits() & 1);
    set_user_scalars(wave);
    set_system_scalars(wave);
    set_thread_ids(wave);
    return wave;
}

static void open_barrier_if_full(struct block *block)
{
    if (block->arrived_waves < block->live_waves)
        return;
    block->arrived_waves = 0;
    block->barriers_passed++;
}

void arrive_at_barrier(struct wave *wave)
{
    wave->awaited_barrier = wave->block->barriers_passed + 1;
    wave->block->arrived_waves++;
    open_barrier_if_full(wave->block);
}

void free_wave(struct wave *wave)
{
    struct block *block = wave->block;
    g_free(wave->scratch);
    spare_waves = g_slist_prepend(spare_waves, wave);
    if (--block->live_waves) {
        open_barrier_if_full(block);
        return;
    }
    g_free(block->lds);
    g_free(block);
}

void stop(const struct wave *wave, enum fault fault, const char *format, ...)
{
    const struct kernel *kernel = wave->dispatch->kernel;
    const uint32_t *id = wave->block->id;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "amd-interpreter: %s: ", chip.name);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, ": `%s` at %#" PRIx64 " in %s, block (%u, %u, %u), wave %u\n",
            wave->running_text ? wave->running_text : "",
            wave->running_pc - (uintptr_t)kernel->code->image, kernel->name, id[0], id[1], id[2],
            wave->index);
    longjmp(wave->dispatch->stopped, fault);
}
