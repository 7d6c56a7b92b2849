#include "cli/build/launcher_header.h"

#include "bundle/bundle.h"
#include "bundle/manifest.h"

#include <string.h>

enum { LINE_COLUMNS = 96 };

/* In these templates @ stands for the prefix. */

static const char opening[] =
    "/* Made by `warpc pack`: do not edit. Link with -lwarpc. Declare the structs, unions and\n"
    " * enumerations that the kernels take before including this file. */\n"
    "#ifndef @_WARPC_HEADER_\n"
    "#define @_WARPC_HEADER_\n"
    "\n"
    "#include <stdbool.h>\n"
    "#include <stddef.h>\n"
    "#include <stdint.h>\n"
    "#include <warpc/runtime.h>\n";

static const char portability[] = "\n"
                                  "#pragma GCC diagnostic push\n"
                                  "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
                                  "#pragma GCC diagnostic ignored \"-Wpedantic\"\n"
                                  "\n"
                                  "#ifdef __cplusplus\n"
                                  "#define @_ASSERT_ static_assert\n"
                                  "#define @_ATOMIC_(type) type\n"
                                  "#else\n"
                                  "#define @_ASSERT_ __extension__ _Static_assert\n"
                                  "#define @_ATOMIC_(type) _Atomic(type)\n"
                                  "#endif\n"
                                  "\n";

/* The symbol is weak so that all files of a program share one module, and so its variables. */
static const char module[] =
    "extern warpc_embedded @_embedded_;\n"
    "__attribute__((weak, visibility(\"hidden\")))\n"
    "warpc_embedded @_embedded_ = {@_bytes_, sizeof @_bytes_ - 1, NULL};\n"
    "\n"
    "__attribute__((destructor)) static void @_unload_(void)\n"
    "{\n"
    "    warpc_embedded_unload(&@_embedded_);\n"
    "}\n"
    "\n"
    "/* The module that the launchers use, for warpc_module_variable(). Do not unload it. */\n"
    "__attribute__((warn_unused_result)) static __inline__ warpc_status\n"
    "@_module(warpc_module **loaded)\n"
    "{\n"
    "    return warpc_embedded_module(&@_embedded_, loaded);\n"
    "}\n";

static const char closing[] = "\n#pragma GCC diagnostic pop\n\n#endif\n";

struct writer {
    GString *out;
    const char *prefix;
    struct wc_manifest manifest;
};

static void emit(const struct writer *writer, const char *template)
{
    g_autoptr(GString) text = g_string_new(template);
    g_string_replace(text, "@", writer->prefix, 0);
    g_string_append(writer->out, text->str);
}

/* A string literal compiles many times faster than a list of numbers. */
static void emit_bundle(const struct writer *writer, GBytes *bundle)
{
    size_t size_bytes;
    const unsigned char *bytes = g_bytes_get_data(bundle, &size_bytes);
    GString *out = writer->out;
    /* Two bundles with one prefix must not be taken for each other. */
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bundle);
    g_string_append_printf(out, "#define %s_embedded_ %s_embedded_%.16s_\n", writer->prefix,
                           writer->prefix, digest);
    emit(writer, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                 "static const char @_bytes_[] __attribute__((aligned(64))) =\n");
    for (size_t i = 0; i < size_bytes;) {
        g_string_append(out, "    \"");
        for (size_t start = out->len; i < size_bytes && out->len - start < LINE_COLUMNS - 8; i++) {
            if (g_ascii_isprint(bytes[i]) && !strchr("\"\\?", bytes[i]))
                g_string_append_c(out, (char)bytes[i]);
            else if (i + 1 < size_bytes && g_ascii_isdigit(bytes[i + 1]))
                g_string_append_printf(out, "\\%03o", bytes[i]);
            else
                g_string_append_printf(out, "\\%o", bytes[i]);
        }
        g_string_append(out, i < size_bytes ? "\"\n" : "\";\n\n");
    }
    emit(writer, module);
    emit(writer, "#ifdef __cplusplus\n}\n#endif\n");
}

