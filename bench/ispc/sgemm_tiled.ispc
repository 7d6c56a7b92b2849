// c = a b. Lanes run along a row of c, and each load of b serves a strip of rows.
#define ROWS 8

static task void strip(uniform int n, const uniform float a[], const uniform float b[],
                       uniform float c[])
{
    uniform int top = taskIndex * ROWS;
    foreach (column = 0 ... n) {
        float<ROWS> sum = 0;
        for (uniform int k = 0; k < n; k++) {
            float from_b = b[k * n + column];
            float<ROWS> from_a;
            for (uniform int row = 0; row < ROWS; row++)
                from_a[row] = a[(top + row) * n + k];
            sum += from_a * from_b;
        }
        for (uniform int row = 0; row < ROWS; row++)
            c[(top + row) * n + column] = sum[row];
    }
}

export void sgemm_tiled(uniform int n, const uniform float a[], const uniform float b[],
                        uniform float c[])
{
    launch[n / ROWS] strip(n, a, b, c);
}
