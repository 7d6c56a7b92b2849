/* The vocabulary on the CPU's reference tier, through the runtime's services. */
#include "abi/check.h"
#include "abi/grid.h"
#include "devicelib/common/vocabulary.h"

#include <warpc/kernel.h>

extern _Thread_local struct wc_cpu_thread *self __asm__("warpc.local.self");

const void *enter(struct wc_cpu_thread *thread) __asm__("warpc.cpu.enter");
void *shared(size_t offset_bytes) __asm__("warpc.cpu.shared");
void yield(void) __asm__("warpc.cpu.yield");
uint32_t converge(uint64_t position, uint32_t ends_trip) __asm__("warpc.cpu.converge");
void move(uint64_t distance) __asm__("warpc.cpu.move");
_Noreturn void fail_assertion(const struct wc_cpu_thread *thread, const char *message,
                              const char *file, unsigned line,
                              const char *function) __asm__("warpc.cpu.fail.assertion");
int format_text(char *to, size_t capacity, const char *format, ...) __asm__("snprintf");
int read_clock(int clock, int64_t time[2]) __asm__("clock_gettime");

const void *enter(struct wc_cpu_thread *thread)
{
    self = thread;
    return thread->block->arguments;
}

void *shared(size_t offset_bytes)
{
    return (char *)self->block->shared + offset_bytes;
}
void *wc_shared_start(void)
{
    return self->block->shared;
}
void *wc_dynamic_shared(void)
{
    return self->block->dynamic_shared;
}
unsigned wc_thread_id(unsigned dimension)
{
    return self->id[dimension];
}
unsigned wc_block_id(unsigned dimension)
{
    return self->block->id[dimension];
}
unsigned wc_block_size(unsigned dimension)
{
    return self->block->size[dimension];
}
unsigned wc_grid_size(unsigned dimension)
{
    return self->block->grid_size[dimension];
}
unsigned wc_lane_id(void)
{
    return self->lane;
}
unsigned wc_warp_size(void)
{
    return WC_CPU_WARP_LANES;
}

unsigned wc_shared_size(bool with_static)
{
    const struct wc_cpu_block *block = self->block;
    size_t static_bytes = (char *)block->dynamic_shared - (char *)block->shared;
    return block->dynamic_shared_bytes + (with_static ? static_bytes : 0);
}

/* Only under --check does an address have a tag. */
bool wc_is_in_shared(const void *address)
{
    return (uintptr_t)address >> WC_CHECK_TAG_SHIFT & WC_CHECK_SHARED_TAG ||
           (uintptr_t)address - (uintptr_t)wc_shared_start() < wc_shared_size(true);
}

bool wc_is_in_private(const void *address)
{
    return (uintptr_t)address >> WC_CHECK_TAG_SHIFT & WC_CHECK_PRIVATE_TAG ||
           (uintptr_t)address - (uintptr_t)self->block->locals < self->block->local_bytes;
}

uint64_t wc_nanoseconds(void)
{
    enum { MONOTONIC = 1 };
    int64_t seconds_and_nanoseconds[2];
    read_clock(MONOTONIC, seconds_and_nanoseconds);
    return (seconds_and_nanoseconds[0] * 1000000000) + seconds_and_nanoseconds[1];
}

size_t wc_global_id(unsigned dimension)
{
    return ((size_t)wc_block_id(dimension) * wc_block_size(dimension)) + wc_thread_id(dimension);
}

size_t wc_global_size(unsigned dimension)
{
    return (size_t)wc_grid_size(dimension) * wc_block_size(dimension);
}

/* Other fibers run meanwhile, and set `self`. */
static void wait_in(void (*service)(struct wc_cpu_thread *))
{
    struct wc_cpu_thread *thread = self;
    service(thread);
    self = thread;
}

void wc_barrier(void)
{
    wait_in(self->block->services->barrier);
}
void wc_warp_barrier(void)
{
    wait_in(self->block->services->warp_barrier);
}
void wc_grid_wait(void)
{
    if (!wc_is_cooperative())
        wc_assert_fail(WC_GRID_NOT_COOPERATIVE, "warpc", 0, "a grid barrier");
    wait_in(self->block->services->grid_wait);
}
bool wc_is_cooperative(void)
{
    return self->block->is_cooperative;
}
void yield(void)
{
    wait_in(self->block->services->yield);
}

uint32_t converge(uint64_t position, uint32_t ends_trip)
{
    struct wc_cpu_thread *thread = self;
    uint32_t lanes =
        thread->block->services->converge(thread, thread->position + position, ends_trip);
    self = thread;
    return lanes;
}

void move(uint64_t distance)
{
    self->position += distance;
}

void wc_fence(enum wc_scope scope)
{
    if (scope == WC_SCOPE_BLOCK)
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    else
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static uint32_t group_members(unsigned start, unsigned width)
{
    return UINT32_MAX >> (WC_CPU_WARP_LANES - width) << start;
}

uint32_t wc_shuffle_among(uint32_t value, unsigned lane, uint32_t members)
{
    struct wc_cpu_thread *thread = self;
    value = thread->block->services->shuffle(thread, value, lane, members);
    self = thread;
    return value;
}

uint32_t wc_ballot_among(bool predicate, uint32_t members)
{
    struct wc_cpu_thread *thread = self;
    uint32_t votes = thread->block->services->ballot(thread, predicate, members);
    self = thread;
    return votes & members;
}

uint32_t wc_shuffle(uint32_t value, int from, unsigned source, unsigned width)
{
    unsigned start = self->lane & -width, own = self->lane - start;
    unsigned other = from == WARPC_FROM_LANE_    ? source
                     : from == WARPC_FROM_ABOVE_ ? own + source
                     : from == WARPC_FROM_BELOW_ ? own - source
                                                 : own ^ source;
    return wc_shuffle_among(value, start + (other < width ? other : own),
                            group_members(start, width));
}

uint64_t wc_ballot(bool predicate, unsigned width)
{
    unsigned start = self->lane & -width;
    return wc_ballot_among(predicate, group_members(start, width)) >> start;
}

__attribute__((noinline, cold)) void fail_assertion(const struct wc_cpu_thread *thread,
                                                    const char *message, const char *file,
                                                    unsigned line, const char *function)
{
    char text[1024];
    format_text(text, sizeof text, "%s:%u: %s: assertion `%s' failed", file, line, function,
                message);
    thread->block->services->fail(thread, text);
}

void wc_assert_fail(const char *message, const char *file, unsigned line, const char *function)
{
    fail_assertion(self, message, file, line, function);
}

void *wc_malloc(size_t size_bytes)
{
    return self->block->services->allocate(size_bytes);
}

void wc_free(void *memory)
{
    self->block->services->release(self, memory);
}
