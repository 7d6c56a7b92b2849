/* saxpy as a plain loop, for the host compiler to vectorise and spread over the cores. */
#include <stddef.h>

void saxpy(size_t n, float a, const float *x, float *y)
{
#pragma omp parallel for simd
    for (size_t i = 0; i < n; i++)
        y[i] = a * x[i] + y[i];
}
