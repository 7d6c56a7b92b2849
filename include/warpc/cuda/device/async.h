/* What the headers for asynchronous copies, barriers and pipelines share: the functions that
 * <warpc/kernel.h> describes, and copies that a group of threads divides among them. */
#ifndef WARPC_CUDA_DEVICE_ASYNC_H
#define WARPC_CUDA_DEVICE_ASYNC_H

#include "../device_functions.h"

#include <stdint.h>

#ifdef __CUDA__

#define WARPC_LIBRARY_(Result, name, ...) \
    extern "C" __device__ Result __##name(__VA_ARGS__) noexcept __asm__(#name);
WARPC_LIBRARY_(void, warpc_load_async_, void *to, const void *from, size_t bytes, size_t alignment)
WARPC_LIBRARY_(void, warpc_commit_loads, void)
WARPC_LIBRARY_(void, warpc_wait_loads, unsigned pending)
WARPC_LIBRARY_(void, warpc_phase_init, uint64_t *barrier, unsigned count)
WARPC_LIBRARY_(uint64_t, warpc_phase_arrive, uint64_t *barrier)
WARPC_LIBRARY_(uint64_t, warpc_phase_leave, uint64_t *barrier)
WARPC_LIBRARY_(void, warpc_phase_wait, uint64_t *barrier, uint64_t token)
WARPC_LIBRARY_(int, warpc_phase_test, uint64_t *barrier, uint64_t token)
WARPC_LIBRARY_(int, warpc_phase_test_parity, uint64_t *barrier, int parity)
WARPC_LIBRARY_(void, warpc_phase_await_loads, uint64_t *barrier)
#undef WARPC_LIBRARY_

namespace cuda
{

/* A size, and a promise that it and both addresses are multiples of the alignment. */
template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;

    __host__ __device__ explicit constexpr aligned_size_t(size_t size) : value(size)
    {
    }

    __host__ __device__ constexpr operator size_t() const
    {
        return value;
    }
};

} // namespace cuda

namespace __warpc
{

template <class Size> struct promised_alignment : std::integral_constant<size_t, 1> {
};
template <size_t Alignment>
struct promised_alignment<cuda::aligned_size_t<Alignment>>
    : std::integral_constant<size_t, Alignment> {
};

struct lone_thread {
    static constexpr unsigned size()
    {
        return 1;
    }

    static constexpr unsigned thread_rank()
    {
        return 0;
    }
};

template <size_t Piece, class Group>
WARPC_ON_DEVICE_ void copy_pieces(const Group &group, void *to, const void *from, size_t bytes)
{
    for (size_t done = group.thread_rank() * Piece; done < bytes; done += group.size() * Piece)
        __warpc_load_async_((char *)to + done, (const char *)from + done, Piece, Piece);
}

/* In the widest pieces that the addresses and the size allow. */
template <size_t Promised, class Group>
WARPC_ON_DEVICE_ void start_copy(const Group &group, void *to, const void *from, size_t bytes)
{
    if (Promised >= 4)
        return copy_pieces<(Promised < 16 ? Promised : 16)>(group, to, from, bytes);
    const size_t bits = (size_t)to | (size_t)from | bytes;
    if (bytes % 16 == 0 && bits % 16 == 0)
        copy_pieces<16>(group, to, from, bytes);
    else if (bits % 4 == 0)
        copy_pieces<4>(group, to, from, bytes);
    else
        copy_pieces<1>(group, to, from, bytes);
}

WARPC_ON_DEVICE_ void wait_for_parity(uint64_t *barrier, bool parity)
{
    while (!__warpc_phase_test_parity(barrier, parity)) {
    }
}

} // namespace __warpc

#endif

#endif
