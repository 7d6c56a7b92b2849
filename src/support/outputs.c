#include "support/outputs.h"

#include "support/files.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool are_one_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_regular(const char *path, int standard_fd, struct stat *file)
{
    return path && !(g_str_equal(path, "-") ? fstat(standard_fd, file) : stat(path, file)) &&
           S_ISREG(file->st_mode);
}

wc_status wc_protect_input(const char *input, const char *output)
{
    struct stat from, to;
    if (is_regular(output, STDOUT_FILENO, &to) && is_regular(input, STDIN_FILENO, &from) &&
        are_one_file(&from, &to))
        return wc_fail("the output would overwrite the input %s",
                       g_str_equal(input, "-") ? output : input);
    return WC_OK;
}

static bool are_one_place(const char *first, const char *second)
{
    struct stat a, b;
    if (!stat(first, &a) && !stat(second, &b))
        return S_ISREG(a.st_mode) && are_one_file(&a, &b);
    g_autofree char *folder_a = g_path_get_dirname(first), *name_a = g_path_get_basename(first);
    g_autofree char *folder_b = g_path_get_dirname(second), *name_b = g_path_get_basename(second);
    return g_str_equal(name_a, name_b) && !g_str_equal(first, "-") && !stat(folder_a, &a) &&
           !stat(folder_b, &b) && are_one_file(&a, &b);
}

wc_status wc_check_outputs_differ(const char *first, const char *second)
{
    if (first && second && are_one_place(first, second))
        return wc_fail("two outputs both name %s", first);
    return WC_OK;
}

bool wc_file_has_mark(const char *path, const char *mark)
{
    FILE *file = wc_is_pipe(path) ? NULL : fopen(path, "rbe");
    if (!file)
        return false;
    char head[256];
    size_t size_bytes = fread(head, 1, sizeof head, file);
    fclose(file);
    return memmem(head, size_bytes, mark, strlen(mark));
}
