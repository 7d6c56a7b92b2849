/* --remarks names each line that is slow on a CPU, and no other. */
// RUN: %{remarks} %s | sort -t: -k2n | FileCheck %s --implicit-check-not=remark:
#include <math.h>
#include <warpc.h>

WARPC_KERNEL void gather(const int *places, const float *in, float *out)
{
    size_t i = warpc_global_id(0);
    // CHECK: remarks.c:[[@LINE+1]]:[[#]]: remark: this load gathers: {{.*}} not a constant apart
    float x = in[places[i]];
    out[i] = expf(x);
}

WARPC_KERNEL void scatter(const float *in, float *out)
{
    size_t i = warpc_global_id(0);
    // CHECK: remarks.c:[[@LINE+1]]:[[#]]: remark: this store scatters: {{.*}} too far apart
    out[100 * i] = expf(in[i]);
}

WARPC_KERNEL void count(const float *in, unsigned *bins)
{
    int bin = (int)(100 * expf(in[warpc_global_id(0)]));
    // CHECK: remarks.c:[[@LINE+1]]:[[#]]: remark: this atomic operation runs lane by lane
    warpc_atomic_add(&bins[bin], 1U);
}

static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

WARPC_KERNEL void recurse(float *values)
{
    size_t i = warpc_global_id(0);
    // CHECK: remarks.c:[[@LINE+1]]:[[#]]: remark: this call runs lane by lane: it is recursive
    values[i] = (float)fibonacci((int)expf(values[i]));
}
