/* What AMD's processors with dot-product instructions do better. Their sums wrap unless clamped.
 * lint-flags: --target=amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -ffreestanding */
#include "devicelib/common/vocabulary.h"

__attribute__((always_inline)) int32_t wc_native_dot4(uint32_t a, uint32_t b, int32_t sum)
{
    return __builtin_amdgcn_sdot4(a, b, sum, false);
}

__attribute__((always_inline)) uint32_t wc_native_dot4_unsigned(uint32_t a, uint32_t b,
                                                                uint32_t sum)
{
    return __builtin_amdgcn_udot4(a, b, sum, false);
}
