/* Describes a bundle as JSON, from its manifest if it has one and from its GPUs' code. */
#ifndef WC_CLI_BUNDLE_REPORT_H
#define WC_CLI_BUNDLE_REPORT_H

#include "bundle/bundle.h"

#include <jansson.h>

/* An object with the arrays "targets", "entries", "kernels" and "variables" of docs/commands.md.
 * NULL after a failure, which is reported as one of `place`. */
json_t *wc_bundle_report(const struct wc_bundle *bundle, const char *place);

#endif
