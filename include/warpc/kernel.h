/* What a kernel can say. See docs/language.md. Names that end in an underscore are internal.
 *
 * `warpc cc` defines __WARPC__. Other compilers see the same declarations without the marks, so
 * that editors and plain C compilers can read a file that holds kernels. */
#ifndef WARPC_KERNEL_H
#define WARPC_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks */

#ifdef __WARPC__
#define WARPC_KERNEL __attribute__((annotate("warpc.kernel"), used))
#define WARPC_DEVICE __attribute__((annotate("warpc.device")))
#define WARPC_CONSTANT __attribute__((annotate("warpc.constant")))
#define WARPC_SHARED static __attribute__((annotate("warpc.shared"), loader_uninitialized))
/* WARPC_LAUNCH_BOUNDS(most threads a block [, least blocks a multiprocessor]) */
#define WARPC_LAUNCH_BOUNDS(...) __attribute__((annotate("warpc.bounds", __VA_ARGS__)))
#else
#define WARPC_KERNEL __attribute__((unused))
#define WARPC_DEVICE
#define WARPC_CONSTANT
#define WARPC_SHARED static
#define WARPC_LAUNCH_BOUNDS(...)
#endif

/* Where the code runs */

typedef enum warpc_target_kind {
    WARPC_TARGET_HOST,
    WARPC_TARGET_CPU,
    WARPC_TARGET_NVIDIA,
    WARPC_TARGET_AMD
} warpc_target_kind;

warpc_target_kind warpc_target(void);
/* 90 for sm_90, 0x90a for gfx90a, and 0 on the host and the CPU. */
unsigned warpc_arch(void);

/* Which thread this is. A dimension is 0, 1 or 2. */

unsigned warpc_thread_id(unsigned dimension);
unsigned warpc_block_id(unsigned dimension);
unsigned warpc_block_size(unsigned dimension);
unsigned warpc_grid_size(unsigned dimension);
size_t warpc_global_id(unsigned dimension);
size_t warpc_global_size(unsigned dimension);
unsigned warpc_lane_id(void);
unsigned warpc_warp_size(void);

void *warpc_dynamic_shared(void);

/* Barriers and fences */

void warpc_barrier(void);
void warpc_warp_barrier(void);
void warpc_fence_block(void);
void warpc_fence(void);
void warpc_fence_system(void);

/* Reciprocal square roots, and approximations that trade accuracy for speed. */

float warpc_rsqrtf(float x);
double warpc_rsqrt(double x);
float warpc_fast_sqrtf(float x);
float warpc_fast_rsqrtf(float x);
float warpc_fast_divf(float x, float y);
float warpc_fast_expf(float x);
float warpc_fast_exp2f(float x);
float warpc_fast_logf(float x);
float warpc_fast_log2f(float x);
float warpc_fast_powf(float x, float y);
float warpc_fast_sinf(float x);
float warpc_fast_cosf(float x);
float warpc_fast_tanhf(float x);

/* Warp operations. Each takes an optional last argument, the width of a group of lanes. */

#define warpc_shuffle(v, ...) WARPC_SHUFFLE_(WARPC_FROM_LANE_, v, __VA_ARGS__, 0, 0)
#define warpc_shuffle_down(v, ...) WARPC_SHUFFLE_(WARPC_FROM_ABOVE_, v, __VA_ARGS__, 0, 0)
#define warpc_shuffle_up(v, ...) WARPC_SHUFFLE_(WARPC_FROM_BELOW_, v, __VA_ARGS__, 0, 0)
#define warpc_shuffle_xor(v, ...) WARPC_SHUFFLE_(WARPC_FROM_XOR_, v, __VA_ARGS__, 0, 0)

#define warpc_ballot(...) WARPC_BALLOT_(__VA_ARGS__, 0, 0)
#define warpc_any(...) (WARPC_BALLOT_(__VA_ARGS__, 0, 0) != 0)
#define warpc_all(...) WARPC_ALL_(__VA_ARGS__, 0, 0)

#define warpc_reduce_add(...) WARPC_COMBINE_(WARPC_REDUCE_, WARPC_ADD_, __VA_ARGS__, 0, 0)
#define warpc_reduce_min(...) WARPC_COMBINE_(WARPC_REDUCE_, WARPC_MIN_, __VA_ARGS__, 0, 0)
#define warpc_reduce_max(...) WARPC_COMBINE_(WARPC_REDUCE_, WARPC_MAX_, __VA_ARGS__, 0, 0)
#define warpc_reduce_and(...) WARPC_COMBINE_BITS_(WARPC_AND_, __VA_ARGS__, 0, 0)
#define warpc_reduce_or(...) WARPC_COMBINE_BITS_(WARPC_OR_, __VA_ARGS__, 0, 0)
#define warpc_reduce_xor(...) WARPC_COMBINE_BITS_(WARPC_XOR_, __VA_ARGS__, 0, 0)
#define warpc_scan_add(...) WARPC_COMBINE_(WARPC_SCAN_, WARPC_ADD_, __VA_ARGS__, 0, 0)
#define warpc_scan_min(...) WARPC_COMBINE_(WARPC_SCAN_, WARPC_MIN_, __VA_ARGS__, 0, 0)
#define warpc_scan_max(...) WARPC_COMBINE_(WARPC_SCAN_, WARPC_MAX_, __VA_ARGS__, 0, 0)
#define warpc_scan_exclusive_add(...) \
    WARPC_COMBINE_(WARPC_SCAN_EXCLUSIVE_, WARPC_ADD_, __VA_ARGS__, 0, 0)

