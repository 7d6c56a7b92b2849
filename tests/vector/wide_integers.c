/* Code that is full of integers over 64 bits stays scalar: as vectors it takes minutes to compile.
 */
// RUN: %{avx512} %s | FileCheck %s --implicit-check-not='x i128>'
#include <warpc.h>

// CHECK: define {{.*}} @powers.block(
WARPC_KERNEL void powers(unsigned long *values)
{
    unsigned __int128 x = values[warpc_global_id(0)];
#pragma unroll
    for (int i = 0; i < 64; i++)
        x = (x * x) ^ (x >> 70);
    values[warpc_global_id(0)] = (unsigned long)(x >> 32);
}
