/* Cuts the text of one unit out of a PTX module, by the compiler's outline (abi/ptx_outline.h). */
#ifndef WC_RUNTIME_JIT_OUTLINE_H
#define WC_RUNTIME_JIT_OUTLINE_H

#include "abi/ptx_outline.h"

/* `text` is the whole module's. The caller frees the result, which is NULL if memory runs out. */
char *wc_unit_text(const struct wc_outline_header *outline, const char *text, uint32_t unit);

#endif
