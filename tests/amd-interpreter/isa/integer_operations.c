/* The integer and bitwise instructions. */
#include "isa/operation.h"

/* Extended to 64 bits, unsigned values of up to 32 bits compare rightly as signed ones. */
static int64_t median(int64_t a, int64_t b, int64_t c)
{
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

static uint64_t reverse_bits(uint64_t bits, unsigned width)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static int leading_zeros(uint64_t bits, unsigned width)
{
    return bits ? __builtin_clzll(bits) - (64 - (int)width) : -1;
}

static uint64_t bit_field(union value from, unsigned first, unsigned count, bool is_signed)
{
    if (is_signed)
        return sign_extend(from.i >> first, MIN(count, 64));
    return from.u >> first & low_bits(count);
}

static uint32_t permute_bytes(uint64_t bytes, uint32_t selectors)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const unsigned selector = selectors >> shift & 0xff;
        unsigned byte = selector == 12 ? 0 : 0xff;
        if (selector < 8)
            byte = bytes >> 8 * selector & 0xff;
        else if (selector < 12)
            byte *= bytes >> (16 * (selector - 8) + 15) & 1;
        result |= byte << shift;
    }
    return result;
}

/* The parameter of the operations on packed elements is their width, and these. */
enum { FIRST_SIGNED = 1 << 8, SECOND_SIGNED = 1 << 9, BOTH_SIGNED = FIRST_SIGNED | SECOND_SIGNED };

static int64_t dot_product(union value a, union value b, unsigned parameter)
{
    const unsigned width = parameter & WIDTH;
    int64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width)
        sum += (int64_t)(bit_field(a, shift, width, parameter & FIRST_SIGNED) *
                         bit_field(b, shift, width, parameter & SECOND_SIGNED));
    return sum;
}

static int64_t sum_of_distances(union value a, union value b, unsigned width)
{
    int64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width)
        sum +=
            ABS((int64_t)(bit_field(a, shift, width, false) - bit_field(b, shift, width, false)));
    return sum;
}

static uint32_t average_bytes(uint32_t a, uint32_t b, uint32_t rounding)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        result |= ((a >> shift & 0xff) + (b >> shift & 0xff) + (rounding >> shift & 1)) / 2
                  << shift;
    return result;
}

static uint32_t pack_saturated(int64_t low, int64_t high, int64_t least, unsigned width)
{
    const int64_t most = least + (int64_t)low_bits(width);
    return (CLAMP(low, least, most) & low_bits(width)) |
           (CLAMP(high, least, most) & low_bits(width)) << width;
}

static uint64_t with_flag(unsigned __int128 wide, bool *flag)
{
    *flag = wide >> 64 & 1;
    return wide;
}

#define ORDER(x, y) ((x) < (y) ? LESS : (x) == (y) ? EQUAL : GREATER)
#define COUNT(x) ((x).u & (width - 1))

/* clang-format off */
OPERATION(move, u, a.u)
OPERATION(choose, u, c.u ? b.u : a.u)
OPERATION(add, u, a.u + b.u)
OPERATION(add_three, u, a.u + b.u + c.u)
OPERATION(subtract, u, a.u - b.u)
OPERATION(subtract_two, u, a.u - b.u - c.u)
OPERATION(multiply, u, a.u * b.u)
OPERATION(multiply_high, u, a.u * b.u >> 32)
OPERATION(multiply_add, u, a.u * b.u + c.u)
OPERATION(multiply_add_wide, u, with_flag((unsigned __int128)a.u * b.u + c.u, &lanes->flags[lane]))
OPERATION(multiply_add_signed, u, with_flag((__int128)a.i * b.i + c.i, &lanes->flags[lane]))
OPERATION(absolute, i, ABS(a.i))
OPERATION(distance, i, ABS(sign_extend(a.u - b.u, 32)))
OPERATION(minimum, i, MIN(a.i, b.i))
OPERATION(maximum, i, MAX(a.i, b.i))
OPERATION(minimum_of_three, i, MIN(MIN(a.i, b.i), c.i))
OPERATION(maximum_of_three, i, MAX(MAX(a.i, b.i), c.i))
OPERATION(minimum_then_maximum, i, MAX(MIN(a.i, b.i), c.i))
OPERATION(maximum_then_minimum, i, MIN(MAX(a.i, b.i), c.i))
OPERATION(middle, i, median(a.i, b.i, c.i))
OPERATION(compare_unsigned, u, (ORDER(a.u, b.u) & parameter) != 0)
OPERATION(compare_signed, u, (ORDER(a.i, b.i) & parameter) != 0)

