/* NVIDIA's own graphs, made by its stream capture. The runtime works without them, so their calls
 * are looked for only when a graph is first made. CUDA 12.0 has them all. */
#include "runtime/gpu/driver.h"

#include "runtime/core/exit.h"
#include "runtime/core/thread.h"

#include <dlfcn.h>
#include <string.h>

#define GRAPH_CALLS(X)                                                                     \
    X(cuStreamBeginCapture_v2, (void *, int))                                              \
    X(cuStreamUpdateCaptureDependencies, (void *, void **, size_t, unsigned))              \
    X(cuStreamGetCaptureInfo_v2, (void *, int *, uint64_t *, void **, void ***, size_t *)) \
    X(cuStreamEndCapture, (void *, void **))                                               \
    X(cuGraphInstantiateWithFlags, (void **, void *, unsigned long long))                  \
    X(cuGraphDestroy, (void *))                                                            \
    X(cuGraphLaunch, (void *, void *))                                                     \
    X(cuGraphExecDestroy, (void *))

enum { REPLACE_DEPENDENCIES = 1 };

static struct {
    GRAPH_CALLS(WC_VENDOR_POINTER)
} cuda;
static bool has_calls;

#define CALL(context, call) wc_gpu_check(wc_gpu_of(context), cuda.call)

/* Neither the stream nor the mode lets the capture forbid anything to the program's threads. */
static warpc_status begin(struct wc_context *context, warpc_stream *stream)
{
    WC_TRY(WC_GPU_CALL(context, stream_create(stream, WC_GPU_STREAM_NON_BLOCKING)));
    const warpc_status status =
        CALL(context, cuStreamBeginCapture_v2(*stream, WC_GPU_CAPTURE_RELAXED));
    if (status)
        wc_gpu_stream_destroy(context, *stream);
    return status;
}

static warpc_status follow(struct wc_context *context, warpc_stream stream, void **nodes,
                           size_t count)
{
    return CALL(context,
                cuStreamUpdateCaptureDependencies(stream, nodes, count, REPLACE_DEPENDENCIES));
}

static warpc_status frontier(struct wc_context *context, warpc_stream stream, void ***nodes,
                             size_t *count)
{
    int state;
    *count = 0;
    return CALL(context, cuStreamGetCaptureInfo_v2(stream, &state, NULL, NULL, nodes, count));
}

static warpc_status end(struct wc_context *context, warpc_stream stream, void **graph)
{
    void *captured;
    warpc_status status = CALL(context, cuStreamEndCapture(stream, &captured));
    if (!status) {
        status = CALL(context, cuGraphInstantiateWithFlags(graph, captured, 0));
        cuda.cuGraphDestroy(captured);
    }
    wc_gpu_stream_destroy(context, stream);
    return status;
}

static warpc_status launch(struct wc_context *context, void *graph, warpc_stream stream)
{
    WC_TRY(wc_gpu_check_handle(stream));
    return CALL(context, cuGraphLaunch(graph, stream));
}

static void destroy(void *graph)
{
    if (!wc_exiting())
        cuda.cuGraphExecDestroy(graph);
}

static void find_calls(void)
{
#define X(name, parameters) {#name, (void *)&cuda.name},
    static const struct wc_gpu_symbol symbols[] = {GRAPH_CALLS(X)};
#undef X
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    has_calls = library;
    for (size_t i = 0; i < WC_COUNT(symbols) && has_calls; i++) {
        void *function = dlsym(library, symbols[i].name);
        memcpy(symbols[i].slot, (const void *)&function, sizeof function);
        has_calls = function;
    }
    dlerror(); /* or the program would find our failure there */
}

const struct wc_graph_calls *wc_nvidia_graph_calls(void)
{
    static const struct wc_graph_calls calls = {begin, follow, frontier, end, launch, destroy};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_calls);
    return has_calls ? &calls : NULL;
}
