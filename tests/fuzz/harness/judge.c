/* Runs the kernels of a shared library that the host's compiler built with judge.h.
 *
 * Threads are coroutines. They run last first, and one warp as far as it can go, which is unlike
 * any device: a race in a generated kernel would show as a difference. */
#undef _FORTIFY_SOURCE /* it forbids a jump to another stack */

#include "judge.h"
#include "machine.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { BLOCK_THREADS = 1024, STACK_BYTES = 1 << 17, VALUE_BYTES = 256, MOST_STEPS = 50000 };

struct judged_thread {
    jmp_buf resume;
    bool started, alive;
    unsigned waits_for; /* the size of its group, or 0 if it can run */
    const void *offer;  /* its operand, during a warp operation */
};

static struct {
    void *library;
    unsigned lanes;
    const struct launch *launch;
    void (*kernel)(PARAMETERS());
    unsigned block, thread, steps;
    jmp_buf scheduler;
    struct judged_thread threads[BLOCK_THREADS];
    _Alignas(16) char dynamic_shared[BLOCK_THREADS * DYNAMIC_SHARED_BYTES];
} judge;

/* Threads */

static void wait_for(unsigned group_size)
{
    judge.threads[judge.thread].waits_for = group_size;
    if (!_setjmp(judge.threads[judge.thread].resume))
        _longjmp(judge.scheduler, 1);
}

static void thread_main(void)
{
    for (;;) {
        const struct arguments *a = &judge.launch->arguments;
        judge.kernel(a->noise, a->floats, a->page, a->page_out, a->out, a->board, a->n, a->s, a->u,
                     a->w);
        judge.threads[judge.thread].alive = false;
        wait_for(0);
    }
}

/* A context only starts a thread, as switching contexts costs a system call. */
static void resume(unsigned thread)
{
    static char stacks[BLOCK_THREADS][STACK_BYTES];
    judge.thread = thread;
    if (_setjmp(judge.scheduler))
        return;
    if (judge.threads[judge.thread].started)
        _longjmp(judge.threads[judge.thread].resume, 1);
    judge.threads[judge.thread].started = true;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[judge.thread], .ss_size = STACK_BYTES};
    makecontext(&context, thread_main, 0);
    setcontext(&context);
}

/* Lets the group go on if all its living threads wait for it. */
static bool release(unsigned first, unsigned size)
{
    bool any = false;
    for (unsigned t = first; t < first + size; t++) {
        if (judge.threads[t].alive && judge.threads[t].waits_for != size)
            return false;
        any |= judge.threads[t].alive;
    }
    for (unsigned t = first; t < first + size; t++)
        judge.threads[t].waits_for = 0;
    return any;
}

static void run_warp(unsigned first)
{
    for (bool released = true; released;) {
        for (unsigned t = first + judge.lanes; t-- > first;)
            if (judge.threads[t].alive && !judge.threads[t].waits_for)
                resume(t);
        released = false;
        for (unsigned t = first; t < first + judge.lanes; t++) {
            const unsigned size = judge.threads[t].waits_for;
            if (size && size <= judge.lanes)
                released |= release(t / size * size, size);
        }
    }
}

static void run_block(unsigned count)
{
    for (unsigned t = 0; t < count; t++)
        judge.threads[t].alive = true;
    do {
        for (unsigned warp = (count + judge.lanes - 1) / judge.lanes; warp--;)
            run_warp(warp * judge.lanes);
    } while (release(0, BLOCK_THREADS));
    for (unsigned t = 0; t < count; t++)
        if (judge.threads[t].alive)
            errx(EXIT_FAILURE, "thread %u of block %u waits for ever", t, judge.block);
}

/* The machine */

bool machine_open(unsigned lanes)
{
    judge.lanes = lanes;
    return true;
}

void machine_load(const char *path)
{
    judge.library = dlopen(path, RTLD_NOW);
    if (!judge.library)
        errx(EXIT_FAILURE, "%s", dlerror());
}

void *machine_allocate(size_t bytes)
{
    void *memory;
    if (posix_memalign(&memory, 256, bytes))
        errx(EXIT_FAILURE, "out of memory");
    return memory;
}

