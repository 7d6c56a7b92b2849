/* The checker is a back end that wraps the CPU's. Until it starts, it passes every call on. From
 * then on, commands run one at a time, each on one thread, and the first fault ends the process
 * with a report. */
#ifndef WC_RUNTIME_CHECK_CHECK_H
#define WC_RUNTIME_CHECK_CHECK_H

#include "runtime/core/devices.h"

/* Sets wc_checking, as checked code and WARPC_CHECK do. It is too late, and this returns false,
 * once the CPU has given out memory that the checker does not know. */
bool wc_check_start(void);

#endif
