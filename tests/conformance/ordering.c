/* <stdatomic.h>, fences, and threads that wait for each other. */
#include "blocks.h"

#include <stdatomic.h>

struct pair {
    int16_t low, high;
};

struct counters {
    atomic_int sum;
    atomic_uchar small;
    atomic_ullong bits;
    _Atomic float real;
    _Atomic unsigned product;
    _Atomic struct pair pair;
    _Atomic(char *) cursor;
    atomic_bool flag;
    atomic_uint winners;
    int legacy;
};

static void count(struct counters *c, unsigned i)
{
    c->sum += 3;
    atomic_fetch_sub_explicit(&c->sum, 1, memory_order_acq_rel);
    c->small++;
    atomic_fetch_or(&c->bits, 1ULL << i % 61);
    c->real += 0.5F;
    c->product *= 2 * i + 1;
    struct pair old = atomic_load_explicit(&c->pair, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(
        &c->pair, &old, ((struct pair){(int16_t)(old.low + 1), (int16_t)(old.high - 2)})))
        continue;
    atomic_fetch_add(&c->cursor, 2);
    if (!atomic_exchange(&c->flag, true))
        c->winners++;
    __sync_fetch_and_add(&c->legacy, 1);
    atomic_thread_fence(memory_order_seq_cst);
    atomic_signal_fence(memory_order_acquire);
}

static uint64_t digest_counters(struct counters *c)
{
    const struct pair pair = c->pair;
    return FOLD(c->sum, c->small, c->bits, (uint64_t)c->real, c->product, pair.low, pair.high,
                (uintptr_t)(char *)c->cursor, c->winners, c->legacy);
}

WARPC_KERNEL static void count_all(struct counters *c)
{
    count(c, (unsigned)warpc_global_id(0));
}

TEST(standard_atomics_in_global_memory)
{
    char text[1000];
    struct counters want = {.product = 1, .cursor = text}, *c = to_device(&want, sizeof want);
    LAUNCH(count_all, WARPC_CONFIG(.grid = {6}, .block = {70}), c);
    for (unsigned i = 0; i < 6 * 70; i++)
        count(&want, i);
    CHECK_EQUAL(digest_counters(FETCH(c, 1)), digest_counters(&want));
}

ON_DEVICE(standard_atomics_in_shared_memory)
{
    WARPC_SHARED atomic_long total;
    if (at.thread == 0)
        atomic_init(&total, at.block);
    warpc_barrier();
    total += at.thread;
    warpc_atomic_add(&total, 1);
    warpc_barrier();
    return (uint64_t)total;
}
EXPECTED(standard_atomics_in_shared_memory)
{
    return at.block + at.threads * (at.threads + 1) / 2;
}

SAME_AS_HOST(standard_atomics_in_private_memory)
{
    atomic_uint cells[5] = {1, 2, 3, 4, 5};
    unsigned expected = 3;
    cells[x % 5] *= 7;
    atomic_compare_exchange_strong(&cells[x / 5 % 5], &expected, (unsigned)x);
    __asm__ volatile("" ::: "memory");
    return FOLD(expected, cells[x % 3]);
}

/* Locks. The work is inside the loop, so that it also ends where a warp runs in lockstep. */

struct account {
    atomic_flag lock;
    uint64_t balance, deposits;
};

static void deposit(struct account *account, unsigned amount)
{
    for (volatile bool done = false; !done;) {
        if (!atomic_flag_test_and_set_explicit(&account->lock, memory_order_acquire)) {
            account->balance += amount;
            account->deposits++;
            atomic_flag_clear_explicit(&account->lock, memory_order_release);
            done = true;
        }
    }
}

WARPC_KERNEL static void deposit_all(struct account *account)
{
    deposit(account, (unsigned)warpc_global_id(0));
}

/* Lanes of one warp wait here for the lane that holds the lock. AMD's never would see it go. */
WARPC_KERNEL static void deposit_spinning(struct account *account, int *lock)
{
    if (warpc_target() == WARPC_TARGET_AMD) {
        deposit(account, (unsigned)warpc_global_id(0));
        return;
    }
    while (warpc_atomic_compare_exchange(lock, 0, 1) != 0)
        continue;
    warpc_fence();
    account->balance += warpc_global_id(0);
    account->deposits++;
    warpc_fence();
    warpc_atomic_exchange(lock, 0);
}

