/* In: device IR with CUDA's `asm` statements. Out: each is a call of a function that runs it as it
 * is on NVIDIA, and elsewhere runs what the PTX front end makes of it. That is given a kernel which
 * loads the operands from an array, runs the statement and stores the results. */
#include "compiler/front/cuda/steps.h"
#include "compiler/front/ptx/translate.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/target.h"

#include <string.h>

enum { SLOT_BYTES = 8 };

/* Outputs come first, as in the IR's constraints. An input that is tied to one is part of it. */
struct asm_operand {
    char letter;
    bool is_output;
    int argument; /* of the call, or -1 */
};

struct asm_statement {
    LLVMValueRef call;
    char *text;
    GArray *operands;
};

static struct asm_operand *operand_at(const struct asm_statement *s, unsigned index)
{
    return &g_array_index(s->operands, struct asm_operand, index);
}

static unsigned bits_of(char letter)
{
    return letter == 'h' ? 16 : letter == 'r' || letter == 'f' ? 32 : 64;
}

static wc_status read_statement(struct asm_statement *s)
{
    LLVMValueRef assembly = LLVMGetCalledValue(s->call);
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
    s->text = g_strndup(text, length);
    text = LLVMGetInlineAsmConstraintString(assembly, &length);
    g_autofree char *list = g_strndup(text, length);
    g_auto(GStrv) constraints = g_strsplit(list, ",", -1);
    int arguments = 0;
    for (char **constraint = constraints; *constraint && **constraint != '~'; constraint++) {
        const bool is_output = **constraint == '=';
        const char *letter = *constraint + strspn(*constraint, "=&");
        struct asm_operand operand = {*letter, is_output, is_output ? -1 : arguments++};
        if (g_ascii_isdigit(*letter)) {
            operand_at(s, g_ascii_strtoull(letter, NULL, 10))->argument = operand.argument;
            continue;
        }
        if (!*letter || letter[1] || !strchr(is_output ? "hrlfd" : "hrlfdn", *letter) ||
            (*letter == 'n' && !LLVMIsAConstantInt(LLVMGetOperand(s->call, operand.argument))))
            return wc_error_at(wc_location_of(s->call),
                               "the constraint '%s' is not supported: inline PTX takes h, r, l, f "
                               "and d, and n for a constant",
                               *constraint);
        g_array_append_val(s->operands, operand);
    }
    return WC_OK;
}

/* Returns where the operand's text ends. */
static char *rewrite_operand(const struct asm_statement *s, bool is_native, char *at, GString *out)
{
    const bool is_braced = at[1] == '{';
    const unsigned index = g_ascii_strtoull(at + 1 + is_braced, &at, 10);
    const struct asm_operand *operand = operand_at(s, MIN(index, s->operands->len - 1));
    /* clang takes the register %r1 for operand 1 with the modifier r. */
    if (is_braced && *at == ':' && at[1])
        g_string_append_printf(out, "%s%c%u", is_native ? "%%" : "%", at[1], index);
    else if (is_native || operand->letter != 'n')
        g_string_append_printf(out, is_native ? "%%%u" : "%%w%u", index);
    else
        g_string_append_printf(
            out, "%lld", LLVMConstIntGetSExtValue(LLVMGetOperand(s->call, operand->argument)));
    return is_braced ? at + strcspn(at, "}") + 1 : at;
}

/* The IR writes an operand as $N or ${N}, a dollar as $$, and a unique number as ${:uid}. The
 * result is PTX on registers named %w, or for `is_native` the text that warpc.asm takes. */
static char *rewrite(const struct asm_statement *s, bool is_native)
{
    GString *out = g_string_new(NULL);
    for (char *at = s->text; *at;) {
        if (at[0] == '$' && g_ascii_isdigit(at[1 + (at[1] == '{')])) {
            at = rewrite_operand(s, is_native, at, out);
        } else if (g_str_has_prefix(at, "${:uid}")) {
            g_string_append(out, is_native ? "%=" : "0");
            at += strlen("${:uid}");
        } else {
            g_string_append(out, is_native && *at == '%' ? "%" : "");
            g_string_append_c(out, *at);
            at += at[0] == '$' && at[1] == '$' ? 2 : 1;
        }
    }
    return g_string_free(out, false);
}

