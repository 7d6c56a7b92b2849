/* What warpc/kernel.h's functions do on the host, which links the helpers that it shares with
 * kernels. Each function has one row below. */
#include "devicelib/common/bytes.h"
#include "runtime/core/thread.h"

#include <math.h>
#include <warpc/kernel.h>
#include <warpc/sampling.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define COMBINE(type) (type v, int how, int operation, unsigned width)
#define PHASES warpc_phase_barrier *barrier

/* clang-format off */
/*    result              name                parameters            value on the host */
#define WORKS_ANYWHERE(X)                                                                     \
    X(warpc_target_kind, warpc_target,        (void),               WARPC_TARGET_HOST)        \
    X(unsigned,          warpc_arch,          (void),               0)                        \
    X(void *,            warpc_device_scope_, (volatile void *pointer), (void *)pointer)      \
    X(void *,            warpc_access_,       (const volatile void *pointer, int how), (void *)pointer) \
    X(unsigned,          warpc_width_,        (unsigned width, const char *file, unsigned line), width) \
    X(int32_t,           warpc_dot4,          (uint32_t a, uint32_t b, int32_t sum), wc_dot4(a, b, sum)) \
    X(uint32_t,          warpc_dot4_unsigned, (uint32_t a, uint32_t b, uint32_t sum),         \
      wc_dot4_unsigned(a, b, sum))                                                            \
    X(uint32_t,          warpc_byte_permute,  (uint32_t low, uint32_t high, uint32_t selector), \
      wc_byte_permute(low, high, selector))                                                   \
    X(float,             warpc_rsqrtf,        (float x),            (float)(1 / sqrt((double)x))) \
    X(double,            warpc_rsqrt,         (double x),           1 / sqrt(x))              \
    X(float,             warpc_fast_sqrtf,    (float x),            sqrtf(x))                 \
    X(float,             warpc_fast_rsqrtf,   (float x),            1 / sqrtf(x))             \
    X(float,             warpc_fast_divf,     (float x, float y),   x / y)                    \
    X(float,             warpc_fast_expf,     (float x),            expf(x))                  \
    X(float,             warpc_fast_exp2f,    (float x),            exp2f(x))                 \
    X(float,             warpc_fast_logf,     (float x),            logf(x))                  \
    X(float,             warpc_fast_log2f,    (float x),            log2f(x))                 \
    X(float,             warpc_fast_powf,     (float x, float y),   powf(x, y))               \
    X(float,             warpc_fast_sinf,     (float x),            sinf(x))                  \
    X(float,             warpc_fast_cosf,     (float x),            cosf(x))                  \
    X(float,             warpc_fast_tanhf,    (float x),            tanhf(x))

