// Two devices, each with its own variables, memory, streams and pool.
#include "answers.h"

#include <pthread.h>
#include <warpc.h>

__device__ int counter = 10;

__global__ void count_into(int *value, int step)
{
    *value = counter += step;
}

static void *show_device(void *)
{
    int device = -1;
    MUST(cudaGetDevice(&device));
    printf("a new thread is on %d\n", device);
    return NULL;
}

int main()
{
    int count, device, *values[2], *pooled, seen[2];
    cudaStream_t streams[2];
    cudaPointerAttributes attributes;
    MUST(cudaGetDeviceCount(&count));
    printf("%d devices\n", count);
    if (count < 2)
        return 0;
    for (int i = 0; i < 2; i++) {
        MUST(cudaSetDevice(i) || cudaMalloc(&values[i], 8) || cudaStreamCreate(&streams[i]));
        printf("warpc.h is on %s\n", warpc_current_device()->id);
    }
    for (int i = 0; i < 4; i++) {
        MUST(cudaSetDevice(i % 2));
        count_into<<<1, 1, 0, streams[i % 2]>>>(values[i % 2], i % 2 + 1);
    }
    MUST(cudaMemcpyPeer(values[0] + 1, 0, values[1], 1, 4));
    MUST(cudaMemcpyAsync(seen, values[0], 8, cudaMemcpyDeviceToHost, streams[0]));
    MUST(cudaStreamSynchronize(streams[0]) || cudaGetDevice(&device));
    printf("counted %d and %d, still on %d\n", seen[0], seen[1], device);

    MUST(cudaMallocAsync(&pooled, 4, streams[0]) || cudaPointerGetAttributes(&attributes, pooled));
    printf("the stream's pool is on %d\n", attributes.device);
    MUST(cudaFreeAsync(pooled, streams[0]));
    pthread_t thread;
    MUST(pthread_create(&thread, NULL, show_device, NULL) || pthread_join(thread, NULL));

    MUST(cudaDeviceReset() || cudaMemcpyFromSymbol(&seen[1], counter, 4));
    MUST(warpc_select_device("amd:0") || cudaMemcpyFromSymbol(&seen[0], counter, 4));
    printf("after a reset of one, %d and %d\n", seen[0], seen[1]);
    ASK(cudaFree(values[1]));
    MUST(cudaSetDevice(1));
    ASK(cudaFree(values[0]));
    ASK(cudaSetDevice(2));
    return 0;
}
