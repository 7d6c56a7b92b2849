#include "compiler/jobs.h"

#include <errno.h>
#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static GHashTable *running; /* pid -> what it does */
static wc_status status;

static unsigned running_count(void)
{
    return running ? g_hash_table_size(running) : 0;
}

static void wait_for_one(void)
{
    int result;
    pid_t pid = wait(&result);
    if (pid < 0 && errno != EINTR) {
        status = wc_fail("cannot wait for a job: %s", g_strerror(errno));
        g_hash_table_remove_all(running);
    }
    const char *what = g_hash_table_lookup(running, GINT_TO_POINTER(pid));
    if (!what)
        return;
    if (WIFSIGNALED(result))
        status = wc_fail("internal error (%s) while %s; please report it with the source file",
                         g_strsignal(WTERMSIG(result)), what);
    else if (WEXITSTATUS(result))
        status = WC_FAILED;
    g_hash_table_remove(running, GINT_TO_POINTER(pid));
}

void wc_start_job(const char *what, wc_status (*run)(void *data), void *data)
{
    cpu_set_t cores;
    unsigned core_count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    /* One more than the cores, or the last of three jobs on two would leave one idle. */
    while (running_count() > core_count)
        wait_for_one();
    if (status)
        return;
    fflush(NULL);
    pid_t pid = fork();
    if (pid < 0) {
        status = wc_fail("cannot start %s: %s", what, g_strerror(errno));
    } else if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        running = NULL;
        wc_status result = run(data);
        fflush(NULL);
        _exit(result);
    } else {
        if (!running)
            running = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(running, GINT_TO_POINTER(pid), g_strdup(what));
    }
}

wc_status wc_wait_for_jobs(void)
{
    while (running_count())
        wait_for_one();
    return status;
}
