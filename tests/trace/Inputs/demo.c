#include "demo.h"

#include <errno.h>
#include <signal.h>

int demo_add(int a, int b)
{
    return a + b;
}

double demo_half(double x)
{
    return x / 2;
}

size_t demo_ignore(const char *text, const struct demo_item *item, int *out)
{
    return !text + !item + !out;
}

demo_status demo_take(int wanted, int *got)
{
    if (wanted > 10)
        return DEMO_FULL;
    *got = wanted;
    return DEMO_OK;
}

const char *demo_name(int id)
{
    return id ? "one" : NULL;
}

int demo_set_errno(int value)
{
    int old = errno;
    errno = value;
    return old;
}

long demo_sum_list(int count, va_list numbers)
{
    long sum = 0;
    for (int i = 0; i < count; i++) {
        sum += va_arg(numbers, int);
        sum += (long)va_arg(numbers, double);
    }
    return sum;
}

long demo_sum(int count, ...)
{
    va_list numbers;
    va_start(numbers, count);
    long sum = demo_sum_list(count, numbers);
    va_end(numbers);
    return sum;
}

int demo_call(int (*callback)(int), int value)
{
    return callback(value) + 1;
}

void demo_crash(const char *why)
{
    raise(*why == 'k' ? SIGKILL : SIGSEGV);
}

__attribute__((target_clones("default", "avx2"))) int demo_cloned(int x)
{
    return 3 * x;
}

__attribute__((target("avx"))) demo_eight demo_double(demo_eight x)
{
    return x + x;
}

/* No header declares it. */
double demo_secret(long a, long b, long c, long d, long e, long f, long g, long h, double x)
{
    return (double)(a + b + c + d + e + f + g * h) * x;
}
