/* A call of warpc.asm has the text, then three arguments for each operand: its constraint behind
 * a '<' if it is read or a '>' if it is written, its address, and its size. */
#include "compiler/ir/assembly.h"

#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"

#include <stdlib.h>
#include <string.h>

enum { CONSTRAINT = 1, ADDRESS, SIZE };
enum { ARGUMENTS_AN_OPERAND = 3 };

/* A comment ends each line with this and the call's number, counted from 1. */
#define LABEL "warpc_asm #"
static GArray *call_locations;

struct operand {
    const char *constraint; /* interned; as the user wrote it */
    LLVMValueRef address;
    LLVMTypeRef type;
    bool is_written, is_read;
};

static unsigned operand_count(LLVMValueRef call)
{
    return (LLVMGetNumArgOperands(call) - 1) / ARGUMENTS_AN_OPERAND;
}

/* NULL if the target has no such registers, or the size does not fit them. */
static LLVMTypeRef operand_type(warpc_target_kind target, const char *letter, uint64_t size_bytes)
{
    static const struct {
        const char *letter;
        unsigned size_bytes;
    } ptx[] = {{"h", 2}, {"r", 4}, {"l", 8}, {"f", 4}, {"d", 8}};
    if (strcmp(letter, "n") == 0)
        return size_bytes && size_bytes <= 8 ? wc_int_type(size_bytes * 8) : NULL;
    if (target == WARPC_TARGET_NVIDIA) {
        for (size_t i = 0; i < G_N_ELEMENTS(ptx); i++)
            if (strcmp(letter, ptx[i].letter) == 0 && size_bytes == ptx[i].size_bytes)
                return wc_int_type(size_bytes * 8);
        return NULL;
    }
    if (!g_strv_contains((const char *[]){"v", "s", "a", NULL}, letter))
        return NULL;
    if (size_bytes == 2 || size_bytes == 4 || size_bytes == 8)
        return wc_int_type(size_bytes * 8);
    return size_bytes && size_bytes % 4 == 0 && size_bytes <= 128
               ? LLVMVectorType(wc_int_type(32), size_bytes / 4)
               : NULL;
}

/* Returns what is wrong with it, else NULL. */
static const char *read_operand(LLVMValueRef call, unsigned index, warpc_target_kind target,
                                struct operand *operand)
{
    unsigned first = index * ARGUMENTS_AN_OPERAND;
    const char *marked = wc_constant_text(LLVMGetOperand(call, first + CONSTRAINT));
    int64_t size_bytes;
    *operand = (struct operand){.constraint = "", .address = LLVMGetOperand(call, first + ADDRESS)};
    if (!marked || (*marked != '<' && *marked != '>') ||
        LLVMTypeOf(operand->address) != wc_pointer_type() ||
        !wc_is_int(LLVMGetOperand(call, first + SIZE), &size_bytes))
        return "must be written with WARPC_IN or WARPC_OUT";

    const char *letter = operand->constraint = marked + 1;
    operand->is_written = *marked == '>';
    operand->is_read = *letter != '=';
    if (operand->is_written != (*letter == '=' || *letter == '+'))
        return "must start with '=' or '+' in WARPC_OUT, and with neither in WARPC_IN";
    if (operand->is_written)
        letter += letter[1] == '&' ? 2 : 1;
    operand->type = operand_type(target, letter, size_bytes);
    if (operand->type && !(operand->is_written && *letter == 'n'))
        return NULL;
    return target == WARPC_TARGET_NVIDIA
               ? "does not fit: PTX has h for 2 bytes, r and f for 4, l and d for 8, and n for a "
                 "constant"
               : "does not fit: AMD's assembly has v, s and a for 2 bytes or whole words, and n "
                 "for a constant";
}

/* Rewrites gcc's syntax as LLVM's, which numbers outputs first. Fails if an operand is missing. */
static bool translate(GString *out, const char *text, const unsigned *numbers, unsigned count,
                      const char *label)
{
    while (*text) {
        char *end = (char *)text + 1;
        if (text[0] == '%' && g_ascii_isdigit(text[1])) {
            unsigned long index = strtoul(text + 1, &end, 10);
            if (index >= count)
                return false;
            g_string_append_printf(out, "${%u}", numbers[index]);
        } else if (text[0] == '%' && (text[1] == '%' || text[1] == '=')) {
            g_string_append(out, *end++ == '%' ? "%" : "${:uid}");
        } else {
            g_string_append(out, *text == '$' ? "$" : *text == '\n' ? label : "");
            g_string_append_c(out, *text);
        }
        text = end;
    }
    g_string_append(out, label);
    return true;
}

wc_status wc_check_assembly(const wc_reach *reach, LLVMValueRef call, warpc_target_kind target)
{
    if (target == WARPC_TARGET_CPU)
        return wc_error_reached(reach, call,
                                "the CPU cannot run 'warpc_asm': put it under a test of "
                                "warpc_target()");
    const char *text = wc_constant_text(LLVMGetOperand(call, 0));
    unsigned count = operand_count(call);
    if (!text || (count * ARGUMENTS_AN_OPERAND) + 1 != LLVMGetNumArgOperands(call))
        return wc_error_reached(reach, call,
                                "'warpc_asm' takes a string literal, then operands written with "
                                "WARPC_IN or WARPC_OUT");
    for (unsigned i = 0; i < count; i++) {
        struct operand operand;
        const char *fault = read_operand(call, i, target, &operand);
        if (fault)
            return wc_error_reached(reach, call, "operand %%%u (\"%s\") of 'warpc_asm' %s", i,
                                    operand.constraint, fault);
    }
    g_autoptr(GString) unused = g_string_new(NULL);
    g_autofree unsigned *numbers = g_new0(unsigned, count);
    if (!translate(unused, text, numbers, count, ""))
        return wc_error_reached(
            reach, call, "the text of 'warpc_asm' names an operand beyond the %u it has", count);
    return WC_OK;
}

