/* Addresses, loads, stores, atomics and fences (9.7.9, 9.7.13). */
#include "devicelib/ptx/rounding.h"

#include <warpc/kernel.h>

/* `first` is the shared address of the start of the block's memory. */
PTX_FUNCTION(uint64_t, to_shared, "address.to_shared", uint64_t address, uint64_t first)
{
    return address - (uint64_t)wc_shared_start() + first;
}

PTX_FUNCTION(uint64_t, from_shared, "address.from_shared", uint64_t address, uint64_t first)
{
    return (uint64_t)wc_shared_start() + (int32_t)address - first;
}

PTX_INLINE uint64_t near(uint64_t neighbour, uint64_t address)
{
    return neighbour + (int32_t)(address - neighbour);
}

/* The upper bits come from a neighbour, since all of a thread's locals lie within 2 GiB. Without
 * the mask, LLVM would take the result to lie in the neighbour. */
PTX_FUNCTION(uint64_t, from_local, "address.from_local", uint64_t address, const void *neighbour)
{
    return near((uint64_t)neighbour & INT64_MAX, address);
}

PTX_FUNCTION(uint64_t, from_checked_local, "address.from_checked_local", uint64_t address,
             const void *neighbour)
{
    return address >> 48 ? address : near((uint64_t)neighbour, address);
}

PTX_FUNCTION(uint64_t, from_const, "address.from_const", uint64_t address)
{
    static const char neighbour;
    /* Only there does constant memory lie apart from the module's other variables. */
    return wc_target() == WARPC_TARGET_NVIDIA && address >> 32
               ? address
               : ptx_from_local(address, &neighbour);
}

/* The front end answers this, with the flag of a state space, or PTX_FLAG_COUNT if it cannot. */
enum ptx_flag known_space(uint64_t address) __asm__("warpc.ptx.space");

/* Nothing else lies within the margin of a block's shared memory. */
PTX_INLINE bool is_shared(uint64_t address)
{
    enum { MARGIN_BYTES = 1 << 20 };
    enum ptx_flag space = known_space(address);
    uint64_t lowest = (uint64_t)wc_dynamic_shared() - MARGIN_BYTES;
    return space == PTX_FLAG_COUNT ? address - lowest < 2UL * MARGIN_BYTES
                                   : space == PTX_FLAG_SHARED;
}

/* Local and constant variables lie among the rest of memory, so code that asks where an address
 * points keeps a list of them, and hands it to the functions that it calls. */
struct listed_variable {
    uint64_t address, size_bytes, space;
    const struct listed_variable *next;
};
_Static_assert(sizeof(struct listed_variable) == PTX_LISTED_VARIABLE_BYTES, "the front end's size");

PTX_FUNCTION(void, list_variable, "list_variable", const struct listed_variable **list,
             struct listed_variable *entry, const void *variable, uint64_t size_bytes,
             enum ptx_flag space)
{
    *entry = (struct listed_variable){(uint64_t)variable, size_bytes, space, *list};
    *list = entry;
}

PTX_INSTRUCTION(isspacep)
{
    enum ptx_flag space = known_space(in[0]);
    if (space == PTX_FLAG_COUNT) {
        space =
            (HAS(SHARED) || HAS(GLOBAL)) && is_shared(in[0]) ? PTX_FLAG_SHARED : PTX_FLAG_GLOBAL;
        for (const struct listed_variable *v = (void *)in[1]; v && !HAS(SHARED); v = v->next)
            space = in[0] - v->address < v->size_bytes ? (enum ptx_flag)v->space : space;
    }
    out[0] = how.flags >> space & 1;
}

typedef uint8_t word8;
typedef uint16_t word16;
typedef uint32_t word32;
typedef uint64_t word64;

#define BY_SIZE(ACCESS)            \
    (BITS == 8    ? ACCESS(word8)  \
     : BITS == 16 ? ACCESS(word16) \
     : BITS == 32 ? ACCESS(word32) \
                  : ACCESS(word64))

PTX_INLINE bool is_ordered(struct ptx_modifiers how)
{
    return HAS(RELAXED) || HAS(ACQUIRE) || HAS(RELEASE);
}

PTX_INLINE void release_first(struct ptx_modifiers how)
{
    if (HAS(RELEASE) || HAS(ACQ_REL))
        __atomic_thread_fence(__ATOMIC_RELEASE);
}

PTX_INLINE void acquire_after(struct ptx_modifiers how)
{
    if (HAS(ACQUIRE) || HAS(ACQ_REL))
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

PTX_INSTRUCTION(ld)
{
#define LOAD(word)                                                                     \
    (is_ordered(how)            ? __atomic_load_n((word *)in[0] + i, __ATOMIC_RELAXED) \
     : HAS(VOLATILE) || HAS(CV) ? ((volatile word *)in[0])[i]                          \
                                : ((word *)in[0])[i])
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++) out[i] = BY_SIZE(LOAD);
    acquire_after(how);
}

PTX_INSTRUCTION(st)
{
#define STORE(word)                                                                     \
    (is_ordered(how) ? __atomic_store_n((word *)in[0] + i, in[1 + i], __ATOMIC_RELAXED) \
     : HAS(VOLATILE) ? (void)(((volatile word *)in[0])[i] = in[1 + i])                  \
                     : (void)(((word *)in[0])[i] = in[1 + i]))
    release_first(how);
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++) BY_SIZE(STORE);
}