OPERATION(invert, u, ~a.u)
OPERATION(bit_and, u, a.u & b.u)
OPERATION(bit_or, u, a.u | b.u)
OPERATION(bit_xor, u, a.u ^ b.u)
OPERATION(bit_nand, u, ~(a.u & b.u))
OPERATION(bit_nor, u, ~(a.u | b.u))
OPERATION(bit_xnor, u, ~(a.u ^ b.u))
OPERATION(and_not, u, a.u & ~b.u)
OPERATION(or_not, u, a.u | ~b.u)
OPERATION(or_three, u, a.u | b.u | c.u)
OPERATION(xor_three, u, a.u ^ b.u ^ c.u)
OPERATION(and_or, u, (a.u & b.u) | c.u)
OPERATION(xor_add, u, (a.u ^ b.u) + c.u)
OPERATION(blend, u, (a.u & b.u) | (~a.u & c.u))

OPERATION(shift_left, u, a.u << COUNT(b))
OPERATION(shift_right, u, a.u >> COUNT(b))
OPERATION(shift_signed, i, a.i >> COUNT(b))
OPERATION(shift_add, u, (a.u << (b.u & parameter)) + c.u)
OPERATION(shift_or, u, a.u << COUNT(b) | c.u)
OPERATION(add_shift, u, (a.u + b.u) << COUNT(c))
OPERATION(scale_add, u, (a.u << parameter) + b.u)
OPERATION(funnel, u, (a.u << 32 | b.u) >> (c.u * parameter & 31))
OPERATION(extract, u, bit_field(a, COUNT(b), COUNT(c), parameter))
OPERATION(extract_packed, u, bit_field(a, COUNT(b), b.u >> 16 & 0x7f, parameter))
OPERATION(make_mask, u, low_bits(COUNT(a)) << COUNT(b))
OPERATION(set_bit, u, (b.u & ~(UINT64_C(1) << COUNT(a))) | (uint64_t)parameter << COUNT(a))
OPERATION(test_bit, u, (a.u >> (b.u & (lanes->source_width - 1)) & 1) == parameter)
OPERATION(reverse, u, reverse_bits(a.u, width))
OPERATION(count_ones, u, __builtin_popcountll(a.u))
OPERATION(count_zeros, u, lanes->source_width - __builtin_popcountll(a.u))
OPERATION(count_ones_add, u, __builtin_popcountll(a.u) + b.u)
OPERATION(count_below_lane, u, __builtin_popcountll(a.u << parameter & low_bits(lane)) + b.u)
OPERATION(count_trailing, i, a.u ? __builtin_ctzll(a.u) : -1)
OPERATION(count_leading, i, leading_zeros(a.u, lanes->source_width))
OPERATION(count_signs, i, leading_zeros(a.i < 0 ? ~a.u : a.u, lanes->source_width))

OPERATION(permute, u, permute_bytes(a.u << 32 | b.u, c.u))
OPERATION(pack, u, (a.u >> (parameter & 16) & 0xffff) | b.u >> (parameter >> 8) << 16)
OPERATION(pack_unsigned, u, pack_saturated(a.i, b.i, 0, 16))
OPERATION(pack_signed, u, pack_saturated(a.i, b.i, INT16_MIN, 16))
OPERATION(pack_bytes, u, pack_saturated((int16_t)a.u, (int16_t)(a.u >> 16), 0, 8))
OPERATION(dot, i, dot_product(a, b, parameter) + c.i)
OPERATION(add_distances, i, sum_of_distances(a, b, parameter) + c.i)
OPERATION(average, u, average_bytes(a.u, b.u, c.u))

