/* Arrays, textures and surfaces. Every expected value is exact under any way of rounding, and
 * tests/cuda/textures.test compares the rest with an NVIDIA GPU. */
#include "check.h"

// NOLINTBEGIN(bugprone-integer-division): threads are numbered in rows

enum { WIDTH = 8, HEIGHT = 4, DEPTH = 3, TEXELS = WIDTH * HEIGHT * DEPTH, THREADS = 64 };
#define ONE_BLOCK WARPC_CONFIG(.grid = {1}, .block = {THREADS})

/* A float whose value is its index, in each texel of the first level. */
static warpc_array *counting_array(warpc_format format)
{
    float values[TEXELS];
    warpc_array *array;
    for (int i = 0; i < TEXELS; i++)
        values[i] = (float)i;
    MUST(warpc_array_create(&array, format));
    MUST(warpc_copy_to_array(array, values, WARPC_REGION(.level = 0)));
    return array;
}

/* Runs a kernel on a texture of the array, and destroys both. */
static const float *sampled(void (*kernel)(warpc_texture, float *), warpc_array *array,
                            warpc_sampler sampler)
{
    warpc_texture texture;
    float *out = NEW(float, THREADS);
    MUST(warpc_texture_create(&texture, array, sampler));
    LAUNCH(kernel, ONE_BLOCK, texture, out);
    warpc_texture_destroy(texture);
    warpc_array_destroy(array);
    return FETCH(out, THREADS);
}

#define SAMPLER_KERNEL(name, expression)                             \
    WARPC_KERNEL static void name(warpc_texture texture, float *out) \
    {                                                                \
        const int i = (int)warpc_thread_id(0);                       \
        out[i] = (expression);                                       \
    }
#define CHECK_FLOATS(got, want) CHECK_EACH(t, THREADS, BITS((got)[t]), BITS((float)(want)))

static int clamped(int value, int count)
{
    return value < 0 ? 0 : value >= count ? count - 1 : value;
}

SAMPLER_KERNEL(along_a_line, warpc_sample(texture, WARPC_1D, ((float)i - 23.5f) / WIDTH).f[0])

TEST(address_modes)
{
    for (warpc_address mode = WARPC_CLAMP; mode <= WARPC_BORDER; mode++) {
        const float *got =
            sampled(along_a_line, counting_array(WARPC_FORMAT(.size = {WIDTH})),
                    WARPC_SAMPLER(.address = {mode}, .normalised = true, .border.f = {-5}));
        int want[THREADS];
        for (int i = 0; i < THREADS; i++) {
            const int x = i - 24, wrapped = i % WIDTH;
            want[i] = mode == WARPC_CLAMP                          ? clamped(x, WIDTH)
                      : mode == WARPC_BORDER                       ? (x == wrapped ? x : -5)
                      : mode == WARPC_MIRROR && i / WIDTH % 2 == 0 ? WIDTH - 1 - wrapped
                                                                   : wrapped;
        }
        CHECK_FLOATS(got, want[t]);
    }
}

SAMPLER_KERNEL(through_a_box, warpc_sample(texture, WARPC_3D, 0.5f + (float)(i % 16) / 4,
                                           0.5f + (float)(i / 16) / 2, 1.25f)
                                  .f[0])

TEST(a_linear_filter_follows_a_slope)
{
    const float *got =
        sampled(through_a_box,
                counting_array(WARPC_FORMAT(.shape = WARPC_3D, .size = {WIDTH, HEIGHT, DEPTH})),
                WARPC_SAMPLER(.filter = WARPC_LINEAR));
    CHECK_FLOATS(got, (double)(t % 16) / 4 + (double)(t / 16) * WIDTH / 2 + 0.75 * WIDTH * HEIGHT);
}

SAMPLER_KERNEL(in_layers, warpc_sample(texture, WARPC_2D_LAYERS, i % 8, 1, .layer = i / 8).f[0])
SAMPLER_KERNEL(on_faces,
               warpc_sample(texture, WARPC_CUBE, i % 6 / 2 == 0 ? 1 - i % 2 * 2 : 0,
                            i % 6 / 2 == 1 ? 1 - i % 2 * 2 : 0, i % 6 / 2 == 2 ? 1 - i % 2 * 2 : 0)
                   .f[0])
SAMPLER_KERNEL(gathering, warpc_gather(texture, 1 + i / 16, 2, 0).f[i % 4])

TEST(layers_faces_and_gathers)
{
    const warpc_sampler plain = {0};
    const float *got = sampled(
        in_layers,
        counting_array(WARPC_FORMAT(.shape = WARPC_2D_LAYERS, .size = {WIDTH, HEIGHT, DEPTH})),
        plain);
    CHECK_FLOATS(got, t % 8 + WIDTH + clamped((int)t / 8, DEPTH) * WIDTH * HEIGHT);
    got = sampled(on_faces, counting_array(WARPC_FORMAT(.shape = WARPC_CUBE, .size = {3})), plain);
    CHECK_FLOATS(got, t % 6 * 9 + 4);
    static const int corners[] = {WIDTH, WIDTH + 1, 1, 0};
    got = sampled(gathering,
                  counting_array(WARPC_FORMAT(.shape = WARPC_2D, .size = {WIDTH, HEIGHT})), plain);
    CHECK_FLOATS(got, t / 16 + WIDTH + corners[t % 4]);
}

SAMPLER_KERNEL(by_level, warpc_sample(texture, WARPC_2D, 0.5f, 0.5f, .level = (float)i / 16).f[0])
SAMPLER_KERNEL(
    by_gradient,
    warpc_sample_gradient(texture, WARPC_2D, 0.5f, 0.5f, .dx = {(float)(1 << i % 4) / WIDTH}).f[0])

