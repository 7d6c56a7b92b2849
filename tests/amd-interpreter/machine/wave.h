/* The state of a running kernel: its dispatch, blocks (AMD's work-groups) and waves. */
#ifndef AMD_INTERPRETER_MACHINE_WAVE_H
#define AMD_INTERPRETER_MACHINE_WAVE_H

#include "machine/chip.h"
#include "machine/code_object.h"

#include <setjmp.h>

/* Places in wave.scalars, after s0 to s105. Each of these has room for 64 bits. */
enum { VCC = 106, TTMP = 108, M0 = 124, EXEC = 126, FLAT_SCRATCH = 128, SCC = 130, DISCARD = 132 };
enum { SCALARS = 134, FIRST_ACCUMULATOR = 256, VECTORS = 512 };

/* The high words of flat addresses in LDS and scratch memory. No address of the host has them. */
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };

enum fault { NO_FAULT, BAD_ADDRESS, BAD_INSTRUCTION, TRAP, HANG };

struct dispatch {
    const struct kernel *kernel;
    uint32_t grid[3], block[3]; /* in blocks, and in threads */
    uint32_t lds_bytes;         /* static and dynamic */
    uint32_t scratch_bytes;     /* for each lane */
    void *arguments, *packet;
    unsigned vectors, accumulators; /* how many registers a wave has */
    jmp_buf stopped;
};

struct block {
    uint32_t id[3];
    unsigned char *lds;
    unsigned live_waves, arrived_waves;
    uint64_t barriers_passed;
};

struct wave {
    struct dispatch *dispatch;
    struct block *block;
    unsigned index; /* in the block */
    bool has_ended, is_waiting;
    uint64_t awaited_barrier;
    uint64_t pc;         /* of the next instruction */
    uint64_t running_pc; /* these two are for messages */
    const char *running_text;
    uint32_t mode;
    unsigned indexed_operands; /* as s_set_gpr_idx_on gives them */
    unsigned char *scratch;    /* one lane's after another's */
    uint64_t scratch_address;  /* what the code must name to reach it */
    uint32_t scalars[SCALARS];
    uint32_t vectors[VECTORS][MAX_LANES];
};

/* Whatever the hardware does not set in them is junk. */
struct block *start_block(const struct dispatch *dispatch, uint64_t number);
struct wave *start_wave(struct dispatch *dispatch, struct block *block, unsigned index);
/* The block goes with its last wave. */
void free_wave(struct wave *wave);

void arrive_at_barrier(struct wave *wave);

/* Says what went wrong and where, and jumps to dispatch.stopped with the fault. */
G_GNUC_PRINTF(3, 4)
_Noreturn void stop(const struct wave *wave, enum fault fault, const char *format, ...);

static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline uint64_t scalar_pair(const struct wave *wave, unsigned index)
{
    return wave->scalars[index] | (uint64_t)wave->scalars[index + 1] << 32;
}

static inline uint64_t active_lanes(const struct wave *wave)
{
    return scalar_pair(wave, EXEC) & low_bits(chip.lanes);
}

#define EACH_LANE(lane, mask)                                \
    for (uint64_t left_ = (mask); left_; left_ &= left_ - 1) \
        for (unsigned lane = __builtin_ctzll(left_), once_ = 1; once_; once_ = 0)

#endif
