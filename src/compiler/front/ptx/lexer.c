/* PTX text to tokens, one at a time. */
#include "compiler/front/ptx/parser.h"

#include <string.h>

void wc_ptx_fail(struct ptx_parser *p, struct ptx_position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(p->error->message, sizeof p->error->message, format, arguments);
    va_end(arguments);
    p->error->position = position;
    longjmp(p->escape, 1);
}

void wc_ptx_expected(struct ptx_parser *p, const char *what)
{
    if (p->kind == PTX_TOKEN_END)
        wc_ptx_fail(p, p->position, "expected %s, but the text ends", what);
    wc_ptx_fail(p, p->position, "expected %s, not '%s'", what,
                p->kind == PTX_TOKEN_STRING ? "\"" : p->text->str);
}

static char peek(const struct ptx_parser *p, size_t ahead)
{
    return ahead < (size_t)(p->end - p->next) ? p->next[ahead] : '\0';
}

static bool looks_at(const struct ptx_parser *p, const char pair[2])
{
    return peek(p, 0) == pair[0] && peek(p, 1) == pair[1];
}

static void step(struct ptx_parser *p)
{
    if (*p->next++ == '\n') {
        p->line++;
        p->line_start = p->next;
    }
}

static void skip_block_comment(struct ptx_parser *p)
{
    for (p->next += 2; !looks_at(p, "*/"); step(p))
        if (!peek(p, 0))
            wc_ptx_fail(p, p->position, "this comment never ends");
    p->next += 2;
}

/* "#line N" gives the number of the next line. */
static bool skip_line_mark(struct ptx_parser *p)
{
    static const char mark[] = "#line ";
    for (size_t i = 0; mark[i]; i++)
        if (peek(p, i) != mark[i])
            return false;
    unsigned line = 0;
    for (p->next += strlen(mark); g_ascii_isdigit(peek(p, 0)); p->next++)
        line = (10 * line) + (*p->next - '0');
    while (peek(p, 0) && peek(p, 0) != '\n')
        p->next++;
    p->line = MAX(line, 1) - 1;
    return true;
}

static void skip_blanks(struct ptx_parser *p)
{
    for (;;) {
        while (g_ascii_isspace(peek(p, 0)))
            step(p);
        p->position =
            (struct ptx_position){p->line, p->next - p->line_start + 1, p->next - p->module->text};
        if (looks_at(p, "/*"))
            skip_block_comment(p);
        else if (looks_at(p, "//"))
            while (peek(p, 0) && peek(p, 0) != '\n')
                p->next++;
        else if (!skip_line_mark(p))
            return;
    }
}

static bool follows_in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static void scan_name(struct ptx_parser *p)
{
    for (p->next++; follows_in_name(peek(p, 0));)
        p->next++;
}

static void scan_word(struct ptx_parser *p)
{
    for (scan_name(p); peek(p, 0) == '.' || looks_at(p, "::"); scan_name(p))
        p->next += *p->next == ':';
}

static void scan_number(struct ptx_parser *p)
{
    bool is_decimal = *p->next != '0' || !g_ascii_isalpha(peek(p, 1)) || (peek(p, 1) | ' ') == 'e';
    for (p->next++;; p->next++) {
        char c = peek(p, 0);
        bool is_exponent_sign = is_decimal && (c == '+' || c == '-') && (p->next[-1] | ' ') == 'e';
        if (!g_ascii_isalnum(c) && c != '.' && !is_exponent_sign)
            return;
    }
}

static void scan_string(struct ptx_parser *p)
{
    for (p->next++; peek(p, 0) != '"';
         p->next += looks_at(p, "\\\"") || looks_at(p, "\\\\") ? 2 : 1)
        if (!peek(p, 0) || peek(p, 0) == '\n')
            wc_ptx_fail(p, p->position, "this string never ends");
    p->next++;
}

static enum ptx_token_kind scan(struct ptx_parser *p)
{
    char c = peek(p, 0);
    if (!c)
        return PTX_TOKEN_END;
    if (g_ascii_isdigit(c) || (c == '.' && g_ascii_isdigit(peek(p, 1)))) {
        scan_number(p);
        return PTX_TOKEN_NUMBER;
    }
    if (follows_in_name(c) || (c == '%' && follows_in_name(peek(p, 1)))) {
        scan_word(p);
        return PTX_TOKEN_WORD;
    }
    if (c == '.') {
        scan_name(p);
        return PTX_TOKEN_DIRECTIVE;
    }
    if (c == '"') {
        scan_string(p);
        return PTX_TOKEN_STRING;
    }
    if (!g_ascii_ispunct(c))
        wc_ptx_fail(p, p->position, "the byte 0x%02x cannot stand in PTX", (unsigned char)c);
    bool is_pair =
        (peek(p, 1) == c && strchr("<>&|", c)) || (peek(p, 1) == '=' && strchr("<>=!", c));
    p->next += is_pair ? 2 : 1;
    return PTX_TOKEN_PUNCTUATION;
}

void wc_ptx_advance(struct ptx_parser *p)
{
    skip_blanks(p);
    const char *start = p->next;
    p->kind = scan(p);
    if (p->next - start > PTX_MAX_WORD_BYTES)
        wc_ptx_fail(p, p->position, "this word is longer than %d bytes", PTX_MAX_WORD_BYTES);
    g_string_truncate(p->text, 0);
    g_string_append_len(p->text, start, p->next - start);
}

bool wc_ptx_is(const struct ptx_parser *p, const char *text)
{
    return *p->text->str == *text && strcmp(p->text->str, text) == 0;
}

bool wc_ptx_accept(struct ptx_parser *p, const char *text)
{
    if (!wc_ptx_is(p, text))
        return false;
    wc_ptx_advance(p);
    return true;
}

void wc_ptx_expect(struct ptx_parser *p, const char *text)
{
    if (wc_ptx_accept(p, text))
        return;
    char quoted[32];
    g_snprintf(quoted, sizeof quoted, "'%s'", text);
    wc_ptx_expected(p, quoted);
}

struct bookmark {
    const char *next, *line_start;
    unsigned line;
    enum ptx_token_kind kind;
    GString *text;
    struct ptx_position position;
};

static struct bookmark look_ahead(struct ptx_parser *p)
{
    struct bookmark here = {p->next, p->line_start, p->line, p->kind, p->text, p->position};
    p->text = p->spare_text;
    wc_ptx_advance(p);
    return here;
}

static void go_back(struct ptx_parser *p, struct bookmark to)
{
    p->next = to.next;
    p->line_start = to.line_start;
    p->line = to.line;
    p->kind = to.kind;
    p->text = to.text;
    p->position = to.position;
}

bool wc_ptx_is_next(struct ptx_parser *p, const char *text)
{
    struct bookmark here = look_ahead(p);
    bool is_next = wc_ptx_is(p, text);
    go_back(p, here);
    return is_next;
}

unsigned wc_ptx_commas_in_statement(struct ptx_parser *p)
{
    unsigned count = 0;
    struct bookmark here = look_ahead(p);
    for (; p->kind != PTX_TOKEN_END && !wc_ptx_is(p, ";"); wc_ptx_advance(p))
        count += wc_ptx_is(p, ",");
    go_back(p, here);
    return count;
}
