/* The CPU back end's side of abi/cpu.h: tiers, merged blocks, fibers and the pool. */
#include "check.h"
#include "handmade.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#define BLOCKS(grid_x, block_x) WARPC_CONFIG(.grid = {grid_x}, .block = {block_x})
#define SERVICE(name, ...) (self->block->services->name)(__VA_ARGS__)

static atomic_int results[1 << 17];

static void use_threads(void (*run_thread)(struct wc_cpu_thread *), uint64_t flags)
{
    register_handmade((struct handmade){.kernel = {run_thread, 4096, 0, flags}});
}

static warpc_status run(warpc_config config)
{
    memset(results, 0, sizeof results);
    assert_ok(warpc_launch(handmade, config, NULL, 0));
    return warpc_sync();
}

static size_t place_of(const struct wc_cpu_block *block, const uint32_t id[3])
{
    size_t place = 0;
    for (int axis = 2; axis >= 0; axis--)
        place = place * block->grid_size[axis] * block->size[axis] +
                block->id[axis] * block->size[axis] + id[axis];
    return place;
}

/* Tiers */

static void add_one(struct wc_cpu_thread *self)
{
    results[place_of(self->block, self->id)] += 1;
}

static atomic_uint widest;

static void add_to_block(const struct wc_cpu_block *block, int amount)
{
    if (block->width > widest)
        widest = block->width;
    for (uint32_t z = 0; z < block->size[2]; z++)
        for (uint32_t y = 0; y < block->size[1]; y++)
            for (uint32_t x = 0; x < block->width; x++)
                results[place_of(block, (uint32_t[]){x, y, z})] += amount;
}

static void add_two(const struct wc_cpu_block *block)
{
    add_to_block(block, 2);
}

static void add_three(const struct wc_cpu_block *block)
{
    add_to_block(block, 3);
}

static void assert_each_thread_added(warpc_config config, int amount)
{
    size_t threads = 1;
    for (int axis = 0; axis < 3; axis++)
        threads *= config.grid[axis] * config.block[axis];
    assert_ok(run(config));
    for (size_t i = 0; i < COUNT(results); i++)
        assert_int_equal(results[i], i < threads ? amount : 0);
}

static void every_thread_runs_once_on_every_tier(void)
{
    setenv("WARPC_THREADS", "3", 1);
    const warpc_config config = WARPC_CONFIG(.grid = {101, 3, 2}, .block = {7, 5, 3});
    use_threads(add_one, 0);
    assert_each_thread_added(config, 1);
    use_threads(add_one, WC_CPU_COOPERATES);
    assert_each_thread_added(config, 1);
    register_handmade(
        (struct handmade){.kernel = {.run_thread = add_one}, .variants = {{.run_block = add_two}}});
    assert_each_thread_added(config, 2);
    assert_int_equal(widest, 7);
    register_handmade((struct handmade){.kernel = {.run_thread = add_one},
                                        .variants = {{add_two, .flags = WC_CPU_MERGEABLE}}});
    for (int attempt = 0; attempt < 100 && widest == 7; attempt++)
        assert_each_thread_added(config, 2);
    assert_in_range(widest, 2 * 7, 101 * 7);
}

static void ragged_rows_fall_back_to_the_reference_tier(void)
{
    register_handmade(
        (struct handmade){.kernel = {.run_thread = add_one},
                          .variants = {{add_two, .flags = WC_CPU_NEEDS_WHOLE_WARP_ROWS}}});
    assert_each_thread_added(WARPC_CONFIG(.grid = {2, 1, 1}, .block = {50, 1, 1}), 2);
    assert_each_thread_added(WARPC_CONFIG(.grid = {2, 1, 1}, .block = {64, 3, 1}), 2);
    assert_each_thread_added(WARPC_CONFIG(.grid = {2, 1, 1}, .block = {16, 1, 2}), 1);
}

static void assert_variant_adds(const char *variant, int amount)
{
    setenv("WARPC_CPU", variant, 1);
    if (!warpc_current_device())
        exit(SKIPPED);
    assert_string_equal(warpc_current_device()->arch, variant);
    register_handmade(
        (struct handmade){.kernel = {.run_thread = add_one},
                          .variants = {{.run_block = add_two}, {.run_block = add_three}}});
    assert_each_thread_added(WARPC_CONFIG(.grid = {2, 1, 1}, .block = {32, 1, 1}), amount);
}

