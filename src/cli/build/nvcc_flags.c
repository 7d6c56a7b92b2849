/* A flag that is not in the table goes to the line as it is, so clang judges it, as if nvcc had
 * been given -forward-unknown-to-host-compiler. hipcc takes clang's flags anyway. */
#include "cli/build/nvcc_flags.h"

#include "cli/build/nvcc_chips.h"
#include "cli/build/response_files.h"
#include "support/files.h"
#include "support/process.h"

#include <string.h>

enum { MAX_OPTIONS_FILES = 2000 }; /* also ends a file that names itself */

struct translation {
    wc_cc_line *line;
    GPtrArray *words; /* for `warpc cc` */
    GPtrArray *chips;
    const char *language, *output_folder;
    const char *ptx_suffix; /* of the output, if that is PTX */
    bool has_fast_math, has_precise_division, has_line_info, has_kernel_debug, is_relocatable;
    bool may_fuse;
};

/* `result` is the last column of the flag's row. `value` is NULL if it takes none. */
struct flag_use {
    const char *name, *value, *result;
};

typedef wc_status flag_handler(struct translation *to, const struct flag_use *flag);

static GPtrArray *word_list_new(void)
{
    return g_ptr_array_new_null_terminated(8, g_free, TRUE);
}

/* Splits at commas, but not at one in double quotes or parentheses, or after a backslash. */
static GStrv split_list(const char *list)
{
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    g_autoptr(GString) item = g_string_new(NULL);
    bool is_quoted = false;
    for (int depth = 0;; list++) {
        if (!*list || (*list == ',' && !is_quoted && depth <= 0)) {
            if (item->len)
                g_strv_builder_add(items, item->str);
            if (!*list)
                return g_strv_builder_end(items);
            g_string_truncate(item, 0);
            continue;
        }
        is_quoted ^= *list == '"';
        if (!is_quoted)
            depth += (*list == '(') - (*list == ')');
        list += list[0] == '\\' && list[1] == ',';
        g_string_append_c(item, *list);
    }
}

/* nvcc hands a tool's options to a shell. Here they are only split as a shell would. */
static wc_status split_words(const char *name, const char *text, GPtrArray *words)
{
    g_auto(GStrv) parts = NULL;
    g_autoptr(GError) error = NULL;
    if (wc_matches("\\S", text) && !g_shell_parse_argv(text, NULL, &parts, &error))
        return wc_fail("cannot read %s: %s", name, error->message);
    wc_command_add_all(words, parts);
    return WC_OK;
}

static wc_status read_truth(const struct flag_use *flag, bool *truth)
{
    *truth = g_str_equal(flag->value, "true");
    if (!*truth && !g_str_equal(flag->value, "false"))
        return wc_fail("%s takes true or false, not '%s'", flag->name, flag->value);
    return WC_OK;
}

static wc_status ignore(G_GNUC_UNUSED struct translation *to,
                        G_GNUC_UNUSED const struct flag_use *flag)
{
    return WC_OK;
}

static wc_status refuse(G_GNUC_UNUSED struct translation *to, const struct flag_use *flag)
{
    return wc_fail("%s is not supported: %s", flag->name, flag->result);
}

/* The value follows as a word of its own. */
static wc_status rename_flag(struct translation *to, const struct flag_use *flag)
{
    wc_command_add(to->words, flag->result, flag->value, NULL);
    return WC_OK;
}

static wc_status join(struct translation *to, const struct flag_use *flag)
{
    g_ptr_array_add(to->words, g_strconcat(flag->result, flag->value, NULL));
    return WC_OK;
}

static wc_status add_step(struct translation *to, const struct flag_use *flag)
{
    struct wc_argument step = {.role = WC_ROLE_STEP,
                               .word = wc_cc_line_keep(to->line, g_strdup(flag->name)),
                               .name = flag->result,
                               .value = wc_cc_line_keep(to->line, g_strdup(flag->value))};
    g_array_append_val(to->line->arguments, step);
    return WC_OK;
}

