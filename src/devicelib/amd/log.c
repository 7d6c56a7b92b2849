/* printf and failures on AMD's GPUs: the writer of the ring that abi/amd_log.h describes. A record
 * is composed twice, first with no room, to learn its size.
 * lint-flags: --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -ffreestanding */
#include "abi/amd_log.h"
#include "devicelib/common/vocabulary.h"

#define INLINE __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline, cold))

/* The back end defines it. */
extern struct wc_amd_log *wc_log __asm__(WC_AMD_LOG_SYMBOL);

enum { WORD_BYTES = sizeof(uint64_t) };

struct record {
    uint64_t start, room_bytes; /* in the ring */
    uint64_t size_bytes;        /* so far */
    uint64_t partial_word;
};

static uint64_t *word_at(uint64_t position)
{
    return &wc_log->ring[position % WC_AMD_LOG_BYTES / WORD_BYTES];
}

/* Another thread may have lengthened a text since it was measured. */
static void put_number(struct record *record, uint64_t number)
{
    if (record->size_bytes < record->room_bytes)
        *word_at(record->start + record->size_bytes) = number;
    record->size_bytes += WORD_BYTES;
}

static OUT_OF_LINE void put_byte(struct record *record, unsigned char byte)
{
    unsigned place = record->size_bytes++ % WORD_BYTES;
    record->partial_word |= (uint64_t)byte << (8 * place);
    if (byte && place < WORD_BYTES - 1)
        return;
    record->size_bytes -= place + 1;
    put_number(record, record->partial_word);
    record->partial_word = 0;
}

/* A NUL ends the text, and pads it. */
static OUT_OF_LINE void put_bytes(struct record *record, const char *text, uint64_t limit)
{
    for (char byte; limit && (byte = *text++); limit--)
        put_byte(record, byte);
}

static struct record start_measuring(void)
{
    return (struct record){.size_bytes = sizeof(struct wc_amd_record)};
}