static void the_reference_tier_can_be_forced(void)
{
    assert_variant_adds("reference", 1);
}

static void a_lower_variant_can_be_forced(void)
{
    assert_variant_adds("x86-64", 2);
}

static void a_missing_variant_gives_way_to_the_next(void)
{
    assert_variant_adds("x86-64-v4", 3);
}

static void an_unknown_variant_is_an_error(void)
{
    setenv("WARPC_CPU", "avx", 1);
    assert_refused(warpc_sync(), WARPC_ERROR_NO_DEVICE, "WARPC_CPU is 'avx'");
}

/* Fibers */

static void reverse_among_survivors(struct wc_cpu_thread *self)
{
    int *shared = self->block->shared, id = (int)self->id[0];
    if (id >= 1000)
        return;
    shared[id] = id + (int)self->block->id[0];
    SERVICE(barrier, self);
    results[place_of(self->block, self->id)] = shared[999 - id];
}

static void a_barrier_waits_for_threads_that_have_not_returned(void)
{
    use_threads(reverse_among_survivors, WC_CPU_COOPERATES);
    assert_ok(run(BLOCKS(5, 1024)));
    for (int i = 0; i < 5 * 1024; i++)
        assert_int_equal(results[i], i % 1024 < 1000 ? 999 - i % 1024 + i / 1024 : 0);
}

/* The two halves of a warp do different things, and lane 5 has returned. */
static void shuffle_or_vote(struct wc_cpu_thread *self)
{
    uint32_t lane = self->lane;
    if (lane == 5)
        return;
    results[self->id[0]] = (int)(lane < 16 ? SERVICE(shuffle, self, 100 + lane, lane ^ 1, 0xffff)
                                           : SERVICE(ballot, self, lane % 2, 0xffff0000));
}

static void groups_of_a_warp_work_apart(void)
{
    use_threads(shuffle_or_vote, WC_CPU_COOPERATES);
    assert_ok(run(BLOCKS(1, 32 + 20)));
    assert_int_equal(results[0], 101);
    assert_int_equal(results[4], 104);
    assert_int_equal(results[15], 114);
    assert_int_equal((uint32_t)results[16], 0xaaaa0000);
    assert_int_equal(results[32 + 19], 0x000a0000);
}

static void wait_in_two_places(struct wc_cpu_thread *self)
{
    if (self->id[0] == 40)
        SERVICE(barrier, self);
    else
        SERVICE(ballot, self, 1, UINT32_MAX);
}

static void a_deadlock_is_an_error(void)
{
    use_threads(wait_in_two_places, WC_CPU_COOPERATES);
    assert_refused(run(BLOCKS(1, 64)), WARPC_ERROR_KERNEL,
                   "block (0, 0, 0), thread (32, 0, 0): deadlock: it waits in a ballot for lane 8, "
                   "which waits in warpc_barrier()");
    assert_ok(run(BLOCKS(1, 32)));
}

static void overflow(struct wc_cpu_thread *self)
{
    volatile char frame[1000];
    frame[0] = 1;
    if (self->id[0] == 3 && frame[0])
        overflow(self);
    frame[1] = 0;
}

static void an_overflowing_stack_is_an_error(void)
{
    for (uint64_t flags = 0; flags <= WC_CPU_COOPERATES; flags++) {
        use_threads(overflow, flags);
        assert_refused(run(BLOCKS(9, 8)), WARPC_ERROR_KERNEL, "(3, 0, 0): its stack overflowed");
    }
}

/* The pool */

static atomic_int failing_block = -1;

/* The last thread of each block waits for the block before, and the others for it. */
static void look_back(struct wc_cpu_thread *self)
{
    const uint32_t block = self->block->id[0];
    const bool is_last = self->id[0] == self->block->size[0] - 1;
    if ((int)block == failing_block) {
        usleep(10000);
        SERVICE(fail, self, "it gave up");
    }
    while (is_last ? block && !results[block - 1] : !results[block])
        SERVICE(yield, self);
    if (is_last)
        results[block] = block ? results[block - 1] + 1 : 1;
}

