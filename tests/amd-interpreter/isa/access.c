/* Loads, stores and atomics. Every access is checked against the bounds of what it addresses, even
 * where the hardware would read zero or drop a store. */
#include "isa/instruction.h"

#include "machine/regions.h"

#include <inttypes.h>
#include <string.h>

/* Addresses */

/* A load need only start within the bounds: see LOAD_SLACK_BYTES. */
static bool fits(uint64_t offset, const struct access *access, uint64_t limit)
{
    const bool writes = access->data[0].place != ABSENT;
    return offset < limit && (!writes || offset + access->size_bytes <= limit);
}

static void *in_global(const struct wave *wave, const struct access *access, unsigned lane,
                       uint64_t address)
{
    const struct region *region = region_at(address);
    if (!region || !fits(address - region->start, access, region->size_bytes))
        stop(wave, BAD_ADDRESS, "lane %u reaches %#" PRIx64 ", outside every allocation", lane,
             address);
    if (region->kind == READ_ONLY && access->data[0].place != ABSENT)
        stop(wave, BAD_ADDRESS, "lane %u writes to read-only memory", lane);
    return (void *)address;
}

static void *in_lds(const struct wave *wave, const struct access *access, unsigned lane,
                    uint32_t offset)
{
    const uint32_t limit = wave->dispatch->lds_bytes;
    if (!fits(offset, access, limit))
        stop(wave, BAD_ADDRESS, "lane %u reaches byte %u of %u bytes of LDS", lane, offset, limit);
    return wave->block->lds + offset;
}

static void *in_scratch(const struct wave *wave, const struct access *access, unsigned lane,
                        uint64_t base, uint32_t offset)
{
    const uint32_t limit = wave->dispatch->scratch_bytes;
    if (base != wave->scratch_address)
        stop(wave, BAD_ADDRESS, "scratch memory has not been set up");
    if (!fits(offset, access, limit))
        stop(wave, BAD_ADDRESS, "lane %u reaches byte %u of %u bytes of scratch memory", lane,
             offset, limit);
    return wave->scratch + (size_t)lane * limit + offset;
}

static void *locate(const struct wave *wave, const struct access *access, unsigned lane,
                    unsigned which)
{
    const uint64_t address = operand_bits(wave, &access->address, lane);
    const uint64_t base = operand_bits(wave, &access->base, 0);
    const uint64_t sum = base + address + access->offsets[which];
    switch (access->space) {
    case CONSTANT_SPACE: /* The scalar unit ignores the low bits. */
        return in_global(wave, access, lane, sum & -(uint64_t)MIN(access->size_bytes, 4));
    case LDS_SPACE:
        return in_lds(wave, access, lane, sum);
    case SCRATCH_SPACE:
        return in_scratch(wave, access, lane, scalar_pair(wave, FLAT_SCRATCH), sum);
    case BUFFER_SPACE: /* The scalar offset counts the bytes of all lanes. */
        return in_scratch(wave, access, lane,
                          operand_bits(wave, &access->resource, 0) & low_bits(48),
                          sum - base + base / chip.lanes);
    case FLAT_SPACE: /* The aperture is chosen before the offset is added. */
        if (address >> 32 == SHARED_APERTURE)
            return in_lds(wave, access, lane, sum);
        if (address >> 32 == PRIVATE_APERTURE)
            return in_scratch(wave, access, lane, scalar_pair(wave, FLAT_SCRATCH), sum);
        break;
    case GLOBAL_SPACE:
        break;
    }
    return in_global(wave, access, lane, sum);
}

/* Execution */

static uint32_t load_small(const struct access *access, const void *from, uint32_t old)
{
    uint32_t value = 0;
    memcpy(&value, from, access->size_bytes);
    if (access->is_signed)
        value = sign_extend(value, 8 * access->size_bytes);
    if (!access->is_half)
        return value;
    /* With ECC on its registers, a chip writes all of one. */
    old = strstr(chip.features, "sramecc+") ? 0 : old;
    return access->is_high_half ? value << 16 | (old & 0xffff)
                                : (value & 0xffff) | (old & ~0xffffU);
}

