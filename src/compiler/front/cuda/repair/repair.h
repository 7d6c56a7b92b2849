/* nvcc accepts some code that clang refuses, and no flag changes clang's mind. So a file that fails
 * is parsed by libclang, and each error of a known kind is repaired in a copy of the text, until
 * none is left. A repair keeps every line where it was, and gives the meaning that nvcc does. */
#ifndef WC_COMPILER_CUDA_REPAIR_H
#define WC_COMPILER_CUDA_REPAIR_H

#include <glib.h>
#include <stdbool.h>

/* `texts` maps the name of each repaired file to its GString, and owns both. `command` is clang's,
 * without the source. Returns whether it has changed any. */
bool wc_repair_source(const char *path, const GPtrArray *command, GHashTable *texts);

#endif