static void blocks_may_wait_for_earlier_ones(void)
{
    setenv("WARPC_THREADS", "4", 1);
    use_threads(look_back, WC_CPU_COOPERATES);
    assert_ok(run(BLOCKS(200, 3)));
    assert_int_equal(results[199], 200);
    failing_block = 7;
    assert_refused(run(BLOCKS(200, 3)), WARPC_ERROR_KERNEL,
                   "the kernel 'handmade' failed in block (7, 0, 0), thread (0, 0, 0): it gave up");
}

static void meet_the_other_blocks(struct wc_cpu_thread *self)
{
    results[0]++;
    while (results[0] < (int)self->block->grid_size[0])
        sched_yield();
}

static void all_threads_work_whether_or_not_the_host_waits(void)
{
    setenv("WARPC_THREADS", "3", 1);
    assert_int_equal(warpc_current_device()->multiprocessors, 3);
    use_threads(meet_the_other_blocks, 0);
    assert_ok(run(BLOCKS(3, 1)));
    results[0] = 0;
    assert_ok(warpc_launch(handmade, BLOCKS(3, 1), NULL, 0));
    while (results[0] < 3)
        usleep(1000);
}

/* Blocks 0 and 1 fall to the same thread, unless another takes over. */
static void wait_for_block_one(struct wc_cpu_thread *self)
{
    results[self->block->id[0]] = 1;
    while (self->block->id[0] == 0 && !results[1])
        sched_yield();
}

static void an_idle_thread_takes_over_a_busy_ones_blocks(void)
{
    setenv("WARPC_THREADS", "2", 1);
    use_threads(wait_for_block_one, 0);
    assert_each_thread_added(WARPC_CONFIG(.grid = {100, 1, 1}, .block = {1, 1, 1}), 1);
}

static void wait_for_value(struct wc_cpu_thread *self)
{
    results[arguments_of(self->block)->value] = 1;
    while (!results[0] || !results[1])
        usleep(1000);
}

static void two_streams_run_at_once_even_on_one_thread(void)
{
    setenv("WARPC_THREADS", "1", 1);
    use_threads(wait_for_value, 0);
    for (int i = 0; i < 2; i++) {
        warpc_config config = BLOCKS(1, 1);
        assert_ok(warpc_stream_create(&config.stream));
        assert_ok(warpc_launch(handmade, config, NULL, i));
    }
    assert_ok(warpc_sync());
}

static void the_pool_fits_the_affinity_mask(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    unsetenv("WARPC_THREADS");
    assert_int_equal(warpc_current_device()->multiprocessors, 1);
}

static void an_idle_pool_sleeps(void)
{
    use_threads(add_one, 0);
    assert_ok(run(BLOCKS(100, 32)));
    struct rusage before, after;
    /* On a busy machine it may take the workers a while to run at all. */
    for (int attempt = 0; attempt < 50; attempt++) {
        getrusage(RUSAGE_SELF, &before);
        clock_t start = clock();
        usleep(50000);
        getrusage(RUSAGE_SELF, &after);
        if (after.ru_nvcsw - before.ru_nvcsw <= 1 && clock() - start < CLOCKS_PER_SEC / 200)
            return;
    }
    fail_msg("the pool never came to rest");
}

static void divide(struct wc_cpu_thread *self)
{
    volatile float one = 1, three = 3, zero = 0;
    results[self->block->id[0]] = one / three == 0x1.555556p-2f && one / zero > one;
}

static void kernels_have_the_default_floating_point_environment(void)
{
    fesetround(FE_DOWNWARD);
    feenableexcept(FE_DIVBYZERO);
    use_threads(divide, 0);
    assert_ok(run(BLOCKS(1000, 1)));
    for (int i = 0; i < 1000; i++)
        assert_true(results[i]);
    volatile float one = 1, three = 3;
    assert_true(one / three == 0x1.555554p-2f);
}

/* Signals */

static void print_wild_text(struct wc_cpu_thread *self)
{
    printf("%d%s", 1, (const char *)(uintptr_t)(8 + self->id[0]));
}

static void *print(void *text)
{
    puts(text);
    return NULL;
}

static void a_fault_in_printf_leaves_stdout_usable(void)
{
    pthread_t thread;
    use_threads(print_wild_text, 0);
    assert_refused(run(BLOCKS(1, 1)), WARPC_ERROR_KERNEL, "an illegal memory access at 0x");
    pthread_create(&thread, NULL, print, "from another thread");
    assert_int_equal(pthread_join(thread, NULL), 0);
}

