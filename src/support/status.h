/* How warpc's tools fail: the message is printed once, at the cause, and callers pass on the
 * status. */
#ifndef WC_SUPPORT_STATUS_H
#define WC_SUPPORT_STATUS_H

typedef enum { WC_OK, WC_FAILED } wc_status;

/* Prints "warpc: error: ..." on stderr and returns WC_FAILED. */
wc_status wc_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void wc_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define WC_TRY(expression)    \
    do {                      \
        if (expression)       \
            return WC_FAILED; \
    } while (0)

#endif
