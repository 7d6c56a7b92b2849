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
#if defined(__cplusplus) || defined(__OBJC__)
/* These languages may declare a kernel but not define one. Only a definition leaves this section in
 * the object, where `warpc cc` looks for it. */
#define WARPC_KERNEL WARPC_MISPLACED_KERNEL_(__LINE__)
#define WARPC_MISPLACED_KERNEL_(line) WARPC_MISPLACED_KERNEL_AT_(line)
#define WARPC_MISPLACED_KERNEL_AT_(line)                                                \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wsection\"")  \
        __attribute__((section(".warpc.misplaced " __FILE__ ":" #line), used)) _Pragma( \
            "clang diagnostic pop")
#else
#define WARPC_KERNEL __attribute__((annotate("warpc.kernel"), used))
#endif
#define WARPC_DEVICE __attribute__((annotate("warpc.device")))
#define WARPC_CONSTANT __attribute__((annotate("warpc.constant")))
#define WARPC_SHARED static __attribute__((annotate("warpc.shared"), loader_uninitialized))
/* WARPC_LAUNCH_BOUNDS(most threads a block [, least blocks a multiprocessor]) */
#define WARPC_LAUNCH_BOUNDS(...) __attribute__((annotate("warpc.bounds", __VA_ARGS__)))
/* Tells the compiler that `extern` variables may have marks, which clang's IR does not show. */
__asm__("# warpc.marks");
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
/* Waits for all blocks, which must fit on the device at once: see warpc_resident_blocks(). */
void warpc_grid_barrier(void);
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

/* The same among any lanes of a warp, which `lanes` names with a bit each. Device code that uses
 * one of these has warps of 32 on every device. */

/* The lanes that have come to this call together. */
uint32_t warpc_active_lanes(void);
void warpc_barrier_among(uint32_t lanes);
#define warpc_shuffle_among(lanes, v, lane)                                                      \
    (*(WARPC_VALUE_TYPE_(v) *)warpc_shuffle_among_(WARPC_COPY_(v), sizeof(WARPC_VALUE_TYPE_(v)), \
                                                   (unsigned)(lane), lanes))
#define warpc_ballot_among(lanes, ...) warpc_ballot_among_(!!(__VA_ARGS__), lanes)
#define warpc_any_among(lanes, ...) (warpc_ballot_among(lanes, __VA_ARGS__) != 0)
#define warpc_all_among(lanes, ...) (warpc_ballot_among(lanes, !(__VA_ARGS__)) == 0)

/* Atomics: relaxed, among the threads of one device. Each returns the old value. */

#define warpc_atomic_add(p, v) WARPC_ATOMIC_(__atomic_fetch_add, p, v)
#define warpc_atomic_sub(p, v) WARPC_ATOMIC_(__atomic_fetch_sub, p, v)
#define warpc_atomic_min(p, v) WARPC_ATOMIC_(__atomic_fetch_min, p, v)
#define warpc_atomic_max(p, v) WARPC_ATOMIC_(__atomic_fetch_max, p, v)
#define warpc_atomic_and(p, v) WARPC_ATOMIC_(__atomic_fetch_and, p, v)
#define warpc_atomic_or(p, v) WARPC_ATOMIC_(__atomic_fetch_or, p, v)
#define warpc_atomic_xor(p, v) WARPC_ATOMIC_(__atomic_fetch_xor, p, v)
#define warpc_atomic_exchange(p, v) WARPC_EXCHANGE_(p, v)
/* Stores `desired` if *p has the bits of `expected`. */
#define warpc_atomic_compare_exchange(p, expected, desired) \
    WARPC_COMPARE_EXCHANGE_(p, expected, desired)

/* Loads and stores of any type that say how the memory is used. */

/* No thread writes *p while the kernel runs. */
#define warpc_load_read_only(p) WARPC_LOAD_(p, WARPC_READ_ONLY_)
/* *p will not be used again soon, so it need not stay in a cache. */
#define warpc_load_streaming(p) WARPC_LOAD_(p, WARPC_STREAMING_)
#define warpc_store_streaming(p, v) ((void)(*WARPC_ACCESS_(p, WARPC_STREAMING_) = (v)))

/* Starts the copy *to = *from, to shared memory from the device's. Each thread commits its copies
 * in groups, and then waits until at most `pending` of its latest groups are unfinished. */
#define warpc_load_async(to, from) \
    warpc_load_async_(to, 1 ? (from) : (to), sizeof *(to), __alignof__(__typeof__(*(to))))
void warpc_commit_loads(void);
void warpc_wait_loads(unsigned pending);

/* A barrier at which arriving and waiting are two steps. A phase ends after `count` arrivals. */

typedef struct warpc_phase_barrier {
    uint64_t state_;
} warpc_phase_barrier;

void warpc_phase_init(warpc_phase_barrier *barrier, unsigned count);
/* These return a token for the phase. The second also lowers the count of later phases. */
uint64_t warpc_phase_arrive(warpc_phase_barrier *barrier);
uint64_t warpc_phase_leave(warpc_phase_barrier *barrier);
void warpc_phase_wait(warpc_phase_barrier *barrier, uint64_t token);
/* Whether the present or the last phase has ended, by its token or the parity of its number. */
int warpc_phase_test(warpc_phase_barrier *barrier, uint64_t token);
int warpc_phase_test_parity(warpc_phase_barrier *barrier, int parity);
/* The present phase also waits for the copies that this thread has started. */
void warpc_phase_await_loads(warpc_phase_barrier *barrier);

/* Packed arithmetic. C's operators work on both halves of a pair at once. */

#ifdef __FLT16_MAX__
__extension__ typedef _Float16 warpc_half2 __attribute__((vector_size(4)));
#endif
#if defined(__BFLT16_MAX__) || (defined(__clang__) && __clang_major__ >= 17)
__extension__ typedef __bf16 warpc_bfloat2 __attribute__((vector_size(4)));
#endif

/* fma(), fmin(), fmax() and fabs() for operands of any one floating type, or vectors of it. */
#define warpc_fma(x, y, z) WARPC_ELEMENTWISE_(fma, x, x, y, z)
#define warpc_fmin(x, y) WARPC_ELEMENTWISE_(minnum, x, x, y)
#define warpc_fmax(x, y) WARPC_ELEMENTWISE_(maxnum, x, x, y)
#define warpc_fabs(x) WARPC_ELEMENTWISE_(abs, x, x)

/* `sum` plus the products of the four bytes of `a` with those of `b`, modulo 2^32. */
int32_t warpc_dot4(uint32_t a, uint32_t b, int32_t sum);
uint32_t warpc_dot4_unsigned(uint32_t a, uint32_t b, uint32_t sum);
/* Hexadecimal digit i of `selector` picks byte i of the result: 0 to 3 from `low`, 4 to 7 from
 * `high`. A digit's fourth bit is ignored. */
uint32_t warpc_byte_permute(uint32_t low, uint32_t high, uint32_t selector);

/* A GPU's own assembly, under a test of warpc_target(). %0 in `text` is the first operand:
 *
 *     warpc_asm("add.f32 %0, %0, %1;", WARPC_OUT("+f", sum), WARPC_IN("f", x));
 */
void warpc_asm(const char *text, ...);
#define WARPC_IN(constraint, v) "<" constraint, WARPC_COPY_(v), sizeof(WARPC_VALUE_TYPE_(v))
#define WARPC_OUT(constraint, variable) ">" constraint, &(variable), sizeof(variable)

/* How the macros above work. A width of 0 stands for the whole warp. */

enum { WARPC_FROM_LANE_, WARPC_FROM_ABOVE_, WARPC_FROM_BELOW_, WARPC_FROM_XOR_ };
enum { WARPC_REDUCE_, WARPC_SCAN_, WARPC_SCAN_EXCLUSIVE_ };
enum { WARPC_READ_ONLY_, WARPC_STREAMING_ };
enum { WARPC_ADD_, WARPC_MIN_, WARPC_MAX_, WARPC_AND_, WARPC_OR_, WARPC_XOR_ };

/* The comma drops qualifiers, _Atomic too, and lets a bit-field through. */
#define WARPC_VALUE_TYPE_(v) __typeof__(((void)0, (v)))
#define WARPC_COPY_(v) (__extension__(WARPC_VALUE_TYPE_(v)[1]){(v)})

/* Returns `width`, if it is a power of two or 0. */
unsigned warpc_width_(unsigned width, const char *file, unsigned line);
#define WARPC_WIDTH_(width) warpc_width_((unsigned)(width), __FILE__, __LINE__)

void *warpc_shuffle_(void *value, size_t bytes, int from, unsigned source, unsigned width);
#define WARPC_SHUFFLE_(from, v, source, width, ...)                                              \
    (*(WARPC_VALUE_TYPE_(v) *)warpc_shuffle_(WARPC_COPY_(v), sizeof(WARPC_VALUE_TYPE_(v)), from, \
                                             (unsigned)(source), WARPC_WIDTH_(width)))

uint64_t warpc_ballot_(int predicate, unsigned width);
#define WARPC_BALLOT_(p, width, ...) warpc_ballot_(!!(p), WARPC_WIDTH_(width))
#define WARPC_ALL_(p, width, ...) (warpc_ballot_(!(p), WARPC_WIDTH_(width)) == 0)

void warpc_load_async_(void *to, const void *from, size_t bytes, size_t alignment);

void *warpc_shuffle_among_(void *value, size_t bytes, unsigned lane, uint32_t lanes);
uint32_t warpc_ballot_among_(int predicate, uint32_t lanes);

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
             double: warpc_combine_double_)(v, how, operation, WARPC_WIDTH_(width))
#define WARPC_COMBINE_BITS_(operation, v, width, ...)                                   \
    _Generic(+(v), WARPC_COMBINE_INTEGERS_)(v, WARPC_REDUCE_, operation, WARPC_WIDTH_(width))
/* clang-format on */

/* These return `pointer`, and carry what the host's IR cannot say of the access through it. */
void *warpc_device_scope_(volatile void *pointer) __attribute__((nothrow));
void *warpc_access_(const volatile void *pointer, int how) __attribute__((nothrow));
#define WARPC_DEVICE_SCOPE_(p) ((WARPC_VALUE_TYPE_(*(p)) *)warpc_device_scope_(p))
#define WARPC_ACCESS_(p, how) ((__typeof__(&*(p)))warpc_access_(p, how))
#define WARPC_LOAD_(p, how) (*WARPC_COPY_(*WARPC_ACCESS_(p, how)))

#if defined(__clang__) && __clang_major__ >= 21
#define WARPC_ELEMENTWISE_(name, first, ...) __builtin_elementwise_##name(__VA_ARGS__)
#define WARPC_ATOMIC_(builtin, p, v) builtin(WARPC_DEVICE_SCOPE_(p), v, __ATOMIC_RELAXED)
#else
/* Other compilers lack some of these built-in functions, and only have to read the code. */
void *warpc_kernel_only_(const char *name, ...);
#define WARPC_STAND_IN_(name, like, ...) \
    __extension__({ *(WARPC_VALUE_TYPE_(like) *)warpc_kernel_only_(name, __VA_ARGS__); })
#define WARPC_ELEMENTWISE_(name, first, ...) WARPC_STAND_IN_("warpc_f*", first, __VA_ARGS__)
#define WARPC_ATOMIC_(builtin, p, v) WARPC_STAND_IN_("warpc_atomic_*", *(p), p, v)
#endif

/* Each has names of its own, so that one may be in an argument of the other. */
#define WARPC_EXCHANGE_(p, v)                                                                  \
    __extension__({                                                                            \
        WARPC_VALUE_TYPE_(*(p)) warpc_new_ = (v), warpc_old_;                                  \
        __atomic_exchange(WARPC_DEVICE_SCOPE_(p), &warpc_new_, &warpc_old_, __ATOMIC_RELAXED); \
        warpc_old_;                                                                            \
    })
#define WARPC_COMPARE_EXCHANGE_(p, expected, desired)                                       \
    __extension__({                                                                         \
        WARPC_VALUE_TYPE_(*(p)) warpc_seen_ = (expected), warpc_desired_ = (desired);       \
        __atomic_compare_exchange(WARPC_DEVICE_SCOPE_(p), &warpc_seen_, &warpc_desired_, 0, \
                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED);                      \
        warpc_seen_;                                                                        \
    })

#ifdef __cplusplus
}
#endif

#endif
