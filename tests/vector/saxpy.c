/* Whatever the type of its index, saxpy gets plain vector loads and stores, and no remark. */
// RUN: for type in int unsigned size_t; do \
// RUN:   %{remarks} -DINDEX=$type %s | count 0 && \
// RUN:   %{avx512} -DINDEX=$type %s | FileCheck %s || exit; done
// lint-flags: -DINDEX=int
#include <warpc.h>

// CHECK: = load <[[#LANES:]] x float>, ptr
// CHECK: = load <[[#LANES]] x float>, ptr [[Y:%[^,]+]],
// CHECK: store <[[#LANES]] x float> %{{.*}}, ptr [[Y]],
WARPC_KERNEL void saxpy(INDEX n, float a, const float *x, float *y)
{
    INDEX i = warpc_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}
