/* Runs `warpc WORDS... -o OUT IN` with files in a private temporary folder. Success is judged
 * by OUT alone, which appears whole or not at all: the program may reap its own children. */
#include "runtime/jit/client.h"

#include "runtime/core/files.h"
#include "runtime/core/thread.h"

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

struct jit_files {
    char folder[PATH_MAX - 16];
    char input[PATH_MAX], output[PATH_MAX], messages[PATH_MAX];
};

static bool is_program(char path[static PATH_MAX], const char *folder, size_t length,
                       const char *name)
{
    snprintf(path, PATH_MAX, "%.*s/%s", (int)length, folder, name);
    return access(path, X_OK) == 0;
}

/* The library lies in PREFIX/lib, in a folder for its architecture, or in lib/warpc/exec. */
static bool find_warpc(char path[static PATH_MAX])
{
    static const char *const places[] = {"../bin/warpc", "../../bin/warpc", "../../../bin/warpc"};
    Dl_info self;
    const char *slash = dladdr((const void *)places, &self) ? strrchr(self.dli_fname, '/') : NULL;
    for (size_t i = 0; slash && i < WC_COUNT(places); i++)
        if (is_program(path, self.dli_fname, (size_t)(slash - self.dli_fname), places[i]))
            return true;
    const char *folders = secure_getenv("PATH");
    for (folders = folders ? folders : "/bin:/usr/bin"; *folders; folders += *folders == ':') {
        const size_t length = strcspn(folders, ":");
        if (length && is_program(path, folders, length, "warpc"))
            return true;
        folders += length;
    }
    return false;
}

static warpc_status write_input(const struct jit_files *files, const void *bytes, size_t size_bytes)
{
    int file = open(files->input, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    warpc_status status = WARPC_SUCCESS;
    if (file < 0 || !wc_write_all(file, bytes, size_bytes))
        status = wc_error(WARPC_ERROR_DRIVER, "cannot write %s: %m", files->input);
    if (file >= 0)
        close(file);
    return status;
}

static warpc_status run_warpc(const char *warpc, const struct wc_jit_request *request,
                              const struct jit_files *files)
{
    const char *words[WC_JIT_MAX_WORDS + 5] = {warpc}, **end = words + 1;
    wc_jit_words(request, end);
    while (*end)
        end++;
    memcpy(end, (const char *[]){"-o", files->output, files->input}, 3 * sizeof *end);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, files->messages, O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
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
    int error = posix_spawn(&child, warpc, &actions, &attributes, (char **)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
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

static warpc_status read_output(const struct jit_files *files, void **bytes, size_t *size_bytes)
{
    if (access(files->output, F_OK) == 0)
        return wc_read_whole_file(files->output, bytes, size_bytes);

    void *messages;
    size_t length;
    WC_TRY(wc_read_whole_file(files->messages, &messages, &length));
    char *text = messages;
    length = length < MAX_MESSAGE_BYTES ? length : MAX_MESSAGE_BYTES;
    while (length && text[length - 1] == '\n')
        length--;
    text[length] = '\0';
    drop_folder(text, files->folder);
    wc_record_error("%s", text);
    free(messages);
    return WARPC_ERROR_NO_CODE;
}

warpc_status wc_jit_build(const struct wc_jit_request *request, void **bytes, size_t *size_bytes)
{
    char warpc[PATH_MAX];
    if (!find_warpc(warpc))
        return wc_error(WARPC_ERROR_NOT_FOUND, "running warpc: %s", strerror(ENOENT));
    const struct wc_cache_key key = wc_jit_key(request, warpc);
    *bytes = wc_cache_load(&key, size_bytes);
    if (*bytes)
        return WARPC_SUCCESS;

    struct jit_files files;
    const char *temporary = secure_getenv("TMPDIR");
    snprintf(files.folder, sizeof files.folder, "%s/warpc-XXXXXX",
             temporary && *temporary ? temporary : P_tmpdir);
    if (!mkdtemp(files.folder))
        return wc_error(WARPC_ERROR_DRIVER, "cannot create %s to compile it in: %m", files.folder);
    snprintf(files.input, sizeof files.input, "%s/%.14s", files.folder, request->input_name);
    snprintf(files.output, sizeof files.output, "%s/out.hipfb", files.folder);
    snprintf(files.messages, sizeof files.messages, "%s/messages", files.folder);

    warpc_status status = write_input(&files, request->input, request->input_bytes);
    if (!status)
        status = run_warpc(warpc, request, &files);
    if (!status)
        status = read_output(&files, bytes, size_bytes);
    unlink(files.input);
    unlink(files.output);
    unlink(files.messages);
    rmdir(files.folder);
    return status;
}
