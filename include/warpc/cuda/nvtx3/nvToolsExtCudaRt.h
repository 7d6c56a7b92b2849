/* Names the runtime API's objects for NVIDIA's profilers. */
#ifndef WARPC_NVTOOLSEXTCUDART_H
#define WARPC_NVTOOLSEXTCUDART_H

#include "../driver_types.h"
#include "nvToolsExt.h"

WARPC_MARK_(nvtxNameCudaDeviceA, WARPC_UNREAD_ int named, WARPC_TEXT_)
WARPC_MARK_(nvtxNameCudaStreamA, WARPC_UNREAD_ cudaStream_t named, WARPC_TEXT_)
WARPC_MARK_(nvtxNameCudaEventA, WARPC_UNREAD_ cudaEvent_t named, WARPC_TEXT_)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
