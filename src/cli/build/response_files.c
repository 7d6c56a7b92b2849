#include "cli/build/response_files.h"

#include "support/files.h"

enum {
    MAX_RESPONSE_FILES = 2000,     /* a command line; also ends a file that names itself */
    MAX_COMMAND_BYTES = 96 * 1024, /* Linux always allows 128 KiB with the environment */
};

/* g_shell_parse_argv() would not do: here '#' starts no comment, and CR is white space. */
static GStrv split_words(const char *next, const char *end)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    while (next < end) {
        if (g_ascii_isspace(*next)) {
            next++;
            continue;
        }
        g_autoptr(GString) word = g_string_new(NULL);
        for (char quote = 0; next < end && (quote || !g_ascii_isspace(*next)); next++) {
            if (*next == '\\' && next + 1 < end)
                g_string_append_c(word, *++next);
            else if (quote && *next == quote)
                quote = 0;
            else if (!quote && (*next == '"' || *next == '\''))
                quote = *next;
            else
                g_string_append_c(word, *next);
        }
        g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

wc_status wc_expand_response_files(char *const *arguments, GPtrArray *words, GPtrArray *files)
{
    for (; *arguments; arguments++) {
        const char *argument = *arguments;
        if (argument[0] != '@' || !g_file_test(argument + 1, G_FILE_TEST_EXISTS)) {
            g_ptr_array_add(words, g_strdup(argument));
            continue;
        }
        g_ptr_array_add(files, g_strdup(argument + 1));
        if (files->len > MAX_RESPONSE_FILES)
            return wc_fail("more than %d response files; does %s name itself?", MAX_RESPONSE_FILES,
                           argument + 1);
        g_autoptr(GBytes) contents = NULL;
        WC_TRY(wc_read_file(argument + 1, &contents));
        size_t size_bytes;
        const char *text = g_bytes_get_data(contents, &size_bytes);
        size_t mark_bytes = wc_byte_order_mark_bytes(contents);
        g_auto(GStrv) inner = split_words(text + mark_bytes, text + size_bytes);
        WC_TRY(wc_expand_response_files(inner, words, files));
    }
    return WC_OK;
}

wc_status wc_shorten_command(GPtrArray *command, const char *response_path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 1; i < command->len; i++) {
        g_string_append_c(text, '"');
        for (const char *c = command->pdata[i]; *c; c++) {
            if (*c == '"' || *c == '\\')
                g_string_append_c(text, '\\');
            g_string_append_c(text, *c);
        }
        g_string_append(text, "\"\n");
    }
    if (text->len + (command->len * sizeof(char *)) <= MAX_COMMAND_BYTES)
        return WC_OK;
    g_ptr_array_set_size(command, 1);
    g_ptr_array_add(command, g_strconcat("@", response_path, NULL));
    return wc_write_file(response_path, text->str, text->len);
}
