/* Runs the blocks that this thread claims, on the tier that the launch names. */
#include "runtime/cpu/runner.h"

#include "runtime/core/thread.h"
#include "runtime/cpu/faults.h"
#include "runtime/cpu/fibers.h"
#include "runtime/cpu/system.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    STACK_BYTES = 8 << 20,
    SIGNAL_STACK_BYTES = 256 << 10, /* the program's own handlers run on it too */
    MAX_MERGED_THREADS = 8192,
    GAP_BYTES = 1 << 20, /* between the stack and the state */
    SHARED_MARGIN_BYTES = WC_CPU_SHARED_ALIGNMENT,
};

/* A thread has one, and a further one for each more block that it holds in a cooperative launch. */
struct wc_cpu_runner {
    struct wc_cpu_runner *next;
    struct wc_guarded_region stack_and_state, signal_stack, shared;
    size_t stack_bytes, state_bytes;
    struct wc_cpu_fibers *fibers; /* borrowed for one launch */

    struct wc_cpu_launch *launch;
    wc_cpu_suspended home; /* set only while kernels run */
    struct wc_cpu_block block;
    struct wc_cpu_thread thread;
    unsigned usual_range;
    uint32_t max_merged; /* blocks a call */

    /* In a cooperative launch. */
    uint64_t block_number;
    wc_cpu_suspended paused; /* NULL before the block starts, and once it has ended */
    bool waits_for_grid;

    /* Why the launch was left. */
    siginfo_t signal;
    bool overflowed;
    bool knows_thread, failed_assertion;
    char message[1024];
};

/* Failing */

static _Noreturn void leave(struct wc_cpu_runner *runner)
{
    wc_cpu_suspended abandoned;
    wc_cpu_switch(&abandoned, runner->home);
    abort();
}

static void note_thread(struct wc_cpu_runner *runner, const struct wc_cpu_thread *self)
{
    runner->knows_thread = self != NULL;
    if (self)
        runner->thread = *self;
}

void wc_cpu_fail(const struct wc_cpu_thread *self, const char *message)
{
    struct wc_cpu_runner *runner = wc_self.runner;
    snprintf(runner->message, sizeof runner->message, "%s", message);
    note_thread(runner, self);
    leave(runner);
}

void wc_cpu_fail_in_kernel(const struct wc_cpu_thread *self, const char *message)
{
    wc_self.runner->failed_assertion = self != NULL;
    wc_cpu_fail(self, message);
}

void wc_cpu_leave_if_failed(void)
{
    if (atomic_load_explicit(&wc_self.runner->launch->failed, memory_order_relaxed) ||
        wc_cpu_queue_is_halted())
        leave(wc_self.runner);
}

bool wc_cpu_runner_take_signal(const siginfo_t *info, void *signal_context)
{
    enum { FRAME_BYTES = 64 << 10 };
    struct wc_cpu_runner *runner = wc_self.runner;
    if (!runner || !runner->home)
        return false;
    uintptr_t above_stack = (uintptr_t)info->si_addr - wc_cpu_interrupted_stack(signal_context);
    runner->signal = *info;
    runner->overflowed = above_stack + FRAME_BYTES < 2UL * FRAME_BYTES;
    if (runner->fibers)
        note_thread(runner, wc_cpu_fibers_current(runner->fibers));
    else
        note_thread(runner, runner->launch->vector ? NULL : &runner->thread);
    wc_cpu_resume_after_signal(signal_context, runner->home);
    return true;
}

static void describe_signal(struct wc_cpu_runner *runner)
{
    const siginfo_t *info = &runner->signal;
    const char *what = "it reached a trap or an illegal instruction";
    if (info->si_signo == SIGFPE)
        what = "an integer division by zero, or one that overflows";
    else if (info->si_signo == SIGSEGV && runner->overflowed)
        what = "its stack overflowed";
    else if (info->si_signo == SIGSEGV && info->si_code == SI_KERNEL)
        what = "an illegal memory access, at a wild or misaligned address";
    else if (info->si_signo == SIGSEGV || info->si_signo == SIGBUS)
        what = NULL;

    if (what)
        snprintf(runner->message, sizeof runner->message, "%s", what);
    else
        snprintf(runner->message, sizeof runner->message, "an illegal memory access at %#zx",
                 (size_t)info->si_addr);
}

