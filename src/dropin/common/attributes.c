/* What a device that is not NVIDIA's says of itself. The driver and cudart number these alike. */
#include "dropin/common/identity.h"

#include "abi/manifest.h"
#include "runtime/core/textures.h"
#include "runtime/work/streams.h"

#include <limits.h>
#include <string.h>
#include <warpc/cuda/driver_types.h>

int wc_device_attribute(const warpc_device *device, int attribute)
{
    const bool is_cpu = strcmp(device->kind, "cpu") == 0;
    const size_t values[] = {
        [cudaDevAttrMaxThreadsPerBlock] = device->max_block_threads,
        [cudaDevAttrMaxBlockDimX] = device->max_block[0],
        [cudaDevAttrMaxBlockDimY] = device->max_block[1],
        [cudaDevAttrMaxBlockDimZ] = device->max_block[2],
        [cudaDevAttrMaxGridDimX] = device->max_grid[0],
        [cudaDevAttrMaxGridDimY] = device->max_grid[1],
        [cudaDevAttrMaxGridDimZ] = device->max_grid[2],
        [cudaDevAttrMaxSharedMemoryPerBlock] = WC_DEFAULT_SHARED_BYTES,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = device->max_shared_bytes,
        [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = device->max_shared_bytes,
        [cudaDevAttrTotalConstantMemory] = WC_MAX_CONSTANT_BYTES,
        [cudaDevAttrWarpSize] = WC_CUDA_WARP_LANES,
        [cudaDevAttrMultiProcessorCount] = device->multiprocessors,
        /* A thread of the CPU runs one block at a time. */
        [cudaDevAttrMaxBlocksPerMultiprocessor] = 1,
        [cudaDevAttrMaxThreadsPerMultiProcessor] = device->max_block_threads,
        [cudaDevAttrComputeCapabilityMajor] = WC_COMPUTE_MAJOR,
        [cudaDevAttrComputeCapabilityMinor] = WC_COMPUTE_MINOR,
        [cudaDevAttrPciBusId] = WC_PCI_BUS,
        [cudaDevAttrMaxPitch] = INT_MAX,

        [cudaDevAttrTextureAlignment] = WC_TEXTURE_ALIGNMENT,
        [cudaDevAttrSurfaceAlignment] = WC_TEXTURE_ALIGNMENT,
        [cudaDevAttrTexturePitchAlignment] = WC_TEXTURE_PITCH_ALIGNMENT,
        [cudaDevAttrMaxTexture1DWidth] = WC_MAX_TEXTURE_WIDTH,
        [cudaDevAttrMaxTexture1DLinearWidth] = WC_MAX_LINEAR_TEXELS,
        [cudaDevAttrMaxTexture2DWidth] = WC_MAX_TEXTURE_WIDTH,
        [cudaDevAttrMaxTexture2DHeight] = WC_MAX_TEXTURE_HEIGHT,
        [cudaDevAttrMaxTexture3DWidth] = WC_MAX_TEXTURE_3D_SIZE,
        [cudaDevAttrMaxTexture3DHeight] = WC_MAX_TEXTURE_3D_SIZE,
        [cudaDevAttrMaxTexture3DDepth] = WC_MAX_TEXTURE_3D_SIZE,
        [cudaDevAttrMaxTexture1DLayeredWidth] = WC_MAX_LAYERED_SIZE,
        [cudaDevAttrMaxTexture1DLayeredLayers] = WC_MAX_TEXTURE_LAYERS,
        [cudaDevAttrMaxTexture2DLayeredWidth] = WC_MAX_LAYERED_SIZE,
        [cudaDevAttrMaxTexture2DLayeredHeight] = WC_MAX_LAYERED_SIZE,
        [cudaDevAttrMaxTexture2DLayeredLayers] = WC_MAX_TEXTURE_LAYERS,

        [cudaDevAttrGpuOverlap] = true,
        [cudaDevAttrAsyncEngineCount] = 1,
        [cudaDevAttrConcurrentKernels] = true,
        [cudaDevAttrCanMapHostMemory] = true,
        [cudaDevAttrUnifiedAddressing] = true,
        [cudaDevAttrManagedMemory] = true,
        [cudaDevAttrMemoryPoolsSupported] = true,
        [cudaDevAttrStreamPrioritiesSupported] = true,
        [cudaDevAttrCooperativeLaunch] = true,
        [cudaDevAttrCooperativeMultiDeviceLaunch] = true,
        [cudaDevAttrGlobalL1CacheSupported] = true,
        [cudaDevAttrLocalL1CacheSupported] = true,
        [cudaDevAttrConcurrentManagedAccess] = is_cpu,
        [cudaDevAttrHostRegisterSupported] = true,
        [cudaDevAttrHostRegisterReadOnlySupported] = is_cpu,
        [cudaDevAttrCanUseHostPointerForRegisteredMem] = is_cpu,

        /* Nominal, since programs divide by them. */
        [cudaDevAttrMaxRegistersPerBlock] = 64 << 10,
        [cudaDevAttrMaxRegistersPerMultiprocessor] = 64 << 10,
        [cudaDevAttrClockRate] = 1000 * 1000,
        [cudaDevAttrMemoryClockRate] = 1000 * 1000,
        [cudaDevAttrGlobalMemoryBusWidth] = 128,
        [cudaDevAttrL2CacheSize] = 1 << 20,
        [cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2,
    };
    if ((unsigned)attribute >= sizeof values / sizeof *values)
        return 0;
    return values[attribute] < INT_MAX ? (int)values[attribute] : INT_MAX;
}

void *wc_stream_hints(struct wc_api_stream *stream)
{
    static const cudaStreamAttrValue first[] = {
        [cudaStreamAttributeSynchronizationPolicy] = {.syncPolicy = cudaSyncPolicyAuto},
        [cudaStreamAttributeMemSyncDomainMap] = {.memSyncDomainMap = {0, 1}},
        [cudaStreamAttributeMemSyncDomain] = {.memSyncDomain = cudaLaunchMemSyncDomainDefault}};
    return stream->hints ? stream->hints : (stream->hints = wc_duplicate(first, sizeof first));
}
