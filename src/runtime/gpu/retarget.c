/* Runs `warpc retarget --targets=TARGET -o OUT IN` in a private temporary folder. Success is judged
 * by OUT alone, which appears whole or not at all: the program may reap its own children. */
#include "runtime/gpu/retarget.h"

#include "abi/manifest.h"
#include "runtime/files.h"
#include "runtime/thread.h"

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

struct job {
    char folder[PATH_MAX - 16];
    char input[PATH_MAX], output[PATH_MAX], messages[PATH_MAX];
};

/* The library lies in PREFIX/lib, or in a folder for its architecture below that. */
static const char *find_warpc(char path[static PATH_MAX])
{
    static const char *const places[] = {"../bin/warpc", "../../bin/warpc"};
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

static warpc_status write_input(const struct job *job, const struct wc_bundle *bundle)
{
    int file = open(job->input, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    warpc_status status = WARPC_SUCCESS;
    if (file < 0 || !wc_write_all(file, bundle->bytes, bundle->size_bytes))
        status = wc_error(WARPC_ERROR_DRIVER, "cannot write %s: %m", job->input);
    if (file >= 0)
        close(file);
    return status;
}

static warpc_status run_warpc(struct job *job, const char *target)
{
    char path[PATH_MAX], targets[128];
    snprintf(targets, sizeof targets, "--targets=%s", target);
    char *arguments[] = {
        (char *)find_warpc(path), "retarget", targets, "-o", job->output, job->input, NULL};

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
        return wc_error(WARPC_ERROR_NO_CODE,
                        "or install warpc here, to have it compiled on first "
                        "use (running warpc: %s)",
                        strerror(error));
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return WARPC_SUCCESS;
}

static warpc_status run_job(struct job *job, const struct wc_bundle *bundle, const char *target,
                            void **bytes, size_t *size_bytes)
{
    WC_TRY(write_input(job, bundle));
    WC_TRY(run_warpc(job, target));
    if (access(job->output, F_OK) == 0)
        return wc_read_whole_file(job->output, bytes, size_bytes);

    void *messages;
    size_t length;
    WC_TRY(wc_read_whole_file(job->messages, &messages, &length));
    while (length && ((const char *)messages)[length - 1] == '\n')
        length--;
    wc_record_error("`warpc retarget` failed: %.*s", length < 1024 ? (int)length : 1024,
                    (const char *)messages);
    free(messages);
    return WARPC_ERROR_NO_CODE;
}

warpc_status wc_retarget(const struct wc_bundle *bundle, const char *target, void **bytes,
                         size_t *size_bytes)
{
    struct wc_bundle_entry entry;
    if (!wc_bundle_find(bundle, WC_ENTRY_IR, &entry))
        return wc_error(WARPC_ERROR_NO_CODE, "it has no device IR to compile now");

    struct job job;
    const char *temporary = secure_getenv("TMPDIR");
    snprintf(job.folder, sizeof job.folder, "%s/warpc-XXXXXX",
             temporary && *temporary ? temporary : P_tmpdir);
    if (!mkdtemp(job.folder))
        return wc_error(WARPC_ERROR_DRIVER, "cannot create %s to compile it in: %m", job.folder);
    snprintf(job.input, sizeof job.input, "%s/in.hipfb", job.folder);
    snprintf(job.output, sizeof job.output, "%s/out.hipfb", job.folder);
    snprintf(job.messages, sizeof job.messages, "%s/messages", job.folder);

    warpc_status status = run_job(&job, bundle, target, bytes, size_bytes);
    unlink(job.input);
    unlink(job.output);
    unlink(job.messages);
    rmdir(job.folder);
    return status;
}