static void load_scalar(struct wave *wave, const struct instruction *instruction)
{
    const struct access *access = &instruction->access;
    const void *from = locate(wave, access, 0, 0);
    if (access->size_bytes < 4)
        wave->scalars[access->result.index] = load_small(access, from, 0);
    else
        memcpy(&wave->scalars[access->result.index], from, access->size_bytes);
}

static void load(struct wave *wave, const struct instruction *instruction)
{
    const struct access *access = &instruction->access;
    const unsigned words = access->size_bytes / 4;
    uint32_t (*rows)[MAX_LANES] = &wave->vectors[access->result.index];
    EACH_LANE(lane, active_lanes(wave)) {
        const char *from[2] = {locate(wave, access, lane, 0),
                               access->count > 1 ? locate(wave, access, lane, 1) : NULL};
        if (!words)
            rows[0][lane] = load_small(access, from[0], rows[0][lane]);
        for (unsigned n = 0; n < 2 && from[n]; n++)
            for (unsigned i = 0; i < words; i++)
                memcpy(&rows[n * words + i][lane], from[n] + 4 * i, 4);
    }
}

static void store(struct wave *wave, const struct instruction *instruction)
{
    const struct access *access = &instruction->access;
    const unsigned words = access->size_bytes / 4;
    EACH_LANE(lane, active_lanes(wave))
        for (unsigned n = 0; n < access->count; n++) {
            uint32_t (*rows)[MAX_LANES] = &wave->vectors[access->data[n].index];
            char *to = locate(wave, access, lane, n);
            if (!words)
                memcpy(to, (char *)&rows[0][lane] + 2 * access->is_high_half, access->size_bytes);
            for (unsigned i = 0; i < words; i++)
                memcpy(to + 4 * i, &rows[i][lane], 4);
        }
}

static void update(struct wave *wave, const struct instruction *instruction)
{
    const struct access *access = &instruction->access;
    EACH_LANE(lane, active_lanes(wave)) {
        void *place = locate(wave, access, lane, 0);
        const uint64_t address = operand_bits(wave, &access->address, lane) +
                                 operand_bits(wave, &access->base, 0) + access->offsets[0];
        if (address % access->size_bytes)
            stop(wave, BAD_ADDRESS, "the address of lane %u is not aligned", lane);
        uint64_t old = 0;
        memcpy(&old, place, access->size_bytes);
        const uint64_t value = apply_atomic(access->atomic, access->type, old,
                                            operand_bits(wave, &access->data[0], lane),
                                            operand_bits(wave, &access->data[1], lane));
        memcpy(place, &value, access->size_bytes);
        set_operand(wave, &access->result, lane, old);
    }
}

/* Decoding */

static bool remove_text(GString *name, const char *text)
{
    return g_string_replace(name, text, "", 1);
}

static bool decode_format(GString *name, struct access *access)
{
    static const struct {
        const char *names;
        unsigned size_bytes;
        bool is_signed;
    } formats[] = {
        {"byte ubyte u8 b8", 1, false},
        {"sbyte i8", 1, true},
        {"short ushort u16 b16", 2, false},
        {"sshort i16", 2, true},
        {"dword b32", 4, false},
        {"dwordx2 b64", 8, false},
        {"dwordx3 b96", 12, false},
        {"dwordx4 b128", 16, false},
        {"dwordx8 b256", 32, false},
        {"dwordx16 b512", 64, false},
    };
    access->is_high_half = remove_text(name, "_hi");
    access->is_half = remove_text(name, "_d16");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (*name->str == '_' && is_listed(name->str + 1, formats[i].names)) {
            access->size_bytes = formats[i].size_bytes;
            access->is_signed = formats[i].is_signed;
            return true;
        }
    return false;
}

