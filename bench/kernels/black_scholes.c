/* The prices of European calls and puts, one option a thread. */
#include <math.h>
#include <warpc.h>

/* The normal distribution function: Abramowitz and Stegun, 26.2.17. */
static float normal(float d)
{
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float series = -1.821255978f + k * 1.330274429f;
    series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * series)));
    float tail = 0.39894228f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

WARPC_KERNEL void black_scholes(int n, float rate, float volatility, const float *price,
                                const float *strike, const float *years, float *call, float *put)
{
    int i = warpc_block_id(0) * warpc_block_size(0) + warpc_thread_id(0);
    if (i >= n)
        return;
    float s = price[i];
    float x = strike[i];
    float t = years[i];
    float spread = volatility * sqrtf(t);
    float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float n1 = normal(d1);
    float n2 = normal(d1 - spread);
    float discounted = x * expf(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - s * (1 - n1);
}

#ifdef BENCH_WORKLOAD
void black_scholes_workload(struct bench_workload *w)
{
    int n = bench_size(w, 20000003, 4000003, 30003);
    float rate = 0.02f;
    float volatility = 0.3f;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, rate);
    BENCH_SCALAR(w, volatility);
    const float *price = bench_random_floats(w, n, 5, 30);
    const float *strike = bench_random_floats(w, n, 1, 100);
    const float *years = bench_random_floats(w, n, 0.25f, 10);
    float *call = bench_expect_floats(w, bench_output(w, n, sizeof(float)), 1e-5);
    float *put = bench_expect_floats(w, bench_output(w, n, sizeof(float)), 1e-5);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(256));

#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double t = years[i];
        double spread = volatility * sqrt(t);
        double discounted = strike[i] * exp(-rate * t);
        double d1 = log(price[i] / discounted) / spread + spread / 2;
        double value =
            price[i] * erfc(-d1 * M_SQRT1_2) / 2 - discounted * erfc((spread - d1) * M_SQRT1_2) / 2;
        call[i] = (float)value;
        put[i] = (float)(value + discounted - price[i]);
    }
}
#endif
