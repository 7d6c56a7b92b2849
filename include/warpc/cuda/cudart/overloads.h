/* The runtime API's C++ forms: typed pointers, variables by reference, kernels by name, and the
 * parameters that a function has in other versions of CUDA. */
#ifndef WARPC_CUDART_OVERLOADS_H
#define WARPC_CUDART_OVERLOADS_H

#include "../cuda_runtime_api.h"

/* A program may include this within extern "C". Each function is static, since files can differ in
 * their default stream. */
extern "C++" {

#define WARPC_FORM_ static inline cudaError_t
#define WARPC_TYPED_ template <class T> WARPC_FORM_
#define WARPC_ADDRESS_(variable) ((const void *)__builtin_addressof(variable))

/* Memory */

WARPC_TYPED_ cudaMalloc(T **pointer, size_t bytes)
{
    return ::cudaMalloc((void **)(void *)pointer, bytes);
}

WARPC_TYPED_ cudaMallocPitch(T **pointer, size_t *pitch_bytes, size_t row_bytes, size_t rows)
{
    return ::cudaMallocPitch((void **)(void *)pointer, pitch_bytes, row_bytes, rows);
}

WARPC_TYPED_ cudaMallocManaged(T **pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal)
{
    return ::cudaMallocManaged((void **)(void *)pointer, bytes, flags);
}

WARPC_TYPED_ cudaHostAlloc(T **pointer, size_t bytes, unsigned flags)
{
    return ::cudaHostAlloc((void **)(void *)pointer, bytes, flags);
}

WARPC_TYPED_ cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0)
{
    return ::cudaHostAlloc((void **)(void *)pointer, bytes, flags);
}

WARPC_TYPED_ cudaHostGetDevicePointer(T **address, void *pointer, unsigned flags)
{
    return ::cudaHostGetDevicePointer((void **)(void *)address, pointer, flags);
}

WARPC_TYPED_ cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream)
{
    return ::cudaMallocAsync((void **)(void *)pointer, bytes, stream);
}

WARPC_TYPED_ cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)(void *)pointer, bytes, pool, stream);
}

WARPC_TYPED_ cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                     cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)(void *)pointer, bytes, pool, stream);
}

WARPC_TYPED_ cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t bytes = 0,
                                      unsigned flags = cudaMemAttachSingle)
{
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, bytes, flags);
}

/* CUDA 13 takes a location for the device. */

static inline int warpc_device_at_(cudaMemLocation location)
{
    if (location.type == cudaMemLocationTypeInvalid)
        return cudaInvalidDeviceId;
    return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

WARPC_FORM_ cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location)
{
    return ::cudaMemAdvise(pointer, bytes, advice, warpc_device_at_(location));
}

WARPC_FORM_ cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream = 0)
{
    return ::cudaMemPrefetchAsync(flags ? 0 : pointer, bytes, warpc_device_at_(location), stream);
}

/* Variables */

WARPC_TYPED_ cudaGetSymbolAddress(void **address, const T &symbol)
{
    return ::cudaGetSymbolAddress(address, WARPC_ADDRESS_(symbol));
}

WARPC_TYPED_ cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    return ::cudaGetSymbolSize(bytes, WARPC_ADDRESS_(symbol));
}

WARPC_TYPED_ cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return ::cudaMemcpyToSymbol(WARPC_ADDRESS_(symbol), from, bytes, offset, kind);
}

WARPC_TYPED_ cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes,
                                     size_t offset = 0,
                                     cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                     cudaStream_t stream = 0)
{
    return ::cudaMemcpyToSymbolAsync(WARPC_ADDRESS_(symbol), from, bytes, offset, kind, stream);
}

WARPC_TYPED_ cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                  cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return ::cudaMemcpyFromSymbol(to, WARPC_ADDRESS_(symbol), bytes, offset, kind);
}

WARPC_TYPED_ cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                       cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                       cudaStream_t stream = 0)
{
    return ::cudaMemcpyFromSymbolAsync(to, WARPC_ADDRESS_(symbol), bytes, offset, kind, stream);
}

/* Events and graphs */

WARPC_FORM_ cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return ::cudaEventCreateWithFlags(event, flags);
}

/* CUDA 11's. */
WARPC_FORM_ cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 cudaGraphNode_t *error_node, char *log, size_t log_bytes)
{
    if (error_node)
        *error_node = 0;
    if (log && log_bytes)
        *log = '\0';
    return ::cudaGraphInstantiateWithFlags(executable, graph, 0);
}

WARPC_FORM_ cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphNode_t *error_node, cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo outcome;
    const cudaError_t error = ::cudaGraphExecUpdate(executable, graph, &outcome);
    if (error_node)
        *error_node = outcome.errorNode;
    if (result)
        *result = outcome.result;
    return error;
}

/* CUDA 13's, which take the data of edges. */

WARPC_FORM_ cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                     size_t count)
{
    return ::cudaGraphAddDependencies_v2(graph, from, to, data, count);
}

WARPC_FORM_ cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                        size_t count)
{
    return ::cudaGraphRemoveDependencies_v2(graph, from, to, data, count);
}

WARPC_FORM_ cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *data, size_t *count)
{
    return ::cudaGraphGetEdges_v2(graph, from, to, data, count);
}

WARPC_FORM_ cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *data, size_t *count)
{
    return ::cudaGraphNodeGetDependencies_v2(node, nodes, data, count);
}

WARPC_FORM_ cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *data, size_t *count)
{
    return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, data, count);
}

WARPC_FORM_ cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *data,
                             size_t count, cudaGraphNodeParams *description)
{
    return ::cudaGraphAddNode_v2(node, graph, dependencies, data, count, description);
}

