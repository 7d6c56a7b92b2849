/* What the checker's files share.
 *
 * One logical clock ticks whenever threads synchronise, and at each block and command. Since only
 * one block runs at a time, the time of an access says which command and block made it, and which
 * barriers lie between it and the present. So races follow from the program's synchronisation, and
 * not from the order in which its threads happened to run. */
#ifndef WC_RUNTIME_CHECK_STATE_H
#define WC_RUNTIME_CHECK_STATE_H

#include "runtime/check/check.h"

/* Memory */

enum wc_space {
    WC_SPACE_DEVICE,
    WC_SPACE_PINNED,
    WC_SPACE_MANAGED,
    WC_SPACE_VARIABLE,
    WC_SPACE_CONSTANT,
    WC_SPACE_SHARED,
    WC_SPACE_PRIVATE,
};

enum wc_access_kind { WC_WRITE, WC_READ, WC_ATOMIC_WRITE, WC_ATOMIC_READ, WC_ACCESS_KINDS };

/* A plain write has one record, and each other kind two, as threads may make those at once. */
enum { WC_PLANES = (2 * WC_ACCESS_KINDS) - 1 };

/* An allocation or a variable. */
struct wc_object {
    char *start; /* as the program sees it */
    char *data;
    size_t size_bytes;
    enum wc_space space;
    bool is_freed;
    /* Each plane has a record for every 1 << unit_shift bytes, and exists once it is needed. */
    uint8_t unit_shift, plane_mask;
    uint64_t *planes[WC_PLANES];
    uint8_t *written; /* a bit for each byte; NULL if all are */
    const char *name;
    uint64_t block_time;          /* of the block that a shared variable's `written` is about */
    size_t number, granule_count; /* of an allocation; the first is number 1 */
};

/* A record of an access is its time, its thread and its site. 0 is none. */
enum { WC_THREAD_SHIFT = 16, WC_TIME_SHIFT = 26 };

static inline uint64_t wc_record_time(uint64_t record)
{
    return record >> WC_TIME_SHIFT;
}

static inline uint32_t wc_record_thread(uint64_t record)
{
    return (record >> WC_THREAD_SHIFT) % WC_MAX_BLOCK_THREADS;
}

struct wc_checked_access {
    const struct wc_object *object; /* NULL outside all */
    const char *address;
    size_t size_bytes;
    enum wc_access_kind kind;
    uint64_t record;
};

struct wc_checked_module {
    struct wc_checked_module *next;
    const struct wc_check_tables *tables; /* NULL once it is unloaded */
    size_t variable_count, shared_count;
    struct wc_object *variables; /* by address */
    struct wc_object *shared;    /* by number, with data once a block has used it */
};

/* Threads */

/* Numbers of releases, or 0: see releases.c. */
struct wc_knowledge {
    uint32_t acquired;
    uint32_t fenced[2]; /* what an atomic write would publish within the block, and beyond */
};

struct wc_private_variable {
    char *start;
    const struct wc_check_variable *variable;
};

struct wc_checked_thread {
    uint32_t index; /* within the block */
    uint32_t wait_site, write_site;
    struct wc_knowledge knowledge;
    struct wc_private_variable *variables;
    size_t variable_count, variable_capacity;
};

/* Threads that wait for each other: the block, or an aligned power of two of a warp's lanes. */
struct wc_group {
    uint64_t time; /* when they last met */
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
    uint64_t *block_times; /* when each started */
    size_t block_count, block_capacity;
};

/* Only the thread that runs a command touches it. */
extern struct wc_checker {
    uint64_t now;
    uint64_t horizon; /* all that is earlier is ordered before this command */
    uint64_t block_time;
    uint64_t warp_time; /* when any lanes last met in a warp operation */
    struct wc_checked_command *command;
    struct wc_checked_thread *thread;
    struct wc_object *shared; /* the module's */
    size_t shared_count;
    const char *arguments;
    uint32_t release_count;

    struct wc_group block;
    uint32_t at_barrier[WC_WARPS]; /* a bit for each lane */
    struct wc_group warps[WC_WARPS][WC_WARP_GROUPS];
    struct wc_checked_thread threads[WC_MAX_BLOCK_THREADS];
} wc_checker __attribute__((visibility("hidden")));

static inline uint64_t wc_record_now(uint32_t how)
{
    return wc_checker.now << WC_TIME_SHIFT | (uint64_t)wc_checker.thread->index << WC_THREAD_SHIFT |
           how % WC_CHECK_MAX_SITES;
}

/* accesses.c */
extern const struct wc_check_services wc_check_services;

/* modules.c */
struct wc_checked_module *wc_checked_module_of(const struct wc_cpu_code *code);
/* The variable that holds the address, or ends at most `slack_bytes` before it; else NULL. */
struct wc_object *wc_variable_at(const void *address, size_t slack_bytes);

/* objects.c */
/* The allocation, live or freed, whose surroundings hold the address; else NULL. */
struct wc_object *wc_allocation_at(const void *address);
/* Zeroed. The checker cannot go on without memory, so these end the process if there is none. */
void *wc_check_calloc(size_t count, size_t size_bytes);
/* Makes room for one more than `count`. */
void *wc_check_grow(void *array, size_t count, size_t *capacity, size_t size_bytes);
void wc_set_unwritten(struct wc_object *object);
void wc_set_written(struct wc_object *object, size_t offset, size_t size_bytes);
bool wc_is_any_written(const struct wc_object *object, size_t offset, size_t size_bytes);

/* races.c. The access is within its object. A write that changes nothing is no race with another.
 */
void wc_check_races(struct wc_object *object, const struct wc_checked_access *access,
                    bool changes_nothing);
void wc_drop_records(struct wc_object *object);

/* releases.c */
void wc_check_fence(uint32_t is_beyond_block);
void wc_acquire(const struct wc_checked_access *access);
/* For every atomic write, since an earlier fence makes a release of it. */
void wc_release(const struct wc_checked_access *access, bool is_release);
void wc_merge_knowledge(struct wc_knowledge *into, const struct wc_knowledge *from);
/* Whether the running thread has acquired an access of this launch. */
bool wc_has_acquired(uint64_t record);
void wc_drop_releases(void);

/* report.c */
_Noreturn void wc_report_access(const char *fault, const struct wc_checked_access *access);
_Noreturn void wc_report_race(const struct wc_checked_access *access, enum wc_access_kind kind,
                              uint64_t record);
/* If the other thread is not waiting, the report says where it last wrote. */
_Noreturn void wc_report_wait(const char *fault, const struct wc_checked_thread *thread,
                              const struct wc_checked_thread *other, bool is_waiting);
/* A read of unwritten memory waits to be reported, since it may turn out to be half of a race. */
void wc_suspect_unwritten(const struct wc_checked_access *access);
/* Reports such a read, if there was one: any, or only one of shared memory. */
void wc_confirm_unwritten(bool only_shared);
/* Counts a step that a thread may be taking for ever because of such a read. */
void wc_age_unwritten(void);
/* Such as: offset 4 of 'tile' (shared memory, 128 bytes). */
void wc_print_place(const struct wc_object *object, const void *address);
/* Ends the process, after a report. A debugger can stop here. */
_Noreturn void wc_check_failed(void);

/* stream_order.c */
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