static warpc_array *array_of_levels(void)
{
    warpc_array *array;
    MUST(warpc_array_create(&array,
                            WARPC_FORMAT(.shape = WARPC_2D, .size = {WIDTH, HEIGHT}, .levels = 4)));
    for (unsigned level = 0; level < 4; level++) {
        float values[TEXELS];
        for (int i = 0; i < TEXELS; i++)
            values[i] = 16.0f * (float)level;
        MUST(warpc_copy_to_array(array, values, WARPC_REGION(.level = level)));
    }
    return array;
}

TEST(levels)
{
    const float *got = sampled(by_level, array_of_levels(),
                               WARPC_SAMPLER(.normalised = true, .level_filter = WARPC_LINEAR));
    CHECK_FLOATS(got, t < 48 ? t : 48);
    got = sampled(by_gradient, array_of_levels(), WARPC_SAMPLER(.normalised = true));
    CHECK_FLOATS(got, t % 4 * 16);
}

WARPC_KERNEL static void fetch_and_scale(warpc_texture line, warpc_texture plane, float *out)
{
    const int i = (int)warpc_thread_id(0);
    out[i] = (float)warpc_fetch(line, i - 1).i[1] + warpc_sample(plane, WARPC_2D, 1, i % 2).f[3];
}

TEST(on_memory)
{
    int16_t pairs[40][2];
    for (int i = 0; i < 40; i++)
        pairs[i][0] = 0, pairs[i][1] = (int16_t)(-7 * i);
    const uint8_t rows[2][32] = {[1][7] = 255};
    warpc_texture line, plane;
    MUST(warpc_texture_create_on_memory(&line, to_device(pairs, sizeof pairs), 0,
                                        WARPC_FORMAT(.size = {40}, WARPC_INT16, .channels = 2),
                                        WARPC_SAMPLER(.filter = WARPC_NEAREST)));
    MUST(warpc_texture_create_on_memory(
        &plane, to_device(rows, sizeof rows), sizeof *rows,
        WARPC_FORMAT(.shape = WARPC_2D, .size = {2, 2}, WARPC_UINT8, .channels = 4),
        WARPC_SAMPLER(.as_float = true)));
    float *out = NEW(float, THREADS);
    LAUNCH(fetch_and_scale, ONE_BLOCK, line, plane, out);
    warpc_texture_destroy(line);
    warpc_texture_destroy(plane);
    const float *got = FETCH(out, THREADS);
    CHECK_FLOATS(got, (t >= 1 && t <= 40 ? -7 * ((int)t - 1) : 0) + (int)t % 2);
}

WARPC_KERNEL static void shift_a_slice(warpc_surface surface)
{
    const int x = (int)warpc_thread_id(0) % 16, y = (int)warpc_thread_id(0) / 16;
    float value;
    warpc_surface_read(surface, WARPC_3D, &value, x + 3, y, 0, .outside = WARPC_OUTSIDE_CLAMPS);
    warpc_surface_write(surface, WARPC_3D, &value, x, y, 2, .outside = WARPC_OUTSIDE_IS_ZERO);
}

TEST(surfaces_and_regions)
{
    warpc_array *array =
        counting_array(WARPC_FORMAT(.shape = WARPC_3D, .size = {WIDTH, HEIGHT, DEPTH}));
    warpc_surface surface;
    MUST(warpc_surface_create(&surface, array, 0));
    LAUNCH(shift_a_slice, ONE_BLOCK, surface);
    float *out = NEW(float, THREADS);
    MUST(warpc_copy_from_array(
        out, array, WARPC_REGION(.start = {1, 0, 1}, .pitch_bytes = WIDTH * sizeof(float))));
    warpc_surface_destroy(surface);
    warpc_array_destroy(array);
    const float *got = FETCH(out, THREADS);
    CHECK_FLOATS(got, t % 8 == 7 ? 0
                      : t < 32   ? t + 33
                                 : (t - 32) / 8 * 8 + clamped((int)t % 8 + 4, WIDTH));
}

#define REFUSES(call, words) CHECK((call) && strstr(warpc_last_error(), words))

TEST(refusals)
{
    warpc_array *array;
    warpc_texture texture = 0;
    REFUSES(warpc_array_create(&array, WARPC_FORMAT(.size = {4, 4})), "WARPC_1D cannot have");
    REFUSES(warpc_array_create(&array, WARPC_FORMAT(.size = {4}, .channels = 3)), "not 3");
    REFUSES(warpc_array_create(&array, WARPC_FORMAT(.size = {4}, .levels = 4)), "at most 3");
    REFUSES(warpc_array_create(&array, WARPC_FORMAT(.size = {1 << 20})), "allows a size[0]");
    MUST(warpc_array_create(&array, WARPC_FORMAT(.size = {4}, WARPC_INT32)));
    REFUSES(warpc_copy_to_array(array, &texture, WARPC_REGION(.start = {3}, .size = {2})),
            "passes");
    REFUSES(warpc_surface_create(&texture, array, 1), "no level 1");
    REFUSES(warpc_texture_create(&texture, array, WARPC_SAMPLER(.filter = WARPC_LINEAR)), "floats");
    REFUSES(warpc_texture_create(&texture, array, WARPC_SAMPLER(.address = {WARPC_WRAP})),
            ".normalised");
    REFUSES(warpc_texture_create_on_memory(&texture, NEW(int, 8) + 1, 0, WARPC_FORMAT(.size = {4}),
                                           WARPC_SAMPLER(.filter = WARPC_NEAREST)),
            "aligned");
    warpc_array_destroy(array);
}

// NOLINTEND(bugprone-integer-division)
