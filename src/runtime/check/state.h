/* What the checker's files share.
 *
 * One logical clock ticks whenever threads synchronise, and at each block and command. Since only
 * one block runs at a time, the time of an access says which command and block made it, and which
 * barriers lie between it and the present. So races follow from the program's synchronisation, and
 * not from the order in which its threads happened to run. */
#ifndef WC_RUNTIME_CHECK_STATE_H
#define WC_RUNTIME_CHECK_STATE_H

#include "abi/check.h"
#include "runtime/check/check.h"
#include "runtime/core/program.h"
#include "runtime/cpu/cpu.h"

/* Memory */

enum wc_space {
    WC_SPACE_DEVICE,
    WC_SPACE_PINNED,
    WC_SPACE_MANAGED,
    WC_SPACE_HEAP, /* from a kernel's malloc() */
    WC_SPACE_VARIABLE,
    WC_SPACE_CONSTANT,
    WC_SPACE_SHARED,
    WC_SPACE_PRIVATE,
};

enum wc_access_kind {
    WC_WRITE,
    WC_READ,
    WC_FIRST_WRITE, /* an atomic or volatile store to unwritten memory, which reads must follow */
    WC_VOLATILE_WRITE,
    WC_VOLATILE_READ,
    WC_ATOMIC_WRITE,
    WC_ATOMIC_READ,
    WC_ACCESS_KINDS
};

/* One for any kind, then two spares for each. */
enum { WC_PLANES = 1 + (2 * WC_ACCESS_KINDS) };

/* An allocation or a variable. */
struct wc_checked_object {
    char *start; /* as the program sees it */
    char *data;
    struct wc_heap_block listed, storage; /* of an allocation: at `start`, and in the heap */
    size_t size_bytes;
    enum wc_space space;
    bool is_freed;
    /* Each plane has a record for every 1 << unit_shift bytes, and exists once it is needed. */
    uint8_t unit_shift;
    uint8_t kinds;       /* a bit for each that it has had */
    uint16_t spare_mask; /* a bit for each plane */
    uint16_t alignment;  /* the most that a member which was written there has had */
    uint8_t *written;    /* a bit for each byte; NULL if all are */
    uint64_t *planes[WC_PLANES];
    uint16_t *spare_pages; /* for each page of records, a bit for each plane that has used it */
    size_t spare_page_count;
    const char *name;
    uint64_t block_time;          /* of the block that a shared variable's `written` is about */
    size_t number, granule_count; /* of an allocation; the first is number 1 */
};

/* A record of an access is its time, kind, thread and site. 0 is none. */
enum { WC_THREAD_SHIFT = 16, WC_KIND_SHIFT = 26, WC_TIME_SHIFT = 29 };

static inline enum wc_access_kind wc_record_kind(uint64_t record)
{
    return record % (1U << WC_TIME_SHIFT) >> WC_KIND_SHIFT;
}

static inline uint64_t wc_record_time(uint64_t record)
{
    return record >> WC_TIME_SHIFT;
}

static inline uint32_t wc_record_thread(uint64_t record)
{
    return (record >> WC_THREAD_SHIFT) % WC_MAX_BLOCK_THREADS;
}

struct wc_checked_access {
    const struct wc_checked_object *object; /* NULL outside all */
    const char *address;
    size_t size_bytes;
    enum wc_access_kind kind;
    uint64_t record;        /* without its kind */
    bool repeats_bit_field; /* it sets one to the value that it has */
};

struct wc_checked_module {
    struct wc_checked_module *next;
    const struct wc_check_tables *tables; /* NULL once it is unloaded */
    size_t variable_count, shared_count;
    struct wc_checked_object *variables; /* by address */
    struct wc_checked_object *shared;    /* by number, with data once a block has used it */
};

/* Threads */

/* Its 32-bit members are numbers of releases, or 0: see releases.c. */
struct wc_knowledge {
    uint32_t acquired;
    uint32_t seen;      /* what a fence would acquire */
    uint32_t fenced[2]; /* what an atomic write would publish within the block, and beyond */
    /* Where and when a release was last seen. That follows the atomic writes there until then. */
    const void *signal;
    uint64_t signal_time;
};

struct wc_private_variable {
    char *start;
    const struct wc_check_variable *variable;
};

struct wc_checked_thread {
    uint32_t index; /* within the block */
    uint32_t wait_site, write_site;
    bool has_fenced_all;  /* its writes to device memory, since the last barrier */
    uint32_t source_lane; /* of its shuffle */
    struct wc_check_origin offered, received; /* likewise */
    const void *polled;                       /* by its last atomic access */
    uint64_t polled_bits;
    struct wc_knowledge knowledge;
    struct wc_private_variable *variables;
    size_t variable_count, variable_capacity;
};

