/* Reads a hints file into lines of words, and hands each line to the action of its verb. */
#include "bindgen/hints/hints.h"

#include "support/files.h"

#include <string.h>

#define FIRST_LINE "warpc-hints 1"

enum { ANY = G_MAXINT };

static const struct verb {
    const char *name, *usage;
    unsigned least_words, most_words;
    wc_hint_action *action; /* NULL if it is looked up before these run */
    int argument;
} verbs[] = {
    {"library", "FILE_NAME", 1, 1, NULL, 0},
    {"match", "REGEX", 1, 1, NULL, 0},
    {"define", "MACRO [VALUE]", 1, 2, NULL, 0},
    {"reveal", "MACRO", 1, 1, NULL, 0},
    {"include", "HEADER [NEEDED_HEADER...]", 1, ANY, NULL, 0},
    {"prefix", "PREFIX...", 1, ANY, NULL, 0},
    {"variants", "SUFFIX...", 1, ANY, NULL, 0},
    {"words", "WORD...", 1, ANY, NULL, 0},
    {"module", "MODULE START...", 2, ANY, NULL, 0},
    {"default-module", "MODULE", 1, 1, NULL, 0},
    {"entry-points", "TYPEDEF_PREFIX", 1, 1, wc_hint_entry_points, 0},
    {"in", "PLACE...", 1, ANY, wc_hint_direction, WC_IN},
    {"out", "PLACE...", 1, ANY, wc_hint_direction, WC_OUT},
    {"inout", "PLACE...", 1, ANY, wc_hint_direction, WC_IN | WC_OUT},
    {"count", "SIBLING|NUMBER PLACE...", 2, ANY, wc_hint_count, 0},
    {"tag", "SIBLING PLACE [CONSTANT=MEMBER...]", 2, ANY, wc_hint_tag, 0},
    {"skip", "PLACE...", 1, ANY, wc_hint_skip, 0},
    {"role", "ROLE PLACE...", 2, ANY, wc_hint_role, 0},
    {"handle", "PLACE|TYPE...", 1, ANY, wc_hint_style, WC_STYLE_HANDLE},
    {"hex", "PLACE|TYPE...", 1, ANY, wc_hint_style, WC_STYLE_HEX},
    {"string", "PLACE|TYPE...", 1, ANY, wc_hint_style, WC_STYLE_STRING},
    {"uuid", "PLACE|TYPE...", 1, ANY, wc_hint_style, WC_STYLE_UUID},
    {"enum", "ENUM|CONSTANTS [PLACE|TYPE...]", 1, ANY, wc_hint_names, WC_STYLE_ENUM},
    {"flags", "ENUM|CONSTANTS [PLACE|TYPE...]", 1, ANY, wc_hint_names, WC_STYLE_FLAGS},
    {"status", "TYPE|FUNCTION SUCCESS [MISSING]", 2, 3, wc_hint_status, 0},
    {"never-fails", "FUNCTION...", 1, ANY, wc_hint_failure, WC_FAILS_NEVER},
    {"ignore", "FUNCTION|TYPE...", 1, ANY, wc_hint_ignore, 0},
    {"custom", "FUNCTION|TYPE...", 1, ANY, wc_hint_custom, 0},
};

static const struct verb *find_verb(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (g_str_equal(name, verbs[i].name))
            return &verbs[i];
    return NULL;
}

wc_status wc_fail_hint(const struct wc_hint *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return wc_fail("%s:%u: %s", hint->file, hint->line, message);
}

wc_status wc_unmatched_hint(const struct wc_hint *hint, const char *word)
{
    if (hint->is_optional)
        return WC_OK;
    if (!hint->is_loose)
        return wc_fail_hint(hint, "%s: '%s' matches nothing", hint->verb, word);
    wc_warn("%s:%u: %s: '%s' matches nothing", hint->file, hint->line, hint->verb, word);
    return WC_OK;
}

static void add_words(wc_model *model, const char *line, GPtrArray *words)
{
    g_auto(GStrv) pieces = g_strsplit_set(line, " \t", -1);
    for (char **piece = pieces; *piece && **piece != '#'; piece++)
        if (**piece)
            g_ptr_array_add(words, (char *)wc_model_string(model, *piece));
}

static wc_status finish_hint(struct wc_hint *hint, GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    hint->words = (const char **)words->pdata;
    hint->is_optional = g_str_equal(hint->words[0], "optional") && hint->words[1];
    hint->words += hint->is_optional;
    hint->verb = *hint->words++;
    const struct verb *verb = find_verb(hint->verb);
    if (!verb)
        return wc_fail_hint(hint, "'%s' is not a hint", hint->verb);
    unsigned count = g_strv_length((char **)hint->words);
    if (count < verb->least_words || count > verb->most_words)
        return wc_fail_hint(hint, "expected '%s %s'", verb->name, verb->usage);
    return WC_OK;
}

static wc_status check_version(const struct wc_hint *hint, GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    g_autofree char *line = g_strjoinv(" ", (char **)words->pdata);
    if (!g_str_equal(line, FIRST_LINE))
        return wc_fail_hint(hint, "expected '" FIRST_LINE "', not '%s'", line);
    return WC_OK;
}

wc_status wc_read_hints(wc_model *model, const char *path, bool are_loose, GPtrArray *hints)
{
    g_autoptr(GBytes) contents = NULL;
    WC_TRY(wc_read_file(path, &contents));
    const char *text = g_bytes_get_data(contents, NULL);
    if (strlen(text) != g_bytes_get_size(contents))
        return wc_fail("%s is not a text file in UTF-8", path);
    g_auto(GStrv) lines = g_regex_split_simple(
        "\r\n|[\r\n]", text + wc_byte_order_mark_bytes(contents), G_REGEX_RAW, 0);
    bool has_version = false;
    for (unsigned i = 0; lines[i];) {
        struct wc_hint *hint = wc_model_alloc(model, sizeof *hint);
        *hint = (struct wc_hint){.file = path, .line = i + 1, .is_loose = are_loose};
        GPtrArray *words = wc_model_array(model);
        do /* an indented line continues the one before */
            add_words(model, lines[i++], words);
        while (words->len && lines[i] && (lines[i][0] == ' ' || lines[i][0] == '\t'));
        if (!words->len)
            continue;
        WC_TRY(has_version ? finish_hint(hint, words) : check_version(hint, words));
        if (has_version)
            g_ptr_array_add(hints, hint);
        has_version = true;
    }
    return has_version ? WC_OK : wc_fail("%s is empty: expected '" FIRST_LINE "'", path);
}

const struct wc_hint *wc_find_hint(const GPtrArray *hints, const char *verb)
{
    const struct wc_hint *found = NULL;
    WC_EACH_ITEM(struct wc_hint, hint, hints)
        if (g_str_equal(hint->verb, verb))
            found = hint;
    return found;
}

wc_status wc_apply_hints(wc_model *model, const GPtrArray *hints)
{
    wc_status status = WC_OK;
    WC_EACH_ITEM(struct wc_hint, hint, hints) {
        const struct verb *verb = find_verb(hint->verb);
        if (verb->action && verb->action(model, hint, verb->argument))
            status = WC_FAILED; /* and go on, to report every bad line at once */
    }
    return status;
}