TEST(every_thread_takes_a_lock)
{
    struct account *accounts = NEW(struct account, 2);
    const warpc_config config = WARPC_CONFIG(.grid = {4}, .block = {70});
    LAUNCH(deposit_all, config, &accounts[0]);
    LAUNCH(deposit_spinning, config, &accounts[1], NEW(int, 1));
    accounts = FETCH(accounts, 2);
    CHECK_EACH(i, 2, accounts[i].deposits, 280);
    CHECK_EACH(i, 2, accounts[i].balance, 280 * 279 / 2);
}

/* The first warp waits for the last thread, through a volatile flag. */
ON_DEVICE(a_warp_waits_for_a_later_warp)
{
    WARPC_SHARED volatile unsigned ready;
    WARPC_SHARED uint32_t message;
    if (at.thread == 0)
        ready = 0;
    warpc_barrier();
    if (at.threads <= at.warp_size)
        return 0;
    if (at.thread == at.threads - 1) {
        message = token(at.block, 0);
        warpc_fence_block();
        ready = 1;
    }
    if (at.thread >= at.warp_size)
        return 0;
    while (!ready)
        continue;
    warpc_fence_block();
    return message;
}
EXPECTED(a_warp_waits_for_a_later_warp)
{
    return at.threads > at.warp_size && at.thread < at.warp_size ? token(at.block, 0) : 0;
}

/* A scan in one pass: each block publishes its own sum, then looks back for the sum before it. */

enum { SCAN_BLOCKS = 300, SCAN_THREADS = 64 };
enum { NOTHING, OWN_SUM, WHOLE_SUM };

struct progress {
    atomic_uint state;
    uint32_t sums[3];
};

static void publish(struct progress *progress, unsigned state, uint32_t sum)
{
    progress->sums[state] = sum;
    atomic_store_explicit(&progress->state, state, memory_order_release);
}

static uint32_t look_back(struct progress *progress, unsigned block)
{
    uint32_t sum = 0;
    for (unsigned state = NOTHING; block-- && state != WHOLE_SUM;) {
        do
            state = atomic_load_explicit(&progress[block].state, memory_order_acquire);
        while (state == NOTHING);
        sum += progress[block].sums[state];
    }
    return sum;
}

WARPC_KERNEL static void scan(struct progress *progress, uint32_t *out)
{
    WARPC_SHARED uint32_t values[SCAN_THREADS], before;
    const unsigned t = warpc_thread_id(0), block = warpc_block_id(0);
    values[t] = token(block, t);
    warpc_barrier();
    uint32_t sum = 0;
    for (unsigned i = 0; i <= t; i++)
        sum += values[i];
    if (t == SCAN_THREADS - 1) {
        publish(&progress[block], OWN_SUM, sum);
        before = look_back(progress, block);
        publish(&progress[block], WHOLE_SUM, before + sum);
    }
    warpc_barrier();
    out[warpc_global_id(0)] = before + sum;
}

TEST(a_block_waits_for_earlier_blocks)
{
    enum { COUNT = SCAN_BLOCKS * SCAN_THREADS };
    uint32_t *out = NEW(uint32_t, COUNT), sum = 0;
    LAUNCH(scan, WARPC_CONFIG(.grid = {SCAN_BLOCKS}, .block = {SCAN_THREADS}),
           NEW(struct progress, SCAN_BLOCKS), out);
    const uint32_t *got = FETCH(out, COUNT);
    CHECK_EACH(i, COUNT, got[i], sum += token(i / SCAN_THREADS, i % SCAN_THREADS));
}

WARPC_KERNEL static void sum_in_last_block(uint32_t *parts, unsigned *finished, uint32_t *total)
{
    WARPC_SHARED bool last;
    if (warpc_thread_id(0) == 0) {
        parts[warpc_block_id(0)] = token(warpc_block_id(0), 0);
        warpc_fence_system();
        last = warpc_atomic_add(finished, 1) == warpc_grid_size(0) - 1;
        warpc_fence();
    }
    warpc_barrier();
    for (unsigned i = warpc_thread_id(0); last && i < warpc_grid_size(0); i += warpc_block_size(0))
        warpc_atomic_add(total, parts[i]);
}

TEST(a_fence_publishes_a_result_to_the_last_block)
{
    uint32_t *total = NEW(uint32_t, 1), want = 0;
    LAUNCH(sum_in_last_block, WARPC_CONFIG(.grid = {500}, .block = {64}), NEW(uint32_t, 500),
           NEW(unsigned, 1), total);
    for (unsigned block = 0; block < 500; block++)
        want += token(block, 0);
    CHECK_EQUAL(*FETCH(total, 1), want);
}
