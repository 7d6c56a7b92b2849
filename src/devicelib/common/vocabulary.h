/* The calls that device IR has beyond LLVM's own, as C. Each back end defines them, and the rest of
 * the device library is written with them. docs/architecture.md has their meaning. */
#ifndef WC_DEVICELIB_VOCABULARY_H
#define WC_DEVICELIB_VOCABULARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int wc_target(void) __asm__("warpc.target");
unsigned wc_arch(void) __asm__("warpc.arch");

unsigned wc_thread_id(unsigned dimension) __asm__("warpc.thread.id");
unsigned wc_block_id(unsigned dimension) __asm__("warpc.block.id");
unsigned wc_block_size(unsigned dimension) __asm__("warpc.block.size");
unsigned wc_grid_size(unsigned dimension) __asm__("warpc.grid.size");
size_t wc_global_id(unsigned dimension) __asm__("warpc.global.id");
size_t wc_global_size(unsigned dimension) __asm__("warpc.global.size");
unsigned wc_lane_id(void) __asm__("warpc.lane.id");
unsigned wc_warp_size(void) __asm__("warpc.warp.size");
void *wc_shared_start(void) __asm__("warpc.shared.start");
void *wc_dynamic_shared(void) __asm__("warpc.dynamic.shared");
/* These two are for PTX. The CPU's fast tier can reach the first only through a pointer. */
unsigned wc_shared_size(bool with_static) __asm__("warpc.shared.size");
uint64_t wc_nanoseconds(void) __asm__("warpc.nanoseconds");

void wc_barrier(void) __asm__("warpc.barrier");
void wc_warp_barrier(void) __asm__("warpc.warp.barrier");

enum wc_scope { WC_SCOPE_BLOCK, WC_SCOPE_DEVICE, WC_SCOPE_SYSTEM };
void wc_fence(enum wc_scope scope) __asm__("warpc.fence");

/* `width` is a power of two up to the warp's size, and `source` is less. `from` is one of
 * WARPC_FROM_*_. Shifting up or down past the group's end gives the lane's own value. */
uint32_t wc_shuffle(uint32_t value, int from, unsigned source,
                    unsigned width) __asm__("warpc.shuffle");
/* Bit 0 is the first lane of the caller's group. */
uint64_t wc_ballot(bool predicate, unsigned width) __asm__("warpc.ballot");

/* For warps of 32, in which any lanes may act together. Each of `members` that has not returned
 * makes such a call. The active lanes are those that have come to the same call together. */
uint32_t wc_shuffle_among(uint32_t value, unsigned lane,
                          uint32_t members) __asm__("warpc.shuffle.among");
uint32_t wc_ballot_among(bool predicate, uint32_t members) __asm__("warpc.ballot.among");
uint32_t wc_active_lanes(void) __asm__("warpc.active.lanes");

/* Device IR carries a portable body for each of these, as warpc.default.NAME. A back end's library
 * takes its place by defining warpc.native.NAME. */
#define WC_REPLACEABLE(result, name, ...)                                  \
    result wc_default_##name(__VA_ARGS__) __asm__("warpc.default." #name); \
    result wc_native_##name(__VA_ARGS__) __asm__("warpc.native." #name)
WC_REPLACEABLE(int32_t, dot4, uint32_t a, uint32_t b, int32_t sum);
WC_REPLACEABLE(uint32_t, dot4_unsigned, uint32_t a, uint32_t b, uint32_t sum);
WC_REPLACEABLE(uint32_t, byte_permute, uint32_t low, uint32_t high, uint32_t selector);
/* Over the whole warp's lanes that have not returned. `operation` is WARPC_ADD_ or its kin. */
WC_REPLACEABLE(int, reduce_int, int v, int operation);
WC_REPLACEABLE(unsigned, reduce_uint, unsigned v, int operation);

int wc_printf(const char *format, ...) __asm__("warpc.printf");

/* Ends the launch with an error. */
_Noreturn void wc_assert_fail(const char *message, const char *file, unsigned line,
                              const char *function) __asm__("warpc.assert.fail");

#endif
