/* Levenshtein's distance from one word to each of many, with a row of the table in each thread. */
#include <warpc.h>

#define LETTERS 24

static int least(int a, int b)
{
    return a < b ? a : b;
}

WARPC_KERNEL void edit_distance(int n, int length, const unsigned char *query,
                                const unsigned char *words, int *distances)
{
    int i = warpc_global_id(0);
    if (i >= n)
        return;
    int row[LETTERS + 1] = {0};
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int k = 0; k < LETTERS && words[i * LETTERS + k]; k++) {
        unsigned char letter = words[i * LETTERS + k];
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int best = least(least(row[j], row[j - 1]) + 1, diagonal + (letter != query[j - 1]));
            diagonal = row[j];
            row[j] = best;
        }
    }
    distances[i] = row[length];
}

#ifdef BENCH_WORKLOAD
void edit_distance_workload(struct bench_workload *w)
{
    int n = bench_size(w, 4000000, 200000, 300);
    int length = 20;
    BENCH_SCALAR(w, n);
    BENCH_SCALAR(w, length);
    unsigned char *query = bench_array(w, length, 1);
    unsigned char *words = bench_array(w, (size_t)n * LETTERS, 1);
    int *expected = bench_expect_integers(w, bench_output(w, n, sizeof(int)), 0);
    bench_cover(w, BENCH_SHAPE(n), BENCH_SHAPE(128));

    for (int j = 0; j < length; j++)
        query[j] = 'a' + (bench_random(w) >> 30);
    for (int i = 0; i < n; i++) {
        int count = LETTERS - (int)(bench_random(w) >> 28);
        int table[LETTERS + 1][LETTERS + 1];
        for (int k = 0; k <= LETTERS; k++)
            table[k][0] = table[0][k] = k;
        for (int k = 1; k <= count; k++) {
            unsigned char letter = words[i * LETTERS + k - 1] = 'a' + (bench_random(w) >> 30);
            for (int j = 1; j <= length; j++)
                table[k][j] = least(least(table[k - 1][j], table[k][j - 1]) + 1,
                                    table[k - 1][j - 1] + (letter != query[j - 1]));
        }
        expected[i] = table[count][length];
    }
}
#endif
