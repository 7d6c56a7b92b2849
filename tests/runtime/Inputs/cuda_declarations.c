/* Compiles only if gpu/calls.h agrees with cuda.h. */
#include "runtime/gpu/calls.h"

#if __has_include(<cuda.h>)
#include <cuda.h>
#include <stdint.h>

typedef CUdeviceptr wc_gpu_address;
typedef CUcontext wc_gpu_context;
typedef CUmodule wc_gpu_module;
typedef CUfunction wc_gpu_function;
typedef CUstream wc_gpu_stream;
typedef CUevent wc_gpu_event;
typedef CUresult wc_gpu_result;
typedef CUdevice_attribute wc_gpu_device_attribute;
typedef CUfunction_attribute wc_gpu_function_attribute;
typedef CUpointer_attribute wc_gpu_pointer_attribute;
typedef CUjit_option wc_gpu_jit_option;
typedef CUstreamCaptureStatus wc_gpu_capture_status;
typedef CUstreamCaptureMode wc_gpu_capture_mode;
typedef CUlimit wc_gpu_limit;
typedef CUDA_MEMCPY2D wc_gpu_copy_2d;

#define SAME_TYPE(name, parameters) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), CUresult parameters), #name);
#define SAME_COMMON_TYPE(ours, name, hip, parameters) SAME_TYPE(name, parameters)
WC_COMMON_CALLS(SAME_COMMON_TYPE)
WC_CUDA_CALLS(SAME_TYPE)

#define SAME_VALUE(name, value) _Static_assert((uintptr_t)(name) == (value), #name);
#define SAME_COMMON_VALUE(ours, value, name, hip) SAME_VALUE(name, value)
WC_COMMON_CONSTANTS(SAME_COMMON_VALUE)
WC_CUDA_CONSTANTS(SAME_VALUE)
SAME_VALUE(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + 2)
SAME_VALUE(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + 2)

#define SAME_PLACE(theirs, ours) \
    SAME_VALUE(offsetof(CUDA_MEMCPY2D, theirs), offsetof(struct wc_cuda_copy_2d, ours))
SAME_PLACE(srcMemoryType, from.memory_type)
SAME_PLACE(srcHost, from.host)
SAME_PLACE(srcDevice, from.device)
SAME_PLACE(srcPitch, from.pitch_bytes)
SAME_PLACE(dstMemoryType, to.memory_type)
SAME_PLACE(dstHost, to.host)
SAME_PLACE(dstDevice, to.device)
SAME_PLACE(dstPitch, to.pitch_bytes)
SAME_PLACE(WidthInBytes, row_bytes)
SAME_PLACE(Height, rows)
SAME_VALUE(sizeof(CUDA_MEMCPY2D), sizeof(struct wc_cuda_copy_2d))

/* Linked against the toolkit's stub, this shows that each name is exported as we spell it. */
#define REFER(name, parameters) extern char symbol_##name __asm__(#name);
#define REFER_COMMON(ours, name, hip, parameters) extern char symbol_##ours __asm__(#name);
WC_COMMON_CALLS(REFER_COMMON)
WC_CUDA_CALLS(REFER)
#define ADDRESS(name, ...) &symbol_##name,
const char *const symbols[] = {WC_COMMON_CALLS(ADDRESS) WC_CUDA_CALLS(ADDRESS)};
#endif