void machine_copy(void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

void machine_launch(const struct launch *launch)
{
    judge.launch = launch;
    judge.steps = 0;
    judge.kernel = (void (*)(PARAMETERS()))dlsym(judge.library, launch->kernel);
    if (!judge.kernel)
        errx(EXIT_FAILURE, "%s", dlerror());
    for (judge.block = launch->grid[0] * launch->grid[1] * launch->grid[2]; judge.block--;)
        run_block(launch->block[0] * launch->block[1] * launch->block[2]);
}

/* What kernels call */

static unsigned coordinate(size_t index, const size_t size[3], unsigned dimension)
{
    for (unsigned d = 0; d < dimension; d++)
        index /= size[d];
    return index % size[dimension];
}

unsigned warpc_thread_id(unsigned dimension)
{
    return coordinate(judge.thread, judge.launch->block, dimension);
}

unsigned warpc_block_id(unsigned dimension)
{
    return coordinate(judge.block, judge.launch->grid, dimension);
}

unsigned warpc_block_size(unsigned dimension)
{
    return judge.launch->block[dimension];
}

unsigned warpc_grid_size(unsigned dimension)
{
    return judge.launch->grid[dimension];
}

size_t warpc_global_id(unsigned dimension)
{
    return (size_t)warpc_block_id(dimension) * warpc_block_size(dimension) +
           warpc_thread_id(dimension);
}

size_t warpc_global_size(unsigned dimension)
{
    return (size_t)warpc_grid_size(dimension) * warpc_block_size(dimension);
}

unsigned warpc_lane_id(void)
{
    return judge.thread % judge.lanes;
}

unsigned warpc_warp_size(void)
{
    return judge.lanes;
}

void *warpc_dynamic_shared(void)
{
    return judge.dynamic_shared;
}

void warpc_barrier(void)
{
    wait_for(BLOCK_THREADS);
}

void warpc_warp_barrier(void)
{
    wait_for(judge.lanes);
}

int32_t warpc_dot4(uint32_t a, uint32_t b, int32_t sum)
{
    uint32_t total = sum;
    for (int shift = 0; shift < 32; shift += 8)
        total += (int8_t)(a >> shift) * (int8_t)(b >> shift);
    return (int32_t)total;
}

uint32_t warpc_dot4_unsigned(uint32_t a, uint32_t b, uint32_t sum)
{
    for (int shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 255) * (b >> shift & 255);
    return sum;
}

uint32_t warpc_byte_permute(uint32_t low, uint32_t high, uint32_t selector)
{
    const uint64_t bytes = (uint64_t)high << 32 | low;
    uint32_t result = 0;
    for (int i = 0; i < 4; i++)
        result |= (bytes >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return result;
}

float judge_round_to_bf16(long double x)
{
    enum { DIGITS = 8, LEAST_UNIT = -133 };
    if (!isfinite(x))
        return (float)x;
    int exponent;
    frexpl(x, &exponent);
    const int unit = exponent - DIGITS < LEAST_UNIT ? LEAST_UNIT : exponent - DIGITS;
    return (float)ldexpl(rintl(ldexpl(x, -unit)), unit);
}

void judge_step(void)
{
    if (++judge.steps > MOST_STEPS)
        errx(NO_VERDICT, "the kernel takes too long");
}

/* A warp operation has two waits. Between them each lane reads what the others offer. */
struct lane_group {
    const struct judged_thread *lanes;
    long size, own;
};

static struct lane_group offer(const void *value, unsigned width)
{
    const unsigned size = width ? width : judge.lanes, own = judge.thread % size;
    judge.threads[judge.thread].offer = value;
    wait_for(size);
    return (struct lane_group){&judge.threads[judge.thread - own], size, own};
}

void judge_shuffle(void *value, size_t bytes, enum judge_source source, unsigned by, unsigned width)
{
    char result[VALUE_BYTES];
    if (bytes > sizeof result)
        errx(EXIT_FAILURE, "cannot shuffle %zu bytes", bytes);
    const struct lane_group group = offer(value, width);
    const long lanes[] = {[JUDGE_LANE] = by,
                          [JUDGE_DOWN] = group.own + by,
                          [JUDGE_UP] = group.own - by,
                          [JUDGE_PARTNER] = group.own ^ by};
    const long lane = lanes[source];
    const bool exists = lane >= 0 && lane < group.size && group.lanes[lane].alive;
    memcpy(result, exists ? group.lanes[lane].offer : value, bytes);
    wait_for(group.size);
    memcpy(value, result, bytes);
}

uint64_t judge_ballot(int predicate, unsigned width)
{
    const unsigned own = judge.thread % (width ? width : judge.lanes);
    return judge_combine((__int128)predicate << own, JUDGE_ALL, JUDGE_OR, width);
}

static __int128 apply(enum judge_operation operation, __int128 a, __int128 b)
{
    const __int128 results[] = {
        [JUDGE_ADD] = a + b, [JUDGE_MIN] = a < b ? a : b, [JUDGE_MAX] = a > b ? a : b,
        [JUDGE_AND] = a & b, [JUDGE_OR] = a | b,          [JUDGE_XOR] = a ^ b,
    };
    return results[operation];
}

__int128 judge_combine(__int128 value, enum judge_lanes lanes, enum judge_operation operation,
                       unsigned width)
{
    const struct lane_group group = offer(&value, width);
    __int128 result = lanes == JUDGE_BEFORE_OWN ? 0 : value;
    for (long lane = 0; lane < (lanes == JUDGE_ALL ? group.size : group.own); lane++)
        if (lane != group.own && group.lanes[lane].alive)
            result = apply(operation, result, *(const __int128 *)group.lanes[lane].offer);
    wait_for(group.size);
    return result;
}