/* Makes a record that has been measured ready to be written. */
static OUT_OF_LINE bool reserve(struct record *record)
{
    uint64_t size_bytes = record->size_bytes, start;
    do {
        /* In this order, `consumed` is never ahead of `start`. */
        uint64_t consumed = __atomic_load_n(&wc_log->consumed, __ATOMIC_ACQUIRE);
        start = __atomic_load_n(&wc_log->reserved, __ATOMIC_RELAXED);
        if (start + size_bytes - consumed > WC_AMD_LOG_BYTES) {
            __atomic_fetch_add(&wc_log->dropped, 1, __ATOMIC_RELAXED);
            return false;
        }
    } while (!__atomic_compare_exchange_n(&wc_log->reserved, &start, start + size_bytes, true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    *record = start_measuring();
    record->start = start;
    record->room_bytes = size_bytes;
    return true;
}

static void seal(const struct record *record, enum wc_amd_record_kind kind)
{
    *word_at(record->start + offsetof(struct wc_amd_record, size_bytes)) =
        record->room_bytes | (uint64_t)kind << 32;
    __atomic_store_n(word_at(record->start), record->start + 1, __ATOMIC_RELEASE);
}

/* printf */

struct call {
    const char *format;
    const uint64_t *values, *end;
};

static uint64_t take_value(struct call *call)
{
    return call->values < call->end ? *call->values++ : 0;
}

static OUT_OF_LINE bool is_among(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

static void skip(struct call *call, const char *set)
{
    while (is_among(*call->format, set))
        call->format++;
}

/* A width or a precision. A negative one, which is as none, comes out as a huge one. */
static uint64_t take_count(struct record *record, struct call *call)
{
    uint64_t count = 0;
    if (*call->format == '*') {
        call->format++;
        count = (int)take_value(call);
        put_number(record, count);
        return count;
    }
    while (*call->format >= '0' && *call->format <= '9')
        count = (count * 10) + (*call->format++ - '0');
    return count;
}

/* From just past a %. An array that %.3s prints need not end in a NUL. */
static void put_conversion(struct record *record, struct call *call)
{
    uint64_t precision = UINT64_MAX;
    skip(call, "-+ #0'");
    take_count(record, call);
    if (*call->format == '.') {
        call->format++;
        precision = take_count(record, call);
    }
    skip(call, "hljztL");
    if (*call->format == 's') {
        const char *text = (const char *)take_value(call);
        put_bytes(record, text ? text : "(null)", precision);
        put_byte(record, '\0');
    } else if (is_among(*call->format, "diouxXcpaAeEfFgG")) {
        put_number(record, take_value(call));
    } else if (*call->format == '%') {
        call->format++;
    }
}

static OUT_OF_LINE void compose_printf(struct record *record, const char *format,
                                       const uint64_t *values, unsigned count)
{
    struct call call = {format, values, values + count};
    put_bytes(record, format, UINT64_MAX);
    put_byte(record, '\0');
    while (*call.format)
        if (*call.format++ == '%')
            put_conversion(record, &call);
}

/* As on NVIDIA's GPUs, the result is the number of values, or negative. */
int wc_amd_printf(const char *format, const uint64_t *values,
                  unsigned count) __asm__("warpc.amd.printf");
OUT_OF_LINE int wc_amd_printf(const char *format, const uint64_t *values, unsigned count)
{
    struct record record = start_measuring();
    compose_printf(&record, format, values, count);
    if (!wc_log || !reserve(&record))
        return -1;
    compose_printf(&record, format, values, count);
    seal(&record, WC_AMD_RECORD_PRINTF);
    return (int)count;
}

/* Failures */

static void put_decimal(struct record *record, unsigned number)
{
    unsigned power = 1;
    while (number / power >= 10)
        power *= 10;
    for (; power; power /= 10)
        put_byte(record, '0' + (number / power % 10));
}

/* With no file, the message stands alone. */
static OUT_OF_LINE void compose_failure(struct record *record, const char *message,
                                        const char *file, unsigned line, const char *function)
{
    for (unsigned dimension = 0; dimension < 3; dimension++)
        put_number(record, wc_block_id(dimension));
    for (unsigned dimension = 0; dimension < 3; dimension++)
        put_number(record, wc_thread_id(dimension));
    if (file) {
        put_bytes(record, file, UINT64_MAX);
        put_byte(record, ':');
        put_decimal(record, line);
        put_bytes(record, ": ", UINT64_MAX);
        put_bytes(record, function, UINT64_MAX);
        put_bytes(record, ": assertion `", UINT64_MAX);
    }
    put_bytes(record, message, UINT64_MAX);
    put_bytes(record, file ? "' failed" : "", UINT64_MAX);
    put_byte(record, '\0');
}

/* One lane speaks for a wave. The others wait for it at the return. */
static OUT_OF_LINE void report_failure(const char *message, const char *file, unsigned line,
                                       const char *function)
{
    if (!wc_log || wc_lane_id() != (unsigned)__builtin_ctzll(wc_ballot(true, wc_warp_size())))
        return;
    __atomic_fetch_add(&wc_log->failures, 1, __ATOMIC_RELAXED);
    struct record record = start_measuring();
    compose_failure(&record, message, file, line, function);
    if (!reserve(&record))
        return;
    compose_failure(&record, message, file, line, function);
    seal(&record, WC_AMD_RECORD_FAILURE);
}

INLINE void wc_assert_fail(const char *message, const char *file, unsigned line,
                           const char *function)
{
    report_failure(message, file, line, function);
    /* LLVM skips assembly when no lane is active, and needs no terminator in mid-region. */
    __asm__ volatile("s_endpgm" ::: "memory");
    __builtin_unreachable();
}

_Noreturn void wc_amd_trap(void) __asm__("warpc.amd.trap");
INLINE void wc_amd_trap(void)
{
    wc_assert_fail("it reached a trap", NULL, 0, NULL);
}

/* The back end adds calls of this after the optimiser, so it uses nothing of the vocabulary. */
void wc_amd_check_stack(unsigned wanted_bytes) __asm__("warpc.amd.check.stack");
INLINE void wc_amd_check_stack(unsigned wanted_bytes)
{
    enum { PRIVATE_SEGMENT_SIZE_WORD = 6 };
    typedef const __attribute__((address_space(4))) uint32_t packet_word;
    unsigned limit = ((packet_word *)__builtin_amdgcn_dispatch_ptr())[PRIVATE_SEGMENT_SIZE_WORD];
    if (__builtin_expect(wanted_bytes <= limit, true))
        return;
    if (wc_log)
        __atomic_fetch_add((__attribute__((address_space(1))) uint64_t *)&wc_log->failures,
                           WC_AMD_OUT_OF_STACK, __ATOMIC_RELAXED);
    __asm__ volatile("s_endpgm" ::: "memory");
}
