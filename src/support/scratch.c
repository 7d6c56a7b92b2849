/* Temporary folders. Those of one process lie in one root, which a second process, the sweeper,
 * removes once nobody holds the pipe to it. So the root goes however its owner ends. */
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *root;
static unsigned folder_count;
static volatile sig_atomic_t sweeper, sweeper_fd;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *file,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    enum { MAX_OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Signals are blocked, and stay so in the sweeper. */
static bool start_sweeper(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return false;
    pid_t pid = fork();
    if (pid == 0) {
        dup2(ends[0], STDIN_FILENO);
        closefrom(STDIN_FILENO + 1);
        for (char byte; read(STDIN_FILENO, &byte, 1) > 0;)
            continue;
        remove_tree(root);
        _exit(0);
    }
    close(ends[0]);
    if (pid < 0) {
        close(ends[1]);
        return false;
    }
    setpgid(pid, pid); /* out of reach of a SIGKILL for the owner's whole group */
    sweeper_fd = ends[1];
    sweeper = pid;
    return true;
}

static wc_status make_root(void)
{
    const char *folder = g_getenv("TMPDIR");
    /* LLVM's tools replace each '%' in the path of a temporary file by a random digit. */
    if (!folder || !*folder || strchr(folder, '%'))
        folder = "/tmp";
    /* A relative path might be taken for an option, or for a response file. */
    g_free(root);
    root = g_strconcat(g_path_is_absolute(folder) ? "" : "./", folder, "/warpc-XXXXXX", NULL);
    sigset_t all, old;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &old);
    wc_status status = WC_OK;
    if (!g_mkdtemp(root)) {
        status = wc_fail("cannot make a folder in %s: %s", folder, g_strerror(errno));
    } else if (!start_sweeper()) {
        status = wc_fail("cannot start a process: %s", g_strerror(errno));
        rmdir(root);
    }
    sigprocmask(SIG_SETMASK, &old, NULL);
    return status;
}

void wc_remove_all_scratch(void)
{
    if (!sweeper)
        return;
    close(sweeper_fd);
    sweeper_fd = -1;
    while (waitpid(sweeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    sweeper = 0;
}

wc_scratch *wc_scratch_new(void)
{
    if (!folder_count && make_root())
        return NULL;
    folder_count++;
    g_autoptr(wc_scratch) path = g_build_filename(root, "XXXXXX", NULL);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    wc_fail("cannot make a folder in %s: %s", root, g_strerror(errno));
    return NULL;
}

void wc_scratch_free(wc_scratch *scratch)
{
    if (!scratch)
        return;
    remove_tree(scratch);
    g_free(scratch);
    if (!--folder_count)
        wc_remove_all_scratch();
}
