/* What the calls on arrays and on textures share. */
#ifndef WC_DROPIN_ARRAYS_H
#define WC_DROPIN_ARRAYS_H

#include "dropin/cuda/core/driver.h"
#include "runtime/work/arrays.h"

/* Sets the type and the channels. */
CUresult wc_read_format(CUarray_format number, unsigned channels, warpc_format *format);
CUarray_format wc_format_number(warpc_channel type);

#endif
