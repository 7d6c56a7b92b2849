/* The operations of the device IR as C functions. Each back end defines them, and the rest of the
 * device library is written with them. */
#ifndef WC_DEVICELIB_VOCABULARY_H
#define WC_DEVICELIB_VOCABULARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum wc_scope { WC_SCOPE_BLOCK, WC_SCOPE_DEVICE, WC_SCOPE_SYSTEM };

#define WC_OP(id, name, convergence, effects, result, function, ...) \
    result function(__VA_ARGS__) __asm__(name);
#include "devicelib/common/operations.def"
#undef WC_OP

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
/* Starts a copy of 4, 8 or 16 aligned bytes. A portable one is done at once. */
WC_REPLACEABLE(void, load_async, void *to, const void *from, unsigned bytes);
WC_REPLACEABLE(void, commit_loads, void);
WC_REPLACEABLE(void, wait_loads, unsigned pending);
/* As in phases.h. The last makes the present phase wait for this thread's copies too. */
WC_REPLACEABLE(void, phase_init, uint64_t *barrier, unsigned count);
WC_REPLACEABLE(uint64_t, phase_arrive, uint64_t *barrier, bool leaves);
WC_REPLACEABLE(bool, phase_test, uint64_t *barrier, uint64_t token);
WC_REPLACEABLE(bool, phase_test_parity, uint64_t *barrier, bool parity);
WC_REPLACEABLE(void, phase_await_loads, uint64_t *barrier);

#endif
