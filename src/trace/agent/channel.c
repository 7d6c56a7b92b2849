/* A thread's side of the session: finding it a channel, and writing events there. A full ring makes
 * the thread wait for the collector, so no call is dropped and memory stays the same. */
#include "trace/agent/agent.h"
#include "trace/protocol/life.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>

__thread struct wc_agent_thread wc_agent_thread __attribute__((tls_model("initial-exec")));

static _Atomic pid_t never_known_pid; /* for a kernel that cannot clear a page in a child */
_Atomic pid_t *wc_known_pid = &never_known_pid;

extern void *stack_end __asm__("__libc_stack_end");
static pthread_t first_thread;
static struct wc_ring *_Atomic rings[WC_MAX_CHANNELS];
static atomic_bool has_collector_ended;

void wc_start_channels(void)
{
    first_thread = pthread_self();
    void *page =
        mmap(NULL, WC_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED && !madvise(page, WC_PAGE_BYTES, MADV_WIPEONFORK))
        wc_known_pid = page;
}

/* After fork(), the thread's channels are its parent's. */
static void check_process(void)
{
    pid_t pid = getpid();
    if (wc_agent_thread.pid != pid) {
        for (int i = 0; i < WC_LANE_COUNT; i++)
            wc_agent_thread.lanes[i] = (struct wc_lane){0};
        atomic_signal_fence(memory_order_release);
        wc_agent_thread.pid = pid;
    }
    if (wc_known_pid != &never_known_pid)
        *wc_known_pid = pid;
}

bool wc_is_muted(void)
{
    return wc_agent_thread.is_muted || has_collector_ended;
}

/* Asking glibc for a stack's bounds would allocate. But a thread's descriptor lies at the top of
 * its stack, and a guard page at the bottom. */
static bool is_on_own_stack(uintptr_t address)
{
    enum { MAX_STACK_BYTES = 1 << 28 };
    if (!wc_agent_thread.top) {
        uintptr_t top = pthread_equal(pthread_self(), first_thread) ? (uintptr_t)stack_end
                                                                    : (uintptr_t)pthread_self();
        wc_agent_thread.low = top - top % WC_PAGE_BYTES;
        wc_agent_thread.floor = top > MAX_STACK_BYTES ? top - MAX_STACK_BYTES : 0;
        atomic_signal_fence(memory_order_release);
        wc_agent_thread.top = top;
    }
    while (address < wc_agent_thread.low && address >= wc_agent_thread.floor) {
        uintptr_t below = wc_agent_thread.low - WC_PAGE_BYTES;
        if (wc_page_is_readable(below))
            wc_agent_thread.low = below;
        else
            wc_agent_thread.floor = wc_agent_thread.low;
    }
    return address >= wc_agent_thread.low && address < wc_agent_thread.top;
}

/* The program may have closed every descriptor or lost its rights since it started, so the ring is
 * cut from a longer copy of the session's mapping, which needs neither. */
static bool map_ring(size_t index)
{
    if (rings[index])
        return true;
    size_t offset_bytes = wc_session->rings_offset_bytes + index * sizeof(struct wc_ring);
    char *copy = mremap(wc_session, 0, offset_bytes + sizeof(struct wc_ring), MREMAP_MAYMOVE);
    if (copy == MAP_FAILED)
        return false;
    munmap(copy, offset_bytes);
    rings[index] = (struct wc_ring *)(copy + offset_bytes);
    return true;
}

static bool claim_channel(struct wc_lane *lane)
{
    for (unsigned i = 0; i < wc_least(wc_session->ring_count, WC_MAX_CHANNELS); i++) {
        struct wc_channel *channel = &wc_session->channels[i];
        if (channel->state != WC_CHANNEL_FREE ||
            !atomic_compare_exchange_strong(&channel->state, &(unsigned){WC_CHANNEL_FREE},
                                            WC_CHANNEL_CLAIMED))
            continue;
        if (!map_ring(i)) {
            channel->state = WC_CHANNEL_FREE;
            return false;
        }
        for (unsigned count = wc_session->channel_count; count <= i;)
            atomic_compare_exchange_weak(&wc_session->channel_count, &count, i + 1);
        channel->head = channel->tail = channel->known_tail = 0;
        channel->pid = wc_agent_thread.pid;
        channel->tid = gettid();
        channel->claim_count++;
        wc_begin_life(&channel->life);
        channel->state = WC_CHANNEL_OPEN;
        lane->ring = rings[i];
        lane->claim_count = channel->claim_count;
        lane->room_end = 0;
        lane->channel = channel;
        return true;
    }
    return false;
}

static size_t record_memory(struct wc_memory *memory, uint64_t address, size_t size_bytes,
                            bool is_string, const unsigned char **bytes)
{
    struct wc_writer *writer = (struct wc_writer *)memory;
    size_bytes = wc_readable_bytes(&writer->readable, address, size_bytes, is_string);
    if (size_bytes)
        *bytes = wc_add_piece(writer, WC_PIECE_MEMORY, address, (void *)address, &size_bytes);
    return size_bytes;
}

/* A user that is not a signal's frame higher in the stack was left by a handler's longjmp(), unless
 * this is a handler whose own stack is an array further up. */