static char *replace(char *text, const char *pattern, const char *replacement)
{
    g_autofree char *old = text;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* A type for the launcher's parameter that gcc and C++ can read. The caller frees it. */
static char *portable_type(const struct writer *writer, struct wc_manifest_parameter parameter)
{
    const char *type = writer->manifest.strings + parameter.type;
    bool is_integer =
        parameter.kind == WC_PARAMETER_SIGNED || parameter.kind == WC_PARAMETER_UNSIGNED;
    /* An enumeration converts to its integer type, so it need not be declared. */
    if (is_integer && parameter.size_bytes <= 8 &&
        !matches("^((const|volatile|signed|unsigned|char|short|int|long|_Bool|bool)\\b ?)+$", type))
        return g_strdup_printf("%sint%u_t", parameter.kind == WC_PARAMETER_UNSIGNED ? "u" : "",
                               parameter.size_bytes * 8);
    /* Nameless types, variable-length arrays, and what only clang knows. */
    if (parameter.kind == WC_PARAMETER_POINTER &&
        matches("\\((unnamed|anonymous)|\\[[^]0-9]|\\b(__bf16|_BitInt|ext_vector_type)\\b", type))
        return g_strdup(g_str_has_prefix(type, "const ") ? "const void *" : "void *");

    g_autofree char *atomic = g_strconcat(writer->prefix, "_ATOMIC_(", NULL);
    char *text = replace(g_strdup(type), "\\b_Atomic\\(", atomic);
    text = replace(text, "\\b_Bool\\b", "bool");
    text = replace(text, " ?\\b(__)?restrict\\b", "");
    if (parameter.kind != WC_PARAMETER_POINTER)
        text = replace(text, "\\bvolatile ", "");
    if (!strpbrk(text, "(["))
        return text;
    g_autofree char *declarator = text;
    return g_strdup_printf("__typeof__(%s)", declarator);
}

/* With an underscore after it, no name is a C++ keyword, a macro or one of the launcher's own. */
static char *parameter_name(const struct writer *writer, struct wc_manifest_parameter parameter)
{
    const char *name = writer->manifest.strings + parameter.name;
    return *name ? g_strconcat(name, "_", NULL) : g_strdup_printf("at%u", parameter.offset_bytes);
}

/* A tag that first appeared among the parameters would be known only there. */
static void declare_tags(const struct writer *writer, const char *type)
{
    g_autoptr(GRegex) tag = g_regex_new("\\b(struct|union) [^ ()*\\[,]+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(tag, type, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *declaration = g_match_info_fetch(match, 0);
        g_string_append_printf(writer->out, "%s;\n", declaration);
    }
}

static void emit_launcher(const struct writer *writer, struct wc_manifest_kernel kernel)
{
    const char *kernel_name = writer->manifest.strings + kernel.name;
    g_autoptr(GString) parameters = g_string_new("warpc_config config");
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_append_c(writer->out, '\n');
    for (uint32_t i = 0; i < kernel.parameter_count; i++) {
        struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(&writer->manifest, kernel.first_parameter + i);
        g_autofree char *type = portable_type(writer, parameter);
        g_autofree char *name = parameter_name(writer, parameter);
        declare_tags(writer, type);
        g_string_append_printf(parameters, ",\n    %s%s%s", type,
                               g_str_has_suffix(type, "*") ? "" : " ", name);
        if (parameter.kind == WC_PARAMETER_BYTES)
            g_string_append_printf(
                body,
                "    %s_ASSERT_(sizeof(%s) == %u && __alignof__(%s) == %u,\n"
                "        \"kernel %s was compiled for a %s of %u bytes, aligned to %u\");\n",
                writer->prefix, type, parameter.size_bytes, type, parameter.alignment, kernel_name,
                name, parameter.size_bytes, parameter.alignment);
        g_string_append_printf(body, "    __builtin_memcpy(arguments + %u, &%s, %u);\n",
                               parameter.offset_bytes, name, parameter.size_bytes);
    }
    bool needs_bf16 = matches("\\b__bf16\\b", parameters->str);
    if (needs_bf16)
        g_string_append(writer->out, "#if defined(__clang__) || __GNUC__ >= 13\n");
    g_string_append_printf(
        writer->out,
        "__attribute__((warn_unused_result)) static __inline__ warpc_status\n"
        "%s_launch_%s(%s)\n"
        "{\n"
        "    unsigned char arguments[%u] = {0};\n"
        "%s"
        "    return warpc_embedded_launch(&%s_embedded_, \"%s\", config, arguments, %u);\n"
        "}\n",
        writer->prefix, kernel_name, parameters->str, MAX(kernel.argument_bytes, 1), body->str,
        writer->prefix, kernel_name, kernel.argument_bytes);
    if (needs_bf16)
        g_string_append(writer->out, "#endif\n");
}

/* Why a kernel can have no launcher, or NULL. */
static const char *obstacle(const struct writer *writer, struct wc_manifest_kernel kernel)
{
    for (uint32_t i = 0; i < kernel.parameter_count; i++) {
        struct wc_manifest_parameter parameter =
            wc_manifest_parameter_at(&writer->manifest, kernel.first_parameter + i);
        if (parameter.kind == WC_PARAMETER_FUNCTION)
            return "the host has no address for the function that it takes";
        if (parameter.kind == WC_PARAMETER_BYTES &&
            matches("\\((unnamed|anonymous)", writer->manifest.strings + parameter.type))
            return "the type of one of its parameters has no name";
    }
    return NULL;
}

static wc_status emit_launchers(const struct writer *writer)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < writer->manifest.header.kernel_count; i++) {
        struct wc_manifest_kernel kernel = wc_manifest_kernel_at(&writer->manifest, i);
        const char *name = writer->manifest.strings + kernel.name;
        if (!g_hash_table_add(names, (char *)name))
            return wc_fail("two kernels are named %s, and a header needs a name for each", name);
        const char *reason = obstacle(writer, kernel);
        if (reason)
            wc_warn("the header has no launcher for %s: %s", name, reason);
        else
            emit_launcher(writer, kernel);
    }
    return WC_OK;
}

