/* A part of format.h: what only kernels may call. */

WARPC_ON_DEVICE_ WARPC_SMALL_ __hfma(WARPC_SMALL_ a, WARPC_SMALL_ b, WARPC_SMALL_ c)
{
#if WARPC_FRACTION_BITS_ == 10
    return __builtin_bit_cast(__half, __builtin_elementwise_fma(__builtin_bit_cast(_Float16, a),
                                                                __builtin_bit_cast(_Float16, b),
                                                                __builtin_bit_cast(_Float16, c)));
#else
    /* LLVM computes a bfloat's in float, and so rounds twice. That matters only if the float lies
     * half way between two results. */
    const float sum = __builtin_fmaf(a.__value(), b.__value(), c.__value());
    if (__builtin_expect((__float_as_uint(sum) & 0xffff) != 0x8000, true))
        return __float2bfloat16(sum);
    return __double2bfloat16(__warpc::odd_sum((double)a.__value() * b.__value(), c.__value()));
#endif
}

WARPC_ON_DEVICE_ WARPC_SMALL_ __hfma_sat(WARPC_SMALL_ a, WARPC_SMALL_ b, WARPC_SMALL_ c)
{
    return __warpc::saturate(__hfma(a, b, c));
}

WARPC_ON_DEVICE_ WARPC_SMALL_ __hfma_relu(WARPC_SMALL_ a, WARPC_SMALL_ b, WARPC_SMALL_ c)
{
    return __hmax_nan(__hfma(a, b, c), WARPC_SMALL_RAW_{0});
}

#define WARPC_FMA_(suffix)                                                                    \
    WARPC_ON_DEVICE_ WARPC_PAIR_ __hfma2##suffix(WARPC_PAIR_ a, WARPC_PAIR_ b, WARPC_PAIR_ c) \
    {                                                                                         \
        return WARPC_PAIR_(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y));     \
    }
WARPC_FMA_()
WARPC_FMA_(_sat)
WARPC_FMA_(_relu)
#undef WARPC_FMA_

/* a * b + c, where each pair is a complex number. */
WARPC_ON_DEVICE_ WARPC_PAIR_ __hcmadd(WARPC_PAIR_ a, WARPC_PAIR_ b, WARPC_PAIR_ c)
{
    return WARPC_PAIR_(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
                       __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define WARPC_THROUGH_FLOAT_(name, function)                      \
    WARPC_ON_DEVICE_ WARPC_SMALL_ h##name(WARPC_SMALL_ x)         \
    {                                                             \
        return WARPC_SMALL_::__from_float(function(x.__value())); \
    }                                                             \
    WARPC_ON_DEVICE_ WARPC_PAIR_ h2##name(WARPC_PAIR_ v)          \
    {                                                             \
        return WARPC_PAIR_(h##name(v.x), h##name(v.y));           \
    }
WARPC_THROUGH_FLOAT_(ceil, ceilf)
WARPC_THROUGH_FLOAT_(floor, floorf)
WARPC_THROUGH_FLOAT_(rint, rintf)
WARPC_THROUGH_FLOAT_(trunc, truncf)
WARPC_THROUGH_FLOAT_(rcp, __frcp_rn)
WARPC_THROUGH_FLOAT_(sqrt, sqrtf)
WARPC_THROUGH_FLOAT_(rsqrt, rsqrtf)
WARPC_THROUGH_FLOAT_(exp, expf)
WARPC_THROUGH_FLOAT_(exp2, exp2f)
WARPC_THROUGH_FLOAT_(exp10, exp10f)
WARPC_THROUGH_FLOAT_(log, logf)
WARPC_THROUGH_FLOAT_(log2, log2f)
WARPC_THROUGH_FLOAT_(log10, log10f)
WARPC_THROUGH_FLOAT_(sin, sinf)
WARPC_THROUGH_FLOAT_(cos, cosf)
WARPC_THROUGH_FLOAT_(tanh, tanhf)
WARPC_THROUGH_FLOAT_(tanh_approx, tanhf)
#undef WARPC_THROUGH_FLOAT_

WARPC_SHUFFLES_(WARPC_SMALL_)
WARPC_SHUFFLES_(WARPC_PAIR_)

#define WARPC_ATOMIC_ADD_(Value, Word, add)                                                        \
    WARPC_ON_DEVICE_ Value atomicAdd(Value *address, Value operand)                                \
    {                                                                                              \
        for (Word seen = __atomic_load_n((Word *)address, __ATOMIC_RELAXED);;) {                   \
            const Word expected = seen;                                                            \
            const Value old = __builtin_bit_cast(Value, expected);                                 \
            seen =                                                                                 \
                atomicCAS((Word *)address, expected, __builtin_bit_cast(Word, add(old, operand))); \
            if (seen == expected)                                                                  \
                return old;                                                                        \
        }                                                                                          \
    }
WARPC_ATOMIC_ADD_(WARPC_SMALL_, unsigned short, __hadd)
WARPC_ATOMIC_ADD_(WARPC_PAIR_, unsigned, __hadd2)
#undef WARPC_ATOMIC_ADD_
