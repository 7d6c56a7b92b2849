/* What --math=portable pins down: C and LLVM let fmax(-0, +0) be either zero. */
#include "maths.h"

real F(fmax)(real x, real y)
{
    return F(fmaximum_num)(x, y);
}

real F(fmin)(real x, real y)
{
    return F(fminimum_num)(x, y);
}
