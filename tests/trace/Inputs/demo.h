/* A library with one function for each thing that a tracer might get wrong. */
#ifndef DEMO_H
#define DEMO_H

#include <stdarg.h>
#include <stddef.h>

typedef enum { DEMO_OK, DEMO_FULL, DEMO_BROKEN } demo_status;
typedef float demo_eight __attribute__((vector_size(32)));

#define DEMO_NOTHING (-7)

struct demo_item {
    int id;
    const char *label;
    const struct demo_item *next;
};

int demo_add(int a, int b);
double demo_half(double x);
size_t demo_ignore(const char *text, const struct demo_item *item, int *out);
demo_status demo_take(int wanted, int *got);
const char *demo_name(int id);
int demo_set_errno(int value);
long demo_sum(int count, ...);
long demo_sum_list(int count, va_list numbers);
int demo_call(int (*callback)(int), int value);
void demo_crash(const char *why);
int demo_cloned(int x);
__attribute__((target("avx"))) demo_eight demo_double(demo_eight x);

#endif
