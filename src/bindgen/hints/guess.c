#include "bindgen/hints/guess.h"

static GRegex *pattern(const char *regex)
{
    return g_regex_new(regex, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

static bool matches(const GRegex *regex, const char *name)
{
    return g_regex_match(regex, name, 0, NULL);
}

/* Three or more single bits, with nothing but their unions, and not merely 1, 2, 3, 4. */
static bool looks_like_flags(const struct wc_type *type)
{
    uint64_t bits = 0, all = 0, highest = 0;
    unsigned union_count = 0;
    WC_EACH_ITEM(struct wc_constant, constant, type->constants) {
        uint64_t value = wc_extend(constant->integer, (unsigned)type->size_bytes * 8, false);
        bool is_single = !(value & (value - 1));
        bits |= is_single ? value : 0;
        union_count += !is_single;
        all |= value;
        highest = MAX(highest, value);
    }
    unsigned bit_count = (unsigned)__builtin_popcountll(bits);
    return bit_count >= 3 && all == bits && union_count < bit_count &&
           highest > bit_count + union_count;
}

static void guess_types(wc_model *model)
{
    g_autoptr(GRegex) flags = pattern("flags?(_t|_e|_enum)?$");
    g_autoptr(GRegex) uuid = pattern("[ug]uid");
    WC_EACH_ITEM(struct wc_type, type, model->enums)
        if (looks_like_flags(type))
            type->look = (struct wc_look){WC_STYLE_FLAGS, type->constants};
    WC_EACH_ITEM(struct wc_type, type, model->types) {
        struct wc_type *resolved = wc_resolve(type);
        if (resolved->kind == WC_KIND_ENUM && matches(flags, type->name))
            resolved->look = (struct wc_look){WC_STYLE_FLAGS, resolved->constants};
        if (resolved->size_bytes == 16 && resolved->align_bytes == 1 && matches(uuid, type->name))
            type->look.style = WC_STYLE_UUID;
    }
}

static void guess_records(wc_model *model)
{
    g_autoptr(GRegex) reserved =
        pattern("^_*(glibc_|internal_)?(reserved|rsvd|padding|pad)_*[0-9]*_*$");
    g_autoptr(GRegex) private = pattern("^(__|_IO_)"); /* FILE, va_list, jmp_buf and their kin */
    WC_EACH_ITEM(struct wc_type, record, model->records) {
        if (matches(private, wc_bare_name(record)))
            record->look.style = WC_STYLE_HANDLE;
        WC_EACH_ITEM(struct wc_member, member, record->members)
            member->is_skipped = matches(reserved, member->name);
    }
}

/* A struct that the library hands out behind a typedef, as gzFile, is not for its users' eyes. */
static void guess_handle(struct wc_type *result)
{
    const struct wc_type *pointer = wc_resolve(result);
    if (result->kind == WC_KIND_TYPEDEF && pointer->kind == WC_KIND_POINTER &&
        !pointer->has_const_target && wc_is_record(wc_resolve(pointer->target)))
        result->look.style = WC_STYLE_HANDLE;
}

static void guess_failure(struct wc_declared_function *function, const GRegex *success)
{
    const struct wc_type *type = wc_resolve(function->result->type);
    if (type->kind == WC_KIND_POINTER)
        function->failure = WC_FAILS_IF_NULL;
    if (wc_is_integer(function->result->type) && type->kind == WC_KIND_INTEGER && type->is_signed)
        function->failure = WC_FAILS_IF_NEGATIVE;
    for (unsigned i = 0; type->kind == WC_KIND_ENUM && i < type->constants->len; i++) {
        const struct wc_constant *constant = type->constants->pdata[i];
        if (!constant->integer && matches(success, constant->name)) {
            function->failure = WC_FAILS_UNLESS_SUCCESS;
            function->success = constant;
        }
    }
}

void wc_guess(wc_model *model)
{
    guess_types(model);
    guess_records(model);
    g_autoptr(GRegex) success = pattern("(success|(^|_)ok|(?-i)[a-z]O[kK](?i)|no_?err(or)?)$");
    WC_EACH_ITEM(struct wc_declared_function, function, model->functions) {
        guess_handle(function->result->type);
        guess_failure(function, success);
    }
}