static enum wc_cause cause_of_failure(const struct wc_cpu_runner *runner)
{
    if (runner->signal.si_signo == SIGSEGV || runner->signal.si_signo == SIGBUS)
        return WC_CAUSE_ILLEGAL_ADDRESS;
    return runner->failed_assertion ? WC_CAUSE_ASSERTION : WC_CAUSE_KERNEL_FAILED;
}

static void record_failure(struct wc_cpu_runner *runner)
{
    const struct wc_cpu_block *block = &runner->block;
    uint32_t first = block->id[0], last = first + (block->width / block->size[0]) - 1;
    uint32_t *id = runner->thread.id;
    char others[32] = "", thread[64] = "", sentence[sizeof runner->message + 512];
    if (runner->knows_thread) {
        /* The fast tier numbers the threads of merged blocks straight through. */
        first += id[0] / block->size[0];
        snprintf(thread, sizeof thread, ", thread (%u, %u, %u)", id[0] % block->size[0], id[1],
                 id[2]);
    } else if (last > first) {
        snprintf(others, sizeof others, " to %u", last);
    }
    snprintf(sentence, sizeof sentence, "the kernel '%.200s' failed in block (%u%s, %u, %u)%s: %s",
             runner->launch->name, first, others, block->id[1], block->id[2], thread,
             runner->message);
    wc_cpu_record_failure(cause_of_failure(runner), sentence);
}

/* A kernel that faults within printf() leaves the stream locked, and the next printf() would hang.
 * The layout is glibc's _IO_lock_t. */
static void unlock_stdout(void)
{
    const struct {
        int lock, count;
        void *owner;
    } *lock = stdout->_lock;
    while (lock && __atomic_load_n(&lock->owner, __ATOMIC_RELAXED) == (void *)pthread_self())
        funlockfile(stdout);
}

static void end_launch(struct wc_cpu_runner *runner)
{
    struct wc_cpu_launch *launch = runner->launch;
    if (runner->signal.si_signo) {
        unlock_stdout();
        describe_signal(runner);
    }
    if (!atomic_exchange(&launch->failed, true))
        record_failure(runner);
    runner->signal.si_signo = 0;
    runner->knows_thread = runner->failed_assertion = false;
    runner->message[0] = '\0';
}

/* Running */

static void run_threads_in_turn(struct wc_cpu_runner *runner)
{
    void (*const run_thread)(struct wc_cpu_thread *) = runner->launch->kernel->run_thread;
    const uint32_t *size = runner->block.size;
    uint32_t count = 0;
    for (uint32_t z = 0; z < size[2]; z++) {
        for (uint32_t y = 0; y < size[1]; y++) {
            for (uint32_t x = 0; x < size[0]; x++) {
                runner->thread = (struct wc_cpu_thread){
                    &runner->block, {x, y, z}, count++ % WC_CPU_WARP_LANES, 0};
                run_thread(&runner->thread);
            }
        }
    }
}

static void run_chunk(struct wc_cpu_runner *runner, uint64_t first, uint64_t count)
{
    const struct wc_cpu_launch *launch = runner->launch;
    struct wc_cpu_block *block = &runner->block;
    const uint32_t *grid = block->grid_size;
    const uint64_t row = first / grid[0];
    uint32_t x = (uint32_t)(first % grid[0]);
    block->id[1] = (uint32_t)(row % grid[1]);
    block->id[2] = (uint32_t)(row / grid[1]);

    while (count) {
        uint32_t merged = grid[0] - x < runner->max_merged ? grid[0] - x : runner->max_merged;
        merged = count < merged ? (uint32_t)count : merged;
        block->id[0] = x;
        block->width = merged * block->size[0];
        if (launch->vector)
            launch->vector->run_block(block);
        else if (runner->fibers)
            wc_cpu_fibers_run(runner->fibers, block, launch->kernel);
        else
            run_threads_in_turn(runner);

        count -= merged;
        x += merged;
        if (x < grid[0])
            continue;
        x = 0;
        if (++block->id[1] == grid[1]) {
            block->id[1] = 0;
            block->id[2]++;
        }
    }
}

