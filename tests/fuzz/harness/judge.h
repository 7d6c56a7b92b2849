/* Just enough of <warpc.h>, in plain C, to run a kernel. It shares no code with warpc, so the
 * host's compiler is an independent judge. judge.c defines the functions. */
#ifndef FUZZ_JUDGE_H
#define FUZZ_JUDGE_H

#include <stddef.h>
#include <stdint.h>

#define WARPC_KERNEL
#define WARPC_LAUNCH_BOUNDS(...)
#define WARPC_DEVICE
#define WARPC_CONSTANT
#define WARPC_SHARED static

unsigned warpc_thread_id(unsigned dimension);
unsigned warpc_block_id(unsigned dimension);
unsigned warpc_block_size(unsigned dimension);
unsigned warpc_grid_size(unsigned dimension);
size_t warpc_global_id(unsigned dimension);
size_t warpc_global_size(unsigned dimension);
unsigned warpc_lane_id(void);
unsigned warpc_warp_size(void);
void *warpc_dynamic_shared(void);
void warpc_barrier(void);
void warpc_warp_barrier(void);
int32_t warpc_dot4(uint32_t a, uint32_t b, int32_t sum);
uint32_t warpc_dot4_unsigned(uint32_t a, uint32_t b, uint32_t sum);
uint32_t warpc_byte_permute(uint32_t low, uint32_t high, uint32_t selector);

#define warpc_fence_block() ((void)0)
#define warpc_fence() ((void)0)
#define warpc_fence_system() ((void)0)
#define warpc_load_read_only(p) (*(p))
#define warpc_load_streaming(p) (*(p))
#define warpc_store_streaming(p, v) ((void)(*(p) = (v)))
#define warpc_fma(x, y, z) _Generic(x, float: fmaf, double: fma)(x, y, z)
#define warpc_fmin(x, y) ((__typeof__(x))fmin(x, y))
#define warpc_fmax(x, y) ((__typeof__(x))fmax(x, y))
#define warpc_fabs(x) ((__typeof__(x))fabs(x))

float judge_round_to_bf16(long double x);

/* Counts a step of a program that might never end. After too many the judge gives no verdict. */
void judge_step(void);

/* Warp operations. A width of 0 stands for the whole warp. */

enum judge_source { JUDGE_LANE, JUDGE_DOWN, JUDGE_UP, JUDGE_PARTNER };
enum judge_lanes { JUDGE_ALL, JUDGE_UP_TO_OWN, JUDGE_BEFORE_OWN };
enum judge_operation { JUDGE_ADD, JUDGE_MIN, JUDGE_MAX, JUDGE_AND, JUDGE_OR, JUDGE_XOR };

void judge_shuffle(void *value, size_t bytes, enum judge_source source, unsigned by,
                   unsigned width);
uint64_t judge_ballot(int predicate, unsigned width);
/* Kernels combine only those floating-point numbers that are whole. */
__int128 judge_combine(__int128 value, enum judge_lanes lanes, enum judge_operation operation,
                       unsigned width);

#define JUDGE_SHUFFLE(source, v, by, width, ...)                  \
    ({                                                            \
        __auto_type value_ = (v);                                 \
        judge_shuffle(&value_, sizeof value_, source, by, width); \
        value_;                                                   \
    })
#define warpc_shuffle(...) JUDGE_SHUFFLE(JUDGE_LANE, __VA_ARGS__, 0)
#define warpc_shuffle_down(...) JUDGE_SHUFFLE(JUDGE_DOWN, __VA_ARGS__, 0)
#define warpc_shuffle_up(...) JUDGE_SHUFFLE(JUDGE_UP, __VA_ARGS__, 0)
#define warpc_shuffle_xor(...) JUDGE_SHUFFLE(JUDGE_PARTNER, __VA_ARGS__, 0)

#define JUDGE_BALLOT(negation, p, width, ...) judge_ballot(negation(p), width)
#define warpc_ballot(...) JUDGE_BALLOT(!!, __VA_ARGS__, 0)
#define warpc_any(...) (JUDGE_BALLOT(!!, __VA_ARGS__, 0) != 0)
#define warpc_all(...) (JUDGE_BALLOT(!, __VA_ARGS__, 0) == 0)

#define JUDGE_COMBINE(lanes, operation, v, width, ...) \
    ((__typeof__(+(v)))judge_combine(v, lanes, operation, width))
#define warpc_reduce_add(...) JUDGE_COMBINE(JUDGE_ALL, JUDGE_ADD, __VA_ARGS__, 0)
#define warpc_reduce_min(...) JUDGE_COMBINE(JUDGE_ALL, JUDGE_MIN, __VA_ARGS__, 0)
#define warpc_reduce_max(...) JUDGE_COMBINE(JUDGE_ALL, JUDGE_MAX, __VA_ARGS__, 0)
#define warpc_reduce_and(...) JUDGE_COMBINE(JUDGE_ALL, JUDGE_AND, __VA_ARGS__, 0)
#define warpc_reduce_or(...) JUDGE_COMBINE(JUDGE_ALL, JUDGE_OR, __VA_ARGS__, 0)
#define warpc_reduce_xor(...) JUDGE_COMBINE(JUDGE_ALL, JUDGE_XOR, __VA_ARGS__, 0)
#define warpc_scan_add(...) JUDGE_COMBINE(JUDGE_UP_TO_OWN, JUDGE_ADD, __VA_ARGS__, 0)
#define warpc_scan_min(...) JUDGE_COMBINE(JUDGE_UP_TO_OWN, JUDGE_MIN, __VA_ARGS__, 0)
#define warpc_scan_max(...) JUDGE_COMBINE(JUDGE_UP_TO_OWN, JUDGE_MAX, __VA_ARGS__, 0)
#define warpc_scan_exclusive_add(...) JUDGE_COMBINE(JUDGE_BEFORE_OWN, JUDGE_ADD, __VA_ARGS__, 0)

/* One thread runs at a time, so every access is atomic. */
#define JUDGE_ATOMIC(p, v, result)      \
    ({                                  \
        __typeof__(p) cell_ = (p);      \
        __typeof__(*(p)) new_ = (v);    \
        __typeof__(*(p)) old_ = *cell_; \
        *cell_ = (result);              \
        old_;                           \
    })
#define warpc_atomic_add(p, v) JUDGE_ATOMIC(p, v, old_ + new_)
#define warpc_atomic_sub(p, v) JUDGE_ATOMIC(p, v, old_ - new_)
#define warpc_atomic_and(p, v) JUDGE_ATOMIC(p, v, (old_ & new_))
#define warpc_atomic_or(p, v) JUDGE_ATOMIC(p, v, old_ | new_)
#define warpc_atomic_xor(p, v) JUDGE_ATOMIC(p, v, old_ ^ new_)
#define warpc_atomic_min(p, v) JUDGE_ATOMIC(p, v, old_ < new_ ? old_ : new_)
#define warpc_atomic_max(p, v) JUDGE_ATOMIC(p, v, old_ > new_ ? old_ : new_)
#define warpc_atomic_exchange(p, v) JUDGE_ATOMIC(p, v, new_)
#define warpc_atomic_compare_exchange(p, expected, v) \
    JUDGE_ATOMIC(p, v, old_ == (expected) ? new_ : old_)

#endif
