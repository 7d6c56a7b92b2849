/* The CPU's device memory: where it lies, and how much of it there is. The files of /proc and /sys
 * that the runtime opens are those of the table below. */
#include "check.h"
#include "handmade.h"

#include <fcntl.h>

#define MIB (1UL << 20)

static struct {
    const char *path, *text;
} files[16];

FILE *open_mock(const char *path, const char *mode) __asm__("__wrap_fopen");

FILE *open_mock(const char *path, const char *mode)
{
    (void)mode;
    for (size_t i = 0; files[i].path; i++)
        if (strcmp(files[i].path, path) == 0)
            return fmemopen((void *)files[i].text, strlen(files[i].text), "r");
    return NULL;
}

static void set_file(const char *path, const char *text)
{
    size_t i = 0;
    while (files[i].path && strcmp(files[i].path, path) != 0)
        i++;
    files[i].path = path;
    files[i].text = text;
}

static size_t available(void)
{
    size_t bytes;
    assert_ok(warpc_memory_available(&bytes));
    return bytes;
}

/* Limits */

/* The group may have 256 MiB. It uses 128, of which 64 are a cache of files. */
static void expect_the_limit(const char *usage_path)
{
    assert_int_equal(warpc_current_device()->memory_bytes, 256 * MIB);
    assert_in_range(available(), 176 * MIB, 192 * MIB);
    assert_null(warpc_alloc(200 * MIB));
    assert_contains(warpc_last_error(), "left of the 268435456 that this process may use");
    warpc_free(warpc_alloc(available()));

    /* Memory counts once, whether or not it has been touched. */
    char *first = warpc_alloc(100 * MIB);
    assert_non_null(first);
    assert_in_range(available(), 76 * MIB, 92 * MIB);
    assert_null(warpc_alloc_pinned(100 * MIB));
    assert_ok(warpc_fill(first, 1, 100 * MIB));
    set_file(usage_path, "239075328\n");
    assert_in_range(available(), 76 * MIB, 92 * MIB);

    size_t count = 0;
    while (count < 1000 && warpc_alloc_managed(MIB / 2))
        count++;
    assert_in_range(count, 2 * 68, 2 * 92);
    warpc_free(first);
    set_file(usage_path, "134217728\n");
    assert_non_null(warpc_alloc(90 * MIB));
}

