/* The processor that is interpreted, and the interpreter's other settings. */
#ifndef AMD_INTERPRETER_MACHINE_CHIP_H
#define AMD_INTERPRETER_MACHINE_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_LANES = 64, MAX_LDS_BYTES = 64 << 10, COMPUTE_UNITS = 4 };

struct chip {
    const char *name, *features;
    unsigned generation, lanes;
    bool has_accumulators; /* They share one file with the vector registers. */
    bool packs_thread_ids; /* All three arrive in v0. */
    bool sets_up_scratch;  /* Otherwise the kernel's prologue must. */
    unsigned max_scratch_bytes;
};

extern struct chip chip;
extern uint64_t step_limit;

/* Reads the environment. If that fails, it has said why. */
bool choose_chip(void);

/* Both repeat from run to run, unless AMD_INTERPRETER_SEED differs. */
uint64_t random_bits(void);
void fill_with_junk(void *memory, size_t size_bytes);

#endif
