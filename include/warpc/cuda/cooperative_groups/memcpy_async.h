/* Copies that a group's threads share out. Each call is a stage that wait_prior() counts. */
#ifndef WARPC_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define WARPC_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups
{

template <class Group, class Size>
WARPC_ON_DEVICE_ void memcpy_async(const Group &group, void *to, const void *from,
                                   const Size &bytes)
{
    __warpc::start_copy<__warpc::promised_alignment<Size>::value>(group, to, from, bytes);
    __warpc_commit_loads();
}

/* These sizes count elements, and the smaller one is copied. */
template <class Group, class Element, class ToSize, class FromSize>
WARPC_ON_DEVICE_ void memcpy_async(const Group &group, Element *to, const ToSize &to_count,
                                   const Element *from, const FromSize &from_count)
{
    const size_t count =
        (size_t)to_count < (size_t)from_count ? (size_t)to_count : (size_t)from_count;
    __warpc::start_copy<alignof(Element)>(group, to, from, count * sizeof(Element));
    __warpc_commit_loads();
}

template <unsigned Pending, class Group> WARPC_ON_DEVICE_ void wait_prior(const Group &group)
{
    __warpc_wait_loads(Pending);
    group.sync();
}

template <class Group> WARPC_ON_DEVICE_ void wait(const Group &group)
{
    wait_prior<0>(group);
}

} // namespace cooperative_groups

#endif

#endif
