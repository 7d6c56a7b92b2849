/* Links the device code of a program or library along with its host code. */
#ifndef WC_CLI_DEVICE_LINK_H
#define WC_CLI_DEVICE_LINK_H

#include "cli/build/compile.h"

#define WC_MARK_ARCHIVE "lib/warpc/liblink_mark.a"

/* Runs `command`, which links `output`: once, or again with the linked device code as the word at
 * `libraries_index`. A failure leaves no output. */
wc_status wc_link_with_device_code(const struct wc_cc_build *build, GPtrArray *command,
                                   guint libraries_index, const char *output);
/* nvcc's -dlink: writes only the linked device code of the inputs, for any linker to add to them.
 * Runs after wc_compile_sources(). */
wc_status wc_link_device_code_alone(const struct wc_cc_build *build, const char *output);

#endif
