/* Every driver function that the runtime calls, in our own declarations. All return a result code.
 * Whoever expands a table defines the wc_gpu_* types: driver.h as plain handles, and the tests as
 * the vendors' own, to compare each row with their headers. */
#ifndef WC_RUNTIME_GPU_CALLS_H
#define WC_RUNTIME_GPU_CALLS_H

/* clang-format off */
/*    ours               CUDA's                HIP's                     parameters */
#define WC_COMMON_CALLS(X)                                                                         \
    X(init,              cuInit,               hipInit,                  (unsigned))               \
    X(error_name,        cuGetErrorName,       hipDrvGetErrorName,       (wc_gpu_result, const char **)) \
    X(error_text,        cuGetErrorString,     hipDrvGetErrorString,     (wc_gpu_result, const char **)) \
    X(device_count,      cuDeviceGetCount,     hipGetDeviceCount,        (int *))                  \
    X(device_get,        cuDeviceGet,          hipDeviceGet,             (int *, int))             \
    X(device_name,       cuDeviceGetName,      hipDeviceGetName,         (char *, int, int))       \
    X(device_memory,     cuDeviceTotalMem_v2,  hipDeviceTotalMem,        (size_t *, int))          \
    X(device_attribute,  cuDeviceGetAttribute, hipDeviceGetAttribute,                              \
      (int *, wc_gpu_device_attribute, int))                                                       \
    X(sync,              cuCtxSynchronize,     hipDeviceSynchronize,     (void))                   \
    X(module_load,       cuModuleLoadDataEx,   hipModuleLoadDataEx,                                \
      (wc_gpu_module *, const void *, unsigned, wc_gpu_jit_option *, void **))                     \
    X(module_unload,     cuModuleUnload,       hipModuleUnload,          (wc_gpu_module))          \
    X(module_function,   cuModuleGetFunction,  hipModuleGetFunction,                               \
      (wc_gpu_function *, wc_gpu_module, const char *))                                            \
    X(module_global,     cuModuleGetGlobal_v2, hipModuleGetGlobal,                                 \
      (wc_gpu_address *, size_t *, wc_gpu_module, const char *))                                   \
    X(function_attribute, cuFuncGetAttribute,  hipFuncGetAttribute,                                \
      (int *, wc_gpu_function_attribute, wc_gpu_function))                                         \
    X(launch,            cuLaunchKernel,       hipModuleLaunchKernel,                              \
      (wc_gpu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,      \
       wc_gpu_stream, void **, void **))                                                           \
    X(memory_info,       cuMemGetInfo_v2,      hipMemGetInfo,            (size_t *, size_t *))     \
    X(alloc,             cuMemAlloc_v2,        hipMalloc,                (wc_gpu_address *, size_t)) \
    X(alloc_managed,     cuMemAllocManaged,    hipMallocManaged,                                   \
      (wc_gpu_address *, size_t, unsigned))                                                        \
    X(alloc_pinned,      cuMemHostAlloc,       hipHostMalloc,            (void **, size_t, unsigned)) \
    X(free,              cuMemFree_v2,         hipFree,                  (wc_gpu_address))         \
    X(free_pinned,       cuMemFreeHost,        hipHostFree,              (void *))                 \
    X(pin,               cuMemHostRegister_v2, hipHostRegister,          (void *, size_t, unsigned)) \
    X(unpin,             cuMemHostUnregister,  hipHostUnregister,        (void *))                 \
    X(pinned_address,    cuMemHostGetDevicePointer_v2, hipHostGetDevicePointer,                    \
      (wc_gpu_address *, void *, unsigned))                                                        \
    X(fill,              cuMemsetD8Async,      hipMemsetD8Async,                                   \
      (wc_gpu_address, unsigned char, size_t, wc_gpu_stream))                                      \
    X(stream_create,     cuStreamCreate,       hipStreamCreateWithFlags, (wc_gpu_stream *, unsigned)) \
    X(stream_destroy,    cuStreamDestroy_v2,   hipStreamDestroy,         (wc_gpu_stream))          \
    X(stream_sync,       cuStreamSynchronize,  hipStreamSynchronize,     (wc_gpu_stream))          \
    X(stream_query,      cuStreamQuery,        hipStreamQuery,           (wc_gpu_stream))          \
    X(stream_wait,       cuStreamWaitEvent,    hipStreamWaitEvent,                                 \
      (wc_gpu_stream, wc_gpu_event, unsigned))                                                     \
    X(stream_call,       cuLaunchHostFunc,     hipLaunchHostFunc,                                  \
      (wc_gpu_stream, void (*)(void *), void *))                                                   \
    X(capture_status,    cuStreamIsCapturing,  hipStreamIsCapturing,                               \
      (wc_gpu_stream, wc_gpu_capture_status *))                                                    \
    X(swap_capture_mode, cuThreadExchangeStreamCaptureMode, hipThreadExchangeStreamCaptureMode,    \
      (wc_gpu_capture_mode *))                                                                     \
    X(event_create,      cuEventCreate,        hipEventCreateWithFlags,  (wc_gpu_event *, unsigned)) \
    X(event_destroy,     cuEventDestroy_v2,    hipEventDestroy,          (wc_gpu_event))           \
    X(event_record,      cuEventRecord,        hipEventRecord,           (wc_gpu_event, wc_gpu_stream)) \
    X(event_sync,        cuEventSynchronize,   hipEventSynchronize,      (wc_gpu_event))           \
    X(event_query,       cuEventQuery,         hipEventQuery,            (wc_gpu_event))           \
    X(event_elapsed,     cuEventElapsedTime,   hipEventElapsedTime,                                \
      (float *, wc_gpu_event, wc_gpu_event))