static void a_parents_limit_holds_under_cgroup_v2(void)
{
    set_file("/proc/self/cgroup", "0::/jobs/one\n");
    set_file("/sys/fs/cgroup/jobs/one/memory.max", "max\n");
    set_file("/sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
    set_file("/sys/fs/cgroup/jobs/cpu.max", "50000 100000\n");
    set_file("/sys/fs/cgroup/jobs/memory.max", "268435456\n");
    set_file("/sys/fs/cgroup/jobs/memory.current", "134217728\n");
    set_file("/sys/fs/cgroup/jobs/memory.stat",
             "anon 67108864\nfile 67108864\ninactive_file 50331648\nactive_file 16777216\n");
    expect_the_limit("/sys/fs/cgroup/jobs/memory.current");
    assert_int_equal(warpc_current_device()->multiprocessors, 1);
}

/* A container has its own group mounted as the root, though /proc gives the whole path. */
static void a_containers_limit_holds_under_cgroup_v1(void)
{
    set_file("/proc/self/cgroup", "5:cpuset:/a\n4:memory:/docker/1f\n3:cpuacct,cpu:/b\n0::/\n");
    set_file("/sys/fs/cgroup/cpu/b/cpu.cfs_quota_us", "100000\n");
    set_file("/sys/fs/cgroup/cpu/b/cpu.cfs_period_us", "100000\n");
    set_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n");
    set_file("/sys/fs/cgroup/memory/memory.usage_in_bytes", "134217728\n");
    set_file("/sys/fs/cgroup/memory/memory.stat",
             "inactive_file 1\ntotal_inactive_file 50331648\ntotal_active_file 16777216\n");
    expect_the_limit("/sys/fs/cgroup/memory/memory.usage_in_bytes");
    assert_int_equal(warpc_current_device()->multiprocessors, 1);
}

static void the_machines_memory_is_not_promised_twice(void)
{
    set_file("/proc/self/cgroup", "4:memory:/\n");
    set_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    set_file("/proc/meminfo", "MemFree: 1024 kB\nMemAvailable:   163840 kB\n");
    assert_int_equal(warpc_current_device()->memory_bytes,
                     sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    assert_non_null(warpc_alloc(100 * MIB));
    assert_null(warpc_alloc(100 * MIB));
}

static size_t mapped_bytes(void)
{
    char pages[64] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    assert_true(read(file, pages, sizeof pages - 1) > 0);
    close(file);
    return strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static void a_limit_on_addresses_is_left_to_the_program(void)
{
    const size_t limit = mapped_bytes() + (512 * MIB);
    setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
    assert_non_null(warpc_alloc(1));
    void *large = warpc_alloc(400 * MIB);
    assert_non_null(large);
    assert_null(warpc_alloc(400 * MIB));
    warpc_free(large);
    void *own = malloc(400 * MIB);
    assert_non_null(own);
    free(own);
}

/* Places */

static void overrun(struct wc_cpu_thread *self)
{
    const struct handmade_arguments *arguments = arguments_of(self->block);
    for (volatile char *byte = arguments->data;; byte += arguments->value)
        *byte = 0x55;
}

static void an_overrun_faults_and_spares_the_host(void)
{
    static const char zeros[4096];
    const size_t sizes[] = {100, 200000, 4 * MIB};
    const int steps[] = {8, -8, 48 * MIB, -48 * (int)MIB};
    register_handmade((struct handmade){.kernel = {overrun, 0, 0, 0}});
    for (size_t i = 0; i < COUNT(sizes) * COUNT(steps); i++) {
        const size_t size = sizes[i % COUNT(sizes)];
        char *before = calloc(1, size + sizeof zeros), *device = warpc_alloc(size);
        char *after = calloc(1, size + sizeof zeros);
        assert_ok(warpc_launch(handmade, WARPC_CONFIG(.grid = {1}, .block = {1}), device,
                               steps[i / COUNT(sizes)]));
        assert_refused(warpc_sync(), WARPC_ERROR_KERNEL, "an illegal memory access");
        assert_memory_equal(before, zeros, sizeof zeros);
        assert_memory_equal(after, zeros, sizeof zeros);
        assert_true(labs(device - after) > 1L << 35);
        warpc_free(device);
        free(before);
        free(after);
    }
}

static void small_blocks_lie_close_together(void)
{
    enum { BLOCKS = 10000 };
    char *first = warpc_alloc(4), *last = first;
    for (size_t i = 0; i < BLOCKS; i++)
        last = warpc_alloc(4);
    assert_int_equal(last - first, BLOCKS * 256);
}

static void random_blocks_are_aligned_and_apart(void)
{
    static struct {
        unsigned char *start;
        size_t size;
    } blocks[200];
    unsigned seed = 1;
    set_file("/proc/meminfo", "MemAvailable: 1048576 kB\n");
    const size_t at_first = available();
    for (size_t step = 0; step < 5000; step++) {
        const size_t i = (size_t)rand_r(&seed) % COUNT(blocks);
        if (blocks[i].start)
            assert_true(blocks[i].start[0] == i && blocks[i].start[blocks[i].size - 1] == i);
        warpc_free(blocks[i].start);
        const unsigned bits = (unsigned)rand_r(&seed) % 23;
        const size_t size = blocks[i].size = 1 + ((size_t)rand_r(&seed) % (1U << bits));
        unsigned char *start = blocks[i].start = warpc_alloc_pinned(size);
        assert_non_null(start);
        assert_int_equal((uintptr_t)start % (size >= 65536 ? 4096 : size > 256 ? 512 : 256), 0);
        for (size_t j = 0; j < COUNT(blocks); j++)
            assert_true(j == i || !blocks[j].start || start + size <= blocks[j].start ||
                        blocks[j].start + blocks[j].size <= start);
        start[0] = start[size - 1] = (unsigned char)i;
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        warpc_free(blocks[i].start);
    assert_int_equal(available(), at_first);
}

int main(void)
{
    setenv("WARPC_ON", "cpu", 1);
    unsetenv("WARPC_THREADS");
    set_file("/proc/meminfo", "MemAvailable: 4194304 kB\n");
    const struct CMUnitTest tests[] = {
        ISOLATED(a_parents_limit_holds_under_cgroup_v2),
        ISOLATED(a_containers_limit_holds_under_cgroup_v1),
        ISOLATED(the_machines_memory_is_not_promised_twice),
        ISOLATED(a_limit_on_addresses_is_left_to_the_program),
        ISOLATED(an_overrun_faults_and_spares_the_host),
        ISOLATED(small_blocks_lie_close_together),
        ISOLATED(random_blocks_are_aligned_and_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
