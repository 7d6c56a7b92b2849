/* One runner's program. It answers each line of input with one line of output, so that run.py can
 * interleave several of them:
 *
 *   load KERNEL SIZE       prepares the workload for gpu, cpu or small, launches once and checks;
 *                          answers "ok" and the bytes of its arrays
 *   time WAITS LAUNCHES    WAITS times, queues LAUNCHES launches and waits for them; answers with
 *                          the seconds spent queueing and the seconds in all
 *
 * A failure or a wrong result ends the program with a message. */
#include "runner.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LINE_BYTES = 256 };

void *bench_function(const char *kernel, const char *suffix)
{
    char name[LINE_BYTES];
    snprintf(name, sizeof name, "%s_%s", kernel, suffix);
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        bench_fail("this program was built without %s", name);
    return function;
}

static void unload(struct bench_workload *w)
{
    for (unsigned i = 0; i < w->argument_count; i++)
        if (w->arguments[i].is_array)
            runner_free(w->arguments[i].device);
    bench_release(w);
}

static void load(struct bench_workload *w, const char *kernel, const char *size)
{
    void (*describe)(struct bench_workload *) = bench_function(kernel, "workload");
    *w = (struct bench_workload){.gpu = strcmp(size, "gpu") == 0,
                                 .small = strcmp(size, "small") == 0};
    describe(w);
    for (unsigned i = 0; i < w->argument_count; i++)
        if (w->arguments[i].is_array)
            w->arguments[i].device = runner_upload(w->arguments[i].host, w->arguments[i].bytes);
    runner_select(kernel, w);
}

static void launch_and_check(const struct bench_workload *w)
{
    runner_launch(w);
    runner_wait();
    for (unsigned i = 0; i < w->argument_count; i++) {
        const struct bench_argument *argument = &w->arguments[i];
        if (argument->expected) {
            runner_download(argument->host, argument->device, argument->bytes);
            bench_check(argument, argument->host);
        }
    }
}

static size_t array_bytes(const struct bench_workload *w)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < w->argument_count; i++)
        bytes += w->arguments[i].is_array ? w->arguments[i].bytes : 0;
    return bytes;
}

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void time_launches(const struct bench_workload *w, long waits, long launches)
{
    double queueing = 0;
    double start = now_seconds();
    for (long wait = 0; wait < waits; wait++) {
        double before = now_seconds();
        for (long launch = 0; launch < launches; launch++)
            runner_launch(w);
        queueing += now_seconds() - before;
        runner_wait();
    }
    printf("%.9f %.9f\n", queueing, now_seconds() - start);
}

int main(void)
{
    struct bench_workload workload = {0};
    char command[64];
    char first[64];
    char second[64];
    while (scanf("%63s %63s %63s", command, first, second) == 3) {
        if (strcmp(command, "load") == 0) {
            unload(&workload);
            load(&workload, first, second);
            launch_and_check(&workload);
            printf("ok %zu\n", array_bytes(&workload));
        } else if (strcmp(command, "time") == 0 && workload.block.x) {
            time_launches(&workload, strtol(first, NULL, 10), strtol(second, NULL, 10));
        } else {
            bench_fail("unexpected command '%s'", command);
        }
        fflush(stdout);
    }
    unload(&workload);
    return 0;
}
