/* abi/host.h for x86-64. */
#define WC_HOST_TRIPLE "x86_64-unknown-linux-gnu"
#define WC_HOST_MULTIARCH "x86_64-linux-gnu"
#define WC_HOST_DATA_LAYOUT \
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
#define WC_HOST_LLVM_TARGET X86
#define WC_HOST_INTRINSIC_PREFIX "_mm"

/* A counter that is quicker to read than the clock, and Linux's name for it as a clock source. */
#define WC_HOST_TICKS() __builtin_ia32_rdtsc()
#define WC_HOST_TICKS_SOURCE "tsc"

enum { WC_CACHE_LINE_BYTES = 64, WC_PAGE_BYTES = 4096, WC_HUGE_PAGE_BYTES = 2 << 20 };

/* The registers that take a call's first arguments, variadic or not. The rest go on the stack. */
enum { WC_HOST_INTEGER_ARGUMENTS = 6, WC_HOST_FLOAT_ARGUMENTS = 8, WC_HOST_VA_LIST_BYTES = 24 };

/* Oldest first. Every processor has the baseline, and most have the typical one. */
enum wc_cpu_variant { WC_CPU_X86_64, WC_CPU_X86_64_V3, WC_CPU_X86_64_V4, WC_CPU_VARIANT_COUNT };
#define WC_CPU_BASELINE WC_CPU_X86_64
#define WC_CPU_TYPICAL WC_CPU_X86_64_V3

static inline const struct wc_cpu_traits *wc_cpu_traits(enum wc_cpu_variant variant)
{
    static const struct wc_cpu_traits variants[WC_CPU_VARIANT_COUNT] = {
        {"x86-64", "", 128, 16, .least_masked_bytes = UINT32_MAX},
        {"x86-64-v3", "+fast-gather", 256, 16, .least_masked_bytes = 4, .has_fma = true,
         .gathers = true},
        /* Scatter instructions are no faster than stores on any x86, and far slower on AMD's. */
        {"x86-64-v4", "-prefer-256-bit,+prefer-no-scatter", 512, 32, .least_masked_bytes = 1,
         .has_fma = true, .gathers = true, .converts_longs = true, .has_fine_estimates = true},
    };
    return &variants[variant];
}
