/* The agent's face to the dynamic linker (rtld-audit(7)).
 *
 * The linker reports each library once it is mapped and before anything is bound to it. If it is
 * one to trace, its own symbol table is then pointed at thunks. Every later way of finding one of
 * its functions (PLT, GOT, dlsym(), dlvsym(), RTLD_NEXT) reads that table, and so gives one and the
 * same thunk; and the program sees no symbol that it would not have seen. */
#include "trace/agent/agent.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

struct wc_session *wc_session;

static char **program_argv;
static bool has_started;

/* A frame above these would change what they do: they return twice, switch stacks, ask who called
 * them, or serve the loader, the unwinder or C++, whose inline functions any library may lend. */
static const char *const never_wrapped[] = {
    "_Z*",         "_init",    "_fini",      "_Unwind_*",      "__cxa_*",         "__gxx_*",
    "_dl_*",       "__libc_*", "*setjmp",    "*vfork",         "clone",           "__clone",
    "syscall",     "dlopen",   "dlmopen",    "dlsym",          "dlvsym",          "getcontext",
    "swapcontext", "*mcount",  "__fentry__", "__tls_get_addr", "dl_iterate_phdr",
};

__attribute__((constructor)) static void keep_arguments(int argc, char **argv)
{
    (void)argc;
    program_argv = argv;
}

static struct wc_session *map_session(const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return NULL;
    struct {
        char magic[sizeof wc_session->magic];
        uint64_t rings_offset_bytes;
    } start;
    void *mapped = MAP_FAILED;
    if (pread(fd, &start, sizeof start, 0) == sizeof start &&
        !strncmp(start.magic, WC_SESSION_MAGIC, sizeof start.magic))
        mapped = mmap(NULL, start.rings_offset_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return mapped == MAP_FAILED ? NULL : mapped;
}

/* Returning 0 unloads the agent, as is right for a process that has outlived its session. */
EXPORT unsigned la_version(unsigned version)
{
    const char *path = getenv(WC_SESSION_VARIABLE);
    wc_session = path ? map_session(path) : NULL;
    if (!wc_session)
        return 0;
    wc_start_channels();
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

static bool is_named(const char *name, const char *library)
{
    size_t length = strlen(library);
    return length && !strncmp(name, library, length) && (!name[length] || name[length] == '.');
}

static bool is_traced_as(const struct link_map *library, const struct wc_traced_api *api)
{
    struct stat file;
    if (api->inode && !stat(library->l_name, &file) && file.st_ino == api->inode &&
        file.st_dev == api->device)
        return true;
    return is_named(basename(library->l_name), api->library) ||
           is_named(wc_soname(library), api->library);
}

static const void *wrap(const struct link_map *library, const Elf64_Sym *symbol, const char *name,
                        void *api_index)
{
    for (size_t i = 0; i < sizeof never_wrapped / sizeof *never_wrapped; i++)
        if ((*never_wrapped[i] == *name || *never_wrapped[i] == '*') &&
            !fnmatch(never_wrapped[i], name, 0))
            return NULL;
    struct wc_thunk_slot slot = {
        .library = library, .symbol = name, .api_index = *(uint8_t *)api_index};
    slot.function = wc_find_function(wc_tables_of(slot.api_index), name);
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC) {
        slot.resolver = (void *(*)(void))(library->l_addr + symbol->st_value);
    } else {
        slot.real = (void *)(library->l_addr + symbol->st_value);
        slot.code_bytes = symbol->st_size;
    }
    return wc_add_slot(&slot);
}

EXPORT unsigned la_objopen(struct link_map *library, Lmid_t space, uintptr_t *cookie)
{
    *cookie = (uintptr_t)library;
    if (!*library->l_name)
        return 0;
    bool is_libc = space == LM_ID_BASE && is_named(wc_soname(library), "libc.so");
    if (is_libc)
        wc_replace_exports(library, wc_hook_libc, NULL);
    else if (!has_started)
        wc_make_room_for_tls(library, program_argv);

    for (uint8_t i = 0; i < (uint8_t)wc_session->api_count; i++) {
        if (is_traced_as(library, &wc_session->apis[i])) {
            wc_session->apis[i].was_loaded = true;
            if (!wc_replace_exports(library, wrap, &i))
                wc_session->lost_function_count++;
            break;
        }
    }
    return 0;
}

EXPORT void la_activity(uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    has_started |= flag == LA_ACT_CONSISTENT;
}

EXPORT unsigned la_objclose(uintptr_t *cookie)
{
    wc_drop_slots((const struct link_map *)*cookie);
    return 0;
}
