/* What HIP's kernels have beyond CUDA's. */
#include <hip/hip_runtime.h>

#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>

#include <algorithm>
#include <complex>
#include <iostream>

using namespace std;

/* A program's own definitions are preferred. */
__host__ __device__ int2 operator*(int2 a, int2 b)
{
    return make_int2(a.x * b.y, a.y * b.x);
}

__device__ double atomicMax(double *, double)
{
    return -1;
}

__host__ __device__ void use_vectors(float one)
{
    float4 v = make_float4(one, 2, 3, 4);
    v += 2 * v - one;
    assert(v == make_float4(2, 5, 8, 11) && -v / v == -1 && v != v * 0.5);
    uchar3 bytes = make_uchar3(200, 100, 1);
    assert(((bytes + bytes) >> 1) == make_uchar3(72, 100, 1) &&
           (~bytes & 15) % 4 == make_uchar3(3, 3, 2));
    assert(make_int2(1, 2) * make_int2(3, 4) == make_int2(4, 6));
    const HIP_vector_type<float, 3> filled(one), listed = {one, 2, 3.0}, cleared{};
    assert(filled == float3(1, 1, 1) && listed.z == 3 && cleared == 0 && int4{7}.w == 7);
    static_assert(is_trivial<float4>::value && double2(HIP_PI, 1).x > 3, "");

    assert(hip_bfloat16(one * 257) + hip_bfloat16(one) == 256 && hip_bfloat16(one).data == 0x3f80);
    assert(hip_bfloat16(259 * one, hip_bfloat16::truncate) == 258 &&
           (float)__hip_bfloat16(259 * one) == 260);
    assert(hipCsqabsf(hipCmulf(make_hipFloatComplex(one, 2), make_hipComplex(3, 4))) == 125);
    assert(min(one, 2.0F) == 1 && max(3, 4) == 4 && max(size_t(3), size_t(4)) == 4);
    assert(norm(complex<float>(one, 2) * complex<float>(3, 4)) == 125);
}

__global__ void kernel(float one, float *extremes)
{
    HIP_DYNAMIC_SHARED(double, cells)
    const int lane = __lane_id();
    assert(lane == hipThreadIdx_x % warpSize && hipBlockDim_x == 64 && hipGridDim_y == 1);
    assert(__shfl(lane, 3) == 3 && __shfl_xor(lane * 0.5, 1) == (lane ^ 1) * 0.5);
    assert(__shfl_up(lane, 1, 8) == lane - (lane % 8 != 0) && __ballot(lane < 3) == 7);
    assert(__shfl(__half(lane), 2) == __half(2));
    if (lane % 2) {
        assert(__ballot(true) == 0xaaaaaaaa && __all(lane % 2) && !__any(lane == 2));
        assert(__shfl_down(lane, 2) == min(lane + 2, 31));
    }
    assert(__lanemask_lt() + __lanemask_eq() + __lanemask_gt() == 0xffffffff && __popcll(__lanemask_lt()) == lane);
    assert(__bitextract_u32(0xabcd, 4, 8) == 0xbc && __bitinsert_u64(~0UL, 0x105, 36, 8) == 0xfffff05fffffffff);
    if (__hip_ds_bpermutef(4 * (lane ^ 1), one * lane) != (lane ^ 1) || HIPRT_ONE_FP16 != __half(one))
        abort();
    __shared__ float2 pair;
    __hip_atomic_store(&pair.x, 0.0F, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __syncthreads();
    __hip_atomic_fetch_add(&pair.x, one, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WAVEFRONT);
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    assert(__hip_atomic_load(&pair.x, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT) == 64);
    atomicMin(extremes, -one * lane);
    atomicMax(extremes + 1, one * lane);
    unsafeAtomicAdd(extremes + 2, 1);
    atomicExch(cells + hipThreadIdx_x, 2.5);
    assert(atomicCAS(cells + hipThreadIdx_x, 2.5, 1.0) == 2.5 && atomicMax(cells, 0.0) == -1);
    use_vectors(one);
}

int main()
{
    float extremes[3] = {}, *on_device;
    hipExtMallocWithFlags((void **)&on_device, sizeof extremes, hipDeviceMallocDefault);
    hipMemset(on_device, 0, sizeof extremes);
    kernel<<<1, 64, 60 << 10>>>(1, on_device);
    hipEvent_t start, stop;
    float milliseconds;
    if (hipEventCreate(&start) || hipEventCreate(&stop))
        return 1;
    hipExtLaunchKernelGGL(kernel, 1, 64, 64 * sizeof(double), 0, start, stop, 0, 1, on_device);
    if (hipEventSynchronize(stop) || hipEventElapsedTime(&milliseconds, start, stop))
        return 1;
    if (hipMemcpy(extremes, on_device, sizeof extremes, hipMemcpyDeviceToHost))
        return 1;
    use_vectors(1);
    cout << extremes[0] << ' ' << extremes[1] << ' ' << extremes[2] << endl;
}
