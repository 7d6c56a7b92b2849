/* Encrypts with ChaCha20, 64 bytes a thread. The state's first 16 words are given. */
#include <warpc.h>

#define WORDS 16
#define MIX(a, b, d, bits) ((a) += (b), (d) ^= (a), (d) = (d) << (bits) | (d) >> (32 - (bits)))
#define QUARTER(a, b, c, d) (MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7))

WARPC_KERNEL void chacha(unsigned blocks, const unsigned *start, const unsigned *in, unsigned *out)
{
    unsigned i = warpc_global_id(0);
    if (i >= blocks)
        return;
    unsigned x[WORDS];
    for (int j = 0; j < WORDS; j++)
        x[j] = j == 12 ? i : start[j];
    for (int round = 0; round < 10; round++) {
        for (int j = 0; j < 4; j++)
            QUARTER(x[j], x[4 + j], x[8 + j], x[12 + j]);
        for (int j = 0; j < 4; j++)
            QUARTER(x[j], x[4 + (j + 1) % 4], x[8 + (j + 2) % 4], x[12 + (j + 3) % 4]);
    }
    for (int j = 0; j < WORDS; j++)
        out[i * WORDS + j] = in[i * WORDS + j] ^ (x[j] + (j == 12 ? i : start[j]));
}

#ifdef BENCH_WORKLOAD
void chacha_workload(struct bench_workload *w)
{
    static const int quarters[8][4] = {{0, 4, 8, 12},  {1, 5, 9, 13},  {2, 6, 10, 14},
                                       {3, 7, 11, 15}, {0, 5, 10, 15}, {1, 6, 11, 12},
                                       {2, 7, 8, 13},  {3, 4, 9, 14}};
    unsigned blocks = bench_size(w, 4000000, 500000, 300);
    size_t words = (size_t)blocks * WORDS;
    BENCH_SCALAR(w, blocks);
    unsigned *start = bench_array(w, WORDS, sizeof(unsigned));
    unsigned *in = bench_array(w, words, sizeof(unsigned));
    unsigned *expected = bench_expect_integers(w, bench_output(w, words, sizeof(unsigned)), 0);
    bench_cover(w, BENCH_SHAPE(blocks), BENCH_SHAPE(256));

    for (int j = 0; j < WORDS; j++)
        start[j] = bench_random(w);
    for (size_t i = 0; i < blocks; i++) {
        unsigned *x = &expected[i * WORDS];
        start[12] = (unsigned)i;
        for (int j = 0; j < WORDS; j++)
            x[j] = start[j];
        for (int step = 0; step < 80; step++) {
            const int *q = quarters[step % 8];
            QUARTER(x[q[0]], x[q[1]], x[q[2]], x[q[3]]);
        }
        for (int j = 0; j < WORDS; j++) {
            in[i * WORDS + j] = bench_random(w);
            x[j] = (x[j] + start[j]) ^ in[i * WORDS + j];
        }
    }
}
#endif
