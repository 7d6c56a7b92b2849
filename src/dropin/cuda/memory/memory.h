/* What the calls on memory share. */
#ifndef WC_DROPIN_MEMORY_H
#define WC_DROPIN_MEMORY_H

#include "dropin/cuda/core/driver.h"
#include "runtime/work/work.h"

/* Frees device or managed memory. Queued work may go on using it, and need not be waited for. */
CUresult wc_free_device_memory(CUdeviceptr start, bool waits);
CUresult wc_check_place(const CUmemLocation *location, CUmemAllocationType type);
CUresult wc_check_pool_properties(const CUmemPoolProps *properties);
bool wc_has_virtual_memory(void);
bool wc_is_reserved(CUdeviceptr address);

/* Each checks a description and, on success, fills in `work`. */
CUresult wc_copy_work(const CUDA_MEMCPY3D *copy, struct wc_work *work);
CUresult wc_fill_work(const CUDA_MEMSET_NODE_PARAMS *fill, struct wc_work *work);
CUDA_MEMCPY3D wc_describe_copy(const struct wc_copy_work *copy);

#endif
