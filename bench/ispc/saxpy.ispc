// y = a x + y, a span of elements a task.
#define SPAN 65536

static task void span(uniform int n, uniform float a, const uniform float x[], uniform float y[])
{
    uniform int first = taskIndex * SPAN;
    foreach (i = first ... min(first + SPAN, n))
        y[i] = a * x[i] + y[i];
}

export void saxpy(uniform uint64 n, uniform float a, const uniform float x[], uniform float y[])
{
    uniform int count = (uniform int)n;
    launch[(count + SPAN - 1) / SPAN] span(count, a, x, y);
}
