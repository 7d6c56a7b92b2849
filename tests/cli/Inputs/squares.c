/* Prints the sum of the first COUNT squares, as a kernel computes them, times SCALE. */
#include <stdio.h>
#include <warpc.h>

#ifndef SCALE
#define SCALE 1
#endif

enum { COUNT = 100 };

WARPC_KERNEL void squares(unsigned count, int *out)
{
    size_t i = warpc_global_id(0);
    if (i < count)
        out[i] = (int)(i * i) * SCALE;
}

int main(void)
{
    int values[COUNT], sum = 0;
    int *out = warpc_alloc(sizeof values);
    if (!out || warpc_launch(squares, warpc_cover(COUNT), COUNT, out) ||
        warpc_copy(values, out, sizeof values)) {
        fprintf(stderr, "%s\n", warpc_last_error());
        return 1;
    }
    for (int i = 0; i < COUNT; i++)
        sum += values[i];
    printf("sum %d\n", sum);
    warpc_free(out);
    return 0;
}
