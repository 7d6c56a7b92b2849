/* Runs the command under the tracer, in three processes:
 *
 *   the front      is what the user started. It passes signals on, and ends as the program did.
 *   the collector  is its child and writes the trace. It leaves the process group, so that it can
 *                  finish the trace even if the whole group is killed.
 *   the program    is the collector's child, and stays in the group, with the terminal. */
#include "trace/collector/collector.h"
#include "trace/protocol/life.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    BUSY_BYTES = 64 * 1024, /* after reading this much, the collector looks again at once */
    SHORTEST_SLEEP_US = 250,
    LONGEST_SLEEP_US = 8000,
    /* How long the program's orphans are waited for, unless they have made traced calls. */
    GRACE_MS = 2000,
};

/* Shared by the three. */
struct family {
    _Atomic pid_t program; /* 0 once it has been reaped */
    atomic_bool has_status, should_stop_waiting;
    int wait_status;
    pid_t front;
    sigset_t mask; /* the two that the program inherits */
    struct sigaction child_action;
};

static _Noreturn void run_program(const struct wc_trace *trace, struct family *family,
                                  char **environment)
{
    family->program = getpid();
    sigaction(SIGCHLD, &family->child_action, NULL);
    sigprocmask(SIG_SETMASK, &family->mask, NULL);
    char **command = trace->options->command;
    execvpe(command[0], command, environment);
    int error = errno;
    wc_fail("cannot run %s: %s", command[0], g_strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}

/* If the program closes its input or output, whoever is at the other end must notice. */
static void let_go_of_streams(int started_fd)
{
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    close(started_fd);
}

/* Returns whether any child is left. Orphans become children too. */
static bool reap(struct family *family, pid_t program)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == program && !family->has_status) {
            family->program = 0;
            family->wait_status = status;
            family->has_status = true;
        }
    }
    return !pid;
}

static void collect_until_end(wc_collector *collector, struct wc_session *session,
                              struct family *family, pid_t program)
{
    uint64_t last_need_ns = wc_now_ns();
    for (long sleep_us = SHORTEST_SLEEP_US; reap(family, program);) {
        bool has_live_threads;
        size_t read_bytes = wc_collect(collector, &has_live_threads);
        bool is_front_killed = getppid() != family->front;
        if (is_front_killed && !family->has_status)
            kill(program, SIGKILL);
        if (!family->has_status || read_bytes || has_live_threads)
            last_need_ns = wc_now_ns();
        if (family->has_status && (is_front_killed || family->should_stop_waiting ||
                                   wc_now_ns() - last_need_ns > GRACE_MS * 1000000ULL))
            return;
        sleep_us = read_bytes ? SHORTEST_SLEEP_US : MIN(2 * sleep_us, LONGEST_SLEEP_US);
        if (read_bytes < BUSY_BYTES) {
            session->is_collector_asleep = true;
            wc_sleep_on(&session->is_collector_asleep, true, sleep_us);
            session->is_collector_asleep = false;
        }
    }
}

static wc_status run_collector(struct wc_trace *trace, struct family *family, int started_fd)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1L);
    wc_begin_life(&trace->session->collector_life);
    g_auto(GStrv) environment = wc_session_environment(trace);
    pid_t program = fork();
    if (program < 0)
        return wc_fail("cannot start a process: %s", g_strerror(errno));
    if (!program)
        run_program(trace, family, environment);
    setpgid(0, 0);
    let_go_of_streams(started_fd);

    wc_collector *collector = wc_collector_new(trace, program);
    collect_until_end(collector, trace->session, family, program);
    wc_status status = wc_finish_collecting(collector);
    wc_warn_of_gaps(trace);
    return status;
}

/* The terminal's signals, and those that the program sends to its group, have reached it already.
 */
static void pass_on(struct family *family, const siginfo_t *signal)
{
    pid_t program = family->program;
    bool is_hangup_of_leader = signal->si_signo == SIGHUP && getsid(0) == getpid();
    if (!program)
        family->should_stop_waiting = true;
    else if (signal->si_code == SI_KERNEL ? is_hangup_of_leader || signal->si_signo == SIGALRM
                                          : signal->si_pid != program)
        kill(program, signal->si_signo);
}

static int end_like(int wait_status)
{
    if (WIFEXITED(wait_status))
        return WEXITSTATUS(wait_status);
    int number = WTERMSIG(wait_status);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    prctl(PR_SET_DUMPABLE, 0L); /* the program's core is the one that is wanted */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return 128 + number;
}

static int run_front(struct family *family, pid_t collector, const sigset_t *passed, int started_fd)
{
    char nothing;
    while (read(started_fd, &nothing, 1) < 0 && errno == EINTR)
        continue;
    int status;
    while (!waitpid(collector, &status, WNOHANG)) {
        siginfo_t signal;
        if (sigwaitinfo(passed, &signal) > 0 && signal.si_signo != SIGCHLD)
            pass_on(family, &signal);
    }
    if (WIFSIGNALED(status))
        wc_fail("the trace is incomplete: its collector died (%s)", g_strsignal(WTERMSIG(status)));
    int exit_status = family->has_status ? end_like(family->wait_status) : WC_FAILED;
    return exit_status ? exit_status : status != 0;
}

int wc_run_traced(struct wc_trace *trace)
{
    struct family *family =
        mmap(NULL, sizeof *family, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int started[2]; /* closed once the program runs */
    if (family == MAP_FAILED || pipe2(started, O_CLOEXEC))
        return wc_fail("cannot start the tracer: %s", g_strerror(errno));
    family->front = getpid();
    sigset_t passed;
    sigfillset(&passed);
    sigdelset(&passed, SIGTSTP); /* the front stops along with the program, for the shell to see */
    sigdelset(&passed, SIGTTIN);
    sigdelset(&passed, SIGTTOU);
    sigprocmask(SIG_BLOCK, &passed, &family->mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &family->child_action);

    pid_t collector = fork();
    if (collector < 0)
        return wc_fail("cannot start a process: %s", g_strerror(errno));
    if (!collector)
        _exit((int)run_collector(trace, family, started[1]));
    let_go_of_streams(started[1]);
    return run_front(family, collector, &passed, started[0]);
}
