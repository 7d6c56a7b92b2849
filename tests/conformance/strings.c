/* <string.h>, with lengths and alignments that differ from thread to thread. */
#include "blocks.h"

enum { SIZE = 80 };

static void fill(unsigned char *bytes, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)(seed + i * 37);
}

static uint64_t digest(const unsigned char *bytes, size_t count)
{
    uint64_t result = 0;
    for (size_t i = 0; i < count; i++)
        result = fold(result, bytes[i]);
    return result;
}

static int sign(int n)
{
    return (n > 0) - (n < 0);
}

SAME_AS_HOST(copying_and_setting)
{
    unsigned char from[SIZE], to[SIZE];
    fill(from, SIZE, x);
    memset(to, (int)x, SIZE);
    const unsigned char *result = memcpy(to + x % 9, from + x % 11, x % 67);
    memset(to + x % 13, (int)~x, x % 7);
    return FOLD(digest(to, SIZE), result - to);
}

SAME_AS_HOST(moving_in_both_directions)
{
    unsigned char bytes[SIZE];
    fill(bytes, SIZE, x);
    memmove(bytes + x % 9, bytes + x % 11, x % 67);
    memmove(bytes + x % 3, bytes + 1, 40);
    return digest(bytes, SIZE);
}

SAME_AS_HOST(comparing_bytes_as_unsigned)
{
    unsigned char a[SIZE], b[SIZE];
    fill(a, SIZE, x);
    fill(b, SIZE, x);
    b[x % SIZE] ^= 0x80;
    return FOLD(sign(memcmp(a, b, x % 71)), memcmp(a, b, 16) == 0, sign(memcmp(a, b, 4)),
                memcmp(a, b, x % 53) != 0);
}

SAME_AS_HOST(measuring_strings)
{
    char text[24] = "a string of some length";
    text[x % 24] = 0;
    return FOLD(strlen(text), strlen(&"a literal"[x % 10]));
}

/* An optimiser likes to turn these loops into calls of the library. */
SAME_AS_HOST(loops_that_look_like_library_calls)
{
    unsigned char a[SIZE], b[SIZE];
    fill(a, SIZE, x);
    for (size_t i = 0; i < SIZE; i++)
        b[i] = 0;
    for (size_t i = 0; i < x % SIZE; i++)
        b[i] = a[i];
    for (size_t i = 0; i < x % 50; i++)
        a[i] = a[i + 1];
    size_t length = 0;
    while (b[length])
        length++;
    return FOLD(digest(a, SIZE), digest(b, SIZE), length);
}

SAME_AS_HOST(copying_a_large_struct)
{
    struct {
        unsigned char bytes[1001];
    } pair[2] = {{{0}}};
    fill(pair[x % 2].bytes, 1001, x);
    pair[x / 2 % 2] = pair[x / 4 % 2];
    return digest(pair[0].bytes + 900, 101);
}

WARPC_KERNEL static void between_kinds_of_memory_kernel(uint64_t *out)
{
    WARPC_SHARED unsigned char shared[MOST_THREADS][9];
    const struct place at = here();
    unsigned char own[8];
    memcpy(own, "constant", sizeof own);
    memset(shared[at.thread], (int)at.thread, 9);
    memcpy(shared[at.thread] + 1, own, at.thread % 9);
    warpc_barrier();
    memmove(&out[slot_of(at)], shared[at.threads - 1 - at.thread] + 1, 8);
}
EXPECTED(between_kinds_of_memory)
{
    const unsigned writer = at.threads - 1 - at.thread;
    uint64_t word;
    memset(&word, (int)writer, sizeof word);
    memcpy(&word, "constant", writer % 9);
    return word;
}
