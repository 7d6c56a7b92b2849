/* A module's directives, and the declarations of its variables and functions (5.4, 11). */
#include "abi/manifest.h"
#include "compiler/front/ptx/parser.h"

#include <string.h>

enum { MAX_RANK = 16, MAX_ALIGNMENT = 4096 };

static const char *const space_words[] = {
    [PTX_SPACE_REGISTER] = ".reg",  [PTX_SPACE_GLOBAL] = ".global", [PTX_SPACE_CONST] = ".const",
    [PTX_SPACE_SHARED] = ".shared", [PTX_SPACE_LOCAL] = ".local",   [PTX_SPACE_PARAM] = ".param"};

static bool accept_space(struct ptx_parser *p, enum ptx_space *space)
{
    for (*space = 0; *space < G_N_ELEMENTS(space_words); ++*space)
        if (wc_ptx_accept(p, space_words[*space]))
            return true;
    return false;
}

static uint32_t read_alignment(struct ptx_parser *p)
{
    struct ptx_position position = p->position;
    uint64_t alignment = wc_ptx_count(p, MAX_ALIGNMENT, "an alignment");
    if (!alignment || alignment & (alignment - 1))
        wc_ptx_fail(p, position, "an alignment is a power of two");
    return alignment;
}

/* What stands between a variable's state space and its name. */
struct specifiers {
    enum ptx_space space;
    enum ptx_type type;
    uint32_t alignment, vector_length;
    bool is_pointer, is_managed;
};

static void read_specifier(struct ptx_parser *p, struct specifiers *s)
{
    enum ptx_space pointee;
    if (wc_ptx_accept(p, ".align")) {
        uint32_t alignment = read_alignment(p);
        s->alignment = s->is_pointer ? s->alignment : alignment;
    } else if (wc_ptx_accept(p, ".ptr")) {
        s->is_pointer = true;
        accept_space(p, &pointee);
    } else if (wc_ptx_accept(p, ".attribute")) {
        wc_ptx_expect(p, "(");
        wc_ptx_expect(p, ".managed");
        s->is_managed = true;
        wc_ptx_expect(p, ")");
    } else if (wc_ptx_is(p, ".v2") || wc_ptx_is(p, ".v4")) {
        s->vector_length = p->text->str[2] - '0';
        wc_ptx_advance(p);
    } else if (!s->type && (s->type = wc_ptx_type_named(p->text->str + 1)) &&
               (ptx_bits(s->type) >= 8 ||
                (s->type == PTX_PRED && s->space == PTX_SPACE_REGISTER))) {
        wc_ptx_advance(p);
    } else {
        wc_ptx_fail(p, p->position, "'%s' is not supported in a %s declaration", p->text->str,
                    space_words[s->space]);
    }
}

static struct specifiers read_specifiers(struct ptx_parser *p, enum ptx_space space)
{
    struct specifiers s = {.space = space, .vector_length = 1};
    while (p->kind == PTX_TOKEN_DIRECTIVE)
        read_specifier(p, &s);
    if (!s.type)
        wc_ptx_expected(p, "a type");
    return s;
}

static uint64_t size_limit(enum ptx_space space)
{
    return space == PTX_SPACE_GLOBAL   ? PTX_MAX_VARIABLE_BYTES
           : space == PTX_SPACE_CONST  ? WC_MAX_CONSTANT_BYTES
           : space == PTX_SPACE_SHARED ? WC_MAX_STATIC_SHARED_BYTES
                                       : PTX_MAX_LOCAL_BYTES;
}

static void check_size(struct ptx_parser *p, const struct ptx_symbol *variable)
{
    if (variable->size_bytes > size_limit(variable->space))
        wc_ptx_fail(p, variable->position,
                    "'%s' is larger than the %" G_GUINT64_FORMAT " bytes of a %s variable",
                    variable->name, size_limit(variable->space), space_words[variable->space]);
}

