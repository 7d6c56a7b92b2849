/* The variants that a file calls if its stream 0 is each thread's own, and not the legacy one. */
#include "dropin/cudart/call.h"

_Thread_local bool wc_rt_is_per_thread;

/* Numbers its arguments from the last, and applies F to each. */
#define EACH_1(F, a) F(a, 1)
#define EACH_2(F, a, ...) F(a, 2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, a, ...) F(a, 3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, a, ...) F(a, 4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, a, ...) F(a, 5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, a, ...) F(a, 6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, a, ...) F(a, 7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, a, ...) F(a, 8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, a, ...) F(a, 9), EACH_8(F, __VA_ARGS__)
#define TENTH(a, b, c, d, e, f, g, h, i, tenth, ...) tenth
#define EACH(F, ...)                                                                           \
    TENTH(__VA_ARGS__, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, \
          0)(F, __VA_ARGS__)
#define PARAMETER(type, number) type p##number
#define ARGUMENT(type, number) p##number

/* Takes the function's name and the types of its parameters, which the prototype checks. */
#define VARIANT(name, ...)                                           \
    __typeof__(name) name##_ptsz;                                    \
    cudaError_t name##_ptsz(EACH(PARAMETER, __VA_ARGS__))            \
    {                                                                \
        wc_rt_is_per_thread = true;                                  \
        const cudaError_t error = name(EACH(ARGUMENT, __VA_ARGS__)); \
        wc_rt_is_per_thread = false;                                 \
        return error;                                                \
    }

/* clang-format off */
VARIANT(cudaMemPrefetchAsync, const void *, size_t, int, cudaStream_t)
VARIANT(cudaStreamAttachMemAsync, cudaStream_t, void *, size_t, unsigned)
VARIANT(cudaMallocAsync, void **, size_t, cudaStream_t)
VARIANT(cudaMallocFromPoolAsync, void **, size_t, cudaMemPool_t, cudaStream_t)
VARIANT(cudaFreeAsync, void *, cudaStream_t)
VARIANT(cudaMemcpy, void *, const void *, size_t, enum cudaMemcpyKind)
VARIANT(cudaMemcpyAsync, void *, const void *, size_t, enum cudaMemcpyKind, cudaStream_t)
VARIANT(cudaMemcpy2D, void *, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind)
VARIANT(cudaMemcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t,
        enum cudaMemcpyKind, cudaStream_t)
VARIANT(cudaMemcpy3D, const struct cudaMemcpy3DParms *)
VARIANT(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms *, cudaStream_t)
VARIANT(cudaMemcpyPeer, void *, int, const void *, int, size_t)
VARIANT(cudaMemcpyPeerAsync, void *, int, const void *, int, size_t, cudaStream_t)
VARIANT(cudaMemcpyToSymbol, const void *, const void *, size_t, size_t, enum cudaMemcpyKind)
VARIANT(cudaMemcpyToSymbolAsync, const void *, const void *, size_t, size_t, enum cudaMemcpyKind,
        cudaStream_t)
VARIANT(cudaMemcpyFromSymbol, void *, const void *, size_t, size_t, enum cudaMemcpyKind)
VARIANT(cudaMemcpyFromSymbolAsync, void *, const void *, size_t, size_t, enum cudaMemcpyKind,
        cudaStream_t)
VARIANT(cudaMemcpy2DToArray, cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t,
        enum cudaMemcpyKind)
VARIANT(cudaMemcpy2DToArrayAsync, cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t,
        enum cudaMemcpyKind, cudaStream_t)
VARIANT(cudaMemcpy2DFromArray, void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
        enum cudaMemcpyKind)
VARIANT(cudaMemcpy2DFromArrayAsync, void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
        enum cudaMemcpyKind, cudaStream_t)
VARIANT(cudaMemcpy2DArrayToArray, cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
        enum cudaMemcpyKind)
VARIANT(cudaMemcpyToArray, cudaArray_t, size_t, size_t, const void *, size_t,
        enum cudaMemcpyKind)
VARIANT(cudaMemcpyToArrayAsync, cudaArray_t, size_t, size_t, const void *, size_t,
        enum cudaMemcpyKind, cudaStream_t)
VARIANT(cudaMemcpyFromArray, void *, cudaArray_const_t, size_t, size_t, size_t,
        enum cudaMemcpyKind)
VARIANT(cudaMemcpyFromArrayAsync, void *, cudaArray_const_t, size_t, size_t, size_t,
        enum cudaMemcpyKind, cudaStream_t)
VARIANT(cudaMemcpyArrayToArray, cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t,
        enum cudaMemcpyKind)
