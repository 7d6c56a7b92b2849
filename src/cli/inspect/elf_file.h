/* What the readers of ELF files share. */
#ifndef WC_CLI_ELF_FILE_H
#define WC_CLI_ELF_FILE_H

#include <gelf.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* `image` is aligned and outlives the result, and libelf may write to it. */
static inline Elf *wc_elf_open(void *image, size_t size_bytes)
{
    elf_version(EV_CURRENT);
    return elf_memory(image, size_bytes);
}

/* NULL if the header or the name is corrupt. */
static inline const char *wc_elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
    size_t names;
    if (!gelf_getshdr(section, header) || elf_getshdrstrndx(elf, &names))
        return NULL;
    return elf_strptr(elf, names, header->sh_name);
}

/* The rest of the name of the file's first section that starts with `prefix`, or NULL. It reads
 * only the section table, however large the file. The caller frees it. */
char *wc_elf_section_after(const char *path, const char *prefix);

#endif
