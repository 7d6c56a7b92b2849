/* PNG files, through libpng. Link with -lpng. */
#ifndef PICTURE_H
#define PICTURE_H

#include "example.h"

#include <png.h>

struct pixel {
    unsigned char channel[4]; /* red, green, blue and opacity */
};

struct picture {
    unsigned width, height;
    struct pixel *pixels;
};

static inline size_t picture_bytes(struct picture picture)
{
    return sizeof(struct pixel) * picture.width * picture.height;
}

/* The caller frees the pixels. */
static inline struct picture read_png(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        die(path, png.message);
    struct picture picture = {png.width, png.height, NULL};
    picture.pixels = host_alloc(picture_bytes(picture));
    png.format = PNG_FORMAT_RGBA;
    if (!png_image_finish_read(&png, NULL, picture.pixels, 0, NULL))
        die(path, png.message);
    return picture;
}

static inline void write_png(const char *path, struct picture picture)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = picture.width,
                     .height = picture.height,
                     .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, picture.pixels, 0, NULL))
        die(path, png.message);
}

#endif
