/* What x86_64_trampoline.S and the C code that it calls agree on. */
#ifndef WC_TRACE_FRAME_H
#define WC_TRACE_FRAME_H

#define WC_MAX_SLOTS 32768
#define WC_THUNK_BYTES 16

/* Offsets in a wc_frame. */
#define WC_AT_ARGUMENTS 0
#define WC_AT_RESULTS 176
#define WC_AT_RAX 256
#define WC_AT_R10 264
#define WC_AT_SLOT 272
#define WC_AT_STACK 280
#define WC_AT_STACK_BYTES 288
#define WC_AT_TARGET 296
#define WC_AT_END 384

/* What wc_enter() tells the trampoline to do. */
#define WC_JUMP 0 /* to the target, which returns to the caller */
#define WC_CALL 1 /* the target, and then wc_leave() */
#define WC_SKIP 2 /* the target: the results are filled in */

#ifndef __ASSEMBLER__
#include "trace/protocol/session.h"

#include <assert.h>

struct wc_frame {
    uint64_t arguments[WC_PLACE_COUNT];
    uint64_t results[WC_PLACE_VECTOR + 4];
    uint64_t rax; /* how many vector registers a variadic call uses */
    uint64_t r10; /* the static chain */
    uint64_t slot;
    const unsigned char *stack; /* the caller's arguments there */
    uint64_t stack_bytes;       /* how many of them the target is given */
    void *target;
    struct wc_channel *channel; /* where the call's start was recorded */
    uint32_t claim_count;
    bool is_injected;
};

static_assert(offsetof(struct wc_frame, results) == WC_AT_RESULTS, "");
static_assert(offsetof(struct wc_frame, rax) == WC_AT_RAX, "");
static_assert(offsetof(struct wc_frame, target) == WC_AT_TARGET, "");
static_assert(sizeof(struct wc_frame) <= WC_AT_END && WC_AT_END == WC_FRAME_BYTES, "");

extern const char wc_thunks[WC_MAX_SLOTS][WC_THUNK_BYTES];
int wc_enter(struct wc_frame *frame);
void wc_leave(struct wc_frame *frame);
#endif

#endif
