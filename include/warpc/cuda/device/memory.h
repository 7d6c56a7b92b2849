/* Loads and stores that say how to use the caches. Most are only hints. Those that pass a cache by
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

#define WARPC_HINTED_LOAD_(name)                                             \
    template <class Value> WARPC_ON_DEVICE_ Value name(const Value *address) \
    {                                                                        \
        return *address;                                                     \
    }
WARPC_HINTED_LOAD_(__ldg)
WARPC_HINTED_LOAD_(__ldca)
WARPC_HINTED_LOAD_(__ldcs)
WARPC_HINTED_LOAD_(__ldlu)
#undef WARPC_HINTED_LOAD_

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
    *address = value;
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
