/* Every maths function that a kernel may call, as X(C name, result, (parameters)).
 *
 * Each maths-*.bc defines each NAME as `warpc.maths.NAME`, with the signature that the host's ABI
 * gives it. The compiler reads only the first column. */
#ifndef WC_DEVICELIB_MATHS_FUNCTIONS_H
#define WC_DEVICELIB_MATHS_FUNCTIONS_H

/* clang-format off */

/* The functions of <math.h> that come in each precision: T is the type and f its suffix. */
#define WC_MATHS_REAL(X, T, f)                  \
    X(acos##f,         T,         (T))          \
    X(acosh##f,        T,         (T))          \
    X(asin##f,         T,         (T))          \
    X(asinh##f,        T,         (T))          \
    X(atan##f,         T,         (T))          \
    X(atan2##f,        T,         (T, T))       \
    X(atanh##f,        T,         (T))          \
    X(cbrt##f,         T,         (T))          \
    X(ceil##f,         T,         (T))          \
    X(copysign##f,     T,         (T, T))       \
    X(cos##f,          T,         (T))          \
    X(cosh##f,         T,         (T))          \
    X(cospi##f,        T,         (T))          \
    X(erf##f,          T,         (T))          \
    X(erfc##f,         T,         (T))          \
    X(exp##f,          T,         (T))          \
    X(exp10##f,        T,         (T))          \
    X(exp2##f,         T,         (T))          \
    X(expm1##f,        T,         (T))          \
    X(fabs##f,         T,         (T))          \
    X(fdim##f,         T,         (T, T))       \
    X(floor##f,        T,         (T))          \
    X(fma##f,          T,         (T, T, T))    \
    X(fmax##f,         T,         (T, T))       \
    X(fmaximum##f,     T,         (T, T))       \
    X(fmaximum_num##f, T,         (T, T))       \
    X(fmin##f,         T,         (T, T))       \
    X(fminimum##f,     T,         (T, T))       \
    X(fminimum_num##f, T,         (T, T))       \
    X(fmod##f,         T,         (T, T))       \
    X(frexp##f,        T,         (T, int *))   \
    X(hypot##f,        T,         (T, T))       \
    X(ilogb##f,        int,       (T))          \
    X(ldexp##f,        T,         (T, int))     \
    X(lgamma##f,       T,         (T))          \
    X(lgamma##f##_r,   T,         (T, int *))   \
    X(llrint##f,       long long, (T))          \
    X(llround##f,      long long, (T))          \
    X(log##f,          T,         (T))          \
    X(log10##f,        T,         (T))          \
    X(log1p##f,        T,         (T))          \
    X(log2##f,         T,         (T))          \
    X(logb##f,         T,         (T))          \
    X(lrint##f,        long,      (T))          \
    X(lround##f,       long,      (T))          \
    X(modf##f,         T,         (T, T *))     \
    X(nan##f,          T,         (const char *)) \
    X(nearbyint##f,    T,         (T))          \
    X(nextafter##f,    T,         (T, T))       \
    X(nextdown##f,     T,         (T))          \
    X(nextup##f,       T,         (T))          \
    X(pow##f,          T,         (T, T))       \
    X(remainder##f,    T,         (T, T))       \
    X(remquo##f,       T,         (T, T, int *)) \
    X(rint##f,         T,         (T))          \
    X(round##f,        T,         (T))          \
    X(roundeven##f,    T,         (T))          \
    X(scalbln##f,      T,         (T, long))    \
    X(scalbn##f,       T,         (T, int))     \
    X(sin##f,          T,         (T))          \
    X(sincos##f,       void,      (T, T *, T *)) \
    X(sinh##f,         T,         (T))          \
    X(sinpi##f,        T,         (T))          \
    X(sqrt##f,         T,         (T))          \
    X(tan##f,          T,         (T))          \
    X(tanh##f,         T,         (T))          \
    X(tgamma##f,       T,         (T))          \
    X(trunc##f,        T,         (T))          \
    X(warpc_rsqrt##f,  T,         (T))

/* What glibc's classification macros may expand to, and the functions that BSD had for them. */
#define WC_MATHS_CLASSIFY(X, T, f)  \
    X(__finite##f,      int, (T))   \
    X(__fpclassify##f,  int, (T))   \
    X(__iseqsig##f,     int, (T, T)) \
    X(__isinf##f,       int, (T))   \
    X(__isnan##f,       int, (T))   \
    X(__issignaling##f, int, (T))   \
    X(__signbit##f,     int, (T))   \
    X(finite##f,        int, (T))   \
    X(isinf##f,         int, (T))   \
    X(isnan##f,         int, (T))

#define WC_MATHS_COMPLEX(X, T, f)                      \
    X(cabs##f,   T,          (T _Complex))             \
    X(cacos##f,  T _Complex, (T _Complex))             \
    X(cacosh##f, T _Complex, (T _Complex))             \
    X(carg##f,   T,          (T _Complex))             \
    X(casin##f,  T _Complex, (T _Complex))             \
    X(casinh##f, T _Complex, (T _Complex))             \
    X(catan##f,  T _Complex, (T _Complex))             \
    X(catanh##f, T _Complex, (T _Complex))             \
    X(ccos##f,   T _Complex, (T _Complex))             \
    X(ccosh##f,  T _Complex, (T _Complex))             \
    X(cexp##f,   T _Complex, (T _Complex))             \
    X(cimag##f,  T,          (T _Complex))             \
    X(clog##f,   T _Complex, (T _Complex))             \
    X(conj##f,   T _Complex, (T _Complex))             \
    X(cpow##f,   T _Complex, (T _Complex, T _Complex)) \
    X(cproj##f,  T _Complex, (T _Complex))             \
    X(creal##f,  T,          (T _Complex))             \
    X(csin##f,   T _Complex, (T _Complex))             \
    X(csinh##f,  T _Complex, (T _Complex))             \
    X(csqrt##f,  T _Complex, (T _Complex))             \
    X(ctan##f,   T _Complex, (T _Complex))             \
    X(ctanh##f,  T _Complex, (T _Complex))

/* What clang calls for complex products and quotients, and for __builtin_powi. */
#define WC_MATHS_OPERATORS(X)                                                 \
    X(__divdc3,  double _Complex,   (double, double, double, double))         \
    X(__divhc3,  _Float16 _Complex, (_Float16, _Float16, _Float16, _Float16)) \
    X(__divsc3,  float _Complex,    (float, float, float, float))             \
    X(__muldc3,  double _Complex,   (double, double, double, double))         \
    X(__mulhc3,  _Float16 _Complex, (_Float16, _Float16, _Float16, _Float16)) \
    X(__mulsc3,  float _Complex,    (float, float, float, float))             \
    X(__powidf2, double,            (double, int))                            \
    X(__powisf2, float,             (float, int))

#define WC_MATHS_APPROXIMATIONS(X)              \
    X(warpc_fast_cosf,   float, (float))        \
    X(warpc_fast_divf,   float, (float, float)) \
    X(warpc_fast_exp2f,  float, (float))        \
    X(warpc_fast_expf,   float, (float))        \
    X(warpc_fast_log2f,  float, (float))        \
    X(warpc_fast_logf,   float, (float))        \
    X(warpc_fast_powf,   float, (float, float)) \
    X(warpc_fast_rsqrtf, float, (float))        \
    X(warpc_fast_sinf,   float, (float))        \
    X(warpc_fast_sqrtf,  float, (float))        \
    X(warpc_fast_tanhf,  float, (float))

#define WC_MATHS_FUNCTIONS(X)                                     \
    WC_MATHS_REAL(X, float, f)     WC_MATHS_REAL(X, double, )     \
    WC_MATHS_CLASSIFY(X, float, f) WC_MATHS_CLASSIFY(X, double, ) \
    WC_MATHS_COMPLEX(X, float, f)  WC_MATHS_COMPLEX(X, double, )  \
    WC_MATHS_OPERATORS(X)          WC_MATHS_APPROXIMATIONS(X)

/* Each library also defines these as `warpc.maths.fast.NAME`, which --math=fast prefers. */
#define WC_MATHS_RELAXED(X)                      \
    X(cosf,    float, (float))                   \
    X(exp10f,  float, (float))                   \
    X(exp2f,   float, (float))                   \
    X(expf,    float, (float))                   \
    X(log10f,  float, (float))                   \
    X(log2f,   float, (float))                   \
    X(logf,    float, (float))                   \
    X(powf,    float, (float, float))            \
    X(sincosf, void,  (float, float *, float *)) \
    X(sinf,    float, (float))                   \
    X(tanf,    float, (float))                   \
    X(tanhf,   float, (float))                   \
    X(warpc_rsqrtf, float, (float))

/* clang-format on */

#endif
