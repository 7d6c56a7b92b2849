/* The host's half of abi/amd_log.h, with this file writing the records as a kernel would. */
#include "abi/amd_log.h"
#include "check.h"
#include "runtime/gpu/amd_log.h"

static struct wc_amd_log *device_log;
static struct wc_amd_log_reader reader;
static char output[1024];

static struct {
    uint64_t words[64];
    size_t count;
} fields;

static warpc_status copy(void *data, void *to, const void *from, size_t bytes)
{
    (void)data;
    memcpy(to, from, bytes);
    return WARPC_SUCCESS;
}

static void start_at(uint64_t position)
{
    free(device_log);
    device_log = calloc(1, sizeof *device_log + WC_AMD_LOG_BYTES);
    assert_non_null(device_log);
    device_log->reserved = device_log->consumed = position;
    reader = (struct wc_amd_log_reader){.log = device_log, .copy = copy, .consumed = position};
}

static void number(uint64_t value)
{
    fields.words[fields.count++] = value;
}

static void real(double value)
{
    memcpy(&fields.words[fields.count++], &value, sizeof value);
}

static void text(const char *value)
{
    memcpy(&fields.words[fields.count], value, strlen(value) + 1);
    fields.count += strlen(value) / 8 + 1;
}

static uint64_t *word_at(uint64_t position)
{
    return &device_log->ring[position % WC_AMD_LOG_BYTES / 8];
}

/* Returns its position. */
static uint64_t append(enum wc_amd_record_kind kind)
{
    const uint64_t position = device_log->reserved, size_bytes = 16 + 8 * fields.count;
    *word_at(position) = position + 1;
    *word_at(position + 8) = (uint64_t)kind << 32 | size_bytes;
    for (size_t i = 0; i < fields.count; i++)
        *word_at(position + 16 + 8 * i) = fields.words[i];
    device_log->reserved += size_bytes;
    fields.count = 0;
    return position;
}

static warpc_status drain(void)
{
    memset(output, 0, sizeof output);
    FILE *stream = fmemopen(output, sizeof output - 1, "w");
    warpc_status status = wc_amd_log_drain(&reader, stream);
    fclose(stream);
    return status;
}

static void formats_as_the_c_library_does(void)
{
#define FORMAT "%d %5u|%-*ld|%hhx %#zx %c %8.3f %.*e %10.2s| %p 100%%\n"
    char expected[256];
    snprintf(expected, sizeof expected, FORMAT, -1, 2U, 6, -3L, (unsigned char)0x1ff, SIZE_MAX, 'c',
             0.5, 2, 1e10, "text", (void *)output);
    start_at(WC_AMD_LOG_BYTES - 40); /* so that it straddles the end */
    text(FORMAT);
    number(UINT32_MAX), number(2), number(6), number(-3UL), number(0x1ff), number(SIZE_MAX);
    number('c'), real(0.5), number(2), real(1e10), text("text"), number((uintptr_t)output);
    append(WC_AMD_RECORD_PRINTF);
    assert_ok(drain());
    assert_string_equal(output, expected);
    assert_int_equal(device_log->consumed, device_log->reserved);
}

static void waits_for_a_record_that_is_being_written(void)
{
    start_at(0);
    text("one "), append(WC_AMD_RECORD_PRINTF);
    text("two ");
    uint64_t second = append(WC_AMD_RECORD_PRINTF);
    text("three"), append(WC_AMD_RECORD_PRINTF);
    *word_at(second) = 0;
    assert_ok(drain());
    assert_string_equal(output, "one ");
    *word_at(second) = second + 1;
    assert_ok(drain());
    assert_string_equal(output, "two three");
}

static void reports_a_failure_once(void)
{
    start_at(0);
    for (uint64_t id = 1; id <= 6; id++)
        number(id);
    text("a.c:9: it broke");
    append(WC_AMD_RECORD_FAILURE);
    device_log->failures++;
    assert_refused(drain(), WARPC_ERROR_KERNEL,
                   "block (1, 2, 3), thread (4, 5, 6): a.c:9: it broke");
    assert_ok(drain());
}

static void survives_any_format(void)
{
    static const char alphabet[] = "%%%%**..19lhzLsdfnpc$ -#";
    unsigned seed = 1;
    start_at(0);
    for (int round = 0; round < 3000; round++) {
        char format[12] = "";
        for (size_t i = 0; i < sizeof format - 1; i++)
            format[i] = alphabet[(size_t)rand_r(&seed) % (sizeof alphabet - 1)];
        text(format);
        for (int i = rand_r(&seed) % 4; i > 0; i--)
            number((uint64_t)rand_r(&seed) * 0x123456789);
        append(WC_AMD_RECORD_PRINTF);
        assert_ok(drain());
        assert_int_equal(device_log->consumed, device_log->reserved);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(formats_as_the_c_library_does),
        TEST(waits_for_a_record_that_is_being_written),
        TEST(reports_a_failure_once),
        TEST(survives_any_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
