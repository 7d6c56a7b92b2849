/* A variable's first value (5.4.4), as bytes and the addresses that go among them. */
#include "compiler/front/ptx/parser.h"

#include <string.h>

enum { ADDRESS_BYTES = 8 };

struct filling {
    struct ptx_parser *parser;
    const struct ptx_symbol *variable;
    unsigned open_bytes; /* still to come, of an address that is given byte by byte */
};

static struct ptx_relocation read_address(struct ptx_parser *p, uint64_t offset_bytes)
{
    bool is_generic = wc_ptx_accept(p, "generic");
    if (is_generic)
        wc_ptx_expect(p, "(");
    struct ptx_position position = p->position;
    struct ptx_symbol *target = wc_ptx_use_symbol(p);
    if (target->space == PTX_SPACE_FUNCTION && !target->function->is_kernel)
        target->function->is_address_taken = true;
    else if (target->space != PTX_SPACE_GLOBAL && target->space != PTX_SPACE_CONST)
        wc_ptx_fail(p, position, "no variable can start as the address of '%s'", target->name);
    if (is_generic)
        wc_ptx_expect(p, ")");
    bool has_addend = wc_ptx_is(p, "+") || wc_ptx_is(p, "-");
    return (struct ptx_relocation){offset_bytes, target,
                                   has_addend ? (int64_t)wc_ptx_constant(p, PTX_S64) : 0};
}

/* 0xFF(x), 0xFF00(x) and so on put an address where it is not aligned. */
static void read_address_byte(struct filling *f, uint64_t mask, uint64_t offset_bytes)
{
    struct ptx_parser *p = f->parser;
    GArray *relocations = f->variable->value->relocations;
    unsigned byte = (ADDRESS_BYTES - f->open_bytes) % ADDRESS_BYTES;
    struct ptx_relocation part = read_address(p, offset_bytes - byte);
    if (!byte)
        g_array_append_val(relocations, part);
    if (ptx_bits(f->variable->type) != 8 || mask != UINT64_C(0xff) << (8 * byte) ||
        memcmp(&part, &g_array_index(relocations, struct ptx_relocation, relocations->len - 1),
               sizeof part))
        wc_ptx_fail(p, p->position, "the bytes of an address must all be given, and in order");
    f->open_bytes = ADDRESS_BYTES - 1 - byte;
    wc_ptx_expect(p, ")");
}

static void require_whole_addresses(const struct filling *f)
{
    if (f->open_bytes)
        wc_ptx_expected(f->parser, "the next byte of the address");
}

static void read_element(struct filling *f)
{
    struct ptx_parser *p = f->parser;
    GArray *bytes = f->variable->value->bytes;
    unsigned size_bytes = ptx_bits(f->variable->type) / 8;
    uint64_t offset_bytes = bytes->len;
    g_array_set_size(bytes, offset_bytes + size_bytes);
    if (wc_ptx_at_name(p)) {
        require_whole_addresses(f);
        if (size_bytes != ADDRESS_BYTES)
            wc_ptx_fail(p, p->position, "an address needs a type of 64 bits");
        struct ptx_relocation address = read_address(p, offset_bytes);
        g_array_append_val(f->variable->value->relocations, address);
        return;
    }
    uint64_t bits = wc_ptx_constant(p, f->variable->type);
    if (wc_ptx_accept(p, "(")) {
        read_address_byte(f, bits, offset_bytes);
        return;
    }
    require_whole_addresses(f);
    memcpy(bytes->data + offset_bytes, &bits, size_bytes);
}

/* Returns the number of items. An extent of 0 is left to the list. The driver does not pad a short
 * inner list as C does: the next one's values follow at once. */
static uint64_t read_list(struct filling *f, const uint64_t *extents, unsigned rank)
{
    struct ptx_parser *p = f->parser;
    if (!rank) {
        read_element(f);
        return 1;
    }
    uint64_t count = 0;
    for (wc_ptx_expect(p, "{"); !wc_ptx_is(p, "}"); count++) {
        if (count)
            wc_ptx_expect(p, ",");
        if ((count == *extents && count) || f->variable->value->bytes->len > PTX_MAX_VARIABLE_BYTES)
            wc_ptx_fail(p, p->position, "'%s' has too many values", f->variable->name);
        read_list(f, extents + 1, rank - 1);
    }
    require_whole_addresses(f);
    wc_ptx_advance(p);
    return count;
}

uint64_t wc_ptx_initialiser(struct ptx_parser *p, struct ptx_symbol *variable,
                            const uint64_t *extents, unsigned rank)
{
    if (variable->space != PTX_SPACE_GLOBAL && variable->space != PTX_SPACE_CONST)
        wc_ptx_fail(p, variable->position, "only .global and .const variables have a first value");
    GArray *bytes = g_array_new(false, true, 1);
    GArray *relocations = g_array_new(false, false, sizeof(struct ptx_relocation));
    g_ptr_array_add(p->module->arrays, bytes);
    g_ptr_array_add(p->module->arrays, relocations);
    variable->value = wc_ptx_allocate(p, sizeof *variable->value);
    *variable->value = (struct ptx_variable_value){bytes, relocations};

    struct ptx_symbol *outer = p->definition;
    p->definition = variable;
    uint64_t size_bytes = read_list(&(struct filling){p, variable, 0}, extents, rank) *
                          (ptx_bits(variable->type) / 8);
    for (unsigned i = 1; i < rank; i++)
        size_bytes *= extents[i];
    p->definition = outer;
    return size_bytes;
}
