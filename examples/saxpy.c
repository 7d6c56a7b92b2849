/* The smallest whole program: one kernel, launched from the file that defines it. */
#include <stdio.h>
#include <stdlib.h>
#include <warpc.h>

WARPC_KERNEL void saxpy(size_t n, float a, const float *x, float *y)
{
    size_t i = warpc_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

int main(void)
{
    const size_t n = 100003, bytes = n * sizeof(float);
    float *host = malloc(bytes), *x = warpc_alloc(bytes), *y = warpc_alloc(bytes);
    if (!host || !x || !y)
        exit(2);
    for (size_t i = 0; i < n; i++)
        host[i] = (float)i;

    if (warpc_copy(x, host, bytes) || warpc_copy(y, host, bytes) ||
        warpc_launch(saxpy, warpc_cover(n), n, 2, x, y) || warpc_copy(host, y, bytes)) {
        fprintf(stderr, "%s\n", warpc_last_error());
        return 2;
    }

    size_t wrong = 0;
    for (size_t i = 0; i < n; i++)
        wrong += host[i] != 3.0f * (float)i;
    printf("%s: %zu wrong of %zu\n", warpc_device_name(), wrong, n);
    warpc_free(x);
    warpc_free(y);
    free(host);
    return wrong != 0;
}
