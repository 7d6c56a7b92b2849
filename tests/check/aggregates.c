// Structs, vectors and bit-fields, which clang moves in other pieces than the source names.
// RUN: %{scenes} -Wno-unused-but-set-variable
#include "Inputs/scenes.h"

#include <complex.h>
#include <stdbool.h>

typedef float float3 __attribute__((ext_vector_type(3)));
typedef float float4 __attribute__((ext_vector_type(4)));
typedef int int4 __attribute__((vector_size(16)));

struct padded {
    char tag;
    double value;
};

struct point {
    _Alignas(16) float x;
    float y, z;
};

struct flags {
    unsigned failed : 1, code : 7;
};

/* All threads store the same value */

__attribute__((noinline)) static struct padded make_padded(int depth)
{
    volatile char litter[64];
    for (int i = 0; i < 64; i++)
        litter[i] = (char)depth;
    struct padded made;
    made.tag = 1;
    made.value = 2;
    return depth ? make_padded(depth - 1) : made;
}

KERNEL_SCENE(same_aggregates, 2, 40)
{
    WARPC_SHARED struct padded literal, made, copied, sources[40];
    WARPC_SHARED float4 four;
    WARPC_SHARED float3 three;
    WARPC_SHARED __int128 wide;
    WARPC_SHARED double complex number;
    WARPC_SHARED struct {
        int words[100];
    } large;
    literal = (struct padded){3, 4};
    made = make_padded(t % 3);
    sources[t].tag = 5;
    sources[t].value = 6;
    copied = sources[t];
    four = (float4){1, 2, 3, 4};
    three = (float3){(float)ints[t + 20], 2, 3} * 2;
    wide = (__int128)7 << 70;
    number = 1 + (2 * I);
    large = (__typeof__(large)){{[99] = 1}}; /* NOLINT(readability-redundant-parentheses) */
    memset(ints, 9, 13);
    memcpy(ints + 4, "some text", 5 + (size_t)ints[99]);
}

KERNEL_SCENE(structs_that_differ, 1, 2)
{
    WARPC_SHARED struct padded cell;
    // structs_that_differ: aggregates.c:[[@LINE+1]]: error: data race in shared memory
    cell = (struct padded){1, t};
}

KERNEL_SCENE(vectors_that_differ, 1, 2)
{
    // vectors_that_differ: aggregates.c:[[@LINE+1]]: error: data race
    *(int4 *)ints = (int4){1, 2, 3, t};
}

KERNEL_SCENE(fills_that_differ, 1, 2)
{
    // fills_that_differ: aggregates.c:[[@LINE+1]]: error: data race
    memset(ints, t, 13);
}

KERNEL_SCENE(same_bit_field, 2, 40)
{
    ((struct flags *)ints)->failed = 1;
}

/* The second store changes nothing here, but on a GPU it could undo the first. */
KERNEL_SCENE(neighbouring_bit_fields, 1, 2)
{
    struct flags *flags = (struct flags *)ints;
    // neighbouring_bit_fields: aggregates.c:[[@LINE+4]]: error: data race
    if (t == 0)
        flags->failed = 1;
    else
        flags->code = 0;
}

/* The same, on one line that looks like a bit-field's assignment. */
KERNEL_SCENE(bits_beside_a_mask, 1, 2)
{
    // bits_beside_a_mask: aggregates.c:[[@LINE+1]]: error: data race
    ints[0] = (ints[0] & ~0xf00) | (t == 0) << t;
}

KERNEL_SCENE(same_computed_bit_fields, 2, 40)
{
    struct {
        bool low : 1, is_set : 1;
        int : 0, wide : 20, top : 12;
    } *fields = (void *)ints;
    fields->is_set = ints[9] == 0;
    fields->top = ints[9] - 3;
}

/* Elements of vectors */

KERNEL_SCENE(vector_filled_by_elements, 1, 4)
{
    WARPC_SHARED float4 fours[4];
    WARPC_SHARED float3 threes[4];
    fours[t].x = 1;
    fours[t].zw = (float4){3, 4, 5, 6}.xy;
    fours[t].y = fours[t].x + 1;
    threes[t].y = 2;
    threes[t].y += 1;
    const float3 partial = threes[t];
    if (fours[t].y + fours[t].w + fours[t].wx.y + partial.y != 10)
        __builtin_trap();
}

