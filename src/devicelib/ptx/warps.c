/* What the lanes of a warp do together (9.7.13, 9.7.14). */
#include "devicelib/ptx/rounding.h"

#include <warpc/kernel.h>

enum { LANES = 32 };

PTX_INSTRUCTION(activemask)
{
    out[0] = wc_active_lanes();
}

/* The lowest of the members. */
PTX_INSTRUCTION(elect)
{
    out[0] = __builtin_ctzg(wc_ballot_among(true, in[0]), 0);
    out[1] = out[0] == wc_lane_id();
}

PTX_INSTRUCTION(bar_warp)
{
    if (in[0] == UINT32_MAX) {
        wc_warp_barrier();
        return;
    }
    wc_fence(WC_SCOPE_BLOCK);
    wc_ballot_among(true, in[0]);
    wc_fence(WC_SCOPE_BLOCK);
}

PTX_INSTRUCTION(shfl)
{
    uint32_t lane = wc_lane_id(), step = in[1] & 31, segment = in[2] >> 8 & 31;
    int first = (int)(lane & segment), bound = first | (int)(in[2] & 31 & ~segment);
    int source = IS(UP)     ? (int)(lane - step)
                 : IS(DOWN) ? (int)(lane + step)
                 : IS(BFLY) ? (int)(lane ^ step)
                            : first | (int)(step & ~segment);
    out[1] = IS(UP) ? source >= bound : source <= bound;
    out[0] = wc_shuffle_among(in[0], out[1] ? (unsigned)source : lane, in[3]);
}

PTX_INSTRUCTION(vote)
{
    uint32_t yes = IS(ALL) ? 0 : wc_ballot_among(in[0], in[1]);
    uint32_t no = IS(ALL) || IS(UNI) ? wc_ballot_among(!in[0], in[1]) : 0;
    out[0] = IS(ALL) ? !no : IS(ANY) ? yes != 0 : IS(UNI) ? !yes || !no : yes;
}

/* The forms from before sm_70 have no mask, and act among the lanes that are there. */
PTX_INSTRUCTION(shfl_active)
{
    run_shfl(how, (uint64_t[]){in[0], in[1], in[2], wc_active_lanes()}, out);
}

PTX_INSTRUCTION(vote_active)
{
    run_vote(how, (uint64_t[]){in[0], wc_active_lanes()}, out);
}

/* One ballot for each bit narrows down the lanes that agree. */
PTX_INSTRUCTION(match)
{
    uint32_t present = wc_ballot_among(true, in[1]), alike = present;
    _Pragma("nounroll") for (unsigned i = 0; i < BITS; i++)
    {
        bool bit = in[0] >> i & 1;
        alike &= wc_ballot_among(bit, in[1]) ^ (bit ? 0 : UINT32_MAX);
    }
    out[1] = alike == present;
    out[0] = IS(ANY) || out[1] ? alike : 0;
}

/* After each step, a lane has the result for its aligned group, and takes that of the next group
 * from any member of it. */
PTX_INSTRUCTION(redux)
{
    uint32_t present = wc_ballot_among(true, in[1]), total = in[0];
    UNROLLED for (unsigned size = 1; size < LANES; size *= 2)
    {
        unsigned start = (wc_lane_id() ^ size) & -size;
        uint32_t others = present >> start & low_ones(size);
        uint32_t other = wc_shuffle_among(total, start + __builtin_ctzg(others, 0), in[1]);
        bool is_less = extend(TYPE, other) < extend(TYPE, total);
        if (others)
            total = IS(ADD)              ? total + other
                    : IS(MIN) || IS(MAX) ? (is_less == IS(MIN) ? other : total)
                                         : combine_bits(how, total, other);
    }
    out[0] = total;
}

/* Matrices. Four lanes hold a row of a fragment, a word each. */

PTX_INLINE uint32_t from_lane(uint64_t value, unsigned lane)
{
    return wc_shuffle(value, WARPC_FROM_LANE_, lane, LANES);
}

PTX_INLINE uint32_t transpose(uint32_t word)
{
    unsigned lane = wc_lane_id(), source = (lane % 4 * 8) + (lane / 8), shift = lane / 4 % 2 * 16;
    return (uint16_t)(from_lane(word, source) >> shift) | from_lane(word, source + 4) >> shift
                                                                                             << 16;
}

PTX_INSTRUCTION(movmatrix)
{
    out[0] = transpose(in[0]);
}

/* Lanes 8i to 8i + 7 have the addresses of matrix i's rows. */
PTX_INLINE uint32_t *own_word(uint64_t address, unsigned matrix)
{
    unsigned source = (8 * matrix) + (wc_lane_id() / 4);
    uint64_t row = from_lane(address, source) | (uint64_t)from_lane(address >> 32, source) << 32;
    return (uint32_t *)row + (wc_lane_id() % 4);
}

