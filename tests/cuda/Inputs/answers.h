// How the programs whose answers are recorded from NVIDIA's runtime print them.
#ifndef WC_TESTS_CUDA_ANSWERS_H
#define WC_TESTS_CUDA_ANSWERS_H

#include <stdio.h>

// Prints the call, its result, and the last error if that differs.
#define ASK(...) report(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) (__VA_ARGS__, report(#__VA_ARGS__, cudaPeekAtLastError()))
#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define MUST(...) ((__VA_ARGS__) ? (void)printf("line %d failed\n", __LINE__) : (void)0)

static void report(const char *call, cudaError_t result)
{
    const cudaError_t last = cudaGetLastError();
    printf("%s: %s", call, cudaGetErrorName(result));
    if (last != result)
        printf(", last %s", cudaGetErrorName(last));
    puts("");
}

#endif
