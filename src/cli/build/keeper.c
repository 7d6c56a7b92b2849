/* A keeper adopts the orphans of its command, so it can end them all, and it watches a pipe that
 * closes when warpc ends. A process group would not do: it would take the command away from the
 * terminal's input and from Ctrl-Z. */
#include "cli/build/keeper.h"

#include "support/files.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ending_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

/* Only warpc itself holds the end for writing. */
static int lifeline[2] = {-1, -1};

static void clean_up_and_die(int number)
{
    close(lifeline[1]);
    wc_remove_all_scratch(); /* which waits for the keepers, as they share the folders */
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void handle_ending_signals(void (*handler)(int))
{
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        struct sigaction action;
        sigaction(ending_signals[i], NULL, &action);
        if (action.sa_handler == SIG_IGN)
            continue;
        action = (struct sigaction){.sa_handler = handler};
        sigfillset(&action.sa_mask);
        sigaction(ending_signals[i], &action, NULL);
    }
}

void wc_clean_up_on_signals(void)
{
    handle_ending_signals(clean_up_and_die);
}

static pid_t parent_of(const char *pid)
{
    g_autofree char *path = g_build_filename("/proc", pid, "stat", NULL);
    g_autofree char *text = NULL;
    /* It reads "PID (NAME) STATE PARENT ...". */
    const char *rest = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    return rest ? (pid_t)strtol(rest + strlen(") S"), NULL, 10) : 0;
}

/* Signals those that are not yet in `signalled`, and adds them. */
static void signal_children(int number, GHashTable *signalled)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        pid_t pid = (pid_t)strtol(name, NULL, 10);
        if (pid > 0 && parent_of(name) == getpid() &&
            g_hash_table_add(signalled, GINT_TO_POINTER(pid)))
            kill(pid, number);
    }
}

/* SIGTERM comes first, so that compilers and linkers remove what they have half written. */
static void end_descendants(void)
{
    enum { PAUSE_US = 2000, GRACE_US = 1000000 };
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) killed = g_hash_table_new(NULL, NULL);
    gint64 deadline_us = g_get_monotonic_time() + GRACE_US;
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended)
            continue;
        bool is_late = g_get_monotonic_time() > deadline_us;
        signal_children(is_late ? SIGKILL : SIGTERM, is_late ? killed : asked);
        g_usleep(PAUSE_US);
    }
}

static void wake(G_GNUC_UNUSED int number)
{
}

/* It starts with all signals blocked. `mask` is the one that warpc had. */
static wc_status keep(const GPtrArray *command, const sigset_t *mask)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    handle_ending_signals(wake);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    sigset_t all, waiting = *mask;
    sigprocmask(SIG_SETMASK, mask, &all);
    GPid pid;
    WC_TRY(wc_start_redirected(command, -1, -1, &pid));
    sigprocmask(SIG_SETMASK, &all, NULL);
    sigdelset(&waiting, SIGCHLD);

    struct pollfd warpc = {.fd = lifeline[0]};
    siginfo_t ending = {0};
    while (!waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOHANG | WNOWAIT) && !ending.si_pid &&
           ppoll(&warpc, 1, NULL, &waiting) <= 0)
        continue;
    wc_status status = ending.si_pid ? wc_wait(command, pid) : WC_FAILED;
    /* What a command leaves running on purpose, such as a compiler cache's server, may stay. */
    if (ending.si_code != CLD_EXITED || (status && poll(&warpc, 1, 0) > 0))
        end_descendants();
    return status;
}

wc_status wc_start_kept(const GPtrArray *command, int error_fd, const char *folder, GPid *keeper)
{
    if (lifeline[0] < 0 && pipe2(lifeline, O_CLOEXEC))
        return wc_fail("cannot make a pipe: %s", g_strerror(errno));
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &mask);
    *keeper = fork();
    if (*keeper == 0) {
        close(lifeline[1]);
        if (error_fd >= 0)
            dup2(error_fd, STDERR_FILENO);
        g_setenv("TMPDIR", folder, TRUE);
        _exit(keep(command, &mask));
    }
    int error = errno;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return *keeper > 0 ? WC_OK : wc_fail("cannot start a process: %s", g_strerror(error));
}
