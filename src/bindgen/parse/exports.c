#include "bindgen/parse/exports.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool is_exported_function(const GElf_Sym *symbol, const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    return (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol->st_shndx != SHN_UNDEF &&
           GELF_ST_BIND(symbol->st_info) != STB_LOCAL && name && *name && !g_ascii_isdigit(*name) &&
           !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] &&
           !g_str_equal(name, "_init") && !g_str_equal(name, "_fini");
}

/* Returns whether the file has dynamic symbols. */
static bool read_symbols(wc_model *model, Elf *elf, const GRegex *match)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    WC_EACH_ITEM(struct wc_declared_function, function, model->functions)
        g_hash_table_add(seen, (char *)function->symbol);
    WC_EACH_ITEM(char, name, model->exports)
        g_hash_table_add(seen, name);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (is_exported_function(&symbol, name) &&
                !g_hash_table_contains(model->identifiers, name) &&
                (!match || g_regex_match(match, name, 0, NULL)) && g_hash_table_add(seen, name))
                g_ptr_array_add(model->exports, (char *)wc_model_string(model, name));
        }
        return data;
    }
    return false;
}

wc_status wc_add_exports(wc_model *model, const char *library, const GRegex *match)
{
    int fd = open(library, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return wc_fail("cannot open %s: %s", library, g_strerror(errno));
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    bool is_read = elf && read_symbols(model, elf, match);
    elf_end(elf);
    close(fd);
    g_ptr_array_sort(model->exports, by_name);
    return is_read ? WC_OK : wc_fail("%s is not a shared library", library);
}
