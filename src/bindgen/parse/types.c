/* Turns clang's types into the model's. A declared type is read once, so that a hint on it reaches
 * every use. */
#include "bindgen/parse/parser.h"

#include <string.h>

enum { MAX_TYPE_DEPTH = 256 };

struct type_visit {
    struct wc_parser *parser;
    struct wc_type *type;
};

static unsigned hash_cursor(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static int cursors_equal(const void *a, const void *b)
{
    return (int)clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b);
}

void wc_begin_types(struct wc_parser *parser)
{
    parser->types = g_hash_table_new_full(hash_cursor, cursors_equal, g_free, NULL);
    parser->unread_records = g_array_new(false, false, sizeof(CXType));
}

/* Of " at FILE:LINE:COLUMN", up to the bracket that follows it. */
static gssize place_length(const char *place)
{
    const char *end = strchr(place, ')');
    while (!g_ascii_isdigit(end[-1]) && strchr(end + 1, ')'))
        end = strchr(end + 1, ')');
    return end - place;
}

const char *wc_portable_spelling(struct wc_parser *parser, CXString spelling)
{
    static const char *const words[] = {" _Nonnull", " _Nullable", " _Null_unspecified"};
    g_autoptr(GString) text = g_string_new(wc_take_string(parser, spelling));
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_string_replace(text, words[i], "", 0);
    /* Clang tells a type that has no name by its place, which would tie the output to a path. */
    for (const char *start; (start = strstr(text->str, " at ")) && strchr(start, ')');)
        g_string_erase(text, start - text->str, place_length(start));
    /* The one type that clang has a name for and gcc has not. */
    g_string_replace(text, "struct __va_list_tag *", "__builtin_va_list", 0);
    return wc_model_string(parser->model, text->str);
}

static struct wc_type *new_type(struct wc_parser *parser, enum wc_kind kind, CXType from)
{
    struct wc_type *type = wc_model_alloc(parser->model, sizeof *type);
    type->kind = kind;
    bool has_size = kind != WC_KIND_VOID && kind != WC_KIND_FUNCTION;
    long long size_bytes = has_size ? clang_Type_getSizeOf(from) : -1;
    type->is_complete = size_bytes >= 0;
    type->size_bytes = (uint64_t)MAX(size_bytes, 0);
    type->align_bytes = type->is_complete ? (uint64_t)MAX(clang_Type_getAlignOf(from), 1) : 1;
    return type;
}

/* Whether every compiler that includes the header has it, under that name. */
static bool is_public(struct wc_parser *parser, CXCursor declaration, const struct wc_type *type)
{
    const char *name = wc_bare_name(type);
    bool is_reserved = name[0] == '_' && (name[1] == '_' || g_ascii_isupper(name[1]));
    CXSourceLocation location = clang_getCursorLocation(declaration);
    CXFile file;
    clang_getExpansionLocation(location, &file, NULL, NULL, NULL);
    if (!*name || !file || clang_getCursorAvailability(declaration) == CXAvailability_NotAvailable)
        return false;
    if (strstr(wc_take_string(parser, clang_getFileName(file)), "/lib/clang/"))
        return false;
    return !is_reserved || g_hash_table_contains(parser->files, file) ||
           !clang_Location_isInSystemHeader(location);
}

static bool is_signed_kind(enum CXTypeKind kind)
{
    return kind >= CXType_Char_S && kind <= CXType_Int128;
}

const char *wc_number_type(struct wc_parser *parser, CXType type)
{
    type = clang_getUnqualifiedType(clang_getCanonicalType(type));
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    return wc_take_string(parser, clang_getTypeSpelling(type));
}

static enum CXChildVisitResult read_enumerator(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct type_visit *visit = data;
    if (cursor.kind == CXCursor_FlagEnum)
        visit->type->look = (struct wc_look){WC_STYLE_FLAGS, visit->type->constants};
    if (cursor.kind != CXCursor_EnumConstantDecl)
        return CXChildVisit_Continue;
    struct wc_constant *constant = wc_model_alloc(visit->parser->model, sizeof *constant);
    constant->name = wc_take_string(visit->parser, clang_getCursorSpelling(cursor));
    constant->is_signed = visit->type->is_signed;
    constant->integer = constant->is_signed ? (uint64_t)clang_getEnumConstantDeclValue(cursor)
                                            : clang_getEnumConstantDeclUnsignedValue(cursor);
    int64_t number = (int64_t)constant->integer;
    if (number > INT32_MAX || number < (constant->is_signed ? INT32_MIN : 0))
        constant->type = wc_number_type(visit->parser, clang_getCursorType(cursor));
    g_ptr_array_add(visit->type->constants, constant);
    return CXChildVisit_Continue;
}

