// CUDA C++ with a template, shared memory, a barrier and shuffles. It needs none of NVIDIA's files.
#define __device__ __attribute__((device))

template <typename T> __device__ T scan_warp(T value, unsigned lane)
{
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        T below = __nvvm_shfl_sync_up_i32(~0u, value, distance, 0);
        value += lane >= distance ? below : 0;
    }
    return value;
}

// sums[i] = the sum of step * j for j up to i, in a block of 64.
extern "C" __attribute__((global)) void scan(int *sums, int step)
{
    __attribute__((shared)) int first_warp;
    unsigned id = __nvvm_read_ptx_sreg_tid_x();
    int sum = scan_warp<int>(step * id, id % 32);
    if (id == 31)
        first_warp = sum;
    __syncthreads();
    sums[id] = id < 32 ? sum : sum + first_warp;
}
