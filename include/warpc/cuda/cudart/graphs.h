/* The functions for capture and graphs. This is part of cuda_runtime_api.h. */
#ifndef WARPC_CUDART_GRAPHS_H
#define WARPC_CUDART_GRAPHS_H

/* Capture */

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
    WARPC_STREAMED_(cudaStreamBeginCapture);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
    WARPC_STREAMED_(cudaStreamEndCapture);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
    WARPC_STREAMED_(cudaStreamIsCapturing);
cudaError_t
cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                         unsigned long long *id WARPC_OR_(0), cudaGraph_t *graph WARPC_OR_(0),
                         const cudaGraphNode_t **frontier WARPC_OR_(0), size_t *count WARPC_OR_(0))
    WARPC_STREAMED_(cudaStreamGetCaptureInfo);
cudaError_t
cudaStreamGetCaptureInfo_v3(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                            unsigned long long *id WARPC_OR_(0), cudaGraph_t *graph WARPC_OR_(0),
                            const cudaGraphNode_t **frontier WARPC_OR_(0),
                            const cudaGraphEdgeData **data WARPC_OR_(0), size_t *count WARPC_OR_(0))
    WARPC_STREAMED_(cudaStreamGetCaptureInfo_v3);
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *frontier,
                                          const cudaGraphEdgeData *data, size_t count,
                                          enum cudaStreamCaptureMode mode)
    WARPC_STREAMED_(cudaStreamBeginCaptureToGraph);
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *nodes,
                                                size_t count, unsigned flags WARPC_OR_(0))
    WARPC_STREAMED_(cudaStreamUpdateCaptureDependencies);
cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream, cudaGraphNode_t *nodes,
                                                   const cudaGraphEdgeData *data, size_t count,
                                                   unsigned flags WARPC_OR_(0))
    WARPC_STREAMED_(cudaStreamUpdateCaptureDependencies_v2);
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode);

/* Graphs */

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *count);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t original,
                                     cudaGraph_t clone);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags);

/* With the data of each edge, which must be of the default kind. */
cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                        size_t count);
cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                           const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                           size_t count);
cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                 cudaGraphEdgeData *data, size_t *count);
cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                            cudaGraphEdgeData *data, size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                              cudaGraphEdgeData *data, size_t *count);

/* Nodes. Most types have three calls with the same last parameters: they add such a node, change
 * it, and change its copy in an executable graph. */

#define WARPC_NEW_NODE_ \
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count
#define WARPC_OLD_NODE_ cudaGraphNode_t node
#define WARPC_EXEC_NODE_ cudaGraphExec_t executable, cudaGraphNode_t node
#define WARPC_BYTES_ void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind
#define WARPC_TO_SYMBOL_ \
    const void *symbol, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind
#define WARPC_FROM_SYMBOL_ \
    void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind

cudaError_t cudaGraphAddKernelNode(WARPC_NEW_NODE_, const struct cudaKernelNodeParams *description);
cudaError_t cudaGraphKernelNodeSetParams(WARPC_OLD_NODE_,
                                         const struct cudaKernelNodeParams *description);
cudaError_t cudaGraphExecKernelNodeSetParams(WARPC_EXEC_NODE_,
                                             const struct cudaKernelNodeParams *description);
cudaError_t cudaGraphKernelNodeGetParams(WARPC_OLD_NODE_, struct cudaKernelNodeParams *description);

cudaError_t cudaGraphAddMemcpyNode(WARPC_NEW_NODE_, const struct cudaMemcpy3DParms *description);
cudaError_t cudaGraphMemcpyNodeSetParams(WARPC_OLD_NODE_,
                                         const struct cudaMemcpy3DParms *description);
cudaError_t cudaGraphExecMemcpyNodeSetParams(WARPC_EXEC_NODE_,
                                             const struct cudaMemcpy3DParms *description);
cudaError_t cudaGraphMemcpyNodeGetParams(WARPC_OLD_NODE_, struct cudaMemcpy3DParms *description);

cudaError_t cudaGraphAddMemsetNode(WARPC_NEW_NODE_, const struct cudaMemsetParams *description);
cudaError_t cudaGraphMemsetNodeSetParams(WARPC_OLD_NODE_,
                                         const struct cudaMemsetParams *description);
cudaError_t cudaGraphExecMemsetNodeSetParams(WARPC_EXEC_NODE_,
                                             const struct cudaMemsetParams *description);
cudaError_t cudaGraphMemsetNodeGetParams(WARPC_OLD_NODE_, struct cudaMemsetParams *description);

cudaError_t cudaGraphAddHostNode(WARPC_NEW_NODE_, const struct cudaHostNodeParams *description);
cudaError_t cudaGraphHostNodeSetParams(WARPC_OLD_NODE_,
                                       const struct cudaHostNodeParams *description);
