/* Reads the limits of the process from the kernel. One that cannot be read is no limit. */
#include "runtime/cpu/system.h"

#include "runtime/cpu/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Larger than any one frame is likely to be, so that a stack cannot step over it. */
enum { GUARD_BYTES = 1 << 20 };

/* Leaves in `line` what follows the prefix, on the first line that has it. */
static bool read_line(const char *folder, const char *name, const char *prefix, char *line,
                      size_t size_bytes)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    const char *found = NULL;
    while (file && !found && fgets(line, (int)size_bytes, file))
        found = strstr(line, prefix);
    if (file)
        fclose(file);
    if (!found)
        return false;
    found += strlen(prefix);
    size_t length = strcspn(found, "\n");
    memmove(line, found, length);
    line[length] = '\0';
    return true;
}

/* Version 2 keeps both numbers in one file. No quota is "max" there, and -1 in version 1. */
static long quota_cores(const char *folder)
{
    char line[64], *rest;
    long quota = 0, period = 0;
    if (read_line(folder, "cpu.max", "", line, sizeof line)) {
        quota = strtol(line, &rest, 10);
        period = strtol(rest, NULL, 10);
    } else if (read_line(folder, "cpu.cfs_quota_us", "", line, sizeof line)) {
        quota = strtol(line, NULL, 10);
        if (read_line(folder, "cpu.cfs_period_us", "", line, sizeof line))
            period = strtol(line, NULL, 10);
    }
    return quota > 0 && period > 0 ? (quota + period - 1) / period : LONG_MAX;
}

/* A quota holds for every group below it. */
static long cgroup_cores(const char *mount, const char *line_prefix)
{
    char group[PATH_MAX / 2], folder[PATH_MAX];
    long least = LONG_MAX;
    if (!read_line("/proc/self", "cgroup", line_prefix, group, sizeof group))
        return least;
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        *cut = '\0';
        snprintf(folder, sizeof folder, "%s%s", mount, group);
        long cores = quota_cores(folder);
        least = cores < least ? cores : least;
    }
    return least;
}

unsigned wc_usable_cores(void)
{
    cpu_set_t masks[8];
    long limits[] = {
        sched_getaffinity(getpid(), sizeof masks, masks) == 0 ? CPU_COUNT_S(sizeof masks, masks)
                                                              : sysconf(_SC_NPROCESSORS_ONLN),
        cgroup_cores("/sys/fs/cgroup", "0::"),
        cgroup_cores("/sys/fs/cgroup/cpu", ":cpu,cpuacct:"),
        cgroup_cores("/sys/fs/cgroup/cpu", ":cpu:"),
    };
    long least = limits[0];
    for (size_t i = 1; i < sizeof limits / sizeof *limits; i++)
        least = limits[i] < least ? limits[i] : least;
    return least > 0 ? (unsigned)least : 1;
}

size_t wc_host_memory_bytes(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

size_t wc_available_host_memory_bytes(void)
{
    char kibibytes[128];
    if (read_line("/proc", "meminfo", "MemAvailable:", kibibytes, sizeof kibibytes))
        return strtoul(kibibytes, NULL, 10) * 1024;
    return (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

uint64_t wc_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000) + (uint64_t)now.tv_nsec;
}

bool wc_region_reserve(struct wc_region *region, size_t size_bytes)
{
    if (size_bytes <= region->size_bytes)
        return true;
    wc_region_release(region);
    if (size_bytes > SIZE_MAX / 2)
        return false;
    size_bytes = wc_round_up(size_bytes, WC_PAGE_BYTES);
    char *mapped = mmap(NULL, size_bytes + (2UL * GUARD_BYTES), PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED)
        return false;
    *region = (struct wc_region){mapped + GUARD_BYTES, size_bytes};
    /* Most of a stack is never touched, and huge pages would fill it. */
    madvise(region->start, size_bytes, MADV_NOHUGEPAGE);
    if (mprotect(region->start, size_bytes, PROT_READ | PROT_WRITE) == 0)
        return true;
    wc_region_release(region);
    return false;
}

void wc_region_release(struct wc_region *region)
{
    if (region->start)
        munmap(region->start - GUARD_BYTES, region->size_bytes + (2UL * GUARD_BYTES));
    *region = (struct wc_region){0};
}
