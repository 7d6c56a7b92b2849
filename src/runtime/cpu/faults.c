/* A fault in a kernel ends its launch. Any other signal goes where it would without us. */
#include "runtime/cpu/faults.h"

#include "runtime/core/thread.h"
#include "runtime/cpu/cpu.h"
#include "runtime/cpu/queue.h"
#include "runtime/cpu/runner.h"
#include "runtime/os/lock.h"

#include <stdio.h>

/* A handler that the program installs after ours may pass signals back to ours. So each time that
 * we go in front again it is with another entry point, which knows what it displaced. */
#define EACH_LAYER(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
enum { LAYER_COUNT = 8 };

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

static struct chain {
    struct sigaction displaced[LAYER_COUNT];
    atomic_bool spent[LAYER_COUNT]; /* a handler with SA_RESETHAND has had its one signal */
    int layers;
} chains[WC_COUNT(fault_signals)];

static _Atomic(wc_cpu_fault_watcher *) host_watcher;
static atomic_bool has_failure;
static char failure[2048];
static enum wc_cause failure_cause;

WC_DEFINE_LOCK(faults_lock, (void)0)

static void take_default_action(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static void pass_on(int layer, int number, siginfo_t *info, void *context)
{
    struct chain *chain = chains;
    while (fault_signals[chain - chains] != number)
        chain++;
    const struct sigaction *action = &chain->displaced[layer];
    if (action->sa_handler == SIG_IGN && info->si_code <= 0)
        return;
    if (action->sa_handler == SIG_IGN || action->sa_handler == SIG_DFL ||
        ((action->sa_flags & SA_RESETHAND) && atomic_exchange(&chain->spent[layer], true))) {
        take_default_action(number);
        return;
    }
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
}

static void handle(int layer, int number, siginfo_t *info, void *context)
{
    bool was_sent = info->si_code <= 0;
    if (!was_sent && wc_cpu_runner_take_signal(info, context))
        return;
    if (!was_sent && host_watcher)
        host_watcher(info, context);
    pass_on(layer, number, info, context);
}

#define DEFINE_HANDLER(layer)                                              \
    static void handle_##layer(int number, siginfo_t *info, void *context) \
    {                                                                      \
        handle(layer, number, info, context);                              \
    }
EACH_LAYER(DEFINE_HANDLER)

#define LIST_HANDLER(layer) handle_##layer,
static void (*const handlers[LAYER_COUNT])(int, siginfo_t *, void *) = {EACH_LAYER(LIST_HANDLER)};

static bool is_armed(const struct sigaction *action)
{
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        if (action->sa_sigaction == handlers[layer])
            return action->sa_flags & SA_SIGINFO;
    return false;
}

/* The layer that is `found` itself, restored by signal() without its flags, or has displaced it
 * before; else a new one. */
static int layer_for(struct chain *chain, const struct sigaction *found)
{
    for (int layer = 0; layer < chain->layers; layer++) {
        const struct sigaction *displaced = &chain->displaced[layer];
        if (found->sa_sigaction == handlers[layer])
            return layer;
        if (found->sa_sigaction == displaced->sa_sigaction &&
            found->sa_flags == displaced->sa_flags) {
            chain->spent[layer] = false;
            return layer;
        }
    }
    if (chain->layers < LAYER_COUNT)
        chain->displaced[chain->layers] = *found;
    return chain->layers < LAYER_COUNT ? chain->layers++ : -1;
}

static void arm(int number, struct chain *chain)
{
    struct sigaction found;
    sigaction(number, NULL, &found);
    int layer = is_armed(&found) ? -1 : layer_for(chain, &found);
    if (layer < 0)
        return;
    /* The program's handler runs inside ours, so ours takes on its mask and manners. */
    struct sigaction action = chain->displaced[layer];
    action.sa_sigaction = handlers[layer];
    action.sa_flags = (action.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
    sigaction(number, &action, NULL);
}

void wc_cpu_catch_faults(void)
{
    /* One system call stands for all five, as crash handlers always take this signal. */
    struct sigaction found;
    sigaction(SIGSEGV, NULL, &found);
    if (is_armed(&found))
        return;
    WC_HOLD(&faults_lock);
    for (size_t i = WC_COUNT(fault_signals); i-- > 0;)
        arm(fault_signals[i], &chains[i]);
}

void wc_cpu_watch_host_faults(wc_cpu_fault_watcher *watcher)
{
    host_watcher = watcher;
}

void wc_cpu_unblock_faults(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < WC_COUNT(fault_signals); i++)
        sigaddset(&signals, fault_signals[i]);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

void wc_cpu_record_failure(enum wc_cause cause, const char *sentence)
{
    struct wc_device *cpu = wc_cpu_backend.devices();
    WC_HOLD(&faults_lock);
    if (cpu->fault)
        return;
    if (cpu->stops_at_fault) {
        cpu->fault = cause;
        wc_cpu_queue_halt();
    }
    if (has_failure)
        return;
    snprintf(failure, sizeof failure, "%s", sentence);
    failure_cause = cause;
    has_failure = true;
}

warpc_status wc_cpu_report_failure(void)
{
    if (wc_cpu_take_lost_work())
        return wc_error(WARPC_ERROR_KERNEL, "work that was unfinished at fork() is lost to the "
                                            "child: call warpc_sync() before forking");
    if (!has_failure && !wc_cpu_queue_is_halted())
        return WARPC_SUCCESS;
    WC_HOLD(&faults_lock);
    if (!atomic_exchange(&has_failure, false) && !wc_cpu_queue_is_halted())
        return WARPC_SUCCESS;
    return wc_error_because(WARPC_ERROR_KERNEL, failure_cause, "%s", failure);
}

__attribute__((destructor)) static void warn_of_unreported_failure(void)
{
    WC_HOLD(&faults_lock);
    if (has_failure)
        fprintf(stderr, "warpc: warning: no wait reported that %s\n", failure);
}
