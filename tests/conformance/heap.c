/* malloc() and free() in kernels. The tests share one heap, and each leaves it empty. */
#include "check.h"

enum { HEAP_BYTES = 12 << 20, THREADS = 500 };

/* The size cannot change once a kernel has allocated. */
static void size_heap(void)
{
    static bool is_sized;
    if (!is_sized)
        MUST(warpc_set_heap_size(HEAP_BYTES));
    is_sized = true;
}

static size_t length_of(size_t thread)
{
    return 1 + (thread * thread % 300);
}

WARPC_KERNEL static void make_rows(uint32_t **rows)
{
    const size_t thread = warpc_global_id(0);
    uint32_t *gap = malloc(1 + (thread % 50));
    uint32_t *row = rows[thread] = calloc(length_of(thread), sizeof *row);
    free(gap);
    for (size_t i = 0; i < length_of(thread); i++)
        row[i] += (uint32_t)(thread + i);
}

/* Each thread takes the row of one in another block. */
WARPC_KERNEL static void sum_rows(uint32_t **rows, uint32_t *sums)
{
    const size_t other = THREADS - 1 - warpc_global_id(0);
    sums[other] = (uintptr_t)rows[other] % 16;
    for (size_t i = 0; i < length_of(other); i++)
        sums[other] += rows[other][i];
    free(rows[other]);
    free(NULL);
}

TEST(allocations_are_apart_and_outlast_their_kernel)
{
    size_heap();
    uint32_t **rows = NEW(uint32_t *, THREADS), *sums = NEW(uint32_t, THREADS);
    LAUNCH(make_rows, WARPC_CONFIG(.grid = {5}, .block = {THREADS / 5}), rows);
    LAUNCH(sum_rows, WARPC_CONFIG(.grid = {5}, .block = {THREADS / 5}), rows, sums);
    const uint32_t *got = FETCH(sums, THREADS);
    CHECK_EACH(t, THREADS, got[t], length_of(t) * ((2 * t) + length_of(t) - 1) / 2);
}

/* Takes pieces until there are no more, and gives them all back. */
WARPC_KERNEL static void count_pieces(size_t piece_bytes, size_t *count)
{
    void **last = NULL;
    *count = 0;
    for (void **piece; (piece = (void **)malloc(piece_bytes)); last = piece, ++*count)
        *piece = (void *)last;
    for (void **before; last; last = before) {
        before = (void **)*last;
        free((void *)last);
    }
}

static size_t pieces_of(size_t piece_bytes)
{
    size_t *count = NEW(size_t, 1);
    LAUNCH(count_pieces, WARPC_CONFIG(.grid = {1}, .block = {1}), piece_bytes, count);
    return *FETCH(count, 1);
}

TEST(a_full_heap_gives_null_and_freed_pieces_join)
{
    size_heap();
    CHECK_EQUAL(pieces_of(2 * (size_t)HEAP_BYTES), 0);
    const size_t small = pieces_of(HEAP_BYTES / 100);
    CHECK(small > 70 && small <= 100);
    CHECK_EQUAL(pieces_of(HEAP_BYTES / 4 * 3), 1);
    CHECK(warpc_set_heap_size(2 * (size_t)HEAP_BYTES) == WARPC_ERROR_INVALID);
}
