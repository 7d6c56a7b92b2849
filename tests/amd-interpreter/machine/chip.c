#include "machine/chip.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A lane's scratch memory is limited by the width of COMPUTE_TMPRING_SIZE.WAVESIZE. */
static const struct chip chips[] = {
    {"gfx90a", ":sramecc+:xnack-", 9, 64, true, true, false, 131056},
    {"gfx942", ":sramecc+:xnack-", 9, 64, true, true, true, 131056},
    {"gfx1030", "", 10, 32, false, false, false, 262112},
    {"gfx1100", "", 11, 32, false, true, true, 262136},
    {"gfx1201", "", 12, 32, false, true, true, 2097144},
};

struct chip chip;
uint64_t step_limit;

static uint64_t random_state;
static uint64_t junk[1 << 13];

/* SplitMix64. */
uint64_t random_bits(void)
{
    uint64_t bits = random_state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

void fill_with_junk(void *memory, size_t size_bytes)
{
    const size_t half = sizeof junk / 2;
    for (size_t done = 0; done < size_bytes; done += half)
        memcpy((char *)memory + done, (char *)junk + random_bits() % half,
               MIN(half, size_bytes - done));
}

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 0) : otherwise;
}

bool choose_chip(void)
{
    step_limit = setting("AMD_INTERPRETER_STEPS", 100 * 1000 * 1000);
    random_state = setting("AMD_INTERPRETER_SEED", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(junk); i++)
        junk[i] = random_bits();

    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        if (g_strcmp0(getenv("AMD_INTERPRETER_CHIP"), chips[i].name) == 0) {
            chip = chips[i];
            return true;
        }
    fputs("amd-interpreter: AMD_INTERPRETER_CHIP must be one of", stderr);
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        fprintf(stderr, " %s", chips[i].name);
    fputc('\n', stderr);
    return false;
}
