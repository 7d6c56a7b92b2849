/* Vector types, gcc's and clang's. */
#include "check.h"

typedef int8_t char16 __attribute__((vector_size(16)));
typedef uint16_t ushort4 __attribute__((vector_size(8)));
typedef int32_t int4 __attribute__((vector_size(16)));
typedef uint32_t uint4 __attribute__((vector_size(16)));
typedef uint64_t ulong2 __attribute__((vector_size(16)));
typedef _Float16 half2 __attribute__((vector_size(4)));
typedef double double8 __attribute__((vector_size(64)));
typedef float float3 __attribute__((ext_vector_type(3)));
typedef float float4 __attribute__((ext_vector_type(4)));

static uint4 spread(uint64_t x)
{
    return (uint4)(ulong2){x, fold(x, 1)};
}

static uint64_t digest(uint4 v)
{
    return fold(((ulong2)v)[0], ((ulong2)v)[1]);
}

SAME_AS_HOST(element_by_element)
{
    const uint4 a = spread(x), b = spread(~x);
    return FOLD(digest(a * b + 3), digest(a / (b | 1)), digest(a >> (b & 31)),
                digest((uint4)((int4)a >> 3)), digest((uint4)(a < b)),
                digest((uint4)((char16)a > (char16)b)));
}

SAME_AS_HOST(elements_chosen_at_run_time)
{
    uint4 v = spread(x);
    char16 bytes = (char16)v;
    v[x % 4] = v[x / 4 % 4] + 1;
    bytes[x % 16] = 0;
    return FOLD(digest(v), digest((uint4)bytes), bytes[x / 3 % 16]);
}

SAME_AS_HOST(shuffles_conversions_and_reductions)
{
    const uint4 a = spread(x), b = spread(x + 1);
    const float4 f = __builtin_convertvector(a >> 10, float4);
    return FOLD(digest(__builtin_shufflevector(a, b, 7, 0, 2, 5)), digest((uint4)f.wzxx),
                BITS(__builtin_convertvector(a, ushort4)), __builtin_reduce_add(a),
                __builtin_reduce_max((int4)b), digest(__builtin_elementwise_min(a, b)));
}

NOINLINE static float3 cross(float3 a, float3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

SAME_AS_HOST(three_elements)
{
    float3 all[3] = {{1, 2, 3}, {(float)(x % 100), 5, -6}, 7};
    all[x % 3].xz = cross(all[x / 3 % 3], all[1]).zy;
    return FOLD((int)all[0].x, (int)all[1].z, (int)all[2].x, (int)all[2].y);
}

SAME_AS_HOST(pairs_of_halves)
{
    const half2 a = {(_Float16)(x % 2000), (_Float16)0.1}, b = {(_Float16)0.3, (_Float16)(x % 77)};
    const half2 product = a * b, sum = a + b;
    return FOLD(BITS(product), BITS(sum));
}

SAME_AS_HOST(wider_than_any_register)
{
    double8 v = {1, 2, 3, 4, 5, 6, 7, 8};
    for (unsigned i = 0; i < x % 6; i++)
        v = v * 2 + __builtin_shufflevector(v, v, 1, 2, 3, 4, 5, 6, 7, 0);
    return (uint64_t)v[x % 8];
}

WARPC_KERNEL static void reverse_vectors(const float4 *in, float4 *out)
{
    WARPC_SHARED float4 staged[50];
    const unsigned t = warpc_thread_id(0);
    staged[t] = in[t];
    warpc_barrier();
    if (t % 5)
        out[t] = staged[49 - t].wzyx;
}

TEST(vectors_in_global_and_shared_memory)
{
    float in[200];
    for (int i = 0; i < 200; i++)
        in[i] = (float)i;
    float *out = NEW(float, 200);
    LAUNCH(reverse_vectors, WARPC_CONFIG(.grid = {1}, .block = {50}), to_device(in, sizeof in),
           (float4 *)out);
    const float *got = FETCH(out, 200);
    CHECK_EACH(i, 200, got[i], i / 4 % 5 ? 199 - i : 0);
}

/* The CPU compiles a function that it cannot inline for its oldest instruction set. */
#pragma clang diagnostic ignored "-Wpsabi"
typedef float wide_floats __attribute__((vector_size(32)));

static wide_floats grow(unsigned depth, float step)
{
    if (!depth)
        return (wide_floats){1, 2, 3, 4, 5, 6, 7, step};
    return grow(depth - 1, step) + grow(depth / 2, step + 1);
}

NOINLINE static wide_floats count_down(unsigned depth, float step)
{
    return (wide_floats){8, 7, 6, 5, 4, 3, step, (float)depth};
}

SAME_AS_HOST(wide_results_of_calls)
{
    const wide_floats v = (x % 3 ? grow : count_down)(x % 4, (float)(x % 9)) + grow(x % 3, 1);
    return FOLD(BITS(v[0]), BITS(v[3]), BITS(v[4]), BITS(v[6]), BITS(v[7]));
}

typedef bool bits20 __attribute__((ext_vector_type(20)));
WARPC_DEVICE static const struct {
    char before;
    bits20 bits;
    char after;
} packed_bits = {1, {1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, 2};

SAME_AS_HOST(a_variable_of_bits)
{
    return FOLD(packed_bits.before, packed_bits.bits[x % 20], packed_bits.after);
}
