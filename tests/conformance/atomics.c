/* warpc_atomic_*: every operation and type, on global and on shared memory. */
#include "blocks.h"

enum { THREADS = 200, BLOCKS = 4 };
enum { ADD, SUB, MIN, MAX, SWAP, AND, OR, XOR, CELL_COUNT };

/* Adding these is exact in any order, even in half precision. Neighbouring cells of a narrow type
 * share a word. */
static int addend(unsigned thread)
{
    return (int)(token(0, thread) % 5) - 2;
}

static int64_t operand(unsigned thread)
{
    return (int64_t)fold(fold(0, thread), 1) >> (thread % 3 ? 49 : 0);
}

/* Few threads have a bit, and some bits no thread has. */
static uint64_t some_bit(unsigned thread)
{
    return thread % 23 ? 0 : UINT64_C(1) << thread % 64;
}

#define ARITHMETIC(type, cells, t)                                                        \
    do {                                                                                  \
        warpc_atomic_add(&(cells)[ADD], (type)addend(t));                                 \
        warpc_atomic_sub(&(cells)[SUB], (type)addend(t));                                 \
        warpc_atomic_min(&(cells)[MIN], (type)operand(t));                                \
        warpc_atomic_max(&(cells)[MAX], (type)operand(t));                                \
        type seen = 0, expected;                                                          \
        do {                                                                              \
            expected = seen;                                                              \
            seen = warpc_atomic_compare_exchange(&(cells)[SWAP], expected, expected + 1); \
        } while (seen != expected);                                                       \
    } while (0)
#define ARITHMETIC_ON_HOST(type, cells, t)                                                \
    do {                                                                                  \
        (cells)[ADD] += (type)addend(t);                                                  \
        (cells)[SUB] -= (type)addend(t);                                                  \
        (cells)[MIN] = (type)operand(t) < (cells)[MIN] ? (type)operand(t) : (cells)[MIN]; \
        (cells)[MAX] = (type)operand(t) > (cells)[MAX] ? (type)operand(t) : (cells)[MAX]; \
        (cells)[SWAP] += 1;                                                               \
    } while (0)

#define INTEGER(type, cells, t)                          \
    ARITHMETIC(type, cells, t);                          \
    warpc_atomic_and(&(cells)[AND], (type)~some_bit(t)); \
    warpc_atomic_or(&(cells)[OR], (type)some_bit(t));    \
    warpc_atomic_xor(&(cells)[XOR], (type)operand(t))
#define INTEGER_ON_HOST(type, cells, t) \
    ARITHMETIC_ON_HOST(type, cells, t); \
    (cells)[AND] &= (type)~some_bit(t); \
    (cells)[OR] |= (type)some_bit(t);   \
    (cells)[XOR] ^= (type)operand(t)

/* All threads update one set of global cells, and each block its own set of shared ones. */
#define ATOMICS(name, type, UPDATE)                                                      \
    WARPC_KERNEL static void name(type cells[][CELL_COUNT])                              \
    {                                                                                    \
        WARPC_SHARED type shared[CELL_COUNT];                                            \
        const unsigned t = warpc_thread_id(0), block = warpc_block_id(0);                \
        if (t < CELL_COUNT)                                                              \
            shared[t] = cells[block][t];                                                 \
        warpc_barrier();                                                                 \
        UPDATE(type, shared, block * THREADS + t);                                       \
        UPDATE(type, cells[BLOCKS], block * THREADS + t);                                \
        warpc_barrier();                                                                 \
        if (t < CELL_COUNT)                                                              \
            cells[block][t] = shared[t];                                                 \
    }                                                                                    \
    TEST(name)                                                                           \
    {                                                                                    \
        type want[BLOCKS + 1][CELL_COUNT] = {{0}};                                       \
        for (unsigned set = 0; set <= BLOCKS; set++)                                     \
            want[set][MIN] = 100, want[set][AND] = (type)(-1);                           \
        type(*cells)[CELL_COUNT] = to_device(want, sizeof want);                         \
        LAUNCH(name, WARPC_CONFIG(.grid = {BLOCKS}, .block = {THREADS}), cells);         \
        for (unsigned t = 0; t < BLOCKS * THREADS; t++) {                                \
            UPDATE##_ON_HOST(type, want[t / THREADS], t);                                \
            UPDATE##_ON_HOST(type, want[BLOCKS], t);                                     \
        }                                                                                \
        cells = FETCH(cells, BLOCKS + 1);                                                \
        for (unsigned set = 0; set <= BLOCKS; set++)                                     \
            CHECK_EACH(cell, CELL_COUNT, BITS(cells[set][cell]), BITS(want[set][cell])); \
    }

ATOMICS(signed_chars, signed char, INTEGER)
ATOMICS(unsigned_shorts, unsigned short, INTEGER)
ATOMICS(ints, int, INTEGER)
ATOMICS(unsigned_ints, unsigned, INTEGER)
ATOMICS(longs, long, INTEGER)
ATOMICS(unsigned_long_longs, unsigned long long, INTEGER)
ATOMICS(halves, _Float16, ARITHMETIC)
ATOMICS(floats, float, ARITHMETIC)
ATOMICS(doubles, double, ARITHMETIC)

/* The old values that come back */

struct tally {
    unsigned tickets, odd_tickets;
    uint64_t uneven;
    float real_tickets;
    double baton;
};

struct receipt {
    unsigned ticket, odd_ticket, real_ticket, baton;
    uint64_t start;
};

