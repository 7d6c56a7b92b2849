/* Operations on the four bytes of a word, for the host and for devices without the instruction. */
#ifndef WC_DEVICELIB_BYTES_H
#define WC_DEVICELIB_BYTES_H

#include <stdint.h>

#define WC_FOR_BYTES(term) (term(0) + term(1) + term(2) + term(3))

static inline int32_t wc_dot4(uint32_t a, uint32_t b, int32_t sum)
{
#define PRODUCT(i) ((int8_t)(a >> 8 * (i)) * (int8_t)(b >> 8 * (i)))
    return (int32_t)((uint32_t)sum + (uint32_t)WC_FOR_BYTES(PRODUCT));
#undef PRODUCT
}

static inline uint32_t wc_dot4_unsigned(uint32_t a, uint32_t b, uint32_t sum)
{
#define PRODUCT(i) ((a >> 8 * (i) & 0xff) * (b >> 8 * (i) & 0xff))
    return sum + WC_FOR_BYTES(PRODUCT);
#undef PRODUCT
}

static inline uint32_t wc_picked_byte(uint32_t low, uint32_t high, uint32_t digit)
{
    return (digit & 4 ? high : low) >> 8 * (digit & 3) & 0xff;
}

static inline uint32_t wc_byte_permute(uint32_t low, uint32_t high, uint32_t selector)
{
#define BYTE(i) (wc_picked_byte(low, high, selector >> 4 * (i)) << 8 * (i))
    return WC_FOR_BYTES(BYTE);
#undef BYTE
}

#endif
