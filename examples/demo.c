/* A path tracer: glass, metal and lacquered spheres in the evening sun.
 *
 *     warpc run -O2 examples/demo.c -lpng -- [OUT.png [WIDTH [RAYS A PIXEL]]]
 *
 * Only render() is a kernel. The rest is unmarked C, which the host runs too, to check a sample of
 * the pixels. */
#include "picture.h"

#include <math.h>
#include <stdbool.h>

enum { SPHERES = 16, BOUNCES = 6 };
static const float TURN = 6.2831853f, FAR = 1e4f, NEAR = 2e-3f;

/* A point, a direction or a colour. */
typedef struct {
    float x, y, z;
} vec;

static vec add(vec a, vec b)
{
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static vec scale(vec a, float k)
{
    return (vec){a.x * k, a.y * k, a.z * k};
}

static vec along(vec from, vec direction, float distance)
{
    return add(from, scale(direction, distance));
}

static vec tint(vec a, vec b)
{
    return (vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static float dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vec unit(vec a)
{
    return scale(a, 1 / sqrtf(dot(a, a)));
}

static vec random_direction(unsigned *seed)
{
    const float y = 2 * random_unit(seed) - 1, angle = TURN * random_unit(seed);
    const float radius = sqrtf(1 - y * y);
    return (vec){radius * cosf(angle), y, radius * sinf(angle)};
}

/* The scene: spheres that rest on a tiled floor at y = 0 */

enum material { LACQUER, METAL, GLASS };

struct sphere {
    vec centre, colour; /* the radius is the centre's height */
    enum material material;
};

struct scene {
    struct sphere spheres[SPHERES];
    unsigned width, height, rays;
};

static const vec SUN = {-0.768f, 0.48f, -0.424f}, SUNLIGHT = {2.9f, 2.15f, 1.4f};

static void arrange(struct scene *scene)
{
    static const vec PAINTS[] = {{0.80f, 0.06f, 0.04f},
                                 {0.02f, 0.38f, 0.45f},
                                 {0.90f, 0.45f, 0.03f},
                                 {0.05f, 0.12f, 0.55f},
                                 {0.85f, 0.85f, 0.80f}};
    scene->spheres[0] = (struct sphere){{0, 1, 0}, {0.94f, 0.99f, 0.98f}, GLASS};
    scene->spheres[1] = (struct sphere){{2.3f, 1.15f, 1.6f}, {0.98f, 0.72f, 0.30f}, METAL};
    scene->spheres[2] = (struct sphere){{-2.3f, 1.05f, 1.4f}, PAINTS[0], LACQUER};
    for (int i = 3; i < SPHERES; i++) {
        const float angle = TURN * (float)i / (SPHERES - 3), reach = i % 2 ? 3.1f : 3.7f;
        const vec centre = {1.25f * reach * sinf(angle), 0.24f + 0.07f * (float)(i * 5 % 4),
                            1 + reach * cosf(angle)};
        const bool chrome = i % 5 == 4;
        scene->spheres[i] = (struct sphere){centre, PAINTS[i % 5], chrome ? METAL : LACQUER};
    }
}

static vec sky(vec direction)
{
    const float low = 1 - fabsf(direction.y), haze = low * low * low * low * low * low;
    float glow = fmaxf(dot(direction, SUN), 0);
    for (int i = 0; i < 5; i++)
        glow *= glow;
    const vec air =
        along(scale((vec){0.13f, 0.27f, 0.62f}, 1 - haze), (vec){1.25f, 0.72f, 0.45f}, haze);
    return along(air, SUNLIGHT, 1.5f * glow);
}

struct hit {
    float distance;
    int sphere; /* -1 for the floor */
};

static struct hit first_hit(const struct scene *scene, vec from, vec direction)
{
    struct hit hit = {direction.y < 0 ? -from.y / direction.y : FAR, -1};
    for (int i = 0; i < SPHERES; i++) {
        const vec centre = scene->spheres[i].centre, offset = along(centre, from, -1);
        const float middle = dot(offset, direction);
        const float square = middle * middle - dot(offset, offset) + centre.y * centre.y;
        if (square > 0) {
            const float half = sqrtf(square);
            const float distance = middle - half > NEAR ? middle - half : middle + half;
            if (distance > NEAR && distance < hit.distance)
                hit = (struct hit){distance, i};
        }
    }
    return hit;
}

/* Light */

struct path {
    vec point, direction;
    vec filter; /* how much of the light that arrives along the ray gets back to the camera */
    vec light;  /* gathered so far */
};

/* Schlick's approximation of the share of light that a clear surface reflects. */
static float gloss(float cosine)
{
    const float m = 1 - cosine;
    return 0.05f + 0.95f * m * m * m * m * m;
}

static void scatter(const struct scene *scene, struct path *path, struct sphere surface, vec normal,
                    unsigned *seed)
{
    const float cosine = -dot(path->direction, normal);
    const vec mirrored = along(path->direction, normal, 2 * cosine);
    const bool glances = random_unit(seed) < gloss(fabsf(cosine));
    if (surface.material == METAL) {
        path->direction = mirrored;
    } else if (glances) {
        path->direction = mirrored;
        return;
    } else if (surface.material == GLASS) {
        const float ratio = cosine > 0 ? 1 / 1.5f : 1.5f;
        const float square = 1 - ratio * ratio * (1 - cosine * cosine);
        const float bend = ratio * cosine - copysignf(sqrtf(fmaxf(square, 0)), cosine);
        path->direction =
            square > 0 ? along(scale(path->direction, ratio), normal, bend) : mirrored;
    } else {
        const vec jitter = random_direction(seed), sun = unit(along(SUN, jitter, 0.06f));
        if (dot(sun, normal) > 0 && first_hit(scene, path->point, sun).sphere < 0)
            path->light = along(path->light, tint(tint(path->filter, surface.colour), SUNLIGHT),
                                dot(sun, normal));
        path->direction = unit(along(normal, jitter, 0.999f));
    }
    path->filter = tint(path->filter, surface.colour);
}

static vec trace(const struct scene *scene, vec from, vec direction, unsigned *seed)
{
    struct path path = {from, direction, {1, 1, 1}, {0, 0, 0}};
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        const struct hit hit = first_hit(scene, path.point, path.direction);
        if (hit.distance >= FAR)
            return add(path.light, tint(path.filter, sky(path.direction)));
        path.point = along(path.point, path.direction, hit.distance);

        const bool dark = (int)(floorf(0.6f * (path.point.x + path.point.z)) +
                                floorf(0.6f * (path.point.x - path.point.z))) &
                          1;
        struct sphere surface = {.colour =
                                     dark ? (vec){0.04f, 0.05f, 0.07f} : (vec){0.5f, 0.47f, 0.42f}};
        vec normal = {0, 1, 0};
        if (hit.sphere >= 0) {
            surface = scene->spheres[hit.sphere];
            normal = unit(along(path.point, surface.centre, -1));
        }
        scatter(scene, &path, surface, normal, seed);
    }
    return path.light;
}

/* The camera */

static unsigned char expose(float light)
{
    return (unsigned char)(255 * powf(1 - expf(-1.2f * light), 0.55f) + 0.5f);
}

static struct pixel shade(const struct scene *scene, unsigned x, unsigned y)
{
    const vec eye = {0, 2.1f, -9}, forward = {0, -0.165f, 0.986f}, up = {0, 0.986f, 0.165f};
    unsigned seed = y * scene->width + x;
    seed = random_bits(&seed);
    vec sum = {0, 0, 0};
    for (unsigned ray = 0; ray < scene->rays; ray++) {
        const float across = (float)x + random_unit(&seed) - 0.5f * (float)scene->width;
        const float down = (float)y + random_unit(&seed) - 0.5f * (float)scene->height;
        const float step = 0.95f / (float)scene->width;
        const vec aim = along(add(forward, (vec){across * step, 0, 0}), up, -down * step);
        /* Rays from all over the lens meet at the glass sphere, which is therefore in focus. */
        const vec lens = scale(random_direction(&seed), 0.05f);
        sum =
            add(sum, trace(scene, add(eye, lens), unit(along(scale(aim, 8.3f), lens, -1)), &seed));
    }
    sum = scale(sum, 1 / (float)scene->rays);
    return (struct pixel){{expose(sum.x), expose(sum.y), expose(sum.z), 255}};
}

WARPC_KERNEL static void render(const struct scene *scene, struct pixel *pixels)
{
    const size_t x = warpc_global_id(0), y = warpc_global_id(1);
    if (x < scene->width && y < scene->height)
        pixels[y * scene->width + x] = shade(scene, x, y);
}

/* A last bit of difference can send a ray elsewhere, so a few pixels may differ. */
static bool host_agrees(const struct scene *scene, const struct pixel *pixels)
{
    enum { SAMPLES = 500 };
    unsigned seed = 1, differences = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const unsigned x = random_bits(&seed) % scene->width,
                       y = random_bits(&seed) % scene->height;
        const struct pixel want = shade(scene, x, y), got = pixels[y * scene->width + x];
        for (int c = 0; c < 4; c++)
            differences += abs(want.channel[c] - got.channel[c]) > 1;
    }
    return differences < SAMPLES / 10;
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "demo.png";
    struct scene scene = {.width = count_argument(argc, argv, 2, 1024, 16384),
                          .rays = count_argument(argc, argv, 3, 48, 100000)};
    scene.height = (scene.width * 9 + 15) / 16;
    arrange(&scene);

    struct picture picture = {scene.width, scene.height, NULL};
    const size_t bytes = picture_bytes(picture);
    picture.pixels = host_alloc(bytes);
    struct scene *device_scene = device_alloc(&scene, sizeof scene);
    struct pixel *pixels = device_alloc(NULL, bytes);

    const double start = milliseconds();
    must(warpc_launch(render, WARPC_CONFIG(.threads = {scene.width, scene.height}, .block = {8, 8}),
                      device_scene, pixels));
    must(warpc_copy(picture.pixels, pixels, bytes));
    const double elapsed = milliseconds() - start;

    if (!host_agrees(&scene, picture.pixels))
        die(warpc_device_name(), "the picture differs from the host's");
    write_png(path, picture);
    printf("%s: %ux%u pixels, %u rays each, in %.1f ms on %s\n", path, scene.width, scene.height,
           scene.rays, elapsed, warpc_device_name());
    warpc_free(pixels);
    warpc_free(device_scene);
    free(picture.pixels);
    return 0;
}
