/* A growing text, and the scalars that can be added to it, as plain text or as JSON. The tracer
 * formats millions of calls a second, so the common ones avoid printf(). */
#ifndef WC_FORMAT_TEXT_H
#define WC_FORMAT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Generated sources carry their own private copy of the formatter. */
#ifndef WC_FORMAT_LINKAGE
#define WC_FORMAT_LINKAGE extern
#endif

/* Starts zeroed. The owner frees `bytes`, which no NUL ends. */
struct wc_text {
    char *bytes;
    size_t size_bytes, capacity_bytes;
    bool is_json;
    bool is_out_of_memory;
};

WC_FORMAT_LINKAGE bool wc_text_grow(struct wc_text *text, size_t more_bytes);

/* Returns the new bytes, for the caller to fill, or NULL. */
static inline char *wc_text_extend(struct wc_text *text, size_t size_bytes)
{
    if (text->capacity_bytes - text->size_bytes <= size_bytes && !wc_text_grow(text, size_bytes))
        return NULL;
    text->size_bytes += size_bytes;
    return text->bytes + text->size_bytes - size_bytes;
}

static inline void wc_put_bytes(struct wc_text *text, const void *bytes, size_t size_bytes)
{
    char *to = wc_text_extend(text, size_bytes);
    if (to)
        memcpy(to, bytes, size_bytes);
}

static inline void wc_put(struct wc_text *text, const char *string)
{
    wc_put_bytes(text, string, strlen(string));
}

/* Goes round a word that JSON has no syntax for. */
static inline void wc_put_json_quote(struct wc_text *text)
{
    if (text->is_json)
        wc_put(text, "\"");
}

static inline void wc_put_word(struct wc_text *text, const char *word)
{
    wc_put_json_quote(text);
    wc_put(text, word);
    wc_put_json_quote(text);
}

WC_FORMAT_LINKAGE void wc_put_integer(struct wc_text *text, uint64_t value, bool is_signed);
/* `base` is 10 or 16. Zeros in front make at least `width` digits. */
WC_FORMAT_LINKAGE void wc_put_digits(struct wc_text *text, uint64_t value, unsigned base,
                                     unsigned width);
WC_FORMAT_LINKAGE void wc_put_hex(struct wc_text *text, uint64_t value);
WC_FORMAT_LINKAGE void wc_put_address(struct wc_text *text, uint64_t address);
/* Enough digits to read back as the same value in a type of that size. */
WC_FORMAT_LINKAGE void wc_put_float(struct wc_text *text, long double value, size_t size_bytes);
/* Quoted, on one line and valid UTF-8, whatever the bytes. */
WC_FORMAT_LINKAGE void wc_put_string(struct wc_text *text, const void *bytes, size_t size_bytes,
                                     bool is_cut);

#endif