struct assembly {
    struct operand *operands;
    unsigned *numbers; /* of each operand, to LLVM */
    GPtrArray *constraints, *result_types, *inputs;
};

static void list_outputs(struct assembly *assembly, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const struct operand *operand = &assembly->operands[i];
        if (!operand->is_written)
            continue;
        assembly->numbers[i] = assembly->constraints->len;
        g_ptr_array_add(assembly->constraints, g_strconcat("=", operand->constraint + 1, NULL));
        g_ptr_array_add(assembly->result_types, operand->type);
    }
}

static void load_inputs(LLVMBuilderRef builder, struct assembly *assembly, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const struct operand *operand = &assembly->operands[i];
        if (!operand->is_read)
            continue;
        if (!operand->is_written)
            assembly->numbers[i] = assembly->constraints->len;
        g_ptr_array_add(assembly->constraints, operand->is_written
                                                   ? g_strdup_printf("%u", assembly->numbers[i])
                                                   : g_strdup(operand->constraint));
        g_ptr_array_add(assembly->inputs,
                        wc_build_load(builder, operand->type, operand->address, 1));
    }
}

static LLVMValueRef build_statement(LLVMBuilderRef builder, const struct assembly *assembly,
                                    const char *text)
{
    g_autoptr(GString) constraints = g_string_new(NULL);
    WC_EACH_ITEM(const char *, constraint, assembly->constraints)
        g_string_append_printf(constraints, "%s,", constraint);
    g_string_append(constraints, "~{memory}");
    LLVMTypeRef *types = (LLVMTypeRef *)assembly->result_types->pdata;
    unsigned count = assembly->result_types->len;
    LLVMTypeRef result = count > 1 ? LLVMStructTypeInContext(wc_context(), types, count, false)
                         : count   ? types[0]
                                   : wc_void_type();
    return wc_build_assembly(builder, text, constraints->str, result,
                             (LLVMValueRef *)assembly->inputs->pdata, assembly->inputs->len);
}

static unsigned remember(LLVMValueRef call)
{
    if (!call_locations)
        call_locations = g_array_new(false, false, sizeof(struct wc_location));
    struct wc_location location = wc_location_of(call);
    return g_array_append_val(call_locations, location)->len;
}

static void lower(LLVMValueRef call, warpc_target_kind target)
{
    unsigned count = operand_count(call), number = remember(call);
    g_autofree struct operand *operands = g_new(struct operand, count);
    g_autofree unsigned *numbers = g_new0(unsigned, count);
    g_autoptr(GPtrArray) constraints = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) types = g_ptr_array_new(), inputs = g_ptr_array_new();
    struct assembly assembly = {operands, numbers, constraints, types, inputs};
    for (unsigned i = 0; i < count; i++)
        read_operand(call, i, target, &operands[i]);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    list_outputs(&assembly, count);
    load_inputs(builder, &assembly, count);

    g_autofree char *label =
        g_strdup_printf(" %s " LABEL "%u", target == WARPC_TARGET_AMD ? ";" : "//", number);
    g_autoptr(GString) text = g_string_new(NULL);
    translate(text, wc_constant_text(LLVMGetOperand(call, 0)), numbers, count, label);
    LLVMValueRef statement = build_statement(builder, &assembly, text->str);
    wc_add_attribute(statement, WC_FUNCTION_INDEX, "convergent", 0);
    wc_set_metadata(statement, "srcloc", WC_VALUES(wc_int(64, number)));

    for (unsigned i = 0; i < count; i++)
        if (operands[i].is_written)
            wc_build_store(builder,
                           types->len > 1
                               ? LLVMBuildExtractValue(builder, statement, numbers[i], "")
                               : statement,
                           operands[i].address, 1);
    LLVMInstructionEraseFromParent(call);
}

void wc_lower_assembly(LLVMModuleRef module, warpc_target_kind target)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_op_name(WC_OP_ASSEMBLY));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        lower(call, target);
}

/* libdevice has assembly too, but none that is new. */
static bool is_users_assembly(LLVMValueRef instruction)
{
    LLVMValueRef assembly =
        LLVMIsACallInst(instruction) ? LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) : NULL;
    size_t length = 0;
    const char *text = assembly ? LLVMGetInlineAsmAsmString(assembly, &length) : "";
    return g_strstr_len(text, (gssize)length, LABEL);
}

bool wc_has_assembly(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module)
        WC_EACH_INSTRUCTION(instruction, function)
            if (is_users_assembly(instruction))
                return true;
    return false;
}

bool wc_blame_assembly(const char *evidence, const char *message)
{
    /* LLVM gives the number in `srcloc` as a line. */
    g_autoptr(GRegex) label = g_regex_new("(?:" LABEL "| at line )(\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(label, evidence, 0, &match))
        return false;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    unsigned long number = strtoul(digits, NULL, 10);
    if (!call_locations || !number || number > call_locations->len)
        return false;
    g_autoptr(GRegex) noise = g_regex_new("^<inline asm>:\\d+:\\d+: |( at line \\d+)?(\\n.*)?$",
                                          G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *complaint = g_regex_replace_literal(noise, message, -1, 0, "", 0, NULL);
    wc_error_at(g_array_index(call_locations, struct wc_location, number - 1), "in 'warpc_asm': %s",
                complaint);
    return true;
}