/* Threads that wait for each other: the block, or an aligned power of two of a warp's lanes. */
struct wc_group {
    uint64_t time; /* when they last met */
    uint64_t meetings;
    uint32_t waiting_lanes;
    const struct wc_checked_thread *waiter; /* the first to arrive, until they meet */
    struct wc_knowledge gathered, shared;
};

/* A binary tree in an array: 1 is the whole warp, and 32 + i is lane i alone. */
enum {
    WC_WARP_GROUPS = 2 * WC_CPU_WARP_LANES,
    WC_WARPS = WC_MAX_BLOCK_THREADS / WC_CPU_WARP_LANES
};

/* Commands */

/* The commands that are known to come first: all up to `floor`, and more of some streams. */
struct wc_clock {
    uint64_t floor;
    size_t count;
    struct wc_cpu_mark *marks;
};

/* A launch or a transfer. It is kept for as long as a later one might race with it. */
struct wc_checked_command {
    struct wc_cpu_mark mark;
    struct wc_clock after;
    uint64_t start_time;
    bool has_released; /* so a program might know of its progress by other means than streams */

    struct wc_checked_module *module; /* NULL for a transfer */
    const struct wc_function *function;
    uint32_t grid[3], block[3];
    uint64_t *block_times; /* when each started, and again for each grid barrier */
    size_t block_count, block_capacity;
};

/* Only the thread that runs a command touches it. */
extern struct wc_checker {
    uint64_t now;
    uint64_t horizon; /* all that is earlier is ordered before this command */
    uint64_t block_time;
    uint64_t barrier_time; /* when the block started, or last met */
    uint64_t warp_time;    /* when any lanes last met in a warp operation */
    struct wc_checked_command *command;
    struct wc_checked_thread *thread;
    struct wc_checked_object *shared; /* the module's */
    size_t shared_count;
    const char *arguments;
    struct wc_check_services *services; /* the module's */
    struct wc_checked_object *crowded;  /* one whose spare records have outgrown it */
    uint32_t release_count;
    uint32_t idle_polls; /* since memory last changed, or threads met */

    struct wc_group block;
    uint32_t at_barrier[WC_WARPS]; /* a bit for each lane */
    uint64_t warp_barrier_times[WC_WARPS];
    struct wc_group warps[WC_WARPS][WC_WARP_GROUPS];
    struct wc_group masks[WC_WARPS][WC_CPU_WARP_LANES]; /* PTX's others, by their first lane */
    struct wc_checked_thread threads[WC_MAX_BLOCK_THREADS];
} wc_checker __attribute__((visibility("hidden")));

static inline uint64_t wc_record_now(uint32_t how)
{
    return wc_checker.now << WC_TIME_SHIFT | (uint64_t)wc_checker.thread->index << WC_THREAD_SHIFT |
           how % WC_CHECK_MAX_SITES;
}

/* accesses.c */
extern const struct wc_check_services wc_check_services;

/* commands.c */
warpc_status wc_check_launch(const struct wc_launch *launch);
warpc_status wc_check_transfer(struct wc_transfer transfer);
/* When a block starts, or goes on beyond a grid barrier. */
void wc_begin_block(void);

/* grids.c */
void wc_check_grid_wait(struct wc_cpu_thread *self);

/* host_faults.c. Each returns only if the address is none of the checker's. */
/* For a pointer that starts no live allocation. */
void wc_check_stray_free(const void *pointer);
void wc_check_host_fault(const siginfo_t *info, const void *signal_context);

/* modules.c. Checked and unchecked code cannot share a process's memory. */
void wc_check_notice_code(const struct wc_code *code);
warpc_status wc_check_load(struct wc_image *image);
void wc_check_unload(struct wc_image *image);
struct wc_checked_module *wc_checked_module_of(const struct wc_cpu_code *code);
/* The variable that holds the address, or ends at most `slack_bytes` before it; else NULL. */
struct wc_checked_object *wc_variable_at(const void *address, size_t slack_bytes);

/* registered.c */
warpc_status wc_check_pin(struct wc_context *context, void *start, size_t bytes, void **address);
warpc_status wc_check_unpin(struct wc_context *context, void *start);
/* As wc_variable_at(), which ends by asking this. */
struct wc_checked_object *wc_registered_at(const void *address, size_t slack_bytes);