PTX_INSTRUCTION(ldmatrix)
{
    wc_warp_barrier();
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++) out[i] =
        HAS(TRANS) ? transpose(*own_word(in[0], i)) : *own_word(in[0], i);
    wc_warp_barrier();
}

PTX_INSTRUCTION(stmatrix)
{
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++)
    {
        uint32_t word = HAS(TRANS) ? transpose(in[1 + i]) : in[1 + i];
        *own_word(in[0], i) = word;
    }
    wc_warp_barrier();
}

/* Adds the products of two words' elements to an f32 or an s32. */
PTX_INLINE uint32_t add_products(struct ptx_modifiers how, uint32_t sum, uint32_t a, uint32_t b)
{
    enum { TF32_BITS = ~0x1fff };
    if (TYPE == PTX_S32) {
#define TERM(i) (uint32_t)(extend(SECOND_TYPE, a >> 8 * (i)) * extend(how.types[2], b >> 8 * (i)))
        return sum + TERM(0) + TERM(1) + TERM(2) + TERM(3);
    }
    float total = to_float(PTX_F32, sum);
    if (SECOND_TYPE == PTX_TF32) {
        total += to_float(PTX_F32, a & TF32_BITS) * to_float(PTX_F32, b & TF32_BITS);
    } else if (ptx_bits(SECOND_TYPE) == 8) {
        UNROLLED for (unsigned shift = 0; shift < 32; shift += 8) total +=
            to_float(PTX_F16, fp8_to_half(how, SECOND_TYPE, a >> shift)) *
            to_float(PTX_F16, fp8_to_half(how, how.types[2], b >> shift));
    } else {
        total += to_float(SECOND_TYPE, a) * to_float(SECOND_TYPE, b);
        total += to_float(SECOND_TYPE, a >> 16) * to_float(SECOND_TYPE, b >> 16);
    }
    return BIT_CAST(uint32_t, total);
}

/* A lane's sums are those of rows g and g + 8, where g is its number / 4, and of two columns. */
PTX_INSTRUCTION(mma)
{
    unsigned depth = IS(K4) ? 4 : IS(K8) ? 8 : IS(K16) ? 16 : 32;
    unsigned b_words = depth * ptx_bits(SECOND_TYPE) / 128, lane = wc_lane_id();
    const uint64_t *a = in, *b = a + (2 * b_words), *c = b + b_words;
    uint32_t sums[4];
    UNROLLED for (unsigned i = 0; i < 4; i++) sums[i] =
        TYPE == PTX_F16 ? BIT_CAST(uint32_t, to_float(PTX_F16, c[i / 2] >> i % 2 * 16)) : c[i];
    /* A kernel has dozens of these in a row. Unrolled, they are one block that takes minutes to
     * compile. */
    _Pragma("nounroll") for (unsigned step = 0; step < 4; step++)
    {
        unsigned in_row = (lane & ~3U) + step, in_column = (lane % 4 * 8) + step;
        UNROLLED for (unsigned word = 0; word < b_words; word++)
        {
            uint32_t upper = from_lane(a[2 * word], in_row),
                     lower = from_lane(a[(2 * word) + 1], in_row);
            uint32_t left = from_lane(b[word], in_column),
                     right = from_lane(b[word], in_column + 4);
            sums[0] = add_products(how, sums[0], upper, left);
            sums[1] = add_products(how, sums[1], upper, right);
            sums[2] = add_products(how, sums[2], lower, left);
            sums[3] = add_products(how, sums[3], lower, right);
        }
    }
    UNROLLED for (unsigned i = 0; i < 4; i++) out[i] =
        TYPE == PTX_F16 ? from_float(how, PTX_F16, to_float(PTX_F32, sums[i])) : sums[i];
    /* The products alone cannot overflow, so the difference is their sum. */
    UNROLLED for (unsigned i = 0; i < 4 && HAS(SATFINITE); i++) out[i] =
        __builtin_elementwise_add_sat((int32_t)c[i], (int32_t)(sums[i] - c[i]));
    if (TYPE == PTX_F16) {
        out[0] |= out[1] << 16;
        out[1] = out[2] | out[3] << 16;
    }
}

PTX_INLINE double double_from_lane(uint64_t bits, unsigned lane)
{
    return to_double(PTX_F64, from_lane(bits, lane) | (uint64_t)from_lane(bits >> 32, lane) << 32);
}

/* A lane has one element of each factor, and two sums of one row. */
PTX_INSTRUCTION(mma_f64)
{
    unsigned lane = wc_lane_id();
    UNROLLED for (unsigned i = 0; i < 2; i++)
    {
        double sum = to_double(PTX_F64, in[2 + i]);
        UNROLLED for (unsigned k = 0; k < 4; k++) sum =
            __builtin_fma(double_from_lane(in[0], (lane & ~3U) + k),
                          double_from_lane(in[1], (lane % 4 * 8) + (4 * i) + k), sum);
        out[i] = BIT_CAST(uint64_t, sum);
    }
}
