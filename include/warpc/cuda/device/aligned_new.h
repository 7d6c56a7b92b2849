/* `new` and `delete` for types that are more aligned than the heap. clang's <new> has the rest. */
#ifndef WARPC_CUDA_DEVICE_ALIGNED_NEW_H
#define WARPC_CUDA_DEVICE_ALIGNED_NEW_H

#include "libc.h"

#include <new>

#ifdef __cpp_aligned_new

/* The allocation's own address lies just before the object. */
__device__ inline void *operator new(size_t bytes, std::align_val_t alignment)
{
    const size_t step = (size_t)alignment < sizeof(void *) ? sizeof(void *) : (size_t)alignment;
    char *start = bytes + step < bytes ? nullptr : (char *)malloc(bytes + step);
    if (!start)
        return nullptr;
    void **object = (void **)(start + step - ((size_t)start % step));
    object[-1] = start;
    return object;
}

__device__ inline void *operator new[](size_t bytes, std::align_val_t alignment)
{
    return ::operator new(bytes, alignment);
}

#define WARPC_DELETE_(name, ...)                                             \
    __device__ inline void operator name(void *object, __VA_ARGS__) noexcept \
    {                                                                        \
        if (object)                                                          \
            free(((void **)object)[-1]);                                     \
    }
WARPC_DELETE_(delete, std::align_val_t)
WARPC_DELETE_(delete[], std::align_val_t)
WARPC_DELETE_(delete, size_t, std::align_val_t)
WARPC_DELETE_(delete[], size_t, std::align_val_t)
#undef WARPC_DELETE_

#endif

#endif
