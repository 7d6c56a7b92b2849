/* Powers, logarithms and factorials of whole numbers come out exactly, so that a conversion to int
 * does not lose one. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <warpc.h>

enum { BASES = 1024 };

#define EXPECT(condition) fails(condition, base, k, #condition)

static int fails(bool holds, int base, int k, const char *condition)
{
    if (!holds)
        printf("base %d, k = %d: not %s\n", base, k, condition);
    return !holds;
}

static int check_powers(int base)
{
    int wrong = 0;
    long power = 1;
    for (int k = 0; power < 1L << 53; k++, power *= base) {
        bool fits_float = power < 1 << 24;
        wrong += EXPECT(pow(base, k) == power);
        wrong += EXPECT(pow(-base, k) == (k % 2 ? -power : power));
        wrong += EXPECT(!fits_float || powf(base, k) == power);
        wrong += EXPECT(k != 2 || (pow(power, 0.5) == base && powf(power, 0.5f) == base));
        wrong += EXPECT(k != 3 || (cbrt(power) == base && (!fits_float || cbrtf(power) == base)));
        wrong += EXPECT(base != 2 || (exp2(k) == power && exp2f(k) == power));
        wrong += EXPECT(base != 2 || (log2(power) == k && log2f(power) == k));
        wrong += EXPECT(base != 10 || (exp10(k) == power && log10(power) == k));
        wrong += EXPECT(base != 10 || !fits_float || (exp10f(k) == power && log10f(power) == k));
    }
    return wrong;
}

static int check_factorials(int base)
{
    int wrong = 0;
    long factorial = 1;
    for (int k = 1; k <= 18; k++) {
        factorial *= k;
        wrong += EXPECT(tgamma(k + 1) == factorial && tgammaf(k + 1) == (float)factorial);
    }
    return wrong;
}

WARPC_KERNEL void check(int *wrong)
{
    int base = (int)warpc_global_id(0);
    if (base < BASES)
        warpc_atomic_add(wrong, base < 2 ? check_factorials(base) : check_powers(base));
}

int main(void)
{
    int wrong, *device = warpc_alloc(sizeof wrong);
    if (!device || warpc_fill(device, 0, sizeof wrong) ||
        warpc_launch(check, warpc_cover(BASES), device) ||
        warpc_copy(&wrong, device, sizeof wrong)) {
        fprintf(stderr, "%s\n", warpc_last_error());
        return EXIT_FAILURE;
    }
    warpc_free(device);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
