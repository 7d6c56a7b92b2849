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
void *wc_dynamic_shared(void) __asm__("warpc.dynamic.shared");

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

int wc_printf(const char *format, ...) __asm__("warpc.printf");

/* Ends the launch with an error. */
_Noreturn void wc_assert_fail(const char *message, const char *file, unsigned line,
                              const char *function) __asm__("warpc.assert.fail");

#endif
