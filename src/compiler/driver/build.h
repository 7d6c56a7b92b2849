/* Compiles a program for all its targets. */
#ifndef WC_COMPILER_BUILD_H
#define WC_COMPILER_BUILD_H

#include "compiler/target.h"

typedef struct wc_build {
    const struct wc_options *options;
    wc_program *program; /* borrowed */
    GPtrArray *compilations;
    wc_outputs outputs;
} wc_build;

wc_build *wc_build_new(const struct wc_options *options, wc_program *program);
void wc_build_free(wc_build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wc_build, wc_build_free)

/* Reports what a target cannot do, and completes the kernels' descriptions. */
wc_status wc_check_build(wc_build *build);
/* After the check. Between these two, the caller may start jobs of its own. */
void wc_start_build(wc_build *build);
wc_status wc_finish_build(wc_build *build);

/* The bundle of a build that is finished, or only checked. `host_entry` may be NULL. */
GBytes *wc_build_bundle(const wc_build *build, GBytes *host_entry);

/* All of the above, for a program without host code: writes the options' output. */
wc_status wc_write_bundle(const struct wc_options *options, wc_program *program);

/* Does what --emit asks, after the check. */
wc_status wc_emit_text(wc_build *build);

#endif
