/* What the calls that take streams share. */
#ifndef WC_DROPIN_STREAM_H
#define WC_DROPIN_STREAM_H

#include "dropin/cuda/core/driver.h"
#include "runtime/work/graph.h"

/* Also takes the handles of the default streams. */
CUresult wc_use_stream(CUstream handle, struct wc_api_stream **stream);
#define CU_STREAM(variable, handle) \
    struct wc_api_stream *variable; \
    CU_TRY(wc_use_stream(handle, &variable))
/* Ends a wait without the lock: another thread's wait may have been the one told of a fault. */
CUresult wc_end_wait(CUresult result, CUcontext context);
/* Makes a call on the default stream synchronous. */
CUresult wc_then_wait(CUresult result);

/* Edges may only be of the default kind. */
CUresult wc_check_edge_data(const CUgraphEdgeData *data, size_t count);

#endif
