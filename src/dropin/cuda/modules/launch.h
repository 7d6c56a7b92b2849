/* Launches as recorded work. */
#ifndef WC_DROPIN_LAUNCH_H
#define WC_DROPIN_LAUNCH_H

#include "dropin/cuda/modules/module.h"
#include "runtime/work/work.h"

/* Checks the description and, on success, fills in `work`. */
CUresult wc_kernel_work(const CUDA_KERNEL_NODE_PARAMS *launch, struct wc_api_context *context,
                        struct wc_work *work);
/* Its arguments are the work's own. */
CUDA_KERNEL_NODE_PARAMS wc_describe_kernel(struct wc_kernel_work *kernel);
/* Refuses an attribute that would change what a launch does, but for cooperation. */
CUresult wc_apply_launch_attribute(CUlaunchAttributeID id, const CUlaunchAttributeValue *value,
                                   struct wc_kernel_work *kernel);

#endif
