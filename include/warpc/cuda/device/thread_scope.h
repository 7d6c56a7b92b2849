/* cuda::thread_scope, which belongs to libcu++ if that is installed. */
#ifndef WARPC_CUDA_DEVICE_THREAD_SCOPE_H
#define WARPC_CUDA_DEVICE_THREAD_SCOPE_H

#if __has_include(<cuda/atomic>)
#include <cuda/atomic>
#else
namespace cuda
{
enum thread_scope {
    thread_scope_system,
    thread_scope_device,
    thread_scope_block,
    thread_scope_thread = 10
};
}
#endif

#endif
