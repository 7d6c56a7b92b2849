/* The functions that come straight from libclc, LLVM's library for OpenCL C. Its names are
 * overloaded, and so mangled as in C++. */
#include "maths.h"

__attribute__((overloadable)) real acos(real);
__attribute__((overloadable)) real asin(real);
__attribute__((overloadable)) real hypot(real, real);

FORWARD(F(acos), acos)

/* libclc's loses the sign of zero. */
real F(asin)(real x)
{
    return copysign(asin(x), x);
}

real F(hypot)(real x, real y)
{
    return hypot(x, y);
}
