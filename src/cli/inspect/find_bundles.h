/* Finds the bundles in a file: a bundle itself, or an object, archive, library or program. Symbols
 * are not needed, so a stripped file serves. The bytes may be anything. */
#ifndef WC_CLI_FIND_BUNDLES_H
#define WC_CLI_FIND_BUNDLES_H

#include "bundle/bundle.h"
#include "bundle/manifest.h"
#include "support/status.h"

#include <glib.h>

/* `place` is the file's path, as "lib.a(member.o)" for an archive's member. Both are borrowed. */
typedef wc_status wc_bundle_visitor(const struct wc_bundle *bundle, const char *place, void *data);

/* Stops at the first failure. A file without bundles is none. */
wc_status wc_visit_bundles(const char *path, wc_bundle_visitor *visit, void *data);
/* Leaves out those that clang made for HIP. */
wc_status wc_visit_own_bundles(const char *path, wc_bundle_visitor *visit, void *data);

/* All zeros if the bundle has none that is sound. */
struct wc_manifest wc_manifest_of(const struct wc_bundle *bundle);

#endif
