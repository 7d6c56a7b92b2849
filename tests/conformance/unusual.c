/* Corners of C that LLVM's GPU code generators seldom meet. */
#include "blocks.h"

#include <math.h>
#include <stdatomic.h>

#pragma STDC FP_CONTRACT OFF

#define VECTOR(type, lanes) type __attribute__((ext_vector_type(lanes)))

SAME_AS_HOST(wide_integers_convert_exactly)
{
    typedef unsigned _BitInt(200) huge;
    const _BitInt(70) odd = (_BitInt(70))(int64_t)fold(x, 1) * 31;
    const huge big = (((huge)fold(x, 2) << 130) | (x & 1)) >> x % 190;
    const unsigned __int128 tie =
        ((unsigned __int128)1 << 100) + ((unsigned __int128)1 << 47) + x % 2;
    const __int128 least = (__int128)((unsigned __int128)1 << 127) + x % 2;
    return FOLD(BITS((double)odd), BITS((float)odd), BITS((double)big), BITS((double)tie),
                BITS((float)least), BITS((_Float16)(__int128)(int16_t)x),
                (uint64_t)((huge)((double)big / 3) >> x % 140),
                (uint64_t)(_BitInt(70))((double)odd / 7), (uint64_t)(__int128)(_Float16)(int8_t)x,
                (uint64_t)(__int128)(-0.9F / (float)(x | 1)));
}

SAME_AS_HOST(wide_integers_divide_and_overflow)
{
    const __int128 a = (__int128)(int64_t)fold(x, 1) << x % 60, b = (int64_t)(x | 1) >> x % 50 | 1;
    const unsigned _BitInt(150) c = (unsigned _BitInt(150))a * fold(x, 2);
    __int128 product;
    int64_t narrow;
    const bool over = __builtin_mul_overflow(a, b, &product);
    const bool mixed = __builtin_mul_overflow(x, (int64_t)b, &narrow);
    return FOLD((uint64_t)(a / b), (uint64_t)(a % b), (uint64_t)(c / (x | 1) >> 50), over, mixed,
                (uint64_t)(product >> 64), narrow, __builtin_popcountg(c), __builtin_clzg(c | 1));
}

NOINLINE static VECTOR(uint8_t, 3)
    blend(VECTOR(uint8_t, 3) a, VECTOR(int16_t, 5) b, VECTOR(int8_t, 2) c, _BitInt(17) d)
{
    return a * __builtin_convertvector(b.s420, VECTOR(uint8_t, 3)) + (uint8_t)(c.y >> 2) +
           (uint8_t)(d >> 9);
}

SAME_AS_HOST(odd_vectors_cross_calls)
{
    const VECTOR(uint8_t, 3) got =
        blend((VECTOR(uint8_t, 3)){(uint8_t)x, 2, (uint8_t)(x >> 8)},
              (VECTOR(int16_t, 5)){1, 2, (int16_t)x, 4, (int16_t)(x >> 20)},
              (VECTOR(int8_t, 2)){0, (int8_t)(x >> 3)}, (_BitInt(17))x);
    return FOLD(got.x, got.y, got.z);
}

SAME_AS_HOST(vectors_of_bytes_and_shorts)
{
    VECTOR(int8_t, 4) bytes;
    VECTOR(int16_t, 2) shorts;
    const uint64_t bits = fold(x, 1);
    memcpy(&bytes, &bits, 4);
    memcpy(&shorts, (const char *)&bits + 4, 4);
    bytes[x % 4] = (int8_t)x;
    const VECTOR(float, 4) widened = __builtin_convertvector(bytes, VECTOR(float, 4));
    return FOLD(BITS(bytes.wzxx >> 1), BITS(bytes / (int8_t)3), BITS(bytes > bytes.yxwz),
                BITS(shorts * shorts.yx), BITS(__builtin_elementwise_add_sat(shorts, shorts.yx)),
                BITS(__builtin_elementwise_abs(bytes | (int8_t)1)), BITS(widened.yw), shorts[x % 2],
                __builtin_reduce_max(bytes), __builtin_reduce_xor(shorts));
}

SAME_AS_HOST(narrow_floats_convert_and_round)
{
    const _Float16 h = (_Float16)((float)(int16_t)x / 64);
    const __bf16 b = (__bf16)(float)(int32_t)x;
    return FOLD(BITS((__bf16)(float)h), BITS((_Float16)(float)b), (int64_t)b,
                (uint16_t)(h * h > 999 ? 0 : h * h), BITS(__builtin_elementwise_floor(h)),
                BITS(__builtin_elementwise_round(h)),
                BITS(__builtin_elementwise_sqrt(warpc_fabs(h))),
                BITS(__builtin_elementwise_trunc(b)),
                BITS(__builtin_elementwise_copysign(b, (__bf16)-1.0F)), __builtin_isnormal(h),
                __builtin_isinf(b * b * b * b * b), BITS((_Float16)(uint64_t)(x % 70000)),
                BITS((__bf16)(int16_t)x), b < (__bf16)100.0F);
}

