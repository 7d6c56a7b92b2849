#include "compiler/cpu/machine.h"

#include "compiler/ir/vectors.h"

static const struct {
    struct wc_cpu_traits traits;
    const char *features;
    const char *rsqrt, *reciprocal; /* intrinsics for a whole register */
} variants[WC_CPU_VARIANT_COUNT] = {
    [WC_CPU_X86_64] = {{"x86-64", 128, 16, false, false},
                       "",
                       "llvm.x86.sse.rsqrt.ps",
                       "llvm.x86.sse.rcp.ps"},
    [WC_CPU_X86_64_V3] = {{"x86-64-v3", 256, 16, true, false},
                          "+fast-gather",
                          "llvm.x86.avx.rsqrt.ps.256",
                          "llvm.x86.avx.rcp.ps.256"},
    [WC_CPU_X86_64_V4] = {{"x86-64-v4", 512, 32, true, true},
                          "-prefer-256-bit",
                          "llvm.x86.avx512.rsqrt14.ps.512",
                          "llvm.x86.avx512.rcp14.ps.512"},
};

const struct wc_cpu_traits *wc_cpu_traits(enum wc_cpu_variant variant)
{
    return &variants[variant].traits;
}

LLVMTargetMachineRef wc_cpu_machine(enum wc_cpu_variant variant, LLVMCodeGenOptLevel level)
{
    return wc_target_machine("x86_64-pc-linux-gnu", variants[variant].traits.name,
                             variants[variant].features, level);
}

void wc_use_cpu_machine(LLVMModuleRef module, enum wc_cpu_variant variant,
                        LLVMTargetMachineRef machine)
{
    enum { ASYNCHRONOUS = 2 };
    wc_set_target(module, machine);
    g_autofree char *bits = g_strdup_printf("%u", variants[variant].traits.register_bits);
    WC_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        wc_set_text_attribute(function, "prefer-vector-width", bits);
        /* A large frame must not step over a fiber's guard page. */
        wc_set_text_attribute(function, "probe-stack", "inline-asm");
        wc_add_attribute(function, WC_FUNCTION_INDEX, "uwtable", ASYNCHRONOUS);
    }
}

static LLVMValueRef build_estimate(LLVMBuilderRef builder, enum wc_cpu_variant variant,
                                   const char *intrinsic, LLVMValueRef x)
{
    unsigned lanes = wc_lane_count(x), native = variants[variant].traits.register_bits / 32;
    if (lanes > native)
        return wc_build_join(
            builder,
            build_estimate(builder, variant, intrinsic, wc_build_slice(builder, x, 0, lanes / 2)),
            build_estimate(builder, variant, intrinsic,
                           wc_build_slice(builder, x, lanes / 2, lanes / 2)));
    x = wc_build_slice(builder, x, 0, native);
    LLVMValueRef arguments[] = {x, LLVMConstNull(LLVMTypeOf(x)), wc_int(16, ~0U)};
    LLVMValueRef estimate = wc_build_intrinsic(builder, intrinsic, NULL, 0, arguments,
                                               variants[variant].traits.has_masks ? 3 : 1);
    return wc_build_slice(builder, estimate, 0, lanes);
}

static void lower_call(LLVMValueRef call, enum wc_cpu_variant variant, const char *intrinsic)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    if (wc_is_kind(LLVMTypeOf(x), LLVMVectorTypeKind)) {
        wc_replace(call, build_estimate(builder, variant, intrinsic, x));
        return;
    }
    LLVMValueRef estimate =
        build_estimate(builder, variant, intrinsic, wc_build_splat(builder, x, 1));
    wc_replace(call, LLVMBuildExtractElement(builder, estimate, wc_int(32, 0), ""));
}

void wc_lower_estimates(LLVMModuleRef module, enum wc_cpu_variant variant)
{
    WC_EACH_FUNCTION(function, module) {
        bool is_rsqrt = g_str_has_prefix(wc_name(function), WC_CPU_RSQRT_ESTIMATE);
        if (is_rsqrt || g_str_has_prefix(wc_name(function), WC_CPU_RECIPROCAL_ESTIMATE))
            WC_EACH_USE(use, function)
                lower_call(LLVMGetUser(use), variant,
                           is_rsqrt ? variants[variant].rsqrt : variants[variant].reciprocal);
    }
}
