/* Device IR is compiled again by a device link, and for a GPU that no entry fits. So it records the
 * options that say how to build it, as the flags that give them. ir/meaning.h has the rest. */
#ifndef WC_COMPILER_RECORDED_OPTIONS_H
#define WC_COMPILER_RECORDED_OPTIONS_H

#include "compiler/ir/llvm.h"
#include "compiler/options.h"
#include "support/status.h"

/* The flags, between spaces. The caller frees the text. */
char *wc_options_text(const struct wc_options *options);

void wc_record_options(LLVMModuleRef module, const struct wc_options *options);
/* Sets all of *options, with no files. The caller frees options->targets. */
wc_status wc_recorded_options(LLVMModuleRef module, struct wc_options *options);

#endif
