/* Writes the report of a fault to the standard error stream, and ends the process. Its first line
 * has the form of a compiler's error, so that editors can go there. */
#include "runtime/check/state.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A thread that goes on this long after reading unwritten memory may never end. */
enum { MAX_SUSPECT_AGE = 1 << 22 };

static struct {
    struct wc_checked_access access;
    uint32_t use_site, age;
} suspect;

/* A report leaves in one write, so that no other thread's output lands inside it. */
void wc_begin_report(void)
{
    static char text[1 << 16];
    fflush(stdout);
    flockfile(stderr);
    setvbuf(stderr, text, _IOFBF, sizeof text);
}

/* A debugger can stop here. */
__attribute__((noinline)) _Noreturn static void wc_check_failed(void)
{
    _exit(1);
}

void wc_end_report(void)
{
    fflush(stderr);
    funlockfile(stderr);
    fflush(NULL);
    wc_check_failed();
}

/* Pieces */

static const struct wc_check_site *site_of(const struct wc_checked_command *command, uint32_t index)
{
    return command->module ? &command->module->tables->sites[index] : NULL;
}

static void print_heading(const struct wc_check_site *site, const char *severity)
{
    if (site)
        fprintf(stderr, "%s:%u: %s: ", site->file, site->line, severity);
    else
        fprintf(stderr, "warpc: %s: ", severity);
}

static void print_id(const char *what, size_t index, const uint32_t size[3])
{
    fprintf(stderr, ", %s (%zu, %zu, %zu)", what, index % size[0], index / size[0] % size[1],
            index / size[0] / size[1]);
}

static void print_actor(uint64_t time, uint32_t thread)
{
    const struct wc_checked_command *command = wc_command_at(time);
    if (!command->module) {
        fputs("a copy or fill", stderr);
        return;
    }
    size_t block = command->block_count - 1;
    while (command->block_times[block] > time)
        block--;
    fprintf(stderr, "kernel '%s'", command->function->name);
    print_id("block", block % ((size_t)command->grid[0] * command->grid[1] * command->grid[2]),
             command->grid);
    print_id("thread", thread, command->block);
}

/* The first of the running kernel's arguments that points into an allocation, or NULL. */
static const char *argument_for(const struct wc_checked_object *object)
{
    const struct wc_function *function = wc_checker.command->function;
    for (uint32_t i = 0; function && i < function->kernel.parameter_count; i++) {
        const struct wc_manifest *manifest = &function->image->program->manifest;
        const struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(manifest, function->kernel.first_parameter + i);
        void *pointer = NULL;
        if (parameter.kind == WC_PARAMETER_POINTER)
            memcpy((void *)&pointer, wc_checker.arguments + parameter.offset_bytes, sizeof pointer);
        if (wc_allocation_at(pointer) == object)
            return manifest->strings + parameter.name;
    }
    return NULL;
}

static const char *name_space(const struct wc_checked_object *object)
{
    static const char *const names[] = {
        [WC_SPACE_DEVICE] = "device",     [WC_SPACE_PINNED] = "pinned",
        [WC_SPACE_MANAGED] = "managed",   [WC_SPACE_VARIABLE] = "device",
        [WC_SPACE_CONSTANT] = "constant", [WC_SPACE_SHARED] = "shared",
        [WC_SPACE_PRIVATE] = "private",   [WC_SPACE_HEAP] = "heap"};
    return names[object->space];
}

void wc_print_place(const struct wc_checked_object *object, const void *address)
{
    fprintf(stderr, "offset %td of ", (ptrdiff_t)((uintptr_t)address - (uintptr_t)object->start));
    if (object->number)
        fprintf(stderr, "allocation %zu", object->number);
    else if (!object->name && object->space == WC_SPACE_PINNED)
        fputs("a registered range", stderr);
    else if (!object->name)
        fputs("warpc_dynamic_shared()", stderr);
    else
        fprintf(stderr, *object->name ? "'%s'" : "a variable", object->name);
    fprintf(stderr, " (%zu byte%s of %s memory%s)", object->size_bytes,
            object->size_bytes == 1 ? "" : "s", name_space(object),
            object->is_freed ? ", freed" : "");
}

static const char *const verbs[] = {[WC_WRITE] = "writes",
                                    [WC_READ] = "reads",
                                    [WC_FIRST_WRITE] = "writes",
                                    [WC_VOLATILE_WRITE] = "writes",
                                    [WC_VOLATILE_READ] = "reads",
                                    [WC_ATOMIC_WRITE] = "atomically writes",
                                    [WC_ATOMIC_READ] = "atomically reads"};

static void print_access(const char *fault, const struct wc_checked_access *access)
{
    wc_begin_report();
    print_heading(site_of(wc_checker.command, access->record % WC_CHECK_MAX_SITES), "error");
    fputs(fault, stderr);
    if (access->object)
        fprintf(stderr, " in %s memory", name_space(access->object));
    fputs("\n  ", stderr);
    print_actor(wc_record_time(access->record), wc_record_thread(access->record));
    fprintf(stderr, "\n  %s %zu byte%s at ", verbs[access->kind], access->size_bytes,
            access->size_bytes == 1 ? "" : "s");
    if (access->object)
        wc_print_place(access->object, access->address);
    else
        fprintf(stderr, "address %#zx", (size_t)access->address);
    const char *argument = access->object ? argument_for(access->object) : NULL;
    if (argument)
        fprintf(stderr, ", which argument '%s' points into", argument);
    fputc('\n', stderr);
}

