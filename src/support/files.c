#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

char *wc_installed_path(const char *relative_path)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    /* Programs are in bin/ or lib/warpc/. */
    const char *up = g_str_has_suffix(folder, "/lib/warpc") ? "../.." : "..";
    g_autofree char *path = g_build_filename(folder, up, relative_path, NULL);
    return g_canonicalize_filename(path, NULL);
}

char *wc_replace_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    size_t stem_length = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return g_strdup_printf("%.*s%s", (int)stem_length, path, suffix);
}

/* GLib's message ends with the system's reason, after naming a temporary file. */
static const char *reason(const GError *error)
{
    const char *colon = g_strrstr(error->message, ": ");
    return colon ? colon + 2 : error->message;
}

bool wc_is_pipe(const char *path)
{
    struct stat file;
    return g_str_equal(path, "-") || (stat(path, &file) == 0 && !S_ISREG(file.st_mode));
}

size_t wc_byte_order_mark_bytes(GBytes *text)
{
    static const char mark[] = {'\xEF', '\xBB', '\xBF'};
    size_t size_bytes;
    const void *data = g_bytes_get_data(text, &size_bytes);
    return size_bytes >= sizeof mark && memcmp(data, mark, sizeof mark) == 0 ? sizeof mark : 0;
}

wc_status wc_read_file(const char *path, GBytes **contents)
{
    g_autoptr(GError) error = NULL;
    char *data;
    size_t size_bytes;
    if (!g_file_get_contents(g_str_equal(path, "-") ? "/dev/stdin" : path, &data, &size_bytes,
                             &error))
        return wc_fail("cannot read %s: %s", path, reason(error));
    *contents = g_bytes_new_take(data, size_bytes);
    return WC_OK;
}

static wc_status write_stream(FILE *stream, const char *path, const void *data, size_t size_bytes)
{
    if (!stream || fwrite(data, 1, size_bytes, stream) != size_bytes || fflush(stream))
        return wc_fail("cannot write %s: %s", path, g_strerror(errno));
    return WC_OK;
}

wc_status wc_write_file(const char *path, const void *data, size_t size_bytes)
{
    if (strcmp(path, "-") == 0)
        return write_stream(stdout, "to standard output", data, size_bytes);

    /* Renaming over /dev/null, a pipe or a link, such as /dev/stdout, would replace it. */
    if (wc_is_pipe(path) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        FILE *stream = fopen(path, "wb");
        wc_status status = write_stream(stream, path, data, size_bytes);
        if (stream)
            fclose(stream);
        return status;
    }

    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(
            path, data, (gssize)size_bytes,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, &error))
        return wc_fail("cannot write %s: %s", path, reason(error));
    return WC_OK;
}

wc_status wc_write_bytes(const char *path, GBytes *contents)
{
    return wc_write_file(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
}
