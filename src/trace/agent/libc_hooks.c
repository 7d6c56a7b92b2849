/* What the agent needs of the program's libc. Programs find a library's folder by asking dladdr()
 * about one of its functions, so that must answer for a thunk as for the real function. */
#include "trace/agent/agent.h"

#include <dlfcn.h>
#include <string.h>

int *(*wc_program_errno)(void);
typedef int describer(const void *address, Dl_info *info, void **extra, int flags);
static describer *real_dladdr1;

static int describe_address_with(const void *address, Dl_info *info, void **extra, int flags)
{
    struct wc_thunk_slot *slot = wc_slot_of_thunk(address);
    if (slot && !slot->symbol)
        slot = NULL;
    if (!real_dladdr1(slot ? wc_real_function(slot) : address, info, extra, flags))
        return 0;
    /* The library's symbols no longer tell where its functions lie. */
    for (struct wc_thunk_slot *at = NULL; !slot && !info->dli_sname && (at = wc_next_slot(at));)
        if ((uintptr_t)address - (uintptr_t)at->real < at->code_bytes)
            slot = at;
    if (slot && (slot->code_bytes || slot->resolver)) {
        info->dli_sname = slot->symbol;
        info->dli_saddr = wc_slot_of_thunk(address) ? (void *)address : slot->real;
    }
    return 1;
}

static int describe_address(const void *address, Dl_info *info)
{
    return describe_address_with(address, info, NULL, 0);
}

const void *wc_hook_libc(const struct link_map *library, const Elf64_Sym *symbol, const char *name,
                         void *data)
{
    (void)data;
    uintptr_t address = library->l_addr + symbol->st_value;
    if (!strcmp(name, "__errno_location"))
        wc_program_errno = (int *(*)(void))address;
    if (!strcmp(name, "dladdr"))
        return (const void *)describe_address;
    if (strcmp(name, "dladdr1"))
        return NULL;
    real_dladdr1 = (describer *)address;
    return (const void *)describe_address_with;
}
