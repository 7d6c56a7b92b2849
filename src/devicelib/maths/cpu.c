/* What the CPU back end offers, for each of its variants. */
#include "arithmetic.h"

__attribute__((const)) bool cpu_has_fma(void) __asm__("warpc.cpu.has.fma");
__attribute__((const)) bool cpu_has_fine_estimates(void) __asm__("warpc.cpu.has.fine.estimates");
__attribute__((const)) float cpu_rsqrt_estimate(float x) __asm__("warpc.cpu.rsqrt.estimate");

bool wc_has_fma(void)
{
    return cpu_has_fma();
}

bool wc_has_fine_estimate(void)
{
    return cpu_has_fine_estimates();
}

float wc_rsqrt_estimate(float x)
{
    return cpu_rsqrt_estimate(x);
}

FORWARD(wc_warpc_fast_logf, wc_logf)

float wc_warpc_fast_rsqrtf(float x)
{
    float y = cpu_rsqrt_estimate(x);
    float miss = mad(-x * y, y, 1);
    /* At zero, subnormals and infinity the estimate stands, and `miss` is not finite. */
    return mad(y, miss > -0.5f ? miss / 2 : 0.25f, y);
}
