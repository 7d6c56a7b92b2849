/* Measures the maths functions that CUDA adds to C's, on a device and on the host, against long
 * double. It prints each function's greatest errors in ulps, and fails if one is over its bound. */
#include <algorithm>
#include <assert.h>
#include <cuComplex.h>
#include <random>
#include <stdio.h>

typedef long double exact;

/* The x in [-40, 40] at which an increasing function is y. */
template <class Function> static exact solve(Function function, exact y)
{
    exact low = -40, high = 40;
    for (int i = 0; i < 100; i++)
        (function((low + high) / 2) < y ? low : high) = (low + high) / 2;
    return low;
}

static exact normal(exact x)
{
    return erfcl(-x / sqrtl(2)) / 2;
}

/* The square is split, so that it loses no bits. */
static exact scaled_erfc(exact x)
{
    return expl(x * x) * erfcl(x) * (1 + fmal(x, x, -(x * x)));
}

/* Name, call, reference, the range of x (of its logarithm if both ends are positive), and the
 * bounds that CUDA documents for float and for double. */
#define FUNCTIONS(X)                                                                              \
    X(rsqrt, rsqrt(x), 1 / sqrtl(x), 1e-30, 1e30, 2, 1)                                           \
    X(rcbrt, rcbrt(x), 1 / cbrtl(x), 1e-30, 1e30, 1, 1)                                           \
    X(sinpi, sinpi(x), sinl(M_PIl *x), -0.9, 0.9, 1, 2)                                           \
    X(cospi, cospi(x), sinl(M_PIl * (0.5L - fabsl(x))), -1, 1, 1, 2)                              \
    X(erfcx, erfcx(x), scaled_erfc(x), -9, 40, 4, 4)                                              \
    X(erfinv, erfinv(x), solve(erfl, x), -1, 1, 2, 5)                                             \
    X(erfcinv, erfcinv(x), -solve([](exact t) { return erfcl(-t); }, x), 1e-37, 0.9, 4, 6)        \
    X(normcdf, normcdf(x),                                                                        \
      scaled_erfc(-x / sqrtl(2)) * expl(-x * x / 2) * (1 - fmal(x, x, -(x * x)) / 2) / 2, -12, 5, \
      5, 5)                                                                                       \
    X(normcdfinv, normcdfinv(x), solve(normal, x), 1e-4, 0.49, 5, 8)                              \
    X(rhypot, (sizeof x == 4 ? rhypotf(x, 3) : rhypot((double)x, 3.0)), 1 / hypotl(x, 3), -9, 9,  \
      2, 1)                                                                                       \
    X(norm3d, (sizeof x == 4 ? norm3df(x, 3, x) : norm3d(x, 3, x)), sqrtl(2 * x * x + 9), 1e-30,  \
      1e30, 3, 2)                                                                                 \
    X(rnorm4d, (sizeof x == 4 ? rnorm4df(x, 3, x, 1) : rnorm4d(x, 3, x, 1)),                      \
      1 / sqrtl(2 * x * x + 10), -9, 9, 2, 1)

enum { COUNT = 1000 };

#define NUMBER(name, ...) name##_number,
enum { FUNCTIONS(NUMBER) };

/* With nvcc, the host lacks some of the functions. */
#ifdef __clang__
#define SIDES __host__ __device__
#define ON_HOST(call) call
#else
#define SIDES __device__
#define ON_HOST(call) results[i]
#endif

template <class Real> SIDES Real evaluate(int function, Real x)
{
#define CALL(name, call, ...) \
    case name##_number:       \
        return call;
    switch (function) {
        FUNCTIONS(CALL)
    }
    return 0;
}

template <class Real> __global__ void apply(int function, Real *values)
{
    values[threadIdx.x] = evaluate(function, values[threadIdx.x]);
}

static int failures;