const struct operation integer_operations[] = {
    {"v_mov_b# s_mov_b# v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", move, {U, U}, 0, 0},
    {"v_movrels_b32 s_movrels_b#",          move, {U, U}, INDEXED_SOURCE, 0},
    {"v_movreld_b32 s_movreld_b#",          move, {U, U}, INDEXED_RESULT, 0},
    {"v_movrelsd_b32",                      move, {U, U}, INDEXED_SOURCE | INDEXED_RESULT, 0},
    {"s_movk_i32 s_sext_i32_i16 v_cvt_i32_i16", move, {I32, I16}, 0, 0},
    {"s_sext_i32_i8",                       move, {I32, I8}, 0, 0},
    {"v_cvt_u32_u16",                       move, {U32, U16}, 0, 0},
    {"v_cndmask_b#",                        choose, {U, U, U, MASK}, 0, 0},
    {"s_cselect_b# s_cmov_b#",              choose, {U, U, U, MASK}, REVERSED, 0},
    {"s_cmovk_i32",                         choose, {I32, I16, I32, MASK}, REVERSED, 0},

    {"v_add_u#",                            add, {U, U, U}, 0, 0},
    {"s_add_u64",                           add, {U64, U64, U64}, 0, 0},
    {"v_add_i# s_add_i32 s_add_co_i32",     add, {I, I, I}, OVERFLOW, 0},
    {"s_addk_i32 s_addk_co_i32",            add, {I32, I16, I32}, OVERFLOW, 0},
    {"v_add_co_u32 s_add_u32 s_add_co_u32", add, {U, U, U}, CARRY, 0},
    {"v_addc_co_u32 v_add_co_ci_u32 s_addc_u32 s_add_co_ci_u32", add_three, {U, U, U, MASK}, CARRY, 0},
    {"v_add3_u32",                          add_three, {U, U, U, U}, 0, 0},
    {"v_sub_u#",                            subtract, {U, U, U}, 0, 0},
    {"s_sub_u64",                           subtract, {U64, U64, U64}, 0, 0},
    {"v_subrev_u#",                         subtract, {U, U, U}, REVERSED, 0},
    {"v_sub_i# s_sub_i32 s_sub_co_i32",     subtract, {I, I, I}, OVERFLOW, 0},
    {"v_sub_co_u32 s_sub_u32 s_sub_co_u32", subtract, {U, U, U}, CARRY, 0},
    {"v_subrev_co_u32",                     subtract, {U, U, U}, CARRY | REVERSED, 0},
    {"v_subb_co_u32 v_sub_co_ci_u32 s_subb_u32 s_sub_co_ci_u32", subtract_two, {U, U, U, MASK}, CARRY, 0},
    {"v_subbrev_co_u32 v_subrev_co_ci_u32", subtract_two, {U, U, U, MASK}, CARRY | REVERSED, 0},
    {"v_mul_lo_u# s_mul_i32 s_mul_u#",      multiply, {U, U, U}, 0, 0},
    {"s_mulk_i32",                          multiply, {I32, I16, I32}, 0, 0},
    {"v_mul_u32_u24",                       multiply, {U32, U24, U24}, 0, 0},
    {"v_mul_i32_i24",                       multiply, {I32, I24, I24}, 0, 0},
    {"v_mul_hi_u32 s_mul_hi_u32",           multiply_high, {U, U, U}, 0, 0},
    {"v_mul_hi_i32 s_mul_hi_i32",           multiply_high, {I, I, I}, 0, 0},
    {"v_mul_hi_u32_u24",                    multiply_high, {U32, U24, U24}, 0, 0},
    {"v_mul_hi_i32_i24",                    multiply_high, {I32, I24, I24}, 0, 0},
    {"v_mad_u# v_mad_legacy_u#",            multiply_add, {U, U, U, U}, 0, 0},
    {"v_mad_i# v_mad_legacy_i#",            multiply_add, {I, I, I, I}, 0, 0},
    {"v_mad_u32_u16",                       multiply_add, {U32, U16, U16, U32}, 0, 0},
    {"v_mad_i32_i16",                       multiply_add, {I32, I16, I16, I32}, 0, 0},
    {"v_mad_u32_u24",                       multiply_add, {U32, U24, U24, U32}, 0, 0},
    {"v_mad_i32_i24",                       multiply_add, {I32, I24, I24, I32}, 0, 0},
    {"v_mad_u64_u32 v_mad_co_u64_u32",      multiply_add_wide, {U64, U32, U32, U64}, OWN_FLAG, 0},
    {"v_mad_i64_i32 v_mad_co_i64_i32",      multiply_add_signed, {I64, I32, I32, I64}, OWN_FLAG, 0},
    {"s_abs_i32",                           absolute, {I, I}, NONZERO, 0},
    {"s_absdiff_i32",                       distance, {I, I, I}, NONZERO, 0},
    {"v_min_u# s_min_u32",                  minimum, {U, U, U}, FIRST_CHOSEN, 0},
    {"v_min_i# s_min_i32",                  minimum, {I, I, I}, FIRST_CHOSEN, 0},
    {"v_max_u# s_max_u32",                  maximum, {U, U, U}, FIRST_CHOSEN, 0},
    {"v_max_i# s_max_i32",                  maximum, {I, I, I}, FIRST_CHOSEN, 0},
    {"v_min3_u#",                           minimum_of_three, {U, U, U, U}, 0, 0},
    {"v_min3_i#",                           minimum_of_three, {I, I, I, I}, 0, 0},
    {"v_max3_u#",                           maximum_of_three, {U, U, U, U}, 0, 0},
    {"v_max3_i#",                           maximum_of_three, {I, I, I, I}, 0, 0},
    {"v_minmax_u32",                        minimum_then_maximum, {U, U, U, U}, 0, 0},
    {"v_minmax_i32",                        minimum_then_maximum, {I, I, I, I}, 0, 0},
    {"v_maxmin_u32",                        maximum_then_minimum, {U, U, U, U}, 0, 0},
    {"v_maxmin_i32",                        maximum_then_minimum, {I, I, I, I}, 0, 0},
    {"v_med3_u#",                           middle, {U, U, U, U}, 0, 0},
    {"v_med3_i#",                           middle, {I, I, I, I}, 0, 0},
    {"v_cmp_u# s_cmp_u#",                   compare_unsigned, {MASK, U, U}, 0, 0},
    {"v_cmp_i# s_cmp_i#",                   compare_signed, {MASK, I, I}, 0, 0},
    {"s_cmpk_u32",                          compare_unsigned, {MASK, U32, U16}, 0, 0},
    {"s_cmpk_i32",                          compare_signed, {MASK, I32, I16}, 0, 0},

    {"v_not_b# s_not_b#",                   invert, {U, U}, NONZERO, 0},
    {"v_and_b# s_and_b#",                   bit_and, {U, U, U}, NONZERO, 0},
    {"v_or_b# s_or_b#",                     bit_or, {U, U, U}, NONZERO, 0},
    {"v_xor_b# s_xor_b#",                   bit_xor, {U, U, U}, NONZERO, 0},
    {"s_nand_b#",                           bit_nand, {U, U, U}, NONZERO, 0},
    {"s_nor_b#",                            bit_nor, {U, U, U}, NONZERO, 0},
    {"v_xnor_b32 s_xnor_b#",                bit_xnor, {U, U, U}, NONZERO, 0},
    {"s_andn2_b# s_and_not1_b#",            and_not, {U, U, U}, NONZERO, 0},
    {"s_orn2_b# s_or_not1_b#",              or_not, {U, U, U}, NONZERO, 0},
    {"v_or3_b32",                           or_three, {U, U, U, U}, 0, 0},
    {"v_xor3_b32",                          xor_three, {U, U, U, U}, 0, 0},
    {"v_and_or_b32",                        and_or, {U, U, U, U}, 0, 0},
    {"v_xad_u32",                           xor_add, {U, U, U, U}, 0, 0},
    {"v_bfi_b32",                           blend, {U, U, U, U}, 0, 0},

    {"s_lshl_b#",                           shift_left, {U, U, U32}, NONZERO, 0},
    {"s_lshr_b#",                           shift_right, {U, U, U32}, NONZERO, 0},
    {"s_ashr_i#",                           shift_signed, {I, I, U32}, NONZERO, 0},
    {"v_lshlrev_b#",                        shift_left, {U, U16, U}, REVERSED, 0},
    {"v_lshrrev_b#",                        shift_right, {U, U16, U}, REVERSED, 0},
    {"v_ashrrev_i#",                        shift_signed, {I, U16, I}, REVERSED, 0},
    {"v_lshl_add_u32",                      shift_add, {U, U, U, U}, 0, 31},
    {"v_lshl_add_u64",                      shift_add, {U64, U64, U32, U64}, 0, 7},
    {"v_lshl_or_b32",                       shift_or, {U, U, U, U}, 0, 0},
    {"v_add_lshl_u32",                      add_shift, {U, U, U, U}, 0, 0},
    {"s_lshl1_add_u32",                     scale_add, {U, U, U}, CARRY, 1},
    {"s_lshl2_add_u32",                     scale_add, {U, U, U}, CARRY, 2},
    {"s_lshl3_add_u32",                     scale_add, {U, U, U}, CARRY, 3},
    {"s_lshl4_add_u32",                     scale_add, {U, U, U}, CARRY, 4},
    {"v_alignbit_b32",                      funnel, {U, U, U, U16}, 0, 1},
    {"v_alignbyte_b32",                     funnel, {U, U, U, U16}, 0, 8},
    {"v_bfe_u32",                           extract, {U, U, U, U}, 0, false},
    {"v_bfe_i32",                           extract, {I, I, U, U}, 0, true},
    {"s_bfe_u#",                            extract_packed, {U, U, U32}, NONZERO, false},
    {"s_bfe_i#",                            extract_packed, {I, I, U32}, NONZERO, true},
    {"v_bfm_b32 s_bfm_b#",                  make_mask, {U, U32, U32}, 0, 0},
    {"s_bitset0_b#",                        set_bit, {U, U32, U}, 0, 0},
    {"s_bitset1_b#",                        set_bit, {U, U32, U}, 0, 1},
    {"s_bitcmp0_b#",                        test_bit, {MASK, U, U32}, 0, 0},
    {"s_bitcmp1_b#",                        test_bit, {MASK, U, U32}, 0, 1},
    {"v_bfrev_b32 s_brev_b#",               reverse, {U, U}, 0, 0},
    {"s_bcnt1_i32_b#",                      count_ones, {U32, U}, NONZERO, 0},
    {"s_bcnt0_i32_b#",                      count_zeros, {U32, U}, NONZERO, 0},
    {"v_bcnt_u32_b32",                      count_ones_add, {U, U, U}, 0, 0},
    {"v_mbcnt_lo_u32_b32",                  count_below_lane, {U, U, U}, 0, 0},
    {"v_mbcnt_hi_u32_b32",                  count_below_lane, {U, U, U}, 0, 32},
    {"v_ffbl_b32 v_ctz_i32_b32 s_ff1_i32_b# s_ctz_i32_b#",   count_trailing, {I32, U}, 0, 0},
    {"v_ffbh_u32 v_clz_i32_u32 s_flbit_i32_b# s_clz_i32_u#", count_leading, {I32, U}, 0, 0},
    {"v_ffbh_i32 v_cls_i32 s_flbit_i32 s_cls_i32 s_flbit_i32_i# s_cls_i32_i#", count_signs, {I32, I}, 0, 0},

    {"v_perm_b32",                          permute, {U, U, U, U}, 0, 0},
    {"s_pack_ll_b32_b16",                   pack, {U, U, U}, 0, 0},
    {"s_pack_lh_b32_b16",                   pack, {U, U, U}, 0, 16 << 8},
    {"s_pack_hl_b32_b16",                   pack, {U, U, U}, 0, 16},
    {"s_pack_hh_b32_b16",                   pack, {U, U, U}, 0, 16 | 16 << 8},
    {"v_cvt_pk_u16_u32",                    pack_unsigned, {U, U, U}, 0, 0},
    {"v_cvt_pk_i16_i32",                    pack_signed, {U, I, I}, 0, 0},
    {"v_sat_pk_u8_i16",                     pack_bytes, {U16, U32}, 0, 0},
    {"v_dot2_u32_u16",                      dot, {U, U, U, U}, 0, 16},
    {"v_dot4_u32_u8",                       dot, {U, U, U, U}, 0, 8},
    {"v_dot8_u32_u4",                       dot, {U, U, U, U}, 0, 4},
    {"v_dot2_i32_i16 v_dot2c_i32_i16",      dot, {I, U, U, I}, 0, 16 | BOTH_SIGNED},
    {"v_dot4_i32_i8 v_dot4c_i32_i8",        dot, {I, U, U, I}, 0, 8 | BOTH_SIGNED},
    {"v_dot8_i32_i4 v_dot8c_i32_i4",        dot, {I, U, U, I}, 0, 4 | BOTH_SIGNED},
    {"v_dot4_i32_iu8",                      dot, {I, U, U, I}, SIGNS_IN_NEG, 8},
    {"v_dot8_i32_iu4",                      dot, {I, U, U, I}, SIGNS_IN_NEG, 4},
    {"v_sad_u8",                            add_distances, {U, U, U, U}, 0, 8},
    {"v_sad_u16",                           add_distances, {U, U, U, U}, 0, 16},
    {"v_sad_u32",                           add_distances, {U, U, U, U}, 0, 32},
    {"v_lerp_u8",                           average, {U, U, U, U}, 0, 0},
    {0},
};
/* clang-format on */