static char *write_kernel(const struct asm_statement *s, const char *name)
{
    GString *ptx = g_string_new(NULL);
    g_string_append_printf(ptx,
                           ".version 8.0\n.target sm_90\n.address_size 64\n"
                           ".entry %s(.param .u64 slots) {\n"
                           ".reg .b64 %%slots; ld.param.u64 %%slots, [slots];\n",
                           name);
    for (guint i = 0; i < s->operands->len; i++) {
        const unsigned bits = bits_of(operand_at(s, i)->letter);
        g_string_append_printf(ptx, ".reg .b%u %%w%u;\n", bits, i);
        if (operand_at(s, i)->argument >= 0)
            g_string_append_printf(ptx, "ld.b%u %%w%u, [%%slots+%u];\n", bits, i, i * SLOT_BYTES);
    }
    g_autofree char *text = rewrite(s, false);
    g_string_append_printf(ptx, "{\n%s\n}\n", text);
    for (guint i = 0; i < s->operands->len && operand_at(s, i)->is_output; i++)
        g_string_append_printf(ptx, "st.b%u [%%slots+%u], %%w%u;\n",
                               bits_of(operand_at(s, i)->letter), i * SLOT_BYTES, i);
    g_string_append(ptx, "}\n");
    return g_string_free(ptx, false);
}

/* What is right in a whole kernel of PTX, but not in one statement that is translated alone. */
static const char *need_of_context(const struct asm_statement *s, const struct ptx_function *kernel)
{
    g_autoptr(GRegex) carry = g_regex_new("\\b(addc|subc|madc)\\.|\\.cc\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) first = NULL;
    if (g_regex_match(carry, s->text, 0, &first) && g_match_info_get_match_count(first) > 1)
        return "it takes its carry from another statement";
    if (g_regex_match_simple("\\b(exit|ret)(\\.uni)?\\s*;", s->text, G_REGEX_RAW, 0))
        return "it leaves the function";
    if (g_regex_match_simple("(^|[;{\\s])\\.(shared|local|global|const)\\b", s->text, G_REGEX_RAW,
                             0))
        return "it declares a variable";
    if (kernel->asks_spaces)
        return "it has isspacep";
    return kernel->counts_arrivals ? "it has a barrier for some of the threads" : NULL;
}

static bool has_only_nvidia_targets(const struct wc_options *options)
{
    WC_EACH_ITEM(const struct wc_target *, target, options->targets)
        if (target->backend->kind != WARPC_TARGET_NVIDIA)
            return false;
    return true;
}

/* Leaves *library NULL if only NVIDIA can run the statement, and no other target needs to. */
static wc_status translate(const wc_source *source, const struct asm_statement *s, const char *name,
                           LLVMModuleRef *library)
{
    g_autofree char *text = write_kernel(s, name);
    struct ptx_error error;
    g_autoptr(ptx_module) parsed = wc_ptx_parse(text, strlen(text), &error);
    const struct ptx_symbol *kernel = parsed ? parsed->globals->pdata[0] : NULL;
    const char *objection = kernel ? need_of_context(s, kernel->function) : error.message;
    if (objection && has_only_nvidia_targets(source->options))
        return WC_OK;
    if (objection)
        return wc_error_at(wc_location_of(s->call),
                           "this inline PTX is supported only if all --targets are NVIDIA's: %s",
                           objection);
    WC_TRY(wc_ptx_translate(parsed->globals, source->path, NULL, library));
    LLVMValueRef function = LLVMGetNamedFunction(*library, name);
    LLVMRemoveStringAttributeAtIndex(function, WC_FUNCTION_INDEX, WC_KERNEL_ATTRIBUTE,
                                     strlen(WC_KERNEL_ATTRIBUTE));
    wc_add_attribute(function, WC_FUNCTION_INDEX, "alwaysinline", 0);
    return WC_OK;
}

static LLVMValueRef build_slot(LLVMBuilderRef builder, LLVMValueRef slots, unsigned index)
{
    return wc_build_offset(builder, slots, (int64_t)index * SLOT_BYTES);
}

static void build_native(LLVMBuilderRef builder, const struct asm_statement *s, LLVMValueRef slots)
{
    g_autofree char *text = rewrite(s, true);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, LLVMBuildGlobalString(builder, text, ""));
    for (guint i = 0; i < s->operands->len; i++) {
        const struct asm_operand *operand = operand_at(s, i);
        g_autofree char *constraint = g_strdup_printf("%s%c",
                                                      !operand->is_output     ? "<"
                                                      : operand->argument < 0 ? ">="
                                                                              : ">+",
                                                      operand->letter);
        g_ptr_array_add(arguments, LLVMBuildGlobalString(builder, constraint, ""));
        g_ptr_array_add(arguments, build_slot(builder, slots, i));
        g_ptr_array_add(arguments, wc_int(64, bits_of(operand->letter) / 8));
    }
    const char *name = wc_op_name(WC_OP_ASSEMBLY);
    wc_build_call(builder,
                  LLVMGetOrInsertFunction(wc_builder_module(builder), name, strlen(name),
                                          wc_op_type(WC_OP_ASSEMBLY)),
                  (LLVMValueRef *)arguments->pdata, arguments->len);
}

