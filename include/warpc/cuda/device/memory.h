/* Loads and stores that say how to use the caches. Most are hints. Those that pass a cache by
 * are volatile, since programs use them to see what other blocks have written. */
#ifndef WARPC_CUDA_DEVICE_MEMORY_H
#define WARPC_CUDA_DEVICE_MEMORY_H

#include "operations.h"

namespace __warpc
{

/* Keeps a parameter from taking part in deduction. */
template <class Value> struct same {
    typedef Value type;
};

/* The widest integer that an access to a value of this alignment can use. */
template <unsigned long Alignment> struct word_for : same<unsigned long> {
};
template <> struct word_for<4> : same<unsigned> {
};
template <> struct word_for<2> : same<unsigned short> {
};
template <> struct word_for<1> : same<unsigned char> {
};

template <class Value> struct words_of {
    typedef typename word_for<alignof(Value)>::type word;
    static constexpr unsigned count = sizeof(Value) / sizeof(word);
    word words[count];
};

} // namespace __warpc

/* As in <warpc/kernel.h>, an access through this call's result is read-only or streaming. */
extern "C" __device__ void *warpc_access_(const volatile void *pointer, int how) noexcept;
enum { __warpc_read_only, __warpc_streaming };

/* Programs often promise more than is true, so other devices do not count on it. */
template <class Value> WARPC_ON_DEVICE_ Value __ldg(const Value *address)
{
    if (__warpc_target() != __warpc_nvidia_target)
        return *address;
    typedef __warpc::words_of<Value> Words;
    if (!__is_class(Value) || Words::count > 2)
        return *(const Value *)warpc_access_(address, __warpc_read_only);
    /* LLVM forgets the promise when it takes a struct apart, but not when it joins words. */
    typedef const typename Words::word Word;
    typedef Word First __attribute__((aligned(alignof(Value))));
    alignas(Value) Words copy;
    copy.words[0] = *(First *)warpc_access_(address, __warpc_read_only);
    if (Words::count == 2)
        copy.words[Words::count - 1] =
            *(Word *)warpc_access_((Word *)address + 1, __warpc_read_only);
    return *(const Value *)&copy;
}

template <class Value> WARPC_ON_DEVICE_ Value __ldca(const Value *address)
{
    return *address;
}

template <class Value> WARPC_ON_DEVICE_ Value __ldcs(const Value *address)
{
    return *(const Value *)warpc_access_(address, __warpc_streaming);
}

template <class Value> WARPC_ON_DEVICE_ Value __ldlu(const Value *address)
{
    return __ldcs(address);
}

template <class Value> WARPC_ON_DEVICE_ Value __ldcv(const Value *address)
{
    __warpc::words_of<Value> copy;
    for (unsigned i = 0; i < copy.count; i++)
        copy.words[i] = ((const volatile decltype(copy) *)address)->words[i];
    return __builtin_bit_cast(Value, copy);
}

template <class Value> WARPC_ON_DEVICE_ Value __ldcg(const Value *address)
{
    return __ldcv(address);
}

template <class Value>
WARPC_ON_DEVICE_ void __stwb(Value *address, typename __warpc::same<Value>::type value)
{
    *address = value;
}

template <class Value>
WARPC_ON_DEVICE_ void __stcs(Value *address, typename __warpc::same<Value>::type value)
{
    *(Value *)warpc_access_(address, __warpc_streaming) = value;
}

template <class Value>
WARPC_ON_DEVICE_ void __stwt(Value *address, typename __warpc::same<Value>::type value)
{
    auto copy = __builtin_bit_cast(__warpc::words_of<Value>, value);
    for (unsigned i = 0; i < copy.count; i++)
        ((volatile decltype(copy) *)address)->words[i] = copy.words[i];
}

template <class Value>
WARPC_ON_DEVICE_ void __stcg(Value *address, typename __warpc::same<Value>::type value)
{
    __stwt(address, value);
}

/* Which memory an address is in. */

WARPC_ON_DEVICE_ unsigned __isShared(const void *pointer)
{
    return __warpc_is_shared(pointer);
}

WARPC_ON_DEVICE_ unsigned __isLocal(const void *pointer)
{
    return __warpc_is_private(pointer);
}

WARPC_ON_DEVICE_ unsigned __isConstant(const void *pointer)
{
    return __warpc_is_constant(pointer);
}

WARPC_ON_DEVICE_ unsigned __isGlobal(const void *pointer)
{
    return !__isShared(pointer) && !__isLocal(pointer) && !__isConstant(pointer);
}

/* Addresses for inline PTX. One in shared memory counts from the start of the block's. */

WARPC_ON_DEVICE_ unsigned long __cvta_generic_to_shared(const void *pointer)
{
    return (unsigned long)pointer - (unsigned long)__warpc_shared_start();
}

WARPC_ON_DEVICE_ void *__cvta_shared_to_generic(unsigned long address)
{
    return (void *)((unsigned long)__warpc_shared_start() + (int)address);
}

WARPC_ON_DEVICE_ unsigned long __cvta_generic_to_global(const void *pointer)
{
    return (unsigned long)pointer;
}

WARPC_ON_DEVICE_ void *__cvta_global_to_generic(unsigned long address)
{
    return (void *)address;
}

#endif
