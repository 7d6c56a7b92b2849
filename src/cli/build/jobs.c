#include "cli/build/jobs.h"

#include "cli/build/keeper.h"
#include "support/files.h"
#include "support/process.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct running_command {
    const GPtrArray *command;
    GPid pid;        /* 0 unless it runs */
    int messages_fd; /* -1 if they go straight to stderr */
    GString *messages;
};

bool wc_messages_have_colour(void)
{
    return isatty(STDERR_FILENO) && !g_getenv("NO_COLOR") && g_strcmp0(g_getenv("TERM"), "dumb");
}

/* Clang writes its messages a few bytes at a time, which parallel jobs, make's too, would mix. */
static wc_status start(struct running_command *job, const wc_scratch *scratch)
{
    job->messages_fd = memfd_create("messages", MFD_CLOEXEC);
    return wc_start_kept(job->command, job->messages_fd, scratch, &job->pid);
}

static wc_status finish(struct running_command *job)
{
    wc_status status = wc_wait(job->command, job->pid);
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

/* One of the `count` jobs, of which the first runs: one that has ended. */
static struct running_command *next_to_finish(struct running_command *jobs, unsigned count)
{
    siginfo_t ended = {0};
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
    /* A job that is killed cannot remove its temporary files, so they go where we can. */
    g_autoptr(wc_scratch) scratch = wc_scratch_new();
    WC_TRY(!scratch);
    g_autofree struct running_command *jobs = g_new0(struct running_command, commands->len);
    /* If warpc was started with this signal ignored, it could not learn how a job ended. */
    struct sigaction inherited;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited);
    wc_status status = WC_OK;
    unsigned count = commands->len;
    for (unsigned started = 0, running = 0, reported = 0; reported < count;) {
        if (started < count && running < width) {
            jobs[started].command = commands->pdata[started];
            if (start(&jobs[started], scratch)) {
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
    sigaction(SIGCHLD, &inherited, NULL);
    return status;
}

wc_status wc_run_jobs(const GPtrArray *commands, unsigned width, GString *log)
{
    return run_all(commands, width, log, false);
}

static wc_status run_one(GPtrArray *command, GString *log, bool is_quiet)
{
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    g_ptr_array_add(commands, command);
    return run_all(commands, 1, log, is_quiet);
}

wc_status wc_run_job(GPtrArray *command, GString *log)
{
    return run_one(command, log, false);
}

wc_status wc_run_job_quietly(GPtrArray *command, GString *messages)
{
    return run_one(command, messages, true);
}
