/* HIP's host API, for C and C++. Most of it is CUDA's under other names, and the rest is here. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H /* programs test for this name */
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#include "hip_version.h"
#include "names.h"

#include <stdint.h>
#include <string.h>

#define HIP_SYMBOL(variable) (variable)

#define hipHostMallocDefault 0x00
#define hipHostMallocPortable 0x01
#define hipHostMallocMapped 0x02
#define hipHostMallocWriteCombined 0x04
/* These only allow a device to do less, or choose what every device here does. */
#define hipHostMallocNumaUser 0
#define hipHostMallocCoherent 0
#define hipHostMallocNonCoherent 0
#define hipEventDisableSystemFence 0
#define hipEventReleaseToDevice 0
#define hipEventReleaseToSystem 0

#define hipDeviceMallocDefault 0
#define hipDeviceMallocFinegrained 1

#define hipExtGetLastError cudaGetLastError
#define hipDeviceAttributeClockInstructionRate cudaDevAttrClockRate
#define hipDeviceAttributePhysicalMultiProcessorCount cudaDevAttrMultiProcessorCount

typedef int hipDevice_t;
typedef void *hipDeviceptr_t;

typedef cudaDataType hipDataType;
#define HIP_R_8I CUDA_R_8I
#define HIP_R_8U CUDA_R_8U
#define HIP_R_16F CUDA_R_16F
#define HIP_R_16BF CUDA_R_16BF
#define HIP_R_32I CUDA_R_32I
#define HIP_R_32U CUDA_R_32U
#define HIP_R_32F CUDA_R_32F
#define HIP_R_64F CUDA_R_64F
#define HIP_C_32F CUDA_C_32F
#define HIP_C_64F CUDA_C_64F

typedef struct hipDeviceProp_t {
    WARPC_CUDA_PROPERTIES_
    char
        gcnArchName[256]; /* empty, as on NVIDIA's platform: no AMD chip's own code would compile */
    size_t maxSharedMemoryPerMultiProcessor;
    int clockInstructionRate, isLargeBar, asicRevision;
} hipDeviceProp_t;

typedef struct hipPointerAttribute_t {
    enum cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
    unsigned allocationFlags;
} hipPointerAttribute_t;

#define WARPC_HIP_ static __inline__ cudaError_t

/* Devices */

WARPC_HIP_ hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    struct cudaDeviceProp common;
    const cudaError_t error = cudaGetDeviceProperties(properties ? &common : 0, device);
    if (error || !properties)
        return error;
    memset(properties, 0, sizeof *properties);
    memcpy(properties, &common, sizeof common);
    properties->maxSharedMemoryPerMultiProcessor = common.sharedMemPerMultiprocessor;
    properties->clockInstructionRate = common.clockRate;
    return cudaSuccess;
}

WARPC_HIP_ hipChooseDevice(int *device, const hipDeviceProp_t *wanted)
{
    return cudaChooseDevice(device, (const struct cudaDeviceProp *)(const void *)wanted);
}

WARPC_HIP_ hipInit(unsigned flags)
{
    int device;
    return flags ? cudaErrorInvalidValue : cudaGetDevice(&device);
}

WARPC_HIP_ hipDeviceGet(hipDevice_t *device, int ordinal)
{
    const cudaError_t error = cudaDeviceGetAttribute(device, cudaDevAttrWarpSize, ordinal);
    if (!error && device)
        *device = ordinal;
    return error;
}

WARPC_HIP_ hipDeviceGetName(char *name, int size_bytes, hipDevice_t device)
{
    struct cudaDeviceProp properties;
    const cudaError_t error =
        cudaGetDeviceProperties(name && size_bytes > 0 ? &properties : 0, device);
    if (!error && name && size_bytes > 0) {
        const size_t length = strlen(properties.name), room = (size_t)size_bytes - 1;
        memcpy(name, properties.name, length < room ? length : room);
        name[length < room ? length : room] = '\0';
    }
    return error;
}

WARPC_HIP_ hipDeviceGetUuid(cudaUUID_t *uuid, hipDevice_t device)
{
    struct cudaDeviceProp properties;
    const cudaError_t error = cudaGetDeviceProperties(uuid ? &properties : 0, device);
    if (!error && uuid)
        *uuid = properties.uuid;
    return error;
}

WARPC_HIP_ hipDeviceTotalMem(size_t *bytes, hipDevice_t device)
{
    struct cudaDeviceProp properties;
    const cudaError_t error = cudaGetDeviceProperties(bytes ? &properties : 0, device);
    if (!error && bytes)
        *bytes = properties.totalGlobalMem;
    return error;
}

