/* Where a call's arguments and result travel, by the host's ABI. */
#ifndef WC_BINDGEN_CALLING_H
#define WC_BINDGEN_CALLING_H

#include "bindgen/parse/model.h"

/* Sets the places and stack offsets of `fields`, which are the parameters' and then the result's,
 * and the stack size and opacity of `entry`. */
void wc_place_arguments(const struct wc_declared_function *function, struct wc_api_function *entry,
                        struct wc_api_field *fields);

#endif