/* Only the first extent may be left out, as 0. */
static unsigned read_extents(struct ptx_parser *p, struct ptx_symbol *variable, uint64_t *extents)
{
    unsigned rank = 0;
    for (; variable->space != PTX_SPACE_REGISTER && wc_ptx_accept(p, "["); rank++) {
        if (rank == MAX_RANK)
            wc_ptx_fail(p, p->position, "an array has at most %d dimensions", MAX_RANK);
        extents[rank] = wc_ptx_is(p, "]") ? 0 : wc_ptx_count(p, UINT32_MAX, "an array's length");
        if (rank && !extents[rank])
            wc_ptx_expected(p, "an array's length");
        variable->size_bytes *= MAX(extents[rank], 1);
        check_size(p, variable);
        wc_ptx_expect(p, "]");
    }
    if (rank && !extents[0])
        variable->size_bytes = 0;
    return rank;
}

/* A name and its extents. A vector is one more. */
static struct ptx_symbol *read_declarator(struct ptx_parser *p, const struct specifiers *s,
                                          uint64_t extents[MAX_RANK + 1], unsigned *rank)
{
    struct ptx_symbol *variable = wc_ptx_new_symbol(p, s->space);
    variable->type = s->type;
    variable->is_pointer = s->is_pointer;
    variable->is_managed = s->is_managed;
    variable->size_bytes = (ptx_bits(s->type) + 7) / 8 * s->vector_length;
    variable->alignment = MAX(s->alignment, variable->size_bytes);
    *rank = read_extents(p, variable, extents);
    if (s->vector_length > 1)
        extents[(*rank)++] = s->vector_length;
    variable->is_array = *rank;
    if (s->space == PTX_SPACE_REGISTER && s->vector_length > 1) {
        variable->space = PTX_SPACE_VECTOR;
        variable->vector_length = s->vector_length;
    }
    return variable;
}

static bool have_same_parameters(const struct ptx_function *a, const struct ptx_function *b)
{
    if (a->parameters->len != b->parameters->len || a->result_count != b->result_count ||
        a->is_kernel != b->is_kernel)
        return false;
    for (guint i = 0; i < a->parameters->len; i++) {
        const struct ptx_symbol *x = a->parameters->pdata[i], *y = b->parameters->pdata[i];
        if (x->size_bytes != y->size_bytes)
            return false;
    }
    return true;
}

/* Returns the symbol that stands for the name, which an earlier declaration may have made. */
static struct ptx_symbol *declare_global(struct ptx_parser *p, struct ptx_symbol *symbol)
{
    struct ptx_symbol *earlier =
        p->scope_count == 1 ? g_hash_table_lookup(p->scopes[0].symbols, symbol->name) : NULL;
    struct ptx_mention declarator = {earlier ? earlier : symbol, symbol->position.offset_bytes,
                                     p->linkage};
    if (p->scope_count == 1)
        g_array_append_val(p->module->mentions, declarator);
    if (!earlier) {
        wc_ptx_declare(p, symbol);
        symbol->uses = wc_ptx_new_list(p);
        g_ptr_array_add(p->module->globals, symbol);
        return symbol;
    }
    if (earlier->space != symbol->space ||
        (symbol->function && !have_same_parameters(earlier->function, symbol->function)))
        wc_ptx_fail(p, symbol->position, "'%s' differs from its declaration at line %u",
                    symbol->name, earlier->position.line);
    if (earlier->is_defined && symbol->is_defined)
        wc_ptx_fail(p, symbol->position, "'%s' is defined twice", symbol->name);
    if (symbol->is_defined) {
        symbol->uses = earlier->uses;
        if (symbol->function)
            symbol->function->is_address_taken = earlier->function->is_address_taken;
        *earlier = *symbol;
    } else if (!earlier->is_defined) {
        earlier->alignment = MAX(earlier->alignment, symbol->alignment);
    }
    return earlier;
}