/* An integer that is narrower than its register fills it, as in NVIDIA's compiler. */
static void store_inputs(LLVMBuilderRef builder, const struct asm_statement *s, LLVMValueRef slots)
{
    for (guint i = 0; i < s->operands->len; i++) {
        const struct asm_operand *operand = operand_at(s, i);
        if (operand->argument < 0)
            continue;
        LLVMValueRef value = LLVMGetOperand(s->call, operand->argument);
        if (wc_int_bits(LLVMTypeOf(value)))
            value = LLVMBuildIntCast2(builder, value, wc_int_type(bits_of(operand->letter)),
                                      operand->letter == 'n', "");
        wc_build_store(builder, value, build_slot(builder, slots, i), SLOT_BYTES);
    }
}

static LLVMValueRef load_outputs(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef slots)
{
    if (!wc_is_kind(type, LLVMStructTypeKind))
        return wc_is_kind(type, LLVMVoidTypeKind) ? NULL
                                                  : wc_build_load(builder, type, slots, SLOT_BYTES);
    LLVMValueRef outputs = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        outputs = LLVMBuildInsertValue(
            builder, outputs,
            load_outputs(builder, LLVMStructGetTypeAtIndex(type, i), build_slot(builder, slots, i)),
            i, "");
    return outputs;
}

/* `portable` may be NULL. */
static void replace(const struct asm_statement *s, LLVMValueRef portable)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(s->call);
    LLVMValueRef slots = wc_build_alloca(
        builder, wc_bytes_type((uint64_t)s->operands->len * SLOT_BYTES), SLOT_BYTES);
    store_inputs(builder, s, slots);
    if (portable) {
        LLVMValueRef target =
            wc_build_named_call(builder, wc_op_name(WC_OP_TARGET), wc_int_type(32), NULL, 0);
        LLVMValueRef is_nvidia =
            LLVMBuildICmp(builder, LLVMIntEQ, target, wc_int(32, WARPC_TARGET_NVIDIA), "");
        LLVMBasicBlockRef before = LLVMGetInsertBlock(builder),
                          after = wc_split_block_before(s->call);
        LLVMBasicBlockRef native = LLVMInsertBasicBlockInContext(wc_context(), after, ""),
                          other = LLVMInsertBasicBlockInContext(wc_context(), after, "");
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
        LLVMPositionBuilderAtEnd(builder, before);
        LLVMBuildCondBr(builder, is_nvidia, native, other);
        LLVMPositionBuilderAtEnd(builder, other);
        LLVMTypeRef wanted = LLVMTypeOf(LLVMGetParam(portable, 0));
        wc_build_call(builder, portable,
                      WC_VALUES(LLVMBuildPointerCast(builder, slots, wanted, "")));
        LLVMBuildBr(builder, after);
        LLVMPositionBuilderAtEnd(builder, native);
        build_native(builder, s, slots);
        LLVMBuildBr(builder, after);
        LLVMPositionBuilderBefore(builder, s->call);
    } else {
        build_native(builder, s, slots);
    }
    wc_replace(s->call, load_outputs(builder, LLVMTypeOf(s->call), slots));
}

/* `translations` has the function, or NULL, for each kernel's text so far. */
static wc_status lower(const wc_source *source, LLVMValueRef call, GHashTable *translations)
{
    LLVMModuleRef module = source->program->module, library = NULL;
    g_autoptr(GArray) operands = g_array_new(false, false, sizeof(struct asm_operand));
    struct asm_statement s = {call, NULL, operands};
    const wc_status status = read_statement(&s);
    g_autofree char *text = s.text;
    WC_TRY(status);
    g_autofree char *key = write_kernel(&s, "");
    if (!g_hash_table_contains(translations, key)) {
        g_autofree char *name = g_strdup_printf("inline$ptx$%u", g_hash_table_size(translations));
        WC_TRY(translate(source, &s, name, &library));
        if (library) {
            LLVMAddFunction(module, name,
                            LLVMGlobalGetValueType(LLVMGetNamedFunction(library, name)));
            WC_TRY(wc_link_library(module, library));
        }
        g_hash_table_insert(translations, g_strdup(key), LLVMGetNamedFunction(module, name));
    }
    replace(&s, g_hash_table_lookup(translations, key));
    return WC_OK;
}

wc_status wc_lower_inline_ptx(const wc_source *source)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    WC_EACH_FUNCTION(function, source->program->module)
        WC_EACH_INSTRUCTION(call, function)
            if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                g_ptr_array_add(calls, call);
    g_autoptr(GHashTable) translations =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    wc_status status = WC_OK;
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        status |= lower(source, call, translations);
    return status;
}
