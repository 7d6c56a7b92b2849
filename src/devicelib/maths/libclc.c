/* The functions that come from libclc, LLVM's library for OpenCL C, with C's special values put
 * right where libclc's differ. */
#include "maths.h"

/* libclc's names are overloaded, and so mangled as in C++. */
#define DECLARE(name, ...) __attribute__((overloadable)) real name(__VA_ARGS__);
#define IMPORT(name) DECLARE(name, real) FORWARD(F(name), name)

IMPORT(acos)
IMPORT(acosh)
IMPORT(asinh)
IMPORT(atanh)
IMPORT(cbrt)

DECLARE(asin, real)
DECLARE(hypot, real, real)
DECLARE(tan, real)

real F(asin)(real x)
{
    return copysign(asin(x), x);
}

real F(hypot)(real x, real y)
{
    return hypot(x, y);
}

real F(tan)(real x)
{
    return x == 0 ? x : tan(x);
}
