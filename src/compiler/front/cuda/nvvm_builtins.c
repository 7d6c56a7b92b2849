/* In: the device side of a CUDA file, with calls that clang's __nvvm_* builtins made. Out: each
 * that has a rule here is the same instruction as inline PTX, which every device can run. */
#include "compiler/front/cuda/steps.h"

#include <string.h>

/* An intrinsic's name after "llvm.nvvm.", and its instruction. $0 is the result, if there is one,
 * and the operands follow in the intrinsic's order. */
/* clang-format off */
static const struct {
    const char *name, *instruction;
} rules[] = {
    {"read\\.ptx\\.sreg\\.warpsize",                  "mov.u32 $0, WARP_SZ;"},
    {"read\\.ptx\\.sreg\\.(clock64|globaltimer)",     "mov.u64 $0, %\\1;"},
    {"read\\.ptx\\.sreg\\.lanemask\\.(..)",           "mov.u32 $0, %lanemask_\\1;"},
    {"read\\.ptx\\.sreg\\.([a-z]+(?:\\.[xyz])?)",     "mov.u32 $0, %\\1;"},
    {"barrier\\.cta\\.sync\\.aligned\\.all",          "bar.sync $0;"},
    {"bar\\.warp\\.sync",                             "bar.warp.sync $0;"},
    {"membar\\.(cta|gl|sys)",                         "membar.\\1;"},
    {"activemask",                                    "activemask.b32 $0;"},
    {"shfl\\.sync\\.(\\w+)\\.[if]32",                 "shfl.sync.\\1.b32 $0, $2, $3, $4, $1;"},
    {"vote\\.ballot\\.sync",
     "{ .reg .pred p; setp.ne.u32 p, $2, 0; vote.sync.ballot.b32 $0, p, $1; }"},
    {"vote\\.(all|any|uni)\\.sync",
     "{ .reg .pred p; setp.ne.u32 p, $2, 0; vote.sync.\\1.pred p, p, $1; selp.u32 $0, 1, 0, p; }"},
    {"match\\.any\\.sync\\.i(32|64)",                 "match.any.sync.b\\1 $0, $2, $1;"},
    {"prmt",                                          "prmt.b32 $0, $1, $2, $3;"},
    {"mulhi\\.i",                                     "mul.hi.s32 $0, $1, $2;"},
    {"mulhi\\.ui",                                    "mul.hi.u32 $0, $1, $2;"},
    {"(add|mul|div)(\\.r[nzmp](?:\\.ftz)?)\\.f",      "\\1\\2.f32 $0, $1, $2;"},
    {"(add|mul|div)(\\.r[nzmp])\\.d",                 "\\1\\2.f64 $0, $1, $2;"},
    {"fma(\\.r[nzmp](?:\\.ftz)?)\\.f",                "fma\\1.f32 $0, $1, $2, $3;"},
    {"fma(\\.r[nzmp])\\.d",                           "fma\\1.f64 $0, $1, $2, $3;"},
    {"(rcp|sqrt|rsqrt|ex2|lg2|sin|cos)(\\.(?:r[nzmp]|approx)(?:\\.ftz)?)\\.f(?:32)?",
     "\\1\\2.f32 $0, $1;"},
    {"(rcp|sqrt|rsqrt)(\\.(?:r[nzmp]|approx)(?:\\.ftz)?)\\.d", "\\1\\2.f64 $0, $1;"},
};
/* clang-format on */

/* NULL if there is no rule. */
static char *instruction_for(const char *intrinsic)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autofree char *pattern = g_strdup_printf("^llvm\\.nvvm\\.%s$", rules[i].name);
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(regex, intrinsic, 0, &match))
            return g_match_info_expand_references(match, rules[i].instruction, NULL);
    }
    return NULL;
}

/* A predicate travels as a word. */
static LLVMTypeRef register_type(LLVMTypeRef type)
{
    return wc_int_bits(type) == 1 ? wc_int_type(32) : type;
}

static char constraint_for(LLVMTypeRef type)
{
    return wc_is_kind(type, LLVMFloatTypeKind)    ? 'f'
           : wc_is_kind(type, LLVMDoubleTypeKind) ? 'd'
           : wc_int_bits(type) == 64              ? 'l'
                                                  : 'r';
}

static void replace_call(LLVMValueRef call, const char *instruction)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMTypeRef type = LLVMTypeOf(call);
    g_autoptr(GString) constraints = g_string_new(NULL);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    if (!wc_is_kind(type, LLVMVoidTypeKind))
        g_string_append_printf(constraints, "=%c,", constraint_for(type));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        g_string_append_printf(constraints, "%c,",
                               LLVMIsAConstantInt(operand) ? 'n'
                                                           : constraint_for(LLVMTypeOf(operand)));
        g_ptr_array_add(operands, LLVMBuildZExtOrBitCast(builder, operand,
                                                         register_type(LLVMTypeOf(operand)), ""));
    }
    g_string_append(constraints, "~{memory}");
    LLVMValueRef result =
        wc_build_assembly(builder, instruction, constraints->str, register_type(type),
                          (LLVMValueRef *)operands->pdata, operands->len);
    wc_replace(call, wc_int_bits(type) == 1 ? LLVMBuildTrunc(builder, result, type, "") : result);
}

void wc_lower_nvvm_builtins(LLVMModuleRef module)
{
    WC_EACH_FUNCTION(function, module) {
        if (!g_str_has_prefix(wc_name(function), "llvm.nvvm."))
            continue;
        g_autofree char *instruction = instruction_for(wc_name(function));
        g_autoptr(GPtrArray) calls = wc_calls_of(module, wc_name(function));
        WC_EACH_ITEM(LLVMValueRef, call, calls)
            if (instruction)
                replace_call(call, instruction);
    }
}
