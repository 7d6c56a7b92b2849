/* Runs `warpc WORDS... -o OUT IN` with files in a private temporary folder. Success is judged
 * by OUT alone, which appears whole or not at all: the program may reap its own children. */
#include "runtime/jit/run_warpc.h"

#include "runtime/core/thread.h"
#include "runtime/os/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_MESSAGE_BYTES = 2048 };

struct job {
    char folder[PATH_MAX - 16];
    char input[PATH_MAX], output[PATH_MAX], messages[PATH_MAX];
};

/* The library lies in PREFIX/lib, in a folder for its architecture, or in lib/warpc/exec. */
static const char *find_warpc(char path[static PATH_MAX])
{
    static const char *const places[] = {"../bin/warpc", "../../bin/warpc", "../../../bin/warpc"};
    Dl_info self;
    const char *slash = dladdr((const void *)places, &self) ? strrchr(self.dli_fname, '/') : NULL;
    for (size_t i = 0; slash && i < WC_COUNT(places); i++) {
        snprintf(path, PATH_MAX, "%.*s/%s", (int)(slash - self.dli_fname), self.dli_fname,
                 places[i]);
        if (access(path, X_OK) == 0)
            return path;
    }
    return "warpc";
}

static warpc_status write_input(const struct job *job, const void *bytes, size_t size_bytes)
{
    int file = open(job->input, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    warpc_status status = WARPC_SUCCESS;
    if (file < 0 || !wc_write_all(file, bytes, size_bytes))
        status = wc_error(WARPC_ERROR_DRIVER, "cannot write %s: %m", job->input);
    if (file >= 0)
        close(file);
    return status;
}

static warpc_status run_warpc(struct job *job, const char *const *words)
{
    char path[PATH_MAX];
    char *arguments[WC_MAX_WARPC_WORDS + 5] = {(char *)find_warpc(path)}, **end = arguments + 1;
    while (*words)
        *end++ = (char *)*words++;
    memcpy(end, (char *[]){"-o", job->output, job->input}, 3 * sizeof *end);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, job->messages, O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    /* The compiler has children of its own to wait for, whatever this program does with signals. */
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error)
        return wc_error(WARPC_ERROR_NOT_FOUND, "running warpc: %s", strerror(error));
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return WARPC_SUCCESS;
}

/* The folder means nothing to the user. */
static void drop_folder(char *text, const char *folder)
{
    const size_t length = strlen(folder);
    while ((text = strstr(text, folder))) {
        const char *rest = text + length + (text[length] == '/');
        memmove(text, rest, strlen(rest) + 1);
    }
}

static warpc_status read_output(const struct job *job, void **bytes, size_t *size_bytes)
{
    if (access(job->output, F_OK) == 0)
        return wc_read_whole_file(job->output, bytes, size_bytes);

    void *messages;
    size_t length;
    WC_TRY(wc_read_whole_file(job->messages, &messages, &length));
    char *text = messages;
    length = length < MAX_MESSAGE_BYTES ? length : MAX_MESSAGE_BYTES;
    while (length && text[length - 1] == '\n')
        length--;
    text[length] = '\0';
    drop_folder(text, job->folder);
    wc_record_error("%s", text);
    free(messages);
    return WARPC_ERROR_NO_CODE;
}

warpc_status wc_run_warpc(const char *const *words, const char *input_name, const void *input,
                          size_t input_bytes, void **bytes, size_t *size_bytes)
{
    struct job job;
    const char *temporary = secure_getenv("TMPDIR");
    snprintf(job.folder, sizeof job.folder, "%s/warpc-XXXXXX",
             temporary && *temporary ? temporary : P_tmpdir);
    if (!mkdtemp(job.folder))
        return wc_error(WARPC_ERROR_DRIVER, "cannot create %s to compile it in: %m", job.folder);
    snprintf(job.input, sizeof job.input, "%s/%.14s", job.folder, input_name);
    snprintf(job.output, sizeof job.output, "%s/out.hipfb", job.folder);
    snprintf(job.messages, sizeof job.messages, "%s/messages", job.folder);

    warpc_status status = write_input(&job, input, input_bytes);
    if (!status)
        status = run_warpc(&job, words);
    if (!status)
        status = read_output(&job, bytes, size_bytes);
    unlink(job.input);
    unlink(job.output);
    unlink(job.messages);
    rmdir(job.folder);
    return status;
}
