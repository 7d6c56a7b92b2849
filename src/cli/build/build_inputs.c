#include "cli/build/build_inputs.h"

#include "abi/host.h"
#include "support/process.h"

#include <string.h>

/* A hash table whose keys are texts that it owns. */
typedef GHashTable text_set;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_set, g_hash_table_unref)

static text_set *text_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Valid until the set changes. The caller frees only the array. */
static const char **members(text_set *set)
{
    return (const char **)g_hash_table_get_keys_as_array(set, NULL);
}

static bool is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The lines of the first rule of a dependency file, without the backslashes that join them. */
static GStrv read_rule(const struct wc_build *build, const char *name)
{
    g_autofree char *path = g_build_filename(build->scratch, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !strstr(text, ": "))
        return NULL;
    char *rule = strstr(text, ": ") + 1;
    char *end = strstr(rule, "\n\n");
    if (end)
        *end = '\0';
    return g_strsplit(g_strchomp(rule), " \\\n", 0);
}

/* Takes the next path from a line, undoing make's escapes. */
static char *take_path(const char **line)
{
    GString *path = g_string_new(NULL);
    const char *c = *line;
    for (; *c && *c != ' '; c++) {
        if ((c[0] == '\\' && (c[1] == ' ' || c[1] == '#')) || (c[0] == '$' && c[1] == '$'))
            c++;
        g_string_append_c(path, *c);
    }
    *line = c + strspn(c, " ");
    return g_string_free(path, FALSE);
}

/* Fails unless each path that the dependency file lists is a file: it may have been misread. */
static bool add_listed_files(const struct wc_build *build, const char *name, text_set *files)
{
    g_auto(GStrv) lines = read_rule(build, name);
    for (char **line = lines; line && *line; line++) {
        const char *rest = g_strchug(*line);
        if (is_file(rest)) { /* GNU ld escapes nothing */
            g_hash_table_add(files, g_strdup(rest));
            continue;
        }
        while (*rest) {
            char *path = take_path(&rest);
            bool exists = is_file(path);
            g_hash_table_add(files, path);
            if (!exists)
                return false;
        }
    }
    return lines != NULL;
}

/* As dependency files spell the start of a path in this folder: "" or "include/". */
static char *folder_prefix(const char *folder)
{
    g_autofree char *prefix = g_build_filename(folder, "/", NULL);
    const char *start = prefix;
    while (g_str_has_prefix(start, "./"))
        start += 1 + strspn(start + 1, "/");
    return g_strdup(start);
}

static void add_folder_of(const char *path, text_set *prefixes)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_hash_table_add(prefixes, folder_prefix(folder));
}

/* The folders that clang says it searches, or would if they existed. */
static bool add_include_folders(const wc_cc_line *line, text_set *prefixes)
{
    g_autoptr(GPtrArray) command = wc_command(WC_CLANG, "-E", "-v", "-x", "c", "/dev/null", NULL);
    wc_add_clang_flags(line, command);
    g_autofree char *report = NULL;
    if (!g_spawn_sync(NULL, (char **)command->pdata, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                      NULL, &report, NULL, NULL))
        return false;
    static const char missing[] = "ignoring nonexistent directory \"";
    g_auto(GStrv) lines = g_strsplit(report, "\n", 0);
    bool in_list = false;
    for (char **text = lines; *text; text++) {
        if (g_str_has_prefix(*text, missing)) {
            (*text)[strlen(*text) - 1] = '\0';
            g_hash_table_add(prefixes, folder_prefix(*text + strlen(missing)));
        } else if (g_str_has_suffix(*text, "search starts here:")) {
            in_list = true;
        } else if (g_str_equal(*text, "End of search list.")) {
            return true;
        } else if (in_list && **text == ' ') {
            g_hash_table_add(prefixes, folder_prefix(*text + 1));
        }
    }
    return false;
}

/* Adds the headers that a text asks about with __has_include. Returns false if the text can make
 * the result depend on the time, or on a file that cannot be named here. */
static bool scan_text(const char *text, text_set *header_names)
{
    static const char *const unlisted[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", "__has_embed",
                                           ".incbin"};
    for (size_t i = 0; i < G_N_ELEMENTS(unlisted); i++)
        if (strstr(text, unlisted[i]))
            return false;
    while ((text = strstr(text, "__has_include"))) {
        text += strcspn(text, "() \t\r\n");
        text += strspn(text, " \t");
        if (*text != '(')
            continue;
        text += 1 + strspn(text + 1, " \t");
        if (*text != '"' && *text != '<')
            return false;
        g_hash_table_add(header_names, g_strndup(text + 1, strcspn(text + 1, "\">\n")));
    }
    return true;
}

/* Adds every name in every folder. */
static void add_candidates(text_set *prefixes, text_set *names, text_set *inputs)
{
    g_autofree const char **folders = members(prefixes);
    g_autofree const char **files = members(names);
    for (const char **name = files; *name; name++) {
        if (g_path_is_absolute(*name))
            g_hash_table_add(inputs, g_strdup(*name));
        else
            for (const char **prefix = folders; *prefix; prefix++)
                g_hash_table_add(inputs, g_strconcat(*prefix, *name, NULL));
    }
}