struct sheet {
    uint16_t cells[301];
};

NOINLINE static struct sheet touched(struct sheet sheet, unsigned cell)
{
    sheet.cells[cell]++;
    return sheet;
}

SAME_AS_HOST(large_copies_and_fills)
{
    struct sheet sheets[2];
    _Alignas(16) uint8_t bytes[1003];
    memset(bytes, (int)x, sizeof bytes);
    memset(sheets, (int)(x >> 8), sizeof sheets);
    for (unsigned i = 0; i < 301; i += 1 + x % 5)
        sheets[0].cells[i] = (uint16_t)(i * x);
    sheets[1 - x % 2] = touched(sheets[x % 2], x % 301);
    memcpy(bytes + x % 3, &sheets[x % 2], 599);
    memmove(bytes + 5, bytes + x % 9, 200);
    uint64_t digest = 0;
    for (unsigned i = 0; i < 1003; i++)
        digest = fold(digest, bytes[i] + sheets[i % 2].cells[i % 301]);
    return digest;
}

SAME_AS_HOST(a_local_copy_of_a_table_is_indexed)
{
    const int table[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4};
    int changed[] = {2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0, 4, 5, 2, 3, 5, 3};
    int unchanged[] = {1, 4, 1, 4, 2, 1, 3, 5, 6, 2, 3, 7, 3, 0, 9, 5, 0, 4, 8, 8};
    changed[x % 20] = table[x / 20 % 20];
    return FOLD(changed[x % 19], unchanged[x % 17]);
}

SAME_AS_HOST(pointers_are_aligned_by_masks)
{
    _Alignas(32) char bytes[96];
    for (unsigned i = 0; i < 96; i++)
        bytes[i] = (char)i;
    const char *up = __builtin_align_up(bytes + x % 60, 16);
    return FOLD(*up, *__builtin_align_down(bytes + x % 90, 32), __builtin_is_aligned(up, 32));
}

SAME_AS_HOST(atomics_on_local_variables)
{
    _Atomic(uint8_t) bytes[4] = {1, 2, 3, 4};
    _Atomic(double) real = 1;
    uint64_t words[3] = {x, 5, 6};
    bytes[x % 4] += (uint8_t)x;
    real *= 3;
    warpc_atomic_compare_exchange(&words[x % 3], 5, 7);
    warpc_atomic_max(&words[x / 3 % 3], 6);
    return FOLD(bytes[x / 4 % 4], BITS((double)real), words[0], words[1], words[2]);
}

NOINLINE static uint32_t read_through(uint32_t *const *places, unsigned which)
{
    return *places[which];
}

/* Clang makes `fixed` a constant table, although no device knows those addresses before it runs. */
ON_DEVICE(an_array_points_into_every_kind_of_memory)
{
    static const uint32_t CONSTANT = 7;
    WARPC_SHARED uint32_t even[MOST_THREADS], odd[MOST_THREADS];
    uint32_t own = at.block, *const fixed[] = {even, odd};
    uint32_t *places[] = {&own, &even[at.thread], (uint32_t *)&CONSTANT,
                          (uint32_t *)warpc_dynamic_shared() + at.thread, &odd[at.thread]};
    for (unsigned i = 0; i < 2; i++)
        fixed[(at.thread + i) % 2][at.thread] = 10 * at.thread + (at.thread + i) % 2;
    *places[3] = 99;
    return FOLD(*places[at.thread % 5], read_through(places, (at.thread + 1) % 5),
                places[at.thread % 5] == &own, fixed[at.block % 2] == odd);
}
EXPECTED(an_array_points_into_every_kind_of_memory)
{
    const uint32_t values[] = {at.block, 10 * at.thread, 7, 99, 10 * at.thread + 1};
    return FOLD(values[at.thread % 5], values[(at.thread + 1) % 5], at.thread % 5 == 0,
                at.block % 2);
}

ON_DEVICE(a_shared_pointer_survives_a_trip_through_an_integer)
{
    WARPC_SHARED uint32_t cells[MOST_THREADS];
    const uintptr_t before = (uintptr_t)cells - 40000;
    *(uint32_t *)(before + 40000 + 4 * (size_t)at.thread) = at.thread;
    warpc_barrier();
    uint32_t sum = 0;
    for (const uint32_t *p = cells + at.threads; p > cells; p--)
        sum += p[-1];
    return sum;
}
EXPECTED(a_shared_pointer_survives_a_trip_through_an_integer)
{
    return at.threads * (at.threads - 1) / 2;
}

/* PTX has a use for each of these names. */
WARPC_DEVICE static const uint8_t reserved_names_kernel_param_0[] = {3, 1, 4};
static const uint8_t param0[] = {2, 7, 1};

NOINLINE static uint64_t WARP_SZ(const uint8_t *table, uint64_t x)
{
    return table[x % 3];
}

SAME_AS_HOST(reserved_names)
{
    return FOLD(WARP_SZ(param0, x), WARP_SZ(reserved_names_kernel_param_0, x));
}