static wc_status emit_includes(char *const *includes, GString *out)
{
    for (; includes && *includes; includes++) {
        if (!**includes || strpbrk(*includes, "\"\r\n"))
            return wc_fail("no #include can name '%s'", *includes);
        g_string_append_printf(out, "#include \"%s\"\n", *includes);
    }
    return WC_OK;
}

wc_status wc_launcher_header(GBytes *bundle, const char *name, char *const *includes, GString *out)
{
    g_autofree char *ascii =
        g_utf8_validate(name, -1, NULL) ? g_str_to_ascii(name, "C") : g_strdup(name);
    g_strcanon(ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *prefix = g_strconcat(g_ascii_isalpha(*ascii) ? "" : "kernels_", ascii, NULL);
    struct writer writer = {.out = out, .prefix = prefix};

    struct wc_bundle opened;
    struct wc_bundle_entry entry;
    if (wc_bundle_open(&opened, g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle)) ||
        !wc_bundle_find(&opened, WC_ENTRY_MANIFEST, &entry) ||
        wc_manifest_open(&writer.manifest, entry.bytes, entry.size_bytes))
        return wc_fail("warpc-compiler wrote a bundle without a sound manifest");

    emit(&writer, opening);
    WC_TRY(emit_includes(includes, out));
    emit(&writer, portability);
    emit_bundle(&writer, bundle);
    WC_TRY(emit_launchers(&writer));
    emit(&writer, closing);
    return WC_OK;
}