static void read_variable(struct ptx_parser *p, const struct specifiers *s, bool is_extern)
{
    uint64_t extents[MAX_RANK + 1];
    unsigned rank;
    struct ptx_symbol *variable = read_declarator(p, s, extents, &rank);
    variable->is_defined = !is_extern;
    bool outlives_call =
        s->space == PTX_SPACE_GLOBAL || s->space == PTX_SPACE_CONST || s->space == PTX_SPACE_SHARED;
    if (!outlives_call && wc_ptx_accept(p, "<")) {
        variable->range = wc_ptx_count(p, UINT32_MAX, "a range of registers");
        wc_ptx_expect(p, ">");
    }
    if (outlives_call)
        variable = declare_global(p, variable);
    else if (p->scope_count > 1)
        wc_ptx_declare(p, variable);
    else
        wc_ptx_fail(p, variable->position, "a %s variable belongs in a function",
                    space_words[s->space]);
    if (!is_extern && wc_ptx_accept(p, "=")) {
        uint64_t filled_bytes = wc_ptx_initialiser(p, variable, extents, rank);
        variable->size_bytes = MAX(variable->size_bytes, filled_bytes);
        check_size(p, variable);
    }
}

bool wc_ptx_variables(struct ptx_parser *p, bool is_extern)
{
    enum ptx_space space;
    if (!accept_space(p, &space))
        return false;
    struct specifiers s = read_specifiers(p, space);
    do
        read_variable(p, &s, is_extern);
    while (wc_ptx_accept(p, ","));
    wc_ptx_expect(p, ";");
    return true;
}

static void read_parameters(struct ptx_parser *p, struct ptx_function *function)
{
    if (!wc_ptx_accept(p, "(") || wc_ptx_accept(p, ")"))
        return;
    do {
        bool is_register = !function->is_kernel && wc_ptx_accept(p, ".reg");
        if (!is_register)
            wc_ptx_expect(p, ".param");
        if (function->parameters->len == PTX_MAX_PARAMETERS)
            wc_ptx_fail(p, p->position, "a function has at most %d parameters", PTX_MAX_PARAMETERS);
        struct specifiers s =
            read_specifiers(p, is_register ? PTX_SPACE_REGISTER : PTX_SPACE_PARAM);
        uint64_t extents[MAX_RANK + 1];
        unsigned rank;
        g_ptr_array_add(function->parameters, read_declarator(p, &s, extents, &rank));
    } while (wc_ptx_accept(p, ","));
    wc_ptx_expect(p, ")");
}

/* What follows .maxntid or .reqntid. */
static void read_block_size(struct ptx_parser *p, struct ptx_function *function, bool is_required)
{
    struct ptx_position position = p->position;
    if (function->max_threads && is_required != (function->required_block[0] != 0))
        wc_ptx_fail(p, position, "a kernel cannot have both .maxntid and .reqntid");
    uint32_t block[3] = {1, 1, 1};
    uint64_t threads = 1;
    for (size_t axis = 0; axis < G_N_ELEMENTS(block) && (!axis || wc_ptx_accept(p, ",")); axis++) {
        block[axis] = wc_ptx_count(p, UINT32_MAX, "a number of threads");
        threads = MIN(threads * block[axis], WC_MAX_BLOCK_THREADS);
    }
    if (!threads)
        wc_ptx_fail(p, position, "a block has at least one thread");
    function->max_threads = threads;
    if (is_required)
        memcpy(function->required_block, block, sizeof block);
}

static void read_tuning(struct ptx_parser *p, struct ptx_function *function)
{
    for (;;)
        if (wc_ptx_accept(p, ".maxntid"))
            read_block_size(p, function, false);
        else if (wc_ptx_accept(p, ".reqntid"))
            read_block_size(p, function, true);
        else if (wc_ptx_accept(p, ".minnctapersm"))
            function->min_blocks = wc_ptx_count(p, UINT32_MAX, "a number of blocks");
        else if (wc_ptx_accept(p, ".maxnreg") || wc_ptx_accept(p, ".maxnctapersm") ||
                 wc_ptx_accept(p, ".maxclusterrank") || wc_ptx_accept(p, ".abi_preserve") ||
                 wc_ptx_accept(p, ".abi_preserve_control"))
            wc_ptx_count(p, UINT32_MAX, "this limit");
        else if (!wc_ptx_accept(p, ".noreturn") &&
                 !(wc_ptx_is(p, ".pragma") && wc_ptx_skip_directive(p)))
            return;
}

