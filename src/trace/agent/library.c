/* Reads and changes a library that is mapped but not yet relocated. */
#include "trace/agent/agent.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

size_t wc_read_segments(const struct link_map *library, Elf64_Phdr *segments)
{
    /* From the file, since they need not be mapped. libc's wrappers are cancellation points. */
    long fd = syscall(SYS_openat, AT_FDCWD, library->l_name, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    Elf64_Ehdr header;
    long size_bytes = 0;
    if (syscall(SYS_pread64, fd, &header, sizeof header, 0L) == sizeof header &&
        header.e_phnum <= WC_MAX_SEGMENTS)
        size_bytes =
            syscall(SYS_pread64, fd, segments, header.e_phnum * sizeof *segments, header.e_phoff);
    syscall(SYS_close, fd);
    return size_bytes > 0 ? (size_t)size_bytes / sizeof *segments : 0;
}

const Elf64_Dyn *wc_find_dynamic(const struct link_map *library, Elf64_Sxword tag)
{
    for (const Elf64_Dyn *entry = library->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry;
    return NULL;
}

/* The linker has added the library's base to these, unless its dynamic section is read-only. */
static void *find_table(const struct link_map *library, Elf64_Sxword tag)
{
    const Elf64_Dyn *entry = wc_find_dynamic(library, tag);
    if (!entry)
        return NULL;
    Elf64_Addr address = entry->d_un.d_ptr;
    return (void *)(address < library->l_addr ? address + library->l_addr : address);
}

const char *wc_soname(const struct link_map *library)
{
    const Elf64_Dyn *entry = wc_find_dynamic(library, DT_SONAME);
    const char *strings = find_table(library, DT_STRTAB);
    return entry && strings ? strings + entry->d_un.d_val : "";
}

/* Only the hash tables know. In GNU's, the last symbol ends the chain that starts last. */
static size_t count_symbols(const struct link_map *library)
{
    const uint32_t *table = find_table(library, DT_GNU_HASH);
    if (!table) {
        table = find_table(library, DT_HASH);
        return table ? table[1] : 0;
    }
    uint32_t bucket_count = table[0], first_hashed = table[1], last = 0;
    const uint32_t *buckets = table + 4 + 2 * (size_t)table[2], *chains = buckets + bucket_count;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (!last)
        return 0;
    while (!(chains[last - first_hashed] & 1))
        last++;
    return (size_t)last + 1;
}

static int protection_at(const struct link_map *library, Elf64_Addr address)
{
    Elf64_Phdr segments[WC_MAX_SEGMENTS];
    size_t count = wc_read_segments(library, segments);
    for (const Elf64_Phdr *segment = segments; segment < segments + count; segment++)
        if (segment->p_type == PT_LOAD &&
            address - library->l_addr - segment->p_vaddr < segment->p_memsz)
            return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                   (segment->p_flags & PF_X ? PROT_EXEC : 0);
    return PROT_NONE;
}

bool wc_replace_exports(const struct link_map *library, wc_replacer *replace, void *data)
{
    Elf64_Sym *symbols = find_table(library, DT_SYMTAB), *end = symbols + count_symbols(library);
    const char *names = find_table(library, DT_STRTAB);
    if (symbols == end)
        return true;
    char *pages = (char *)symbols - (uintptr_t)symbols % WC_PAGE_BYTES;
    size_t size_bytes = (size_t)((char *)end - pages);
    int protection = protection_at(library, (Elf64_Addr)symbols);
    if (!protection || mprotect(pages, size_bytes, PROT_READ | PROT_WRITE))
        return false;
    for (Elf64_Sym *symbol = symbols; symbol < end; symbol++) {
        int type = ELF64_ST_TYPE(symbol->st_info), binding = ELF64_ST_BIND(symbol->st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || binding == STB_LOCAL ||
            symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS)
            continue;
        const void *replacement = replace(library, symbol, names + symbol->st_name, data);
        if (replacement) {
            symbol->st_value = (Elf64_Addr)replacement - library->l_addr;
            symbol->st_info = (unsigned char)ELF64_ST_INFO(binding, STT_FUNC);
            symbol->st_size = 0;
        }
    }
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): it is what the library had */
    return !mprotect(pages, size_bytes, protection);
}
