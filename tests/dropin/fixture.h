/* What the driver's tests start from. They run in their source folder. */
#ifndef WC_TESTS_DROPIN_FIXTURE_H
#define WC_TESTS_DROPIN_FIXTURE_H

#include "expect.h"

#include <cuda.h>
#include <stdatomic.h>

#define FAILS(error, call) expect_equal(call, CUDA_ERROR_##error, #call, __FILE__, __LINE__)
#define KERNELS "Inputs/kernels.ptx"

static inline CUcontext start(void)
{
    CUcontext context = NULL;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    return context;
}

static inline CUfunction load(const char *name)
{
    static CUmodule module;
    CUfunction function = NULL;
    if (!module)
        OK(cuModuleLoad(&module, KERNELS));
    OK(cuModuleGetFunction(&function, module, name));
    return function;
}

static inline CUdeviceptr zeros(size_t words)
{
    CUdeviceptr data = 0;
    OK(cuMemAlloc(&data, 4 * words));
    OK(cuMemsetD32(data, 0, words));
    OK(cuCtxSynchronize());
    return data;
}

static inline unsigned word_at(CUdeviceptr data, size_t index)
{
    unsigned word = 0xbad;
    OK(cuMemcpyDtoH(&word, data + 4 * index, 4));
    return word;
}

static inline CUstream new_stream(unsigned flags)
{
    CUstream stream = NULL;
    OK(cuStreamCreate(&stream, flags));
    return stream;
}

static inline CUevent new_event(unsigned flags)
{
    CUevent event = NULL;
    OK(cuEventCreate(&event, flags));
    return event;
}

/* Appends a decimal digit to the first word, which thus spells the order of launches. */
static inline CUresult append(CUdeviceptr data, unsigned digit, CUstream stream)
{
    return cuLaunchKernel(load("append"), 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&data, &digit},
                          NULL);
}

/* A host function that holds up its stream until the atomic_bool is set. */
static inline void wait_for_gate(void *is_open)
{
    while (!*(atomic_bool *)is_open)
        usleep(100);
}

#endif
