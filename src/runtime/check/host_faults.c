/* Reports the host's use of device memory, or of any that was freed: such addresses fault. The
 * process ends here, so the handler may use the C library freely. */
#include "runtime/check/state.h"
#include "runtime/cpu/machine.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_FRAMES = 16, LINE_BYTES = 1024 };

/* Asks addr2line, and leaves its first line of output. */
static void symbolise(const char *file, size_t offset, char line[static LINE_BYTES])
{
    char address[32];
    snprintf(address, sizeof address, "%#zx", offset);
    char *const command[] = {"addr2line", "-e", (char *)file, address, NULL};
    int ends[2];
    *line = '\0';
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    if (posix_spawnp(&child, *command, &actions, NULL, command, environ) == 0)
        waitpid(child, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    ssize_t length = read(ends[0], line, LINE_BYTES - 1);
    line[length > 0 ? length : 0] = '\0';
    close(ends[0]);
}

/* Leaves file:line, if the instruction has one and is not the C library's. */
static bool find_line(const char *instruction, char line[static LINE_BYTES])
{
    Dl_info info;
    struct link_map *object;
    if (!dladdr1(instruction, &info, (void **)&object, RTLD_DL_LINKMAP) ||
        strstr(info.dli_fname, "/libc.so"))
        return false;
    char program[32];
    snprintf(program, sizeof program, "/proc/%d/exe", getpid());
    symbolise(*object->l_name ? object->l_name : program, (uintptr_t)instruction - object->l_addr,
              line);
    char *remark = strstr(line, " (discriminator");
    line[remark ? (size_t)(remark - line) : strcspn(line, "\n")] = '\0';
    while (strncmp(line, "./", 2) == 0)
        memmove(line, line + 2, strlen(line) - 1);
    const char *number = strrchr(line, ':');
    return number && number[1] >= '1' && number[1] <= '9';
}

/* The innermost frame with a line, from the one that faulted. */
static bool find_culprit(const void *signal_context, char line[static LINE_BYTES])
{
    const char *faulted = wc_cpu_interrupted_instruction(signal_context);
    if (find_line(faulted, line))
        return true;
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES), i = 0;
    while (i < count && frames[i] != faulted)
        i++;
    while (++i < count)
        if (find_line((const char *)frames[i] - 1, line))
            return true;
    return false;
}

void wc_check_stray_free(const void *pointer)
{
    const struct wc_checked_object *object = wc_allocation_at(pointer);
    if (!object)
        return;
    wc_begin_report();
    fprintf(stderr, "warpc: error: %s\n  the host frees ",
            object->is_freed                 ? "use after free"
            : object->space == WC_SPACE_HEAP ? "free of memory that only a kernel may free"
                                             : "free of a pointer that starts no allocation");
    wc_print_place(object, pointer);
    fputc('\n', stderr);
    wc_end_report();
}

void wc_check_host_fault(const siginfo_t *info, const void *signal_context)
{
    const struct wc_checked_object *object =
        info->si_signo == SIGSEGV ? wc_allocation_at(info->si_addr) : NULL;
    if (!object)
        return;
    char line[LINE_BYTES];
    wc_begin_report();
    fprintf(stderr, "%s: error: %s\n  the host touches ",
            find_culprit(signal_context, line) ? line : "warpc",
            object->is_freed                ? "use after free"
            : object->data != object->start ? "device memory used on the host"
                                            : "out-of-bounds access");
    wc_print_place(object, info->si_addr);
    fputc('\n', stderr);
    wc_end_report();
}
