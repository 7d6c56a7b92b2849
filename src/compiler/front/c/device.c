/* In: the host's IR and its marks. Out: device IR, with an entry for each kernel and only what
 * kernels and WARPC_DEVICE definitions reach. Whatever only the host has is a declaration named
 * warpc.host.*: whether that is an error depends on the target. */
#include "compiler/front/c/steps.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"
#include "devicelib/maths/functions.h"

#include <string.h>

static bool is_maths_function(const char *name)
{
#define X(name, ...) #name,
    static const char *const names[] = {WC_MATHS_FUNCTIONS(X) NULL};
#undef X
    return g_strv_contains(names, name);
}

static void give_to_host(LLVMValueRef global)
{
    /* Or a test of whether the program has it would be folded to true. */
    bool may_be_absent = LLVMGetLinkage(global) == LLVMExternalWeakLinkage;
    wc_make_declaration(global);
    if (may_be_absent)
        LLVMSetLinkage(global, LLVMExternalWeakLinkage);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    wc_rename(global, WC_HOST_PREFIX "%s", wc_name(global));
}

/* The libraries serve a function that the file only declares, or has from a header of glibc's. */
static bool bind_to_library(LLVMValueRef function, LLVMModuleRef library)
{
    if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage)
        return false;
    const char *name = wc_name(function);
    g_autofree char *in_library = g_strconcat(WC_LIBRARY_PREFIX, name, NULL);
    if (strcmp(name, "printf") == 0)
        wc_rename(function, "%s", wc_op_name(WC_OP_PRINTF));
    else if (strcmp(name, "warpc_asm") == 0)
        wc_rename(function, "%s", wc_op_name(WC_OP_ASSEMBLY));
    else if (g_str_has_prefix(name, "__ubsan_handle_"))
        wc_rename(function, WC_SANITIZER_PREFIX "%s", name);
    else if (LLVMGetNamedFunction(library, in_library))
        wc_rename(function, "%s", in_library);
    else if (is_maths_function(name))
        wc_rename(function, WC_MATHS_PREFIX "%s", name);
    else
        return false;
    wc_make_declaration(function);
    return true;
}

static void keep_linkage_simple(LLVMValueRef global)
{
    LLVMSetLinkage(global, LLVMExternalLinkage);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
}

static void classify_function(const wc_source *source, LLVMValueRef function, LLVMModuleRef library)
{
    if (LLVMGetIntrinsicID(function) || wc_op_of(function) ||
        g_str_has_prefix(wc_name(function), WC_HOST_PREFIX))
        return;
    bool is_marked = wc_mark_of(source, function) == WC_MARK_DEVICE;
    /* The host's intrinsics are partly plain vector code, and mostly its own instructions. */
    bool is_host_intrinsic = g_str_has_prefix(wc_name(function), WC_HOST_INTRINSIC_PREFIX) &&
                             wc_attribute(function, WC_FUNCTION_INDEX, "alwaysinline");
    if (is_marked && !wc_is_local(function) &&
        LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage)
        keep_linkage_simple(function);
    else if (!is_marked && bind_to_library(function, library))
        return;
    else if (LLVMIsDeclaration(function) || is_host_intrinsic)
        give_to_host(function);
    else
        wc_make_local(function);
}

/* What a handler reports. The handler marks it, so as to report only once. */
static bool is_sanitizer_data(LLVMValueRef global)
{
    return LLVMGetLinkage(global) == LLVMPrivateLinkage && !*wc_name(global);
}

static void classify_variable(wc_source *source, LLVMValueRef global)
{
    if (g_str_has_prefix(wc_name(global), WC_HOST_PREFIX))
        return;
    enum wc_mark_kind mark = wc_mark_of(source, global);
    LLVMSetSection(global, mark == WC_MARK_SHARED     ? WC_SECTION_SHARED
                           : mark == WC_MARK_CONSTANT ? WC_SECTION_CONSTANT
                           : mark == WC_MARK_DEVICE   ? WC_SECTION_DEVICE
                                                      : "");
    if (mark)
        wc_set_location(global, wc_mark_named(source, wc_name(global))->location);
    if (wc_is_device_variable(global)) {
        bool is_static = wc_is_local(global);
        keep_linkage_simple(global);
        LLVMSetVisibility(global, is_static ? LLVMHiddenVisibility : LLVMDefaultVisibility);
        LLVMSetExternallyInitialized(global, !LLVMIsGlobalConstant(global));
    } else if (mark == WC_MARK_SHARED || is_sanitizer_data(global) ||
               (LLVMIsGlobalConstant(global) && !LLVMIsDeclaration(global))) {
        LLVMSetThreadLocal(global, false);
        wc_make_local(global);
    } else {
        give_to_host(global);
    }
}

/* PTX's own words, what ptxas and the driver define, and the names that LLVM makes up inside a
 * function. */
static bool is_reserved(const char *name)
{
    static GRegex *reserved;
    if (!reserved)
        reserved = g_regex_new("^(_|A7|WARP_SZ|function_name|inlined_at|vprintf|__assertfail|"
                               "malloc|free|"
                               "((func_)?retval|param|.*_param_|__local_depot|prototype_)\\d+)$",
                               G_REGEX_RAW, 0, NULL);
    return g_regex_match(reserved, name, 0, NULL);
}

