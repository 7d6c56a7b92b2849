/* Fills in, by C's customs, what a header does not say. Hints come after and overrule it. */
#ifndef WC_BINDGEN_GUESS_H
#define WC_BINDGEN_GUESS_H

#include "bindgen/parse/model.h"

void wc_guess(wc_model *model);

#endif
