/* The vocabulary on NVIDIA's GPUs, through LLVM's intrinsics for PTX. */
#include "devicelib/common/vocabulary.h"

#include <warpc/kernel.h>

#define INLINE __attribute__((always_inline))
#define NVVM(name) __asm__("llvm.nvvm." name)

#define DEFINE_BY_DIMENSION(name, reg)                                              \
    unsigned reg##_x(void) NVVM("read.ptx.sreg." #reg ".x");                        \
    unsigned reg##_y(void) NVVM("read.ptx.sreg." #reg ".y");                        \
    unsigned reg##_z(void) NVVM("read.ptx.sreg." #reg ".z");                        \
    INLINE unsigned name(unsigned dimension)                                        \
    {                                                                               \
        return dimension == 0 ? reg##_x() : dimension == 1 ? reg##_y() : reg##_z(); \
    }
DEFINE_BY_DIMENSION(wc_thread_id, tid)
DEFINE_BY_DIMENSION(wc_block_id, ctaid)
DEFINE_BY_DIMENSION(wc_block_size, ntid)
DEFINE_BY_DIMENSION(wc_grid_size, nctaid)

unsigned laneid(void) NVVM("read.ptx.sreg.laneid");
unsigned total_smem_size(void) NVVM("read.ptx.sreg.total_smem_size");
unsigned dynamic_smem_size(void) NVVM("read.ptx.sreg.dynamic_smem_size");
uint64_t globaltimer(void) NVVM("read.ptx.sreg.globaltimer");
/* Not the aligned form, since a warp's lanes may arrive on different trips of a loop. */
void barrier_sync(unsigned barrier) NVVM("barrier.cta.sync.all");
bool isspacep_shared(const void *address) NVVM("isspacep.shared");
bool isspacep_local(const void *address) NVVM("isspacep.local");
void bar_warp_sync(uint32_t members) NVVM("bar.warp.sync");
void membar_cta(void) NVVM("membar.cta");
void membar_gl(void) NVVM("membar.gl");
void membar_sys(void) NVVM("membar.sys");
uint32_t activemask(void) NVVM("activemask");
uint32_t vote_ballot(uint32_t members, bool predicate) NVVM("vote.ballot.sync");
uint32_t shfl_idx(uint32_t members, uint32_t a, uint32_t b, uint32_t c) NVVM("shfl.sync.idx.i32");
uint32_t shfl_down(uint32_t members, uint32_t a, uint32_t b, uint32_t c) NVVM("shfl.sync.down.i32");
uint32_t shfl_up(uint32_t members, uint32_t a, uint32_t b, uint32_t c) NVVM("shfl.sync.up.i32");
uint32_t shfl_bfly(uint32_t members, uint32_t a, uint32_t b, uint32_t c) NVVM("shfl.sync.bfly.i32");
int32_t dp4a_signed(uint32_t a, uint32_t b, int32_t c) NVVM("idp4a.s.s");
uint32_t dp4a_unsigned(uint32_t a, uint32_t b, uint32_t c) NVVM("idp4a.u.u");
uint32_t prmt(uint32_t a, uint32_t b, uint32_t c) NVVM("prmt");
_Noreturn void assertfail(const char *message, const char *file, unsigned line,
                          const char *function, size_t character_bytes) __asm__("__assertfail");

enum { LANES = 32 };

INLINE unsigned wc_shared_size(bool with_static)
{
    return with_static ? total_smem_size() : dynamic_smem_size();
}

INLINE bool wc_is_in_shared(const void *address)
{
    return isspacep_shared(address);
}

INLINE bool wc_is_in_private(const void *address)
{
    return isspacep_local(address);
}

INLINE uint64_t wc_nanoseconds(void)
{
    return globaltimer();
}

INLINE size_t wc_global_id(unsigned dimension)
{
    return ((size_t)wc_block_id(dimension) * wc_block_size(dimension)) + wc_thread_id(dimension);
}

INLINE size_t wc_global_size(unsigned dimension)
{
    return (size_t)wc_grid_size(dimension) * wc_block_size(dimension);
}

INLINE unsigned wc_lane_id(void)
{
    return laneid();
}
INLINE unsigned wc_warp_size(void)
{
    return LANES;
}
INLINE void wc_barrier(void)
{
    barrier_sync(0);
}
INLINE void wc_warp_barrier(void)
{
    bar_warp_sync(UINT32_MAX);
}

INLINE void wc_fence(enum wc_scope scope)
{
    if (scope == WC_SCOPE_BLOCK)
        membar_cta();
    else if (scope == WC_SCOPE_DEVICE)
        membar_gl();
    else
        membar_sys();
}

static INLINE unsigned group_start(unsigned width)
{
    return width == LANES ? 0 : laneid() & -width;
}

/* Threads that have exited may be named. */
static INLINE uint32_t group_members(unsigned width)
{
    return UINT32_MAX >> (LANES - width) << group_start(width);
}

/* PTX ISA, shfl.sync: `c` has the mask of a segment's lanes above the lane that ends it. */
INLINE uint32_t wc_shuffle(uint32_t value, int from, unsigned source, unsigned width)
{
    uint32_t members = group_members(width), segment = (LANES - width) << 8;
    switch (from) {
    case WARPC_FROM_LANE_:
        return shfl_idx(members, value, source, segment | (LANES - 1));
    case WARPC_FROM_ABOVE_:
        return shfl_down(members, value, source, segment | (LANES - 1));
    case WARPC_FROM_BELOW_:
        return shfl_up(members, value, source, segment);
    default:
        return shfl_bfly(members, value, source, segment | (LANES - 1));
    }
}

INLINE uint64_t wc_ballot(bool predicate, unsigned width)
{
    uint32_t members = group_members(width);
    return (vote_ballot(members, predicate) & members) >> group_start(width);
}

INLINE uint32_t wc_shuffle_among(uint32_t value, unsigned lane, uint32_t members)
{
    return shfl_idx(members, value, lane, LANES - 1);
}

INLINE uint32_t wc_ballot_among(bool predicate, uint32_t members)
{
    return vote_ballot(members, predicate) & members;
}

INLINE uint32_t wc_active_lanes(void)
{
    __attribute__((nomerge)) return activemask();
}

INLINE int32_t wc_native_dot4(uint32_t a, uint32_t b, int32_t sum)
{
    return dp4a_signed(a, b, sum);
}

INLINE uint32_t wc_native_dot4_unsigned(uint32_t a, uint32_t b, uint32_t sum)
{
    return dp4a_unsigned(a, b, sum);
}

/* To prmt, a digit's fourth bit asks for the byte's sign. */
INLINE uint32_t wc_native_byte_permute(uint32_t low, uint32_t high, uint32_t selector)
{
    return prmt(low, high, selector & 0x7777);
}

INLINE void wc_assert_fail(const char *message, const char *file, unsigned line,
                           const char *function)
{
    assertfail(message, file, line, function, sizeof(char));
}

/* The driver has the heap. */
void *driver_malloc(size_t size_bytes) __asm__("malloc");
void driver_free(void *memory) __asm__("free");

INLINE void *wc_malloc(size_t size_bytes)
{
    return driver_malloc(size_bytes);
}

INLINE void wc_free(void *memory)
{
    driver_free(memory);
}
