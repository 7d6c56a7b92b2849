/* What launches need to know of a kernel's occupancy. */
#ifndef WC_DROPIN_CUDART_KERNELS_H
#define WC_DROPIN_CUDART_KERNELS_H

#include "dropin/cudart/code.h"

/* How many such blocks a multiprocessor runs at once. */
cudaError_t wc_rt_occupancy(const struct wc_rt_kernel *kernel, int threads, size_t shared_bytes,
                            int *blocks);

#endif
