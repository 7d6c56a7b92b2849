/* Marks and ranges for AMD's profilers, which do nothing here. */
#ifndef WARPC_ROCTX_H
#define WARPC_ROCTX_H

#include "../nvtx3/nvToolsExt.h"

typedef nvtxRangeId_t roctx_range_id_t;

#define roctxMarkA nvtxMarkA
#define roctxRangeStartA nvtxRangeStartA
#define roctxRangeStop nvtxRangeEnd
#define roctxMark roctxMarkA
#define roctxRangeStart roctxRangeStartA
#define roctxRangePush roctxRangePushA

/* Programs take a negative depth for a failure. */
WARPC_ANSWER_(int, 0, roctxRangePushA, WARPC_TEXT_)
WARPC_ANSWER_(int, 0, roctxRangePop, void)

#endif