WARPC_HIP_ hipDeviceComputeCapability(int *major_version, int *minor_version, hipDevice_t device)
{
    const cudaError_t error =
        cudaDeviceGetAttribute(major_version, cudaDevAttrComputeCapabilityMajor, device);
    return error ? error
                 : cudaDeviceGetAttribute(minor_version, cudaDevAttrComputeCapabilityMinor, device);
}

/* Memory */

#ifdef __cplusplus
extern "C++" {
template <class T> WARPC_HIP_ hipHostMalloc(T **pointer, size_t bytes, unsigned flags = 0)
{
    return cudaHostAlloc(pointer, bytes, flags);
}
}
#else
#define hipHostMalloc cudaHostAlloc
#endif
#define hipHostAlloc hipHostMalloc
#define hipMemAllocHost cudaMallocHost

/* Fine-grained memory is coherent with the host, as managed memory is. */
WARPC_HIP_ hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags)
{
    return flags == hipDeviceMallocDefault ? cudaMalloc(pointer, bytes)
                                           : cudaMallocManaged(pointer, bytes, cudaMemAttachGlobal);
}

WARPC_HIP_ hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer)
{
    struct cudaPointerAttributes common;
    const cudaError_t error = cudaPointerGetAttributes(attributes ? &common : 0, pointer);
    if (error || !attributes)
        return error;
    memcpy(attributes, &common, sizeof common);
    attributes->isManaged = common.type == cudaMemoryTypeManaged;
    attributes->allocationFlags = 0;
    return cudaSuccess;
}

/* On AMD's platform it frees pinned memory too. */
WARPC_HIP_ hipFree(void *pointer)
{
    struct cudaPointerAttributes attributes;
    if (!cudaPointerGetAttributes(&attributes, pointer) && attributes.type == cudaMemoryTypeHost)
        return cudaFreeHost(pointer);
    return cudaFree(pointer);
}

#define WARPC_HIP_COPY_(name, kind)                                                       \
    WARPC_HIP_ name(void *to, const void *from, size_t bytes)                             \
    {                                                                                     \
        return cudaMemcpy(to, from, bytes, kind);                                         \
    }                                                                                     \
    WARPC_HIP_ name##Async(void *to, const void *from, size_t bytes, cudaStream_t stream) \
    {                                                                                     \
        return cudaMemcpyAsync(to, from, bytes, kind, stream);                            \
    }
WARPC_HIP_COPY_(hipMemcpyHtoD, cudaMemcpyHostToDevice)
WARPC_HIP_COPY_(hipMemcpyDtoH, cudaMemcpyDeviceToHost)
WARPC_HIP_COPY_(hipMemcpyDtoD, cudaMemcpyDeviceToDevice)

WARPC_HIP_ hipMemcpyWithStream(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                               cudaStream_t stream)
{
    const cudaError_t error = cudaMemcpyAsync(to, from, bytes, kind, stream);
    return error ? error : cudaStreamSynchronize(stream);
}

#define WARPC_HIP_FILL_(name, Element)                                                         \
    WARPC_HIP_ name(void *to, Element value, size_t count)                                     \
    {                                                                                          \
        const struct cudaMemsetParams fill = {to, 0, (unsigned)value, sizeof value, count, 1}; \
        return warpc_cuda_fill_(&fill, 0, 0);                                                  \
    }                                                                                          \
    WARPC_HIP_ name##Async(void *to, Element value, size_t count,                              \
                           cudaStream_t stream WARPC_OR_(0))                                   \
    {                                                                                          \
        const struct cudaMemsetParams fill = {to, 0, (unsigned)value, sizeof value, count, 1}; \
        return warpc_cuda_fill_(&fill, stream, 1);                                             \
    }
WARPC_HIP_FILL_(hipMemsetD8, unsigned char)
WARPC_HIP_FILL_(hipMemsetD16, unsigned short)
WARPC_HIP_FILL_(hipMemsetD32, int)

/* Graphs. These have the parameters of CUDA 11. */

WARPC_HIP_ hipGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                               cudaGraphNode_t *error_node, char *log, size_t log_bytes)
{
    if (error_node)
        *error_node = 0;
    if (log && log_bytes)
        *log = '\0';
    return cudaGraphInstantiateWithFlags(executable, graph, 0);
}

WARPC_HIP_ hipGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                              cudaGraphNode_t *error_node, enum cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo outcome;
    const cudaError_t error = cudaGraphExecUpdate(executable, graph, &outcome);
    if (error_node)
        *error_node = outcome.errorNode;
    if (result)
        *result = outcome.result;
    return error;
}

WARPC_HIP_ hipStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                   unsigned long long *id)
{
    return cudaStreamGetCaptureInfo(stream, status, id, 0, 0, 0);
}
#define hipStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo

#endif
