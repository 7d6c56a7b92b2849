#include "cli/build/jobs.h"

#include "support/files.h"
#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct job {
    const GPtrArray *command;
    GPid pid;        /* 0 unless it runs */
    int messages_fd; /* -1 if they go straight to stderr */
    GString *messages;
};

static volatile sig_atomic_t interruption;

static void note_signal(int number)
{
    interruption = number;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
}

void wc_die_if_interrupted(void)
{
    if (interruption) {
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
}

bool wc_messages_have_colour(void)
{
    return isatty(STDERR_FILENO) && !g_getenv("NO_COLOR") && g_strcmp0(g_getenv("TERM"), "dumb");
}

/* Clang writes its messages a few bytes at a time, which parallel jobs, make's too, would mix. */
static wc_status start(struct job *job)
{
    job->messages_fd = memfd_create("messages", MFD_CLOEXEC);
    return wc_start_redirected(job->command, -1, job->messages_fd, &job->pid);
}

static wc_status finish(struct job *job)
{
    wc_status status = WC_FAILED;
    if (interruption) {
        kill(job->pid, interruption);
        waitpid(job->pid, NULL, 0);
    } else {
        status = wc_wait(job->command, job->pid);
    }
    job->pid = 0;
    job->messages = g_string_new(NULL);
    if (job->messages_fd >= 0) {
        char block[4096];
        for (ssize_t got;
             (got = pread(job->messages_fd, block, sizeof block, (off_t)job->messages->len)) > 0;)
            g_string_append_len(job->messages, block, got);
        close(job->messages_fd);
    }
    return status;
}

/* One of the `count` jobs, of which the first runs: one that has ended, unless a signal came. */
static struct job *next_to_finish(struct job *jobs, unsigned count)
{
    siginfo_t ended = {0};
    if (!interruption)
        waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT);
    for (unsigned i = 0; ended.si_pid && i < count; i++)
        if (jobs[i].pid == ended.si_pid)
            return &jobs[i];
    return jobs;
}

void wc_pass_on_messages(const GString *messages, GString *log)
{
    fputs(messages->str, stderr);
    if (log)
        g_string_append(log, messages->str);
}

static wc_status run_all(const GPtrArray *commands, unsigned width, GString *log, bool is_quiet)
{
    g_autofree struct job *jobs = g_new0(struct job, commands->len);
    wc_status status = WC_OK;
    unsigned count = commands->len;
    for (unsigned started = 0, running = 0, reported = 0; reported < count;) {
        if (started < count && running < width) {
            jobs[started].command = commands->pdata[started];
            if (interruption || start(&jobs[started])) {
                count = started;
                status = WC_FAILED;
            } else {
                started++;
                running++;
            }
            continue;
        }
        if (finish(next_to_finish(jobs + reported, started - reported)))
            status = WC_FAILED;
        running--;
        for (; reported < started && jobs[reported].messages; reported++) {
            g_autoptr(GString) messages = jobs[reported].messages;
            if (is_quiet)
                g_string_append(log, messages->str);
            else
                wc_pass_on_messages(messages, log);
        }
    }
    return status;
}

static wc_status run_in_scratch(const GPtrArray *commands, unsigned width, GString *log,
                                bool is_quiet)
{
    catch_signals();
    /* A job that is killed cannot remove its temporary files, so they go where we can. */
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    if (!scratch)
        return WC_FAILED;
    g_autofree char *users_folder = g_strdup(g_getenv("TMPDIR"));
    g_setenv("TMPDIR", scratch, TRUE);
    wc_status status = run_all(commands, width, log, is_quiet);
    if (users_folder)
        g_setenv("TMPDIR", users_folder, TRUE);
    else
        g_unsetenv("TMPDIR");
    return status;
}

wc_status wc_run_jobs(const GPtrArray *commands, unsigned width, GString *log)
{
    return run_in_scratch(commands, width, log, false);
}

static wc_status run_one(GPtrArray *command, GString *log, bool is_quiet)
{
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    g_ptr_array_add(commands, command);
    return run_in_scratch(commands, 1, log, is_quiet);
}

wc_status wc_run_job(GPtrArray *command, GString *log)
{
    return run_one(command, log, false);
}

wc_status wc_run_job_quietly(GPtrArray *command, GString *messages)
{
    return run_one(command, messages, true);
}
