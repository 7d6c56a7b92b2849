/* The IR has a kernel's parameters only as the host's ABI passes them, and no marks on variables
 * that are only declared. libclang gives both, from a parse that skips function bodies
 * unless one of them declares a variable `extern`. */
#include "compiler/front/c/steps.h"
#include "compiler/ir/module.h"

#include <clang-c/Index.h>

static const char *intern(CXString string)
{
    const char *text = g_intern_string(clang_getCString(string));
    clang_disposeString(string);
    return text;
}

static struct wc_location location_of(CXCursor cursor)
{
    struct wc_location location;
    CXString file;
    clang_getPresumedLocation(clang_getCursorLocation(cursor), &file, &location.line,
                              &location.column);
    location.file = intern(file);
    return location;
}

static enum wc_parameter_kind kind_of(CXType canonical)
{
    switch (canonical.kind) {
    case CXType_Enum:
        return kind_of(clang_getCanonicalType(
            clang_getEnumDeclIntegerType(clang_getTypeDeclaration(canonical))));
    case CXType_Bool:
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong:
        return WC_PARAMETER_UNSIGNED;
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong:
        return WC_PARAMETER_SIGNED;
    case CXType_Float:
    case CXType_Double:
        return WC_PARAMETER_FLOAT;
    case CXType_Pointer: {
        enum CXTypeKind pointee = clang_getPointeeType(canonical).kind;
        return pointee == CXType_FunctionProto || pointee == CXType_FunctionNoProto
                   ? WC_PARAMETER_FUNCTION
                   : WC_PARAMETER_POINTER;
    }
    default:
        return WC_PARAMETER_BYTES;
    }
}

static struct wc_parameter read_parameter(CXCursor function, unsigned index)
{
    CXCursor cursor = clang_Cursor_getArgument(function, index);
    CXType passed = clang_getArgType(clang_getCanonicalType(clang_getCursorType(function)), index);
    /* As written it keeps a typedef's name and alignment, but an array has not become a pointer. */
    CXType type = clang_getCursorType(cursor);
    if (clang_getCanonicalType(type).kind != passed.kind)
        type = passed;
    /* A generated header knows no typedef of this file's, but must name an aggregate somehow. */
    CXType spelt = kind_of(passed) == WC_PARAMETER_BYTES ? type : passed;
    return (struct wc_parameter){.name = intern(clang_getCursorSpelling(cursor)),
                                 .type = intern(clang_getTypeSpelling(spelt)),
                                 .kind = kind_of(passed),
                                 .size_bytes = MIN(clang_Type_getSizeOf(type), G_MAXINT32),
                                 .alignment = clang_Type_getAlignOf(type)};
}

/* What a byte of a parameter may hold. In a union it may be several of these. */
enum { STARTS_POINTER = 1 << 0, CONTINUES_POINTER = 1 << 1, HOLDS_OTHER = 1 << 2 };

static void classify_bytes(CXType type, uint8_t *bytes);

static enum CXVisitorResult classify_field(CXCursor field, void *record)
{
    long long first_bit = clang_Cursor_getOffsetOfField(field);
    uint8_t *bytes = record;
    if (!clang_Cursor_isBitField(field))
        classify_bytes(clang_getCursorType(field), bytes + (first_bit / CHAR_BIT));
    for (int bit = 0; bit < clang_getFieldDeclBitWidth(field); bit++)
        bytes[(first_bit + bit) / CHAR_BIT] |= HOLDS_OTHER;
    return CXVisit_Continue;
}

static void classify_bytes(CXType type, uint8_t *bytes)
{
    type = clang_getCanonicalType(type);
    long long size_bytes = clang_Type_getSizeOf(type); /* negative for a flexible array */
    if (type.kind == CXType_Atomic) {
        classify_bytes(clang_Type_getValueType(type), bytes);
    } else if (type.kind == CXType_Record) {
        clang_Type_visitFields(type, classify_field, bytes);
    } else if (type.kind == CXType_ConstantArray) {
        for (long long at = 0; at < size_bytes; at += size_bytes / clang_getArraySize(type))
            classify_bytes(clang_getArrayElementType(type), bytes + at);
    } else {
        bool is_pointer = kind_of(type) == WC_PARAMETER_POINTER && size_bytes == sizeof(void *);
        for (long long i = 0; i < size_bytes; i++)
            bytes[i] |= !is_pointer ? HOLDS_OTHER : i ? CONTINUES_POINTER : STARTS_POINTER;
    }
}

/* A launch changes those that point into a device variable, as it does a pointer argument. */
static void list_pointers(struct wc_kernel *kernel, uint32_t parameter, CXType type)
{
    long long size_bytes = clang_Type_getSizeOf(type);
    if (size_bytes < 0 || size_bytes > WC_MAX_ARGUMENT_BYTES)
        return;
    g_autofree uint8_t *bytes = g_malloc0(size_bytes);
    classify_bytes(type, bytes);
    for (uint32_t offset = 0; offset < size_bytes; offset++) {
        if (!(bytes[offset] & STARTS_POINTER))
            continue;
        struct wc_manifest_pointer pointer = {.parameter = parameter, .offset_bytes = offset};
        for (size_t i = 0; i < sizeof(void *); i++)
            if (bytes[offset + i] != (i ? CONTINUES_POINTER : STARTS_POINTER))
                pointer.flags = WC_POINTER_OVERLAID;
        g_array_append_val(kernel->pointers, pointer);
    }
}

