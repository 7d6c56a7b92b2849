/* Built twice for modules.c: as a bundle, and as a shared library. */
#include <warpc.h>

WARPC_DEVICE int launches = 100;

WARPC_KERNEL void count_into(int *out, char step)
{
    /* Takes a while, so that it is still running when it is unloaded. */
    for (volatile int i = 0; i < 100000; i = i + 1)
        ;
    launches += step;
    *out = launches;
}