/* Adds each name under which a search could have found the header. */
static void add_header_names(const char *path, const char *const *searched, text_set *names)
{
    for (; *searched; searched++)
        if (g_str_has_prefix(path, *searched))
            g_hash_table_add(names, g_strdup(path + strlen(*searched)));
}

static bool add_compile_inputs(const struct wc_build *build, text_set *inputs)
{
    g_autoptr(text_set) read = text_set_new();
    for (unsigned i = wc_cc_line_count(build->line, WC_ROLE_SOURCE); i-- > 0;) {
        g_autofree char *name = g_strdup_printf("%u.d", i);
        if (!add_listed_files(build, name, read))
            return false;
    }
    g_autoptr(text_set) search_path = text_set_new();
    if (!add_include_folders(build->line, search_path))
        return false;
    g_autofree const char **searched = members(search_path);

    /* A quoted #include looks first beside its own file, and -include in the current folder. */
    g_autoptr(text_set) neighbours = text_set_new();
    g_hash_table_add(neighbours, g_strdup(""));
    g_autoptr(text_set) names = text_set_new();
    g_autofree const char **paths = members(read);
    for (const char **path = paths; *path; path++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(*path, &text, NULL, NULL) || !scan_text(text, names))
            return false;
        g_hash_table_add(inputs, g_strdup(*path));
        add_header_names(*path, searched, names);
        if (strchr(text, '"'))
            add_folder_of(*path, neighbours);
    }
    WC_EACH_ARGUMENT(flag, build->line)
        if (!scan_text(flag->next_word ? flag->next_word : flag->word, names))
            return false;
    add_candidates(search_path, names, inputs);
    add_candidates(neighbours, names, inputs);
    return true;
}

static void add_folders(const char *list, const char *separators, text_set *prefixes)
{
    g_auto(GStrv) folders = g_strsplit_set(list ? list : "", separators, 0);
    for (char **folder = folders; *folder; folder++)
        g_hash_table_add(prefixes, folder_prefix(**folder ? *folder : "."));
}

static void add_library_folders(const wc_cc_line *line, text_set *prefixes)
{
    add_folders("/usr/local/lib:/usr/local/lib/" WC_HOST_MULTIARCH, ":", prefixes);
    add_folders(g_getenv("LIBRARY_PATH"), ":", prefixes);
    WC_EACH_ARGUMENT(flag, line) {
        if (flag->role != WC_ROLE_LINK_FLAG || !flag->value)
            continue;
        if (g_str_equal(flag->name, "-L")) {
            g_hash_table_add(prefixes, folder_prefix(flag->value));
        } else if (!g_str_equal(flag->name, "-l")) {
            /* Any part of -Wl,-L,DIR or -Xlinker -LDIR may be one. */
            g_auto(GStrv) parts = g_strsplit_set(flag->value, ",=", 0);
            for (char **part = parts; *part; part++)
                add_folders(g_str_has_prefix(*part, "-L") ? *part + 2 : *part, ":", prefixes);
        }
    }
}

static bool add_link_inputs(const struct wc_build *build, text_set *inputs)
{
    g_autoptr(text_set) read = text_set_new();
    if (!add_listed_files(build, "link.d", read))
        return false;
    g_autoptr(text_set) folders = text_set_new();
    add_library_folders(build->line, folders);
    g_autofree const char **paths = members(read);
    for (const char **path = paths; *path; path++) {
        if (g_str_has_prefix(*path, build->scratch))
            continue;
        g_hash_table_add(inputs, g_strdup(*path));
        add_folder_of(*path, folders);
    }

    g_autoptr(text_set) names = text_set_new();
    WC_EACH_ARGUMENT(flag, build->line) {
        if (g_strcmp0(flag->name, "-l"))
            continue;
        if (flag->value[0] == ':') {
            g_hash_table_add(names, g_strdup(flag->value + 1));
        } else {
            g_hash_table_add(names, g_strconcat("lib", flag->value, ".so", NULL));
            g_hash_table_add(names, g_strconcat("lib", flag->value, ".a", NULL));
        }
    }
    add_candidates(folders, names, inputs);
    return true;
}

/* Such as a profile or a plug-in, which no dependency file lists. */
static void add_files_in_flags(const wc_cc_line *line, text_set *inputs)
{
    WC_EACH_ARGUMENT(flag, line) {
        const char *equals = strrchr(flag->word, '=');
        const char *value = equals ? equals + 1 : flag->next_word;
        if (value && is_file(value))
            g_hash_table_add(inputs, g_strdup(value));
    }
}

GStrv wc_build_inputs(const struct wc_build *build)
{
    WC_EACH_ARGUMENT(input, build->line)
        if ((input->role & WC_ROLE_INPUT) && wc_is_pipe(input->word))
            return NULL;
    g_autoptr(text_set) inputs = text_set_new();
    if (!add_compile_inputs(build, inputs) || !add_link_inputs(build, inputs))
        return NULL;
    add_files_in_flags(build->line, inputs);
    g_autofree const char **paths = members(inputs);
    return g_strdupv((char **)paths);
}
