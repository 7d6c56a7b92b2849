#include "scale.h"

WARPC_KERNEL void fill(int *out)
{
    out[warpc_thread_id(0)] = scale((int)warpc_thread_id(0));
}
