/* A small API with one of each thing that the formatters and the hints know. */
#ifndef SHAPES_H
#define SHAPES_H

#include <stddef.h>

#define SH_OPEN_READ 1
#define SH_OPEN_WRITE 2

typedef enum { SH_OK, SH_FAILED, SH_ABSENT } sh_status;
typedef enum { SH_BOLD = 1, SH_THIN = 2, SH_DASHED = 4 } sh_style;
typedef enum { SH_KIND_CIRCLE, SH_KIND_LABEL, SH_KIND_RECTANGLE } sh_kind;
typedef unsigned long sh_id;
typedef struct sh_canvas *sh_canvas;
typedef struct {
    unsigned char bytes[16];
} sh_uuid;
typedef struct {
    int key;
} sh_secret;
typedef struct {
    unsigned char r, g, b;
} sh_colour;

struct sh_shape {
    sh_kind kind;
    union {
        float circle;
        const char *label;
        struct {
            int w, h;
        } box;
    };
    struct {
        int layer : 4;
        unsigned is_hidden : 1;
    };
    char name[4];
    sh_style style;
    int reserved[4];
};

sh_status shInit(void);
sh_status shCanvasOpen(sh_canvas *canvas, const char *path, unsigned mode);
sh_status shCanvasOpen_v2(sh_canvas *canvas, const char *path, unsigned mode);
sh_status shCanvasOpen_v2_mt(sh_canvas *canvas, const char *path, unsigned mode);
sh_status shDrawRGBLine2D(const int *points, size_t count, sh_id pen, sh_colour colour);
sh_status shList(sh_id *ids, int *count, sh_secret secret);
long shWrite(const void *data, size_t size);
void shDebug(int level);
int shInternal(void);

#endif