static wc_status list_chips(struct translation *to, const struct flag_use *flag)
{
    return add_step(to, &(struct flag_use){flag->name, flag->result, WC_NVCC_LIST_CHIPS});
}

/* Build scripts quote a path for the shell that nvcc would start. */
static wc_status add_path(struct translation *to, const struct flag_use *flag)
{
    g_autoptr(GString) path = g_string_new(flag->value);
    if (wc_matches("^\".*\"$", path->str))
        g_string_replace(path, "\"", "", 0);
    wc_command_add(to->words, flag->result, path->str, NULL);
    return WC_OK;
}

static wc_status add_chips(struct translation *to, const struct flag_use *flag)
{
    return wc_add_chips(flag->name, flag->value, to->chips);
}

static wc_status set_language(struct translation *to, const struct flag_use *flag)
{
    if (!wc_matches("^(c|c\\+\\+|cu|cuda|hip)$", flag->value))
        return wc_fail("%s takes c, c++, cu or hip, not '%s'", flag->name, flag->value);
    to->language = g_str_equal(flag->value, "cu") ? "cuda" : g_intern_string(flag->value);
    return WC_OK;
}

static wc_status set_output_folder(struct translation *to, const struct flag_use *flag)
{
    to->output_folder = wc_cc_line_keep(to->line, g_strdup(flag->value));
    return WC_OK;
}

static wc_status set_relocatable(struct translation *to, const struct flag_use *flag)
{
    const char *value = flag->value ? flag->value : flag->result;
    return read_truth(&(struct flag_use){flag->name, value, NULL}, &to->is_relocatable);
}

static wc_status compile_apart(struct translation *to, const struct flag_use *flag)
{
    wc_command_add(to->words, "-c", NULL);
    return set_relocatable(to, flag);
}

static wc_status make_ptx(struct translation *to, const struct flag_use *flag)
{
    to->ptx_suffix = flag->result;
    return WC_OK;
}

/* A driver loads PTX wherever it loads a cubin or a fatbin, and warpc's loads nothing else. */
static wc_status make_module(struct translation *to, const struct flag_use *flag)
{
    return make_ptx(to, flag) || add_step(to, &(struct flag_use){flag->name, NULL, WC_NVCC_MODULE});
}

static wc_status debug_kernels(struct translation *to, G_GNUC_UNUSED const struct flag_use *flag)
{
    to->has_kernel_debug = true;
    return WC_OK;
}

static wc_status keep_lines(struct translation *to, G_GNUC_UNUSED const struct flag_use *flag)
{
    to->has_line_info = true;
    return WC_OK;
}

static wc_status use_fast_math(struct translation *to, G_GNUC_UNUSED const struct flag_use *flag)
{
    to->has_fast_math = true;
    return WC_OK;
}

/* False only allows a worse result. */
static wc_status set_precision(struct translation *to, const struct flag_use *flag)
{
    bool is_precise;
    WC_TRY(read_truth(flag, &is_precise));
    to->has_precise_division |= is_precise;
    return WC_OK;
}

static wc_status check_truth(G_GNUC_UNUSED struct translation *to, const struct flag_use *flag)
{
    return read_truth(flag, &(bool){0});
}

static wc_status set_fusing(struct translation *to, const struct flag_use *flag)
{
    return read_truth(flag, &to->may_fuse);
}

/* `result` is a pattern for the values that need nothing done. */
static wc_status allow_only(G_GNUC_UNUSED struct translation *to, const struct flag_use *flag)
{
    if (wc_matches(flag->result, flag->value))
        return WC_OK;
    return wc_fail("%s %s is not supported", flag->name, flag->value);
}

