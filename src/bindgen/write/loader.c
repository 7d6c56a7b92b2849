/* Writes NAME_loader.h and NAME_loader.c: a pointer for each function, filled by dlopen() and
 * dlsym(). A pointer is never null. While its function is absent it leads to a stand-in that names
 * the function and returns a failure. */
#include "bindgen/write/write.h"

#include <inttypes.h>
#include <string.h>

static void emit_pointer(const struct wc_output *output,
                         const struct wc_declared_function *function)
{
    wc_emit(output, "%s (*@_dl_%s)", function->result->spelling, function->name);
    wc_emit_parameters(output, function);
}

void wc_write_loader_header(const struct wc_output *output)
{
    wc_emit_head(output,
                 "Calls the library through dlopen(), so that a program starts without it.");
    wc_emit(output,
            "#ifndef ^_LOADER_INCLUDED\n#define ^_LOADER_INCLUDED\n\n#include "
            "\"$_api.h\"\n\n" WC_BEGIN_DECLARATIONS
            "/* Returns 0, or -1 after which @_loader_error() says why. No other thread may call\n"
            " * the library while it is opened or closed. */\n"
            "__attribute__((__warn_unused_result__)) int @_loader_open(const char *);\n"
            "void @_loader_close(void);\n"
            "/* Whether the open library has the function of this name. */\n"
            "__attribute__((__warn_unused_result__)) int @_loader_has(const char *);\n"
            "/* This thread's last failure to open the library or to find a function. */\n"
            "const char *@_loader_error(void);\n\n"
            "/* One that the library lacks says so on stderr, once, and returns a failure. */\n");
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions) {
        wc_emit(output, "extern ");
        emit_pointer(output, function);
        bool is_status = function->failure == WC_FAILS_UNLESS_SUCCESS;
        wc_emit(output, "%s;\n", is_status ? " __attribute__((__warn_unused_result__))" : "");
    }
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions)
        g_hash_table_add(taken, (char *)function->name);
    WC_EACH_ITEM(struct wc_declared_function, function, output->model->functions)
        WC_EACH_ITEM(char, alias, function->aliases)
            if (!g_hash_table_contains(taken, alias))
                wc_emit(output, "#define @_dl_%s @_dl_%s\n", alias, function->name);
    wc_emit(output, WC_END_DECLARATIONS "#endif\n");
}

static void emit_failure(const struct wc_output *output,
                         const struct wc_declared_function *function)
{
    const char *type = function->result->spelling;
    bool is_status = function->failure == WC_FAILS_UNLESS_SUCCESS;
    if (wc_returns_void(function))
        return;
    if (is_status && function->missing)
        wc_emit(output, "    return (%s)%" PRId64 "; /* %s */\n", type,
                (int64_t)function->missing->integer, function->missing->name);
    else if (is_status || function->failure == WC_FAILS_IF_NEGATIVE)
        wc_emit(output, "    return (%s)%d;\n", type,
                is_status && function->success->integer == UINT64_MAX ? 0 : -1);
    else
        wc_emit(output, "    static %s @_loader_zero;\n    return @_loader_zero;\n", type);
}

/* It declares what it needs of libc by assembler names, since the header may declare libc's
 * functions in its own way, or hide them behind macros. */
static void emit_support(const struct wc_output *output)
{
    wc_emit(
        output,
        "extern void *@_loader_dlopen(const char *, int) __asm__(\"dlopen\");\n"
        "extern void *@_loader_dlsym(void *, const char *) __asm__(\"dlsym\");\n"
        "extern int @_loader_dlclose(void *) __asm__(\"dlclose\");\n"
        "extern char *@_loader_dlerror(void) __asm__(\"dlerror\");\n"
        "extern int @_loader_dprintf(int, const char *, ...) __asm__(\"dprintf\");\n\n"
        "typedef void (*@_loader_function)(void);\n"
        "static void *@_loader_handle;\n"
        "static __thread char @_loader_message[512];\n"
        "static char @_loader_said[%u];\n\n"
        "const char *@_loader_error(void)\n{\n    return @_loader_message;\n}\n\n"
        "__attribute__((__unused__, __noinline__))\n"
        "static void @_loader_absent(int wc_number, const char *wc_name)\n{\n"
        "    __builtin_snprintf(@_loader_message, sizeof @_loader_message, \"%%s %%s\", wc_name,\n"
        "                       @_loader_handle ? \"is missing from the library\"\n"
        "                       : \"was called while the library is not open\");\n"
        "    if (!__atomic_exchange_n(&@_loader_said[wc_number], 1, __ATOMIC_RELAXED))\n"
        "        @_loader_dprintf(2, \"$: %%s\\n\", @_loader_message);\n}\n",
        output->model->functions->len + 1);
}

