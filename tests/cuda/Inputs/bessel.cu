/* The Bessel functions are within the bounds that CUDA documents, of the host's long double ones.
 */
#include <cmath>
#include <stdio.h>

enum { COUNT = 600, FUNCTIONS = 9 };

__global__ void evaluate(const double *x, double (*out)[FUNCTIONS])
{
    const int i = threadIdx.x;
    const double values[] = {j0(x[i]),         j1(-x[i]),           y0(x[i]),
                             y1(x[i]),         cyl_bessel_i0(x[i]), cyl_bessel_i1(-x[i]),
                             jn(i % 40, x[i]), yn(i % 5, x[i]),     j1f(x[i])};
    for (int f = 0; f < FUNCTIONS; f++)
        out[i][f] = values[f];
}

static long double modified(int order, long double x)
{
    long double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; k < 1000; k++)
        sum += term *= x * x / (4 * k * (k + order));
    return sum;
}

int main()
{
    double *x, (*got)[FUNCTIONS];
    cudaMallocManaged(&x, COUNT * sizeof *x);
    cudaMallocManaged(&got, COUNT * sizeof *got);
    const double special[] = {0,   1e-300, 1e-9, 2.404825557695773, 0.8935769662791675, 25,
                              713, 1e6,    NAN};
    for (int i = 0; i < COUNT; i++)
        x[i] = i < 9 ? special[i] : i * i / 5003.0;
    evaluate<<<1, COUNT>>>(x, got);
    int wrong = cudaDeviceSynchronize();
    for (int i = 0; i < COUNT; i++) {
        const double want[] = {
            (double)j0l(x[i]),         (double)j1l(-x[i]),        (double)y0l(x[i]),
            (double)y1l(x[i]),         (double)modified(0, x[i]), (double)modified(1, -x[i]),
            (double)jnl(i % 40, x[i]), (double)ynl(i % 5, x[i]),  (float)j1l((float)x[i])};
        for (int f = 0; f < FUNCTIONS; f++) {
            /* Near a zero, the host's own error is larger than the bound. */
            const double relative = f == 8 ? 0x1p-22 : f == 6 || f == 7 ? 1e-13 : 6 * 0x1p-52;
            const double absolute = f == 4 || f == 5 ? 0 : x[i] < 8 && f < 4 ? 1e-18 : 5e-15;
            if (got[i][f] == want[f] || (isnan(want[f]) && isnan(got[i][f])) ||
                fabs(got[i][f] - want[f]) <= relative * fabs(want[f]) + absolute)
                continue;
            printf("function %d at %.17g is %.17g, not %.17g\n", f, x[i], got[i][f], want[f]);
            wrong++;
        }
    }
    return wrong != 0;
}
