/* Runs lists of expressions on seeded inputs, and prints a checksum of each one's results. The
 * programs that use this build under nvcc too, and their .expected files are what they printed
 * on an NVIDIA H200:
 *
 *     nvcc -arch=sm_90 NAME.cu -o NAME && ./NAME >NAME.expected
 *
 * With an argument, a program also writes every result to that file, to find where two differ. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>
#include <stdio.h>

enum { THREADS = 4096 };

struct operands {
    double x, y, z;
    uint64_t l, m;
    float f, g, h;
    uint32_t u, v, w;
    uint16_t halves[6], bfloats[6];
};

static uint64_t random_bits()
{
    static uint64_t state;
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* Often with a run of equal bits at either end, which gives limits and ties. */
static uint64_t random_integer(int width)
{
    const uint64_t all = ~0UL >> (64 - width), choice = random_bits();
    uint64_t bits = random_bits() & all;
    if (choice & 1)
        bits >>= random_bits() % width;
    if (choice & 2)
        bits &= all << random_bits() % width;
    if (choice % 28 == 0)
        bits = 1UL << (width - 1);
    return (choice & 64 ? ~bits + (choice >> 7 & 1) : bits) & all;
}

static uint64_t random_float(int exponent_bits, int fraction_bits)
{
    const uint64_t top = (1 << exponent_bits) - 1, choice = random_bits() % 16, r = random_bits();
    const uint64_t exponents[] = {0,
                                  0,
                                  top,
                                  r % 3,
                                  top - 1 - r % 2,
                                  r % top,
                                  r % top,
                                  r % top,
                                  (top / 2 + r % 66) % top,
                                  (top / 2 + r % 34) % top,
                                  (top + top / 2 - r % 27) % top};
    const uint64_t exponent = choice < 11 ? exponents[choice] : top / 2 - 3 + r % 8;
    const uint64_t fraction =
        choice == 0 || (choice == 2 && r & 1) ? 0 : random_integer(fraction_bits);
    return ((random_bits() & 1) << exponent_bits | exponent) << fraction_bits | fraction;
}

template <class To, class From> __host__ __device__ To pun(From from)
{
    To to;
    memcpy((void *)&to, &from, sizeof to);
    return to;
}

static operands random_operands(int thread)
{
    operands o;
    double *doubles[] = {&o.x, &o.y, &o.z};
    float *floats[] = {&o.f, &o.g, &o.h};
    uint32_t *words[] = {&o.u, &o.v, &o.w};
    for (int i = 0; i < 3; i++) {
        *doubles[i] = pun<double>(random_float(11, 52));
        *floats[i] = pun<float>(random_float(8, 23));
        *words[i] = random_integer(32);
    }
    o.l = random_integer(64);
    o.m = random_integer(64);
    for (int i = 0; i < 6; i++) {
        o.halves[i] = random_float(5, 10);
        o.bfloats[i] = random_float(8, 7);
    }
    if (thread % 8 == 1) { /* sums that cancel */
        o.z = -(o.x * o.y);
        o.h = -(o.f * o.g);
    } else if (thread % 64 == 2) {
        o.y = -o.x;
        o.g = -o.f;
        o.v = o.u;
        o.halves[1] = o.halves[0];
        o.bfloats[1] = o.bfloats[0];
    } else if (thread % 64 == 3) { /* a product that is a tie, and a tiny addend */
        o.halves[0] = 0x3c01 + (thread / 64 * 2), o.halves[1] = 0x5e00, o.halves[2] &= 0x8003;
        o.bfloats[0] = 0x3f81 + (thread / 256 * 2), o.bfloats[1] = 0x3fc0, o.bfloats[2] &= 0x80ff;
    }
    return o;
}

/* The bits of a result, with every NaN alike. */
#define ANYWHERE static __host__ __device__ __forceinline__
template <class Integer> ANYWHERE uint64_t bits(Integer x)
{
    return (uint64_t)x;
}
ANYWHERE uint64_t plain_nan(uint64_t bits, uint64_t sign, uint64_t infinity)
{
    return (bits & ~sign) > infinity ? sign - 1 : bits;
}
ANYWHERE uint64_t bits(double x)
{
    return plain_nan(pun<uint64_t>(x), 1UL << 63, 0x7ffUL << 52);
}
ANYWHERE uint64_t bits(float x)
{
    return plain_nan(pun<uint32_t>(x), 1U << 31, 0xff << 23);
}
ANYWHERE uint64_t bits(__half x)
{
    return plain_nan(pun<uint16_t>(x), 0x8000, 0x7c00);
}
ANYWHERE uint64_t bits(__nv_bfloat16 x)
{
    return plain_nan(pun<uint16_t>(x), 0x8000, 0x7f80);
}
#define BITS_OF_PAIR(Pair)                  \
    ANYWHERE uint64_t bits(Pair v)          \
    {                                       \
        return bits(v.x) | bits(v.y) << 32; \
    }
