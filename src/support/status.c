#include "support/status.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

/* One write, so that messages of parallel jobs do not interleave. */
__attribute__((format(printf, 2, 0))) static void report(const char *severity, const char *format,
                                                         va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    fprintf(stderr, "warpc: %s: %s\n", severity, message);
}

wc_status wc_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("error", format, arguments);
    va_end(arguments);
    return WC_FAILED;
}

void wc_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("warning", format, arguments);
    va_end(arguments);
}
