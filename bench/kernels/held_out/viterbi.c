/* One step of Viterbi's algorithm for many sequences: the best way into each state, and from where.
 */
#include <warpc.h>

WARPC_KERNEL void viterbi(int states, const float *scores, const float *moves, float *next,
                          int *sources)
{
    int to = warpc_global_id(0);
    int sequence = warpc_global_id(1);
    if (to >= states)
        return;
    float best = -1e30f;
    int source = -1;
    for (int from = 0; from < states; from++) {
        float score = scores[sequence * states + from] + moves[from * states + to];
        if (score > best) {
            best = score;
            source = from;
        }
    }
    next[sequence * states + to] = best;
    sources[sequence * states + to] = source;
}

#ifdef BENCH_WORKLOAD
void viterbi_workload(struct bench_workload *w)
{
    int states = bench_size(w, 1000, 500, 50);
    int sequences = bench_size(w, 1024, 512, 4);
    size_t count = (size_t)sequences * states;
    BENCH_SCALAR(w, states);
    const float *scores = bench_random_floats(w, count, 1, 9);
    const float *moves = bench_random_floats(w, (size_t)states * states, 1, 9);
    float *next = bench_expect_floats(w, bench_output(w, count, sizeof(float)), 0);
    int *sources = bench_expect_integers(w, bench_output(w, count, sizeof(int)), 0);
    bench_cover(w, BENCH_SHAPE(states, sequences), BENCH_SHAPE(64, 4));

#pragma omp parallel for
    for (int sequence = 0; sequence < sequences; sequence++)
        for (int from = 0; from < states; from++)
            for (int to = 0, i = sequence * states; to < states; to++, i++) {
                float score = scores[sequence * states + from] + moves[from * states + to];
                sources[i] = score > next[i] ? from : sources[i];
                next[i] = score > next[i] ? score : next[i];
            }
}
#endif
