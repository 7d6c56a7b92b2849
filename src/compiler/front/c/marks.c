/* In: the host's IR, in which clang lists each mark as an annotation. Out: source->marks, with a
 * kernel or variable in the program for each that this file defines. */
#include "compiler/front/c/steps.h"

#include <string.h>

static const struct {
    const char *annotation, *macro;
    bool on_functions, on_variables;
} kinds[] = {
    [WC_MARK_KERNEL] = {"warpc.kernel", "WARPC_KERNEL", true, false},
    [WC_MARK_DEVICE] = {"warpc.device", "WARPC_DEVICE", true, true},
    [WC_MARK_CONSTANT] = {"warpc.constant", "WARPC_CONSTANT", false, true},
    [WC_MARK_SHARED] = {"warpc.shared", "WARPC_SHARED", false, true},
};

enum wc_mark_kind wc_mark_kind_named(const char *annotation)
{
    for (size_t kind = WC_MARK_KERNEL; kind < G_N_ELEMENTS(kinds); kind++)
        if (strcmp(annotation, kinds[kind].annotation) == 0)
            return kind;
    return WC_MARK_NONE;
}

struct wc_mark *wc_mark_named(wc_source *source, const char *ir_name)
{
    struct wc_mark *mark = g_hash_table_lookup(source->marks, ir_name);
    if (!mark) {
        mark = g_new0(struct wc_mark, 1);
        mark->ir_name = g_intern_string(ir_name);
        mark->pieces = g_array_new(false, false, sizeof(struct wc_piece));
        g_hash_table_insert(source->marks, (char *)mark->ir_name, mark);
    }
    return mark;
}

enum wc_mark_kind wc_mark_of(const wc_source *source, LLVMValueRef global)
{
    const struct wc_mark *mark =
        LLVMIsAGlobalValue(global) ? g_hash_table_lookup(source->marks, wc_name(global)) : NULL;
    return mark ? mark->kind : WC_MARK_NONE;
}

/* An annotation is an aggregate, or the arguments of a call, with these operands. */
enum { SUBJECT, TEXT, FILE_NAME, LINE, ARGUMENTS };

static const char *text_at(LLVMValueRef annotation, unsigned operand)
{
    size_t length;
    LLVMValueRef value = LLVMGetInitializer(LLVMGetOperand(annotation, operand));
    return LLVMIsAConstantDataArray(value) ? LLVMGetAsString(value, &length) : "";
}

static struct wc_location location_in(LLVMValueRef annotation)
{
    return (struct wc_location){g_intern_string(text_at(annotation, FILE_NAME)),
                                LLVMConstIntGetZExtValue(LLVMGetOperand(annotation, LINE)), 1};
}

static wc_status read_bounds(struct wc_mark *mark, LLVMValueRef annotation)
{
    LLVMValueRef holder = LLVMIsAGlobalVariable(LLVMGetOperand(annotation, ARGUMENTS));
    unsigned count = holder ? LLVMCountStructElementTypes(LLVMGlobalGetValueType(holder)) : 0;
    bool is_valid = count == 1 || count == 2;
    for (unsigned i = 0; is_valid && i < count; i++) {
        int64_t number = 0;
        is_valid = wc_is_int(LLVMGetAggregateElement(LLVMGetInitializer(holder), i), &number) &&
                   number >= 1 && number <= WC_MAX_BLOCK_THREADS;
        mark->bounds[i] = number;
    }
    return is_valid ? WC_OK
                    : wc_error_at(location_in(annotation),
                                  "WARPC_LAUNCH_BOUNDS takes one or two integers from 1 to %d",
                                  WC_MAX_BLOCK_THREADS);
}

