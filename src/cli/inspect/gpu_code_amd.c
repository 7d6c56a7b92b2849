/* AMD's code: the MessagePack note that LLVM's "User Guide for AMDGPU Backend" describes under
 * "Code Object V3 Metadata". */
#include "cli/inspect/gpu_code.h"

#include <msgpack.h>
#include <string.h>

enum { NT_AMDGPU_METADATA = 32 };

static const struct {
    const char *theirs;
    const char *ours;
} numbers[] = {
    {".vgpr_count", "registers"},
    {".sgpr_count", "scalar_registers"},
    {".vgpr_spill_count", "spilled_registers"},
    {".sgpr_spill_count", "spilled_scalar_registers"},
    {".private_segment_fixed_size", "stack_bytes"},
    {".group_segment_fixed_size", "shared_bytes"},
    {".wavefront_size", "warp_size"},
};

static char *text_of(msgpack_object value)
{
    return value.type == MSGPACK_OBJECT_STR ? g_strndup(value.via.str.ptr, value.via.str.size)
                                            : NULL;
}

/* A nil value unless `map` is a map whose `key` has this type. */
static msgpack_object member(msgpack_object map, const char *key, msgpack_object_type type)
{
    for (uint32_t i = 0; map.type == MSGPACK_OBJECT_MAP && i < map.via.map.size; i++) {
        g_autofree char *name = text_of(map.via.map.ptr[i].key);
        if (g_strcmp0(name, key) == 0 && map.via.map.ptr[i].val.type == type)
            return map.via.map.ptr[i].val;
    }
    return (msgpack_object){MSGPACK_OBJECT_NIL, {.array = {0, NULL}}};
}

static void copy_number(msgpack_object map, const char *theirs, json_t *object, const char *ours)
{
    msgpack_object number = member(map, theirs, MSGPACK_OBJECT_POSITIVE_INTEGER);
    if (number.type != MSGPACK_OBJECT_NIL)
        json_object_set_new(object, ours, json_integer((json_int_t)number.via.u64));
}

static json_t *read_kernel(msgpack_object kernel)
{
    json_t *parameters = json_array();
    msgpack_object_array arguments = member(kernel, ".args", MSGPACK_OBJECT_ARRAY).via.array;
    for (uint32_t i = 0; i < arguments.size; i++) {
        g_autofree char *kind =
            text_of(member(arguments.ptr[i], ".value_kind", MSGPACK_OBJECT_STR));
        if (!kind || g_str_has_prefix(kind, "hidden_"))
            continue;
        json_t *parameter = json_object();
        copy_number(arguments.ptr[i], ".offset", parameter, "offset_bytes");
        copy_number(arguments.ptr[i], ".size", parameter, "size_bytes");
        json_array_append_new(parameters, parameter);
    }
    json_t *facts = json_pack("{so}", "parameters", parameters);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        copy_number(kernel, numbers[i].theirs, facts, numbers[i].ours);
    return facts;
}

/* What follows an item's first byte: a big-endian length, some bytes, and then for each unit of the
 * length some items, or else one byte. */
struct item_form {
    uint8_t length, length_bytes, fixed_bytes, items_each;
};

static struct item_form form_of(unsigned char first)
{
    /* clang-format off */
    static const struct item_form from_0xc0[32] = {
        {0}, {0}, {0}, {0},                                                   /* nil, bool */
        {0, 1, 0, 0}, {0, 2, 0, 0}, {0, 4, 0, 0},                             /* bin */
        {0, 1, 1, 0}, {0, 2, 1, 0}, {0, 4, 1, 0},                             /* ext */
        {0, 0, 4, 0}, {0, 0, 8, 0},                                           /* float */
        {0, 0, 1, 0}, {0, 0, 2, 0}, {0, 0, 4, 0}, {0, 0, 8, 0},               /* uint */
        {0, 0, 1, 0}, {0, 0, 2, 0}, {0, 0, 4, 0}, {0, 0, 8, 0},               /* int */
        {1, 0, 1, 0}, {2, 0, 1, 0}, {4, 0, 1, 0}, {8, 0, 1, 0}, {16, 0, 1, 0}, /* fixext */
        {0, 1, 0, 0}, {0, 2, 0, 0}, {0, 4, 0, 0},                             /* str */
        {0, 2, 0, 1}, {0, 4, 0, 1}, {0, 2, 0, 2}, {0, 4, 0, 2},               /* array, map */
    };
    /* clang-format on */
    if (first < 0x80 || first >= 0xe0) /* fixint */
        return (struct item_form){0};
    if (first < 0xa0) /* fixmap, fixarray */
        return (struct item_form){.length = first & 0xf, .items_each = first < 0x90 ? 2 : 1};
    return first < 0xc0 ? (struct item_form){.length = first & 0x1f} : from_0xc0[first - 0xc0];
}

/* msgpack allocates for as many items as an array or a map claims, before it looks for them. */
static bool holds_all_items(const char *bytes, size_t size_bytes)
{
    uint64_t at = 0;
    for (uint64_t owed = 1; owed; owed--) {
        if (at + owed > size_bytes)
            return false;
        struct item_form form = form_of((unsigned char)bytes[at++]);
        uint64_t length = form.length;
        for (unsigned i = 0; i < form.length_bytes && at + i < size_bytes; i++)
            length = length << 8 | (unsigned char)bytes[at + i];
        at += form.length_bytes + form.fixed_bytes + (form.items_each ? 0 : length);
        owed += length * form.items_each;
    }
    return at <= size_bytes;
}

static bool read_metadata(const char *bytes, size_t size_bytes, json_t *kernels)
{
    if (!holds_all_items(bytes, size_bytes))
        return false;
    msgpack_unpacked root;
    msgpack_unpacked_init(&root);
    bool is_sound = msgpack_unpack_next(&root, bytes, size_bytes, NULL) == MSGPACK_UNPACK_SUCCESS;
    msgpack_object_array list = member(root.data, "amdhsa.kernels", MSGPACK_OBJECT_ARRAY).via.array;
    for (uint32_t i = 0; is_sound && i < list.size; i++) {
        g_autofree char *name = text_of(member(list.ptr[i], ".name", MSGPACK_OBJECT_STR));
        is_sound = name && json_object_set_new(kernels, name, read_kernel(list.ptr[i])) == 0;
    }
    msgpack_unpacked_destroy(&root);
    return is_sound;
}

bool wc_read_code_object(Elf *elf, json_t *kernels)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Nhdr note;
        size_t name_at, contents_at;
        for (size_t at = 0; data && (at = gelf_getnote(data, at, &note, &name_at, &contents_at));)
            if (note.n_type == NT_AMDGPU_METADATA)
                return read_metadata((char *)data->d_buf + contents_at, note.n_descsz, kernels);
    }
    return false;
}