KERNEL_SCENE(each_thread_has_an_element, 1, 4)
{
    int4 *vector = (int4 *)ints;
    float4 *four = (float4 *)ints + 1;
    float3 *three = (float3 *)ints + 2;
    (*vector)[t] = t;
    ints[20 + t] = (*vector)[t]++;
    if (t == 0)
        four->xz = four->zx + three->x;
    if (t == 1)
        three->y = four->y = four->w + three->z;
}

KERNEL_SCENE(element_of_another_thread, 1, 4)
{
    int4 *vector = (int4 *)ints;
    // element_of_another_thread: error: data race
    (*vector)[t] = (*vector)[t ^ 1] + 1;
}

KERNEL_SCENE(unwritten_element, 1, 1)
{
    WARPC_SHARED float4 four;
    four.x = 1;
    // unwritten_element: aggregates.c:[[@LINE+2]]: error: uninitialised read in shared memory
    // unwritten_element: reads 4 bytes at offset 8 of 'four'
    *ints = (int)four.z;
}

/* Padding and unset members */

static void copy_bytes(char *to, const char *from, size_t count)
{
    while (count--)
        *to++ = *from++;
}

KERNEL_SCENE(padding_copied_by_words, 1, 16)
{
    WARPC_SHARED struct padded first[4], second[4], third[4];
    WARPC_SHARED struct point points[4];
    if (t < 4) {
        first[t].tag = 1;
        first[t].value = t;
        points[t].x = points[t].y = points[t].z = 1;
    }
    warpc_barrier();
    ((int *)second)[t] = ((int *)first)[t];
    ints[t] = warpc_shuffle_xor(((int *)points)[t], 1);
    int word;
    memcpy(&word, (char *)points + (4 * t), sizeof word);
    warpc_barrier();
    if (t >= 4)
        return;
    copy_bytes((char *)&third[t], (char *)&second[t], sizeof *third);
    int staged[4];
    for (int i = 0; i < 4; i++)
        staged[i] = ((int *)&third[t])[i];
    for (int i = 0; i < 4; i++)
        ints[16 + (4 * t) + i] = staged[i];
    ints[50 + t] = third[t].tag + (int)third[t].value;
}

KERNEL_SCENE(padding_copied_by_single_words, 1, 1)
{
    WARPC_SHARED struct padded cell;
    const int *words = (int *)&cell;
    cell.tag = 1;
    cell.value = 2;
    ints[0] = words[0];
    ints[1] = words[1];
    for (int i = 0; i < 4; i++)
        ints[2 + i] = ((const volatile int *)words)[i];
}

struct wide_pair {
    double key;
    int first, second;
};

KERNEL_SCENE(unset_member_copied_by_words, 1, 2)
{
    WARPC_SHARED struct wide_pair from[2], to[2];
    from[t].key = 1;
    from[t].first = 2;
    for (int i = 0; i < 4; i++)
        ((int *)&to[t])[i] = ((int *)&from[t])[i];
    // unset_member_copied_by_words: aggregates.c:[[@LINE+1]]: error: uninitialised read
    ints[t] = to[t].second;
}

KERNEL_SCENE(last_element_is_no_padding, 1, 4)
{
    WARPC_SHARED int cells[4];
    if (t == 0)
        cells[0] = cells[1] = cells[2] = 1;
    warpc_barrier();
    // last_element_is_no_padding: aggregates.c:[[@LINE+1]]: error: uninitialised read
    ints[t] = cells[t];
}

__attribute__((noinline)) static double value_of(struct padded padded)
{
    return padded.tag ? padded.value : 0;
}

KERNEL_SCENE(struct_passed_in_two_halves, 1, 4)
{
    WARPC_SHARED struct padded cells[4], lone;
    cells[t].tag = (char)(t % 2);
    lone.tag = 0;
    if (t % 2)
        cells[t].value = t;
    warpc_barrier();
    ints[t] = (int)(value_of(cells[t]) + value_of(lone));
}

KERNEL_SCENE(unwritten_struct_passed, 1, 4)
{
    WARPC_SHARED struct padded cells[4];
    // unwritten_struct_passed: aggregates.c:[[@LINE+1]]: error: uninitialised read
    ints[t] = (int)value_of(cells[t]);
}
