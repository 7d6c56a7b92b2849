/* printf in a kernel prints what the host's would. */
#include "output.h"

#include <inttypes.h>
#include <math.h>

/* An optimiser likes to turn these into puts and putchar. */
PRINTS_AS_HOST(plain_text)
{
    printf("a line\n");
    printf("x");
    printf("%c", n);
    printf("%s\n", "100%");
    printf("100%% d\xc3\xa9j\xc3\xa0\n");
}

PRINTS_AS_HOST(integers)
{
    printf("%d %i %u %x %X %o %c\n", -n, n, -n, n, n, n, n);
    printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%#x] [%.4d]\n", n, n, -n, n, n, n, n);
}

PRINTS_AS_HOST(long_integers)
{
    const long big = -n * 0x123456789L;
    printf("%d %ld %lu %lld %llx %" PRId64 "\n", n, big, big, (long long)big, (long long)big, big);
}

PRINTS_AS_HOST(sizes)
{
    const long big = n * 0x123456789L;
    printf("%zu %zx %td %jd %d\n", (size_t)big, (size_t)big, (ptrdiff_t)-big, (intmax_t)big, n);
}

PRINTS_AS_HOST(narrow_integers)
{
    printf("%hhd %hhu %hhx %hd %hu %d\n", n * 5, n * 9, -n, n * 1000, -n, (signed char)-n);
}

PRINTS_AS_HOST(floating_point)
{
    const double d = n / 9.0;
    printf("%f %e %g %E %G %lf\n", d, d, d, d * 1e100, d * 1e-10, d);
    printf("%d [%10.3f] [%-10.1e] [%+.0f] [%#g] %.17g %f\n", n, d, d, d, 1.0, d, (float)d);
    printf("%f %f %g %a %A\n", INFINITY * d, -INFINITY * d, -0.0, d, d);
}

PRINTS_AS_HOST(widths_from_arguments)
{
    printf("[%*d] [%-*d] [%*d] [%.*f] [%*.*f] %d\n", 6, n, 6, n, -6, n, 2, 1.0 / n, 9, 3, 0.5, n);
}

PRINTS_AS_HOST(strings)
{
    static const char *const WORDS[] = {"even", "odd"};
    printf("%s [%8s] [%-8s] [%.2s] [%.*s] [%s]\n", WORDS[n % 2], "ab", "ab", "abc", 3, "abcde", "");
}

PRINTS_AS_HOST(a_string_that_the_thread_made)
{
    char text[] = {'<', (char)n, '>', 0};
    printf("%s\n", text);
    text[1] = '!';
    printf("%s\n", text);
}

PRINTS_AS_HOST(a_format_chosen_at_run_time)
{
    static const char *const FORMATS[] = {"even %d %zu\n", "odd %x %zx\n"};
    for (int i = n; i < n + 2; i++)
        printf(FORMATS[i % 2], i, (size_t)i << 32);
}

PRINTS_AS_HOST(a_pointer)
{
    printf("%p\n", (void *)(uintptr_t)(n * 0x100000001));
}

PRINTS_AS_HOST(many_arguments)
{
    printf("%d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f\n", n, 0.5, n + 1, 1.5,
           n + 2, 2.5, n + 3, 3.5, n + 4, 4.5, n + 5, 5.5, n + 6, 6.5, n + 7, 7.5, n + 8, 8.5,
           n + 9, 9.5);
}

#define TEN_TIMES(...)                                                                         \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
        __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define TEN_COPIES(text) text text text text text text text text text text

PRINTS_AS_HOST(a_long_format_with_forty_arguments)
{
    printf(TEN_COPIES("%c is one, %d is another, %zu is a third and %.1f is the last;\n"),
           TEN_TIMES('a', n, (size_t)n << 40, 0.25 * n));
}

WARPC_KERNEL static void print_some(int period)
{
    const int i = (int)warpc_global_id(0);
    if (i % period == 0)
        printf("thread %d says %d\n", i, i * i);
}

TEST(lines_of_many_threads_stay_whole)
{
    const char *text = output_of(print_some, WARPC_CONFIG(.grid = {9}, .block = {100}), 3);
    size_t bytes = 0;
    for (int i = 0; i < 900; i += 3) {
        char line[40];
        bytes += (size_t)snprintf(line, sizeof line, "thread %d says %d\n", i, i * i);
        CHECK(strstr(text, line));
    }
    CHECK_EQUAL(strlen(text), bytes);
}
