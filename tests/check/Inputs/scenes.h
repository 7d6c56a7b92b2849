/* A program of scenes plays the one that its argument names, or lists them all. */
#ifndef CHECK_SCENES_H
#define CHECK_SCENES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpc.h>

enum { INTS = 100 };

static struct {
    const char *name;
    void (*play)(void);
} scenes[64];
static size_t scene_count;

#define SCENE(scene)                                           \
    static void play_##scene(void);                            \
    __attribute__((constructor)) static void add_##scene(void) \
    {                                                          \
        scenes[scene_count].name = #scene;                     \
        scenes[scene_count++].play = play_##scene;             \
    }                                                          \
    static void play_##scene(void)

static inline void must(warpc_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", warpc_last_error());
        exit(2);
    }
}

static inline int *zeros(void)
{
    int *ints = warpc_alloc(INTS * sizeof *ints);
    must(warpc_fill(ints, 0, INTS * sizeof *ints));
    return ints;
}

#define LAUNCH(kernel, blocks, threads, ...)                                                     \
    must(warpc_launch(kernel, WARPC_CONFIG(.grid = {blocks}, .block = {threads}, .shared = 128), \
                      __VA_ARGS__))

/* A scene that is one kernel. `ints` is INTS zeros, and `t` the thread's number in its block. */
#define KERNEL_SCENE(scene, blocks, threads)         \
    static void scene##_body(int *ints, int t);      \
    WARPC_KERNEL static void scene(int *ints)        \
    {                                                \
        scene##_body(ints, (int)warpc_thread_id(0)); \
    }                                                \
    SCENE(scene)                                     \
    {                                                \
        LAUNCH(scene, blocks, threads, zeros());     \
    }                                                \
    static void scene##_body(__attribute__((unused)) int *ints, __attribute__((unused)) int t)

int main(int argc, char **argv)
{
    for (size_t i = 0; i < scene_count; i++)
        if (argc == 1)
            puts(scenes[i].name);
        else if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    must(warpc_sync());
    return 0;
}

#endif
