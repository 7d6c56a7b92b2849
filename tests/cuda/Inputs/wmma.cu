/* Multiplies small whole numbers, so that the results are exact, in each shape, type and layout. It
 * prints how many differ from the host's, and which elements the lanes hold. wmma.expected is what
 * it printed on an NVIDIA GPU:
 *
 *     nvcc -arch=sm_90 wmma.cu -o wmma && ./wmma >wmma.expected */
#include <cuda_bf16.h>
#include <limits.h>
#include <mma.h>
#include <stdio.h>

using namespace nvcuda::wmma;

enum { STRIDE = 48, CELLS = 32 * STRIDE, WARPS = 2, MOST_ELEMENTS = 16 };

template <class Stored, class Addend, class Result> struct alignas(32) arrays {
    Stored a[CELLS], b[CELLS];
    Addend c[CELLS];
    Result d[WARPS][CELLS];
    float held[3][32][MOST_ELEMENTS];
};

template <class Fragment> __device__ void note(float (&held)[32][MOST_ELEMENTS], const Fragment &f)
{
    for (int i = 0; threadIdx.y == 0 && i < f.num_elements; i++)
        held[threadIdx.x][i] = (float)f.x[i];
}

template <class D, class A, class B, class C>
__device__ void multiply(D &d, const A &a, const B &b, const C &c, const int *)
{
    mma_sync(d, a, b, c, threadIdx.y == 1);
}

template <class D, class A, class B, class C>
__device__ void multiply(D &d, const A &a, const B &b, const C &c, const void *)
{
    mma_sync(d, a, b, c);
}

/* A comes through shared memory. The second warp stores its result by columns. */
template <int M, int N, int K, class Type, class LayoutA, class LayoutB, class Stored, class Addend,
          class Result>
__global__ void product(arrays<Stored, Addend, Result> *x, layout_t layout)
{
    __shared__ __align__(32) char bytes[sizeof x->a];
    Stored *tile = (Stored *)bytes;
    for (int i = threadIdx.x + 32 * threadIdx.y; i < CELLS; i += 32 * WARPS)
        tile[i] = x->a[i];
    __syncthreads();
    fragment<matrix_a, M, N, K, Type, LayoutA> a;
    fragment<matrix_b, M, N, K, Type, LayoutB> b;
    fragment<accumulator, M, N, K, Addend> c;
    fragment<accumulator, M, N, K, Result> d;
    load_matrix_sync(a, tile, STRIDE);
    load_matrix_sync(b, x->b, STRIDE);
    load_matrix_sync(c, x->c, STRIDE, layout);
    multiply(d, a, b, c, x->c);
    store_matrix_sync(x->d[threadIdx.y], d, STRIDE, threadIdx.y ? mem_col_major : mem_row_major);
    note(x->held[0], a);
    note(x->held[1], b);
    note(x->held[2], c);
}

static int place(bool is_row_major, int row, int column)
{
    return is_row_major ? row * STRIDE + column : column * STRIDE + row;
}

static int random_number(int below)
{
    static unsigned state;
    state = state * 1664525 + 1013904223;
    return (state >> 16) % below;
}

template <int M, int N, int K, class Type, class LayoutA, class LayoutB, class Result,
          class Addend = Result, class Stored = Type>
static void test(const char *name)
{
    static arrays<Stored, Addend, Result> x, *on_device;
    const bool rows_a = std::is_same<LayoutA, row_major>(),
               rows_b = std::is_same<LayoutB, row_major>();
    const bool is_integer = std::is_same<Result, int>();
    for (int i = 0; i < CELLS; i++) {
        x.a[i] = (Stored)(is_integer ? random_number(256) : random_number(19) - 9);
        x.b[i] = (Stored)(is_integer ? random_number(256) : random_number(19) - 9);
        x.c[i] = (Addend)(is_integer && i % 3 == 0 ? (i % 2 ? INT_MAX : INT_MIN)
                                                   : random_number(199) - 99);
    }
    cudaMalloc(&on_device, sizeof x);
    cudaMemcpy(on_device, &x, sizeof x, cudaMemcpyHostToDevice);
    product<M, N, K, Type, LayoutA, LayoutB>
        <<<1, dim3(32, WARPS)>>>(on_device, rows_a ? mem_row_major : mem_col_major);
    const cudaError_t error = cudaMemcpy(&x, on_device, sizeof x, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < M * N; i++) {
        const int row = i / N, column = i % N;
        long sum = (long)(double)x.c[place(rows_a, row, column)];
        for (int k = 0; k < K; k++)
            sum += (long)(float)x.a[place(rows_a, row, k)] *
                   (long)(float)x.b[place(rows_b, k, column)];
        wrong += (double)x.d[0][place(true, row, column)] != (int)sum;
        wrong += (double)x.d[1][place(false, row, column)] !=
                 max(min(sum, (long)INT_MAX), (long)INT_MIN);
    }
    printf("%s: error %d, %d wrong; elements", name, error, wrong);
    for (auto &held : x.held) {
        unsigned digest = 0;
        for (int i = 0; i < 32 * MOST_ELEMENTS; i++)
            digest = digest * 1000003 + (unsigned)(long)held[i / MOST_ELEMENTS][i % MOST_ELEMENTS];
        printf(" %08x", digest);
    }
    putchar('\n');
}

__global__ void round_to_tf32(unsigned *bits)
{
    bits[threadIdx.x] = __float_as_uint(__float_to_tf32(__uint_as_float(bits[threadIdx.x])));
}

#define TEST(...) test<__VA_ARGS__>(#__VA_ARGS__)

int main()
{
    TEST(16, 16, 16, half, row_major, col_major, float);
    TEST(16, 16, 16, half, col_major, row_major, half, float);
    TEST(32, 8, 16, half, row_major, row_major, float, half);
    TEST(8, 32, 16, half, col_major, col_major, half);
    TEST(16, 16, 16, __nv_bfloat16, row_major, row_major, float);
    TEST(32, 8, 16, __nv_bfloat16, col_major, col_major, float);
    TEST(8, 32, 16, __nv_bfloat16, row_major, col_major, float);
    TEST(16, 16, 16, unsigned char, row_major, col_major, int);
    TEST(32, 8, 16, signed char, col_major, row_major, int);
    TEST(8, 32, 16, signed char, row_major, row_major, int);
    TEST(16, 16, 8, precision::tf32, col_major, col_major, float, float, float);
    TEST(8, 8, 4, double, row_major, col_major, double);

    unsigned bits[] = {0x3f800fff, 0x3f801000, 0xbf801000, 0x3f803001,
                       0x7f7fffff, 0xff800000, 0x1000,     0x7fffffff};
    unsigned *on_device;
    cudaMalloc(&on_device, sizeof bits);
    cudaMemcpy(on_device, bits, sizeof bits, cudaMemcpyHostToDevice);
    round_to_tf32<<<1, sizeof bits / sizeof *bits>>>(on_device);
    cudaMemcpy(bits, on_device, sizeof bits, cudaMemcpyDeviceToHost);
    for (unsigned word : bits)
        printf("tf32 %08x\n", word);
}
