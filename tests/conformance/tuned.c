/* What ports of tuned CUDA code use: packed arithmetic, operations on bytes, loads and stores with
 * hints, assembly, and constant arguments in place of templates. */
#include "blocks.h"

#include <math.h>

/* Multiples of 1/4 up to 4 in size, whose products and sums a half holds exactly. */
static float quarters(uint64_t x, unsigned salt)
{
    return (float)((int)(fold(x, salt) % 33) - 16) / 4;
}

#define CHECK_IN_KERNEL(name, inputs)                                                         \
    static bool name(uint64_t x);                                                             \
    WARPC_KERNEL static void name##_kernel(bool *holds)                                       \
    {                                                                                         \
        holds[warpc_global_id(0)] = name(sample(warpc_global_id(0)));                         \
    }                                                                                         \
    TEST(name)                                                                                \
    {                                                                                         \
        bool *holds = NEW(bool, inputs);                                                      \
        LAUNCH(name##_kernel, WARPC_CONFIG(.grid = {(inputs) / 100}, .block = {100}), holds); \
        const bool *got = FETCH(holds, inputs);                                               \
        CHECK_EACH(i, inputs, got[i], true);                                                  \
    }                                                                                         \
    static bool name(uint64_t x)

/* Each half of a pair must get what float arithmetic gives, rounded once. */
#define PAIR_ARITHMETIC(name, pair, type)                                                      \
    CHECK_IN_KERNEL(name, 500)                                                                 \
    {                                                                                          \
        const pair a = {(type)quarters(x, 1), (type)quarters(x, 2)};                           \
        const pair b = {(type)quarters(x, 3), (type)quarters(x, 4)},                           \
                   c = {(type)0.5F, (type) - 3.0F};                                            \
        const pair sum = a + b, product = a * b, fused = warpc_fma(a, b, c), quotient = a / c; \
        const pair least = warpc_fmin(a, b), most = warpc_fmax(a, b), size = warpc_fabs(-a);   \
        bool holds = true;                                                                     \
        for (unsigned i = 0; i < 2; i++) {                                                     \
            const float p = quarters(x, 1 + i), q = quarters(x, 3 + i), r = i ? -3 : 0.5F;     \
            holds &= sum[i] == (type)(p + q) && product[i] == (type)(p * q) &&                 \
                     fused[i] == (type)(p * q + r) && quotient[i] == (type)(p / r) &&          \
                     least[i] == (type)fminf(p, q) && most[i] == (type)fmaxf(p, q) &&          \
                     size[i] == (type)fabsf(p);                                                \
        }                                                                                      \
        return holds;                                                                          \
    }

PAIR_ARITHMETIC(pairs_of_halves, warpc_half2, _Float16)
PAIR_ARITHMETIC(pairs_of_bfloats, warpc_bfloat2, __bf16)

/* (1 + e)(1 - e) - 1 is -e^2 only if the product is not rounded. */
CHECK_IN_KERNEL(a_packed_fma_rounds_once, 100)
{
    const _Float16 e = (_Float16)((float)(1 + x % 7) * 0x1p-10F), up = 1 + e, down = 1 - e;
    const warpc_half2 got =
        warpc_fma(((warpc_half2){up, down}), ((warpc_half2){down, up}), ((warpc_half2){-1, -1}));
    return (float)got[0] == -(float)e * (float)e && got[1] == got[0];
}

CHECK_IN_KERNEL(dot_products_of_bytes, 500)
{
    const uint32_t a = (uint32_t)fold(x, 1) | (uint32_t)x, b = (uint32_t)fold(x, 2);
    int8_t signed_a[4], signed_b[4];
    memcpy(signed_a, &a, 4);
    memcpy(signed_b, &b, 4);
    uint32_t with_sign = (uint32_t)x, without = (uint32_t)x;
    for (int i = 0; i < 4; i++) {
        with_sign += (uint32_t)(signed_a[i] * signed_b[i]);
        without += (uint32_t)((uint8_t)signed_a[i] * (uint8_t)signed_b[i]);
    }
    return warpc_dot4(a, b, (int32_t)x) == (int32_t)with_sign &&
           warpc_dot4_unsigned(a, b, (uint32_t)x) == without;
}

CHECK_IN_KERNEL(byte_permutes, 500)
{
    const uint64_t both = fold(x, 1);
    const uint32_t low = (uint32_t)both, high = (uint32_t)(both >> 32),
                   selector = (uint32_t)fold(x, 2);
    uint32_t want = 0;
    for (unsigned i = 0; i < 4; i++)
        want |= (uint32_t)(both >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return warpc_byte_permute(low, high, selector) == want &&
           warpc_byte_permute(low, high, 0x0123) == __builtin_bswap32(low);
}

SAME_AS_HOST(the_host_has_the_byte_operations_too)
{
    const uint32_t a = (uint32_t)fold(x, 1), b = (uint32_t)fold(x, 2);
    return FOLD(warpc_dot4(a, b, (int32_t)x), warpc_dot4_unsigned(a, b, (uint32_t)x),
                warpc_byte_permute(a, b, (uint32_t)x));
}

/* Loads and stores with hints */

struct quad {
    _Alignas(16) float x;
    float y, z, w;
};
struct odd {
    char bytes[7];
};
struct big {
    double values[50];
};
typedef int pair_of_ints __attribute__((vector_size(8)));
typedef const char *text;

#define COPIES_WITH_HINTS(name, type)                                             \
    WARPC_KERNEL static void name##_kernel(const type *in, __typeof__(type) *out) \
    {                                                                             \
        const size_t i = warpc_global_id(0);                                      \
        warpc_store_streaming(&out[2 * i], warpc_load_read_only(&in[2 * i]));     \
        out[2 * i + 1] = warpc_load_streaming(in + 2 * i + 1);                    \
    }                                                                             \
    TEST(name)                                                                    \
    {                                                                             \
        static unsigned char bytes[140 * sizeof(type)];                           \
        for (size_t i = 0; i < sizeof bytes; i++)                                 \
            bytes[i] = (unsigned char)fold(1, i);                                 \
        void *out = on_device(sizeof bytes);                                      \
        LAUNCH(name##_kernel, WARPC_CONFIG(.grid = {2}, .block = {35}),           \
               to_device(bytes, sizeof bytes), out);                              \
        CHECK(memcmp(to_host(out, sizeof bytes), bytes, sizeof bytes) == 0);      \
    }

COPIES_WITH_HINTS(hints_on_bytes, signed char)
COPIES_WITH_HINTS(hints_on_shorts, short)
COPIES_WITH_HINTS(hints_on_floats, float)
COPIES_WITH_HINTS(hints_on_pairs_of_halves, warpc_half2)
COPIES_WITH_HINTS(hints_on_pointers, text)
COPIES_WITH_HINTS(hints_on_vectors, pair_of_ints)
COPIES_WITH_HINTS(hints_on_complex_numbers, double _Complex)
COPIES_WITH_HINTS(hints_on_int128, __int128)
COPIES_WITH_HINTS(hints_on_aligned_structs, struct quad)
COPIES_WITH_HINTS(hints_on_odd_structs, struct odd)
COPIES_WITH_HINTS(hints_on_big_structs, struct big)

NOINLINE static unsigned stream_through(unsigned *place, unsigned value)
{
    warpc_store_streaming(place, value);
    return warpc_load_streaming(place) + 1;
}

ON_DEVICE(streaming_works_on_shared_and_private_memory)
{
    WARPC_SHARED unsigned shared[MOST_THREADS];
    unsigned own = 0;
    shared[at.thread] = 0;
    const unsigned got = stream_through(at.thread % 2 ? &own : &shared[at.thread], at.thread);
    return FOLD(got, own, shared[at.thread]);
}
EXPECTED(streaming_works_on_shared_and_private_memory)
{
    return FOLD(at.thread + 1, at.thread % 2 * at.thread, at.thread % 2 ? 0 : at.thread);
}

/* Assembly */

static uint64_t shift_and_add(uint32_t sum, uint32_t x, float *twice)
{
    uint32_t shifted;
    if (warpc_target() == WARPC_TARGET_NVIDIA) {
        warpc_asm("{ .reg .u32 %%t; shl.b32 %%t, %1, %3; add.u32 %0, %0, %%t; mov.b32 %2, %%t; }",
                  WARPC_OUT("+r", sum), WARPC_IN("r", x), WARPC_OUT("=r", shifted),
                  WARPC_IN("n", 3));
        warpc_asm("add.f32 %0, %1, %1;", WARPC_OUT("=f", *twice), WARPC_IN("f", *twice));
    } else if (warpc_target() == WARPC_TARGET_AMD) {
        warpc_asm("v_lshlrev_b32 %2, %3, %1\n v_add3_u32 %0, %0, %2, 0", WARPC_OUT("+v", sum),
                  WARPC_IN("v", x), WARPC_OUT("=&v", shifted), WARPC_IN("n", 3));
        warpc_asm("v_add_f32 %0, %1, %1", WARPC_OUT("=v", *twice), WARPC_IN("v", *twice));
    } else {
        shifted = x << 3;
        sum += shifted;
        *twice *= 2;
    }
    return fold(sum, shifted);
}

SAME_AS_HOST(assembly_under_a_test_of_the_target)
{
    float number = (float)x;
    const uint64_t digest = shift_and_add((uint32_t)(x >> 7), (uint32_t)x, &number);
    return fold(digest, BITS(number));
}

/* In place of templates. tests/nvidia/templates.test shows that `window` stays in registers. */

__attribute__((always_inline)) static inline uint64_t mix_window(uint64_t x, const int length)
{
    uint64_t window[16], sum = 0;
#pragma unroll
    for (int i = 0; i < length; i++)
        window[i] = x = fold(x, (uint64_t)i);
#pragma unroll
    for (int i = 0; i < length; i++)
        sum += window[i] ^ window[length - 1 - i] >> 1;
    return sum;
}

SAME_AS_HOST(constant_arguments_specialise_a_helper)
{
    return fold(mix_window(x, 4), mix_window(x, 13));
}
