/* What `warpc nvcc` and `warpc hipcc` share with `warpc cc`. */
#ifndef WC_CLI_CC_H
#define WC_CLI_CC_H

#include "cli/build/compile.h"

/* Makes one file of the line's compiled sources and other inputs. wc_link() is one. */
typedef wc_status wc_last_step(const struct wc_cc_build *build, const char *output);

/* Does what the line asks, with `last_step` in the place of linking. */
wc_status wc_build_line(wc_cc_line *line, wc_last_step *last_step);

#endif