static bool is_free(const struct wc_lane *lane, const struct wc_writer *writer)
{
    enum { SIGNAL_FRAME_BYTES = 1024 };
    uintptr_t user = (uintptr_t)lane->user;
    stack_t signals;
    return !user || (writer->is_on_own_stack && user >= wc_agent_thread.low &&
                     user < (uintptr_t)writer + SIGNAL_FRAME_BYTES &&
                     !sigaltstack(NULL, &signals) && !(signals.ss_flags & SS_ONSTACK));
}

bool wc_acquire_writer(struct wc_writer *writer)
{
    if (!wc_agent_thread.pid || *wc_known_pid != wc_agent_thread.pid)
        check_process();
    uintptr_t here = (uintptr_t)writer;
    writer->is_on_own_stack = is_on_own_stack(here);
    writer->readable =
        (struct wc_readable){here, writer->is_on_own_stack ? wc_agent_thread.top : here + 1, 0};
    writer->memory.view = record_memory;
    for (struct wc_lane *lane = wc_agent_thread.lanes; lane < wc_agent_thread.lanes + WC_LANE_COUNT;
         lane++) {
        if (!is_free(lane, writer))
            continue;
        lane->user = writer;
        atomic_signal_fence(memory_order_seq_cst);
        if (!lane->channel && !claim_channel(lane)) {
            lane->user = NULL;
            break;
        }
        writer->lane = lane;
        return true;
    }
    wc_session->lost_call_count++;
    return false;
}

void wc_release_writer(struct wc_writer *writer)
{
    atomic_signal_fence(memory_order_release);
    writer->lane->user = NULL;
}

/* Returns once the ring is free up to `end`, or nobody is left to read it. */
static void wait_for_room(struct wc_channel *channel, unsigned end)
{
    enum { PATIENCE_US = 100000 };
    for (;;) {
        unsigned tail = channel->known_tail = channel->tail;
        if (end - tail > WC_RING_BYTES / 2 && wc_session->is_collector_asleep &&
            atomic_exchange(&wc_session->is_collector_asleep, false))
            wc_wake(&wc_session->is_collector_asleep);
        if (end - tail <= WC_RING_BYTES || has_collector_ended)
            return;
        channel->is_waiting = true;
        wc_sleep_on(&channel->tail, tail, PATIENCE_US);
        if (channel->tail == tail && !wc_is_alive(&wc_session->collector_life))
            has_collector_ended = true;
    }
}

unsigned char *wc_begin_event(struct wc_writer *writer, enum wc_event_kind kind, size_t data_bytes)
{
    struct wc_channel *channel = writer->lane->channel;
    unsigned head = atomic_load_explicit(&channel->head, memory_order_relaxed);
    unsigned left_bytes = WC_RING_BYTES - head % WC_RING_BYTES;
    unsigned skipped_bytes =
        left_bytes < WC_MAX_EVENT_BYTES + sizeof(struct wc_event) ? left_bytes : 0;
    unsigned end = head + skipped_bytes + WC_MAX_EVENT_BYTES;
    if (end - channel->known_tail > WC_RING_BYTES / 2)
        wait_for_room(channel, end);
    struct wc_event *event = (void *)(writer->lane->ring->bytes + head % WC_RING_BYTES);
    if (skipped_bytes) {
        *event = (struct wc_event){.size_bytes = skipped_bytes, .kind = WC_EVENT_WRAP};
        atomic_store_explicit(&channel->head, head + skipped_bytes, memory_order_release);
        event = (void *)writer->lane->ring->bytes;
    }
    *event = (struct wc_event){.data_bytes = (uint32_t)data_bytes,
                               .kind = kind,
                               .is_on_own_stack = writer->is_on_own_stack};
    writer->lane->room_end = end;
    writer->event = event;
    writer->at = (unsigned char *)(event + 1) + wc_padded(data_bytes);
    return (unsigned char *)(event + 1);
}

const unsigned char *wc_add_piece(struct wc_writer *writer, enum wc_piece_kind kind, uint64_t key,
                                  const void *bytes, size_t *size_bytes)
{
    size_t left_bytes = WC_MAX_EVENT_BYTES - (size_t)(writer->at - (unsigned char *)writer->event);
    struct wc_event_piece *piece = (void *)writer->at;
    if (left_bytes < sizeof *piece) {
        *size_bytes = 0;
        return writer->at;
    }
    *size_bytes = wc_least(*size_bytes, left_bytes - sizeof *piece);
    *piece = (struct wc_event_piece){key, (uint32_t)*size_bytes, kind};
    writer->at += sizeof *piece + wc_padded(*size_bytes);
    return memcpy(piece + 1, bytes, *size_bytes);
}

void wc_commit_event(struct wc_writer *writer, uint64_t time_ticks)
{
    unsigned size_bytes = (unsigned)(writer->at - (unsigned char *)writer->event);
    writer->event->size_bytes = size_bytes;
    writer->event->time_ticks = time_ticks;
    unsigned head = atomic_load_explicit(&writer->lane->channel->head, memory_order_relaxed);
    wc_publish(writer->lane, head, size_bytes);
}
