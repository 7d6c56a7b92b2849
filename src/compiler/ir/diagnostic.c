#include "compiler/ir/diagnostic.h"

#include "compiler/ir/vocabulary.h"

#include <stdio.h>
#include <string.h>

/* With -g, clang splits a path into a folder and the rest. */
static const char *file_of(LLVMValueRef value)
{
    unsigned file_length = 0, folder_length = 0;
    const char *file_text = LLVMGetDebugLocFilename(value, &file_length);
    const char *folder_text = LLVMGetDebugLocDirectory(value, &folder_length);
    g_autofree char *file = g_strndup(file_text, file_length);
    g_autofree char *folder = g_strndup(folder_length ? folder_text : ".", MAX(folder_length, 1));
    g_autofree char *current = g_get_current_dir();
    if (g_path_is_absolute(file) || strcmp(folder, ".") == 0 || strcmp(folder, current) == 0)
        return g_intern_string(file);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return g_intern_string(path);
}

#define LOCATION_METADATA "warpc.location"

void wc_set_location(LLVMValueRef variable, struct wc_location location)
{
    LLVMMetadataRef file =
        LLVMMDStringInContext2(wc_context(), location.file, strlen(location.file));
    wc_set_metadata(variable, LOCATION_METADATA,
                    WC_VALUES(LLVMMetadataAsValue(wc_context(), file), wc_int(32, location.line),
                              wc_int(32, location.column)));
}

static struct wc_location location_set_on(LLVMValueRef variable)
{
    LLVMValueRef node = wc_global_metadata(variable, LOCATION_METADATA);
    if (!node)
        return (struct wc_location){0};
    unsigned length;
    const char *text = LLVMGetMDString(LLVMGetOperand(node, 0), &length);
    g_autofree char *file = g_strndup(text, length);
    return (struct wc_location){g_intern_string(file),
                                LLVMConstIntGetZExtValue(LLVMGetOperand(node, 1)),
                                LLVMConstIntGetZExtValue(LLVMGetOperand(node, 2))};
}

struct wc_location wc_location_of(LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value) && location_set_on(value).line)
        return location_set_on(value);
    bool is_instruction = LLVMIsAInstruction(value);
    unsigned line = LLVMGetDebugLocLine(value);
    if (line)
        return (struct wc_location){file_of(value), line,
                                    is_instruction ? MAX(LLVMGetDebugLocColumn(value), 1) : 1};
    size_t length;
    const char *name = LLVMGetSourceFileName(
        LLVMGetGlobalParent(is_instruction ? wc_function_of(value) : value), &length);
    g_autofree char *file = g_strndup(name, length);
    return (struct wc_location){.file = g_intern_string(file)};
}

/* A static local is FUNCTION.NAME, and a function's copies are NAME.SUFFIX. */
/* From the C++ library, which LLVM has loaded anyway. */
char *demangle(const char *name, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

/* A C++ name with its scopes and template arguments, but no result or parameters. */
static const char *demangled(const char *symbol)
{
    static GRegex *signature;
    if (!signature)
        signature =
            g_regex_new("^void |\\(anonymous namespace\\)::|(\\((?:[^()]|(?1))*\\))( const)?$",
                        G_REGEX_RAW, 0, NULL);
    g_autofree char *full =
        g_str_has_prefix(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    g_autofree char *name =
        full ? g_regex_replace_literal(signature, full, -1, 0, "", 0, NULL) : NULL;
    return g_intern_string(name ? name : symbol);
}

const char *wc_source_name(LLVMValueRef global)
{
    const char *name = wc_name(global);
    if (g_str_has_prefix(name, WC_HOST_PREFIX))
        name += strlen(WC_HOST_PREFIX);
    const char *dot = strchr(name, '.');
    if (dot && !LLVMIsAFunction(global) && !g_ascii_isdigit(dot[1]))
        name = dot + 1;
    g_autofree char *copy = g_strndup(name, strcspn(name, "."));
    return demangled(copy);
}

G_GNUC_PRINTF(4, 0)
static void append_line(GString *text, struct wc_location location, const char *severity,
                        const char *format, va_list arguments)
{
    g_string_append(text, location.file);
    if (location.line)
        g_string_append_printf(text, ":%u:%u", location.line, location.column);
    g_string_append_printf(text, ": %s: ", severity);
    g_string_append_vprintf(text, format, arguments);
    g_string_append_c(text, '\n');
}

G_GNUC_PRINTF(3, 4)
static void append_note(GString *text, struct wc_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_line(text, location, "note", format, arguments);
    va_end(arguments);
}

G_GNUC_PRINTF(4, 0)
static void print_once(struct wc_location location, const char *severity, const char *notes,
                       const char *format, va_list arguments)
{
    static GHashTable *printed;
    if (!printed)
        printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    append_line(line, location, severity, format, arguments);
    if (g_hash_table_add(printed, g_strdup(line->str)))
        fprintf(stderr, "%s%s", line->str, notes);
}

wc_status wc_error_at(struct wc_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_once(location, "error", "", format, arguments);
    va_end(arguments);
    return WC_FAILED;
}

void wc_warning_at(struct wc_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_once(location, "warning", "", format, arguments);
    va_end(arguments);
}

void wc_remark_at(struct wc_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_once(location, "remark", "", format, arguments);
    va_end(arguments);
}

/* Fills in `location` on the way if it is unknown, as in a header's `nodebug` function. */
static void append_chain(GString *notes, const wc_reach *reach, LLVMValueRef global,
                         struct wc_location *location)
{
    for (;;) {
        const struct wc_reference *how = g_hash_table_lookup(reach->how, global);
        if (!how || wc_is_kernel(how->from)) {
            struct wc_location root = wc_location_of(global);
            if (!location->line)
                *location = root;
            const char *kind = how ? "kernel" : LLVMIsAFunction(global) ? "function" : "variable";
            append_note(notes, root, "in %s%s '%s'", how ? "" : "device ", kind,
                        wc_source_name(global));
            return;
        }
        struct wc_location here = wc_location_of(how->instruction ? how->instruction : how->from);
        if (!location->line)
            *location = here;
        if (here.line)
            append_note(notes, here, "'%s' is %s here, in '%s'", wc_source_name(global),
                        how->instruction && wc_callee(how->instruction) == global ? "called"
                                                                                  : "used",
                        wc_source_name(how->from));
        global = how->from;
    }
}

wc_status wc_error_reached(const wc_reach *reach, LLVMValueRef culprit, const char *format, ...)
{
    struct wc_location location = wc_location_of(culprit);
    g_autoptr(GString) notes = g_string_new(NULL);
    append_chain(notes, reach, LLVMIsAInstruction(culprit) ? wc_function_of(culprit) : culprit,
                 &location);
    va_list arguments;
    va_start(arguments, format);
    print_once(location, "error", notes->str, format, arguments);
    va_end(arguments);
    return WC_FAILED;
}
