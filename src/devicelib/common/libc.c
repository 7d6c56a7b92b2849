/* What kernels may use of the C library, besides <math.h> and printf. */
#include "devicelib/common/library.h"
#include "devicelib/common/vocabulary.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the C library's own names. */

WC_DEFINE(void, __assert_fail, const char *message, const char *file, unsigned line,
          const char *function)
{
    wc_assert_fail(message, file, line, function);
}

/* The _chk forms are _FORTIFY_SOURCE's. */
#define DEFINE_BYTE_OPERATION(name, source_type)                                                 \
    WC_DEFINE(void *, name, void *to, source_type from, size_t bytes)                            \
    {                                                                                            \
        return __builtin_##name(to, from, bytes);                                                \
    }                                                                                            \
    WC_DEFINE(void *, __##name##_chk, void *to, source_type from, size_t bytes, size_t capacity) \
    {                                                                                            \
        if (bytes > capacity)                                                                    \
            wc_assert_fail("the bytes fit the buffer", "string.h", 0, #name);                    \
        return __builtin_##name(to, from, bytes);                                                \
    }
DEFINE_BYTE_OPERATION(memcpy, const void *)
DEFINE_BYTE_OPERATION(memmove, const void *)
DEFINE_BYTE_OPERATION(memset, int)

/* NOLINTEND(bugprone-reserved-identifier) */

WC_DEFINE(void *, malloc, size_t bytes)
{
    return wc_malloc(bytes);
}

WC_DEFINE(void *, calloc, size_t count, size_t size_bytes)
{
    size_t bytes;
    void *memory = __builtin_mul_overflow(count, size_bytes, &bytes) ? NULL : wc_malloc(bytes);
    return memory ? __builtin_memset(memory, 0, bytes) : NULL;
}

WC_DEFINE(void, free, void *memory)
{
    if (memory)
        wc_free(memory);
}

WC_DEFINE(int, memcmp, const unsigned char *a, const unsigned char *b, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

WC_DEFINE(const void *, memchr, const unsigned char *bytes, int wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (bytes[i] == (unsigned char)wanted)
            return bytes + i;
    return NULL;
}

WC_DEFINE(size_t, strlen, const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

WC_DEFINE(int, strncmp, const unsigned char *a, const unsigned char *b, size_t limit)
{
    for (size_t i = 0; i < limit; i++)
        if (a[i] != b[i] || !a[i])
            return a[i] - b[i];
    return 0;
}

WC_DEFINE(int, strcmp, const unsigned char *a, const unsigned char *b)
{
    return lib_strncmp(a, b, SIZE_MAX);
}

WC_DEFINE(const void *, strchr, const char *text, int wanted)
{
    return lib_memchr((const unsigned char *)text, wanted, lib_strlen(text) + 1);
}

WC_DEFINE(int, puts, const char *text)
{
    return wc_printf("%s\n", text);
}

WC_DEFINE(int, putchar, int c)
{
    wc_printf("%c", c);
    return (unsigned char)c;
}

WC_DEFINE(int, abs, int x)
{
    return __builtin_abs(x);
}
WC_DEFINE(long, labs, long x)
{
    return __builtin_labs(x);
}
WC_DEFINE(long long, llabs, long long x)
{
    return __builtin_llabs(x);
}
