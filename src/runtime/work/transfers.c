/* Runs copies of boxes and fills of patterns, as the rows of bytes that back ends take. */
#include "runtime/core/textures.h"
#include "runtime/work/work.h"

#include <sys/mman.h>

/* Where a byte lies from the base. Returns false if that overflows. */
static bool offset_of(const struct wc_copy_end *end, size_t x_bytes, size_t y, size_t z,
                      size_t *offset)
{
    return !(__builtin_add_overflow(z, end->z, offset) ||
             __builtin_mul_overflow(*offset, end->rows, offset) ||
             __builtin_add_overflow(*offset, end->y, offset) ||
             __builtin_add_overflow(*offset, y, offset) ||
             __builtin_mul_overflow(*offset, end->pitch_bytes, offset) ||
             __builtin_add_overflow(*offset, end->x_bytes, offset) ||
             __builtin_add_overflow(*offset, x_bytes, offset));
}

bool wc_span_of(const struct wc_copy_end *end, const struct wc_copy_work *copy, uintptr_t *start,
                size_t *bytes)
{
    size_t first, past_last;
    if (!offset_of(end, 0, 0, 0, &first) ||
        !offset_of(end, copy->row_bytes, copy->rows - 1, copy->slices - 1, &past_last))
        return false;
    *start = end->base + first;
    *bytes = past_last - first;
    return true;
}

static bool is_accessible(const struct wc_copy_end *end, const struct wc_copy_work *copy,
                          int access)
{
    uintptr_t start;
    size_t bytes;
    if (end->array)
        return wc_object_exists(end->array);
    return wc_copy_is_empty(copy) || end->memory == WC_END_PAGEABLE ||
           (wc_span_of(end, copy, &start, &bytes) && wc_is_accessible(start, bytes, access));
}

bool wc_copy_is_accessible(const struct wc_copy_work *copy)
{
    return is_accessible(&copy->from, copy, PROT_READ) &&
           is_accessible(&copy->to, copy, PROT_WRITE);
}

bool wc_fill_is_accessible(const struct wc_fill_work *fill)
{
    const struct wc_copy_work copy = {
        .to = {fill->to, .pitch_bytes = fill->pitch_bytes, .memory = WC_END_DEVICE},
        .row_bytes = fill->width * fill->element_bytes,
        .rows = fill->rows,
        .slices = 1};
    return fill->is_unlisted || wc_copy_is_accessible(&copy);
}

static char *start_of_slice(const struct wc_copy_end *end, size_t z)
{
    size_t offset;
    offset_of(end, 0, 0, z, &offset);
    return (char *)(end->base + offset);
}

static struct wc_box_end box_end_of(const struct wc_copy_end *end)
{
    return (struct wc_box_end){(char *)end->base, end->opaque, end->x_bytes, end->y, end->z,
                               end->pitch_bytes,  end->rows};
}

static warpc_status run_opaque_copy(const struct wc_copy_work *copy, warpc_stream queue)
{
    struct wc_context *context;
    WC_TRY(wc_enter(&context));
    return context->backend->texture_unit->copy(
        context, &(struct wc_box_copy){box_end_of(&copy->to), box_end_of(&copy->from),
                                       copy->row_bytes, copy->rows, copy->slices, queue});
}

warpc_status wc_run_copy(const struct wc_copy_work *copy, bool is_pinned, warpc_stream queue)
{
    const struct wc_copy_end *from = &copy->from, *to = &copy->to;
    if (from->opaque || to->opaque)
        return run_opaque_copy(copy, queue);
    const size_t bytes = copy->row_bytes, rows = copy->rows;
    warpc_status status = WARPC_SUCCESS;
    for (size_t z = 0; z < copy->slices && !wc_copy_is_empty(copy) && !status; z++)
        status = wc_run_transfer(
            &(struct wc_transfer){.to = start_of_slice(to, z),
                                  .from = start_of_slice(from, z),
                                  .to_pitch_bytes = rows > 1 ? to->pitch_bytes : bytes,
                                  .from_pitch_bytes = rows > 1 ? from->pitch_bytes : bytes,
                                  .row_bytes = bytes,
                                  .rows = rows,
                                  .is_pinned = is_pinned,
                                  .stream = queue});
    return status;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static warpc_status fill_bytes(char *to, unsigned char byte, size_t bytes, warpc_stream queue)
{
    return wc_run_transfer(&(struct wc_transfer){.to = to,
                                                 .to_pitch_bytes = bytes,
                                                 .row_bytes = bytes,
                                                 .rows = 1,
                                                 .byte = byte,
                                                 .is_pinned = true,
                                                 .stream = queue});
}

static warpc_status repeat(char *to, const char *from, size_t pitch_bytes, size_t row_bytes,
                           size_t rows, warpc_stream queue)
{
    return wc_run_transfer(&(struct wc_transfer){to, from, pitch_bytes, pitch_bytes, row_bytes,
                                                 rows, .is_pinned = true, .stream = queue});
}

/* A back end fills with one byte. Any other pattern is written once and then doubled. */
static warpc_status fill_row(char *row, size_t row_bytes, unsigned value, unsigned element_bytes,
                             warpc_stream queue)
{
    const unsigned char *bytes = (const unsigned char *)&value;
    if (memcmp(bytes, bytes + 1, element_bytes - 1) == 0)
        return fill_bytes(row, bytes[0], row_bytes, queue);
    warpc_status status = WARPC_SUCCESS;
    for (unsigned i = 0; i < element_bytes && !status; i++)
        status = fill_bytes(row + i, bytes[i], 1, queue);
    for (size_t done = element_bytes; done < row_bytes && !status; done *= 2)
        status = repeat(row + done, row, smaller(done, row_bytes - done),
                        smaller(done, row_bytes - done), 1, queue);
    return status;
}

warpc_status wc_run_fill(const struct wc_fill_work *fill, warpc_stream queue)
{
    char *start = (char *)fill->to;
    const size_t row_bytes = fill->width * fill->element_bytes, pitch = fill->pitch_bytes;
    if (!row_bytes || !fill->rows)
        return WARPC_SUCCESS;
    warpc_status status = fill_row(start, row_bytes, fill->value, fill->element_bytes, queue);
    for (size_t done = 1; done < fill->rows && !status; done *= 2)
        status = repeat(start + done * pitch, start, pitch, row_bytes,
                        smaller(done, fill->rows - done), queue);
    return status;
}
