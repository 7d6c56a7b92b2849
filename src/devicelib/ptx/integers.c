/* Integer, carry, bit and byte instructions (9.7.1, 9.7.2, 9.7.8). */
#include "devicelib/common/bytes.h"
#include "devicelib/ptx/library.h"

#define A extend(TYPE, in[0])
#define B extend(TYPE, in[1])

PTX_INLINE uint64_t saturate(int64_t value)
{
    return CLAMP(value, INT32_MIN, INT32_MAX);
}

PTX_ELEMENTWISE(add, 2)
{
    return HAS(SAT) ? saturate(A + B) : in[0] + in[1];
}

PTX_INSTRUCTION(sub)
{
    out[0] = HAS(SAT) ? saturate(A - B) : in[0] - in[1];
}

PTX_INLINE uint64_t product(struct ptx_modifiers how, const uint64_t *in)
{
    if (IS(LO))
        return in[0] * in[1];
    if (BITS < 64)
        return (uint64_t)A * (uint64_t)B >> (IS(HI) ? BITS : 0);
    return ptx_is_signed(TYPE) ? (uint64_t)((__int128)A * B >> 64)
                               : (uint64_t)((unsigned __int128)in[0] * in[1] >> 64);
}

PTX_INLINE uint64_t accumulate(struct ptx_modifiers how, uint64_t a, uint64_t b)
{
    return HAS(SAT) ? saturate((int64_t)(int32_t)a + (int32_t)b) : a + b;
}

PTX_INSTRUCTION(mul)
{
    out[0] = product(how, in);
}

PTX_INSTRUCTION(mad)
{
    out[0] = accumulate(how, product(how, in), in[2]);
}

PTX_INSTRUCTION(mul24)
{
    out[0] = (extend(TYPE, in[0] << 8) >> 8) * (extend(TYPE, in[1] << 8) >> 8) >> (IS(HI) ? 16 : 0);
}

PTX_INSTRUCTION(mad24)
{
    run_mul24(how, in, out);
    out[0] = accumulate(how, out[0], in[2]);
}

PTX_INLINE bool is_less(struct ptx_modifiers how, const uint64_t *in)
{
    return ptx_is_signed(TYPE) ? A < B : in[0] < in[1];
}

PTX_INSTRUCTION(sad)
{
    out[0] = in[2] + (is_less(how, in) ? in[1] - in[0] : in[0] - in[1]);
}

/* Neither a divisor of 0 nor an overflow may trap. The GPU gives all ones for the first. */
#define DIVIDE(operator, by_minus_one)                                                   \
    bool negates = ptx_is_signed(TYPE) && B == -1;                                       \
    int64_t a = A, b = !in[1] || negates ? 1 : B;                                        \
    uint64_t result = ptx_is_signed(TYPE)                                                \
                          ? (BITS == 64 ? a operator b : (int32_t)a operator(int32_t) b) \
                      : BITS == 64 ? (int64_t)((uint64_t)a operator(uint64_t) b)         \
                                   : (uint32_t)a                                         \
                                     operator(uint32_t) b;                               \
    out[0] = !in[1] ? UINT64_MAX : negates ? (by_minus_one) : result

PTX_INSTRUCTION(div)
{
    DIVIDE(/, -in[0]);
}

PTX_INSTRUCTION(rem)
{
    DIVIDE(%, 0);
}

PTX_INSTRUCTION(abs)
{
    out[0] = A < 0 ? -in[0] : in[0];
}

PTX_INSTRUCTION(neg)
{
    out[0] = -in[0];
}

PTX_INLINE uint64_t rectify(struct ptx_modifiers how, uint64_t value)
{
    return HAS(RELU) && extend(TYPE, value) < 0 ? 0 : value;
}

PTX_ELEMENTWISE(min, 2)
{
    return rectify(how, is_less(how, in) ? in[0] : in[1]);
}

PTX_ELEMENTWISE(max, 2)
{
    return rectify(how, is_less(how, in) ? in[1] : in[0]);
}

PTX_INLINE uint32_t byte_of(enum ptx_type type, uint64_t word, unsigned index)
{
    return extend(ptx_is_signed(type) ? PTX_S8 : PTX_U8, word >> 8 * index);
}

PTX_INSTRUCTION(dp4a)
{
#define TERM(i) (byte_of(TYPE, in[0], i) * byte_of(SECOND_TYPE, in[1], i))
    out[0] = in[2] + WC_FOR_BYTES(TERM);
#undef TERM
}