/* As in ds_read2st64_b32 and ds_load_2addr_stride64_b32, whose offsets count elements. */
static bool decode_transfer(const struct statement *statement, GString *name, struct access *access)
{
    const bool is_strided = remove_text(name, "st64") || remove_text(name, "_stride64");
    const bool is_pair =
        remove_text(name, "_2addr") || (*name->str == '2' && remove_text(name, "2"));
    if (!decode_format(name, access))
        return false;
    if (is_pair) {
        const int64_t stride = access->size_bytes * (is_strided ? 64 : 1);
        access->count = 2;
        access->offsets[0] = stride * number_modifier(statement, "offset0", 0);
        access->offsets[1] = stride * number_modifier(statement, "offset1", 0);
    }
    return true;
}

/* `roles` has a letter for each operand after the result. */
static bool bind_operands(const struct statement *statement, const char *roles, bool has_result,
                          struct access *access)
{
    const struct operand *next = statement->operands, *end = next + statement->operand_count;
    unsigned data_count = 0;
    if (has_result)
        access->result = *next++;
    for (; *roles && next < end; roles++, next++)
        if (*roles == 'a')
            access->address = *next;
        else if (*roles == 'b')
            access->base = *next;
        else if (*roles == 'r')
            access->resource = *next;
        else
            access->data[data_count++] = *next;
    return next == end;
}

static const struct family {
    const char *prefix;
    enum space space;
    const char *load_roles, *store_roles; /* address, base, resource and data */
} families[] = {
    {"s_", CONSTANT_SPACE, "ba", NULL},       {"global_", GLOBAL_SPACE, "ab", "adb"},
    {"flat_", FLAT_SPACE, "a", "ad"},         {"scratch_", SCRATCH_SPACE, "ab", "adb"},
    {"buffer_", BUFFER_SPACE, "arb", "darb"}, {"ds_", LDS_SPACE, "a", "add"},
};

static bool decode_atomic(const struct statement *statement, const struct family *family,
                          GString *name, struct access *access)
{
    const bool is_lds = family->space == LDS_SPACE;
    if (!is_lds && (!remove_text(name, "atomic_") || family->space == BUFFER_SPACE))
        return false;
    const bool has_result =
        is_lds ? remove_text(name, "_rtn") : statement->operand_count > strlen(family->store_roles);
    access->atomic = find_atomic(name->str, &access->type);
    access->size_bytes = (access->type & WIDTH) / 8;
    if (!access->atomic || !bind_operands(statement, family->store_roles, has_result, access))
        return false;
    /* Outside LDS, a compare-and-swap has both its values in one run of registers. */
    if (access->data[0].count > access->size_bytes / 4) {
        access->data[0].count /= 2;
        access->data[1] = access->data[0];
        access->data[1].index += access->data[0].count;
    }
    return true;
}

static bool decode_in_family(const struct statement *statement, const struct family *family,
                             struct instruction *instruction)
{
    g_autoptr(GString) name = g_string_new(after(statement->mnemonic, family->prefix));
    struct access access = {
        .space = family->space, .count = 1, .offsets = {number_modifier(statement, "offset", 0)}};
    void (*execute)(struct wave *, const struct instruction *) = NULL;
    if (remove_text(name, "load") || remove_text(name, "read")) {
        if (decode_transfer(statement, name, &access) &&
            bind_operands(statement, family->load_roles, true, &access))
            execute = family->space == CONSTANT_SPACE ? load_scalar : load;
    } else if (!family->store_roles) {
        return false;
    } else if (after(name->str, "store_") || after(name->str, "write")) {
        g_string_erase(name, 0, strlen("store"));
        if (decode_transfer(statement, name, &access) &&
            bind_operands(statement, family->store_roles, false, &access))
            execute = store;
    } else if (decode_atomic(statement, family, name, &access)) {
        execute = update;
    }
    if (execute) {
        instruction->execute = execute;
        instruction->access = access;
    }
    return execute;
}

bool decode_access(const struct statement *statement, struct instruction *instruction)
{
    if (has_symbolic_operand(statement) ||
        !has_only_modifiers(statement,
                            "offset offset0 offset1 offen glc slc dlc scc sc0 sc1 nt th scope nv"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (after(statement->mnemonic, families[i].prefix))
            return decode_in_family(statement, &families[i], instruction);
    return false;
}
