/* runner LANES SECONDS digests|words MODULE < LAUNCHES
 *
 * Each line of the input is a kernel's name, its grid and block, and its arguments n, s, u and w.
 * Each line of the output is what that launch changed: a digest, or every word. A launch that uses
 * SECONDS of processor time ends the process with SIGPROF, and one that sleeps with SIGALRM. */
#include "machine.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { PAGE_BYTES = PAGE_WORDS * sizeof(u32), SLEEPING_SECONDS = 120 };

/* All that is compared. */
struct written {
    struct outputs out;
    u32 page_out[PAGE_WORDS];
};

static const struct written_part {
    const char *name;
    size_t offset_bytes;
} PARTS[] = {
#define PART(name) {#name, offsetof(struct outputs, name)}
    PART(digests),
    PART(cells_u8),
    PART(cells_i16),
    PART(cells_u32),
    PART(cells_u64),
    PART(cells_f32),
    PART(cells_quad),
    {"counters", offsetof(struct outputs, add_u32)},
    {"page_out", offsetof(struct written, page_out)},
};

static struct written before;

static u64 mix(u64 x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15U;
    return x ^ x >> 31;
}

static void *allocate_page(bool may_guard)
{
    if (!may_guard)
        return machine_allocate(PAGE_BYTES);
    char *pages = mmap(NULL, 3UL * PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + PAGE_BYTES, PAGE_BYTES, PROT_READ | PROT_WRITE))
        err(EXIT_FAILURE, "cannot map a page");
    return pages + PAGE_BYTES;
}

static void *upload(const void *from, size_t bytes)
{
    void *to = machine_allocate(bytes);
    machine_copy(to, from, bytes);
    return to;
}

static struct arguments prepare_memory(bool may_guard)
{
    static u64 noise[2 * REACH];
    static f32 floats[2 * REACH];
    static const f32 SPECIAL[] = {0, -0.0F, INFINITY, NAN, 1e-42F, 1e30F, 1, -1};
    for (u32 i = 0; i < 2 * REACH; i++) {
        noise[i] = mix(mix(i));
        floats[i] = noise[i] % 128 < 8 ? SPECIAL[noise[i] % 8] : (f32)(i32)noise[i] * 0x1p-25F;
    }
    memcpy(&before, noise, offsetof(struct outputs, add_u32));
    memcpy(before.out.cells_f32, floats, sizeof before.out.cells_f32);
    memset(before.out.and_u32, -1, sizeof before.out.and_u32);

    const struct arguments arguments = {
        .noise = (u64 *)upload(noise, sizeof noise) + REACH,
        .floats = (f32 *)upload(floats, sizeof floats) + REACH,
        .page = allocate_page(may_guard),
        .page_out = allocate_page(may_guard),
        .out = machine_allocate(sizeof before.out),
        .board = upload(noise, BOARD_BYTES),
    };
    machine_copy(arguments.page, noise, PAGE_BYTES);
    return arguments;
}

static void run(const struct launch *launch, struct written *after)
{
    const struct arguments *arguments = &launch->arguments;
    machine_copy(arguments->out, &before.out, sizeof before.out);
    machine_copy(arguments->page_out, before.page_out, PAGE_BYTES);
    machine_launch(launch);
    machine_copy(&after->out, arguments->out, sizeof after->out);
    machine_copy(after->page_out, arguments->page_out, PAGE_BYTES);
    for (size_t i = 0; i < CELLS; i++) /* devices may differ in a NaN's bits */
        if (isnan(after->out.cells_f32[i]))
            after->out.cells_f32[i] = NAN;
}

static void print_word(size_t offset_bytes, u32 word)
{
    const struct written_part *part = &PARTS[sizeof PARTS / sizeof *PARTS - 1];
    while (part->offset_bytes > offset_bytes)
        part--;
    printf("%s[%zu]=%08x ", part->name, (offset_bytes - part->offset_bytes) / sizeof word, word);
}

static void print_changes(const struct written *after, bool as_words)
{
    u64 digest = 0;
    for (size_t offset = 0; offset < sizeof before; offset += sizeof(u32)) {
        u32 old, word;
        memcpy(&old, (const char *)&before + offset, sizeof old);
        memcpy(&word, (const char *)after + offset, sizeof word);
        if (word == old)
            continue;
        digest = mix(digest ^ (offset << 32 | word));
        if (as_words)
            print_word(offset, word);
    }
    printf("digest=%016" PRIx64 "\n", digest);
    fflush(stdout);
}

static bool read_launch(struct launch *launch)
{
    size_t *grid = launch->grid, *block = launch->block;
    struct arguments *a = &launch->arguments;
    /* NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the generator wrote them */
    return scanf("%63s %zu %zu %zu %zu %zu %zu %u %d %x %" SCNx64, launch->kernel, &grid[0],
                 &grid[1], &grid[2], &block[0], &block[1], &block[2], &a->n, &a->s, &a->u,
                 &a->w) == 11;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "usage: runner LANES SECONDS digests|words MODULE < LAUNCHES");
    const struct itimerval limit = {.it_value.tv_sec = strtol(argv[2], NULL, 10)};
    struct launch launch = {.arguments = prepare_memory(machine_open(strtoul(argv[1], NULL, 10)))};
    for (bool loaded = false; read_launch(&launch); loaded = true) {
        static struct written after;
        setitimer(ITIMER_PROF, &limit, NULL);
        alarm(SLEEPING_SECONDS);
        if (!loaded)
            machine_load(argv[4]);
        run(&launch, &after);
        print_changes(&after, strcmp(argv[3], "words") == 0);
    }
    if (!feof(stdin))
        errx(2, "a launch is malformed");
    return 0;
}
