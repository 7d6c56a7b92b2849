#ifndef AMD_INTERPRETER_ISA_SCHEDULER_H
#define AMD_INTERPRETER_ISA_SCHEDULER_H

#include "machine/wave.h"

/* Runs every block to its end, or until a fault, which it has then described on standard error.
 * The caller fills in the dispatch up to `packet`. */
enum fault run_dispatch(struct dispatch *dispatch);

#endif
