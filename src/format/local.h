/* Formats values of this process. It is what generated sources add to the formatter. Each function
 * returns a string that the caller frees, or NULL if memory ran out. */
#ifndef WC_FORMAT_LOCAL_H
#define WC_FORMAT_LOCAL_H

#include "format/format.h"

WC_FORMAT_LINKAGE char *wc_local_value(const struct wc_api *api,
                                       wc_custom_formatter *const *customs, uint32_t type,
                                       const void *value);
/* `arguments` points at each argument. `result` is NULL before the call. */
WC_FORMAT_LINKAGE char *wc_local_call(const struct wc_api *api, wc_custom_formatter *const *customs,
                                      uint32_t function, const void *const *arguments,
                                      const void *result);

#endif
