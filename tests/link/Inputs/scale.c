#include "scale.h"

WARPC_CONSTANT int factor = 1;
WARPC_DEVICE int calls;

WARPC_DEVICE int scale(int x)
{
    warpc_atomic_add(&calls, 1);
    return factor * x;
}