cudaError_t cudaGraphExecHostNodeSetParams(WARPC_EXEC_NODE_,
                                           const struct cudaHostNodeParams *description);
cudaError_t cudaGraphHostNodeGetParams(WARPC_OLD_NODE_, struct cudaHostNodeParams *description);

cudaError_t cudaGraphAddEventRecordNode(WARPC_NEW_NODE_, cudaEvent_t description);
cudaError_t cudaGraphEventRecordNodeSetEvent(WARPC_OLD_NODE_, cudaEvent_t description);
cudaError_t cudaGraphExecEventRecordNodeSetEvent(WARPC_EXEC_NODE_, cudaEvent_t description);
cudaError_t cudaGraphEventRecordNodeGetEvent(WARPC_OLD_NODE_, cudaEvent_t *description);

cudaError_t cudaGraphAddEventWaitNode(WARPC_NEW_NODE_, cudaEvent_t description);
cudaError_t cudaGraphEventWaitNodeSetEvent(WARPC_OLD_NODE_, cudaEvent_t description);
cudaError_t cudaGraphExecEventWaitNodeSetEvent(WARPC_EXEC_NODE_, cudaEvent_t description);
cudaError_t cudaGraphEventWaitNodeGetEvent(WARPC_OLD_NODE_, cudaEvent_t *description);

cudaError_t cudaGraphAddMemcpyNode1D(WARPC_NEW_NODE_, WARPC_BYTES_);
cudaError_t cudaGraphMemcpyNodeSetParams1D(WARPC_OLD_NODE_, WARPC_BYTES_);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(WARPC_EXEC_NODE_, WARPC_BYTES_);

cudaError_t cudaGraphAddMemcpyNodeToSymbol(WARPC_NEW_NODE_, WARPC_TO_SYMBOL_);
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(WARPC_OLD_NODE_, WARPC_TO_SYMBOL_);
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(WARPC_EXEC_NODE_, WARPC_TO_SYMBOL_);

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(WARPC_NEW_NODE_, WARPC_FROM_SYMBOL_);
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(WARPC_OLD_NODE_, WARPC_FROM_SYMBOL_);
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(WARPC_EXEC_NODE_, WARPC_FROM_SYMBOL_);

cudaError_t cudaGraphAddNode(WARPC_NEW_NODE_, struct cudaGraphNodeParams *description);
cudaError_t cudaGraphNodeSetParams(WARPC_OLD_NODE_, struct cudaGraphNodeParams *description);
cudaError_t cudaGraphExecNodeSetParams(WARPC_EXEC_NODE_, struct cudaGraphNodeParams *description);

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *data,
                                size_t count, struct cudaGraphNodeParams *description);
cudaError_t cudaGraphAddEmptyNode(WARPC_NEW_NODE_);
cudaError_t cudaGraphAddChildGraphNode(WARPC_NEW_NODE_, cudaGraph_t description);
cudaError_t cudaGraphExecChildGraphNodeSetParams(WARPC_EXEC_NODE_, cudaGraph_t description);
cudaError_t cudaGraphChildGraphNodeGetGraph(WARPC_OLD_NODE_, cudaGraph_t *description);
cudaError_t cudaGraphAddMemAllocNode(WARPC_NEW_NODE_, struct cudaMemAllocNodeParams *description);
cudaError_t cudaGraphMemAllocNodeGetParams(WARPC_OLD_NODE_,
                                           struct cudaMemAllocNodeParams *description);
cudaError_t cudaGraphAddMemFreeNode(WARPC_NEW_NODE_, void *description);
cudaError_t cudaGraphMemFreeNodeGetParams(WARPC_OLD_NODE_, void *pointer);

cudaError_t cudaGraphKernelNodeGetAttribute(WARPC_OLD_NODE_, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphKernelNodeSetAttribute(WARPC_OLD_NODE_, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from);

/* Executable graphs */

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags WARPC_OR_(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags WARPC_OR_(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *options);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
    WARPC_STREAMED_(cudaGraphUpload);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
    WARPC_STREAMED_(cudaGraphLaunch);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome);
cudaError_t cudaGraphNodeSetEnabled(WARPC_EXEC_NODE_, unsigned is_enabled);
cudaError_t cudaGraphNodeGetEnabled(WARPC_EXEC_NODE_, unsigned *is_enabled);

/* What graphs hold */

cudaError_t cudaDeviceGraphMemTrim(int device);
cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destructor,
                                 unsigned count, unsigned flags);
cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count WARPC_OR_(1));
cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count WARPC_OR_(1));
cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned count WARPC_OR_(1), unsigned flags WARPC_OR_(0));
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                       unsigned count WARPC_OR_(1));

#endif
