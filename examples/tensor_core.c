/* Multiplies half-precision matrices on NVIDIA's tensor cores, with one mma.sync instruction in
 * warpc_asm(). Other devices compute the same elements in plain C. */
#include "example.h"

/* A warp makes one 16 by 8 tile of c, taking 8 columns of a at a time. */
enum { ROWS = 16, COLUMNS = 8, DEPTH = 8, LANES = 32, N = 256 };

/* c = a b, where `b_columns` is b transposed. The PTX ISA gives each lane's share, under "Matrix
 * Fragments for mma.m16n8k8": two neighbouring elements, in a row and in the eighth below it. */
WARPC_KERNEL static void multiply(const _Float16 (*a)[N], const _Float16 (*b_columns)[N],
                                  float (*c)[N])
{
    const unsigned group = warpc_thread_id(0) / 4, pair = warpc_thread_id(0) % 4 * 2;
    const unsigned row = warpc_block_id(1) * ROWS + group, left = warpc_block_id(0) * COLUMNS;
    float sum[4] = {0};

    for (unsigned k = 0; k < N; k += DEPTH) {
        if (warpc_target() == WARPC_TARGET_NVIDIA) {
            const warpc_half2 upper = *(const warpc_half2 *)&a[row][k + pair];
            const warpc_half2 lower = *(const warpc_half2 *)&a[row + 8][k + pair];
            const warpc_half2 across = *(const warpc_half2 *)&b_columns[left + group][k + pair];
            warpc_asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                      "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};",
                      WARPC_OUT("+f", sum[0]), WARPC_OUT("+f", sum[1]), WARPC_OUT("+f", sum[2]),
                      WARPC_OUT("+f", sum[3]), WARPC_IN("r", upper), WARPC_IN("r", lower),
                      WARPC_IN("r", across));
        } else {
            for (unsigned i = 0; i < 4; i++)
                for (unsigned j = k; j < k + DEPTH; j++)
                    sum[i] +=
                        (float)a[row + i / 2 * 8][j] * (float)b_columns[left + pair + i % 2][j];
        }
    }
    for (unsigned i = 0; i < 4; i++)
        c[row + i / 2 * 8][left + pair + i % 2] = sum[i];
}

int main(void)
{
    /* Small whole numbers, so that every sum is exact in any order. */
    static _Float16 a[N][N], b_columns[N][N];
    static float c[N][N];
    unsigned seed = 1;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i][j] = (_Float16)((int)(random_bits(&seed) % 17) - 8);
            b_columns[i][j] = (_Float16)((int)(random_bits(&seed) % 17) - 8);
        }

    void *on_device[] = {device_alloc(a, sizeof a), device_alloc(b_columns, sizeof b_columns),
                         device_alloc(NULL, sizeof c)};
    must(warpc_launch(multiply, WARPC_CONFIG(.grid = {N / COLUMNS, N / ROWS}, .block = {LANES}),
                      on_device[0], on_device[1], on_device[2]));
    must(warpc_copy(c, on_device[2], sizeof c));

    int wrong = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            float want = 0;
            for (int k = 0; k < N; k++)
                want += (float)a[i][k] * (float)b_columns[j][k];
            wrong += c[i][j] != want;
        }
    printf("%s: %d of %dx%d entries differ from plain C\n", warpc_device_name(), wrong, N, N);
    for (int i = 0; i < 3; i++)
        warpc_free(on_device[i]);
    return wrong != 0;
}