#define WC_CUDA_CALLS(X)                                                                           \
    X(cuCtxGetId,                 (wc_gpu_context, unsigned long long *))                          \
    X(cuCtxGetCurrent,            (wc_gpu_context *))                                              \
    X(cuCtxSetCurrent,            (wc_gpu_context))                                                \
    X(cuCtxPushCurrent_v2,        (wc_gpu_context))                                                \
    X(cuCtxPopCurrent_v2,         (wc_gpu_context *))                                              \
    X(cuCtxGetDevice,             (int *))                                                         \
    X(cuCtxGetLimit,              (size_t *, wc_gpu_limit))                                        \
    X(cuCtxSetLimit,              (wc_gpu_limit, size_t))                                          \
    X(cuDevicePrimaryCtxGetState, (int, unsigned *, int *))                                        \
    X(cuDevicePrimaryCtxRetain,   (wc_gpu_context *, int))                                         \
    X(cuFuncSetAttribute,         (wc_gpu_function, wc_gpu_function_attribute, int))               \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, (int *, wc_gpu_function, int, size_t))          \
    X(cuLaunchCooperativeKernel,                                                                   \
      (wc_gpu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,      \
       wc_gpu_stream, void **))                                                                    \
    X(cuPointerGetAttributes,     (unsigned, wc_gpu_pointer_attribute *, void **, wc_gpu_address)) \
    X(cuMemcpy,                   (wc_gpu_address, wc_gpu_address, size_t))                        \
    X(cuMemcpyAsync,              (wc_gpu_address, wc_gpu_address, size_t, wc_gpu_stream))         \
    X(cuMemcpy2DUnaligned_v2,     (const wc_gpu_copy_2d *))                                        \
    X(cuMemcpy2DAsync_v2,         (const wc_gpu_copy_2d *, wc_gpu_stream))

#define WC_HIP_CALLS(X)                                                                            \
    X(hipGetDevice,                (int *))                                                        \
    X(hipSetDevice,                (int))                                                          \
    X(hipGetDevicePropertiesR0600, (wc_gpu_properties *, int))                                     \
    X(hipDeviceGetLimit,           (size_t *, wc_gpu_limit))                                       \
    X(hipDeviceSetLimit,           (wc_gpu_limit, size_t))                                         \
    X(hipGetLastError,             (void))                                                         \
    X(hipPointerGetAttributes,     (wc_gpu_pointer_info *, const void *))                          \
    X(hipMemcpyAsync,              (void *, const void *, size_t, wc_gpu_direction, wc_gpu_stream)) \
    X(hipMemcpy2DAsync,                                                                            \
      (void *, size_t, const void *, size_t, size_t, size_t, wc_gpu_direction, wc_gpu_stream))