/* Gives a name that PTX accepts. Others' files agree on it for all but `static` symbols. */
static const char *name_symbol(LLVMValueRef global, const char *name)
{
    g_autoptr(GString) symbol = g_string_new(is_reserved(name) ? "_$" : "");
    for (const char *c = name; *c; c++)
        if (g_ascii_isalnum(*c) || *c == '_')
            g_string_append_c(symbol, *c);
        else
            g_string_append_printf(symbol, *c == '.' ? "$" : "$%02x", (unsigned char)*c);
    wc_rename(global, "%s", symbol->str);
    return g_intern_string(wc_name(global));
}

/* Code that is inlined into a function without debug information loses its lines. */
static void add_debug_info(LLVMValueRef entry, LLVMValueRef body)
{
    enum { UNIT_OPERAND = 5 }; /* LLVM-C gives a new function only a new compile unit */
    LLVMMetadataRef original = LLVMGetSubprogram(body), file = LLVMDIScopeGetFile(original);
    unsigned line = LLVMDISubprogramGetLine(original);
    g_autofree char *name = g_strconcat(wc_name(body), ".entry", NULL);
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(LLVMGetGlobalParent(entry));
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(
        builder, file, name, strlen(name), "", 0, file, line,
        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero), true, true, line,
        LLVMDIFlagArtificial, true);
    LLVMDIBuilderFinalizeSubprogram(builder, scope);
    LLVMDisposeDIBuilder(builder);
    LLVMValueRef unit = LLVMGetOperand(LLVMMetadataAsValue(wc_context(), original), UNIT_OPERAND);
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(wc_context(), scope), UNIT_OPERAND,
                                 LLVMValueAsMetadata(unit));
    LLVMSetSubprogram(entry, scope);
    WC_EACH_INSTRUCTION(instruction, entry)
        LLVMInstructionSetDebugLoc(
            instruction, LLVMDIBuilderCreateDebugLocation(wc_context(), line, 0, scope, NULL));
}

static void add_entries(wc_source *source, LLVMModuleRef module)
{
    WC_EACH_ITEM(struct wc_mark *, mark, source->kernels) {
        LLVMValueRef body = LLVMGetNamedFunction(module, mark->ir_name);
        LLVMValueRef entry = wc_add_entry_function(body, mark);
        if (source->options->has_debug_info && LLVMGetSubprogram(body))
            add_debug_info(entry, body);
        if (wc_is_local(LLVMGetNamedFunction(source->host, mark->ir_name)))
            LLVMSetVisibility(entry, LLVMHiddenVisibility);
        wc_remove_attribute(body, WC_FUNCTION_INDEX, "noinline");
        wc_rename(body, "%s.body", mark->ir_name);
        mark->kernel->symbol = name_symbol(entry, mark->ir_name);
    }
}

/* LLVM itself makes the characters of other names fit. */
static void avoid_reserved_name(LLVMValueRef global)
{
    if (wc_is_local(global) && is_reserved(wc_name(global)))
        wc_rename(global, "%s.own", wc_name(global));
}

static void name_variables(wc_source *source, LLVMModuleRef module)
{
    for (guint i = 0; i < source->variables->len; i++) {
        const struct wc_mark *mark = source->variables->pdata[i];
        struct wc_variable *variable = source->program->variables->pdata[i];
        variable->symbol = name_symbol(LLVMGetNamedGlobal(module, mark->ir_name), mark->ir_name);
    }
    WC_EACH_GLOBAL(global, module)
        if (wc_is_import(global))
            name_symbol(global, g_intern_string(wc_name(global)));
}

/* Other flags can be taken off, but these have already changed how clang read the source. */
static wc_status refuse_fast_math(LLVMModuleRef module)
{
    const unsigned assumptions = LLVMFastMathNoNaNs | LLVMFastMathNoInfs |
                                 LLVMFastMathNoSignedZeros | LLVMFastMathApproxFunc;
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (LLVMCanValueUseFastMathFlags(instruction) &&
                LLVMGetFastMathFlags(instruction) & assumptions)
                return wc_error_at(wc_location_of(instruction),
                                   "--math=portable cannot go with -ffast-math or a part of it");
    return WC_OK;
}

/* These take the host out of what has been extracted and linked with the language's library. */
static const struct wc_pass c_passes[] = {
    WC_PASS(wc_freeze_layout),
    WC_PASS(wc_lower_variadics),
    WC_PASS(wc_reset_attributes),
    WC_STAGE("device"),
};
const struct wc_pipeline wc_c_pipeline = WC_PIPELINE("from-c", c_passes);

wc_status wc_extract_device_code(wc_source *source)
{
    g_autofree char *library_path = wc_device_library_path("language");
    LLVMModuleRef library;
    WC_TRY(wc_open_library(library_path, &library));
    LLVMModuleRef module = source->program->module = LLVMCloneModule(source->host);
    wc_remove_baggage(module);
    wc_describe_accesses(module);
    WC_EACH_FUNCTION(function, module)
        classify_function(source, function, library);
    WC_EACH_GLOBAL(global, module)
        classify_variable(source, global);
    add_entries(source, module);
    name_variables(source, module);
    wc_optimise(module, NULL, "globaldce");
    WC_EACH_FUNCTION(function, module)
        avoid_reserved_name(function);
    WC_EACH_GLOBAL(global, module)
        avoid_reserved_name(global);
    WC_TRY(wc_link_library(module, library));
    if (source->options->meaning.math == WC_MATH_PORTABLE)
        WC_TRY(refuse_fast_math(module));
    struct wc_compilation compilation = {source->options, source->program, .module = module};
    return wc_run_pipeline(&wc_c_pipeline, &compilation);
}