static wc_cpu_suspended run_chunks(void *data)
{
    struct wc_cpu_runner *runner = data;
    struct wc_cpu_launch *launch = runner->launch;
    struct wc_cpu_claims claims =
        wc_cpu_begin_claims(launch->ranges, launch->range_count, &runner->usual_range);
    claims.takes_one = launch->kernel->flags & WC_CPU_WAITS;
    while (!atomic_load_explicit(&launch->failed, memory_order_relaxed) && wc_cpu_claim(&claims))
        run_chunk(runner, claims.first, claims.count);
    return runner->home;
}

/* Setting up */

/* A handler needs another stack to report that this one has overflowed. */
static bool provide_signal_stack(struct wc_cpu_runner *runner)
{
    stack_t existing;
    if (sigaltstack(NULL, &existing) == 0 && !(existing.ss_flags & SS_DISABLE))
        return true;
    return wc_region_reserve(&runner->signal_stack, SIGNAL_STACK_BYTES) &&
           sigaltstack(
               &(stack_t){.ss_sp = runner->signal_stack.start, .ss_size = SIGNAL_STACK_BYTES},
               NULL) == 0;
}

static void release_runner(void)
{
    struct wc_cpu_runner *runner = wc_self.runner;
    wc_self.runner = NULL;
    stack_t current;
    if (runner->signal_stack.start && sigaltstack(NULL, &current) == 0 &&
        current.ss_sp == runner->signal_stack.start)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    wc_region_release(&runner->signal_stack);
    for (struct wc_cpu_runner *next; runner; runner = next) {
        next = runner->next;
        wc_region_release(&runner->stack_and_state);
        wc_region_release(&runner->shared);
        free(runner);
    }
}

static struct wc_cpu_runner *new_runner(void)
{
    /* Whole cache lines, as each block writes to it. */
    size_t size_bytes = wc_round_up(sizeof *wc_self.runner, 2UL * WC_CACHE_LINE_BYTES);
    struct wc_cpu_runner *runner = aligned_alloc(2UL * WC_CACHE_LINE_BYTES, size_bytes);
    return runner ? memset(runner, 0, size_bytes) : NULL;
}

static struct wc_cpu_runner *this_runner(void)
{
    if (wc_self.runner)
        return wc_self.runner;
    struct wc_cpu_runner *runner = wc_self.runner = new_runner();
    if (!runner)
        return NULL;
    wc_self.release_runner = release_runner;
    wc_thread_release_at_exit();
    wc_cpu_unblock_faults();
    if (!provide_signal_stack(runner))
        release_runner();
    return wc_self.runner;
}

/* Both hold local variables, and PTX needs those within 2 GiB of each other. */
static bool reserve_stack_and_state(struct wc_cpu_runner *runner, size_t stack_bytes,
                                    size_t state_bytes)
{
    struct wc_guarded_region *both = &runner->stack_and_state;
    if (both->start && stack_bytes <= runner->stack_bytes && state_bytes <= runner->state_bytes)
        return true;
    runner->stack_bytes = wc_round_up(MAX(stack_bytes, runner->stack_bytes), WC_PAGE_BYTES);
    runner->state_bytes = MAX(state_bytes, runner->state_bytes);
    wc_region_release(both);
    if (wc_region_reserve(both, runner->stack_bytes + GAP_BYTES + runner->state_bytes) &&
        mprotect(both->start + runner->stack_bytes, GAP_BYTES, PROT_NONE) == 0)
        return true;
    wc_region_release(both);
    runner->stack_bytes = runner->state_bytes = 0;
    return false;
}

static bool prepare_threads(struct wc_cpu_runner *runner, const struct wc_cpu_launch *launch)
{
    const uint32_t *size = launch->block;
    const uint32_t threads = size[0] * size[1] * size[2];
    runner->max_merged = 1;
    if (!launch->vector) {
        if (!(launch->kernel->flags & WC_CPU_COOPERATES))
            return true;
        runner->fibers = wc_cpu_fibers_borrow(threads, launch->kernel->private_bytes);
        return runner->fibers != NULL;
    }
    /* Slots multiply with the width, and would leave the cache. */
    if ((launch->vector->flags & WC_CPU_MERGEABLE) && !launch->vector->slot_bytes)
        runner->max_merged = MAX_MERGED_THREADS / threads;
    return true;
}

