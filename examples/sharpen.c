/* Sharpens a picture with an unsharp mask: each pixel moves away from a blur of its neighbours.
 *
 *     warpc run -O2 examples/sharpen.c -lpng -- IN.png OUT.png
 *
 * A block keeps its tile, with a border, in shared memory, and blurs first rows and then columns.
 */
#include "picture.h"

#include <string.h>

enum { RADIUS = 3, TAPS = 2 * RADIUS + 1, TILE = 16, PADDED = TILE + 2 * RADIUS, COLOURS = 3 };
static const int WEIGHTS[TAPS] = {1, 6, 15, 20, 15, 6, 1};
enum { TOTAL_WEIGHT = 64 * 64 };

static int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

/* Beyond the edge, the picture repeats its last pixel. */
static struct pixel pixel_at(struct picture picture, int x, int y)
{
    const size_t row = clamp(y, 0, (int)picture.height - 1);
    return picture.pixels[row * picture.width + clamp(x, 0, (int)picture.width - 1)];
}

static unsigned char sharpened(int value, int weighted_sum)
{
    return clamp(2 * value - (weighted_sum + TOTAL_WEIGHT / 2) / TOTAL_WEIGHT, 0, 255);
}

WARPC_KERNEL static void sharpen(struct picture in, struct pixel *out)
{
    WARPC_SHARED struct pixel tile[PADDED][PADDED];
    WARPC_SHARED int rows[COLOURS][PADDED][TILE];
    const int x = warpc_thread_id(0), y = warpc_thread_id(1);
    const int left = warpc_block_id(0) * TILE, top = warpc_block_id(1) * TILE;

    for (int j = y; j < PADDED; j += TILE)
        for (int i = x; i < PADDED; i += TILE)
            tile[j][i] = pixel_at(in, left + i - RADIUS, top + j - RADIUS);
    warpc_barrier();

    for (int j = y; j < PADDED; j += TILE) {
        for (int c = 0; c < COLOURS; c++) {
            int sum = 0;
            for (int tap = 0; tap < TAPS; tap++)
                sum += WEIGHTS[tap] * tile[j][x + tap].channel[c];
            rows[c][j][x] = sum;
        }
    }
    warpc_barrier();

    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): x and y are below TILE */
    struct pixel pixel = tile[y + RADIUS][x + RADIUS];
    for (int c = 0; c < COLOURS; c++) {
        int sum = 0;
        for (int tap = 0; tap < TAPS; tap++)
            sum += WEIGHTS[tap] * rows[c][y + tap][x];
        pixel.channel[c] = sharpened(pixel.channel[c], sum);
    }
    if (left + x < (int)in.width && top + y < (int)in.height)
        out[(size_t)(top + y) * in.width + left + x] = pixel;
}

static struct pixel sharpen_plainly(struct picture in, int x, int y)
{
    struct pixel pixel = pixel_at(in, x, y);
    for (int c = 0; c < COLOURS; c++) {
        int sum = 0;
        for (int j = 0; j < TAPS; j++)
            for (int i = 0; i < TAPS; i++)
                sum += WEIGHTS[j] * WEIGHTS[i] *
                       pixel_at(in, x + i - RADIUS, y + j - RADIUS).channel[c];
        pixel.channel[c] = sharpened(pixel.channel[c], sum);
    }
    return pixel;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        die("usage", "sharpen IN.png OUT.png");
    const struct picture in = read_png(argv[1]);
    const size_t bytes = picture_bytes(in);
    const struct picture out = {in.width, in.height, host_alloc(bytes)};
    const struct picture device_in = {in.width, in.height, device_alloc(in.pixels, bytes)};
    struct pixel *device_out = device_alloc(NULL, bytes);

    must(warpc_launch(sharpen,
                      WARPC_CONFIG(.threads = {in.width, in.height}, .block = {TILE, TILE}),
                      device_in, device_out));
    must(warpc_copy(out.pixels, device_out, bytes));

    size_t wrong = 0;
    for (int y = 0; y < (int)in.height; y++) {
        for (int x = 0; x < (int)in.width; x++) {
            const struct pixel want = sharpen_plainly(in, x, y), got = pixel_at(out, x, y);
            wrong += memcmp(&got, &want, sizeof got) != 0;
        }
    }
    write_png(argv[2], out);
    printf("%s: %zu of %ux%u pixels differ from plain C\n", warpc_device_name(), wrong, in.width,
           in.height);
    warpc_free(device_out);
    warpc_free(device_in.pixels);
    free(out.pixels);
    free(in.pixels);
    return wrong != 0;
}
