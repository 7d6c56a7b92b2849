/* What the tests of graphs share. Kernel nodes append digits to the first word of `data`. */
#ifndef WC_TESTS_DROPIN_GRAPHS_H
#define WC_TESTS_DROPIN_GRAPHS_H

#include "fixture.h"

static CUdeviceptr data;

static inline CUgraph new_graph(void)
{
    CUgraph graph = NULL;
    OK(cuGraphCreate(&graph, 0));
    return graph;
}

/* Valid until the next call. */
static inline const CUDA_KERNEL_NODE_PARAMS *appending(unsigned digit)
{
    static unsigned kept_digit;
    static void *arguments[] = {&data, &kept_digit};
    static CUDA_KERNEL_NODE_PARAMS launch;
    kept_digit = digit;
    launch = (CUDA_KERNEL_NODE_PARAMS){load("append"), 1, 1, 1, 1, 1, 1, .kernelParams = arguments};
    return &launch;
}

static inline CUgraphNode add_digit(CUgraph graph, unsigned digit, CUgraphNode after)
{
    CUgraphNode node = NULL;
    OK(cuGraphAddKernelNode(&node, graph, after ? &after : NULL, after != NULL, appending(digit)));
    return node;
}

static inline CUgraphExec instantiate(CUgraph graph)
{
    CUgraphExec executable = NULL;
    OK(cuGraphInstantiate(&executable, graph, 0));
    return executable;
}

static inline unsigned result_of(CUgraphExec executable)
{
    OK(cuMemsetD32(data, 0, 1));
    OK(cuGraphLaunch(executable, NULL));
    return word_at(data, 0);
}

#endif
