/* stored-c-0.1.0.hipfb is what warpc 0.1.0 made of this file, with
 * `warpc pack --math=fast --no-libdevice -t gfx1100 stored.c`. */
#include <math.h>
#include <warpc.h>

WARPC_KERNEL void sine(float *x)
{
    *x = sinf(*x);
}
