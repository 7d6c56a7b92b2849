/* The defaults for what differs between devices, and reciprocal square roots in terms of them. */
#include "arithmetic.h"

bool wc_has_fma(void)
{
    return true;
}

bool wc_has_fine_estimate(void)
{
    return false;
}

/* Halving the exponent's bits is right within 4%, and a Newton step, moved to centre its error,
 * within 2^-10. */
float wc_rsqrt_estimate(float x)
{
    float y = from_bits(0x5f376430 - (to_bits(x) >> 1));
    return y * mad(x * y, -0.50045f * y, 1.50135f);
}

double wc_warpc_rsqrt(double x)
{
    return 1 / sqrt(x);
}

float wc_warpc_rsqrtf(float x)
{
    if (wc_has_fine_estimate()) {
        float y = wc_rsqrt_estimate(x);
        float miss = mad(-x * y, y, 1);
        /* At zero and infinity `miss` is NaN, and any positive number leaves the estimate be. */
        return mad(y / 2, miss < 1 ? miss : 1, y);
    }
    if (unlikely(!is_positive_normal(x)))
        return 1 / sqrt(x);
    float y = wc_rsqrt_estimate(x);
    float miss = fused(-x * y, y, 1);
    return mad(y * miss, mad(miss, 0.375f, 0.5f), y);
}