static sigjmp_buf recovery;
static struct sigaction earlier_action;
static volatile int handled;
static int *volatile nowhere;

static void recover(int number)
{
    (void)number;
    siglongjmp(recovery, 1);
}

static void count_and_pass_on(int number, siginfo_t *info, void *context)
{
    handled++;
    earlier_action.sa_sigaction(number, info, context);
}

static void store_nowhere(struct wc_cpu_thread *self)
{
    *nowhere = (int)self->lane;
}

static void the_programs_handlers_get_its_own_faults_only(void)
{
    use_threads(store_nowhere, 0);
    signal(SIGSEGV, recover);
    assert_refused(run(BLOCKS(1, 1)), WARPC_ERROR_KERNEL, "an illegal memory access at 0");
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = count_and_pass_on, .sa_flags = SA_SIGINFO},
              &earlier_action);
    assert_refused(run(BLOCKS(1, 1)), WARPC_ERROR_KERNEL, "an illegal memory access at 0");
    assert_int_equal(handled, 0);
    if (!sigsetjmp(recovery, 1))
        *nowhere = 1;
    assert_int_equal(handled, 1);
}

static void a_thread_that_blocks_all_signals_survives_a_fault(void)
{
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    setenv("WARPC_THREADS", "1", 1);
    use_threads(store_nowhere, 0);
    assert_refused(run(BLOCKS(1, 1)), WARPC_ERROR_KERNEL, "an illegal memory access at 0");
}

static void crash_after_a_launch(void)
{
    use_threads(add_one, 0);
    assert_ok(run(BLOCKS(1, 1)));
    *nowhere = 1;
}

static void the_programs_own_crash_stays_a_crash(void)
{
    assert_int_equal(run_in_child(crash_after_a_launch).exit_code, -SIGSEGV);
}

static void fault_and_never_wait(void)
{
    use_threads(store_nowhere, 0);
    assert_ok(warpc_launch(handmade, BLOCKS(1, 1), NULL, 0));
}

static void a_failure_that_no_wait_saw_is_printed_at_exit(void)
{
    assert_contains(run_in_child(fault_and_never_wait).output,
                    "warning: no wait reported that the kernel 'handmade' failed");
}

static void launch_what_never_ends(void)
{
    use_threads(wait_for_value, 0);
    assert_ok(warpc_launch(handmade, BLOCKS(1, 1), NULL, 0));
}

static void an_endless_kernel_does_not_prevent_exit(void)
{
    struct outcome outcome = run_in_child(launch_what_never_ends);
    assert_int_equal(outcome.exit_code, 0);
    assert_contains(outcome.output, "unfinished work");
}

int main(void)
{
    setenv("WARPC_ON", "cpu", 1);
    unsetenv("WARPC_CPU");
    const struct CMUnitTest tests[] = {
        ISOLATED(every_thread_runs_once_on_every_tier),
        ISOLATED(ragged_rows_fall_back_to_the_reference_tier),
        ISOLATED(the_reference_tier_can_be_forced),
        ISOLATED(a_lower_variant_can_be_forced),
        ISOLATED(a_missing_variant_gives_way_to_the_next),
        ISOLATED(an_unknown_variant_is_an_error),
        ISOLATED(a_barrier_waits_for_threads_that_have_not_returned),
        ISOLATED(groups_of_a_warp_work_apart),
        ISOLATED(a_deadlock_is_an_error),
        ISOLATED(an_overflowing_stack_is_an_error),
        ISOLATED(blocks_may_wait_for_earlier_ones),
        ISOLATED(all_threads_work_whether_or_not_the_host_waits),
        ISOLATED(an_idle_thread_takes_over_a_busy_ones_blocks),
        ISOLATED(two_streams_run_at_once_even_on_one_thread),
        ISOLATED(the_pool_fits_the_affinity_mask),
        ISOLATED(an_idle_pool_sleeps),
        ISOLATED(kernels_have_the_default_floating_point_environment),
        ISOLATED(a_fault_in_printf_leaves_stdout_usable),
        ISOLATED(the_programs_handlers_get_its_own_faults_only),
        ISOLATED(a_thread_that_blocks_all_signals_survives_a_fault),
        TEST(the_programs_own_crash_stays_a_crash),
        TEST(a_failure_that_no_wait_saw_is_printed_at_exit),
        TEST(an_endless_kernel_does_not_prevent_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
