/* Interleaves the waves of several blocks in slices of random length, so that code which counts on
 * an order of waves goes wrong. */
#include "isa/scheduler.h"

#include "isa/instruction.h"

#include <inttypes.h>

/* More blocks start if none ends for a while, in case those that run are waiting for them. */
enum { MAX_RESIDENT_BLOCKS = 64, STEPS_BEFORE_ANOTHER_BLOCK = 1 << 18, SLICE_LENGTHS = 11 };

struct schedule {
    struct dispatch *dispatch;
    GPtrArray *waves;
    uint64_t started_blocks, resident_blocks;
    uint64_t steps, last_start, last_end; /* the last two are values of `steps` */
};

static const struct instruction *fetch(struct wave *wave)
{
    const struct dispatch *dispatch = wave->dispatch;
    const struct code_object *code = dispatch->kernel->code;
    const uint64_t offset = wave->pc - code->text;
    if (offset >= code->text_bytes || offset % 4)
        stop(wave, BAD_ADDRESS, "the wave has jumped to %#" PRIx64 ", outside its code", wave->pc);
    if (!code->decoded[offset / 4])
        code->decoded[offset / 4] = decode(wave->pc, code->text_bytes - offset);
    const struct instruction *instruction = code->decoded[offset / 4];
    wave->running_pc = wave->pc;
    wave->running_text = instruction->text;
    wave->pc += instruction->size_bytes;
    if (instruction->vectors > dispatch->vectors ||
        instruction->accumulators > dispatch->accumulators)
        stop(wave, BAD_INSTRUCTION, "the kernel has only %u vector and %u accumulation registers",
             dispatch->vectors, dispatch->accumulators);
    return instruction;
}

/* Returns the number of steps, counting one for a wave that only waits. */
static unsigned run_slice(struct wave *wave)
{
    if (wave->is_waiting && wave->block->barriers_passed < wave->awaited_barrier)
        return 1;
    wave->is_waiting = false;
    const unsigned length = 1U << random_bits() % SLICE_LENGTHS;
    unsigned steps = 0;
    for (; steps < length && !wave->is_waiting && !wave->has_ended; steps++) {
        const struct instruction *instruction = fetch(wave);
        instruction->execute(wave, instruction);
    }
    return steps;
}

static void start_blocks(struct schedule *schedule)
{
    struct dispatch *dispatch = schedule->dispatch;
    const uint64_t blocks = (uint64_t)dispatch->grid[0] * dispatch->grid[1] * dispatch->grid[2];
    while (schedule->started_blocks < blocks && schedule->resident_blocks < MAX_RESIDENT_BLOCKS &&
           (schedule->resident_blocks < COMPUTE_UNITS ||
            schedule->steps - MAX(schedule->last_start, schedule->last_end) >
                STEPS_BEFORE_ANOTHER_BLOCK)) {
        struct block *block = start_block(dispatch, schedule->started_blocks++);
        for (unsigned i = 0; i < block->live_waves; i++)
            g_ptr_array_add(schedule->waves, start_wave(dispatch, block, i));
        schedule->resident_blocks++;
        schedule->last_start = schedule->steps;
    }
}

static void run_waves(struct schedule *schedule)
{
    GPtrArray *waves = schedule->waves;
    for (start_blocks(schedule); waves->len; start_blocks(schedule)) {
        const unsigned chosen = random_bits() % waves->len;
        struct wave *wave = waves->pdata[chosen];
        schedule->steps += run_slice(wave);
        if (wave->has_ended) {
            schedule->resident_blocks -= wave->block->live_waves == 1;
            schedule->last_end = schedule->steps;
            g_ptr_array_remove_index_fast(waves, chosen);
        } else if (schedule->steps - schedule->last_end > step_limit) {
            stop(wave, HANG, "no wave has ended in %" PRIu64 " steps", step_limit);
        }
    }
}

static void count_registers(struct dispatch *dispatch)
{
    const struct kernel_descriptor *descriptor = dispatch->kernel->descriptor;
    const unsigned total = ((descriptor->rsrc1 & 0x3f) + 1) * 8;
    const unsigned first_accumulator = ((descriptor->rsrc3 & 0x3f) + 1) * 4;
    dispatch->vectors = MIN(total, chip.has_accumulators ? first_accumulator : FIRST_ACCUMULATOR);
    dispatch->accumulators = MIN(total - dispatch->vectors, VECTORS - FIRST_ACCUMULATOR);
}

enum fault run_dispatch(struct dispatch *dispatch)
{
    GPtrArray *const waves = g_ptr_array_new_with_free_func((GDestroyNotify)free_wave);
    count_registers(dispatch);
    const enum fault fault = setjmp(dispatch->stopped);
    if (!fault)
        run_waves(&(struct schedule){.dispatch = dispatch, .waves = waves});
    g_ptr_array_unref(waves);
    return fault;
}
