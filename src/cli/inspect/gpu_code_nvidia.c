/* NVIDIA's code: a cubin's .nv.info sections, as `cuobjdump -elf` shows them, and PTX's entries. */
#include "cli/inspect/gpu_code.h"

#include "bundle/bundle.h"

#include <stdint.h>
#include <string.h>

#define KERNEL_INFO_PREFIX ".nv.info."
#define SHARED_PREFIX ".nv.shared."

enum { STO_CUDA_ENTRY = 0x10 };

/* Only a record of this format is followed by `size_bytes` more. */
enum { EIFMT_SVAL = 4 };
enum { EIATTR_MIN_STACK_SIZE = 0x12, EIATTR_KPARAM_INFO = 0x17, EIATTR_REGCOUNT = 0x2f };

struct cubin_record {
    uint8_t format;
    uint8_t attribute;
    uint16_t size_bytes;
};

struct cubin {
    Elf *elf;
    Elf_Data *symbols;
    size_t names_section;
    json_t *kernels;
};

/* NULL unless the symbol is a kernel. */
static const char *kernel_name(const struct cubin *cubin, uint32_t index)
{
    GElf_Sym symbol;
    if (!gelf_getsym(cubin->symbols, (int)index, &symbol) ||
        GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !(symbol.st_other & STO_CUDA_ENTRY))
        return NULL;
    return elf_strptr(cubin->elf, cubin->names_section, symbol.st_name);
}

/* `owner` is the kernel whose section this is, or NULL in the section that they share. */
static void read_attribute(const struct cubin *cubin, json_t *owner, unsigned attribute,
                           const uint32_t words[3])
{
    if (attribute == EIATTR_KPARAM_INFO) {
        /* They are listed last to first. */
        json_array_insert_new(json_object_get(owner, "parameters"), 0,
                              json_pack("{si si}", "offset_bytes", (int)(words[1] >> 16),
                                        "size_bytes", (int)(words[2] >> 18)));
    } else if (attribute == EIATTR_REGCOUNT || attribute == EIATTR_MIN_STACK_SIZE) {
        json_t *kernel = json_object_get(cubin->kernels, kernel_name(cubin, words[0]));
        if (words[1] != UINT32_MAX) /* the stack of a recursive kernel */
            json_object_set_new(kernel, attribute == EIATTR_REGCOUNT ? "registers" : "stack_bytes",
                                json_integer(words[1]));
    }
}

static bool read_info(const struct cubin *cubin, json_t *owner, const Elf_Data *data)
{
    if (!data || (data->d_size && !data->d_buf))
        return false;
    const unsigned char *bytes = data->d_buf;
    for (size_t at = 0; data->d_size - at >= sizeof(struct cubin_record);) {
        struct cubin_record record;
        memcpy(&record, bytes + at, sizeof record);
        at += sizeof record;
        if (record.format != EIFMT_SVAL)
            continue;
        if (record.size_bytes > data->d_size - at)
            return false;
        uint32_t words[3] = {0};
        memcpy(words, bytes + at, MIN(record.size_bytes, sizeof words));
        read_attribute(cubin, owner, record.attribute, words);
        at += record.size_bytes;
    }
    return true;
}

static bool find_kernels(struct cubin *cubin)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         !cubin->symbols && (section = elf_nextscn(cubin->elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
            cubin->symbols = elf_getdata(section, NULL);
            cubin->names_section = header.sh_link;
        }
    }
    for (uint32_t i = 0; cubin->symbols && i < cubin->symbols->d_size / sizeof(Elf64_Sym); i++) {
        const char *name = kernel_name(cubin, i);
        if (name && json_object_set_new(cubin->kernels, name,
                                        json_pack("{s[] si}", "parameters", "shared_bytes", 0)))
            return false;
    }
    return cubin->symbols != NULL;
}

bool wc_read_cubin(Elf *elf, json_t *kernels)
{
    struct cubin cubin = {.elf = elf, .kernels = kernels};
    if (!find_kernels(&cubin))
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = wc_elf_section_name(elf, section, &header);
        if (!name)
            return false;
        json_t *owner = NULL;
        if (g_str_has_prefix(name, KERNEL_INFO_PREFIX))
            owner = json_object_get(kernels, name + strlen(KERNEL_INFO_PREFIX));
        if ((owner || g_str_equal(name, ".nv.info")) &&
            !read_info(&cubin, owner, elf_rawdata(section, NULL)))
            return false;
        if (g_str_has_prefix(name, SHARED_PREFIX))
            json_object_set_new(json_object_get(kernels, name + strlen(SHARED_PREFIX)),
                                "shared_bytes", json_integer((json_int_t)header.sh_size));
    }
    return true;
}

/* PTX has no registers yet, and leaves the layout of parameters to ptxas. */
bool wc_read_ptx(const char *text, json_t *kernels)
{
    g_autoptr(GRegex) entry =
        g_regex_new("^[ \\t]*+(?:\\.\\w++[ \\t]++){0,2}?\\.entry\\s+([\\w$%]+)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(entry, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        json_object_set_new(kernels, name, json_object());
    }
    return wc_looks_like_ptx(text, strlen(text));
}