/* The copy is made at once, so there is never one to wait for. */
PTX_INSTRUCTION(cp_async)
{
    uint32_t size = in[2], given = in[3];
    UNROLLED for (unsigned i = 0; i < 16; i += 4)
    {
        uint32_t word = 0;
        if (i >= size)
            break;
        if (i + 4 <= given)
            word = *(word32 *)(in[1] + i);
        else if (i < given)
            word = *(word32 *)(in[1] + i) & low_ones(8 * (given - i));
        *(word32 *)(in[0] + i) = word;
    }
}

PTX_INSTRUCTION(nothing)
{
}

PTX_INSTRUCTION(zero)
{
    out[0] = 0;
}

PTX_INSTRUCTION(copy)
{
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++) out[i] = in[i];
}

PTX_INSTRUCTION(fence)
{
    wc_fence(HAS(CTA) ? WC_SCOPE_BLOCK : HAS(SYS) ? WC_SCOPE_SYSTEM : WC_SCOPE_DEVICE);
}

PTX_INLINE uint64_t combine_halves(struct ptx_modifiers how, uint64_t a, uint64_t b)
{
    enum ptx_type type = element_of(TYPE);
    float x = to_float(type, a), y = to_float(type, b);
    return from_float(how, type,
                      IS(MIN)   ? __builtin_elementwise_minimumnum(x, y)
                      : IS(MAX) ? __builtin_elementwise_maximumnum(x, y)
                                : x + y);
}

/* For the operations that C lacks. */
PTX_INLINE uint64_t updated(struct ptx_modifiers how, uint64_t old, uint64_t operand)
{
    if (IS(INC))
        return old >= operand ? 0 : old + 1;
    if (IS(DEC))
        return !old || old > operand ? operand : old - 1;
    if (TYPE == PTX_F32)
        return flush(TYPE, from_float(how, TYPE,
                                      to_float(TYPE, flush(TYPE, old)) +
                                          to_float(TYPE, flush(TYPE, operand))));
    return combine_halves(how, old, operand) |
           (BITS == 32 ? combine_halves(how, old >> 16, operand >> 16) << 16 : 0);
}

#define DEFINE_ATOMIC(word, signed_word)                                                           \
    PTX_INLINE word update_##word(struct ptx_modifiers how, const uint64_t *in)                    \
    {                                                                                              \
        enum { ORDER = __ATOMIC_RELAXED };                                                         \
        word *p = (word *)in[0], operand = in[1];                                                  \
        if (IS(CAS)) {                                                                             \
            __atomic_compare_exchange_n(p, &operand, in[2], false, ORDER, ORDER);                  \
            return operand;                                                                        \
        }                                                                                          \
        if (IS(INC) || IS(DEC) || ptx_is_float(TYPE)) {                                            \
            word old = __atomic_load_n(p, ORDER);                                                  \
            while (!__atomic_compare_exchange_n(p, &old, updated(how, old, operand), false, ORDER, \
                                                ORDER))                                            \
                ;                                                                                  \
            return old;                                                                            \
        }                                                                                          \
        if (ptx_is_signed(TYPE) && !IS(ADD))                                                       \
            return IS(MIN) ? __atomic_fetch_min((signed_word *)p, operand, ORDER)                  \
                           : __atomic_fetch_max((signed_word *)p, operand, ORDER);                 \
        return IS(ADD)    ? __atomic_fetch_add(p, operand, ORDER)                                  \
               : IS(MIN)  ? __atomic_fetch_min(p, operand, ORDER)                                  \
               : IS(MAX)  ? __atomic_fetch_max(p, operand, ORDER)                                  \
               : IS(EXCH) ? __atomic_exchange_n(p, operand, ORDER)                                 \
               : HAS(AND) ? __atomic_fetch_and(p, operand, ORDER)                                  \
               : HAS(OR)  ? __atomic_fetch_or(p, operand, ORDER)                                   \
                          : __atomic_fetch_xor(p, operand, ORDER);                                 \
    }
DEFINE_ATOMIC(word16, int16_t)
DEFINE_ATOMIC(word32, int32_t)
DEFINE_ATOMIC(word64, int64_t)

/* Outside shared memory, adding an f32 flushes subnormals. Only a tiny operand can show it. */
PTX_INLINE bool may_flush(struct ptx_modifiers how, const uint64_t *in)
{
    return !HAS(SHARED) && __builtin_fabsf(to_float(PTX_F32, in[1])) < 0x1p-100F &&
           (HAS(GLOBAL) || !is_shared(in[0]));
}

PTX_INLINE uint64_t update(struct ptx_modifiers how, const uint64_t *in)
{
    if (TYPE == PTX_F32 && !may_flush(how, in))
        return BIT_CAST(uint32_t, __atomic_fetch_add((float *)in[0], to_float(PTX_F32, in[1]),
                                                     __ATOMIC_RELAXED));
    if (TYPE == PTX_F64)
        return BIT_CAST(uint64_t, __atomic_fetch_add((double *)in[0], to_double(PTX_F64, in[1]),
                                                     __ATOMIC_RELAXED));
    return BITS == 16   ? update_word16(how, in)
           : BITS == 32 ? update_word32(how, in)
                        : update_word64(how, in);
}

/* A vector's elements are each atomic by themselves. */
PTX_INSTRUCTION(atom)
{
    release_first(how);
    UNROLLED for (unsigned i = 0; i < ptx_vector_length(how.flags); i++) out[i] =
        update(how, (uint64_t[]){in[0] + (i * BITS / 8), in[1 + i], in[2]});
    acquire_after(how);
}
