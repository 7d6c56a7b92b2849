#include "cli/inspect/elf_file.h"

#include "support/files.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

char *wc_elf_section_after(const char *path, const char *prefix)
{
    int fd = wc_is_pipe(path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    char *rest = NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; !rest && (section = elf_nextscn(elf, section));) {
        const char *name = wc_elf_section_name(elf, section, &header);
        if (name && g_str_has_prefix(name, prefix))
            rest = g_strdup(name + strlen(prefix));
    }
    elf_end(elf);
    close(fd);
    return rest;
}
