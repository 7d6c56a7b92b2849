/* Uses each macro of warpc/runtime.h. */
#include <warpc.h>

struct pair {
    int first, second;
};

void no_parameters(void);
void two_parameters(struct pair pair, float *values);

int launch(warpc_module *loaded, struct pair pair, size_t count)
{
    const warpc_argument arguments[] = {WARPC_ARGUMENT(pair)};
    return warpc_launch(no_parameters, warpc_cover(count)) ||
           warpc_launch(two_parameters, WARPC_CONFIG(.grid = {count, 2}, .block = {3}), pair,
                        NULL) ||
           warpc_module_launch(loaded, "kernel", warpc_cover(1), arguments, 1);
}

#ifdef MISTAKES
void mistakes(void)
{
    warpc_launch(no_parameters, warpc_cover(1));
}

int more_mistakes(void)
{
    return warpc_launch(two_parameters, warpc_cover(1));
}
#endif