PTX_INSTRUCTION(dp2a)
{
    enum ptx_type half = ptx_is_signed(TYPE) ? PTX_S16 : PTX_U16;
    unsigned first = IS(HI) ? 2 : 0;
    out[0] = in[2] + ((uint32_t)extend(half, in[0]) * byte_of(SECOND_TYPE, in[1], first)) +
             ((uint32_t)extend(half, in[0] >> 16) * byte_of(SECOND_TYPE, in[1], first + 1));
}

/* Carries. Without .cc the flag stays as it was. */

PTX_INLINE void add_with_carry(struct ptx_modifiers how, uint64_t a, uint64_t b, uint64_t carry,
                               uint64_t *out)
{
    a &= low_ones(BITS);
    out[0] = (a + b + carry) & low_ones(BITS);
    out[1] = !HAS(CC) ? carry : carry ? out[0] <= a : out[0] < a;
}

/* The GPU subtracts by adding the complement, so its flag is set when there is no borrow. */
PTX_INSTRUCTION(sub_cc)
{
    add_with_carry(how, in[0], ~in[1], 1, out);
}

PTX_INSTRUCTION(subc)
{
    add_with_carry(how, in[0], ~in[1], in[2], out);
}

PTX_INSTRUCTION(add_cc)
{
    add_with_carry(how, in[0], in[1], 0, out);
}

PTX_INSTRUCTION(addc)
{
    add_with_carry(how, in[0], in[1], in[2], out);
}

PTX_INSTRUCTION(mad_cc)
{
    add_with_carry(how, product(how, in), in[2], 0, out);
}

PTX_INSTRUCTION(madc)
{
    add_with_carry(how, product(how, in), in[2], in[3], out);
}

/* Bits */

PTX_INSTRUCTION(and)
{
    out[0] = in[0] & in[1];
}

PTX_INSTRUCTION(or)
{
    out[0] = in[0] | in[1];
}

PTX_INSTRUCTION(xor)
{
    out[0] = in[0] ^ in[1];
}

PTX_INSTRUCTION(not)
{
    out[0] = ~in[0];
}

PTX_INSTRUCTION(cnot)
{
    out[0] = !in[0];
}

PTX_INSTRUCTION(lop3)
{
    out[0] = 0;
    UNROLLED for (unsigned row = 0; row < 8; row++) out[0] |=
        -(in[3] >> row & 1) & (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) &
        (row & 1 ? in[2] : ~in[2]);
    if (HAS(AND) || HAS(OR))
        out[1] = combine_bits(how, (uint32_t)out[0] != 0, in[4]);
}

PTX_INSTRUCTION(shl)
{
    unsigned count = in[1];
    out[0] = count >= BITS ? 0 : BITS == 64 ? in[0] << count : (uint32_t)in[0] << count;
}

PTX_INSTRUCTION(shr)
{
    unsigned count = in[1], most = MIN(count, BITS - 1);
    if (ptx_is_signed(TYPE))
        out[0] = BITS == 64 ? A >> most : (int32_t)A >> most;
    else
        out[0] = count >= BITS ? 0 : BITS == 64 ? in[0] >> count : (uint32_t)in[0] >> count;
}

PTX_INLINE unsigned clamp_or_wrap(struct ptx_modifiers how, unsigned count)
{
    return HAS(CLAMP) ? MIN(count, 32) : count & 31;
}

PTX_INSTRUCTION(shf)
{
    uint32_t low = in[0], high = in[1], count = in[2];
    if (HAS(CLAMP) && count >= 32)
        out[0] = IS(LEFT) ? low : high;
    else
        out[0] = IS(LEFT) ? __builtin_elementwise_fshl(high, low, count)
                          : __builtin_elementwise_fshr(high, low, count);
}

PTX_INSTRUCTION(popc)
{
    out[0] = __builtin_popcountll(in[0]);
}

PTX_INLINE unsigned leading_zeros(unsigned bits, uint64_t value)
{
    return bits == 64 ? __builtin_clzg(value, 64) : __builtin_clzg((uint32_t)value, 32);
}

PTX_INSTRUCTION(clz)
{
    out[0] = leading_zeros(BITS, in[0]);
}

PTX_INSTRUCTION(bfind)
{
    unsigned zeros = leading_zeros(BITS, ptx_is_signed(TYPE) && A < 0 ? ~in[0] : in[0]);
    out[0] = zeros == BITS ? UINT32_MAX : HAS(SHIFTAMT) ? zeros : BITS - 1 - zeros;
}

