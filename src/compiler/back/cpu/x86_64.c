/* machine.h for x86-64. */
#include "compiler/back/cpu/machine.h"

#include "compiler/back/cpu/cpu.h"
#include "compiler/ir/vectors.h"

/* The intrinsics for a whole register. */
static const char *const rsqrt_estimates[WC_CPU_VARIANT_COUNT] = {
    "llvm.x86.sse.rsqrt.ps", "llvm.x86.avx.rsqrt.ps.256", "llvm.x86.avx512.rsqrt14.ps.512"};

LLVMTargetMachineRef wc_cpu_machine(enum wc_cpu_variant variant, LLVMCodeGenOptLevel level)
{
    return wc_target_machine(WC_HOST_TRIPLE, wc_cpu_traits(variant)->name,
                             wc_cpu_traits(variant)->features, level);
}

wc_status wc_choose_cpu_machine(struct wc_compilation *compilation)
{
    enum { ASYNCHRONOUS = 2 };
    LLVMModuleRef module = compilation->module;
    const enum wc_cpu_variant variant = wc_variant_of(compilation);
    const bool is_debug = wc_is_debug_build(compilation->options);
    compilation->machine =
        wc_cpu_machine(variant, is_debug                               ? LLVMCodeGenLevelNone
                                : wc_has_variant(compilation, variant) ? LLVMCodeGenLevelDefault
                                                                       : LLVMCodeGenLevelLess);
    wc_set_target(module, compilation->machine);
    g_autofree char *bits = g_strdup_printf("%u", wc_cpu_traits(variant)->register_bits);
    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        wc_set_text_attribute(function, "prefer-vector-width", bits);
        /* A large frame must not step over a fiber's guard page. */
        wc_set_text_attribute(function, "probe-stack", "inline-asm");
        wc_add_attribute(function, WC_FUNCTION_INDEX, "uwtable", ASYNCHRONOUS);
        /* Without one, gdb's `step` stops before a function has stored its arguments. */
        if (is_debug)
            wc_set_text_attribute(function, "frame-pointer", "all");
    }
    return WC_OK;
}

static void answer(LLVMModuleRef module, const char *question, bool value)
{
    g_autoptr(GPtrArray) calls = wc_calls_of(module, question);
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        wc_replace(call, wc_int(1, value));
}

wc_status wc_answer_machine_questions(struct wc_compilation *compilation)
{
    const struct wc_cpu_traits *traits = wc_cpu_traits(wc_variant_of(compilation));
    answer(compilation->module, "warpc.cpu.has.fma", traits->has_fma);
    answer(compilation->module, "warpc.cpu.has.fine.estimates", traits->has_fine_estimates);
    return WC_OK;
}

static LLVMValueRef build_estimate(LLVMBuilderRef builder, enum wc_cpu_variant variant,
                                   LLVMValueRef x)
{
    unsigned lanes = wc_lane_count(x), native = wc_cpu_traits(variant)->register_bits / 32;
    if (lanes > native) {
        LLVMValueRef low =
            build_estimate(builder, variant, wc_build_slice(builder, x, 0, lanes / 2));
        LLVMValueRef high =
            build_estimate(builder, variant, wc_build_slice(builder, x, lanes / 2, lanes / 2));
        return wc_build_join(builder, low, high);
    }
    x = wc_build_slice(builder, x, 0, native);
    LLVMValueRef arguments[] = {x, LLVMConstNull(LLVMTypeOf(x)), wc_int(16, ~0U)};
    LLVMValueRef estimate = wc_build_intrinsic(builder, rsqrt_estimates[variant], NULL, 0,
                                               arguments, variant == WC_CPU_X86_64_V4 ? 3 : 1);
    return wc_build_slice(builder, estimate, 0, lanes);
}

static void lower_call(LLVMValueRef call, enum wc_cpu_variant variant)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    bool is_vector = wc_is_kind(LLVMTypeOf(x), LLVMVectorTypeKind);
    LLVMValueRef estimate =
        build_estimate(builder, variant, is_vector ? x : wc_build_splat(builder, x, 1));
    wc_replace(call, is_vector ? estimate
                               : LLVMBuildExtractElement(builder, estimate, wc_int(32, 0), ""));
}

wc_status wc_lower_estimates(struct wc_compilation *compilation)
{
    WC_EACH_FUNCTION(function, compilation->module)
        if (g_str_has_prefix(wc_name(function), WC_CPU_RSQRT_ESTIMATE))
            WC_EACH_USE(use, function)
                lower_call(LLVMGetUser(use), wc_variant_of(compilation));
    return WC_OK;
}

LLVMValueRef wc_build_warp_permutation(LLVMBuilderRef builder, const struct wc_cpu_traits *traits,
                                       LLVMValueRef words, LLVMValueRef sources)
{
    enum { HALF = WC_CPU_WARP_LANES / 2 };
    LLVMTypeRef type = LLVMTypeOf(words);
    if (traits->register_bits == 32 * HALF) {
        LLVMValueRef low = wc_build_slice(builder, words, 0, HALF),
                     high = wc_build_slice(builder, words, HALF, HALF), halves[2];
        for (unsigned i = 0; i < 2; i++)
            halves[i] = wc_build_intrinsic(
                builder, "llvm.x86.avx512.vpermi2var.d.512", NULL, 0,
                WC_VALUES(low, wc_build_slice(builder, sources, i * HALF, HALF), high));
        return wc_build_join(builder, halves[0], halves[1]);
    }
    LLVMValueRef array = wc_build_alloca(builder, type, 32);
    wc_build_store(builder, words, array, 32);
    LLVMValueRef addresses = LLVMBuildGEP2(builder, wc_int_type(32), array, &sources, 1, "");
    return wc_build_intrinsic(
        builder, "llvm.masked.gather", WC_TYPES(type, LLVMTypeOf(addresses)),
        WC_VALUES(addresses, wc_series(1, WC_CPU_WARP_LANES, 1, 0), LLVMGetPoison(type)));
}
