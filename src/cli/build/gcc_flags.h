/* --gcc-flags: makes a command line that was written for gcc fit clang. */
#ifndef WC_CLI_GCC_FLAGS_H
#define WC_CLI_GCC_FLAGS_H

#include "cli/build/cc_line.h"

/* Drops the flags that only gcc has. Fails if the program's meaning depends on one of them. */
wc_status wc_adapt_gcc_flags(wc_cc_line *line);

#endif
