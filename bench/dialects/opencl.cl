/* warpc's kernel dialect in OpenCL C. It has no warp operations, since OpenCL fixes no width. */
typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define WARPC_KERNEL __kernel
#define WARPC_SHARED __local
#define WARPC_LAUNCH_BOUNDS(...)

#define warpc_thread_id(d) ((unsigned)get_local_id(d))
#define warpc_block_id(d) ((unsigned)get_group_id(d))
#define warpc_block_size(d) ((unsigned)get_local_size(d))
#define warpc_grid_size(d) ((unsigned)get_num_groups(d))
#define warpc_global_id get_global_id
#define warpc_global_size get_global_size

#define warpc_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define warpc_rsqrtf rsqrt
#define warpc_rsqrt rsqrt

#define warpc_atomic_add atomic_add
#define warpc_atomic_sub atomic_sub
#define warpc_atomic_min atomic_min
#define warpc_atomic_max atomic_max
#define warpc_atomic_and atomic_and
#define warpc_atomic_or atomic_or
#define warpc_atomic_xor atomic_xor
#define warpc_atomic_exchange atomic_xchg
#define warpc_atomic_compare_exchange atomic_cmpxchg

#define atan2f atan2
#define ceilf ceil
#define cosf cos
#define erff erf
#define expf exp
#define exp2f exp2
#define fabsf fabs
#define floorf floor
#define fmaf fma
#define fmaxf fmax
#define fminf fmin
#define logf log
#define log2f log2
#define powf pow
#define sinf sin
#define sqrtf sqrt
#define tanhf tanh