PTX_INSTRUCTION(fns)
{
    int32_t offset = (int32_t)in[2];
    uint32_t base = in[1] & 31, wanted = offset < 0 ? -(uint32_t)offset : (uint32_t)offset;
    uint32_t mask = in[0] & (offset > 0 ? UINT32_MAX << base
                             : offset   ? low_ones(base + 1)
                                        : 1U << base);
    mask = offset < 0 ? __builtin_bitreverse32(mask) : mask;
    for (; wanted > 1 && mask; wanted--)
        mask &= mask - 1;
    out[0] = !mask ? UINT32_MAX : (unsigned)__builtin_ctz(mask) ^ (offset < 0 ? 31 : 0);
    if (offset == INT32_MIN) /* as the GPU does, where the ISA's formula overflows */
        out[0] = 0;
}

PTX_INSTRUCTION(brev)
{
    out[0] = BITS == 64 ? __builtin_bitreverse64(in[0]) : __builtin_bitreverse32(in[0]);
}

/* Of a field's position or length. */
PTX_INLINE unsigned field_bound(uint64_t operand)
{
    return operand & 0xff;
}

PTX_INSTRUCTION(bfe)
{
    unsigned position = field_bound(in[1]), length = field_bound(in[2]);
    uint64_t field[2] = {in[0], position};
    run_shr(how, field, out);
    uint64_t sign = ptx_is_signed(TYPE) && length ? out[0] >> MIN(length - 1, 63) & 1 : 0;
    out[0] = (out[0] & low_ones(length)) | (-sign & ~low_ones(length));
}

PTX_INSTRUCTION(bfi)
{
    unsigned position = field_bound(in[2]);
    uint64_t mask = low_ones(field_bound(in[3])) << (position & 63);
    out[0] = position >= BITS ? in[1] : (in[1] & ~mask) | (in[0] << position & mask);
}

PTX_INSTRUCTION(bmsk)
{
    out[0] = low_ones(clamp_or_wrap(how, in[1])) << clamp_or_wrap(how, in[0]);
}

PTX_INSTRUCTION(szext)
{
    unsigned length = clamp_or_wrap(how, in[1]);
    uint64_t sign = ptx_is_signed(TYPE) ? in[0] << 1 >> length & 1 : 0;
    out[0] = (in[0] & low_ones(length)) | (-sign << length);
}

PTX_INLINE uint32_t permuted_byte(uint64_t low, uint64_t high, uint32_t digit)
{
    uint32_t byte = wc_picked_byte(low, high, digit);
    return digit & 8 ? (byte >> 7) * 0xff : byte;
}

/* A named mode has four selectors to choose from. */
PTX_INSTRUCTION(prmt)
{
    uint64_t selectors = IS(F4E)   ? 0x6543543243213210
                         : IS(B4E) ? 0x0123701267015670
                         : IS(RC8) ? 0x3333222211110000
                         : IS(ECL) ? 0x3333322232113210
                         : IS(ECR) ? 0x3210221011100000
                                   : 0x3232101032321010;
    uint32_t selector = how.variant ? selectors >> 16 * (in[2] & 3) : in[2];
#define BYTE(i) (permuted_byte(in[0], in[1], selector >> 4 * (i)) << 8 * (i))
    out[0] = WC_FOR_BYTES(BYTE);
#undef BYTE
}

/* The video instructions on whole words. The types are the result's, and then each source's. */
#define VIDEO_A extend(how.types[1], in[0])
#define VIDEO_B extend(how.types[2], in[1])
#define VIDEO_ADDEND (IS(ADD) ? in[2] : 0)
#define VIDEO_SHIFT (HAS(CLAMP) ? MIN((uint32_t)in[1], 32) : (uint32_t)in[1] % 32)

PTX_INSTRUCTION(vadd)
{
    out[0] = in[0] + in[1] + VIDEO_ADDEND;
}

PTX_INSTRUCTION(vsub)
{
    out[0] = in[0] - in[1] + VIDEO_ADDEND;
}

PTX_INSTRUCTION(vabsdiff)
{
    out[0] = (VIDEO_A < VIDEO_B ? in[1] - in[0] : in[0] - in[1]) + VIDEO_ADDEND;
}

PTX_INSTRUCTION(vshl)
{
    out[0] = (in[0] << VIDEO_SHIFT) + VIDEO_ADDEND;
}

PTX_INSTRUCTION(vshr)
{
    out[0] = (VIDEO_A >> VIDEO_SHIFT) + VIDEO_ADDEND;
}