static struct ptx_symbol *read_signature(struct ptx_parser *p, bool is_kernel)
{
    struct ptx_function *function = wc_ptx_allocate(p, sizeof *function);
    *function = (struct ptx_function){.parameters = wc_ptx_new_list(p), .is_kernel = is_kernel};
    if (!is_kernel)
        read_parameters(p, function);
    function->result_count = function->parameters->len;
    struct ptx_symbol *symbol = wc_ptx_new_symbol(p, PTX_SPACE_FUNCTION);
    symbol->function = function;
    read_parameters(p, function);
    read_tuning(p, function);
    return symbol;
}

struct ptx_function *wc_ptx_prototype(struct ptx_parser *p)
{
    return read_signature(p, false)->function;
}

static void read_function(struct ptx_parser *p, bool is_kernel)
{
    struct ptx_symbol *symbol = read_signature(p, is_kernel);
    struct ptx_function *function = symbol->function;
    bool has_body = symbol->is_defined = wc_ptx_is(p, "{");
    symbol = declare_global(p, symbol);
    if (!has_body) {
        if (p->kind == PTX_TOKEN_DIRECTIVE)
            wc_ptx_fail(p, p->position, "unknown or unsupported directive '%s'", p->text->str);
        wc_ptx_expect(p, ";");
        return;
    }
    p->definition = symbol;
    p->arrived_barriers = p->whole_barriers = 0;
    function->statements = wc_ptx_new_list(p);
    wc_ptx_open_scope(p);
    for (guint i = 0; i < function->parameters->len; i++)
        wc_ptx_declare(p, function->parameters->pdata[i]);
    wc_ptx_advance(p);
    wc_ptx_statements(p);
    wc_ptx_close_scope(p);
}

static void skip_past(struct ptx_parser *p, const char *text)
{
    while (p->kind != PTX_TOKEN_END && !wc_ptx_is(p, text))
        wc_ptx_advance(p);
    wc_ptx_expect(p, text);
}

static void skip_numbers(struct ptx_parser *p)
{
    while (p->kind == PTX_TOKEN_NUMBER || p->kind == PTX_TOKEN_STRING)
        wc_ptx_advance(p);
}

/* .file and .loc have numbers and strings, and more of them after each comma. */
static void skip_location(struct ptx_parser *p)
{
    do {
        if (wc_ptx_accept(p, "function_name"))
            do
                wc_ptx_advance(p);
            while (wc_ptx_accept(p, "+"));
        wc_ptx_accept(p, "inlined_at");
        skip_numbers(p);
    } while (wc_ptx_accept(p, ","));
}

static unsigned take_number(struct ptx_parser *p)
{
    return p->kind == PTX_TOKEN_NUMBER ? wc_ptx_count(p, UINT32_MAX, "a file or a line") : 0;
}

static void read_location(struct ptx_parser *p)
{
    p->location.file = take_number(p);
    p->location.source = take_number(p);
    skip_location(p);
}

/* The path may come as a folder and a name. */
static void read_file(struct ptx_parser *p)
{
    void *number = GUINT_TO_POINTER(take_number(p));
    g_hash_table_remove(p->module->files, number);
    for (; p->kind == PTX_TOKEN_STRING; wc_ptx_advance(p)) {
        g_autofree char *part = g_strndup(p->text->str + 1, p->text->len - 2);
        const char *folder = g_hash_table_lookup(p->module->files, number);
        g_hash_table_insert(p->module->files, number,
                            g_build_filename(folder && *part != '/' ? folder : "", part, NULL));
    }
    skip_location(p);
}

bool wc_ptx_skip_directive(struct ptx_parser *p)
{
    if (wc_ptx_accept(p, ".loc"))
        read_location(p);
    else if (wc_ptx_accept(p, ".file"))
        read_file(p);
    else if (wc_ptx_accept(p, ".pragma"))
        skip_past(p, ";");
    else if (wc_ptx_accept(p, ".section"))
        skip_past(p, "}");
    else
        return false;
    return true;
}

static void read_header(struct ptx_parser *p)
{
    struct ptx_position position = p->position;
    wc_ptx_expect(p, ".version");
    if (p->kind != PTX_TOKEN_NUMBER)
        wc_ptx_expected(p, "a version");
    wc_ptx_advance(p);
    wc_ptx_expect(p, ".target");
    do {
        if (p->kind != PTX_TOKEN_WORD || wc_ptx_is(p, "map_f64_to_f32"))
            wc_ptx_expected(p, "a target");
        if (!p->module->target && g_str_has_prefix(p->text->str, "sm_"))
            p->module->target = g_ascii_strtoull(p->text->str + strlen("sm_"), NULL, 10);
        wc_ptx_advance(p);
    } while (wc_ptx_accept(p, ","));
    if (!wc_ptx_accept(p, ".address_size") || !wc_ptx_accept(p, "64"))
        wc_ptx_fail(p, position, "only modules with '.address_size 64' are supported");
}

/* .alias NAME, FUNCTION; */
static void read_alias(struct ptx_parser *p)
{
    struct ptx_symbol *alias = p->definition = wc_ptx_new_symbol(p, PTX_SPACE_FUNCTION);
    alias->uses = wc_ptx_new_list(p);
    wc_ptx_expect(p, ",");
    const struct ptx_symbol *original = wc_ptx_use_symbol(p);
    if (original->space != PTX_SPACE_FUNCTION || !original->is_defined)
        wc_ptx_fail(p, alias->position, "'%s' is no function with a body", original->name);
    alias->function = wc_ptx_allocate(p, sizeof *alias->function);
    *alias->function = *original->function;
    alias->is_defined = true;
    g_ptr_array_extend(declare_global(p, alias)->uses, original->uses, NULL, NULL);
    wc_ptx_expect(p, ";");
}

static enum ptx_linkage read_linkage(struct ptx_parser *p)
{
    if (wc_ptx_accept(p, ".extern"))
        return PTX_EXTERN;
    if (wc_ptx_accept(p, ".weak") || wc_ptx_accept(p, ".common"))
        return PTX_WEAK;
    return wc_ptx_accept(p, ".visible") || wc_ptx_is(p, ".entry") ? PTX_VISIBLE : PTX_PRIVATE;
}

static void start_piece(struct ptx_parser *p)
{
    struct ptx_piece piece = {p->position, wc_ptx_is(p, ".file")};
    g_array_append_val(p->module->pieces, piece);
}

static void read_top_level(struct ptx_parser *p)
{
    start_piece(p);
    p->linkage = read_linkage(p);
    if (wc_ptx_accept(p, ".entry"))
        read_function(p, true);
    else if (wc_ptx_accept(p, ".func"))
        read_function(p, false);
    else if (wc_ptx_accept(p, ".alias"))
        read_alias(p);
    else if (wc_ptx_is(p, ".version"))
        read_header(p);
    else if (!wc_ptx_variables(p, p->linkage == PTX_EXTERN) && !wc_ptx_skip_directive(p))
        wc_ptx_expected(p, "a declaration");
}

/* The system calls of the PTX interoperability guide that devicelib/ptx has, with the sizes of the
 * parameters that they read. Compilers disagree on the result and on any further parameter. */
static unsigned builtin_parameters(const struct ptx_symbol *symbol)
{
    const struct ptx_function *function = symbol->function;
    const char *sizes = strcmp(symbol->name, "vprintf") == 0        ? "88"
                        : strcmp(symbol->name, "__assertfail") == 0 ? "8848"
                        : strcmp(symbol->name, "malloc") == 0       ? "8"
                        : strcmp(symbol->name, "free") == 0         ? "8"
                                                                    : "";
    unsigned count = strlen(sizes), first = function->result_count;
    bool fits = !function->is_kernel && first <= 1 && first + count <= function->parameters->len;
    for (unsigned i = 0; fits && i < first + count; i++) {
        uint64_t size_bytes = ((struct ptx_symbol *)function->parameters->pdata[i])->size_bytes;
        fits = i < first ? size_bytes == 4 || size_bytes == 8
                         : size_bytes == sizes[i - first] - (uint64_t)'0';
    }
    return fits ? count : 0;
}

