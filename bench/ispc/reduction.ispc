// The sum of each run of elements that one block of the kernel sums. No tree is needed.
#define RUN 512
#define RUNS_A_TASK 128

static task void runs(uniform int n, const uniform float input[], uniform float sums[])
{
    uniform int first = taskIndex * RUNS_A_TASK;
    for (uniform int run = first; run < first + RUNS_A_TASK && run * RUN < n; run++) {
        float sum = 0;
        foreach (i = run * RUN ... min((run + 1) * RUN, n))
            sum += input[i];
        sums[run] = reduce_add(sum);
    }
}

export void reduction(uniform int n, const uniform float input[], uniform float sums[])
{
    launch[(n + RUN * RUNS_A_TASK - 1) / (RUN * RUNS_A_TASK)] runs(n, input, sums);
}
