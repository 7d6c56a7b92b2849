/* Under a mask too, a local array that all threads index alike takes plain vectors of its elements.
 */
// RUN: %{avx512} %s | FileCheck %s --implicit-check-not='load <32 x i8>' \
// RUN:     --implicit-check-not=masked.gather
#include <warpc.h>

// CHECK-LABEL: define {{.*}} @sums.0.sweep(
// CHECK: store volatile <32 x i32>
WARPC_KERNEL void sums(unsigned length, int *values)
{
    int row[32] = {0};
    for (int rounds = values[warpc_global_id(0)]; rounds > 0; rounds--) {
        row[0]++;
        for (unsigned j = 1; j < length; j++)
            row[j] += row[j - 1];
    }
    values[warpc_global_id(0)] = row[length - 1];
}