static wc_status read_annotation(wc_source *source, LLVMValueRef annotation)
{
    LLVMValueRef subject = LLVMGetOperand(annotation, SUBJECT);
    struct wc_location location = location_in(annotation);
    if (strcmp(text_at(annotation, TEXT), "warpc.bounds") == 0)
        return read_bounds(wc_mark_named(source, wc_name(subject)), annotation);
    enum wc_mark_kind kind = wc_mark_kind_named(text_at(annotation, TEXT));
    if (!kind)
        return WC_OK;

    const char *name = wc_source_name(subject);
    bool is_function = LLVMIsAFunction(subject);
    if (is_function ? !kinds[kind].on_functions : !kinds[kind].on_variables)
        return wc_error_at(location, "%s cannot mark the %s '%s'", kinds[kind].macro,
                           is_function ? "function" : "variable", name);
    if (!is_function && LLVMIsThreadLocal(subject))
        return wc_error_at(location, "'%s' cannot be both thread-local and %s", name,
                           kinds[kind].macro);
    /* The host's linker would merge such definitions, and each file's kernels keep their own. */
    if (LLVMGetLinkage(subject) == LLVMWeakAnyLinkage && kind != WC_MARK_KERNEL)
        return wc_error_at(location, "'%s' cannot be both weak and %s", name, kinds[kind].macro);
    struct wc_mark *mark = wc_mark_named(source, wc_name(subject));
    if (mark->kind && mark->kind != kind)
        return wc_error_at(location, "'%s' cannot be both %s and %s", name, kinds[mark->kind].macro,
                           kinds[kind].macro);
    mark->kind = kind;
    mark->location = location;
    return WC_OK;
}

static wc_status refuse_marks_on_locals(LLVMModuleRef module)
{
    wc_status status = WC_OK;
    g_autoptr(GPtrArray) calls = wc_calls_of(module, "llvm.var.annotation.p0.p0");
    WC_EACH_ITEM(LLVMValueRef, call, calls) {
        enum wc_mark_kind kind = wc_mark_kind_named(text_at(call, TEXT));
        if (kind)
            status =
                wc_error_at(location_in(call), "%s cannot mark a local variable or a parameter",
                            kinds[kind].macro);
    }
    return status;
}

void wc_list_definitions(wc_source *source)
{
    WC_EACH_FUNCTION(function, source->host)
        if (wc_mark_of(source, function) == WC_MARK_KERNEL && !LLVMIsDeclaration(function)) {
            struct wc_mark *mark = wc_mark_named(source, wc_name(function));
            mark->kernel = wc_add_kernel(source->program, mark->ir_name);
            mark->kernel->max_threads = mark->bounds[0];
            mark->kernel->min_blocks = mark->bounds[1];
            g_ptr_array_add(source->kernels, mark);
        }
    WC_EACH_GLOBAL(global, source->host) {
        enum wc_mark_kind kind = wc_mark_of(source, global);
        if ((kind != WC_MARK_DEVICE && kind != WC_MARK_CONSTANT) || LLVMIsDeclaration(global))
            continue;
        struct wc_variable *variable = wc_add_variable(source->program, wc_source_name(global));
        variable->size_bytes = wc_size_bytes(source->host, LLVMGlobalGetValueType(global));
        variable->flags = wc_mark_named(source, wc_name(global))->variable_flags |
                          (kind == WC_MARK_CONSTANT ? WC_VARIABLE_CONSTANT : 0) |
                          (LLVMIsGlobalConstant(global) ? WC_VARIABLE_READ_ONLY : 0);
        g_ptr_array_add(source->variables, wc_mark_named(source, wc_name(global)));
    }
}

wc_status wc_read_marks(wc_source *source)
{
    wc_status status = refuse_marks_on_locals(source->host);
    LLVMValueRef table = LLVMGetNamedGlobal(source->host, "llvm.global.annotations");
    if (!table)
        return status;
    LLVMValueRef annotations = LLVMGetInitializer(table);
    for (int i = 0; i < LLVMGetNumOperands(annotations); i++)
        status |= read_annotation(source, LLVMGetOperand(annotations, i));
    wc_remove_annotations(source);
    wc_list_definitions(source);
    return status;
}

void wc_remove_annotations(const wc_source *source)
{
    WC_EACH_GLOBAL(global, source->host)
        if (strcmp(wc_name(global), "llvm.global.annotations") == 0)
            LLVMDeleteGlobal(global);
        else if (wc_mark_of(source, global) && LLVMGetLinkage(global) == LLVMCommonLinkage)
            LLVMSetLinkage(global, LLVMExternalLinkage);
}

bool wc_may_have_unseen_marks(const wc_source *source)
{
    /* Most files use these, and would all need a second parse. */
    static const char *const streams[] = {"stdin", "stdout", "stderr", NULL};
    size_t length;
    const char *assembly = LLVMGetModuleInlineAsm(source->host, &length);
    if (!g_strstr_len(assembly, (gssize)length, "# warpc.marks"))
        return false;
    WC_EACH_GLOBAL(global, source->host)
        if (LLVMIsDeclaration(global) && !g_strv_contains(streams, wc_name(global)))
            return true;
    return false;
}