static void read_enum(struct wc_parser *parser, CXCursor declaration, struct wc_type *type)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    type->constants = wc_model_array(parser->model);
    g_ptr_array_add(parser->model->enums, type);
    if (clang_Cursor_isNull(definition))
        return;
    CXType integer = clang_getCanonicalType(clang_getEnumDeclIntegerType(definition));
    type->is_signed = is_signed_kind(integer.kind);
    clang_visitChildren(definition, read_enumerator, &(struct type_visit){parser, type});
}

static struct wc_type *read_declared(struct wc_parser *parser, CXType from)
{
    CXCursor declaration = clang_getCanonicalCursor(clang_getTypeDeclaration(from));
    struct wc_type *type = g_hash_table_lookup(parser->types, &declaration);
    if (type)
        return type;
    enum wc_kind kind = from.kind == CXType_Typedef              ? WC_KIND_TYPEDEF
                        : from.kind == CXType_Enum               ? WC_KIND_ENUM
                        : declaration.kind == CXCursor_UnionDecl ? WC_KIND_UNION
                                                                 : WC_KIND_STRUCT;
    from = clang_getCursorType(declaration);
    type = new_type(parser, kind, from);
    g_hash_table_insert(parser->types, g_memdup2(&declaration, sizeof declaration), type);

    /* Clang spells a type that has no tag by its typedef's name, or by its place. */
    const char *name = wc_take_string(parser, clang_getTypeSpelling(from));
    if (kind == WC_KIND_TYPEDEF || (strchr(name, ' ') && !strchr(name, '(')))
        type->name = name;
    if (kind == WC_KIND_TYPEDEF) {
        CXType target = clang_getTypedefDeclUnderlyingType(declaration);
        type->target = wc_read_type(parser, target);
        type->is_complete &= type->target->is_complete; /* clang gives void a size */
        type->size_bytes = type->target->size_bytes;
        type->spelling = wc_portable_spelling(parser, clang_getTypeSpelling(target));
    } else if (kind == WC_KIND_ENUM) {
        read_enum(parser, declaration, type);
    } else {
        type->members = wc_model_array(parser->model);
        g_ptr_array_add(parser->model->records, type);
        g_array_append_val(parser->unread_records, from);
    }
    if (is_public(parser, declaration, type))
        g_ptr_array_add(parser->model->types, type);
    return type;
}

static struct wc_type *new_pointer(struct wc_parser *parser, CXType target)
{
    struct wc_type *type = wc_model_alloc(parser->model, sizeof *type);
    type->kind = WC_KIND_POINTER;
    type->size_bytes = type->align_bytes = sizeof(void *);
    type->is_complete = true;
    type->has_const_target = clang_isConstQualifiedType(clang_getCanonicalType(target));
    type->target = wc_read_type(parser, target);
    return type;
}

static struct wc_type *read_sequence(struct wc_parser *parser, enum wc_kind kind, CXType from)
{
    struct wc_type *type = new_type(parser, kind, from);
    type->target = wc_read_type(parser, clang_getElementType(from));
    type->length = kind == WC_KIND_COMPLEX ? 2 : (uint64_t)MAX(clang_getNumElements(from), 0);
    return type;
}

static enum wc_kind builtin_kind(enum CXTypeKind kind)
{
    switch (kind) {
    case CXType_Void:
        return WC_KIND_VOID;
    case CXType_Bool:
        return WC_KIND_BOOL;
    case CXType_Half:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double:
        return WC_KIND_FLOAT;
    case CXType_LongDouble:
        return WC_KIND_LONG_DOUBLE;
    case CXType_BFloat16:
    case CXType_Float128:
        return WC_KIND_OTHER_FLOAT;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return WC_KIND_FUNCTION;
    default:
        return kind >= CXType_Char_U && kind <= CXType_Int128 ? WC_KIND_INTEGER : WC_KIND_OPAQUE;
    }
}

static struct wc_type *read_builtin(struct wc_parser *parser, CXType from)
{
    struct wc_type *type = new_type(parser, builtin_kind(from.kind), from);
    const char *name =
        wc_take_string(parser, clang_getTypeSpelling(clang_getUnqualifiedType(from)));
    *(type->kind == WC_KIND_FUNCTION ? &type->signature : &type->name) = name;
    type->is_signed = is_signed_kind(from.kind);
    type->is_char = from.kind == CXType_Char_S || from.kind == CXType_Char_U;
    return type;
}

