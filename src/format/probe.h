/* Finds out whether memory of this process can be read, without a fault or a signal handler. */
#ifndef WC_FORMAT_PROBE_H
#define WC_FORMAT_PROBE_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

enum { WC_PROBED_BYTES = 4096 }; /* no host has smaller pages */

/* The kernel copies a signal mask in before it finds that `how` is invalid, so this changes nothing
 * and is cheaper than any call that is meant for the job. It leaves errno alone. */
static inline bool wc_page_is_readable(uint64_t address)
{
    long result = SYS_rt_sigprocmask;
    uint64_t page = address & ~(uint64_t)(WC_PROBED_BYTES - 1);
    register long mask_bytes __asm__("r10") = 8;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(-1L), "S"(page), "d"(0L), "r"(mask_bytes)
                     : "rcx", "r11", "memory");
    return page && result == -EINVAL;
}

/* What the caller knows to be readable, which saves asking. */
struct wc_readable {
    uint64_t start, end; /* any range */
    uint64_t last_page;  /* 1 + the number of the page last found so, or 0 */
};

/* How many of the bytes at `address` can be read. For a string it stops after a NUL. */
static inline size_t wc_readable_bytes(struct wc_readable *known, uint64_t address,
                                       size_t size_bytes, bool is_string)
{
    size_t done = 0;
    while (done < size_bytes) {
        uint64_t at = address + done, page = at / WC_PROBED_BYTES + 1;
        if ((at < known->start || at >= known->end) && page != known->last_page) {
            if (!wc_page_is_readable(at))
                return done;
            known->last_page = page;
        }
        size_t end = done + WC_PROBED_BYTES - at % WC_PROBED_BYTES;
        end = end < size_bytes ? end : size_bytes;
        for (; is_string && done < end; done++)
            if (!*(const char *)(uintptr_t)(address + done))
                return done + 1;
        done = end;
    }
    return done;
}

#endif
