/* Prints the layouts and constants of the headers that it is compiled against. */
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>
#include <stdio.h>
#include <type_traits>
#include <vector_functions.h>

#define TYPE(T) printf(#T " %zu %zu\n", sizeof(T), alignof(T));
#define VECTOR(T) \
    TYPE(T) printf("%d %d\n", std::is_signed<decltype(T::x)>::value, std::is_trivial<T>::value);
#define VECTORS(T) VECTOR(T##1) VECTOR(T##2) VECTOR(T##3) VECTOR(T##4)
#define DOUBLE(name) printf(#name " %a\n", (double)CUDART_##name);
#define BOTH(name) DOUBLE(name) DOUBLE(name##_F)
#define SMALL(name) DOUBLE(name##_FP16) DOUBLE(name##_BF16)

int main()
{
    /* clang-format off */
    VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
    VECTORS(long) VECTORS(ulong) VECTORS(longlong) VECTORS(ulonglong) VECTORS(float) VECTORS(double)
    VECTOR(dim3) VECTOR(cuComplex) VECTOR(cuDoubleComplex)
    TYPE(half) TYPE(half2) TYPE(nv_bfloat16) TYPE(nv_bfloat162) TYPE(__half_raw) TYPE(__half2_raw)
    BOTH(THIRD) BOTH(SQRT_HALF) BOTH(SQRT_TWO) BOTH(PI) BOTH(PIO2) BOTH(PIO4) BOTH(3PIO4)
    BOTH(2_OVER_PI) BOTH(L2E) BOTH(L2T) BOTH(LG2) BOTH(LGE) BOTH(LN2) BOTH(LNT) BOTH(LNPI) BOTH(ONE)
    DOUBLE(SQRT_2_OVER_PI_F) DOUBLE(TWOTHIRD) DOUBLE(SQRT_2PI) DOUBLE(SQRT_PIO2) DOUBLE(SQRT_2OPI)
    SMALL(ZERO) SMALL(NEG_ZERO) SMALL(ONE) SMALL(MIN_DENORM) SMALL(MAX_NORMAL) SMALL(INF) SMALL(NAN)
    /* clang-format on */
}