static void check_definitions(struct ptx_parser *p)
{
    const GPtrArray *globals = p->module->globals;
    for (guint i = 0; i < globals->len; i++) {
        const struct ptx_symbol *user = globals->pdata[i];
        for (guint j = 0; j < user->uses->len; j++) {
            const struct ptx_symbol *used = user->uses->pdata[j];
            if (used->is_defined || used->space == PTX_SPACE_SHARED)
                continue;
            if (!used->function || !builtin_parameters(used))
                wc_ptx_fail(p, used->position, "'%s' is used by '%s', but not defined", used->name,
                            user->name);
            used->function->builtin_parameters = builtin_parameters(used);
        }
    }
}

static int compare_mentions(const void *left, const void *right)
{
    const struct ptx_mention *a = left, *b = right;
    return (a->offset_bytes > b->offset_bytes) - (a->offset_bytes < b->offset_bytes);
}

static bool read_module(struct ptx_parser *p, bool is_whole)
{
    if (setjmp(p->escape))
        return false;
    wc_ptx_open_scope(p);
    if (p->module->size_bytes > UINT32_MAX)
        wc_ptx_fail(p, (struct ptx_position){1, 1, 0}, "a module has less than 4 GiB of text");
    wc_ptx_advance(p);
    start_piece(p);
    read_header(p);
    while (p->kind != PTX_TOKEN_END)
        read_top_level(p);
    g_array_sort(p->module->mentions, compare_mentions);
    if (is_whole)
        check_definitions(p);
    return true;
}

static ptx_module *parse(const char *text, size_t size_bytes, bool is_whole,
                         struct ptx_error *error)
{
    static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
    g_autoptr(ptx_module) module = g_new(ptx_module, 1);
    *module = (ptx_module){text,
                           strnlen(text, size_bytes),
                           0,
                           g_array_new(false, false, sizeof(struct ptx_piece)),
                           g_array_new(true, false, sizeof(struct ptx_mention)),
                           g_ptr_array_new(),
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                           g_string_chunk_new(4096),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(GString) token = g_string_new(NULL);
    g_autoptr(GString) spare_token = g_string_new(NULL);
    g_autoptr(GHashTable) opcodes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(struct ptx_pending));
    g_autoptr(GArray) operands = g_array_new(false, false, sizeof(struct ptx_operand));
    struct ptx_parser parser = {.next = text,
                                .end = text + size_bytes,
                                .line = 1,
                                .text = token,
                                .spare_text = spare_token,
                                .module = module,
                                .opcodes = opcodes,
                                .pending = pending,
                                .operands = operands,
                                .error = error};
    if (size_bytes >= sizeof byte_order_mark &&
        !memcmp(text, byte_order_mark, sizeof byte_order_mark))
        parser.next += sizeof byte_order_mark;
    parser.line_start = parser.next;
    bool is_valid = read_module(&parser, is_whole);
    wc_ptx_free_scopes(&parser);
    return is_valid ? g_steal_pointer(&module) : NULL;
}

ptx_module *wc_ptx_parse(const char *text, size_t size_bytes, struct ptx_error *error)
{
    return parse(text, size_bytes, true, error);
}

ptx_module *wc_ptx_parse_part(const char *text, size_t size_bytes, struct ptx_error *error)
{
    return parse(text, size_bytes, false, error);
}

void wc_ptx_module_free(ptx_module *module)
{
    if (!module)
        return;
    g_hash_table_unref(module->files);
    g_string_chunk_free(module->texts);
    g_ptr_array_unref(module->arrays);
    g_ptr_array_unref(module->lists);
    g_ptr_array_unref(module->blocks);
    g_ptr_array_unref(module->globals);
    g_array_unref(module->mentions);
    g_array_unref(module->pieces);
    g_free(module);
}
