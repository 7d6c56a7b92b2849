/* What runner.c needs of whatever runs the kernels: judge.c or device.c. A failure ends the
 * process with a message. */
#ifndef FUZZ_MACHINE_H
#define FUZZ_MACHINE_H

#include "memory.h"

#include <stdbool.h>
#include <stddef.h>

/* Exit statuses */
enum {
    REFUSED = 3,     /* the code does not load, or the launch does not start */
    NO_VERDICT = 77, /* the device is absent, or the judge gives up on a kernel */
};

struct launch {
    char kernel[64];
    size_t grid[3], block[3];
    struct arguments { /* as PARAMETERS */
        const void *noise;
        const f32 *floats;
        u32 *page, *page_out;
        struct outputs *out;
        void *board;
        u32 n;
        i32 s;
        u32 u;
        u64 w;
    } arguments;
};

/* Returns whether kernels can reach the process's ordinary memory. */
bool machine_open(unsigned lanes);
void machine_load(const char *path);
void *machine_allocate(size_t bytes);
void machine_copy(void *to, const void *from, size_t bytes);
void machine_launch(const struct launch *launch);

#endif
