#include "support/process.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void add_words(GPtrArray *command, va_list words)
{
    for (const char *word; (word = va_arg(words, const char *));)
        g_ptr_array_add(command, g_strdup(word));
}

GPtrArray *wc_command(const char *program, ...)
{
    GPtrArray *command = g_ptr_array_new_null_terminated(16, g_free, TRUE);
    g_ptr_array_add(command, g_strdup(program));
    va_list words;
    va_start(words, program);
    add_words(command, words);
    va_end(words);
    return command;
}

void wc_command_add(GPtrArray *command, ...)
{
    va_list words;
    va_start(words, command);
    add_words(command, words);
    va_end(words);
}

void wc_command_add_all(GPtrArray *command, char *const *words)
{
    for (; words && *words; words++)
        g_ptr_array_add(command, g_strdup(*words));
}

wc_status wc_start_redirected(const GPtrArray *command, int output_fd, int error_fd, GPid *pid)
{
    char *const *words = (char *const *)command->pdata;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output_fd >= 0)
        posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    if (error_fd >= 0)
        posix_spawn_file_actions_adddup2(&actions, error_fd, STDERR_FILENO);
    int error = posix_spawnp(pid, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? wc_fail("cannot run %s: %s", words[0], g_strerror(error)) : WC_OK;
}

wc_status wc_wait(const GPtrArray *command, GPid pid)
{
    const char *program = command->pdata[0];
    int status;
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return wc_fail("cannot wait for %s: %s", program, g_strerror(errno));
    if (WIFSIGNALED(status))
        return wc_fail("%s was killed: %s", program, g_strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) ? WC_FAILED : WC_OK;
}

wc_status wc_run(const GPtrArray *command)
{
    GPid pid;
    WC_TRY(wc_start_redirected(command, -1, -1, &pid));
    return wc_wait(command, pid);
}

wc_status wc_exec(const GPtrArray *command)
{
    char *const *words = (char *const *)command->pdata;
    execvp(words[0], words);
    return wc_fail("cannot run %s: %s", words[0], g_strerror(errno));
}
