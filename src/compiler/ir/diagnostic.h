/* Messages about the user's source, as `file:line:column: error: ...`. Checks run once for each
 * target, so a message that was already printed is not printed again. */
#ifndef WC_COMPILER_IR_DIAGNOSTIC_H
#define WC_COMPILER_IR_DIAGNOSTIC_H

#include "compiler/ir/graph.h"
#include "support/status.h"

struct wc_location {
    const char *file; /* interned */
    unsigned line, column;
};

/* Of an instruction, a function or a variable. Its line is 0 if the IR does not say. */
struct wc_location wc_location_of(LLVMValueRef value);
/* For a variable, whose place the IR has only with -g. */
void wc_set_location(LLVMValueRef variable, struct wc_location location);
/* A function's or variable's name as the user wrote it. It is interned. */
const char *wc_source_name(LLVMValueRef global);

/* The errors return WC_FAILED. */
wc_status wc_error_at(struct wc_location location, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* An error at an instruction or a global, with notes on how a kernel reaches it. */
wc_status wc_error_reached(const wc_reach *reach, LLVMValueRef culprit, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void wc_warning_at(struct wc_location location, const char *format, ...) G_GNUC_PRINTF(2, 3);
void wc_remark_at(struct wc_location location, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