/* objects.c. Device memory is addresses that the host cannot use, with the bytes elsewhere. */
warpc_status wc_check_alloc(enum wc_memory_kind kind, size_t size_bytes, void **start);
bool wc_check_free(void *start);
/* For the running kernel. */
void *wc_check_kernel_malloc(uint64_t size_bytes);
void wc_check_kernel_free(struct wc_checked_object *object);
/* The allocation, live or freed, whose surroundings hold the address; else NULL. */
struct wc_checked_object *wc_allocation_at(const void *address);
/* Whether it is among the addresses that are kept for allocations. */
bool wc_is_in_arena(const void *address);
/* Zeroed. The checker cannot go on without memory, so these end the process if there is none. */
void *wc_check_calloc(size_t count, size_t size_bytes);
/* Makes room for one more than `count`. */
void *wc_check_grow(void *array, size_t count, size_t *capacity, size_t size_bytes);
void wc_set_unwritten(struct wc_checked_object *object);
void wc_set_written(struct wc_checked_object *object, size_t offset, size_t size_bytes);
bool wc_is_any_written(const struct wc_checked_object *object, size_t offset, size_t size_bytes);
/* A bit for each of up to 64 bytes that is unwritten. */
uint64_t wc_gaps(const struct wc_checked_object *object, size_t offset, size_t size_bytes);
/* Whether unwritten bytes there could be the padding of a struct whose members were written. */
bool wc_may_be_padding(const struct wc_checked_object *object, size_t offset);
/* Copying unwritten bytes leaves the copy as unwritten as it was. `from` may be NULL. */
void wc_copy_written(struct wc_checked_object *to, size_t to_offset,
                     const struct wc_checked_object *from, size_t from_offset, size_t size_bytes);

/* races.c. The access is within its object. `harmless_kinds` has a bit for each kind of earlier
 * access that this one need not follow, though its own kind must. */
void wc_check_races(struct wc_checked_object *object, const struct wc_checked_access *access,
                    unsigned harmless_kinds);
void wc_drop_records(struct wc_checked_object *object);
/* After each block. */
void wc_thin_records(void);

/* releases.c */
void wc_check_fence(uint32_t how);
/* For every atomic read whose value is used, since a later fence makes an acquire of it. */
void wc_acquire(const struct wc_checked_access *access, bool is_acquire);
/* For every atomic write, since an earlier fence makes a release of it. */
void wc_release(const struct wc_checked_access *access, bool is_release);
void wc_merge_knowledge(struct wc_knowledge *into, const struct wc_knowledge *from);
/* For a block whose threads have all fenced their writes, and met. One release stands for theirs.
 */
void wc_fence_as_one(struct wc_knowledge *knowledge);
/* For a fence or a barrier. */
void wc_acquire_seen(struct wc_knowledge *knowledge);
/* For lanes that have met in a shuffle or a vote, which passes on what each has fenced. */
void wc_acquire_fenced(struct wc_knowledge *knowledge);
/* Whether an access of this launch comes before a release. */
bool wc_release_covers(uint32_t root, uint64_t record);
/* After each block: drops those that it has not published. */
void wc_thin_releases(void);
void wc_drop_releases(void);

/* report.c */
#define WC_NEVER_REACHED "warp operation that some lanes never reach"
_Noreturn void wc_report_access(const char *fault, const struct wc_checked_access *access);
_Noreturn void wc_report_free(const char *fault, const struct wc_checked_access *access);
/* `remedy` may be NULL. */
_Noreturn void wc_report_race(const struct wc_checked_access *access, uint64_t record,
                              const char *remedy);
_Noreturn void wc_report_endless_wait(const struct wc_checked_access *access);
/* The running thread uses a value that came by a shuffle from a thread that was not there. */
_Noreturn void wc_report_absent_lane(uint32_t shuffle_site, uint32_t absent, uint32_t use_site);
/* If the other thread is not waiting, the report says where it last wrote. */
_Noreturn void wc_report_wait(const char *fault, const struct wc_checked_thread *thread,
                              const struct wc_checked_thread *other, bool is_waiting);
/* A read of unwritten memory waits to be reported, since it may turn out to be half of a race.
 * `use_site` is where a copy of it was used, or 0. */
void wc_suspect_unwritten(const struct wc_checked_access *access, uint32_t use_site);
/* Reports such a read, if there was one: any, or only one of shared memory. */
void wc_confirm_unwritten(bool only_shared);
/* Counts a step that a thread may be taking for ever because of such a read. */
void wc_age_unwritten(void);
/* Such as: offset 4 of 'tile' (128 bytes of shared memory). */
void wc_print_place(const struct wc_checked_object *object, const void *address);
/* A report is what goes to stderr between these. The second ends the process. */
void wc_begin_report(void);
_Noreturn void wc_end_report(void);

/* stream_order.c */
/* What was queued on `from` so far comes before what `to` is given later. Each is a stream, an
 * event, or NULL: the default stream as `from`, and the host as `to`. */
void wc_check_order(const void *from, const void *to);
void wc_check_forget(const void *stream_or_event);
/* Gives a command its place in its stream. */
void wc_order_command(struct wc_checked_command *command, warpc_stream stream);
/* Makes it the running one, and takes it. */
void wc_begin_command(struct wc_checked_command *command);
void wc_free_command(struct wc_checked_command *command);
/* The command that was running at a time from the horizon on. */
const struct wc_checked_command *wc_command_at(uint64_t time);
/* Whether that is ordered before the running one. */
bool wc_command_precedes(uint64_t time);

/* waits.c */
extern const struct wc_cpu_services wc_checked_waits;
void wc_check_arrive(uint32_t site);

#endif