/* Atomics: relaxed, among the threads of one device. Each returns the old value. */

#define warpc_atomic_add(p, v) WARPC_ATOMIC_(__atomic_fetch_add, p, v)
#define warpc_atomic_sub(p, v) WARPC_ATOMIC_(__atomic_fetch_sub, p, v)
#define warpc_atomic_min(p, v) WARPC_ATOMIC_(__atomic_fetch_min, p, v)
#define warpc_atomic_max(p, v) WARPC_ATOMIC_(__atomic_fetch_max, p, v)
#define warpc_atomic_and(p, v) WARPC_ATOMIC_(__atomic_fetch_and, p, v)
#define warpc_atomic_or(p, v) WARPC_ATOMIC_(__atomic_fetch_or, p, v)
#define warpc_atomic_xor(p, v) WARPC_ATOMIC_(__atomic_fetch_xor, p, v)
#define warpc_atomic_exchange(p, v)                                                            \
    __extension__({                                                                            \
        WARPC_VALUE_TYPE_(*(p)) warpc_new_ = (v), warpc_old_;                                  \
        __atomic_exchange(WARPC_DEVICE_SCOPE_(p), &warpc_new_, &warpc_old_, __ATOMIC_RELAXED); \
        warpc_old_;                                                                            \
    })
/* Stores `desired` if *p has the bits of `expected`. */
#define warpc_atomic_compare_exchange(p, expected, desired)                            \
    __extension__({                                                                    \
        WARPC_VALUE_TYPE_(*(p)) warpc_old_ = (expected), warpc_new_ = (desired);       \
        __atomic_compare_exchange(WARPC_DEVICE_SCOPE_(p), &warpc_old_, &warpc_new_, 0, \
                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED);                 \
        warpc_old_;                                                                    \
    })

/* How the macros above work. A width of 0 stands for the whole warp. */

enum { WARPC_FROM_LANE_, WARPC_FROM_ABOVE_, WARPC_FROM_BELOW_, WARPC_FROM_XOR_ };
enum { WARPC_REDUCE_, WARPC_SCAN_, WARPC_SCAN_EXCLUSIVE_ };
enum { WARPC_ADD_, WARPC_MIN_, WARPC_MAX_, WARPC_AND_, WARPC_OR_, WARPC_XOR_ };

/* The comma drops qualifiers, _Atomic too, and lets a bit-field through. */
#define WARPC_VALUE_TYPE_(v) __typeof__(((void)0, (v)))

void *warpc_shuffle_(void *value, size_t bytes, int from, unsigned source, unsigned width);
#define WARPC_SHUFFLE_(from, v, source, width, ...)                                          \
    (__extension__ * (WARPC_VALUE_TYPE_(v) *)warpc_shuffle_(                                 \
                         (WARPC_VALUE_TYPE_(v)[1]){(v)}, sizeof(WARPC_VALUE_TYPE_(v)), from, \
                         (unsigned)(source), (unsigned)(width)))

uint64_t warpc_ballot_(int predicate, unsigned width);
#define WARPC_BALLOT_(p, width, ...) warpc_ballot_(!!(p), (unsigned)(width))
#define WARPC_ALL_(p, width, ...) (warpc_ballot_(!(p), (unsigned)(width)) == 0)

int warpc_combine_int_(int v, int how, int operation, unsigned width);
unsigned warpc_combine_uint_(unsigned v, int how, int operation, unsigned width);
long warpc_combine_long_(long v, int how, int operation, unsigned width);
unsigned long warpc_combine_ulong_(unsigned long v, int how, int operation, unsigned width);
long long warpc_combine_llong_(long long v, int how, int operation, unsigned width);
unsigned long long warpc_combine_ullong_(unsigned long long v, int how, int operation,
                                         unsigned width);
float warpc_combine_float_(float v, int how, int operation, unsigned width);
double warpc_combine_double_(double v, int how, int operation, unsigned width);

/* clang-format off */
#define WARPC_COMBINE_INTEGERS_                                                         \
    int: warpc_combine_int_, unsigned: warpc_combine_uint_,                             \
    long: warpc_combine_long_, unsigned long: warpc_combine_ulong_,                     \
    long long: warpc_combine_llong_, unsigned long long: warpc_combine_ullong_
#define WARPC_COMBINE_(how, operation, v, width, ...)                                   \
    _Generic(+(v), WARPC_COMBINE_INTEGERS_, float: warpc_combine_float_,                \
             double: warpc_combine_double_)(v, how, operation, (unsigned)(width))
#define WARPC_COMBINE_BITS_(operation, v, width, ...)                                   \
    _Generic(+(v), WARPC_COMBINE_INTEGERS_)(v, WARPC_REDUCE_, operation, (unsigned)(width))
/* clang-format on */

/* Returns its argument. The host's IR has no memory scopes, so this call carries the scope. */
void *warpc_device_scope_(volatile void *pointer);
#define WARPC_DEVICE_SCOPE_(p) ((WARPC_VALUE_TYPE_(*(p)) *)warpc_device_scope_(p))

#ifdef __clang__
#define WARPC_ATOMIC_(builtin, p, v) builtin(WARPC_DEVICE_SCOPE_(p), v, __ATOMIC_RELAXED)
#else
/* gcc has no floating-point, minimum or maximum atomics, and only has to read the code. */
void *warpc_kernel_only_(const char *name, ...);
#define WARPC_ATOMIC_(builtin, p, v) \
    __extension__({ *(WARPC_VALUE_TYPE_(*(p)) *)warpc_kernel_only_("warpc_atomic_*", p, v); })
#endif

#ifdef __cplusplus
}
#endif

#endif