static void emit_control(const struct wc_output *output)
{
    wc_emit(
        output,
        "    {0, 0, 0, 0},\n};\n\n"
        "static void @_loader_bind(void)\n{\n"
        "    for (const struct @_loader_entry *wc_at = @_loader_entries; wc_at->wc_name; wc_at++) "
        "{\n"
        "        void *wc_found = @_loader_handle ? @_loader_dlsym(@_loader_handle, "
        "wc_at->wc_symbol) : 0;\n"
        "        if (wc_found)\n"
        "            __builtin_memcpy(wc_at->wc_pointer, &wc_found, sizeof wc_found);\n"
        "        else\n"
        "            __builtin_memcpy(wc_at->wc_pointer, &wc_at->wc_stand_in, sizeof wc_found);\n"
        "    }\n}\n\n"
        "void @_loader_close(void)\n{\n"
        "    void *wc_handle = @_loader_handle;\n"
        "    @_loader_handle = 0;\n    @_loader_bind();\n"
        "    if (wc_handle)\n        @_loader_dlclose(wc_handle);\n}\n\n"
        "int @_loader_open(const char *wc_path)\n{\n"
        "    void *wc_handle = @_loader_dlopen(wc_path, 1 /* RTLD_LAZY */);\n"
        "    if (!wc_handle) {\n"
        "        __builtin_snprintf(@_loader_message, sizeof @_loader_message, \"%%s\", "
        "@_loader_dlerror());\n"
        "        return -1;\n    }\n"
        "    @_loader_close();\n    @_loader_handle = wc_handle;\n    @_loader_bind();\n"
        "    return 0;\n}\n\n"
        "int @_loader_has(const char *wc_name)\n{\n"
        "    for (const struct @_loader_entry *wc_at = @_loader_entries; wc_at->wc_name; wc_at++)\n"
        "        if (!__builtin_strcmp(wc_at->wc_name, wc_name))\n"
        "            return @_loader_handle && @_loader_dlsym(@_loader_handle, wc_at->wc_symbol);\n"
        "    return 0;\n}\n");
}

void wc_write_loader(const struct wc_output *output)
{
    const GPtrArray *functions = output->model->functions;
    wc_emit_head(output, "The loader. Its header says how to use it.");
    wc_emit(output, "#include \"$_loader.h\"\n\n" WC_QUIET_DECLARATIONS
                    "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
                    "#pragma GCC diagnostic ignored \"-Wold-style-definition\"\n\n");
    emit_support(output);
    for (unsigned i = 0; i < functions->len; i++) {
        const struct wc_declared_function *function = functions->pdata[i];
        wc_emit(output, "\nstatic %s @_loader_no_%s", function->result->spelling, function->name);
        wc_emit_parameters(output, function);
        wc_emit(output, "\n{\n    @_loader_absent(%u, \"%s\");\n", i, function->name);
        emit_failure(output, function);
        wc_emit(output, "}\n");
        emit_pointer(output, function);
        wc_emit(output, " = @_loader_no_%s;\n", function->name);
    }
    wc_emit(output, "\nstatic const struct @_loader_entry {\n"
                    "    const char *wc_name, *wc_symbol;\n    void *wc_pointer;\n"
                    "    @_loader_function wc_stand_in;\n} @_loader_entries[] = {\n");
    WC_EACH_ITEM(struct wc_declared_function, function, functions) {
        wc_emit(output, "    {\"%s\", ", function->name);
        wc_emit_string(output, function->symbol, strlen(function->symbol));
        wc_emit(output, ", &@_dl_%s, (@_loader_function)@_loader_no_%s},\n", function->name,
                function->name);
    }
    emit_control(output);
}
