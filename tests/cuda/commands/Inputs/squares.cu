#include <cuda_runtime.h>
#include <stdio.h>

__global__ void square(int *values)
{
    values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main(int argc, char **argv)
{
    int *values, sum = 0;
    cudaMallocManaged(&values, 100 * sizeof *values);
    square<<<1, 100>>>(values);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    for (int i = 0; i < 100; i++)
        sum += values[i];
    printf("sum %d\n", sum);
    for (int i = 1; i < argc; i++)
        puts(argv[i]);
    return 0;
}
