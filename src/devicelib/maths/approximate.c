/* The warpc_fast_* functions where the device has no instruction for them, and what --math=fast
 * makes of <math.h> on every device. */
#include "maths.h"

FORWARD(wc_warpc_fast_cosf, wc_cosf)
FORWARD(wc_warpc_fast_sinf, wc_sinf)
FORWARD(wc_warpc_fast_exp2f, wc_exp2f)
FORWARD(wc_warpc_fast_log2f, wc_log2f)
FORWARD(wc_warpc_fast_rsqrtf, wc_warpc_rsqrtf)
FORWARD(wc_warpc_fast_sqrtf, wc_sqrtf)

float wc_warpc_fast_divf(float x, float y)
{
    return x / y;
}

float wc_warpc_fast_expf(float x)
{
    return wc_warpc_fast_exp2f(x * (float)(1 / LN_2));
}

float wc_warpc_fast_logf(float x)
{
    return wc_warpc_fast_log2f(x) * (float)LN_2;
}

float wc_warpc_fast_powf(float x, float y)
{
    return wc_warpc_fast_exp2f(y * wc_warpc_fast_log2f(x));
}

float wc_warpc_fast_tanhf(float x)
{
    float large = 1 - wc_warpc_fast_divf(2, wc_warpc_fast_exp2f(fabs(x) * (float)(2 / LN_2)) + 1);
    return fabs(x) < 0x1p-7f ? x : copysign(large, x);
}

/* --math=fast */

FORWARD(wc_relaxed_cosf, wc_warpc_fast_cosf)
FORWARD(wc_relaxed_exp2f, wc_warpc_fast_exp2f)
FORWARD(wc_relaxed_expf, wc_warpc_fast_expf)
FORWARD(wc_relaxed_log2f, wc_warpc_fast_log2f)
FORWARD(wc_relaxed_logf, wc_warpc_fast_logf)
FORWARD(wc_relaxed_sinf, wc_warpc_fast_sinf)
FORWARD(wc_relaxed_tanhf, wc_warpc_fast_tanhf)
FORWARD(wc_relaxed_warpc_rsqrtf, wc_warpc_fast_rsqrtf)

float wc_relaxed_exp10f(float x)
{
    return wc_warpc_fast_exp2f(x * (float)(LN_10 / LN_2));
}

float wc_relaxed_log10f(float x)
{
    return wc_warpc_fast_log2f(x) * (float)(LN_2 / LN_10);
}

void wc_relaxed_sincosf(float x, float *sine, float *cosine)
{
    *sine = wc_warpc_fast_sinf(x);
    *cosine = wc_warpc_fast_cosf(x);
}

float wc_relaxed_tanf(float x)
{
    return wc_warpc_fast_divf(wc_warpc_fast_sinf(x), wc_warpc_fast_cosf(x));
}

/* Less accurate, but still defined for 0^0 and for whole powers of negative numbers. */
float wc_relaxed_powf(float x, float y)
{
    float size = y == 0 ? 1 : wc_warpc_fast_powf(fabs(x), y);
    if (!unlikely(x < 0))
        return size;
    return wc_truncf(y) != y ? REAL_NAN : wc_truncf(y / 2) != y / 2 ? -size : size;
}