WARPC_FORM_ cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **frontier,
                                     const cudaGraphEdgeData **data, size_t *count)
{
    return ::cudaStreamGetCaptureInfo_v3(stream, status, id, graph, frontier, data, count);
}

WARPC_FORM_ cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *nodes,
                                                const cudaGraphEdgeData *data, size_t count,
                                                unsigned flags = 0)
{
    return ::cudaStreamUpdateCaptureDependencies_v2(stream, nodes, data, count, flags);
}

/* The nodes that copy to and from variables. `head` are the parameters that name the node. */
#define WARPC_SPREAD_(...) __VA_ARGS__
#define WARPC_SYMBOL_NODES_(name, head, arguments)                                              \
    WARPC_TYPED_ name##ToSymbol(head, const T &symbol, const void *from, size_t bytes,          \
                                size_t offset, cudaMemcpyKind kind)                             \
    {                                                                                           \
        return ::name##ToSymbol(WARPC_SPREAD_ arguments, WARPC_ADDRESS_(symbol), from, bytes,   \
                                offset, kind);                                                  \
    }                                                                                           \
    WARPC_TYPED_ name##FromSymbol(head, void *to, const T &symbol, size_t bytes, size_t offset, \
                                  cudaMemcpyKind kind)                                          \
    {                                                                                           \
        return ::name##FromSymbol(WARPC_SPREAD_ arguments, to, WARPC_ADDRESS_(symbol), bytes,   \
                                  offset, kind);                                                \
    }
WARPC_SYMBOL_NODES_(cudaGraphAddMemcpyNode, WARPC_NEW_NODE_, (node, graph, dependencies, count))
WARPC_SYMBOL_NODES_(cudaGraphMemcpyNodeSetParams, WARPC_OLD_NODE_, (node))
WARPC_SYMBOL_NODES_(cudaGraphExecMemcpyNodeSetParams, WARPC_EXEC_NODE_, (executable, node))

template <class T> static void warpc_delete_(void *object)
{
    delete static_cast<T *>(object);
}

WARPC_TYPED_ cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned count,
                                  unsigned flags)
{
    return ::cudaUserObjectCreate(object, owned, warpc_delete_<T>, count, flags);
}

/* Kernels */

WARPC_TYPED_ cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                              size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

WARPC_TYPED_ cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                         size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_bytes,
                                         stream);
}

#if __cplusplus >= 201103L
template <class... Parameters>
WARPC_FORM_ warpc_launch_converted_(const cudaLaunchConfig_t *config, const void *kernel,
                                    Parameters... values)
{
    void *arguments[] = {(void *)__builtin_addressof(values)..., 0};
    return ::cudaLaunchKernelExC(config, kernel, arguments);
}

template <class... Parameters, class... Arguments>
WARPC_FORM_ cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments)
{
    cudaError_t (*launch)(const cudaLaunchConfig_t *, const void *, Parameters...) =
        warpc_launch_converted_<Parameters...>;
    return launch(config, (const void *)kernel, static_cast<Arguments &&>(arguments)...);
}
#endif

WARPC_TYPED_ cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

WARPC_TYPED_ cudaFuncGetName(const char **name, T *kernel)
{
    return ::cudaFuncGetName(name, (const void *)kernel);
}

WARPC_TYPED_ cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

WARPC_TYPED_ cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config)
{
    return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}

WARPC_TYPED_ cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config)
{
    return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

/* Occupancy */

WARPC_TYPED_ cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads,
                                                           size_t shared_bytes)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                           shared_bytes);
}

WARPC_TYPED_ cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel,
                                                                    int threads,
                                                                    size_t shared_bytes,
                                                                    unsigned flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                    threads, shared_bytes, flags);
}

WARPC_TYPED_ cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, T *kernel, int blocks,
                                                       int threads)
{
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(bytes, (const void *)kernel, blocks,
                                                       threads);
}

/* Tries each number of warps, and keeps the largest block that puts the most threads on a
 * multiprocessor. */
template <class SharedBytesFor, class T>
WARPC_FORM_ cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid, int *block, T kernel,
                                                                    SharedBytesFor shared_bytes_for,
                                                                    int limit = 0,
                                                                    unsigned flags = 0)
{
    cudaFuncAttributes attributes;
    int device = 0, multiprocessors = 0, blocks, best_blocks = 0, best_threads = 0;
    cudaError_t error =
        ::cudaFuncGetAttributes(grid && block ? &attributes : 0, (const void *)kernel);
    if (error || (error = ::cudaGetDevice(&device)) ||
        (error =
             ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device)))
        return error;
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
        limit = attributes.maxThreadsPerBlock;
    for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
        error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, (const void *)kernel, threads, shared_bytes_for(threads), flags);
        if (error)
            return error;
        if (blocks * threads > best_blocks * best_threads) {
            best_blocks = blocks;
            best_threads = threads;
        }
    }
    *grid = best_blocks * multiprocessors;
    *block = best_threads;
    return cudaSuccess;
}

template <class SharedBytesFor, class T>
WARPC_FORM_ cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, T kernel,
                                                           SharedBytesFor shared_bytes_for,
                                                           int limit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid, block, kernel,
                                                                     shared_bytes_for, limit);
}

struct warpc_fixed_bytes_ {
    size_t bytes;
    size_t operator()(int) const
    {
        return bytes;
    }
};

WARPC_TYPED_ cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block, T kernel,
                                                         size_t shared_bytes = 0, int limit = 0,
                                                         unsigned flags = 0)
{
    const warpc_fixed_bytes_ fixed = {shared_bytes};
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid, block, kernel, fixed,
                                                                     limit, flags);
}

WARPC_TYPED_ cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, T kernel,
                                                size_t shared_bytes = 0, int limit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeWithFlags(grid, block, kernel, shared_bytes, limit);
}
}

#endif
