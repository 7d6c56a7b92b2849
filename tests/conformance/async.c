/* Asynchronous loads, and barriers at which arriving and waiting are two steps. */
#include "check.h"

enum { THREADS = 80, STEPS = 4 };

struct cell {
    _Alignas(16) uint32_t words[8];
};

static struct cell *numbered_cells(void)
{
    static struct cell cells[STEPS * THREADS];
    for (uint32_t i = 0; i < COUNT_OF(cells); i++)
        cells[i].words[7] = i;
    return to_device(cells, sizeof cells);
}

static void check_mirrored(const uint64_t *out)
{
    const uint64_t *got = FETCH(out, THREADS);
    for (unsigned t = 0; t < THREADS; t++) {
        uint64_t want = 0;
        for (unsigned step = 0; step < STEPS; step++)
            want = fold(want, (step * THREADS) + THREADS - 1 - t);
        CHECK_EQUAL(got[t], want);
    }
}

WARPC_KERNEL static void load_ahead(const struct cell *in, uint64_t *out)
{
    WARPC_SHARED struct cell rows[2][THREADS];
    const unsigned t = warpc_thread_id(0);
    for (unsigned step = 0; step <= STEPS; step++) {
        if (step < STEPS)
            warpc_load_async(&rows[step % 2][t], &in[(step * THREADS) + t]);
        warpc_commit_loads();
        warpc_wait_loads(1);
        warpc_barrier();
        if (step)
            out[t] = fold(out[t], rows[(step - 1) % 2][THREADS - 1 - t].words[7]);
        warpc_barrier();
    }
}

TEST(a_wait_finishes_all_but_the_latest_loads)
{
    uint64_t *out = NEW(uint64_t, THREADS);
    LAUNCH(load_ahead, WARPC_CONFIG(.grid = {1}, .block = {THREADS}), numbered_cells(), out);
    check_mirrored(out);
}

/* The last thread has no work, and leaves. */
WARPC_KERNEL static void meet_in_phases(const struct cell *in, uint64_t *out)
{
    WARPC_SHARED uint32_t row[THREADS];
    WARPC_SHARED warpc_phase_barrier barrier;
    const unsigned t = warpc_thread_id(0);
    if (t == 0)
        warpc_phase_init(&barrier, THREADS + 1);
    warpc_barrier();
    if (t == THREADS) {
        warpc_phase_leave(&barrier);
        return;
    }
    for (unsigned step = 0; step < STEPS; step++) {
        warpc_load_async(&row[t], &in[(step * THREADS) + t].words[7]);
        warpc_phase_await_loads(&barrier);
        warpc_phase_wait(&barrier, warpc_phase_arrive(&barrier));
        const uint32_t seen = row[THREADS - 1 - t];
        warpc_phase_arrive(&barrier);
        out[t] = fold(out[t], seen);
        while (!warpc_phase_test_parity(&barrier, 1))
            ;
    }
}

TEST(a_phase_ends_when_its_threads_and_their_loads_have_arrived)
{
    uint64_t *out = NEW(uint64_t, THREADS);
    LAUNCH(meet_in_phases, WARPC_CONFIG(.grid = {1}, .block = {THREADS + 1}), numbered_cells(),
           out);
    check_mirrored(out);
}
