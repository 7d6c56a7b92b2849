/* The one way to a back end's launch, for stubs and modules alike. */
#ifndef WC_RUNTIME_LAUNCH_H
#define WC_RUNTIME_LAUNCH_H

#include "runtime/core/program.h"

/* `arguments` lie as the manifest says, and may be overwritten. */
warpc_status wc_launch(struct wc_loaded_program *program, uint32_t kernel_index,
                       const warpc_config *config, void *arguments, bool is_cooperative);
/* As warpc_resident_blocks(). */
warpc_status wc_count_resident(struct wc_loaded_program *program, uint32_t kernel_index,
                               const warpc_config *config, size_t *blocks);

/* For the vendors' APIs, which shape their own launches and pass only the device's addresses. */
warpc_status wc_module_kernel(warpc_module *loaded, const char *name,
                              struct wc_function **function);
warpc_status wc_run_launch(const struct wc_launch *launch);
/* How many such blocks a multiprocessor holds at once. It ignores the launch's grid. */
warpc_status wc_occupancy(const struct wc_launch *launch, unsigned *blocks);
/* Refuses a cooperative grid whose blocks cannot all run at once. */
warpc_status wc_check_cooperation(const struct wc_launch *launch);

#endif
