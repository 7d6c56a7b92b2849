// C++ in device code. Each kernel's result is compared with the same code on the host, or with a
// value that follows from the language. It also builds with nvcc --extended-lambda.
#include <cstdio>
#include <cstdlib>

enum { COUNT = 64 };
static int failures;

// Runs `launch(out)`, and compares each element with `expected(i)`.
template <class Launch, class Expected>
static void check(const char *name, Launch launch, Expected expected)
{
    int *out, got[COUNT];
    cudaMalloc(&out, sizeof got);
    cudaMemset(out, 0, sizeof got);
    launch(out);
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess)
        status = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    int i = 0;
    while (status == cudaSuccess && i < COUNT && got[i] == expected(i))
        i++;
    if (i < COUNT) {
        printf("%s: %s, element %d is %d\n", name, cudaGetErrorName(status), i, got[i]);
        failures++;
    }
    cudaFree(out);
}

template <class Function> __global__ void apply(int *out, Function function)
{
    out[threadIdx.x] = function(threadIdx.x);
}

template <class Function> static void check_same_as_host(const char *name, Function function)
{
    check(name, [=](int *out) { apply<<<1, COUNT>>>(out, function); }, function);
}

struct Shape {
    __host__ __device__ virtual int area() const = 0;
};
struct Square : Shape {
    int side;
    __host__ __device__ explicit Square(int side) : side(side)
    {
    }
    __host__ __device__ int area() const override
    {
        return side * side;
    }
};
struct Strip : Shape {
    __host__ __device__ int area() const override
    {
        return 7;
    }
};

struct Areas {
    __host__ __device__ int operator()(int i) const
    {
        const Square square(i);
        const Strip strip;
        const Shape *shapes[] = {&square, &strip};
        return shapes[i % 3 == 0]->area();
    }
};

template <int N> __host__ __device__ constexpr int factorial()
{
    if constexpr (N == 0)
        return 1;
    else
        return N * factorial<N - 1>();
}

struct Empty {
};
struct alignas(32) Wide {
    char tag;
    double value;
};
struct Copied {
    int value;
    __host__ __device__ explicit Copied(int value) : value(value)
    {
    }
    __host__ __device__ Copied(const Copied &other) : value(other.value)
    {
    }
};

static __global__ void parameters(bool flag, Empty, short small, Wide wide, char letter,
                                  Copied copied, float3 point, int *out)
{
    out[threadIdx.x] =
        flag + small + wide.tag + (int)wide.value + letter + copied.value + (int)point.z;
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total = 5;
template <class T> __device__ T of_type;
constexpr int offset = 1000;

namespace
{
__global__ void __launch_bounds__(COUNT) variables(int *out)
{
    static int launches;
    __shared__ int fixed[COUNT];
    extern __shared__ int dynamic[];
    fixed[threadIdx.x] = weights[threadIdx.x % 4];
    dynamic[threadIdx.x] = total + of_type<short> + launches + offset;
    __syncthreads();
    out[threadIdx.x] = fixed[COUNT - 1 - threadIdx.x] + dynamic[threadIdx.x ^ 1];
    if (threadIdx.x == 0)
        launches += 100;
}
} // namespace

__global__ void assembly(int *out, float scale)
{
    unsigned lane, mixed = threadIdx.x, high;
    float scaled;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("lop3.b32 %0, %0, %1, %2, %3;" : "+r"(mixed) : "r"(0x55), "r"(lane), "n"(0x96));
    asm("{ .reg .pred odd; .reg .b32 low;\n"
        "  add.cc.u32 low, %2, 0xffffffe0; addc.u32 %0, 0, 0;\n"
        "  setp.ne.u32 odd, %0, 0; selp.f32 %1, %3, 0f3f800000, odd; }"
        : "=r"(high), "=f"(scaled)
        : "r"(threadIdx.x), "f"(scale));
    asm volatile("st.global.s32 [%0], %1;" ::"l"(out + threadIdx.x),
                 "r"((int)(mixed + 1000 * high + 10000 * scaled))
                 : "memory");
}

int main()
{
    const int step = 3;
    check_same_as_host("virtual functions", Areas());
    check_same_as_host("a lambda",
                       [step] __host__ __device__(int i) { return step * i + factorial<5>(); });
    check(
        "parameters",
        [](int *out) {
            parameters<<<1, COUNT>>>(true, Empty(), -20, Wide{3, 400}, 'a', Copied(5000),
                                     make_float3(0, 0, 60000), out);
        },
        [](int) { return 1 - 20 + 3 + 400 + 'a' + 5000 + 60000; });

    const int nine = 9;
    const short seven = 7;
    cudaMemcpyToSymbol(weights, &nine, sizeof nine, sizeof nine);
    cudaMemcpyToSymbol(of_type<short>, &seven, sizeof seven);
    check(
        "variables",
        [](int *out) {
            for (int launch = 0; launch < 2; launch++)
                variables<<<1, COUNT, COUNT * sizeof(int)>>>(out);
        },
        [](int i) { return (i % 4 == 2 ? 9 : 4 - i % 4) + 5 + 7 + 100 + 1000; });
    check(
        "inline PTX", [](int *out) { assembly<<<1, COUNT>>>(out, 2.5f); },
        [](int i) { return (i ^ 0x55 ^ i % 32) + (i < 32 ? 10000 : 26000); });
    printf("%d failed\n", failures);
    return failures;
}
