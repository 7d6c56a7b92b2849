/* Names the driver API's objects for NVIDIA's profilers. */
#ifndef WARPC_NVTOOLSEXTCUDA_H
#define WARPC_NVTOOLSEXTCUDA_H

#include "../cuda.h"
#include "nvToolsExt.h"

WARPC_MARK_(nvtxNameCuDeviceA, WARPC_UNREAD_ CUdevice named, WARPC_TEXT_)
WARPC_MARK_(nvtxNameCuContextA, WARPC_UNREAD_ CUcontext named, WARPC_TEXT_)
WARPC_MARK_(nvtxNameCuStreamA, WARPC_UNREAD_ CUstream named, WARPC_TEXT_)
WARPC_MARK_(nvtxNameCuEventA, WARPC_UNREAD_ CUevent named, WARPC_TEXT_)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

#endif
