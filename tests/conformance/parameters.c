/* Parameters by value. The host's calling convention splits some across registers, coerces some to
 * other types and passes the rest in memory; a kernel must see what the caller wrote. */
#include "check.h"

#include <complex.h>

/* Distinct bytes that make a finite number of any floating type. */
static void fill_with_pattern(void *object, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)object)[i] = (unsigned char)(0x11 + (i * 7 + i / 89) % 89);
}

/* BY_VALUE(type) { digest of v } passes a `type` to a kernel between two small parameters, and on
 * to a function that the host calls too. */
#define BY_VALUE(type)                                                                    \
    NOINLINE static uint64_t digest_##type(type v);                                       \
    WARPC_KERNEL static void take_##type(char before, type v, short after, uint64_t *out) \
    {                                                                                     \
        out[warpc_thread_id(0)] = FOLD(before, digest_##type(v), after);                  \
    }                                                                                     \
    TEST(type)                                                                            \
    {                                                                                     \
        type v;                                                                           \
        fill_with_pattern(&v, sizeof v);                                                  \
        uint64_t *out = NEW(uint64_t, 2);                                                 \
        LAUNCH(take_##type, WARPC_CONFIG(.grid = {1}, .block = {2}), 'a', v, -2, out);    \
        CHECK_EACH(i, 2, FETCH(out, 2)[i], FOLD('a', digest_##type(v), -2));              \
    }                                                                                     \
    static uint64_t digest_##type(type v)

static uint64_t digest_bytes(const void *object, size_t bytes)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < bytes; i++)
        digest = fold(digest, ((const unsigned char *)object)[i]);
    return digest;
}

/* For a type that has no padding. */
#define BY_BYTES(type)                     \
    BY_VALUE(type)                         \
    {                                      \
        return digest_bytes(&v, sizeof v); \
    }                                      \
    _Static_assert(sizeof(type), "")

/* In registers */

typedef struct {
    char c[3];
} three_chars;
BY_BYTES(three_chars);
typedef struct {
    char c[11];
} eleven_chars;
BY_BYTES(eleven_chars);
typedef struct {
    float x, y;
} two_floats;
BY_BYTES(two_floats);
typedef struct {
    float x, y, z;
} three_floats;
BY_BYTES(three_floats);
typedef struct {
    _Float16 h[3];
} three_halves;
BY_BYTES(three_halves);
typedef union {
    float f[3];
    int i;
    char c[12];
} mixed_union;
BY_BYTES(mixed_union);
typedef float complex complex_float;
BY_BYTES(complex_float);
typedef double complex complex_double;
BY_BYTES(complex_double);
typedef __int128 int128;
BY_BYTES(int128);
typedef _Float16 half;
BY_BYTES(half);
typedef __bf16 bfloat;
BY_BYTES(bfloat);
typedef char char2 __attribute__((vector_size(2)));
BY_BYTES(char2);
typedef short short4 __attribute__((vector_size(8)));
BY_BYTES(short4);
typedef float float4 __attribute__((vector_size(16)));
BY_BYTES(float4);

typedef float float3 __attribute__((ext_vector_type(3)));
BY_VALUE(float3)
{
    return FOLD(BITS(v.x), BITS(v.y), BITS(v.z));
}

typedef struct {
    char c;
    double d;
} char_and_double;
BY_VALUE(char_and_double)
{
    return FOLD(v.c, BITS(v.d));
}

typedef struct {
    double d;
    float f;
    short s;
} double_and_mixed;
BY_VALUE(double_and_mixed)
{
    return FOLD(BITS(v.d), BITS(v.f), v.s);
}

typedef struct {
    int a : 3;
    unsigned b : 17;
    long c : 40;
    unsigned : 0;
    unsigned d : 1;
} bit_fields;
BY_VALUE(bit_fields)
{
    return FOLD(v.a, v.b, v.c, v.d);
}

/* Only its second eight bytes travel. */
typedef struct {
    long : 64;
    double d;
} leading_gap;
BY_VALUE(leading_gap)
{
    return BITS(v.d);
}

/* Only its first eight bytes travel. */
typedef struct {
    _Alignas(16) int i;
} trailing_gap;
BY_VALUE(trailing_gap)
{
    return v.i;
}

typedef struct {
} empty;
BY_VALUE(empty)
{
    return sizeof v;
}

/* In memory */

typedef struct {
    double x, y, z;
} three_doubles;
BY_BYTES(three_doubles);
typedef struct __attribute__((packed)) {
    char c;
    double d;
    short s;
    int i;
} packed;
BY_BYTES(packed);
typedef struct {
    double v __attribute__((vector_size(32)));
    char c[32];
} wide_vector;
BY_BYTES(wide_vector);
/* Kernels do no arithmetic on long double, but may carry one about. */
typedef struct {
    long double unused;
    long used;
} with_long_double;
BY_VALUE(with_long_double)
{
    return v.used;
}

typedef struct {
    char c;
    __int128 wide;
    char d;
} with_int128;
BY_VALUE(with_int128)
{
    return FOLD(v.c, (uint64_t)v.wide, (uint64_t)(v.wide >> 64), v.d);
}

typedef struct {
    _Alignas(32) char c[32];
} aligned_32;
BY_BYTES(aligned_32);
typedef struct {
    _Alignas(64) int i[16];
} aligned_64;
BY_BYTES(aligned_64);
typedef struct {
    char c;
    _Alignas(128) double d;
} aligned_128;
BY_VALUE(aligned_128)
{
    const void *volatile address = &v;
    return FOLD(v.c, BITS(v.d), (uintptr_t)address % 128);
}

typedef struct {
    unsigned words[1024];
} four_kib;
BY_BYTES(four_kib);
typedef struct {
    unsigned words[5000];
} twenty_kb;
BY_BYTES(twenty_kb);

/* Scalars */

enum colour { RED = -1, GREEN = 70000 };
enum __attribute__((packed)) small { SMALL = 200 };

WARPC_KERNEL static void take_scalars(bool yes, signed char c, unsigned char uc, short s,
                                      unsigned short us, enum colour colour, enum small small,
                                      bool no, float f, double d, int64_t *out)
{
    const int64_t all[] = {yes, c, uc, s, us, colour, small, no, (int64_t)f, (int64_t)d};
    memcpy(out, all, sizeof all);
}

TEST(arguments_are_converted_as_in_a_call)
{
    int64_t *out = NEW(int64_t, 10);
    int big = 0x1ff80;
    LAUNCH(take_scalars, WARPC_CONFIG(.grid = {1}, .block = {1}), big, big, big, big, big, RED,
           SMALL, 0.0, big, -3, out);
    const int64_t want[] = {1, -128, 128, -128, 0xff80, -1, 200, 0, big, -3}, *got = FETCH(out, 10);
    CHECK_EACH(i, 10, got[i], want[i]);
}

/* With one register of its class left, a struct that needs two goes to memory, and a later scalar
 * takes the register. */

typedef struct {
    long a, b;
} two_longs;
typedef struct {
    double a, b;
} two_doubles;

#define CROWD                                                                                     \
    long a, long b, long c, long d, long e, two_longs longs, __int128 wide, char f, double g,     \
        double h, double i, double j, double k, double l, double m, two_doubles doubles, float n, \
        three_floats floats, char_and_double mixed, empty nothing, three_chars chars, bool o,     \
        _Float16 p, double complex q

NOINLINE static uint64_t digest_crowd(CROWD)
{
    return FOLD(a, b, c, d, e, longs.a, longs.b, (uint64_t)wide, (uint64_t)(wide >> 64), f, BITS(g),
                BITS(h), BITS(i), BITS(j), BITS(k), BITS(l), BITS(m), BITS(doubles.a),
                BITS(doubles.b), BITS(n), BITS(floats.x), BITS(floats.z), mixed.c, BITS(mixed.d),
                sizeof nothing, chars.c[2], o, BITS(p), BITS(creal(q)), BITS(cimag(q)));
}

WARPC_KERNEL static void take_crowd(CROWD, uint64_t *out)
{
    *out = digest_crowd(a, b, c, d, e, longs, wide, f, g, h, i, j, k, l, m, doubles, n, floats,
                        mixed, nothing, chars, o, p, q);
}

TEST(more_arguments_than_registers)
{
#define ARGUMENTS                                                                                \
    1, 2, 3, 4, 5, ((two_longs){6, 7}), ((__int128)8 << 64) + 9, 10, 11, 12, 13, 14, 15, 16, 17, \
        ((two_doubles){18, 19}), 20, ((three_floats){21, 22, 23}), ((char_and_double){24, 25}),  \
        (empty){}, ((three_chars){{26, 27, 28}}), true, 29, 30 + 31 * I
    uint64_t *out = NEW(uint64_t, 1);
    LAUNCH(take_crowd, WARPC_CONFIG(.grid = {1}, .block = {1}), ARGUMENTS, out);
    CHECK_EQUAL(*FETCH(out, 1), digest_crowd(ARGUMENTS));
}

/* What a kernel may do with its parameters */

struct view {
    unsigned table[40];
    unsigned *out;
};

WARPC_KERNEL static void change_own_copy(struct view view, unsigned step)
{
    const unsigned t = warpc_global_id(0);
    step += t;
    view.table[t % 40] += step;
    warpc_barrier();
    view.out[t] = view.table[t % 40] + view.table[(t + 1) % 40];
}

TEST(each_thread_has_its_own_copy)
{
    struct view view = {.out = NEW(unsigned, 200)};
    for (unsigned i = 0; i < 40; i++)
        view.table[i] = 1000 * i;
    LAUNCH(change_own_copy, WARPC_CONFIG(.grid = {2}, .block = {100}), view, 7);
    const unsigned *got = FETCH(view.out, 200);
    CHECK_EACH(t, 200, got[t], view.table[t % 40] + 7 + t + view.table[(t + 1) % 40]);
}

WARPC_KERNEL static void look_up(const struct view view, unsigned slot)
{
    view.out[slot * 40 + warpc_thread_id(0)] = view.table[39 - warpc_thread_id(0)];
}

TEST(arguments_are_copied_at_the_launch)
{
    struct view view = {.out = NEW(unsigned, 50 * 40)};
    for (unsigned slot = 0; slot < 50; slot++) {
        for (unsigned i = 0; i < 40; i++)
            view.table[39 - i] = slot * 40 + i;
        LAUNCH(look_up, WARPC_CONFIG(.grid = {1}, .block = {40}), view, slot);
    }
    const unsigned *got = FETCH(view.out, 50 * 40);
    CHECK_EACH(i, 50 * 40, got[i], i);
}

WARPC_KERNEL static void take_arrays(int n, const int in[static 4], int out[restrict][2])
{
    out[1][1] = in[n];
}

TEST(array_parameters_are_pointers)
{
    int *out = NEW(int, 4);
    LAUNCH(take_arrays, WARPC_CONFIG(.grid = {1}, .block = {1}), 2,
           to_device((int[]){5, 6, 7, 8}, sizeof(int[4])), (int (*)[2])out);
    CHECK_EQUAL(FETCH(out, 4)[3], 7);
}