VARIANT(cudaMemset, void *, int, size_t)
VARIANT(cudaMemsetAsync, void *, int, size_t, cudaStream_t)
VARIANT(cudaMemset2D, void *, size_t, int, size_t, size_t)
VARIANT(cudaMemset2DAsync, void *, size_t, int, size_t, size_t, cudaStream_t)
VARIANT(cudaMemset3D, struct cudaPitchedPtr, int, struct cudaExtent)
VARIANT(cudaMemset3DAsync, struct cudaPitchedPtr, int, struct cudaExtent, cudaStream_t)
VARIANT(warpc_cuda_fill_, const struct cudaMemsetParams *, cudaStream_t, int)
VARIANT(cudaStreamSynchronize, cudaStream_t)
VARIANT(cudaStreamQuery, cudaStream_t)
VARIANT(cudaStreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned)
VARIANT(cudaStreamGetFlags, cudaStream_t, unsigned *)
VARIANT(cudaStreamGetPriority, cudaStream_t, int *)
VARIANT(cudaStreamGetId, cudaStream_t, unsigned long long *)
VARIANT(cudaStreamAddCallback, cudaStream_t, cudaStreamCallback_t, void *, unsigned)
VARIANT(cudaLaunchHostFunc, cudaStream_t, cudaHostFn_t, void *)
VARIANT(cudaEventRecord, cudaEvent_t, cudaStream_t)
VARIANT(cudaEventRecordWithFlags, cudaEvent_t, cudaStream_t, unsigned)
VARIANT(cudaLaunchKernel, const void *, dim3, dim3, void **, size_t, cudaStream_t)
VARIANT(cudaLaunchCooperativeKernel, const void *, dim3, dim3, void **, size_t, cudaStream_t)
VARIANT(cudaLaunchKernelExC, const cudaLaunchConfig_t *, const void *, void **)
VARIANT(cudaStreamBeginCapture, cudaStream_t, enum cudaStreamCaptureMode)
VARIANT(cudaStreamEndCapture, cudaStream_t, cudaGraph_t *)
VARIANT(cudaStreamIsCapturing, cudaStream_t, enum cudaStreamCaptureStatus *)
VARIANT(cudaStreamGetCaptureInfo, cudaStream_t, enum cudaStreamCaptureStatus *,
        unsigned long long *, cudaGraph_t *, const cudaGraphNode_t **, size_t *)
VARIANT(cudaStreamGetCaptureInfo_v3, cudaStream_t, enum cudaStreamCaptureStatus *,
        unsigned long long *, cudaGraph_t *, const cudaGraphNode_t **, const cudaGraphEdgeData **,
        size_t *)
VARIANT(cudaStreamBeginCaptureToGraph, cudaStream_t, cudaGraph_t, const cudaGraphNode_t *,
        const cudaGraphEdgeData *, size_t, enum cudaStreamCaptureMode)
VARIANT(cudaStreamUpdateCaptureDependencies, cudaStream_t, cudaGraphNode_t *, size_t, unsigned)
VARIANT(cudaStreamUpdateCaptureDependencies_v2, cudaStream_t, cudaGraphNode_t *,
        const cudaGraphEdgeData *, size_t, unsigned)
VARIANT(cudaStreamGetDevice, cudaStream_t, int *)
VARIANT(cudaStreamGetAttribute, cudaStream_t, cudaStreamAttrID, cudaStreamAttrValue *)
VARIANT(cudaStreamSetAttribute, cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *)
VARIANT(cudaStreamCopyAttributes, cudaStream_t, cudaStream_t)
VARIANT(cudaMemcpy3DPeer, const struct cudaMemcpy3DPeerParms *)
VARIANT(cudaMemcpy3DPeerAsync, const struct cudaMemcpy3DPeerParms *, cudaStream_t)
VARIANT(cudaGetDriverEntryPoint, const char *, void **, unsigned long long,
        enum cudaDriverEntryPointQueryResult *)
VARIANT(cudaGetDriverEntryPointByVersion, const char *, void **, unsigned, unsigned long long,
        enum cudaDriverEntryPointQueryResult *)
VARIANT(cudaGraphUpload, cudaGraphExec_t, cudaStream_t)
VARIANT(cudaGraphLaunch, cudaGraphExec_t, cudaStream_t)
/* clang-format on */

/* A stub calls cudaLaunchKernel() by that name, so the stream is settled here. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-redundant-parentheses)
__typeof__(__cudaPushCallConfiguration) __cudaPushCallConfiguration_ptsz;
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                          cudaStream_t stream)
{
    return __cudaPushCallConfiguration(grid, block, shared_bytes,
                                       stream ? stream : cudaStreamPerThread);
}
