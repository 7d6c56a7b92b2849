/* Formats kernels' records with the C library's printf(), one conversion at a time. */
#include "runtime/gpu/amd_log.h"

#include "abi/amd_log.h"
#include "runtime/core/thread.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What is left of a record. Fields past its end read as 0 or "". */
struct fields {
    const char *at, *end;
};

static uint64_t take_number(struct fields *fields)
{
    uint64_t number = 0;
    if (fields->at < fields->end) {
        memcpy(&number, fields->at, sizeof number);
        fields->at += sizeof number;
    }
    return number;
}

static const char *take_text(struct fields *fields)
{
    const char *text = fields->at;
    const char *end = memchr(text, '\0', (size_t)(fields->end - text));
    if (!end)
        return "";
    fields->at += ((size_t)(end - text) + sizeof(uint64_t)) & -sizeof(uint64_t);
    return text;
}

/* Reads a width or a precision. */
static int take_count(const char **format, struct fields *fields)
{
    enum { MAX_COUNT = 1 << 16 };
    long count = 0;
    if (**format == '*') {
        count = (int)take_number(fields);
        ++*format;
    } else if (**format >= '0' && **format <= '9') {
        count = strtol(*format, (char **)format, 10);
    }
    return labs(count) > MAX_COUNT ? MAX_COUNT : (int)count;
}

/* `format` is just past a %. Returns what follows the conversion. */
static const char *print_conversion(const char *format, struct fields *fields, FILE *output)
{
    const char *const start = format - 1, *const flags = format;
    const int flag_count = (int)strspn(flags, "-+ #0'");
    format += flag_count;
    const int width = take_count(&format, fields);
    int precision = -1;
    if (*format == '.') {
        format++;
        precision = take_count(&format, fields);
    }
    const char *const size = format;
    format += strspn(format, "hljztL");
    const char conversion = *format;
    if (!conversion || !strchr("diouxXcpaAeEfFgGs%", conversion) || flag_count > 8) {
        fwrite(start, 1, (size_t)(format - start), output);
        return format;
    }

    const bool is_integer = strchr("diouxX", conversion);
    const bool is_long = is_integer && format > size && *size != 'h';
    const char *our_size = is_long ? "ll" : "";
    if (is_integer && *size == 'h')
        our_size = size[1] == 'h' ? "hh" : "h";
    char spec[32];
    snprintf(spec, sizeof spec, "%%%.*s*.*%s%c", flag_count, flags, our_size, conversion);

    if (conversion == '%') {
        fputc('%', output);
    } else if (conversion == 's') {
        fprintf(output, spec, width, precision, take_text(fields));
    } else if (is_long || conversion == 'p') {
        fprintf(output, spec, width, precision, take_number(fields));
    } else if (is_integer || conversion == 'c') {
        fprintf(output, spec, width, precision, (int)take_number(fields));
    } else {
        union {
            uint64_t bits;
            double value;
        } number = {take_number(fields)};
        fprintf(output, spec, width, precision, number.value);
    }
    return format + 1;
}

static void print_record(struct fields *fields, FILE *output)
{
    for (const char *format = take_text(fields); *format;) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, output);
        format += plain;
        if (*format)
            format = print_conversion(format + 1, fields, output);
    }
}

static void describe_failure(struct fields *fields, char *sentence, size_t size_bytes)
{
    unsigned id[6];
    for (size_t i = 0; i < WC_COUNT(id); i++)
        id[i] = (unsigned)take_number(fields);
    snprintf(sentence, size_bytes, "a kernel failed in block (%u, %u, %u), thread (%u, %u, %u): %s",
             id[0], id[1], id[2], id[3], id[4], id[5], take_text(fields));
}

/* Stops at a record that is still being written. */
static void read_records(struct wc_amd_log_reader *reader, const char *at, const char *end,
                         FILE *output, char *failure, size_t failure_bytes)
{
    struct wc_amd_record record;
    for (; (size_t)(end - at) >= sizeof record; at += record.size_bytes) {
        memcpy(&record, at, sizeof record);
        if (record.seal != reader->consumed + 1 || record.size_bytes < sizeof record ||
            record.size_bytes % sizeof(uint64_t) || record.size_bytes > (size_t)(end - at))
            return;
        struct fields fields = {at + sizeof record, at + record.size_bytes};
        if (record.kind == WC_AMD_RECORD_PRINTF)
            print_record(&fields, output);
        else if (!*failure)
            describe_failure(&fields, failure, failure_bytes);
        reader->consumed += record.size_bytes;
    }
}

static warpc_status fetch(const struct wc_amd_log_reader *reader, char *to, size_t bytes)
{
    const char *ring = (const char *)reader->log->ring;
    size_t start = reader->consumed % WC_AMD_LOG_BYTES;
    size_t before_end = bytes < WC_AMD_LOG_BYTES - start ? bytes : WC_AMD_LOG_BYTES - start;
    WC_TRY(reader->copy(reader->data, to, ring + start, before_end));
    if (before_end == bytes)
        return WARPC_SUCCESS;
    return reader->copy(reader->data, to + before_end, ring, bytes - before_end);
}

static warpc_status drain_ring(struct wc_amd_log_reader *reader, size_t bytes, FILE *output,
                               char *failure, size_t failure_bytes)
{
    char *records = calloc(1, bytes);
    if (!records)
        return wc_out_of_host_memory();
    warpc_status status = fetch(reader, records, bytes);
    if (!status)
        read_records(reader, records, records + bytes, output, failure, failure_bytes);
    free(records);
    WC_TRY(status);
    return reader->copy(reader->data, &reader->log->consumed, &reader->consumed,
                        sizeof reader->consumed);
}

warpc_status wc_amd_log_drain(struct wc_amd_log_reader *reader, FILE *output)
{
    struct wc_amd_log header = {0};
    char failure[1024] = "";
    WC_TRY(reader->copy(reader->data, &header, reader->log, sizeof header));
    uint64_t bytes = header.reserved - reader->consumed;
    if (bytes > WC_AMD_LOG_BYTES)
        return wc_error(WARPC_ERROR_KERNEL, "a kernel has overwritten the buffer of printf()");
    if (bytes)
        WC_TRY(drain_ring(reader, bytes, output, failure, sizeof failure));

    if (header.dropped != reader->dropped)
        fprintf(stderr,
                "warpc: warning: %" PRIu64 " calls of printf() were lost, as kernels printed more "
                "than %d bytes between waits\n",
                header.dropped - reader->dropped, WC_AMD_LOG_BYTES);
    reader->dropped = header.dropped;
    if (header.failures == reader->failures)
        return WARPC_SUCCESS;
    const bool is_out_of_stack = header.failures - reader->failures >= WC_AMD_OUT_OF_STACK;
    reader->failures = header.failures;
    if (is_out_of_stack && !*failure)
        return wc_error(WARPC_ERROR_KERNEL, "a kernel failed: its calls overflowed the stack");
    return wc_error_because(WARPC_ERROR_KERNEL, WC_CAUSE_ASSERTION, "%s",
                            *failure ? failure : "a kernel failed an assertion");
}