/* A masked access is very slow if its idle lanes lie in a page that is not present, as they would
 * for `if (t > 0) x = tile[t - 1]`. So shared memory has margins, and is touched. */
static bool reserve_shared(struct wc_guarded_region *shared, size_t bytes)
{
    bytes += 2UL * SHARED_MARGIN_BYTES;
    if (bytes <= shared->size_bytes)
        return true;
    if (!wc_region_reserve(shared, bytes))
        return false;
    memset(shared->start, 0, shared->size_bytes);
    return true;
}

static bool prepare(struct wc_cpu_runner *runner, struct wc_cpu_launch *launch)
{
    const struct wc_cpu_kernel *kernel = launch->kernel;
    size_t static_bytes = wc_round_up(kernel->shared_bytes, WC_CACHE_LINE_BYTES);
    /* The fast tier may keep a warp's private arrays on the stack. */
    size_t stack_bytes = STACK_BYTES + (2UL * WC_CPU_WARP_LANES * kernel->private_bytes);
    size_t state_bytes = launch->vector ? wc_cpu_state_bytes(launch->vector, launch->block) : 0;
    if (!reserve_stack_and_state(runner, stack_bytes, state_bytes) ||
        !reserve_shared(&runner->shared, static_bytes + launch->dynamic_shared_bytes) ||
        !prepare_threads(runner, launch))
        return false;

    char *shared = runner->shared.start + SHARED_MARGIN_BYTES;
    char *state = runner->stack_and_state.start + runner->stack_bytes + GAP_BYTES;
    const struct wc_guarded_region *locals =
        runner->fibers ? wc_cpu_fibers_stacks(runner->fibers) : &runner->stack_and_state;
    runner->launch = launch;
    runner->block = (struct wc_cpu_block){.services = launch->services,
                                          .arguments = launch->arguments,
                                          .shared = shared,
                                          .dynamic_shared = shared + static_bytes,
                                          .state = state,
                                          .dynamic_shared_bytes = launch->dynamic_shared_bytes,
                                          .is_cooperative = launch->is_cooperative,
                                          .locals = locals->start,
                                          .local_bytes = locals->size_bytes};
    memcpy(runner->block.size, launch->block, sizeof launch->block);
    memcpy(runner->block.grid_size, launch->grid, sizeof launch->grid);
    return true;
}

static void fail_to_start(struct wc_cpu_launch *launch)
{
    char sentence[512];
    snprintf(sentence, sizeof sentence,
             "the kernel '%.200s' could not run: there is no memory for its threads", launch->name);
    if (!atomic_exchange(&launch->failed, true))
        wc_cpu_record_failure(WC_CAUSE_KERNEL_FAILED, sentence);
}

static void *stack_top(const struct wc_cpu_runner *runner)
{
    return runner->stack_and_state.start + runner->stack_bytes;
}

/* For when the runner's stack has been left. */
static void come_home(struct wc_cpu_runner *runner)
{
    runner->home = NULL;
    if (runner->signal.si_signo || runner->message[0] || runner->knows_thread)
        end_launch(runner);
}

static void return_fibers(struct wc_cpu_runner *runner)
{
    wc_cpu_fibers_return(runner->fibers);
    runner->fibers = NULL;
}

/* Cooperative launches. Each thread holds one range of blocks, and runs them in turns. */

void wc_cpu_wait_for_grid(struct wc_cpu_thread *self)
{
    (void)self;
    struct wc_cpu_runner *runner = wc_self.runner;
    runner->waits_for_grid = true;
    wc_cpu_switch(&runner->paused, runner->home);
}

void wc_cpu_let_blocks_run(void)
{
    struct wc_cpu_runner *runner = wc_self.runner;
    if (runner->launch->is_cooperative && !runner->launch->keeps_order)
        wc_cpu_switch(&runner->paused, runner->home);
}

