/* Files as tokens, before any preprocessing, and the edits that repairs make to them. */
#include "compiler/front/cuda/repair/rules.h"

#include <string.h>

struct token_span {
    unsigned start, end;
};

struct token_edit {
    struct token_span span;
    const char *text; /* interned */
};

static void free_file(void *data)
{
    struct wc_parsed_file *file = data;
    g_array_unref(file->tokens);
    g_array_unref(file->edits);
    g_free(file);
}

struct wc_parse wc_parse_of(CXTranslationUnit unit)
{
    return (struct wc_parse){unit,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file)};
}

/* Reading */

static unsigned offset_of(CXSourceLocation location)
{
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static struct wc_parsed_file *read_file(CXTranslationUnit unit, CXFile source)
{
    struct wc_parsed_file *file = g_new0(struct wc_parsed_file, 1);
    file->bytes = clang_getFileContents(unit, source, &file->size_bytes);
    file->tokens = g_array_new(false, false, sizeof(struct token_span));
    file->edits = g_array_new(false, false, sizeof(struct token_edit));
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, source, 0),
                                  clang_getLocationForOffset(unit, source, file->size_bytes)),
                   &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        const CXSourceRange range = clang_getTokenExtent(unit, tokens[i]);
        const struct token_span span = {offset_of(clang_getRangeStart(range)),
                                        offset_of(clang_getRangeEnd(range))};
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            g_array_append_val(file->tokens, span);
    }
    clang_disposeTokens(unit, tokens, count);
    return file;
}

static struct wc_token find_token(struct wc_parse *parse, CXFile source, unsigned offset)
{
    if (!source)
        return (struct wc_token){0};
    const CXString name = clang_getFileName(source);
    struct wc_parsed_file *file = g_hash_table_lookup(parse->files, clang_getCString(name));
    if (!file) {
        file = read_file(parse->unit, source);
        g_hash_table_insert(parse->files, g_strdup(clang_getCString(name)), file);
    }
    clang_disposeString(name);
    unsigned low = 0, high = file->tokens->len;
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        if (g_array_index(file->tokens, struct token_span, middle).start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (struct wc_token){file, (int)low - 1};
}

struct wc_token wc_token_at(struct wc_parse *parse, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getSpellingLocation(location, &file, NULL, NULL, &offset);
    return find_token(parse, file, offset);
}

struct wc_token wc_expanded_token_at(struct wc_parse *parse, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    return find_token(parse, file, offset);
}

static const struct token_span *span_of(struct wc_token token)
{
    return token.file && (unsigned)token.index < token.file->tokens->len
               ? &g_array_index(token.file->tokens, struct token_span, token.index)
               : NULL;
}

/* A range ends just after its last token. */
bool wc_tokens_of(struct wc_parse *parse, CXSourceRange range, struct wc_token *first,
                  struct wc_token *last)
{
    CXFile file;
    unsigned end;
    clang_getFileLocation(clang_getRangeEnd(range), &file, NULL, NULL, &end);
    *first = wc_token_at(parse, clang_getRangeStart(range));
    *last = find_token(parse, file, end - 1);
    return span_of(*first) && span_of(*last) && first->file == last->file &&
           first->index <= last->index &&
           span_of(*first)->start == offset_of(clang_getRangeStart(range));
}

struct wc_token wc_token_after(struct wc_token token, int distance)
{
    return (struct wc_token){token.file, token.index + distance};
}

const char *wc_token_text(struct wc_token token)
{
    const struct token_span *span = span_of(token);
    g_autofree char *text =
        span ? g_strndup(token.file->bytes + span->start, span->end - span->start) : NULL;
    return g_intern_string(text ? text : "");
}

bool wc_token_is(struct wc_token token, const char *words)
{
    g_auto(GStrv) choices = g_strsplit(words, " ", -1);
    return g_strv_contains((const char *const *)choices, wc_token_text(token));
}

bool wc_token_starts_line(struct wc_token token)
{
    const struct token_span *span = span_of(token), *before = span_of(wc_token_after(token, -1));
    return !span || !before ||
           memchr(token.file->bytes + before->end, '\n', span->start - before->end);
}

struct wc_token wc_closing_token(struct wc_token opening)
{
    const bool is_angle = wc_token_is(opening, "<");
    struct wc_token token = wc_token_after(opening, 1);
    for (int angles = 1; span_of(token) && !wc_token_is(token, ") ] }"); token.index++) {
        if (wc_token_is(token, "( [ {"))
            token = wc_closing_token(token);
        else if (is_angle && wc_token_is(token, "<"))
            angles++;
        else if (is_angle && wc_token_is(token, "> >> >>>") &&
                 (angles -= (int)strlen(wc_token_text(token))) <= 0)
            break;
    }
    return token;
}

static bool is_in_directive(struct wc_token token)
{
    while (!wc_token_starts_line(token))
        token.index--;
    return wc_token_is(token, "#");
}

struct wc_token wc_statement_start(struct wc_token token)
{
    for (struct wc_token before = wc_token_after(token, -1);
         span_of(before) && !wc_token_is(before, "; { } :") && !is_in_directive(before);
         before.index--)
        token = before;
    return token;
}

/* Editing */

static void add_edit(struct wc_parsed_file *file, struct token_edit edit)
{
    guint place = 0;
    for (guint i = 0; i < file->edits->len; i++) {
        const struct token_edit *other = &g_array_index(file->edits, struct token_edit, i);
        const bool is_same_span =
            other->span.start == edit.span.start && other->span.end == edit.span.end;
        if (is_same_span && (other->text == edit.text || edit.span.end > edit.span.start))
            return;
        if (other->span.end <= edit.span.start)
            place = i + 1;
    }
    g_array_insert_val(file->edits, place, edit);
}

void wc_insert_before(struct wc_token token, const char *text)
{
    const struct token_span *span = span_of(token);
    if (span)
        add_edit(token.file,
                 (struct token_edit){{span->start, span->start}, g_intern_string(text)});
}

void wc_insert_after(struct wc_token token, const char *text)
{
    const struct token_span *span = span_of(token);
    if (span)
        add_edit(token.file, (struct token_edit){{span->end, span->end}, g_intern_string(text)});
}

void wc_replace_token(struct wc_token token, const char *text)
{
    if (span_of(token) && strcmp(text, wc_token_text(token)) != 0)
        add_edit(token.file, (struct token_edit){*span_of(token), g_intern_string(text)});
}

static GString *edited_text(const struct wc_parsed_file *file)
{
    GString *text = g_string_new(NULL);
    unsigned done = 0;
    for (guint i = 0; i < file->edits->len; i++) {
        const struct token_edit *edit = &g_array_index(file->edits, struct token_edit, i);
        g_string_append_len(text, file->bytes + done, edit->span.start - done);
        g_string_append(text, edit->text);
        done = edit->span.end;
    }
    return g_string_append_len(text, file->bytes + done, (gssize)(file->size_bytes - done));
}

bool wc_finish_parse(struct wc_parse *parse, GHashTable *texts)
{
    bool has_edits = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, parse->files);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const struct wc_parsed_file *file = value;
        if (file->edits->len)
            g_hash_table_insert(texts, g_strdup(name), edited_text(file));
        has_edits |= file->edits->len;
    }
    g_hash_table_unref(parse->files);
    clang_disposeTranslationUnit(parse->unit);
    return has_edits;
}
