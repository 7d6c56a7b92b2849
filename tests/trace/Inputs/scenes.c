/* A user of the demo library. Its first argument picks the scene that it plays. */
#include "demo.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define TEN(x) x, x, x, x, x, x, x, x, x, x
#define PAIR 1, 2.0

double demo_secret(long a, long b, long c, long d, long e, long f, long g, long h, double x);

static char **arguments;
static long count;

static int add_one(int x)
{
    return demo_add(x, 1);
}

static void values(void)
{
    int got = -1;
    struct demo_item last = {2, "tab\there \"é\" \xff", NULL}, first = {1, "first", &last};
    double half = demo_half(0.2);
    printf("%d %g ", demo_add(2, -5), half);
    demo_take(4, &got);
    demo_take(11, &got);
    demo_ignore("two\nlines", &first, &got);
    demo_name(1);
    demo_name(0);
    int tripled = demo_cloned(7);
    printf("%d %d ", demo_call(add_one, 5), tripled);
    printf("%ld ", demo_sum(40, TEN(PAIR), TEN(PAIR), TEN(PAIR), TEN(PAIR)));
    printf("%g ", demo_secret(1, 2, 3, 4, 5, 6, 7, 8, 0.5));
    errno = EDOM;
    int before = demo_set_errno(ERANGE);
    printf("%d %d\n", before == EDOM, errno == ERANGE);
}

__attribute__((target("avx"))) static void vectors(void)
{
    demo_eight doubled = demo_double((demo_eight){1, 2, 3, 4, 5, 6, 7, 8});
    printf("%g %g\n", doubled[0], doubled[7]);
}

static void wild(void)
{
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *forbidden = pages + 4096;
    memset(pages, 'x', 4096);
    mprotect(forbidden, 4096, PROT_NONE);
    struct demo_item loop = {1, (char *)8, &loop};
    errno = 0;
    demo_ignore(NULL, NULL, NULL);
    demo_ignore((char *)1, (void *)0xdead0000, (int *)-4L);
    demo_ignore(forbidden - 3, (void *)(forbidden - 8), (int *)forbidden);
    demo_ignore(pages, &loop, NULL);
    printf("survived with errno %d\n", errno);
}

static void *count_up(void *id)
{
    for (int i = 0; i < count; i++)
        demo_add((int)(long)id, i);
    return NULL;
}

static void threads(void)
{
    pthread_t all[8];
    for (long i = 0; i < 8; i++)
        pthread_create(&all[i], NULL, count_up, (void *)i);
    for (long i = 0; i < 8; i++)
        pthread_join(all[i], NULL);
}

/* More than there are channels, each after the last has ended. */
static void short_threads(void)
{
    for (long i = 0; i < 5000; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, count_up, (void *)i);
        pthread_join(thread, NULL);
    }
}

static int fork_and_wait(int value)
{
    if (!fork())
        return 0;
    wait(NULL);
    return value;
}

static void family(void)
{
    closefrom(3);
    demo_add(1, 0);
    if (demo_call(fork_and_wait, 10) == 1) {
        demo_add(2, 0);
        execl(arguments[0], arguments[0], "once", NULL);
    }
    demo_add(3, 0);
    if (!fork()) {
        usleep(200000);
        demo_add(4, 0);
    }
}

static void once(void)
{
    printf("%d\n", demo_add(20, 22));
}

static jmp_buf escape;

static int jump_out(int value)
{
    longjmp(escape, value);
}

static int catch_jump(int value)
{
    if (!setjmp(escape))
        demo_call(jump_out, value);
    return value;
}

static void jumps(void)
{
    if (!setjmp(escape))
        demo_call(jump_out, 1);
    demo_add(1, 1);
    demo_call(catch_jump, 2);
}

static ucontext_t main_context, side_context;

static int to_main(int value)
{
    swapcontext(&side_context, &main_context);
    return value;
}

static int to_side(int value)
{
    swapcontext(&main_context, &side_context);
    return value;
}

static void side(void)
{
    printf("%d\n", demo_call(to_main, 20));
}

static void coroutines(void)
{
    static char stack[65536];
    getcontext(&side_context);
    side_context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    side_context.uc_link = &main_context;
    makecontext(&side_context, side, 0);
    printf("%d\n", demo_call(to_side, 10));
    to_side(0);
}

static volatile sig_atomic_t handled_count;

static void handle_alarm(int number)
{
    demo_half(number); /* NOLINT(bugprone-signal-handler, cert-sig30-c): it only divides */
    handled_count++;
}

static void signals(void)
{
    signal(SIGALRM, handle_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    long added_count = 0;
    for (; handled_count < 300; added_count++)
        demo_add(0, 0);
    signal(SIGALRM, SIG_IGN);
    printf("%ld %d\n", added_count, handled_count);
}

static sigjmp_buf restart;

static void jump_from_alarm(int number)
{
    handled_count++;
    siglongjmp(restart,
               number); /* NOLINT(bugprone-signal-handler, cert-sig30-c): POSIX allows it */
}

static void interruptions(void)
{
    signal(SIGALRM, jump_from_alarm);
    if (!sigsetjmp(restart, 1))
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    while (handled_count < 200)
        demo_name(demo_add(0, 1));
    signal(SIGALRM, SIG_IGN);
    demo_half(8);
}

static void crash(void)
{
    count_up(NULL);
    demo_crash(arguments[3]);
}

static int announce_and_hang(int value)
{
    puts("ready");
    fflush(stdout);
    return value + (int)sleep(60);
}

static void hang(void)
{
    demo_add(1, 2);
    demo_call(announce_and_hang, 9);
}

static void takes(void)
{
    for (int i = 1; i <= 4; i++) {
        int got = 0;
        demo_status status = demo_take(i, &got);
        printf("%d:%d ", status, got);
    }
    printf("%d %g %d\n", demo_add(1, 1), demo_half(1), !demo_name(1));
}

static void memory(void)
{
    char status[4096] = "";
    count_up(NULL);
    if (read(open("/proc/self/status", O_RDONLY), status, sizeof status - 1) > 0)
        printf("%ld\n", strtol(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL, 10));
}

static void identity(void)
{
    Dl_info info;
    void *found = dlsym(RTLD_NEXT, "demo_add");
    dladdr(found, &info);
    printf("%d %s %s %d %d\n", found == (void *)demo_add, basename(info.dli_fname), info.dli_sname,
           info.dli_saddr == found, !dlsym(RTLD_DEFAULT, "cuInit"));
}

int main(int argc, char **argv)
{
#define SCENE(name) \
    {               \
        #name, name \
    }
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        SCENE(values),        SCENE(vectors), SCENE(wild),          SCENE(threads),
        SCENE(short_threads), SCENE(family),  SCENE(once),          SCENE(jumps),
        SCENE(coroutines),    SCENE(signals), SCENE(interruptions), SCENE(crash),
        SCENE(hang),          SCENE(takes),   SCENE(memory),        SCENE(identity),
    };
    arguments = argv;
    count = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (!strcmp(argv[1], scenes[i].name))
            scenes[i].play();
    return 0;
}
