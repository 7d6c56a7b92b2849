/* Joins valid PTX texts into one. A private name that another text also has gets a suffix, and so
 * does the declarator of a weak name that an earlier text defined, whose uses thus mean that one.
 */
#include "dropin/cuda/modules/module.h"

#include "runtime/core/thread.h"

#include <ctype.h>
#include <stdio.h>

enum linkage { PRIVATE, EXTERN, WEAK, VISIBLE };

/* Walks a text's tokens, and follows its top-level declarations. Comments and strings are tokens.
 */
struct scanner {
    const char *token;
    size_t length;
    unsigned depth;
    enum linkage linkage;
    enum { NOTHING, VARIABLE, FUNCTION } kind;
    bool wants_name, is_declarator;
};

struct name {
    UT_hash_handle hh;
    size_t definer;    /* the first text to define it for all, counted from 1 */
    size_t owner;      /* the first text to have it as a private name */
    size_t renamed_in; /* the latest text that has it as a private name, and must give it up */
    bool is_public;
};

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || (letter && strchr("_$%.", letter));
}

static size_t token_length(const char *at)
{
    const char *end = at + 1;
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*')
        return (end = strstr(at + 2, "*/")) ? (size_t)(end + 2 - at) : strlen(at);
    if (*at == '"') {
        while (*end && *end != '"')
            end += 1 + (end[0] == '\\' && end[1]);
        return (size_t)(end - at) + (*end != '\0');
    }
    while (is_in_word(*at) && is_in_word(*end))
        end++;
    return (size_t)(end - at);
}

static bool is(const struct scanner *s, const char *word)
{
    return s->length == strlen(word) && memcmp(s->token, word, s->length) == 0;
}

static void follow_top_level(struct scanner *s)
{
    if (is(s, ".extern"))
        s->linkage = EXTERN;
    else if (is(s, ".weak") || is(s, ".common"))
        s->linkage = WEAK;
    else if (is(s, ".visible") || (is(s, ".entry") && s->linkage == PRIVATE))
        s->linkage = VISIBLE;

    const bool is_function = is(s, ".func") || is(s, ".entry");
    if (is_function || is(s, ".global") || is(s, ".const") || is(s, ".shared")) {
        s->kind = is_function ? FUNCTION : VARIABLE;
        s->wants_name = true;
    } else if (is(s, ",")) {
        s->wants_name = s->kind == VARIABLE;
    } else if (is(s, ";") || (is(s, "}") && s->kind != VARIABLE)) {
        *s = (struct scanner){.token = s->token, .length = s->length};
    } else if (s->wants_name && is_in_word(*s->token) && !strchr(".0123456789", *s->token)) {
        s->is_declarator = true;
        s->wants_name = false;
    }
}

static bool advance(struct scanner *s)
{
    s->token += s->length;
    if (!*s->token)
        return false;
    s->length = token_length(s->token);
    s->is_declarator = false;
    s->depth += strchr("{([", *s->token) != NULL;
    s->depth -= s->depth && strchr("})]", *s->token);
    if (!s->depth)
        follow_top_level(s);
    return true;
}

static struct name *find(struct name *names, const struct scanner *s)
{
    struct name *name;
    HASH_FIND(hh, names, s->token, s->length, name);
    return name;
}

static void note_names(struct name **names, const char *text, size_t number)
{
    for (struct scanner s = {.token = text}; advance(&s);) {
        if (!s.is_declarator)
            continue;
        struct name *name = find(*names, &s);
        if (!name) {
            name = wc_new(sizeof *name);
            HASH_ADD_KEYPTR(hh, *names, s.token, s.length, name);
        }
        name->is_public |= s.linkage != PRIVATE;
        if (s.linkage == PRIVATE && !name->owner)
            name->owner = number;
        if (s.linkage >= WEAK && !name->definer)
            name->definer = number;
    }
}

/* A name is declared before it is used. */
static void write_text(FILE *output, struct name *names, const char *text, size_t number)
{
    for (struct scanner s = {.token = text}; advance(&s);) {
        struct name *name = is_in_word(*s.token) ? find(names, &s) : NULL;
        fwrite(s.token, 1, s.length, output);
        if (!name)
            continue;
        if (s.is_declarator && s.linkage == PRIVATE && (name->is_public || name->owner != number))
            name->renamed_in = number;
        if (name->renamed_in == number ||
            (s.is_declarator && s.linkage == WEAK && name->definer != number))
            fprintf(output, "$input%zu", number);
    }
    fputc('\n', output);
}

char *wc_link_texts(const struct wc_list *texts)
{
    struct name *names = NULL;
    char *joined = NULL;
    size_t size_bytes;
    FILE *output = open_memstream(&joined, &size_bytes);
    for (size_t i = 0; i < texts->count; i++)
        note_names(&names, texts->items[i], i + 1);
    for (size_t i = 0; output && i < texts->count; i++)
        write_text(output, names, texts->items[i], i + 1);
    if (!output || fclose(output))
        wc_abort("the host is out of memory");

    struct name *name = names;
    HASH_CLEAR(hh, names);
    for (struct name *next; name; name = next) {
        next = name->hh.next;
        free(name);
    }
    return joined;
}