static struct wc_type *read_type(struct wc_parser *parser, CXType from)
{
    switch (from.kind) {
    case CXType_Typedef:
    case CXType_Record:
    case CXType_Enum:
        return read_declared(parser, from);
    case CXType_Elaborated:
        return wc_read_type(parser, clang_Type_getNamedType(from));
    case CXType_Atomic:
        return wc_read_type(parser, clang_Type_getValueType(from));
    case CXType_Pointer:
        return new_pointer(parser, clang_getPointeeType(from));
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return read_sequence(parser, WC_KIND_ARRAY, from);
    case CXType_Vector:
    case CXType_ExtVector:
        return read_sequence(parser, WC_KIND_VECTOR, from);
    case CXType_Complex:
        return read_sequence(parser, WC_KIND_COMPLEX, from);
    default: {
        CXType canonical = clang_getCanonicalType(from);
        return canonical.kind == from.kind ? read_builtin(parser, canonical)
                                           : wc_read_type(parser, canonical);
    }
    }
}

struct wc_type *wc_read_type(struct wc_parser *parser, CXType type)
{
    if (parser->type_depth == MAX_TYPE_DEPTH) {
        parser->is_too_deep = true;
        return new_type(parser, WC_KIND_OPAQUE, type);
    }
    parser->type_depth++;
    struct wc_type *result = read_type(parser, type);
    parser->type_depth--;
    return result;
}

struct wc_type *wc_read_parameter_type(struct wc_parser *parser, CXType type)
{
    struct wc_type *declared = wc_read_type(parser, type), *resolved = wc_resolve(declared);
    if (resolved->kind != WC_KIND_ARRAY && resolved->kind != WC_KIND_FUNCTION)
        return declared;
    struct wc_type *pointer = new_pointer(parser, type);
    if (resolved->kind == WC_KIND_ARRAY) {
        pointer->target = resolved->target;
        pointer->length = resolved->length;
    }
    return pointer;
}

static enum CXVisitorResult read_member(CXCursor cursor, void *data)
{
    struct type_visit *visit = data;
    struct wc_parser *parser = visit->parser;
    CXType type = clang_getCursorType(cursor);
    bool is_anonymous = clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type));
    const char *name = is_anonymous ? "" : wc_take_string(parser, clang_getCursorSpelling(cursor));
    if (!*name && clang_Cursor_isBitField(cursor))
        return CXVisit_Continue; /* padding */
    struct wc_member *member = wc_model_alloc(parser->model, sizeof *member);
    member->name = name;
    member->type = wc_read_type(parser, type);
    member->spelling = wc_portable_spelling(parser, clang_getTypeSpelling(type));
    member->offset_bits = (uint64_t)clang_Cursor_getOffsetOfField(cursor);
    member->bit_width = (unsigned)MAX(clang_getFieldDeclBitWidth(cursor), 0);
    g_ptr_array_add(visit->type->members, member);
    return CXVisit_Continue;
}

/* How deeply types lie within one another by value, counting no further than the limit. `depths`
 * remembers it for records. */
static unsigned nesting(struct wc_type *type, GHashTable *depths, unsigned outer)
{
    type = wc_resolve(type);
    if (outer > MAX_TYPE_DEPTH || (type->kind != WC_KIND_ARRAY && !wc_is_record(type)))
        return 0;
    if (type->kind == WC_KIND_ARRAY)
        return 1 + nesting(type->target, depths, outer + 1);
    unsigned depth = GPOINTER_TO_UINT(g_hash_table_lookup(depths, type));
    if (depth)
        return depth;
    WC_EACH_ITEM(struct wc_member, member, type->members) {
        unsigned inner = nesting(member->type, depths, outer + 1);
        depth = MAX(depth, inner);
    }
    g_hash_table_insert(depths, type, GUINT_TO_POINTER(depth + 1));
    return depth + 1;
}

wc_status wc_finish_types(struct wc_parser *parser)
{
    for (unsigned i = 0; i < parser->unread_records->len; i++) {
        struct type_visit visit = {parser, parser->model->records->pdata[i]};
        if (visit.type->is_complete)
            clang_Type_visitFields(g_array_index(parser->unread_records, CXType, i), read_member,
                                   &visit);
    }
    g_array_unref(parser->unread_records);
    g_hash_table_unref(parser->types);

    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    WC_EACH_ITEM(struct wc_type, record, parser->model->records)
        parser->is_too_deep |= nesting(record, depths, 0) > MAX_TYPE_DEPTH;
    if (parser->is_too_deep)
        return wc_fail("'%s' nests types more than %d deep", parser->source->header,
                       MAX_TYPE_DEPTH);
    return WC_OK;
}