WARPC_KERNEL static void draw(struct tally *tally, struct receipt *receipts)
{
    const unsigned i = (unsigned)warpc_global_id(0);
    receipts[i].ticket = warpc_atomic_add(&tally->tickets, 1);
    if (i % 2)
        receipts[i].odd_ticket = warpc_atomic_add(&tally->odd_tickets, 1);
    receipts[i].real_ticket = (unsigned)warpc_atomic_add(&tally->real_tickets, 1);
    receipts[i].start = warpc_atomic_add(&tally->uneven, i % 7 + 1);
    receipts[i].baton = (unsigned)warpc_atomic_exchange(&tally->baton, i + 1);
}

TEST(each_thread_gets_a_different_old_value)
{
    enum { COUNT = 7 * 300 };
    struct tally *tally = NEW(struct tally, 1);
    struct receipt *receipts = NEW(struct receipt, COUNT);
    LAUNCH(draw, WARPC_CONFIG(.grid = {21}, .block = {100}), tally, receipts);
    tally = FETCH(tally, 1);
    receipts = FETCH(receipts, COUNT);

    uint8_t (*seen)[4 * COUNT] = on_host(5 * sizeof *seen);
    seen[3][(unsigned)tally->baton % (4 * COUNT)]++;
    for (unsigned i = 0; i < COUNT; i++) {
        const struct receipt r = receipts[i];
        CHECK(r.ticket < COUNT && r.odd_ticket < COUNT && r.real_ticket < COUNT &&
              r.baton <= COUNT);
        CHECK(r.start + i % 7 < sizeof *seen);
        seen[0][r.ticket]++;
        seen[1][r.odd_ticket] += i % 2;
        seen[2][r.real_ticket]++;
        seen[3][r.baton]++;
        for (unsigned j = 0; j <= i % 7; j++)
            seen[4][r.start + j]++;
    }
    const size_t counts[] = {COUNT, COUNT / 2, COUNT, COUNT + 1, sizeof *seen};
    for (size_t kind = 0; kind < COUNT_OF(counts); kind++)
        CHECK_EACH(i, counts[kind], seen[kind][i], 1);
}

WARPC_KERNEL static void old_values_kernel(uint64_t *out)
{
    const struct place at = here();
    uint64_t *cell = &out[slot_of(at)], old[9];
    *cell = at.thread;
    old[0] = warpc_atomic_max(cell, 50);
    old[1] = warpc_atomic_min(cell, 70);
    old[2] = warpc_atomic_sub(cell, 100);
    old[3] = warpc_atomic_and(cell, 0xff);
    old[4] = warpc_atomic_or(cell, 0x101);
    old[5] = warpc_atomic_xor(cell, 0x11);
    old[6] = warpc_atomic_compare_exchange(cell, 0, 1);
    old[7] = warpc_atomic_compare_exchange(cell, old[6], 2);
    old[8] = warpc_atomic_exchange(cell, 3);
    *cell += fold_all(old, 9);
}
EXPECTED(old_values)
{
    const uint64_t raised = at.thread > 50 ? at.thread : 50, clamped = raised < 70 ? raised : 70;
    const uint64_t byte = (clamped - 100) & 0xff, last = (byte | 0x101) ^ 0x11;
    return 3 + FOLD(at.thread, raised, clamped, clamped - 100, byte, byte | 0x101, last, last, 2);
}

/* A GPU has no atomic instructions for private memory. */
NOINLINE static unsigned bump(unsigned *counter)
{
    return warpc_atomic_add(counter, 2);
}

ON_DEVICE(through_a_pointer_to_shared_or_private_memory)
{
    WARPC_SHARED unsigned shared;
    unsigned own = 5;
    if (at.thread == 0)
        shared = 0;
    warpc_barrier();
    bump(at.thread % 2 ? &own : &shared);
    warpc_atomic_add(&own, 1);
    warpc_barrier();
    return FOLD(own, shared);
}
EXPECTED(through_a_pointer_to_shared_or_private_memory)
{
    return FOLD(at.thread % 2 ? 8 : 6, (at.threads + 1) / 2 * 2);
}

/* Lanes of one warp collide on some bins and not on others. */
ON_DEVICE(a_histogram)
{
    WARPC_SHARED unsigned bins[13];
    for (unsigned i = at.thread; i < 13; i += at.threads)
        bins[i] = 0;
    warpc_barrier();
    warpc_atomic_add(&bins[token(at.block, at.thread) % 13], at.thread);
    warpc_barrier();
    return bins[at.thread % 13];
}
EXPECTED(a_histogram)
{
    unsigned sum = 0;
    for (unsigned t = 0; t < at.threads; t++)
        sum += token(at.block, t) % 13 == at.thread % 13 ? t : 0;
    return sum;
}

struct node {
    struct node *next;
};

WARPC_KERNEL static void push(struct node *nodes)
{
    struct node *node = &nodes[warpc_global_id(0) + 1];
    node->next = warpc_atomic_exchange(&nodes[0].next, node);
}

TEST(pointers_are_exchanged)
{
    struct node *nodes = NEW(struct node, 301);
    LAUNCH(push, WARPC_CONFIG(.grid = {3}, .block = {100}), nodes);
    const struct node *got = FETCH(nodes, 301);
    unsigned length = 0;
    for (const struct node *node = got->next; node && length <= 300; node = got[node - nodes].next)
        length++;
    CHECK_EQUAL(length, 300);
}
