#include "scale.h"

#include <stdio.h>

int report(void)
{
    int values[4], count, *out = warpc_alloc(sizeof values);
    if (warpc_copy(&factor, &(int){3}, sizeof factor) ||
        warpc_launch(fill, WARPC_CONFIG(.grid = {1}, .block = {4}), out) ||
        warpc_copy(values, out, sizeof values) || warpc_copy(&count, &calls, sizeof count)) {
        puts(warpc_last_error());
        return 1;
    }
    printf("%d %d %d %d, %d calls\n", values[0], values[1], values[2], values[3], count);
    warpc_free(out);
    return 0;
}
