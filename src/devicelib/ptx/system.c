/* Special registers (10), traps, and the system calls of the PTX interoperability guide. */
#include "abi/host.h"
#include "devicelib/ptx/rounding.h"

#include <warpc/kernel.h>

#define SPECIAL(type, id, value)          \
    PTX_FUNCTION(type, id, "%" #id, void) \
    {                                     \
        return value;                     \
    }
#define SPECIAL_WORD(name, value) SPECIAL(uint32_t, name, value)
#define SPECIAL_TRIPLE(name, function)       \
    SPECIAL(uint32_t, name##_x, function(0)) \
    SPECIAL(uint32_t, name##_y, function(1)) \
    SPECIAL(uint32_t, name##_z, function(2))

SPECIAL_TRIPLE(tid, wc_thread_id)
SPECIAL_TRIPLE(ntid, wc_block_size)
SPECIAL_TRIPLE(ctaid, wc_block_id)
SPECIAL_TRIPLE(nctaid, wc_grid_size)
SPECIAL_WORD(laneid, wc_lane_id())
SPECIAL_WORD(warpid, (ptx_tid_x() + ptx_ntid_x() * (ptx_tid_y() + ptx_ntid_y() * ptx_tid_z())) / 32)
SPECIAL_WORD(nwarpid, 64)
SPECIAL_WORD(zero, 0)
SPECIAL_WORD(one, 1)
SPECIAL(bool, never, false)
SPECIAL_WORD(lanemask_eq, 1U << wc_lane_id())
SPECIAL_WORD(lanemask_lt, ptx_lanemask_eq() - 1)
SPECIAL_WORD(lanemask_le, (2 * ptx_lanemask_eq()) - 1)
SPECIAL_WORD(lanemask_ge, ~ptx_lanemask_lt())
SPECIAL_WORD(lanemask_gt, ~ptx_lanemask_le())
SPECIAL(uint64_t, clock64, __builtin_readcyclecounter())
SPECIAL_WORD(clock, ptx_clock64())
SPECIAL_WORD(clock_hi, ptx_clock64() >> 32)
SPECIAL(uint64_t, globaltimer, wc_nanoseconds())
SPECIAL_WORD(globaltimer_lo, wc_nanoseconds())
SPECIAL_WORD(globaltimer_hi, wc_nanoseconds() >> 32)

static unsigned ask_shared_size(bool with_static)
{
    return wc_shared_size(with_static);
}

PTX_INLINE unsigned shared_size(bool with_static)
{
    if (wc_target() != WARPC_TARGET_CPU)
        return wc_shared_size(with_static);
    unsigned (*volatile ask)(bool) = ask_shared_size;
    return ask(with_static);
}

SPECIAL_WORD(dynamic_smem_size, shared_size(false))
SPECIAL_WORD(total_smem_size, shared_size(true))

PTX_INSTRUCTION(trap)
{
    __builtin_trap();
}

/* System calls take pointers to their arguments, as a .func does. */

PTX_FUNCTION(int64_t, assert_fail, "__assertfail", const char **message, const char **file,
             const unsigned *line, const char **function)
{
    wc_assert_fail(*message, *file, *line, *function);
}

PTX_FUNCTION(int64_t, malloc, "malloc", const size_t *size_bytes)
{
    return (int64_t)wc_malloc(*size_bytes);
}

PTX_FUNCTION(int64_t, free, "free", void **memory)
{
    if (*memory)
        wc_free(*memory);
    return 0;
}

/* printf is given its values in one call, so that the lines of threads do not mix. On the host the
 * first few of each kind go in registers, and the rest in order on the stack. */
enum {
    MAX_VALUES = 32,
    INTEGER_REGISTERS = WC_HOST_INTEGER_ARGUMENTS - 1,
    FLOAT_REGISTERS = WC_HOST_FLOAT_ARGUMENTS
};

struct values {
    const char *packed; /* each aligned to its size */
    unsigned count, integer_count, float_count, other_count;
    uint64_t integers[INTEGER_REGISTERS], others[MAX_VALUES];
    double floats[FLOAT_REGISTERS];
};

static void take_value(struct values *v, unsigned size_bytes, bool is_float)
{
    if (v->count == MAX_VALUES)
        wc_assert_fail("printf has at most 32 values", "PTX", 0, "vprintf");
    v->packed += -(uint64_t)v->packed & (size_bytes - 1);
    uint64_t bits = size_bytes == 8 ? *(const uint64_t *)v->packed : *(const uint32_t *)v->packed;
    v->packed += size_bytes;
    v->count++;
    bool has_registers = wc_target() == WARPC_TARGET_CPU;
    if (has_registers && is_float && v->float_count < FLOAT_REGISTERS)
        v->floats[v->float_count++] = BIT_CAST(double, bits);
    else if (has_registers && !is_float && v->integer_count < INTEGER_REGISTERS)
        v->integers[v->integer_count++] = bits;
    else
        v->others[v->other_count++] = bits;
}

static bool is_among(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

/* From after the %. Returns the conversion's last character. */
static const char *take_conversion(struct values *v, const char *text)
{
    bool is_long = false;
    for (; is_among(*text, "-+ #0123456789.*hljzt"); text++) {
        is_long |= is_among(*text, "ljzt");
        if (*text == '*')
            take_value(v, 4, false);
    }
    bool is_float = is_among(*text, "aAeEfFgG");
    if (is_float || is_among(*text, "cdiouxXsp"))
        take_value(v, is_float || is_long || is_among(*text, "sp") ? 8 : 4, is_float);
    return *text ? text : text - 1;
}

_Static_assert(INTEGER_REGISTERS == 5 && FLOAT_REGISTERS == 8, "print() names each register");
#define FOUR(array, i) (array)[i], (array)[(i) + 1], (array)[(i) + 2], (array)[(i) + 3]
#define EIGHT(array, i) FOUR(array, i), FOUR(array, (i) + 4)
#define ALL(array) EIGHT(array, 0), EIGHT(array, 8), EIGHT(array, 16), EIGHT(array, 24)

/* Its result is the number of values, or -1 for no format. */
int print(const char *format, const char *packed) __asm__("warpc.ptx.print");
__attribute__((noinline)) int print(const char *format, const char *packed)
{
    struct values v = {.packed = packed};
    if (!format)
        return -1;
    for (const char *text = format; *text; text++)
        if (*text == '%')
            text = take_conversion(&v, text + 1);
    if (wc_target() == WARPC_TARGET_CPU)
        wc_printf(format, FOUR(v.integers, 0), v.integers[4], EIGHT(v.floats, 0), ALL(v.others));
    else
        wc_printf(format, ALL(v.others));
    return (int)v.count;
}

PTX_FUNCTION(int64_t, vprintf, "vprintf", const char **format, const char **packed)
{
    return print(*format, *packed);
}
