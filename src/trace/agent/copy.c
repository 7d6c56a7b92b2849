/* The agent's own memcpy() and memset(), which its compiler calls too. libc's would clear the upper
 * halves of the vector registers. */
#include <stddef.h>

#define OWN __attribute__((visibility("hidden")))

enum { LONG_COPY_BYTES = 512 }; /* from here on the string instruction's start-up pays */

OWN void *memcpy(void *restrict to, const void *restrict from, size_t size_bytes)
{
    char *out = to;
    const char *in = from;
    if (size_bytes >= LONG_COPY_BYTES) {
        __asm__ volatile("rep movsb" : "+D"(out), "+S"(in), "+c"(size_bytes) : : "memory");
        return to;
    }
    for (; size_bytes >= 8; size_bytes -= 8)
        __builtin_memcpy(out + size_bytes - 8, in + size_bytes - 8, 8);
    if (size_bytes & 4)
        __builtin_memcpy(out + size_bytes - 4, in + size_bytes - 4, 4);
    if (size_bytes & 2)
        __builtin_memcpy(out + (size_bytes & 1), in + (size_bytes & 1), 2);
    if (size_bytes & 1)
        *out = *in;
    return to;
}

OWN void *memset(void *to, int byte, size_t size_bytes)
{
    void *out = to;
    __asm__ volatile("rep stosb" : "+D"(out), "+c"(size_bytes) : "a"(byte) : "memory");
    return to;
}
