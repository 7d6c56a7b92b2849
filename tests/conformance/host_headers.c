/* A file with kernels may include any host header, and use it in host code. Distributions build
 * with _FORTIFY_SOURCE, which swaps the library's functions for checked ones. */
#if defined __OPTIMIZE__ && !defined _FORTIFY_SOURCE
#define _FORTIFY_SOURCE 2
#endif

#include "output.h"

#include <arpa/inet.h>
#include <assert.h>
#include <byteswap.h>
#include <endian.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <tgmath.h>
#include <threads.h>
#include <time.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

SAME_AS_HOST(checked_memory_functions)
{
    char a[40], b[40];
    memset(a, 'a', sizeof a);
    memset(b, 'b', sizeof b);
    memset(a, (int)x, x % 40);
    memcpy(b, a, x % 37);
    memmove(b + 1, b, x % 31);
    assert(b[39] == 'b');
    return FOLD(b[x % 40], b[x % 23]);
}

PRINTS_AS_HOST(checked_printf)
{
    printf("%d %s %.1f\n", n, "and", n / 4.0);
    printf("no arguments\n");
}

SAME_AS_HOST(types_and_macros_of_the_system)
{
    const struct stat file = {.st_mode = (mode_t)x, .st_mtime = (time_t)x};
    const struct timespec span = {.tv_nsec = (long)(x % 1000)};
    return FOLD(S_ISDIR(file.st_mode), file.st_mtime, span.tv_nsec, sizeof(pthread_mutex_t),
                MIN(x, EINVAL), roundup(x % 100, 8), htobe32((uint32_t)x), bswap_64(x), LONG_MAX);
}

SAME_AS_HOST(type_generic_maths)
{
    return FOLD(BITS(sqrt((float)x)), BITS(sqrt((double)x)), BITS(floor((float)x / 7)));
}

static thread_local int host_only_state;

/* No kernel reaches this, so it may do what devices cannot. */
static int use_the_host(int n)
{
    int lengths[n];
    lengths[n - 1] = (int)strtold("2.5", NULL) + host_only_state++;
#ifdef __x86_64__
    __asm__ volatile("pause");
    lengths[n - 1] = _mm_cvtsi128_si32(_mm_set1_epi32(lengths[n - 1]));
#endif
    return lengths[n - 1];
}

TEST(host_code_is_unrestricted)
{
    CHECK_EQUAL(use_the_host(3), 2);
    CHECK_EQUAL(use_the_host(1), 3);
}