static wc_cpu_suspended run_own_block(void *data)
{
    struct wc_cpu_runner *runner = data;
    run_chunk(runner, runner->block_number, 1);
    runner->launch->meeting.has_lost_block = true;
    return runner->home;
}

static void take_turn(struct wc_cpu_runner *runner)
{
    const wc_cpu_suspended paused = runner->paused;
    runner->paused = NULL;
    wc_self.runner = runner;
    if (paused)
        wc_cpu_switch(&runner->home, paused);
    else
        wc_cpu_start(&runner->home, stack_top(runner), run_own_block, runner);
    come_home(runner);
}

/* Gives a turn to each block that has not ended and does not wait, until none is left. */
static void run_to_barrier(struct wc_cpu_runner *first, const struct wc_cpu_runner *end)
{
    const struct wc_cpu_launch *launch = first->launch;
    for (bool has_more = true; has_more && !launch->failed && !wc_cpu_queue_is_halted();) {
        has_more = false;
        for (struct wc_cpu_runner *r = first; r != end && !launch->failed; r = r->next) {
            if (r->paused && !r->waits_for_grid)
                take_turn(r);
            has_more |= r->paused && !r->waits_for_grid;
        }
    }
}

/* Returns whether the blocks go on beyond a barrier. */
static bool pass_barrier(struct wc_cpu_runner *first, const struct wc_cpu_runner *end)
{
    struct wc_cpu_launch *launch = first->launch;
    struct wc_cpu_runner *waiter = NULL;
    bool are_all_waiting = true;
    for (struct wc_cpu_runner *r = first; r != end; r = r->next) {
        waiter = r->waits_for_grid && !waiter ? r : waiter;
        are_all_waiting &= r->waits_for_grid;
        r->waits_for_grid = false;
    }
    if (!waiter || launch->failed || wc_cpu_queue_is_halted())
        return false;
    const enum wc_cpu_grid_outcome outcome =
        are_all_waiting ? wc_cpu_meet(&launch->meeting, launch->range_count, &launch->failed)
                        : WC_GRID_LOST_BLOCK;
    if (outcome == WC_GRID_LOST_BLOCK) {
        strcpy(waiter->message, "it waits at a grid barrier for a block that has returned");
        end_launch(waiter);
    }
    return outcome == WC_GRID_MET;
}

static void run_range(struct wc_cpu_runner *first, struct wc_cpu_launch *launch,
                      const struct wc_cpu_range *range)
{
    struct wc_cpu_runner **end = &first;
    for (uint64_t number = range->next; number < range->end && !launch->failed; number++) {
        struct wc_cpu_runner *runner = *end = *end ? *end : new_runner();
        if (!runner || !prepare(runner, launch)) {
            fail_to_start(launch);
            break;
        }
        runner->block_number = number;
        runner->paused = NULL;
        runner->waits_for_grid = false;
        take_turn(runner);
        end = &runner->next;
    }
    if (end == &first)
        return;
    do
        run_to_barrier(first, *end);
    while (pass_barrier(first, *end));
    for (struct wc_cpu_runner *runner = first; runner != *end; runner = runner->next)
        return_fibers(runner);
    wc_self.runner = first;
}

void wc_cpu_run_launch(struct wc_cpu_command *command)
{
    struct wc_cpu_launch *launch = (struct wc_cpu_launch *)command;
    struct wc_cpu_runner *runner = this_runner();
    if (!runner || (!launch->is_cooperative && !prepare(runner, launch))) {
        fail_to_start(launch);
        return;
    }

    uint64_t float_modes = wc_cpu_reset_float_modes();
    if (launch->is_cooperative) {
        /* Once a thread is done, no other may join. */
        for (unsigned i; (i = launch->meeting.claimed_ranges++) < launch->range_count;)
            run_range(runner, launch, &launch->ranges[i]);
    } else {
        wc_cpu_start(&runner->home, stack_top(runner), run_chunks, runner);
        come_home(runner);
        return_fibers(runner);
    }
    wc_cpu_restore_float_modes(float_modes);
}
