/* Hands warpc's memory and stream to cuBLAS: a kernel fills two matrices, cuBLAS multiplies them,
 * and another kernel keeps the positive entries, with no copy or wait in between.
 *
 *     warpc run -O2 examples/cublas.c -I/usr/local/cuda/include -L/usr/local/cuda/lib64 -lcublas
 *
 * It needs an NVIDIA GPU and the CUDA toolkit.
 * lint-flags: -isystem /usr/local/cuda/include */
#include "example.h"

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

enum { N = 300 };

/* Small whole numbers, so that the product is exact. */
static float entry(size_t i)
{
    return (float)(i * i % 13) - 6;
}

WARPC_KERNEL static void fill(float *values, size_t count)
{
    const size_t i = warpc_global_id(0);
    if (i < count)
        values[i] = entry(i);
}

WARPC_KERNEL static void rectify(float *values, size_t count)
{
    const size_t i = warpc_global_id(0);
    if (i < count && values[i] < 0)
        values[i] = 0;
}

static void must_cublas(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        die("cuBLAS", cublasGetStatusString(status));
}

/* cuBLAS keeps matrices column by column. */
static size_t count_wrong(const float *product)
{
    size_t wrong = 0;
    for (size_t i = 0; i < N * N; i++) {
        float sum = 0;
        for (size_t k = 0; k < N; k++)
            sum += entry(k * N + i % N) * entry(N * N + i / N * N + k);
        wrong += product[i] != (sum < 0 ? 0 : sum);
    }
    return wrong;
}

int main(void)
{
    must(warpc_select_device("nvidia"));
    float *a = device_alloc(NULL, sizeof(float[3][N * N])), *b = a + N * N, *c = b + N * N;
    warpc_stream stream;
    must(warpc_stream_create(&stream));
    cublasHandle_t cublas;
    must_cublas(cublasCreate(&cublas));
    must_cublas(cublasSetStream(cublas, stream));

    must(warpc_sync());
    must(warpc_launch(fill, WARPC_CONFIG(.threads = {2 * N * N}, .stream = stream), a, 2 * N * N));
    must_cublas(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &(float){1}, a, N, b, N,
                            &(float){0}, c, N));
    must(warpc_launch(rectify, WARPC_CONFIG(.threads = {N * N}, .stream = stream), c, N * N));
    must(warpc_stream_sync(stream));

    static float product[N * N];
    must(warpc_copy(product, c, sizeof product));
    const size_t wrong = count_wrong(product);
    printf("%s: %zu of %dx%d entries differ from plain C\n", warpc_device_name(), wrong, N, N);
    must_cublas(cublasDestroy(cublas));
    warpc_stream_destroy(stream);
    warpc_free(a);
    return wrong != 0;
}
#else
int main(void)
{
    die("cublas_v2.h", "not found; name the CUDA toolkit's include folder with -I");
}
#endif