template <class Real>
static void measure(const char *name, int function, exact (*reference)(exact), double low,
                    double high, int bound)
{
    std::mt19937_64 random;
    Real inputs[COUNT], results[COUNT], *values;
    for (Real &x : inputs) {
        const double t = (random() >> 11) * 0x1p-53;
        x = low > 0 ? exp(log(low) + t * log(high / low)) : low + t * (high - low);
    }
    cudaMalloc((void **)&values, sizeof inputs);
    cudaMemcpy(values, inputs, sizeof inputs, cudaMemcpyHostToDevice);
    apply<<<1, COUNT>>>(function, values);
    failures += cudaMemcpy(results, values, sizeof inputs, cudaMemcpyDeviceToHost) != cudaSuccess;
    cudaFree(values);

    double worst[2] = {};
    for (int i = 0; i < COUNT; i++) {
        const Real right = reference(inputs[i]),
                   got[] = {results[i], ON_HOST(evaluate(function, inputs[i]))};
        const Real ulp = std::nextafter(std::abs(right), (Real)INFINITY) - std::abs(right);
        for (int side = 0; side < 2; side++)
            worst[side] = got[side] == got[side]
                              ? std::max<double>(worst[side], std::abs(got[side] - right) / ulp)
                              : INFINITY;
    }
    /* The host's cbrt and erfc are less accurate than a device's. */
    const bool fails = worst[0] > bound || worst[1] > bound + 4;
    printf("%s%s: device %g, host %g%s\n", name, sizeof(Real) == 4 ? "f" : "", worst[0], worst[1],
           fails ? " FAILS" : "");
    failures += fails;
}

#define CLOSE(a, b) assert(fabs((a) - (b)) <= 1e-5 * fabs((double)(b)))

__global__ void special_values(double zero, float half)
{
    const double one = zero + 1, infinity = one / zero;
    assert(erfinv(one) == infinity && erfinv(-one) == -infinity && isnan(erfinv(2 * one)));
    assert(erfinv(zero) == 0 && signbit(erfinv(-zero)) && erfcinv(one) == 0);
    assert(erfcinv(zero) == infinity && erfcinv(2 * one) == -infinity && isnan(erfcinv(-one)));
    assert(normcdfinv(zero) == -infinity && normcdfinv(one) == infinity &&
           normcdfinv(one / 2) == 0);
    assert(normcdf(-infinity) == 0 && normcdf(infinity) == 1 && isnan(normcdf(zero / zero)));
    assert(erfcx(infinity) == 0 && erfcx(-infinity) == infinity && erfcx(-27 * one) == infinity);
    assert(rcbrt(-zero) == -infinity && rsqrt(zero) == infinity && rhypot(zero, zero) == infinity);
    assert(norm3d(infinity, zero / zero, one) == infinity && isnan(norm3d(one, zero / zero, one)));
    const double parts[] = {0x3p1000 * one, 0x4p1000};
    assert(norm(2, parts) == 0x5p1000 && norm3d(0x3p-1070, 0x4p-1070, zero) == 0x5p-1070);
    CLOSE(erfcinv(1e-300 * one), 26.209469960516124);
    CLOSE(erfcinv(1.75 * one), -0.8134198475976185);

    float sine, cosine;
    __sincosf(half, &sine, &cosine);
    CLOSE(sine / cosine, tan(0.5));
    sincospif(half / 2, &sine, &cosine);
    CLOSE(sine * cosine, 0.5);
    CLOSE(__tanf(half), tan(0.5));
    CLOSE(__expf(half) * __exp10f(half), exp(0.5) * sqrt(10.0));
    CLOSE(__logf(half) + __log2f(half) + __log10f(half), log(0.5) - 1 + log10(0.5));
    CLOSE(__fdividef(__powf(3, half), half), sqrt(12.0));

    const cuDoubleComplex a = make_cuDoubleComplex(3e200 * one, 4e200),
                          b = make_cuDoubleComplex(1e200, -2e200);
    CLOSE(cuCabs(a), 5e200);
    CLOSE(cuCreal(cuCdiv(a, b)), -1);
    CLOSE(cuCimag(cuCdiv(a, b)), 2);
    const cuComplex c = make_cuComplex(half, 2), d = cuCfmaf(c, c, cuConjf(c));
    assert(d.x == -3.25F && d.y == 0 && cuCmulf(c, cuCsubf(d, c)).y == -8.5F);
}

int main()
{
#define MEASURE(name, call, reference, low, high, float_bound, double_bound)              \
    measure<float>(                                                                       \
        #name, name##_number, [](exact x) { return reference; }, low, high, float_bound); \
    measure<double>(                                                                      \
        #name, name##_number, [](exact x) { return reference; }, low, high, double_bound);
    FUNCTIONS(MEASURE)
    special_values<<<1, 1>>>(0, 0.5F);
    return cudaDeviceSynchronize() != cudaSuccess || failures;
}