BITS_OF_PAIR(float2)
BITS_OF_PAIR(__half2)
BITS_OF_PAIR(__nv_bfloat162)

static void check(cudaError_t error)
{
    if (error) {
        fprintf(stderr, "CUDA error %d\n", error);
        exit(1);
    }
}

static operands inputs[THREADS], *device_inputs;
static FILE *every_result;

static void start(int argc, char **argv)
{
    every_result = argc > 1 ? fopen(argv[1], "wb") : NULL;
    for (int i = 0; i < THREADS; i++)
        inputs[i] = random_operands(i);
    check(cudaMalloc((void **)&device_inputs, sizeof inputs));
    check(cudaMemcpy(device_inputs, inputs, sizeof inputs, cudaMemcpyHostToDevice));
}

template <size_t Count>
static void report(const char *group, const char *const (&names)[Count], const uint64_t *results)
{
    printf("%s:\n", group);
    for (const char *name : names) {
        uint64_t sum = 0;
        for (int i = 0; i < THREADS; i++) {
            sum = (sum ^ results[i]) * 0x9e3779b97f4a7c15 + 1;
            sum ^= sum >> 29;
        }
        printf("%08x %s\n", (unsigned)(sum >> 32), name);
        if (every_result)
            fwrite(results, sizeof *results, THREADS, every_result);
        results += THREADS;
    }
}

template <size_t Count>
static void run(const char *group, const char *const (&names)[Count],
                void (*kernel)(const operands *, uint64_t *), dim3 block)
{
    static uint64_t results[Count * THREADS];
    uint64_t *out;
    check(cudaMalloc((void **)&out, sizeof results));
    check(cudaMemset(out, 0, sizeof results));
    const unsigned blocks = THREADS / (block.x * block.y * block.z);
    kernel<<<dim3(blocks / 2, 2), block>>>(device_inputs, out);
    check(cudaGetLastError());
    check(cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost));
    check(cudaFree(out));
    report(group, names, results);
}

#define NAME(...) #__VA_ARGS__,
#define EVALUATE(...) *out = bits(__VA_ARGS__), out += THREADS;
#define OPERANDS(o)                                               \
    [[maybe_unused]] const double x = o.x, y = o.y, z = o.z;      \
    [[maybe_unused]] const float f = o.f, g = o.g, h = o.h;       \
    [[maybe_unused]] const unsigned u = o.u, v = o.v, w = o.w;    \
    [[maybe_unused]] const int i = o.u, j = o.v, k = o.w;         \
    [[maybe_unused]] const unsigned long long ul = o.l, um = o.m; \
    [[maybe_unused]] const long long l = o.l, m = o.m

/* CASES(X) is X(expression) for each case, and the rest are statements that come before them. */
#define GROUP(group, CASES, ...)                                                                   \
    static const char *const group##_names[] = {CASES(NAME)};                                      \
    __global__ void group(const operands *in, uint64_t *out)                                       \
    {                                                                                              \
        const unsigned rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); \
        const unsigned id =                                                                        \
            (blockIdx.x + gridDim.x * blockIdx.y) * blockDim.x * blockDim.y * blockDim.z + rank;   \
        const operands &o = in[id];                                                                \
        OPERANDS(o);                                                                               \
        out += id;                                                                                 \
        __VA_ARGS__;                                                                               \
        CASES(EVALUATE)                                                                            \
    }
#define RUN(group, ...) run(#group, group##_names, group, dim3(__VA_ARGS__))

#define EACH_ROUNDING(X, name, ...) \
    X(name##_rn(__VA_ARGS__))       \
    X(name##_rz(__VA_ARGS__)) X(name##_rd(__VA_ARGS__)) X(name##_ru(__VA_ARGS__))