/*    result               name                   parameters             what the user wrote */
#define NEEDS_A_KERNEL(X)                                                                     \
    X(unsigned,           warpc_thread_id,       (unsigned dimension),  __func__)             \
    X(unsigned,           warpc_block_id,        (unsigned dimension),  __func__)             \
    X(unsigned,           warpc_block_size,      (unsigned dimension),  __func__)             \
    X(unsigned,           warpc_grid_size,       (unsigned dimension),  __func__)             \
    X(size_t,             warpc_global_id,       (unsigned dimension),  __func__)             \
    X(size_t,             warpc_global_size,     (unsigned dimension),  __func__)             \
    X(unsigned,           warpc_lane_id,         (void),                __func__)             \
    X(unsigned,           warpc_warp_size,       (void),                __func__)             \
    X(void *,             warpc_dynamic_shared,  (void),                __func__)             \
    X(void,               warpc_barrier,         (void),                __func__)             \
    X(void,               warpc_warp_barrier,    (void),                __func__)             \
    X(void,               warpc_grid_barrier,    (void),                __func__)             \
    X(void,               warpc_fence_block,     (void),                __func__)             \
    X(void,               warpc_fence,           (void),                __func__)             \
    X(void,               warpc_fence_system,    (void),                __func__)             \
    X(void *,             warpc_shuffle_,                                                     \
      (void *value, size_t bytes, int from, unsigned source, unsigned width), shuffles[from]) \
    X(uint64_t,           warpc_ballot_,         (int predicate, unsigned width), "warpc_ballot") \
    X(uint32_t,           warpc_active_lanes,    (void),                __func__)             \
    X(void,               warpc_barrier_among,   (uint32_t lanes),      __func__)             \
    X(void *,             warpc_shuffle_among_,                                               \
      (void *value, size_t bytes, unsigned lane, uint32_t lanes),       "warpc_shuffle_among") \
    X(uint32_t,           warpc_ballot_among_,   (int predicate, uint32_t lanes), "warpc_ballot_among") \
    X(int,                warpc_combine_int_,    COMBINE(int),                combines[how])  \
    X(unsigned,           warpc_combine_uint_,   COMBINE(unsigned),           combines[how])  \
    X(long,               warpc_combine_long_,   COMBINE(long),               combines[how])  \
    X(unsigned long,      warpc_combine_ulong_,  COMBINE(unsigned long),      combines[how])  \
    X(long long,          warpc_combine_llong_,  COMBINE(long long),          combines[how])  \
    X(unsigned long long, warpc_combine_ullong_, COMBINE(unsigned long long), combines[how])  \
    X(float,              warpc_combine_float_,  COMBINE(float),              combines[how])  \
    X(double,             warpc_combine_double_, COMBINE(double),             combines[how])  \
    X(warpc_texel *,      warpc_sample_,         (warpc_texel *result, warpc_texture texture, \
      unsigned shape, unsigned how, const warpc_place *place),          "a texture")          \
    X(void,               warpc_surface_,        (void *value, unsigned bytes,                \
      warpc_surface surface, unsigned shape, unsigned how, const warpc_cell *cell,            \
      const char *file, unsigned line),                                 "a surface")          \
    X(void,               warpc_load_async_,                                                  \
      (void *to, const void *from, size_t bytes, size_t alignment),     "warpc_load_async")   \
    X(void,               warpc_commit_loads,    (void),                __func__)             \
    X(void,               warpc_wait_loads,      (unsigned pending),    __func__)             \
    X(void,               warpc_phase_init,      (PHASES, unsigned count), __func__)          \
    X(uint64_t,           warpc_phase_arrive,    (PHASES),              __func__)             \
    X(uint64_t,           warpc_phase_leave,     (PHASES),              __func__)             \
    X(void,               warpc_phase_wait,      (PHASES, uint64_t token), __func__)          \
    X(int,                warpc_phase_test,      (PHASES, uint64_t token), __func__)          \
    X(int,                warpc_phase_test_parity, (PHASES, int parity), __func__)            \
    X(void,               warpc_phase_await_loads, (PHASES),            __func__)             \
    X(void,               warpc_asm,             (const char *text, ...),     __func__)       \
    X(void *,             warpc_kernel_only_,    (const char *name, ...),     name)
/* clang-format on */

static const char *const shuffles[] = {[WARPC_FROM_LANE_] = "warpc_shuffle",
                                       [WARPC_FROM_ABOVE_] = "warpc_shuffle_down",
                                       [WARPC_FROM_BELOW_] = "warpc_shuffle_up",
                                       [WARPC_FROM_XOR_] = "warpc_shuffle_xor"};
static const char *const combines[] = {[WARPC_REDUCE_] = "warpc_reduce_*",
                                       [WARPC_SCAN_] = "warpc_scan_*",
                                       [WARPC_SCAN_EXCLUSIVE_] = "warpc_scan_exclusive_add"};

#define DEFINE_VALUE(result, function, parameters, value) \
    result function parameters                            \
    {                                                     \
        return value;                                     \
    }
/* NOLINTNEXTLINE(misc-unused-parameters): some say only how a device should do it. */
WORKS_ANYWHERE(DEFINE_VALUE)

#define DEFINE_ABORT(result, function, parameters, written)                       \
    result function parameters                                                    \
    {                                                                             \
        wc_abort("%s was used on the host, but works only in a kernel", written); \
    }
NEEDS_A_KERNEL(DEFINE_ABORT) // NOLINT(misc-unused-parameters)
