/* machine.h for x86-64. */
#include "runtime/cpu/machine.h"

#include <cpuid.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/platform/x86.h>
#include <ucontext.h>
#include <xmmintrin.h>

enum { DEFAULT_MXCSR = 0x1f80, MXCSR_FLAGS = 0x3f, DEFAULT_X87_CONTROL = 0x37f };

/* glibc has asked already, and a virtual machine makes each cpuid cost tens of microseconds. */
enum wc_cpu_variant wc_cpu_best_variant(void)
{
    bool v3 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(BMI1) &&
              CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(F16C) && CPU_FEATURE_ACTIVE(LZCNT) &&
              CPU_FEATURE_ACTIVE(MOVBE);
    bool v4 = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
              CPU_FEATURE_ACTIVE(AVX512CD) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
              CPU_FEATURE_ACTIVE(AVX512VL);
    if (!v3)
        return WC_CPU_X86_64;
    return v4 ? WC_CPU_X86_64_V4 : WC_CPU_X86_64_V3;
}

void wc_cpu_model_name(char *name, size_t size_bytes)
{
    const unsigned first_brand_leaf = 0x80000002;
    unsigned words[13] = {0};
    for (size_t leaf = 0; leaf < 3; leaf++) {
        unsigned *out = &words[4 * leaf];
        __cpuid(first_brand_leaf + leaf, out[0], out[1], out[2], out[3]);
    }
    const char *brand = (const char *)words + strspn((const char *)words, " ");
    int length = (int)strlen(brand);
    while (length && brand[length - 1] == ' ')
        length--;
    snprintf(name, size_bytes, "%.*s", length, brand);
}

void wc_cpu_relax(void)
{
    _mm_pause();
}

uint64_t wc_cpu_reset_float_modes(void)
{
    uint16_t x87, standard = DEFAULT_X87_CONTROL;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    if (x87 != standard)
        __asm__ volatile("fldcw %0" : : "m"(standard));
    uint32_t mxcsr = _mm_getcsr();
    if ((mxcsr & ~(uint32_t)MXCSR_FLAGS) != DEFAULT_MXCSR)
        _mm_setcsr(DEFAULT_MXCSR);
    return (uint64_t)x87 << 32 | mxcsr;
}

void wc_cpu_restore_float_modes(uint64_t saved)
{
    uint16_t x87 = (uint16_t)(saved >> 32);
    if (x87 != DEFAULT_X87_CONTROL)
        __asm__ volatile("fnclex; fldcw %0" : : "m"(x87));
    if (_mm_getcsr() != (uint32_t)saved)
        _mm_setcsr((uint32_t)saved);
}

const void *wc_cpu_interrupted_instruction(const void *signal_context)
{
    return (const void *)((const ucontext_t *)signal_context)->uc_mcontext.gregs[REG_RIP];
}

uintptr_t wc_cpu_interrupted_stack(const void *signal_context)
{
    return (uintptr_t)((const ucontext_t *)signal_context)->uc_mcontext.gregs[REG_RSP];
}

void wc_cpu_resume(void);

void wc_cpu_resume_after_signal(void *signal_context, wc_cpu_suspended next)
{
    greg_t *registers = ((ucontext_t *)signal_context)->uc_mcontext.gregs;
    registers[REG_RSP] = (greg_t)next;
    registers[REG_RIP] = (greg_t)wc_cpu_resume;
}
