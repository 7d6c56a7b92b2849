/* A part of format.h: the two classes. */

#define WARPC_MEMBER_ __host__ __device__ WARPC_INLINE_

struct __align__(2) WARPC_SMALL_ {
    typedef WARPC_SMALL_RAW_ __raw;
    unsigned short __bits;

    WARPC_ANYWHERE_ WARPC_SMALL_ __from_double(double x, __warpc::rounding direction)
    {
        return __raw{__warpc::small_bits(direction, WARPC_FRACTION_BITS_, x)};
    }

    WARPC_ANYWHERE_ WARPC_SMALL_ __from_float(float x,
                                              __warpc::rounding direction = __warpc::round_rn)
    {
#ifdef __CUDA_ARCH__
        if (direction == __warpc::round_rn && __warpc::has_instructions(WARPC_FRACTION_BITS_))
            return __builtin_bit_cast(__raw, (WARPC_NATIVE_)x);
#endif
        if (direction == __warpc::round_rn && WARPC_FRACTION_BITS_ == 7)
            return __raw{__warpc::upper_half(x)};
        return __from_double(x, direction);
    }

    template <class Integer>
    WARPC_ANYWHERE_ WARPC_SMALL_ __from_integer(Integer x, __warpc::rounding direction)
    {
        /* A float holds every integer that does not overflow a half. */
        if (sizeof x <= 2 || WARPC_FRACTION_BITS_ == 10)
            return __from_float((float)x, direction);
        return __from_double(__warpc::odd_double(x), direction);
    }

    WARPC_MEMBER_ float __value() const
    {
#ifdef __CUDA_ARCH__
        return (float)__builtin_bit_cast(WARPC_NATIVE_, __bits);
#else
        return __warpc::small_value(WARPC_FRACTION_BITS_, __bits);
#endif
    }

    WARPC_SMALL_() = default;

    WARPC_MEMBER_ constexpr WARPC_SMALL_(const __raw &raw) : __bits(raw.x)
    {
    }

    /* From the other format. */
    template <class Other, class = typename Other::__raw>
    WARPC_MEMBER_ explicit WARPC_SMALL_(Other x) : WARPC_SMALL_(__from_float(x.__value()))
    {
    }

    WARPC_MEMBER_ WARPC_SMALL_ &operator=(const __raw &raw)
    {
        __bits = raw.x;
        return *this;
    }

    WARPC_MEMBER_ volatile WARPC_SMALL_ &operator=(const __raw &raw) volatile
    {
        __bits = raw.x;
        return *this;
    }

    WARPC_MEMBER_ volatile WARPC_SMALL_ &operator=(const volatile __raw &raw) volatile
    {
        __bits = raw.x;
        return *this;
    }

    WARPC_MEMBER_ operator __raw() const
    {
        return __raw{__bits};
    }

    WARPC_MEMBER_ operator __raw() const volatile
    {
        return __raw{__bits};
    }

#ifdef WARPC_WITH_CONVERSIONS_

#define WARPC_FROM_NUMBER_(Number, convert)                                            \
    WARPC_MEMBER_ WARPC_SMALL_(Number x) : WARPC_SMALL_(convert(x, __warpc::round_rn)) \
    {                                                                                  \
    }                                                                                  \
    WARPC_MEMBER_ WARPC_SMALL_ &operator=(Number x)                                    \
    {                                                                                  \
        return *this = convert(x, __warpc::round_rn);                                  \
    }
#define WARPC_TO_INTEGER_(Integer)                                         \
    WARPC_MEMBER_ operator Integer() const                                 \
    {                                                                      \
        return __warpc::to_integer<Integer>(__warpc::round_rz, __value()); \
    }
#define WARPC_BOTH_WAYS_(Integer) \
    WARPC_FROM_NUMBER_(Integer, __from_integer) WARPC_TO_INTEGER_(Integer)

    WARPC_FROM_NUMBER_(float, __from_float)
    WARPC_FROM_NUMBER_(double, __from_double)
    WARPC_TO_INTEGER_(char)
    WARPC_TO_INTEGER_(signed char)
    WARPC_TO_INTEGER_(unsigned char)
    WARPC_BOTH_WAYS_(short)
    WARPC_BOTH_WAYS_(unsigned short)
    WARPC_BOTH_WAYS_(int)
    WARPC_BOTH_WAYS_(unsigned)
    WARPC_BOTH_WAYS_(long)
    WARPC_BOTH_WAYS_(unsigned long)
    WARPC_BOTH_WAYS_(long long)
    WARPC_BOTH_WAYS_(unsigned long long)
#undef WARPC_BOTH_WAYS_
#undef WARPC_TO_INTEGER_
#undef WARPC_FROM_NUMBER_

    WARPC_MEMBER_ operator float() const
    {
        return __value();
    }

    WARPC_MEMBER_ constexpr operator bool() const
    {
        return __bits & 0x7fff;
    }

#endif
};

struct __align__(4) WARPC_PAIR_ {
    WARPC_SMALL_ x, y;

    WARPC_PAIR_() = default;

    WARPC_MEMBER_ constexpr WARPC_PAIR_(const WARPC_SMALL_ &low, const WARPC_SMALL_ &high)
        : x(low), y(high)
    {
    }

    WARPC_MEMBER_ constexpr WARPC_PAIR_(const WARPC_PAIR_RAW_ &raw)
        : x(WARPC_SMALL_RAW_{raw.x}), y(WARPC_SMALL_RAW_{raw.y})
    {
    }

    WARPC_MEMBER_ operator WARPC_PAIR_RAW_() const
    {
        return WARPC_PAIR_RAW_{x.__bits, y.__bits};
    }
};

#undef WARPC_MEMBER_
