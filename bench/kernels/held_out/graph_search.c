/* One level of a breadth-first search: each vertex not yet reached looks for a neighbour that is.
 */
#include <warpc.h>

WARPC_KERNEL void graph_search(int n, int level, const int *starts, const int *edges,
                               const int *levels, int *parents)
{
    int v = warpc_global_id(0);
    if (v >= n)
        return;
    int parent = -1;
    if (levels[v] < 0)
        for (int e = starts[v]; e < starts[v + 1]; e++)
            if (levels[edges[e]] == level) {
                parent = edges[e];
                break;
            }
    parents[v] = parent;
}

#ifdef BENCH_WORKLOAD
void graph_search_workload(struct bench_workload *w)
{
    enum { MOST_EDGES = 16 };
    int n = bench_size(w, 8000000, 1000000, 3000);
    int level = 2;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, level);
    int *starts = bench_array(w, n + 1, sizeof(int));
    int *edges = bench_array(w, (size_t)n * MOST_EDGES, sizeof(int));
    int *levels = bench_array(w, n, sizeof(int));
    int *expected = bench_expect_integers(w, bench_output(w, n, sizeof(int)), 0);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(256));

    for (int v = 0; v < n; v++) {
        int draw = (int)(bench_random(w) >> 29);
        levels[v] = draw <= level ? draw : -1;
        starts[v + 1] = starts[v] + 1 + (int)(bench_random(w) >> 8) % MOST_EDGES;
    }
    for (int v = 0; v < n; v++) {
        expected[v] = -1;
        for (int e = starts[v + 1] - 1; e >= starts[v]; e--) {
            edges[e] = (int)(bench_random(w) >> 4) % n;
            if (levels[v] < 0 && levels[edges[e]] == level)
                expected[v] = edges[e];
        }
    }
}
#endif
