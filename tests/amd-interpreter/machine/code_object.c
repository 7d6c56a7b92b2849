#include "machine/code_object.h"

#include "machine/chip.h"
#include "machine/regions.h"

#include <msgpack.h>
#include <string.h>

enum { PAGE_BYTES = 4096, METADATA_NOTE = 32, RELOCATE_ABSOLUTE = 3, RELOCATE_RELATIVE = 13 };

static void map_segments(struct code_object *code, const Elf64_Ehdr *header)
{
    const char *file = (const char *)header;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(file + header->e_phoff);
    size_t alignment = PAGE_BYTES;
    for (unsigned i = 0; i < header->e_phnum; i++) {
        code->image_bytes = MAX(code->image_bytes, segments[i].p_vaddr + segments[i].p_memsz);
        alignment = MAX(alignment, segments[i].p_align);
    }
    code->image = g_aligned_alloc0(1, code->image_bytes + LOAD_SLACK_BYTES, alignment);
    for (const Elf64_Phdr *segment = segments; segment < segments + header->e_phnum; segment++) {
        if (segment->p_type != PT_LOAD)
            continue;
        char *start = code->image + segment->p_vaddr;
        memcpy(start, file + segment->p_offset, segment->p_filesz);
        add_region(start, segment->p_memsz, segment->p_flags & PF_W ? VARIABLES : READ_ONLY);
        g_ptr_array_add(code->segments, start);
        if (segment->p_flags & PF_X) {
            code->text = (uintptr_t)start;
            code->text_bytes = segment->p_memsz;
        }
    }
    code->decoded = g_new0(struct instruction *, code->text_bytes / 4);
}

static void read_symbols(struct code_object *code, const Elf64_Shdr *table, const Elf64_Shdr *names)
{
    Elf64_Sym *symbols = (Elf64_Sym *)(code->image + table->sh_addr);
    for (size_t i = 1; i < table->sh_size / sizeof *symbols; i++)
        g_hash_table_insert(code->symbols, code->image + names->sh_addr + symbols[i].st_name,
                            &symbols[i]);
}

static void relocate(struct code_object *code, const Elf64_Shdr *table, const Elf64_Shdr *symbols)
{
    const Elf64_Rela *entries = (const Elf64_Rela *)(code->image + table->sh_addr);
    for (size_t i = 0; i < table->sh_size / sizeof *entries; i++) {
        const unsigned type = ELF64_R_TYPE(entries[i].r_info);
        const Elf64_Sym *symbol =
            (const Elf64_Sym *)(code->image + symbols->sh_addr) + ELF64_R_SYM(entries[i].r_info);
        if (type != RELOCATE_ABSOLUTE && type != RELOCATE_RELATIVE)
            g_error("amd-interpreter: it lacks relocations of type %u", type);
        const uint64_t value = (uintptr_t)code->image + symbol->st_value + entries[i].r_addend;
        memcpy(code->image + entries[i].r_offset, &value, sizeof value);
    }
}

/* What is missing reads as zero, false or empty. */
static msgpack_object_union member(msgpack_object map, const char *key)
{
    for (uint32_t i = 0; i < map.via.map.size; i++) {
        const msgpack_object_str name = map.via.map.ptr[i].key.via.str;
        if (name.size == strlen(key) && memcmp(name.ptr, key, name.size) == 0)
            return map.via.map.ptr[i].val.via;
    }
    return (msgpack_object_union){.str = {0, ""}};
}

static char *text_member(msgpack_object map, const char *key)
{
    const msgpack_object_str text = member(map, key).str;
    return g_strndup(text.ptr, text.size);
}

static void add_kernel(struct code_object *code, msgpack_object metadata)
{
    g_autofree char *descriptor_name = text_member(metadata, ".symbol");
    const Elf64_Sym *descriptor = g_hash_table_lookup(code->symbols, descriptor_name);
    struct kernel *kernel = g_new(struct kernel, 1);
    *kernel = (struct kernel){
        .name = text_member(metadata, ".name"),
        .code = code,
        .descriptor = (const struct kernel_descriptor *)(code->image + descriptor->st_value),
        .arguments = g_array_new(false, false, sizeof(struct kernel_argument)),
        .max_threads = member(metadata, ".max_flat_workgroup_size").u64,
    };
    const msgpack_object_array arguments = member(metadata, ".args").array;
    for (uint32_t i = 0; i < arguments.size; i++) {
        g_autofree char *kind = text_member(arguments.ptr[i], ".value_kind");
        struct kernel_argument argument = {.offset = member(arguments.ptr[i], ".offset").u64,
                                           .size_bytes = member(arguments.ptr[i], ".size").u64};
        g_strlcpy(argument.kind, kind, sizeof argument.kind);
        g_array_append_val(kernel->arguments, argument);
    }
    g_hash_table_insert(code->kernels, kernel->name, kernel);
}

static void free_kernel(void *data)
{
    struct kernel *kernel = data;
    g_free(kernel->name);
    g_array_unref(kernel->arguments);
    g_free(kernel);
}

/* Returns whether the metadata names this chip. */
static bool read_metadata(struct code_object *code, const Elf64_Shdr *section)
{
    const Elf64_Nhdr *note = (const Elf64_Nhdr *)(code->image + section->sh_addr);
    const char *contents = (const char *)(note + 1) + ((note->n_namesz + 3) & ~3U);
    msgpack_unpacked root;
    msgpack_unpacked_init(&root);
    if (note->n_type != METADATA_NOTE ||
        msgpack_unpack_next(&root, contents, note->n_descsz, NULL) != MSGPACK_UNPACK_SUCCESS)
        return false;
    const msgpack_object_array kernels = member(root.data, "amdhsa.kernels").array;
    for (uint32_t i = 0; i < kernels.size; i++)
        add_kernel(code, kernels.ptr[i]);
    g_autofree char *target = text_member(root.data, "amdhsa.target");
    msgpack_unpacked_destroy(&root);
    return strstr(target, chip.name);
}

struct code_object *load_code_object(const void *file)
{
    const Elf64_Ehdr *header = file;
    if (memcmp(file, ELFMAG, SELFMAG) != 0 || header->e_machine != EM_AMDGPU)
        return NULL;
    struct code_object *code = g_new0(struct code_object, 1);
    code->segments = g_ptr_array_new();
    code->symbols = g_hash_table_new(g_str_hash, g_str_equal);
    code->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_kernel);
    map_segments(code, header);

    const Elf64_Shdr *sections = (const Elf64_Shdr *)((const char *)file + header->e_shoff);
    const Elf64_Shdr *notes = NULL;
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++)
        if (section->sh_type == SHT_DYNSYM)
            read_symbols(code, section, &sections[section->sh_link]);
        else if (section->sh_type == SHT_RELA)
            relocate(code, section, &sections[section->sh_link]);
        else if (section->sh_type == SHT_NOTE)
            notes = section;
    if (notes && read_metadata(code, notes))
        return code;
    unload_code_object(code);
    return NULL;
}

void unload_code_object(struct code_object *code)
{
    for (unsigned i = 0; i < code->segments->len; i++)
        remove_region(code->segments->pdata[i]);
    for (size_t i = 0; i < code->text_bytes / 4; i++)
        g_free(code->decoded[i]);
    g_free((void *)code->decoded);
    g_ptr_array_unref(code->segments);
    g_hash_table_unref(code->kernels);
    g_hash_table_unref(code->symbols);
    g_aligned_free(code->image);
    g_free(code);
}
