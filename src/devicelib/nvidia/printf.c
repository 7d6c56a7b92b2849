/* printf for a format that the driver's vprintf may not understand. It knows no `.*`, of the sizes
 * only h, l and ll, and at most 32 values. So the format is rewritten, and printed in pieces if it
 * is long. Each of `values` has an argument in its low bytes. */
#include <stdbool.h>
#include <stdint.h>

int vprintf_of_driver(const char *format, const void *arguments) __asm__("vprintf");

enum { MAX_VALUES = 32, FORMAT_BYTES = 400, CONVERSION_BYTES = 48 };

struct printer {
    const char *text;
    const uint64_t *values, *end;
    unsigned format_bytes, word_count, value_count;
    _Alignas(8) uint32_t words[2 * MAX_VALUES];
    char format[FORMAT_BYTES + 1];
};

static uint64_t take_value(struct printer *p)
{
    return p->values < p->end ? *p->values++ : 0;
}

static void put_char(struct printer *p, char c)
{
    if (p->format_bytes < FORMAT_BYTES)
        p->format[p->format_bytes++] = c;
}

static void put_value(struct printer *p, uint64_t value, bool is_wide)
{
    p->word_count += is_wide ? p->word_count % 2 : 0;
    p->words[p->word_count++] = (uint32_t)value;
    if (is_wide)
        p->words[p->word_count++] = value >> 32;
    p->value_count++;
}

static void flush(struct printer *p)
{
    p->format[p->format_bytes] = '\0';
    vprintf_of_driver(p->format, p->words);
    p->format_bytes = p->word_count = p->value_count = 0;
}

static bool is_among(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

static bool skip(struct printer *p, char c)
{
    if (*p->text != c)
        return false;
    p->text++;
    return true;
}

static void copy_all(struct printer *p, const char *set)
{
    while (is_among(*p->text, set))
        put_char(p, *p->text++);
}

/* A negative one is as none. */
static void put_precision(struct printer *p, int precision)
{
    if (precision < 0)
        return;
    put_char(p, '.');
    int unit = 1;
    while (unit <= precision / 10)
        unit *= 10;
    for (; unit; unit /= 10)
        put_char(p, (char)('0' + (precision / unit % 10)));
}

static void put_sizes(struct printer *p)
{
    /* The ' flag groups digits in no locale that a kernel has. */
    do
        copy_all(p, "-+ #0123456789");
    while (skip(p, '\''));
    if (skip(p, '*')) {
        put_char(p, '*');
        put_value(p, take_value(p), false);
    }
    if (!skip(p, '.'))
        return;
    if (skip(p, '*')) {
        put_precision(p, (int)take_value(p));
    } else {
        put_char(p, '.');
        copy_all(p, "0123456789");
    }
}

static void put_integer(struct printer *p, unsigned bits)
{
    uint64_t value = take_value(p) << (64 - bits);
    bool is_signed = is_among(*p->text, "di");
    put_char(p, 'l');
    put_char(p, 'l');
    put_value(p, is_signed ? (uint64_t)((int64_t)value >> (64 - bits)) : value >> (64 - bits),
              true);
}

/* From just past a %. */
static void put_conversion(struct printer *p)
{
    put_sizes(p);
    unsigned bits = 32;
    for (; is_among(*p->text, "hljzt"); p->text++)
        bits = *p->text != 'h' ? 64 : bits == 32 ? 16 : 8;
    if (is_among(*p->text, "diouxX"))
        put_integer(p, bits);
    else if (is_among(*p->text, "cspaAeEfFgG"))
        put_value(p, take_value(p), *p->text != 'c');
    if (*p->text)
        put_char(p, *p->text++);
}

int wc_nvidia_printf(const char *format, const uint64_t *values,
                     unsigned count) __asm__("warpc.nvidia.printf");
__attribute__((noinline)) int wc_nvidia_printf(const char *format, const uint64_t *values,
                                               unsigned count)
{
    struct printer printer, *p = &printer;
    p->text = format;
    p->values = values;
    p->end = values + count;
    p->format_bytes = p->word_count = p->value_count = 0;
    while (*p->text) {
        if (p->format_bytes + CONVERSION_BYTES > FORMAT_BYTES || p->value_count + 2 > MAX_VALUES)
            flush(p);
        put_char(p, *p->text);
        if (*p->text++ == '%')
            put_conversion(p);
    }
    flush(p);
    return (int)count;
}
