/* usage: api_test [GROUP]. Exits with 77 if WARPC_ON names a device that is not here. */
#include "api.h"

#include <libgen.h>
#include <limits.h>

WARPC_KERNEL void add(int *values, size_t count, int amount)
{
    if (warpc_global_id(0) < count)
        values[warpc_global_id(0)] += amount;
}

static const char *folder;

const char *path_of(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static int lacks_device(void)
{
    return !warpc_current_device() && puts(warpc_last_error());
}

/* This process never opens a device, as a child could not use a GPU after that. */
static bool fails_in_child(int (*function)(void))
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(TIMEOUT_SECONDS);
        exit(function());
    }
    return waitpid(child, &status, 0) != child || status != 0;
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } groups[] = {
        {"launches", test_launches},   {"memory", test_memory},   {"streams", test_streams},
        {"variables", test_variables}, {"modules", test_modules}, {"process", test_process},
        {"cuda", test_cuda},           {"graphs", test_graphs},   {"pools", test_pools}};
    folder = dirname(arguments[0]);
    if (fails_in_child(lacks_device))
        return SKIPPED;
    bool failed = false;
    for (size_t i = 0; i < COUNT(groups); i++)
        if (count < 2 ? groups[i].run != NULL : strcmp(arguments[1], groups[i].name) == 0)
            failed |= fails_in_child(groups[i].run);
    return failed;
}
