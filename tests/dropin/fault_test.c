/* What follows a kernel's fault: its code, and work that was queued behind it. */
#include "fixture.h"

static const char text[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".global .b8 words[2] = {120, 0};\n"
    ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param "
    ".b64 e);\n"
    ".visible .entry traps() { trap; }\n"
    ".visible .entry strays() { .reg .b64 %a; mov.u64 %a, 16; st.global.u32 [%a], 1; ret; }\n"
    ".visible .entry asserts() { .reg .b64 %a; .param .b64 a, b, d, e; .param .b32 c;\n"
    "cvta.global.u64 %a, words; st.param.b64 [a], %a; st.param.b64 [b], %a;\n"
    "st.param.b32 [c], 1; st.param.b64 [d], %a; st.param.b64 [e], 1;\n"
    "call __assertfail, (a, b, c, d, e); ret; }\n";

static atomic_bool is_open, was_called, has_status;

static void note_call(void *unused)
{
    (void)unused;
    was_called = true;
}

static void note_status(CUstream stream, CUresult status, void *noted)
{
    (void)stream;
    *(CUresult *)noted = status;
    has_status = true;
}

static void nothing_runs_after(const char *kernel, CUresult error)
{
    static CUresult before = CUDA_ERROR_UNKNOWN, after;
    start();
    CUmodule module;
    CUfunction function;
    CUstream stream = new_stream(0), follower = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent event = new_event(0);
    CUdeviceptr data = zeros(1);
    unsigned *host;
    OK(cuModuleLoadData(&module, text));
    OK(cuModuleGetFunction(&function, module, kernel));
    OK(cuFuncLoad(function));
    OK(append(data, 5, stream));
    OK(cuMemAllocHost((void **)&host, 16));
    memset(host, 0, 16);
    OK(cuStreamAddCallback(stream, note_status, &before, 0));
    OK(cuCtxSynchronize());
    has_status = false;

    OK(cuLaunchHostFunc(stream, wait_for_gate, &is_open));
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
    OK(append((CUdeviceptr)&host[0], 7, stream));
    OK(cuMemcpyDtoHAsync(&host[1], data, 4, stream));
    OK(cuEventRecord(event, stream));
    OK(cuStreamWaitEvent(follower, event, 0));
    OK(append((CUdeviceptr)&host[2], 7, follower));
    OK(cuLaunchHostFunc(stream, note_call, NULL));
    OK(cuStreamAddCallback(stream, note_status, &after, 0));
    is_open = true;
    EQUAL(cuStreamSynchronize(follower), error);
    wait_for_gate(&has_status);
    EQUAL(before, CUDA_SUCCESS);
    EQUAL(after, error);
    HOLDS(!was_called);
    EQUAL(host[0], 0);
    EQUAL(host[1], 0);
    EQUAL(host[2], 0);
    EQUAL(cuEventQuery(event), error);
    EQUAL(cuStreamAddCallback(stream, note_status, &after, 0), error);
}

static void nothing_runs_after_a_trap(void)
{
    nothing_runs_after("traps", CUDA_ERROR_LAUNCH_FAILED);
}

static void nothing_runs_after_a_wild_store(void)
{
    nothing_runs_after("strays", CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void nothing_runs_after_a_failed_assertion(void)
{
    nothing_runs_after("asserts", CUDA_ERROR_ASSERT);
}

MAIN(TEST(nothing_runs_after_a_trap), TEST(nothing_runs_after_a_wild_store),
     TEST(nothing_runs_after_a_failed_assertion))
