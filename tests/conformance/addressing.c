/* Addresses: indices that look consecutive but are not, private arrays, and pointers that may lead
 * to any kind of memory. */
#include "blocks.h"

enum { TABLE_SIZE = 1 << 16, THREADS = 320 };

/* INDEX(name, expression of `unsigned t` and `unsigned k`): each thread t loads from that index,
 * for several k that the compiler cannot see. */
#define INDEX(name, expression)                                                          \
    static long name##_index(unsigned t, unsigned k)                                     \
    {                                                                                    \
        return (long)(expression);                                                       \
    }                                                                                    \
    WARPC_KERNEL static void name(const int *middle, unsigned k, int *out)               \
    {                                                                                    \
        const unsigned t = warpc_block_id(0) * warpc_block_size(0) + warpc_thread_id(0); \
        out[t] = middle[name##_index(t, k)];                                             \
    }                                                                                    \
    TEST(name)                                                                           \
    {                                                                                    \
        check_index(name, name##_index);                                                 \
    }

static void check_index(void (*kernel)(const int *, unsigned, int *),
                        long (*index)(unsigned, unsigned))
{
    int *table = on_host(sizeof(int[2 * TABLE_SIZE])), *out = NEW(int, THREADS);
    for (int i = 0; i < 2 * TABLE_SIZE; i++)
        table[i] = i - TABLE_SIZE;
    table = to_device(table, sizeof(int[2 * TABLE_SIZE]));
    for (unsigned k = 0; k < 50; k += 7) {
        LAUNCH(kernel, WARPC_CONFIG(.grid = {THREADS / 64}, .block = {64}), table + TABLE_SIZE, k,
               out);
        const int *got = FETCH(out, THREADS);
        CHECK_EACH(t, THREADS, got[t], index(t, k));
    }
}

INDEX(backwards, (int)k - (int)t)
INDEX(strided, 3 * t + k)
INDEX(strided_by_an_argument, (k * t))
INDEX(wrapping_as_a_byte, (uint8_t)(t + k))
INDEX(wrapping_as_a_signed_byte, (int8_t)(t + k))
INDEX(wrapping_as_a_short, (int16_t)(t + k + 32700))
INDEX(wrapping_as_unsigned, (long)(t - k) - (t < k ? 0xffff8000L : 0))
INDEX(wrapping_as_int, (long)(int)(t + k + 0x7fffff80U) % 30000)
INDEX(masked, (t + k) & 63)
INDEX(modulo_an_argument, t % (k + 1))
INDEX(rows_and_columns, t / (k + 1) * 100 + t % (k + 1))
INDEX(clamped, t < k ? k : (t > 200 ? 200 : t))
INDEX(swapped_in_pairs, t ^ k)

/* Private arrays */

SAME_AS_HOST(sorting_a_private_array)
{
    uint16_t keys[24];
    const unsigned count = x % 24 + 1;
    for (unsigned i = 0; i < count; i++) {
        const uint16_t key = (uint16_t)fold(x, i);
        unsigned j = i;
        for (; j && keys[j - 1] > key; j--)
            keys[j] = keys[j - 1];
        keys[j] = key;
    }
    return FOLD(keys[0], keys[count / 2], keys[count - 1]);
}

SAME_AS_HOST(a_private_array_read_at_other_widths)
{
    uint32_t words[8];
    for (unsigned i = 0; i < 8; i++)
        words[i] = (uint32_t)fold(x, i);
    ((unsigned char *)words)[x % 32] = 0;
    uint64_t straddling;
    memcpy(&straddling, (char *)words + x % 25, sizeof straddling);
    return FOLD(straddling, words[x % 32 / 4]);
}

SAME_AS_HOST(pointers_to_locals_in_a_private_array)
{
    uint64_t a = 1, b = 2, c[2] = {3, 4}, *pointers[] = {&a, &b, c, c + 1};
    for (unsigned i = 0; i < 4; i++)
        *pointers[x >> 2 * i & 3] *= x + i;
    return FOLD(a, b, c[0], c[1], pointers[x % 4] == &b);
}

SAME_AS_HOST(a_pointer_survives_being_an_integer)
{
    uint32_t words[12] = {0};
    uint32_t *aligned = (uint32_t *)(((uintptr_t)words + 15) & ~(uintptr_t)15);
    aligned[x % 8] = (uint32_t)x;
    return words[aligned - words + (long)(x % 8)];
}

SAME_AS_HOST(a_pointer_is_rounded_up_in_place)
{
    _Alignas(16) uint32_t words[12] = {0};
    *__builtin_align_up(&words[x % 8], 16) = (uint32_t)x;
    return words[x % 3 * 4];
}

ON_DEVICE(sixteen_kib_for_each_thread)
{
    uint32_t big[4096];
    for (unsigned i = 0; i < 4096; i++)
        big[i] = i * at.thread + at.block;
    warpc_barrier();
    return big[token(at.block, at.thread) % 4096];
}
EXPECTED(sixteen_kib_for_each_thread)
{
    return token(at.block, at.thread) % 4096 * at.thread + at.block;
}

/* Pointers to any memory */

NOINLINE static void add_to(uint64_t *target, uint64_t amount)
{
    *target += amount;
}

WARPC_KERNEL static void a_pointer_to_any_memory_kernel(uint64_t *out)
{
    WARPC_SHARED uint64_t shared[MOST_THREADS];
    const struct place at = here();
    uint64_t own = 1, *global = &out[slot_of(at)], *dynamic = warpc_dynamic_shared();
    shared[at.thread] = 2;
    dynamic[at.thread] = 3;
    *global = 4;
    uint64_t *const targets[] = {&own, &shared[at.thread], &dynamic[at.thread], global};
    add_to(targets[token(at.block, at.thread) % 4], 10);
    *(at.thread % 2 ? &own : &shared[at.thread]) += 100;
    *global = FOLD(own, shared[at.thread], dynamic[at.thread], *global);
}
EXPECTED(a_pointer_to_any_memory)
{
    uint64_t values[] = {1, 2, 3, 4};
    values[token(at.block, at.thread) % 4] += 10;
    values[at.thread % 2 ? 0 : 1] += 100;
    return fold_all(values, 4);
}

/* On a GPU, the first shared or private object has the address 0 within its own memory. */
NOINLINE static bool is_null(const void *pointer)
{
    const void *volatile opaque = pointer;
    return !opaque;
}

ON_DEVICE(no_object_is_at_null)
{
    WARPC_SHARED char shared;
    const char own = 0;
    return FOLD(is_null(&shared), is_null(&own), is_null(at.thread % 2 ? &shared : NULL));
}
EXPECTED(no_object_is_at_null)
{
    return FOLD(false, false, at.thread % 2 == 0);
}

WARPC_KERNEL static void write_then_read(int *a, float *other, int *b)
{
    const unsigned t = warpc_thread_id(0);
    a[t] = 1;
    b[t] = 2;
    other[t] = (float)a[t];
}

TEST(parameters_may_alias)
{
    int *both = NEW(int, 40);
    float *out = NEW(float, 40);
    LAUNCH(write_then_read, WARPC_CONFIG(.grid = {1}, .block = {40}), both, out, both);
    const float *got = FETCH(out, 40);
    CHECK_EACH(i, 40, got[i], 2);
}

WARPC_KERNEL static void mark_some_bytes(uint8_t *bytes, unsigned count)
{
    const size_t i = warpc_global_id(0);
    if (i < count && i % 3)
        bytes[i] = 1;
}

TEST(a_store_touches_no_neighbour)
{
    uint8_t *bytes = NEW(uint8_t, 200);
    MUST(warpc_fill(bytes, 9, 200));
    LAUNCH(mark_some_bytes, warpc_cover(77), bytes + 1, 77);
    const uint8_t *got = FETCH(bytes, 200);
    CHECK_EACH(i, 200, got[i], i >= 1 && i <= 77 && (i - 1) % 3 ? 1 : 9);
}

WARPC_KERNEL static void look_round(const int *middle, int *out)
{
    const unsigned t = warpc_thread_id(0);
    out[t] = middle[(int8_t)(t * 8 + 107)] + 1000 * middle[(uint8_t)((t & 127) + 200) - 128];
}

TEST(a_narrow_index_wraps_before_it_is_used)
{
    int table[256], *out = NEW(int, 100);
    for (int i = 0; i < 256; i++)
        table[i] = i - 128;
    LAUNCH(look_round, WARPC_CONFIG(.grid = {1}, .block = {100}),
           (const int *)to_device(table, sizeof table) + 128, out);
    const int *got = FETCH(out, 100);
    CHECK_EACH(t, 100, got[t], (int8_t)(t * 8 + 107) + 1000 * ((uint8_t)(t + 200) - 128));
}