static void print_use(uint32_t site)
{
    print_heading(site_of(wc_checker.command, site), "note");
    fputs("the value is used here\n", stderr);
}

static void print_callers(const struct wc_check_site *site)
{
    while ((site = site->caller))
        fprintf(stderr, "  called from %s:%u\n", site->file, site->line);
}

/* Faults. An earlier read of unwritten memory may have caused any of them, so it goes first. */

void wc_suspect_unwritten(const struct wc_checked_access *access, uint32_t use_site)
{
    if (!suspect.access.object) {
        suspect.access = *access;
        suspect.use_site = use_site;
    }
    wc_age_unwritten();
}

void wc_confirm_unwritten(bool only_shared)
{
    const struct wc_checked_object *object = suspect.access.object;
    if (!object || (only_shared && object->space != WC_SPACE_SHARED))
        return;
    print_access("uninitialised read", &suspect.access);
    if (suspect.use_site)
        print_use(suspect.use_site);
    wc_end_report();
}

void wc_age_unwritten(void)
{
    if (suspect.access.object && ++suspect.age > MAX_SUSPECT_AGE)
        wc_confirm_unwritten(false);
}

void wc_report_access(const char *fault, const struct wc_checked_access *access)
{
    wc_confirm_unwritten(false);
    print_access(fault, access);
    wc_end_report();
}

void wc_report_free(const char *fault, const struct wc_checked_access *access)
{
    wc_confirm_unwritten(false);
    wc_begin_report();
    print_heading(site_of(wc_checker.command, access->record % WC_CHECK_MAX_SITES), "error");
    fprintf(stderr, "%s\n  ", fault);
    print_actor(wc_record_time(access->record), wc_record_thread(access->record));
    fputs("\n  frees ", stderr);
    if (access->object)
        wc_print_place(access->object, access->address);
    else
        fprintf(stderr, "address %#zx", (size_t)access->address);
    fputc('\n', stderr);
    wc_end_report();
}

void wc_report_race(const struct wc_checked_access *access, uint64_t record, const char *remedy)
{
    if (suspect.access.object != access->object)
        wc_confirm_unwritten(false);
    print_access("data race", access);
    const struct wc_checked_command *other = wc_command_at(wc_record_time(record));
    print_heading(site_of(other, record % WC_CHECK_MAX_SITES), "note");
    fprintf(stderr, "nothing orders it with this access%s\n  ",
            other == wc_checker.command ? "" : ", on another stream");
    print_actor(wc_record_time(record), wc_record_thread(record));
    fprintf(stderr, "\n  %s the same memory\n", verbs[wc_record_kind(record)]);
    if (remedy)
        fprintf(stderr, "  %s\n", remedy);
    wc_end_report();
}

void wc_report_endless_wait(const struct wc_checked_access *access)
{
    wc_confirm_unwritten(false);
    print_access("endless wait for a change", access);
    fputs("  later blocks and other streams' commands need not start until this block ends\n",
          stderr);
    wc_end_report();
}

void wc_report_absent_lane(uint32_t shuffle_site, uint32_t absent, uint32_t use_site)
{
    wc_confirm_unwritten(false);
    wc_begin_report();
    const struct wc_check_site *site = site_of(wc_checker.command, shuffle_site);
    const uint32_t *size = wc_checker.command->block;
    print_heading(site, "error");
    fputs(WC_NEVER_REACHED "\n  ", stderr);
    print_actor(wc_checker.now, wc_checker.thread->index);
    fprintf(stderr, "\n  has a value from lane %u, which %s\n", absent % WC_CPU_WARP_LANES,
            absent < size[0] * size[1] * size[2] ? "has returned or is left out"
                                                 : "its partial warp lacks");
    print_callers(site);
    print_use(use_site);
    wc_end_report();
}

void wc_report_wait(const char *fault, const struct wc_checked_thread *thread,
                    const struct wc_checked_thread *other, bool is_waiting)
{
    wc_confirm_unwritten(false);
    wc_begin_report();
    const struct wc_check_site *site = site_of(wc_checker.command, thread->wait_site);
    print_heading(site, "error");
    fprintf(stderr, "%s\n  ", fault);
    print_actor(wc_checker.now, thread->index);
    fputs(" waits here\n", stderr);
    print_callers(site);

    site = site_of(wc_checker.command, is_waiting ? other->wait_site : other->write_site);
    print_heading(site, "note");
    fprintf(stderr, "another thread %s\n  ",
            is_waiting ? "waits here" : "went round it, and on to here");
    print_actor(wc_checker.now, other->index);
    fputc('\n', stderr);
    print_callers(site);
    wc_end_report();
}
