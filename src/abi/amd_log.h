/* How kernels on an AMD GPU print and fail assertions: they append records to a ring in device
 * memory, which the runtime drains at each wait. Positions count bytes from the ring's first use
 * and never wrap; the byte at position p is ring[p % WC_AMD_LOG_BYTES], so a record may straddle
 * the end.
 *
 * To append `size` bytes, a multiple of 8, a thread
 *  1. advances `reserved` by compare-exchange, unless reserved + size - consumed would exceed the
 *     ring, in which case it adds 1 to `dropped` and is done;
 *  2. writes the record;
 *  3. stores its `seal` last, with release order at system scope.
 * A failed assertion first adds 1 to `failures`, and afterwards ends its wave. It does not trap, as
 * HIP would abort the process. A wave that is out of stack writes no record, which would take more
 * stack: it adds WC_AMD_OUT_OF_STACK to `failures` instead. */
#ifndef WC_ABI_AMD_LOG_H
#define WC_ABI_AMD_LOG_H

#include <stdint.h>

/* A global of the code object that holds a `struct wc_amd_log *`. The runtime sets it on loading.
 * Code that never logs leaves it out, and code that finds it NULL logs nothing. */
#define WC_AMD_LOG_SYMBOL "warpc_amd_log_v1"

enum { WC_AMD_LOG_BYTES = 8 << 20 };
#define WC_AMD_OUT_OF_STACK (UINT64_C(1) << 32)

struct wc_amd_log {
    uint64_t reserved;
    uint64_t consumed; /* written by the host */
    uint64_t dropped;
    uint64_t failures;
    uint64_t ring[]; /* WC_AMD_LOG_BYTES */
};

/* A record is this header and then its fields. A number takes 8 bytes. A text takes its bytes, a
 * NUL, and padding to a multiple of 8. */
struct wc_amd_record {
    uint64_t seal; /* its own position + 1, which older contents of the ring are unlikely to be */
    uint32_t size_bytes;
    uint32_t kind;
};

enum wc_amd_record_kind {
    /* The format as a text, then a field for each argument that it takes, `*` included: a text for
     * %s, a double's bits for a floating conversion, else a number (in its low bytes). */
    WC_AMD_RECORD_PRINTF,
    /* Numbers for the block's x, y, z and the thread's x, y, z, then the message as a text. */
    WC_AMD_RECORD_FAILURE,
};

#endif
