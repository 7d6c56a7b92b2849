/* Blocks that wait for each other: warpc_grid_barrier() and cooperative launches. */
#include "check.h"

enum { ROUNDS = 4, MOST_BLOCKS = 6, MOST_THREADS = 96 };

static size_t opposite(size_t i, size_t count, unsigned round)
{
    return (count - 1 - i + round) % count;
}

/* Registers, a local array and shared memory all last across the barriers. */
WARPC_KERNEL static void exchange(uint64_t *cells, uint64_t *out)
{
    WARPC_SHARED uint64_t kept[MOST_THREADS];
    const size_t threads = (size_t)warpc_block_size(0) * warpc_block_size(1);
    const size_t own = warpc_thread_id(0) + (warpc_block_size(0) * warpc_thread_id(1));
    const size_t block = warpc_block_id(0) + (warpc_grid_size(0) * warpc_block_id(2));
    const size_t i = (block * threads) + own;
    const size_t count = threads * warpc_grid_size(0) * warpc_grid_size(2);
    uint64_t seen[ROUNDS], value = i;
    kept[threads - 1 - own] = block;
    for (unsigned round = 0; round < ROUNDS; round++) {
        cells[i] = value;
        warpc_grid_barrier();
        seen[(round + i) % ROUNDS] = value = fold(value, cells[opposite(i, count, round)]);
        warpc_grid_barrier();
    }
    out[i] = FOLD(value, seen[i % ROUNDS], kept[own]);
}

static void check_exchange(const uint64_t *out, size_t blocks, size_t threads)
{
    const size_t count = blocks * threads;
    uint64_t *values = on_host((ROUNDS + 1) * count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = i;
    for (unsigned round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            values[((round + 1) * count) + i] = fold(
                values[(round * count) + i], values[(round * count) + opposite(i, count, round)]);
    const uint64_t *got = FETCH(out, count);
    CHECK_EACH(i, count, got[i],
               FOLD(values[(ROUNDS * count) + i], values[count + i], i / threads));
}

static size_t few_blocks(warpc_config config)
{
    size_t blocks;
    MUST(warpc_resident_blocks(exchange, config, &blocks));
    CHECK(blocks >= 2);
    return blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS;
}

TEST(blocks_see_what_others_wrote_before_a_grid_barrier)
{
    static const size_t shapes[][2] = {{96, 1}, {1, 1}, {7, 5}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        warpc_config config = {.block = {shapes[s][0], shapes[s][1]}};
        const size_t threads = shapes[s][0] * shapes[s][1], blocks = few_blocks(config) & ~1UL;
        config.grid[0] = blocks / 2;
        config.grid[2] = 2;
        uint64_t *out = NEW(uint64_t, blocks *threads);
        LAUNCH(exchange, config, NEW(uint64_t, blocks *threads), out);
        check_exchange(out, blocks, threads);
    }
}

TEST(as_many_blocks_as_are_resident_may_meet_and_no_more)
{
    warpc_config config = {.block = {8}};
    MUST(warpc_resident_blocks(exchange, config, &config.grid[0]));
    const size_t blocks = config.grid[0];
    uint64_t *cells = NEW(uint64_t, blocks * 8), *out = NEW(uint64_t, blocks * 8);
    LAUNCH(exchange, config, cells, out);
    check_exchange(out, blocks, 8);
    config.grid[0]++;
    CHECK_EQUAL(warpc_launch(exchange, config, cells, out), WARPC_ERROR_LIMIT);
    CHECK(strstr(warpc_last_error(), "must all run at once"));
}

TEST(grids_in_different_streams_have_their_own_barriers)
{
    warpc_config config = {.block = {32}};
    const size_t most = few_blocks(config);
    uint64_t *cells[2], *out[2];
    warpc_stream streams[2];
    for (size_t s = 0; s < 2; s++) {
        cells[s] = NEW(uint64_t, most * 32);
        out[s] = NEW(uint64_t, most * 32);
        MUST(warpc_stream_create(&streams[s]));
    }
    for (size_t launch = 0; launch < 8; launch++) {
        config.grid[0] = most - (launch % 2);
        config.stream = streams[launch % 2];
        LAUNCH(exchange, config, cells[launch % 2], out[launch % 2]);
    }
    for (size_t s = 0; s < 2; s++) {
        MUST(warpc_stream_sync(streams[s]));
        warpc_stream_destroy(streams[s]);
        check_exchange(out[s], most - s, 32);
    }
}

WARPC_KERNEL static void wait_for_all(unsigned *arrivals)
{
    warpc_atomic_add(arrivals, 1);
    while (__atomic_load_n(arrivals, __ATOMIC_RELAXED) < warpc_grid_size(0))
        ;
}

TEST(blocks_of_a_cooperative_launch_may_wait_for_later_ones)
{
    warpc_config config = {.block = {1}};
    MUST(warpc_resident_blocks(wait_for_all, config, &config.grid[0]));
    unsigned *arrivals = NEW(unsigned, 1);
    MUST(warpc_launch_cooperative(wait_for_all, config, arrivals));
    CHECK_EQUAL(*FETCH(arrivals, 1), config.grid[0]);
    config.grid[0]++;
    CHECK_EQUAL(warpc_launch_cooperative(wait_for_all, config, arrivals), WARPC_ERROR_LIMIT);
}
