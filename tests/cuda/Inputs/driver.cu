// The driver API beside the runtime API, on one device, context, memory and stream. It builds under
// nvcc too, and driver.nvidia holds NVIDIA's answers to a run without arguments.
#include "answers.h"

#include <cuda.h>
#include <nvtx3/nvToolsExt.h>

#define TELL(...) tell(#__VA_ARGS__, (__VA_ARGS__))

static void tell(const char *call, CUresult result)
{
    const char *name = "?";
    cuGetErrorName(result, &name);
    printf("%s: %s\n", call, name);
}

// Does what step() does.
static const char ptx[] = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry step(.param .u64 value, .param .u32 digit)
{
    .reg .b64 %a;
    .reg .b32 %v, %d;
    ld.param.u64 %a, [value];
    ld.param.u32 %d, [digit];
    ld.u32 %v, [%a];
    mad.lo.s32 %v, %v, 10, %d;
    st.u32 [%a], %v;
    ret;
})";

__global__ void step(int *value, int digit)
{
    *value = *value * 10 + digit;
}

static void take_turns(CUstream stream)
{
    CUmodule module;
    CUfunction function;
    cudaEvent_t done;
    int *cell, digit = 2, value = 0;
    void *arguments[] = {&cell, &digit};
    MUST(cudaMalloc(&cell, sizeof *cell) || cudaEventCreate(&done));
    MUST(cuModuleLoadData(&module, ptx) || cuModuleGetFunction(&function, module, "step"));
    MUST(cuMemsetD32((CUdeviceptr)cell, 0, 1));
    for (int round = 0; round < 2; round++) {
        step<<<1, 1, 0, round ? stream : 0>>>(cell, 1);
        MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL));
        step<<<1, 1>>>(cell, 3);
    }
    TELL(cuEventRecord(done, stream));
    ASK(cudaEventSynchronize(done));
    TELL(cuMemcpyDtoH(&value, (CUdeviceptr)cell, sizeof value));
    SHOW(value);
    TELL(cuMemFree((CUdeviceptr)cell));
    TELL(cuEventDestroy(done));
    TELL(cuModuleUnload(module));
}

static void default_streams_and_entry_points()
{
    nvtxRangePushA("all");
    take_turns(CU_STREAM_PER_THREAD);

    CUresult (*count_devices)(int *) = NULL;
    cudaDriverEntryPointQueryResult outcome;
    int count = 0;
    ASK(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", (void **)&count_devices, 12000,
                                         cudaEnableDefault, &outcome));
    TELL(count_devices(&count));
    SHOW(count > 0);
    ASK(cudaGetDriverEntryPointByVersion("cuNothing", (void **)&count_devices, 12000,
                                         cudaEnableDefault, &outcome));
    SHOW(outcome);
    SHOW(nvtxRangePop());
}

int main(int count, char **)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (count > 1) {
        default_streams_and_entry_points();
        return 0;
    }
    CUcontext primary, current, own;
    CUdevice device;
    cudaStream_t stream;
    TELL(cuDeviceGet(&device, 0));
    MUST(cudaStreamCreate(&stream));
    TELL(cuDeviceGet(&device, 0));
    MUST(cuCtxGetCurrent(&current) || cuDevicePrimaryCtxRetain(&primary, device));
    SHOW(current == primary);
    TELL(cuDevicePrimaryCtxRelease(device));
    take_turns(stream);
    TELL(cuStreamDestroy(stream));

    MUST(cuCtxCreate(&own, NULL, 0, device) || cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    take_turns(stream);
    ASK(cudaStreamDestroy(stream));
    return 0;
}