/*    ours                      value  CUDA's, then HIP's */
#define WC_COMMON_CONSTANTS(X)                                                                     \
    X(WC_GPU_INVALID_VALUE,       1, CUDA_ERROR_INVALID_VALUE, hipErrorInvalidValue)               \
    X(WC_GPU_OUT_OF_MEMORY,       2, CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory)                \
    X(WC_GPU_DEINITIALIZED,       4, CUDA_ERROR_DEINITIALIZED, hipErrorDeinitialized)              \
    X(WC_GPU_NO_DEVICE,         100, CUDA_ERROR_NO_DEVICE, hipErrorNoDevice)                       \
    X(WC_GPU_INVALID_CONTEXT,   201, CUDA_ERROR_INVALID_CONTEXT, hipErrorInvalidContext)           \
    X(WC_GPU_INVALID_HANDLE,    400, CUDA_ERROR_INVALID_HANDLE, hipErrorInvalidHandle)             \
    X(WC_GPU_NOT_READY,         600, CUDA_ERROR_NOT_READY, hipErrorNotReady)                       \
    X(WC_GPU_ILLEGAL_ADDRESS,   700, CUDA_ERROR_ILLEGAL_ADDRESS, hipErrorIllegalAddress)           \
    X(WC_GPU_OUT_OF_RESOURCES,  701, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources) \
    X(WC_GPU_TIMEOUT,           702, CUDA_ERROR_LAUNCH_TIMEOUT, hipErrorLaunchTimeOut)             \
    X(WC_GPU_CONTEXT_DESTROYED, 709, CUDA_ERROR_CONTEXT_IS_DESTROYED, hipErrorContextIsDestroyed)  \
    X(WC_GPU_ASSERT,            710, CUDA_ERROR_ASSERT, hipErrorAssert)                            \
    X(WC_GPU_LAUNCH_FAILED,     719, CUDA_ERROR_LAUNCH_FAILED, hipErrorLaunchFailure)              \
    X(WC_GPU_FUNCTION_THREADS,    0, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,                      \
      HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)                                                    \
    X(WC_GPU_FUNCTION_SHARED,     1, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,                          \
      HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)                                                        \
    X(WC_GPU_FUNCTION_LOCAL,      3, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,                           \
      HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)                                                         \
    X(WC_GPU_LIMIT_STACK,         0, CU_LIMIT_STACK_SIZE, hipLimitStackSize)                       \
    X(WC_GPU_ARGUMENT_BUFFER,     1, CU_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_POINTER) \
    X(WC_GPU_ARGUMENT_SIZE,       2, CU_LAUNCH_PARAM_BUFFER_SIZE, HIP_LAUNCH_PARAM_BUFFER_SIZE)    \
    X(WC_GPU_PINNED_PORTABLE,     1, CU_MEMHOSTALLOC_PORTABLE, hipHostMallocPortable)              \
    X(WC_GPU_PINNED_MAPPED,       2, CU_MEMHOSTALLOC_DEVICEMAP, hipHostMallocMapped)               \
    X(WC_GPU_REGISTER_PORTABLE,   1, CU_MEMHOSTREGISTER_PORTABLE, hipHostRegisterPortable)         \
    X(WC_GPU_REGISTER_MAPPED,     2, CU_MEMHOSTREGISTER_DEVICEMAP, hipHostRegisterMapped)          \
    X(WC_GPU_MANAGED_GLOBAL,      1, CU_MEM_ATTACH_GLOBAL, hipMemAttachGlobal)                     \
    X(WC_GPU_STREAM_NON_BLOCKING, 1, CU_STREAM_NON_BLOCKING, hipStreamNonBlocking)                 \
    X(WC_GPU_EVENT_NO_TIMING,     2, CU_EVENT_DISABLE_TIMING, hipEventDisableTiming)               \
    X(WC_GPU_CAPTURE_RELAXED,     2, CU_STREAM_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed)  \
    X(WC_GPU_MEMORY_HOST,         1, CU_MEMORYTYPE_HOST, hipMemoryTypeHost)                        \
    X(WC_GPU_MEMORY_DEVICE,       2, CU_MEMORYTYPE_DEVICE, hipMemoryTypeDevice)

/* These keep the vendor's name, after WC_. */
#define WC_CUDA_CONSTANTS(X)                                       \
    X(CUDA_ERROR_STUB_LIBRARY, 34)                                 \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                        \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                       \
    X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                           \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, 20)                        \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)            \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)   \
    X(CU_COMPUTEMODE_PROHIBITED, 2)                                \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)          \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                  \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                       \
    X(CU_LIMIT_MALLOC_HEAP_SIZE, 2)                                \
    X(CU_LAUNCH_PARAM_END, 0)                                      \
    X(CU_MEMORYTYPE_UNIFIED, 4)                                    \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                         \
    X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)

#define WC_HIP_CONSTANTS(X)                            \
    X(hipDeviceAttributeMaxBlockDimX, 26)              \
    X(hipDeviceAttributeMaxGridDimX, 29)               \
    X(hipDeviceAttributeMultiprocessorCount, 63)       \
    X(hipDeviceAttributeMaxSharedMemoryPerBlock, 74)   \
    X(hipDeviceAttributeWarpSize, 87)                  \
    X(hipErrorInvalidConfiguration, 9)                 \
    X(hipErrorInvalidDevicePointer, 17)                \
    X(hipMemcpyDefault, 4)                             \
    X(hipMemoryTypeManaged, 3)                         \
    X(HIP_LAUNCH_PARAM_END, 3)
/* clang-format on */

#include <stddef.h>

/* CUDA_MEMCPY2D, without its arrays. */
struct wc_cuda_copy_2d {
    struct wc_cuda_copy_end {
        size_t x_bytes, y;
        unsigned memory_type;
        const void *host, *device, *array;
        size_t pitch_bytes;
    } from, to;
    size_t row_bytes, rows;
};

/* hipDeviceProp_t of HIP 6 and 7. */
struct wc_hip_properties {
    _Alignas(8) char before[1160];
    char arch[256];
    char after[56];
};

/* hipPointerAttribute_t. */
struct wc_hip_pointer_info {
    unsigned memory_type;
    int device;
    void *device_pointer, *host_pointer;
    int is_managed;
    unsigned flags;
};

#endif
