/* The writers of bindgen's outputs. Each appends one file's contents to `out`. */
#ifndef WC_BINDGEN_WRITE_H
#define WC_BINDGEN_WRITE_H

#include "bindgen/write/tabulate.h"

struct wc_output {
    GString *out;
    const wc_model *model;
    const wc_tables *tables;
};

#define WC_GENERATED_MARK "Written by warpc bindgen"

/* Repeating a header's declarations repeats whatever is old or non-standard in them. */
#define WC_QUIET_DECLARATIONS                                        \
    "#pragma GCC diagnostic ignored \"-Wpragmas\"\n"                 \
    "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n" \
    "#pragma GCC diagnostic ignored \"-Wstrict-prototypes\"\n"       \
    "#pragma GCC diagnostic ignored \"-Wignored-qualifiers\"\n"      \
    "#pragma GCC diagnostic ignored \"-Wpedantic\"\n"                \
    "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"         \
    "#pragma GCC diagnostic ignored \"-Wpsabi\"\n"
#define WC_BEGIN_DECLARATIONS                             \
    "#pragma GCC diagnostic push\n" WC_QUIET_DECLARATIONS \
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
#define WC_END_DECLARATIONS "\n#ifdef __cplusplus\n}\n#endif\n#pragma GCC diagnostic pop\n"

typedef void wc_file_writer(const struct wc_output *output);
wc_file_writer wc_write_def, wc_write_json, wc_write_api_header, wc_write_loader_header,
    wc_write_loader, wc_write_format_header, wc_write_format;

/* A stem from which no generated identifier is one of the header's. */
const char *wc_choose_stem(wc_model *model);

/* Appends like printf(). In the format, `@` is the stem, `^` the stem in capitals, and `$` the name
 * of the output files. */
void wc_emit(const struct wc_output *output, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Starts a file with the comment that says what it is. */
void wc_emit_head(const struct wc_output *output, const char *purpose);
void wc_emit_string(const struct wc_output *output, const char *string, size_t size_bytes);
/* `(int a, int b)` */
void wc_emit_parameters(const struct wc_output *output,
                        const struct wc_declared_function *function);
/* `a, b`, each after `before`. */
void wc_emit_each_variable(const struct wc_output *output,
                           const struct wc_declared_function *function, const char *before);
bool wc_returns_void(const struct wc_declared_function *function);

#endif
