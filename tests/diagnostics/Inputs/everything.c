/* Uses each macro of <warpc.h> once. It is both C and C++. */
#include <warpc.h>

WARPC_DEVICE unsigned total;
WARPC_CONSTANT float gain;

WARPC_KERNEL WARPC_LAUNCH_BOUNDS(64) static void everything(float *x, unsigned n)
{
    WARPC_SHARED float tile[64];
    const unsigned t = warpc_thread_id(0);
    tile[t] = gain * x[warpc_global_id(0)];
    warpc_barrier();

    float v = warpc_shuffle(tile[t], 0);
    v += warpc_shuffle_down(v, 1, 8) + warpc_shuffle_up(v, 1) + warpc_shuffle_xor(v, 1);
    v += warpc_reduce_add(v) + warpc_reduce_min(v, 4) + warpc_reduce_max(v);
    v += warpc_scan_add(v) + warpc_scan_min(v) + warpc_scan_max(v) + warpc_scan_exclusive_add(v);
    n += warpc_reduce_and(n) + warpc_reduce_or(n) + warpc_reduce_xor(n, 16);
    if (warpc_ballot(t < n) && warpc_any(v > 0, 8) && warpc_all(n))
        warpc_atomic_add(x, v);

    n += warpc_atomic_sub(&total, n) + warpc_atomic_min(&total, n) + warpc_atomic_max(&total, n);
    n += warpc_atomic_and(&total, n) + warpc_atomic_or(&total, n) + warpc_atomic_xor(&total, n);
    n += warpc_atomic_exchange(&total, 0);
    warpc_atomic_compare_exchange(&total, n, 1);
}

WARPC_KERNEL static void tuned(warpc_half2 *pairs, uint32_t *words)
{
    const warpc_half2 pair = warpc_load_read_only(pairs + 1);
    warpc_store_streaming(pairs, warpc_fma(pair, warpc_fmin(pair, pair), warpc_fabs(pair)));
    pairs[2] = warpc_fmax(pair, warpc_load_streaming(pairs));
    *words = warpc_byte_permute(warpc_dot4(1, 2, 3), warpc_dot4_unsigned(1, 2, 3), *words);
    if (warpc_target() == WARPC_TARGET_NVIDIA)
        warpc_asm("add.u32 %0, %0, %1;", WARPC_OUT("+r", *words), WARPC_IN("n", 1));
}

WARPC_KERNEL static void nothing(void)
{
}

int launch_both(float *x)
{
    return warpc_launch(everything, WARPC_CONFIG(.grid = {2}, .block = {64}), x, 3) ||
           warpc_launch(nothing, warpc_cover(1));
}
