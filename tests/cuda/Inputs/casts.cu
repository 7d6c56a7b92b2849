// Casts from floating point saturate at 32 or 64 bits, and a narrower integer takes the low bits.
// nvcc's build passes too. The host predicts each result with casts that are in range.
#include <limits>
#include <stdio.h>

enum { COUNT = 512 };

template <class Integer, class Real> __global__ void cast(Integer *out, const Real *in)
{
    out[threadIdx.x] = (Integer)in[threadIdx.x];
}

template <class Integer, class Wide, class Real> int count_errors(const Real *in)
{
    using Limits = std::numeric_limits<Wide>;
    Integer *out;
    cudaMallocManaged(&out, COUNT * sizeof *out);
    cast<<<1, COUNT>>>(out, in);
    int errors = cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < COUNT; i++) {
        const long double x = in[i];
        // With 64 bits on either side, nvcc's code gives a NaN the top bit, and warpc's gives 0.
        if (x != x && (sizeof(Wide) == 8 || sizeof(Real) == 8))
            continue;
        const Wide wide = x != x               ? 0
                          : x <= Limits::min() ? Limits::min()
                          : x >= Limits::max() ? Limits::max()
                                               : (Wide)x;
        if (out[i] != (Integer)wide && !errors++)
            printf("%s: %La gives %lld\n", __PRETTY_FUNCTION__, x, (long long)out[i]);
    }
    return errors;
}

template <class Real> int count_all_errors()
{
    Real *in;
    cudaMallocManaged(&in, COUNT * sizeof *in);
    // Each power of two from 1/4 up and its neighbours, with both signs.
    for (int i = 0; i < COUNT; i++) {
        const Real power = std::ldexp(i % 2 ? (Real)-1 : (Real)1, (i / 6) - 2);
        in[i] = std::nextafter(power, power * (Real)(i / 2 % 3));
    }
    const Real others[] = {0, -0.0, 300.5, -200.5, 70000.25, INFINITY, -INFINITY, NAN};
    memcpy(in + COUNT - 8, others, sizeof others);
    return count_errors<signed char, int>(in) + count_errors<unsigned char, unsigned>(in) +
           count_errors<short, int>(in) + count_errors<unsigned short, unsigned>(in) +
           count_errors<int, int>(in) + count_errors<unsigned, unsigned>(in) +
           count_errors<long, long>(in) + count_errors<unsigned long, unsigned long>(in);
}

int main()
{
    return count_all_errors<float>() + count_all_errors<double>() != 0;
}
