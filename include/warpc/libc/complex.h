/* `warpc cc` finds this ahead of the C library's header. C11 7.3.9.3 requires these macros, but
 * older releases of glibc, Debian 12's among them, define them only for gcc. */
#pragma GCC system_header

#include_next <complex.h>

#if defined __USE_ISOC11 && !defined CMPLX && !defined __cplusplus
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif
