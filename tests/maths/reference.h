/* The right answers, and how far from them a result lies. */
#ifndef WC_TESTS_MATHS_REFERENCE_H
#define WC_TESTS_MATHS_REFERENCE_H

#include "cases.h"

struct reference {
    /* False if nothing is promised for these arguments. */
    bool (*compute)(struct arguments arguments, long double complex *expected);
    double bound_ulps;
    /* An error below this counts as none. */
    double bound_absolute;
    enum { KIND_ROUNDED, KIND_EXACT, KIND_COMPLEX, KIND_APPROXIMATE } kind;
};

/* In the order of maths_cases. */
extern const struct reference references[];

/* The distance from the correctly rounded result, in ulps. A wrong NaN or sign is infinitely far.
 */
double error_ulps(const struct maths_case *which, struct arguments arguments, double complex result,
                  long double complex expected);

#endif
