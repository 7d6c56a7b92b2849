#include "format/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool wc_text_grow(struct wc_text *text, size_t more_bytes)
{
    size_t capacity_bytes = 2 * (text->size_bytes + more_bytes) + 256;
    char *bytes = realloc(text->bytes, capacity_bytes);
    if (!bytes) {
        text->is_out_of_memory = true;
        return false;
    }
    text->bytes = bytes;
    text->capacity_bytes = capacity_bytes;
    return true;
}

static unsigned count_digits(uint64_t value, unsigned base)
{
    if (base == 16)
        return (67 - (unsigned)__builtin_clzll(value | 1)) / 4;
    unsigned count = 1;
    for (; value >= 10000; value /= 10000)
        count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

void wc_put_digits(struct wc_text *text, uint64_t value, unsigned base, unsigned width)
{
    unsigned count = count_digits(value, base);
    count = count > width ? count : width;
    char *start = wc_text_extend(text, count);
    if (!start)
        return;
    char *at = start + count;
    for (; base == 16 && at > start; value >>= 4)
        *--at = "0123456789abcdef"[value & 15];
    for (; at - start >= 2; value /= 100) { /* two at a time halves the chain of divisions */
        unsigned pair = (unsigned)(value % 100);
        *--at = (char)('0' + pair % 10);
        *--at = (char)('0' + pair / 10);
    }
    if (at > start)
        *start = (char)('0' + value);
}

void wc_put_integer(struct wc_text *text, uint64_t value, bool is_signed)
{
    if (is_signed && (int64_t)value < 0) {
        wc_put(text, "-");
        value = -value;
    }
    wc_put_digits(text, value, 10, 1);
}

void wc_put_hex(struct wc_text *text, uint64_t value)
{
    wc_put_json_quote(text);
    wc_put(text, "0x");
    wc_put_digits(text, value, 16, 1);
    wc_put_json_quote(text);
}

void wc_put_address(struct wc_text *text, uint64_t address)
{
    if (address)
        wc_put_hex(text, address);
    else
        wc_put(text, text->is_json ? "null" : "NULL");
}

static bool reads_back(const char *digits, long double value, size_t size_bytes)
{
    if (size_bytes <= sizeof(float))
        return strtof(digits, NULL) == (float)value;
    if (size_bytes == sizeof(double))
        return strtod(digits, NULL) == (double)value;
    return strtold(digits, NULL) == value;
}

/* Most values in calls have a few decimals, and need no printf(). Dividing two exact numbers rounds
 * just as reading the digits would. */
static bool put_short_decimal(struct wc_text *text, double value, size_t size_bytes)
{
    double magnitude = signbit(value) ? -value : value;
    uint64_t unit = 10;
    for (unsigned decimals = 1; decimals <= 4 && magnitude < 1e6; decimals++, unit *= 10) {
        uint64_t scaled = (uint64_t)(2 * magnitude * (double)unit + 1) / 2;
        double read = (double)scaled / (double)unit;
        if ((size_bytes == sizeof(double) ? read : (float)read) == magnitude) {
            wc_put(text, signbit(value) ? "-" : "");
            wc_put_digits(text, scaled / unit, 10, 1);
            wc_put(text, ".");
            wc_put_digits(text, scaled % unit, 10, decimals);
            return true;
        }
    }
    return false;
}

void wc_put_float(struct wc_text *text, long double value, size_t size_bytes)
{
    if (isnan(value) || isinf(value)) {
        wc_put_word(text, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    if (size_bytes <= sizeof(double) && put_short_decimal(text, (double)value, size_bytes))
        return;
    char digits[64];
    int precision = size_bytes <= sizeof(float) ? 6 : 15;
    do
        snprintf(digits, sizeof digits, "%.*Lg", precision, value);
    while (precision++ < 21 && !reads_back(digits, value, size_bytes));
    char *comma = strchr(digits, ','); /* the program's locale */
    if (comma)
        *comma = '.';
    wc_put(text, digits);
    if (!strpbrk(digits, ".e"))
        wc_put(text, ".0");
}

static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

/* The length of a UTF-8 sequence that neither controls a terminal nor ends a line, or 0. */
static size_t printable_length(const unsigned char *bytes, size_t size_bytes)
{
    if (bytes[0] < 0x80)
        return is_plain(bytes[0]);
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > size_bytes)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    uint32_t lowest = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    bool ends_line = code == 0x2028 || code == 0x2029;
    return code < lowest || code > 0x10ffff || is_surrogate || ends_line ? 0 : length;
}

static void put_escape(struct wc_text *text, unsigned char byte)
{
    static const char special[] = "\"\\\n\r\t";
    const char *found = byte ? strchr(special, byte) : NULL;
    if (found) {
        wc_put(text, "\\");
        wc_put_bytes(text, &"\"\\nrt"[found - special], 1);
    } else {
        wc_put(text, text->is_json ? "\\u00" : "\\x");
        wc_put_digits(text, byte, 16, 2);
    }
}

void wc_put_string(struct wc_text *text, const void *bytes, size_t size_bytes, bool is_cut)
{
    const unsigned char *at = bytes, *end = at + size_bytes;
    wc_put(text, "\"");
    while (at < end) {
        const unsigned char *start = at;
        while (at < end && is_plain(*at))
            at++;
        for (size_t length = 1; length && at < end; at += length)
            length = printable_length(at, (size_t)(end - at));
        wc_put_bytes(text, start, (size_t)(at - start));
        if (at < end)
            put_escape(text, *at++);
    }
    wc_put(text, !is_cut ? "\"" : text->is_json ? "...\"" : "\"...");
}
