/* Shared memory, static and dynamic. */
#include "blocks.h"

static unsigned mirror(struct place at)
{
    return at.threads - 1 - at.thread;
}

ON_DEVICE(variables_of_several_types_do_not_overlap)
{
    WARPC_SHARED char bytes[MOST_THREADS + 1];
    WARPC_SHARED double doubles[MOST_THREADS];
    WARPC_SHARED struct {
        char tag;
        __int128 wide;
    } first;
    uint64_t *dynamic = warpc_dynamic_shared();
    bytes[at.thread] = (char)at.thread;
    doubles[at.thread] = at.block + 0.5;
    dynamic[at.thread] = token(at.block, at.thread);
    if (at.thread == 0)
        first.tag = 'f', first.wide = -(__int128)at.block;
    warpc_barrier();
    return FOLD(bytes[mirror(at)], BITS(doubles[mirror(at)]), dynamic[mirror(at)], first.tag,
                (uint64_t)first.wide);
}
EXPECTED(variables_of_several_types_do_not_overlap)
{
    return FOLD((char)mirror(at), BITS(at.block + 0.5), token(at.block, mirror(at)), 'f',
                -(uint64_t)at.block);
}

/* There is one variable for the block, however often the function is called or inlined. */
static uint32_t *scratch(void)
{
    WARPC_SHARED uint32_t words[MOST_THREADS];
    return words;
}

WARPC_SHARED uint32_t at_file_scope[MOST_THREADS];

ON_DEVICE(variables_in_helpers_and_at_file_scope)
{
    scratch()[at.thread] = token(at.block, at.thread);
    at_file_scope[at.thread] = at.thread;
    warpc_barrier();
    return FOLD(scratch()[mirror(at)], at_file_scope[mirror(at)]);
}
EXPECTED(variables_in_helpers_and_at_file_scope)
{
    return FOLD(token(at.block, mirror(at)), mirror(at));
}

static uint32_t read_scratch(unsigned i)
{
    return scratch()[i];
}

static uint32_t read_file_scope(unsigned i)
{
    return at_file_scope[i];
}

ON_DEVICE(variables_reached_through_function_pointers)
{
    static uint32_t (*const READERS[])(unsigned) = {read_scratch, read_file_scope};
    at_file_scope[at.thread] = at.block;
    scratch()[at.thread] = at.thread + 5;
    warpc_barrier();
    return READERS[at.thread % 2](mirror(at));
}
EXPECTED(variables_reached_through_function_pointers)
{
    return at.thread % 2 ? at.block : mirror(at) + 5;
}

ON_DEVICE(shared_pointers_to_shared_memory)
{
    WARPC_SHARED struct link {
        const struct link *next;
        unsigned value;
    } ring[MOST_THREADS];
    ring[at.thread] = (struct link){&ring[(at.thread + 1) % at.threads], at.thread};
    warpc_barrier();
    return ring[at.thread].next->next->value;
}
EXPECTED(shared_pointers_to_shared_memory)
{
    return (at.thread + 2) % at.threads;
}

ON_DEVICE(alignment_is_honoured)
{
    WARPC_SHARED char odd[3];
    WARPC_SHARED _Alignas(256) char aligned[5];
    const void *volatile addresses[] = {odd, aligned, warpc_dynamic_shared()};
    return FOLD(at.block, (uintptr_t)addresses[1] % 256, (uintptr_t)addresses[2] % 16);
}
EXPECTED(alignment_is_honoured)
{
    return FOLD(at.block, 0, 0);
}

static uint32_t sum_mirrored(uint32_t *words, unsigned count)
{
    const struct place at = here();
    for (unsigned i = at.thread; i < count; i += at.threads)
        words[i] = token(at.block, i);
    warpc_barrier();
    uint32_t sum = 0;
    for (unsigned i = at.thread; i < count; i += at.threads)
        sum += words[count - 1 - i];
    return sum;
}

WARPC_KERNEL static void use_static(unsigned count, uint32_t *sums)
{
    WARPC_SHARED uint32_t words[48 * 1024 / 4];
    sums[slot_of(here())] = sum_mirrored(words, count);
}

WARPC_KERNEL static void use_dynamic(unsigned count, uint32_t *sums)
{
    sums[slot_of(here())] = sum_mirrored(warpc_dynamic_shared(), count);
}

static void check_sums(void (*kernel)(unsigned, uint32_t *), unsigned count, size_t dynamic_bytes)
{
    uint32_t *sums = NEW(uint32_t, 5 * 128), want[5 * 128] = {0};
    LAUNCH(kernel, WARPC_CONFIG(.grid = {5}, .block = {128}, .shared = dynamic_bytes), count, sums);
    for (unsigned block = 0; block < 5; block++)
        for (unsigned i = 0; i < count; i++)
            want[block * 128 + i % 128] += token(block, count - 1 - i);
    const uint32_t *got = FETCH(sums, 5 * 128);
    CHECK_EACH(i, 5 * 128, got[i], want[i]);
}

TEST(forty_eight_kib_of_static_memory)
{
    check_sums(use_static, 48 * 1024 / 4, 0);
}

/* Every supported device has 64 KiB, though CUDA gives only 48 unasked. */
TEST(dynamic_memory_needs_no_opt_in)
{
    for (unsigned bytes = 4; bytes <= 64 * 1024; bytes *= 4)
        check_sums(use_dynamic, bytes / 4, bytes);
}

TEST(too_much_dynamic_memory_is_refused)
{
    CHECK(warpc_launch(use_dynamic, WARPC_CONFIG(.grid = {1}, .block = {1}, .shared = 1U << 31), 0,
                       NEW(uint32_t, 1)));
    CHECK(strstr(warpc_last_error(), "shared"));
}

enum { TILE = 16, ROWS = 45, COLUMNS = 70 };

WARPC_KERNEL static void transpose(const int (*in)[COLUMNS], int (*out)[ROWS])
{
    WARPC_SHARED int tile[TILE][TILE + 1];
    const unsigned x = warpc_thread_id(0), y = warpc_thread_id(1);
    const unsigned left = warpc_block_id(0) * TILE, top = warpc_block_id(1) * TILE;
    if (top + y < ROWS && left + x < COLUMNS)
        tile[y][x] = in[top + y][left + x];
    warpc_barrier();
    if (left + y < COLUMNS && top + x < ROWS)
        out[left + y][top + x] = tile[x][y];
}

TEST(a_tiled_transpose)
{
    int in[ROWS * COLUMNS], *out = NEW(int, COUNT_OF(in));
    for (int i = 0; i < ROWS * COLUMNS; i++)
        in[i] = i;
    LAUNCH(transpose, WARPC_CONFIG(.threads = {COLUMNS, ROWS}, .block = {TILE, TILE}),
           to_device(in, sizeof in), (int (*)[ROWS])out);
    const int *got = FETCH(out, COUNT_OF(in));
    CHECK_EACH(i, COUNT_OF(in), got[i], i % ROWS * COLUMNS + i / ROWS);
}
