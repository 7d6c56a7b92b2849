/* The agent, which LD_AUDIT puts in every traced process. This is what its files share.
 *
 * The dynamic linker gives it a libc of its own, so it cannot disturb the program's errno, heap or
 * streams. While it records a call it must not allocate, take a lock, reach a cancellation point or
 * call libc's string functions, which may clobber wide vector arguments. */
#ifndef WC_TRACE_AGENT_H
#define WC_TRACE_AGENT_H

#include "format/probe.h"
#include "format/values.h"
#include "trace/agent/thread.h"
#include "trace/agent/x86_64_frame.h"

#include <link.h>

#pragma GCC visibility push(hidden)

/* audit.c */

extern struct wc_session *wc_session;

/* slots.c: a slot is a wrapped function. Calls reach it through the thunk of the same number. */

/* How quick.c records a function's calls without the tables. */
struct wc_plan {
    bool exists;
    uint8_t data_bytes;  /* of the start's event */
    uint8_t piece_bytes; /* the same: an undeclared function's name */
    uint8_t output_count;
    struct {
        uint8_t place, size_bytes;
    } outputs[2];
};

enum { WC_PLANNED_WORDS = 6 }; /* the arguments' registers, or a piece with a short name */

struct wc_thunk_slot {
    alignas(64) void *_Atomic real;
    struct wc_rule rule;
    struct wc_plan plan;
    uint32_t function_index; /* or WC_UNDECLARED */
    uint32_t stack_bytes;    /* how much of its caller's stack it is given */
    uint8_t api_index;
    bool is_entry_point; /* found by cuGetProcAddress(), not among the exports */

    uint64_t name_piece[WC_PLANNED_WORDS];
    const struct link_map *library;
    void *(*resolver)(void); /* of an indirect function, which gives `real` at the first call */
    size_t code_bytes;
    const char *symbol;
    size_t symbol_length;
    const struct wc_api *api;
    const struct wc_api_function *function; /* NULL if it is undeclared */
    atomic_uchar state;
};

extern struct wc_thunk_slot wc_slots[WC_MAX_SLOTS];

const struct wc_api *wc_tables_of(unsigned api_index);
const struct wc_api_function *wc_find_function(const struct wc_api *api, const char *symbol);
/* `slot` needs its library, address, symbol, API's index and function. Returns the thunk that
 * stands for it, or NULL if there are too many. */
const void *wc_add_slot(const struct wc_thunk_slot *slot);
void wc_drop_slots(const struct link_map *library);
/* The slot in use after `slot`, or the first after NULL. NULL at the end. */
struct wc_thunk_slot *wc_next_slot(struct wc_thunk_slot *slot);
struct wc_thunk_slot *wc_slot_of_thunk(const void *address); /* NULL if it is no thunk */
const void *wc_thunk_of(const struct wc_thunk_slot *slot);
void *wc_real_function(struct wc_thunk_slot *slot);

/* library.c */

enum { WC_MAX_SEGMENTS = 64 };
/* Reads its program headers, and returns how many, or 0. */
size_t wc_read_segments(const struct link_map *library, Elf64_Phdr *segments);
const Elf64_Dyn *wc_find_dynamic(const struct link_map *library, Elf64_Sxword tag);
const char *wc_soname(const struct link_map *library);
/* Returns what is to stand for an exported function, or NULL to leave it. */
typedef const void *wc_replacer(const struct link_map *library, const Elf64_Sym *symbol,
                                const char *name, void *data);
/* Returns whether the symbols could be changed. */
bool wc_replace_exports(const struct link_map *library, wc_replacer *replace, void *data);

/* libc_hooks.c */

wc_replacer wc_hook_libc;
extern int *(*wc_program_errno)(void);

/* static_tls.c */

/* For each library that the program starts with. May start the program again. */
void wc_make_room_for_tls(const struct link_map *library, char **argv);

/* channel.c */

/* A thread's hold on a channel, and the event that it is writing there. */
struct wc_writer {
    struct wc_memory memory; /* viewing it records a piece */
    struct wc_readable readable;
    struct wc_lane *lane;
    struct wc_event *event;
    unsigned char *at;
    bool is_on_own_stack;
};

void wc_start_channels(void);
/* Returns false if nothing can be recorded. */
bool wc_acquire_writer(struct wc_writer *writer);
void wc_release_writer(struct wc_writer *writer);
/* Returns the event's data. Nothing is seen until the event is committed. */
unsigned char *wc_begin_event(struct wc_writer *writer, enum wc_event_kind kind, size_t data_bytes);
/* Returns the copy, and cuts `*size_bytes` to the room that there was. */
const unsigned char *wc_add_piece(struct wc_writer *writer, enum wc_piece_kind kind, uint64_t key,
                                  const void *bytes, size_t *size_bytes);
void wc_commit_event(struct wc_writer *writer, uint64_t time_ticks);
/* Whether the thread's calls are to go unrecorded. */
bool wc_is_muted(void);

/* quick.c and call.c */

/* Sets the slot's plan and stack size. */
void wc_plan_calls(struct wc_thunk_slot *slot);
/* What wc_enter() and wc_leave() do for a call that is not simple. */
int wc_enter_in_full(struct wc_frame *frame);
void wc_leave_in_full(struct wc_frame *frame, uint64_t end_ticks);

/* capture.c */

/* These fill in values from where the ABI put them. */
void wc_gather_arguments(const struct wc_thunk_slot *slot, const struct wc_frame *frame,
                         unsigned char *block);
void wc_gather_result(const struct wc_thunk_slot *slot, const struct wc_frame *frame,
                      unsigned char *result);
/* Records all that the formatter will read through the parameters of this direction. */
void wc_capture_arguments(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                          const unsigned char *block, unsigned direction);
void wc_capture_result(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                       const unsigned char *result);
/* The argument that has this role, or 0. */
uint64_t wc_role_value(const struct wc_thunk_slot *slot, const struct wc_frame *frame,
                       enum wc_role role);
/* Copies from the program's memory, or returns false. */
bool wc_peek(struct wc_readable *readable, uint64_t address, void *to, size_t size_bytes);

/* kernels.c, modules.c and entry_points.c: what roles ask for. */

/* Adds the kernel's name and arguments to a launch's event. */
void wc_capture_launch(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                       const struct wc_frame *frame, bool has_succeeded);
void wc_note_kernel(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                    const struct wc_frame *frame);
void wc_forget_kernels(void);
void wc_send_module(struct wc_writer *writer, const struct wc_thunk_slot *slot,
                    const struct wc_frame *frame);
/* Replaces the address that a cuGetProcAddress() has given with a thunk. */
void wc_wrap_entry_point(const struct wc_thunk_slot *slot, const struct wc_frame *frame);

#pragma GCC visibility pop

#endif
