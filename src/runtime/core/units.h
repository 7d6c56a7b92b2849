/* The compiled C files of the process: which addresses are kernels, and which are variables. */
#ifndef WC_RUNTIME_UNITS_H
#define WC_RUNTIME_UNITS_H

#include "runtime/core/program.h"

/* Where a unit's kernels and variables start in its program. */
struct wc_binding {
    struct wc_loaded_program *program;
    uint32_t first_kernel, first_variable;
};

/* Opens the unit's program on the first call. The unit owns *binding. */
warpc_status wc_unit_binding(struct wc_unit *unit, const struct wc_binding **binding);

/* Brings this thread's view of the units up to date, for the three calls below. */
warpc_status wc_units_refresh(void);
bool wc_units_have_kernel(void (*stub)(void));
bool wc_units_have_variables(void);

enum wc_access {
    WC_ACCESS_READ,
    WC_ACCESS_WRITE,
    WC_ACCESS_ADDRESS, /* touches no bytes, and may point just past the variable's end */
};

enum wc_place { WC_NO_VARIABLE, WC_DEVICE_VARIABLE, WC_CONSTANT_VARIABLE };

/* If *pointer is in a variable's shadow, checks that `bytes` from there are too, and changes it to
 * the address in the context. Otherwise it is left as it is. */
warpc_status wc_units_translate(struct wc_context *context, void **pointer, size_t bytes,
                                enum wc_access access, enum wc_place *place);

/* For cudart, which keeps its own table of kernels. It may use this slot of wc_unit.runtime. */
enum { WC_UNIT_CUDART_SLOT = 3 };
/* Counts the units that have been unregistered. */
extern atomic_uint wc_units_lost;
/* Gives the first unit that `matches`, or NULL. That runs under a lock, and may take no other. */
struct wc_unit *wc_units_find(bool (*matches)(const struct wc_unit *unit, void *data), void *data);

void wc_units_release_thread(void);

#endif
