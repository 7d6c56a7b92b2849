/* cp.async and mbarrier, from sm_80 on. They take only certain kinds of memory, and the tests of an
 * address fold when LLVM can tell where it points. */
#include "devicelib/common/phases.h"
#include "devicelib/common/vocabulary.h"

#define INLINE __attribute__((always_inline))
#define NVVM(name) __asm__("llvm.nvvm." name)

typedef __attribute__((address_space(3))) void *shared_address;
typedef const __attribute__((address_space(1))) void *global_address;

bool isspacep_global(const void *address) NVVM("isspacep.global");
void copy_4(shared_address to, global_address from) NVVM("cp.async.ca.shared.global.4");
void copy_8(shared_address to, global_address from) NVVM("cp.async.ca.shared.global.8");
void copy_16(shared_address to, global_address from) NVVM("cp.async.cg.shared.global.16");
void commit_group(void) NVVM("cp.async.commit.group");
void wait_group(unsigned pending) NVVM("cp.async.wait.group");
void wait_all(void) NVVM("cp.async.wait.all");
void arrive_after_copies(shared_address barrier) NVVM("cp.async.mbarrier.arrive.shared");
void mbarrier_init(shared_address barrier, unsigned count) NVVM("mbarrier.init.shared");
uint64_t mbarrier_arrive(shared_address barrier) NVVM("mbarrier.arrive.shared");
uint64_t mbarrier_drop(shared_address barrier) NVVM("mbarrier.arrive.drop.shared");
bool test_wait(shared_address barrier, uint64_t token) NVVM("mbarrier.test.wait.shared");
bool test_parity(shared_address barrier, unsigned parity)
    NVVM("mbarrier.test.wait.parity.scope.cta.space.cta");

/* LLVM does not know that these instructions order other accesses. */
#define IN_ORDER(statement)                      \
    do {                                         \
        __atomic_signal_fence(__ATOMIC_SEQ_CST); \
        statement;                               \
        __atomic_signal_fence(__ATOMIC_SEQ_CST); \
    } while (0)

INLINE void wc_native_load_async(void *to, const void *from, unsigned bytes)
{
    if (!wc_is_in_shared(to) || !isspacep_global(from))
        wc_copy_piece(to, from, bytes);
    else if (bytes == 16)
        copy_16((shared_address)to, (global_address)from);
    else if (bytes == 8)
        copy_8((shared_address)to, (global_address)from);
    else
        copy_4((shared_address)to, (global_address)from);
}

INLINE void wc_native_commit_loads(void)
{
    IN_ORDER(commit_group());
}

/* The instruction takes a constant, and waiting for more groups does no harm. */
INLINE void wc_native_wait_loads(unsigned pending)
{
#define OR_WAIT(count) pending == (count) ? wait_group(count):
    IN_ORDER(OR_WAIT(0) OR_WAIT(1) OR_WAIT(2) OR_WAIT(3) OR_WAIT(4) OR_WAIT(5) OR_WAIT(6)
                 wait_group(7));
}

INLINE void wc_native_phase_init(uint64_t *barrier, unsigned count)
{
    if (wc_is_in_shared(barrier))
        IN_ORDER(mbarrier_init((shared_address)barrier, count));
    else
        wc_phase_init(barrier, count);
}

INLINE uint64_t wc_native_phase_arrive(uint64_t *barrier, bool leaves)
{
    if (!wc_is_in_shared(barrier))
        return wc_phase_arrive(barrier, leaves);
    uint64_t token;
    IN_ORDER(token = leaves ? mbarrier_drop((shared_address)barrier)
                            : mbarrier_arrive((shared_address)barrier));
    return token;
}

INLINE bool wc_native_phase_test(uint64_t *barrier, uint64_t token)
{
    if (!wc_is_in_shared(barrier))
        return wc_phase_test(barrier, token);
    bool has_ended;
    IN_ORDER(has_ended = test_wait((shared_address)barrier, token));
    return has_ended;
}

INLINE bool wc_native_phase_test_parity(uint64_t *barrier, bool parity)
{
    if (!wc_is_in_shared(barrier))
        return wc_phase_test_parity(barrier, parity);
    bool has_ended;
    IN_ORDER(has_ended = test_parity((shared_address)barrier, parity));
    return has_ended;
}

INLINE void wc_native_phase_await_loads(uint64_t *barrier)
{
    IN_ORDER(wc_is_in_shared(barrier) ? arrive_after_copies((shared_address)barrier) : wait_all());
}