static wc_status read_kernel(struct wc_mark *mark, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    struct wc_kernel *kernel = mark->kernel;
    kernel->name = intern(clang_getCursorSpelling(cursor));
    mark->location = location_of(cursor);
    if (clang_isInvalidDeclaration(cursor))
        return wc_error_at(mark->location, "libclang cannot read the parameters of kernel '%s'",
                           kernel->name);
    if (clang_getResultType(type).kind != CXType_Void)
        return wc_error_at(mark->location, "kernel '%s' must return void, not '%s'", kernel->name,
                           intern(clang_getTypeSpelling(clang_getCursorResultType(cursor))));
    if (type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type))
        return wc_error_at(mark->location, "kernel '%s' cannot be variadic", kernel->name);
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        struct wc_parameter parameter = read_parameter(cursor, i);
        g_array_append_val(kernel->parameters, parameter);
        if (parameter.kind == WC_PARAMETER_BYTES)
            list_pointers(kernel, i, clang_getArgType(type, i));
    }
    return WC_OK;
}

static enum CXChildVisitResult find_mark(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *data)
{
    enum wc_mark_kind *kind = data;
    if (cursor.kind == CXCursor_AnnotateAttr && !*kind)
        *kind = wc_mark_kind_named(intern(clang_getCursorSpelling(cursor)));
    return CXChildVisit_Continue;
}

struct mark_search {
    wc_source *source;
    GHashTable *kernels;   /* mark -> its last CXCursor */
    GHashTable *variables; /* the interned names of all that are seen */
    bool enters_bodies;
};

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *data)
{
    struct mark_search *search = data;
    enum wc_mark_kind kind = WC_MARK_NONE;
    bool is_variable =
        cursor.kind == CXCursor_VarDecl && clang_getCursorLinkage(cursor) != CXLinkage_NoLinkage;
    if (is_variable)
        g_hash_table_add(search->variables, (char *)intern(clang_Cursor_getMangling(cursor)));
    if (is_variable || cursor.kind == CXCursor_FunctionDecl)
        clang_visitChildren(cursor, find_mark, &kind);
    if (kind) {
        struct wc_mark *mark =
            wc_mark_named(search->source, intern(clang_Cursor_getMangling(cursor)));
        mark->kind = kind;
        if (!mark->location.line || mark->location.line == location_of(cursor).line)
            mark->location = location_of(cursor);
        g_hash_table_insert(search->kernels, mark, g_memdup2(&cursor, sizeof cursor));
    }
    return search->enters_bodies ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static bool has_seen_all_variables(const struct mark_search *search)
{
    WC_EACH_GLOBAL(global, search->source->host)
        if (LLVMIsDeclaration(global) &&
            !g_hash_table_contains(search->variables, g_intern_string(wc_name(global))))
            return false;
    return true;
}

static wc_status read_kernels(const struct mark_search *search)
{
    wc_status status = WC_OK;
    WC_EACH_ITEM(struct wc_mark *, mark, search->source->kernels) {
        const CXCursor *cursor = g_hash_table_lookup(search->kernels, mark);
        status |= cursor ? read_kernel(mark, *cursor)
                         : wc_error_at(mark->location, "cannot find the declaration of kernel '%s'",
                                       mark->ir_name);
    }
    return status;
}

bool wc_writes_or_prints(const char *flag)
{
    return g_regex_match_simple("^(--?save-temps|-v$|-H$|-Wp,-MM?D|-ftime-|-fembed-bitcode)", flag,
                                0, 0);
}

static wc_status read_unit(wc_source *source, CXIndex index, const GPtrArray *words,
                           bool enters_bodies)
{
    CXTranslationUnit unit = NULL;
    if (clang_parseTranslationUnit2FullArgv(
            index, source->path, (const char *const *)words->pdata, (int)words->len, NULL, 0,
            enters_bodies ? CXTranslationUnit_None : CXTranslationUnit_SkipFunctionBodies, &unit))
        return wc_fail("libclang cannot parse %s", source->path);
    g_autoptr(GHashTable) kernels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    struct mark_search search = {source, kernels, variables, enters_bodies};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &search);
    wc_status status = enters_bodies || has_seen_all_variables(&search)
                           ? read_kernels(&search)
                           : read_unit(source, index, words, true);
    clang_disposeTranslationUnit(unit);
    return status;
}

wc_status wc_read_declarations(wc_source *source)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, WC_LLVM_BIN "/clang");
    for (char **flag = source->options->clang_flags; flag && *flag; flag++)
        if (!wc_writes_or_prints(*flag))
            g_ptr_array_add(words, *flag);
    g_ptr_array_add(words, "-w");

    CXIndex index = clang_createIndex(false, false);
    /* That took over the handling of LLVM's errors, and of signals. */
    clang_toggleCrashRecovery(false);
    wc_start_llvm();
    wc_status status = read_unit(source, index, words, false);
    clang_disposeIndex(index);
    return status;
}