static wc_status set_default_stream(struct translation *to, const struct flag_use *flag)
{
    if (!g_str_equal(flag->value, "per-thread"))
        return allow_only(to, flag);
    wc_command_add(to->words, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", NULL);
    return WC_OK;
}

/* Any native compiler's work is clang's. */
static wc_status check_host_compiler(G_GNUC_UNUSED struct translation *to,
                                     const struct flag_use *flag)
{
    g_autofree char *name = g_path_get_basename(flag->value);
    if (wc_matches("^(aarch64|arm|powerpc|ppc|riscv|mpi)|mingw", name))
        return wc_fail("%s %s is not supported: clang compiles the host's code, for this machine "
                       "and with no wrapper's flags",
                       flag->name, flag->value);
    return WC_OK;
}

static wc_status make_errors(struct translation *to, const struct flag_use *flag)
{
    if (*flag->value == '-')
        return wc_fail("%s needs a kind of warning, such as all-warnings", flag->name);
    if (g_str_equal(flag->value, "all-warnings"))
        wc_command_add(to->words, "-Werror", NULL);
    else if (!wc_matches("^(cross-execution|default-stream|missing-launch|ext-lambda)-",
                         flag->value))
        return join(to, flag);
    return WC_OK;
}

static wc_status pass_to_ptxas(struct translation *to, const struct flag_use *flag)
{
    if (wc_matches("^--?fmad=", flag->value))
        return set_fusing(to, &(struct flag_use){"--fmad", strchr(flag->value, '=') + 1, NULL});
    if (wc_matches("^--?(v$|verbose|O|opt-level|w$|warn|W|disable-warn|suppress|d[ls]cm|f[ls]cm|"
                   "(def|force)-(load|store)-cache|maxrreg|allow-expensive|lineinfo|generate-line|"
                   "register-usage|g$)|^(\\w\\w?\\w?|true|false)$",
                   flag->value))
        return WC_OK;
    return wc_fail("%s %s is not supported", flag->name, flag->value);
}

static wc_status pass_to_host(struct translation *to, const struct flag_use *flag)
{
    wc_command_add(to->words, flag->value, NULL);
    return WC_OK;
}

static wc_status translate(struct translation *to, char *const *arguments);

static wc_status read_options_file(struct translation *to, const struct flag_use *flag)
{
    if (to->line->response_files->len > MAX_OPTIONS_FILES)
        return wc_fail("more than %d options files; does %s name itself?", MAX_OPTIONS_FILES,
                       flag->value);
    if (!g_file_test(flag->value, G_FILE_TEST_EXISTS))
        return wc_fail("%s: there is no file %s", flag->name, flag->value);
    g_autofree char *word = g_strconcat("@", flag->value, NULL);
    return translate(to, (char *[]){word, NULL});
}

/* A value follows after a space or '=', and after a one-letter name also directly. */
enum value_form {
    NONE,
    ONE,
    LIST,  /* with commas: the handler gets each item */
    WORDS, /* a list whose items may hold several words: the handler gets each word */
};

#define NO_MACHINE_CODE "'warpc pack' makes a fat binary, and -ptx makes PTX"

/* clang-format off */
static const struct nvcc_flag {
    const char *long_name, *short_name; /* either may be NULL */
    enum value_form form;
    flag_handler *handle;
    const char *result;
    bool is_clangs_too; /* so hipcc leaves the short name to clang, which reads it differently */
} nvcc_flags[] = {
    /* What to make */
    {"--compile", "-c", NONE, rename_flag, "-c", false},
    {"--device-c", "-dc", NONE, compile_apart, "true", false},
    {"--device-w", "-dw", NONE, compile_apart, "false", false},
    {"--relocatable-device-code", "-rdc", ONE, set_relocatable, NULL, false},
    {NULL, "-fgpu-rdc", NONE, set_relocatable, "true", false},
    {NULL, "-fno-gpu-rdc", NONE, set_relocatable, "false", false},
    {"--device-link", "-dlink", NONE, add_step, WC_NVCC_DEVICE_LINK, false},
    {"--lib", "-lib", NONE, add_step, WC_NVCC_ARCHIVE, false},
    {"--emit-static-lib", NULL, NONE, add_step, WC_NVCC_ARCHIVE, false},
    {"--run", "-run", NONE, add_step, WC_NVCC_RUN, false},
    {"--run-args", "-run-args", WORDS, add_step, WC_NVCC_RUN_ARGUMENT, false},
    {"--link", "-link", NONE, ignore, NULL, false},
    {"--shared", "-shared", NONE, rename_flag, "-shared", false},
    {"--relocatable-link", "-r", NONE, rename_flag, "-r", false},
    {"--ptx", "-ptx", NONE, make_ptx, ".ptx", false},
    {"--preprocess", "-E", NONE, rename_flag, "-E", false},
    {"--output-file", "-o", ONE, rename_flag, "-o", true},
    {"--output-directory", "-odir", ONE, set_output_folder, NULL, false},
    {"--x", "-x", ONE, set_language, NULL, true},
    {"--cubin", "-cubin", NONE, make_module, ".cubin", false},
    {"--fatbin", "-fatbin", NONE, make_module, ".fatbin", false},
    {"--ltoir", "-ltoir", NONE, refuse, NO_MACHINE_CODE, false},
    {"--optix-ir", "-optix-ir", NONE, refuse, NO_MACHINE_CODE, false},
    {"--genco", NULL, NONE, refuse, NO_MACHINE_CODE, false},
    {"--cuda-device-only", NULL, NONE, refuse, NO_MACHINE_CODE, false},
    {"--offload-device-only", NULL, NONE, refuse, NO_MACHINE_CODE, false},
    {"--cuda-host-only", NULL, NONE, refuse, "an object has both sides", false},
    {"--offload-host-only", NULL, NONE, refuse, "an object has both sides", false},
    {"--cuda", "-cuda", NONE, refuse, "warpc does not translate CUDA to C++", false},
    {"--hipstdpar", NULL, NONE, refuse, "only kernels run on a device", false},
    {"--dryrun", "-dryrun", NONE, refuse, "warpc runs none of nvcc's steps", false},
    {"--clean-targets", "-clean", NONE, refuse, "warpc leaves no intermediate files", false},

    /* Dependencies */
    {"--generate-dependencies", "-M", NONE, rename_flag, "-M", false},
    {"--generate-nonsystem-dependencies", "-MM", NONE, rename_flag, "-MM", false},
    {"--generate-dependencies-with-compile", "-MD", NONE, rename_flag, "-MD", false},
    {"--generate-nonsystem-dependencies-with-compile", "-MMD", NONE, rename_flag, "-MMD", false},
    {"--generate-dependency-targets", "-MP", NONE, rename_flag, "-MP", false},
    {"--dependency-output", "-MF", ONE, rename_flag, "-MF", false},
    {"--dependency-target-name", "-MT", ONE, rename_flag, "-MT", false},

    /* The preprocessor and the language */
    {"--define-macro", "-D", LIST, rename_flag, "-D", true},
    {"--undefine-macro", "-U", LIST, rename_flag, "-U", true},
    {"--include-path", "-I", LIST, add_path, "-I", true},
    {"--system-include", "-isystem", LIST, add_path, "-isystem", true},
    {"--pre-include", "-include", LIST, add_path, "-include", true},
    {"--std", "-std", ONE, join, "-std=", false},
    {"--default-stream", "-default-stream", ONE, set_default_stream, "^(legacy|null)$", false},
    {"-fgpu-default-stream", NULL, ONE, set_default_stream, "^legacy$", false},
    {"--no-exceptions", "-noeh", NONE, rename_flag, "-fno-exceptions", false},
    {"--ftemplate-depth", "-ftemplate-depth", ONE, join, "-ftemplate-depth=", false},
    {"--ftemplate-backtrace-limit", "-ftemplate-backtrace-limit", ONE, join,
     "-ftemplate-backtrace-limit=", false},
    {"--machine", "-m", ONE, allow_only, "^64$", true},

    /* Devices */
    {"--gpu-architecture", "-arch", ONE, add_chips, NULL, false},
    {"--gpu-code", "-code", ONE, add_chips, NULL, false},
    {"--generate-code", "-gencode", ONE, add_chips, NULL, false},
    {"--offload-arch", NULL, ONE, add_chips, NULL, false},
    {"--amdgpu-target", NULL, ONE, add_chips, NULL, false},
    {"--cuda-gpu-arch", NULL, ONE, add_chips, NULL, false},
    {NULL, "-mwavefrontsize64", NONE, refuse, "a warp has 32 lanes on every device", false},

    /* Optimising and debugging */
    {"--optimize", NULL, ONE, join, "-O", false},
    {"--debug", NULL, NONE, rename_flag, "-g", false},
    {"--device-debug", "-G", NONE, debug_kernels, NULL, false},
    {"--generate-line-info", "-lineinfo", NONE, keep_lines, NULL, false},
    {"--profile", NULL, NONE, rename_flag, "-pg", false},
    {"--use_fast_math", "-use_fast_math", NONE, use_fast_math, NULL, false},
    {"--fmad", "-fmad", ONE, set_fusing, NULL, false},
    {"--prec-div", "-prec-div", ONE, set_precision, NULL, false},
    {"--prec-sqrt", "-prec-sqrt", ONE, set_precision, NULL, false},
    {"--ftz", "-ftz", ONE, check_truth, NULL, false},

    /* Other tools */
    {"--compiler-options", "-Xcompiler", WORDS, pass_to_host, NULL, false},
    {"--linker-options", "-Xlinker", WORDS, rename_flag, "-Xlinker", true},
    {"--ptxas-options", "-Xptxas", WORDS, pass_to_ptxas, NULL, false},
    {"--compiler-bindir", "-ccbin", ONE, check_host_compiler, NULL, false},
    {"--options-file", "-optf", LIST, read_options_file, NULL, false},
    {"--library", "-l", LIST, rename_flag, "-l", true},
    {"--library-path", "-L", LIST, add_path, "-L", true},
    {"--cudart", "-cudart", ONE, allow_only, "^(none|shared|static)$", false},
    {"--cudadevrt", "-cudadevrt", ONE, allow_only, "^(none|static)$", false},

    /* Messages */
    {"--disable-warnings", "-w", NONE, rename_flag, "-w", false},
    {"--Werror", "-Werror", LIST, make_errors, "-Werror=", true},
    {"--Wreorder", NULL, NONE, rename_flag, "-Wreorder", false},
    {"--Wno-deprecated-declarations", NULL, NONE, rename_flag, "-Wno-deprecated-declarations", false},
    {"--verbose", "-v", NONE, add_step, WC_NVCC_VERBOSE, false},
    {"--version", "-V", NONE, add_step, WC_NVCC_VERSION, false},
    {"--list-gpu-code", "-code-ls", NONE, list_chips, "sm_", false},
    {"--list-gpu-arch", "-arch-ls", NONE, list_chips, "compute_", false},
};

/* These change no program's meaning. They allow what warpc always allows, tune the vendor's code
 * generator, or steer tools and messages that warpc does not have. */
static const char *const ignored_switches[] = {
    "--expt-relaxed-constexpr", "--extended-lambda", "--expt-extended-lambda",
    "--forward-unknown-to-host-compiler", "--forward-unknown-to-host-linker",
    "--forward-unknown-opts", "--allow-unsupported-compiler", "--use-local-env",
    "--Wno-deprecated-gpu-targets", "--Wdefault-stream-launch", "--Wmissing-launch-bounds",
    "--Wext-lambda-captures-this", "--display-error-number", "--no-display-error-number",
    "--resource-usage", "-res-usage", "--source-in-ptx", "-src-in-ptx", "--keep", "--save-temps",
    "--objdir-as-tempdir", "-objtemp", "--restrict", "--extra-device-vectorization",
    "--dlink-time-opt", "-dlto", "--lto", "--gen-opt-lto", "--no-compress", "--no-device-link",
    "-nodlink", "--keep-device-functions", "--no-align-double", "--extensible-whole-program", "-ewp",
    "--hip-link", "-munsafe-fp-atomics", "-mno-unsafe-fp-atomics", "-mcumode", "-mno-cumode",
    "-mno-wavefrontsize64", "-fgpu-flush-denormals-to-zero", "--offload-compress", NULL};
static const char *const ignored_settings[] = {
    "--maxrregcount", "--threads", "-t", "--split-compile", "--split-compile-extended", "--keep-dir",
    "--diag-suppress", "--diag-warn", "--diag-error", "-Xcudafe", "-Xfatbin", "-Xnvlink",
    "--nvlink-options", "--compress-mode", "--dopt", "--optimization-info", "-opt-info",
    "--libdevice-directory", "-ldir", "--static-global-template-stub", "--Ofast-compile", "-Ofc",
    "--rocm-path", "--hip-path", "--rocm-device-lib-path", "--cuda-path", "--gpu-max-threads-per-block",
    "-parallel-jobs", "--offload-jobs", NULL};
/* clang-format on */

/* If `word` is the flag `name`: the rest of it, which is empty unless the value is joined. */
static const char *rest_after(const char *word, const char *name, enum value_form form)
{
    if (!name || !g_str_has_prefix(word, name))
        return NULL;
    const char *rest = word + strlen(name);
    return !*rest || (form != NONE && *rest == '=') ? rest : NULL;
}

/* Such a long name is also a short one, with one dash. */
static const char *rest_after_any(const char *word, const char *const *names, enum value_form form)
{
    const char *rest = NULL;
    for (; *names && !rest; names++) {
        rest = rest_after(word, *names, form);
        if (!rest && (*names)[1] == '-')
            rest = rest_after(word, *names + 1, form);
    }
    return rest;
}

static const struct nvcc_flag *find_flag(const char *word, bool is_nvcc, const char **rest)
{
    static const struct nvcc_flag ignored_switch = {.form = NONE, .handle = ignore};
    static const struct nvcc_flag ignored_setting = {.form = ONE, .handle = ignore};
    const struct nvcc_flag *end = nvcc_flags + G_N_ELEMENTS(nvcc_flags);
    for (const struct nvcc_flag *flag = nvcc_flags; flag < end; flag++)
        if ((*rest = rest_after(word, flag->long_name, flag->form)) ||
            ((is_nvcc || !flag->is_clangs_too) &&
             (*rest = rest_after(word, flag->short_name, flag->form))))
            return flag;
    if ((*rest = rest_after_any(word, ignored_switches, NONE)))
        return &ignored_switch;
    if ((*rest = rest_after_any(word, ignored_settings, ONE)))
        return &ignored_setting;
    /* One letter with its value. Others of -m and -t are clang's, such as -march=native. */
    *rest = word + 2;
    if (is_nvcc && wc_matches("^-t[0-9]+$", word))
        return &ignored_setting;
    for (const struct nvcc_flag *flag = nvcc_flags; flag < end; flag++)
        if (is_nvcc && flag->form != NONE && flag->short_name && strlen(flag->short_name) == 2 &&
            g_str_has_prefix(word, flag->short_name) && !wc_matches("^-m[^0-9]", word))
            return flag;
    return NULL;
}

static wc_status handle_items(struct translation *to, const struct nvcc_flag *flag,
                              struct flag_use use)
{
    g_auto(GStrv) items = split_list(use.value);
    g_autoptr(GPtrArray) values = word_list_new();
    for (char **item = items; *item; item++)
        if (flag->form == WORDS)
            WC_TRY(split_words(use.name, *item, values));
        else
            wc_command_add(values, *item, NULL);
    for (unsigned i = 0; i < values->len; i++) {
        use.value = values->pdata[i];
        WC_TRY(flag->handle(to, &use));
    }
    return WC_OK;
}

static wc_status translate(struct translation *to, char *const *arguments)
{
    g_autoptr(GPtrArray) words = word_list_new();
    WC_TRY(wc_expand_response_files(arguments, words, to->line->response_files));
    for (char **word = (char **)words->pdata; *word; word++) {
        const char *rest = NULL;
        const struct nvcc_flag *flag =
            find_flag(*word, to->line->dialect == WC_DIALECT_NVCC, &rest);
        if (!flag) {
            wc_command_add(to->words, *word, NULL);
            if (word[1] && wc_flag_takes_next_word(*word))
                wc_command_add(to->words, *++word, NULL);
            continue;
        }
        g_autofree char *name = g_strndup(*word, (size_t)(rest - *word));
        struct flag_use use = {.name = name, .result = flag->result};
        if (flag->form != NONE) {
            if (!*rest && !word[1])
                return wc_fail("'%s' needs a value", name);
            use.value = *rest ? rest + (*rest == '=') : *++word;
        }
        WC_TRY(flag->form == LIST || flag->form == WORDS ? handle_items(to, flag, use)
                                                         : flag->handle(to, &use));
    }
    return WC_OK;
}

static wc_status translate_variable(struct translation *to, const char *name)
{
    g_autoptr(GPtrArray) words = word_list_new();
    return split_words(name, g_getenv(name) ? g_getenv(name) : "", words) ||
           translate(to, (char **)words->pdata);
}

/* These come first, so that the user's overrule them. */
static wc_status add_defaults(const struct translation *from)
{
    g_autoptr(GPtrArray) words = word_list_new();
    const bool is_nvcc = from->line->dialect == WC_DIALECT_NVCC;
    if (is_nvcc)
        wc_command_add(words, "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=" WC_CUDA_MAJOR,
                       "-D__CUDACC_VER_MINOR__=" WC_CUDA_MINOR, "-D__CUDACC_VER_BUILD__=0",
                       "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument", NULL);
    else
        wc_command_add(words, "-O3", "-D__HIP_PLATFORM_NVIDIA__", NULL);
    if (from->has_line_info)
        wc_command_add(words, "-gline-tables-only", NULL);
    if (from->has_fast_math && from->may_fuse && !from->has_precise_division)
        wc_command_add(words, "--math=fast", NULL);
    g_autofree char *chips = g_strjoinv(",", (char **)from->chips->pdata);
    const char *fallback = is_nvcc || from->ptx_suffix ? "sm_" WC_OLDEST_NVIDIA_CHIP : "native";
    g_ptr_array_add(words, g_strconcat("--targets=cpu,", *chips ? chips : fallback, NULL));
    return wc_cc_line_add(from->line, (char **)words->pdata);
}

static wc_status add_last_words(const struct translation *from)
{
    g_autoptr(GPtrArray) words = word_list_new();
    if (from->has_kernel_debug)
        wc_command_add(words, "-g", "--debug-kernels=yes", NULL);
    else if (from->line->dialect == WC_DIALECT_NVCC)
        wc_command_add(words, "--debug-kernels=no", NULL);
    if (!from->may_fuse) /* past the driver, so that it reaches both sides */
        wc_command_add(words, "-Xclang", "-ffp-contract=off", NULL);
    if (from->is_relocatable)
        wc_command_add(words, "--relocatable", NULL);
    if (from->ptx_suffix)
        wc_command_add(words, "--emit=ptx", NULL);
    /* Makefiles define these for HIP's headers. Programs would take them to promise 64 lanes. */
    wc_command_add(words, "-U__HIP_PLATFORM_AMD__", "-U__HIP_PLATFORM_HCC__", NULL);
    return wc_cc_line_add(from->line, (char **)words->pdata);
}

/* nvcc's -x is for every source, wherever it stands. hipcc takes C++ for HIP. */
static void set_languages(const struct translation *from)
{
    WC_EACH_ARGUMENT(input, from->line) {
        if (!(input->role & WC_ROLE_INPUT))
            continue;
        if (wc_matches("\\.(o|obj|a|so[.0-9]*)$", input->word))
            wc_set_input_language(input, NULL);
        else if (from->language)
            wc_set_input_language(input, from->language);
        else if (from->line->dialect == WC_DIALECT_HIPCC &&
                 (input->value ? g_str_equal(input->value, "cu")
                               : wc_matches("\\.(cu|cc|cpp|cxx|C)$", input->word)))
            wc_set_input_language(input, "hip");
    }
}

/* `warpc cc` has no folder for outputs, and writes PTX to standard output. */
static wc_status name_output(const struct translation *from)
{
    wc_cc_line *line = from->line;
    const bool is_object = wc_cc_line_has(line, "-c") && !wc_cc_line_last(line, WC_ROLE_NO_OBJECT);
    const struct wc_argument *source = wc_cc_line_last(line, WC_ROLE_SOURCE);
    if (!source || wc_cc_line_has(line, "-o") || !(from->ptx_suffix || from->output_folder))
        return WC_OK;
    if (wc_cc_line_count(line, WC_ROLE_SOURCE) > 1)
        return wc_fail("%s takes one source at a time", from->ptx_suffix ? "-ptx" : "-odir");
    g_autofree char *source_name = g_path_get_basename(source->word);
    g_autofree char *name =
        wc_replace_suffix(source_name, from->ptx_suffix ? from->ptx_suffix : ".o");
    g_autofree char *path = g_build_filename(from->output_folder ? from->output_folder : "",
                                             from->ptx_suffix || is_object ? name : "a.out", NULL);
    if (wc_cc_line_has(line, "-M") || wc_cc_line_has(line, "-MM")) {
        g_autofree char *target = g_build_filename(from->output_folder, name, NULL);
        return wc_cc_line_has(line, "-MT") ? WC_OK
                                           : wc_cc_line_add(line, (char *[]){"-MQ", target, NULL});
    }
    if (wc_cc_line_last(line, WC_ROLE_NO_OBJECT))
        return WC_OK;
    return wc_cc_line_add(line, (char *[]){"-o", path, NULL});
}

wc_status wc_read_nvcc_line(wc_cc_line *line, char *const *words)
{
    g_autoptr(GPtrArray) translated = word_list_new(), chips = word_list_new();
    struct translation to = {.line = line, .words = translated, .chips = chips, .may_fuse = true};
    const bool is_nvcc = line->dialect == WC_DIALECT_NVCC;
    if (is_nvcc)
        WC_TRY(translate_variable(&to, "NVCC_PREPEND_FLAGS"));
    WC_TRY(translate(&to, words) ||
           translate_variable(&to, is_nvcc ? "NVCC_APPEND_FLAGS" : "HIPCC_COMPILE_FLAGS_APPEND"));
    WC_TRY(add_defaults(&to) || wc_cc_line_add(line, (char **)translated->pdata) ||
           add_last_words(&to));
    if (!is_nvcc && !wc_cc_line_last(line, WC_ROLE_NO_LINK | WC_ROLE_NO_OBJECT)) {
        g_ptr_array_set_size(translated, 0);
        WC_TRY(translate_variable(&to, "HIPCC_LINK_FLAGS_APPEND") ||
               wc_cc_line_add(line, (char **)translated->pdata));
    }
    set_languages(&to);
    return name_output(&to);
}
