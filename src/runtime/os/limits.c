/* Reads the limits from /proc and from cgroups of both versions. One that cannot be read is no
 * limit. */
#include "runtime/os/limits.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define CGROUPS "/sys/fs/cgroup"

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

/* Reads the numbers that follow `key`, on the first line that starts with it. A number that is
 * missing, or is a word such as "max", stays as it was. */
static void read_numbers(const char *folder, const char *name, const char *key, long *numbers,
                         size_t count)
{
    char line[256];
    FILE *file = open_in(folder, name);
    if (!file)
        return;
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    char *text = line + strlen(key), *end;
    for (size_t i = 0; found && i < count; i++, text = end) {
        long number = strtol(text, &end, 10);
        if (end != text)
            numbers[i] = number;
    }
}

static long read_number(const char *folder, const char *name, const char *key, long otherwise)
{
    read_numbers(folder, name, key, &otherwise, 1);
    return otherwise;
}

/* A limit holds for every group below it. A container may see only its own group, as the root. */
static long least_above(const char *mount, char *group, long (*limit_of)(const char *folder))
{
    char folder[PATH_MAX];
    long least = LONG_MAX;
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        *cut = '\0';
        snprintf(folder, sizeof folder, "%s%s", mount, group);
        long limit = strcmp(group, "/") != 0 ? limit_of(folder) : LONG_MAX;
        least = MIN(least, limit);
    }
    return least;
}

static bool lists(const char *controllers, const char *wanted)
{
    char list[256], item[32];
    snprintf(list, sizeof list, ",%.200s,", controllers);
    snprintf(item, sizeof item, ",%s,", wanted);
    return strstr(list, item);
}

/* Each line is "number:controllers:path". Version 2 has one hierarchy, and lists no controller. */
static long cgroup_limit(const char *controller, long (*limit_of)(const char *folder))
{
    char line[PATH_MAX / 2], mount[64];
    long least = LONG_MAX;
    FILE *file = open_in("/proc/self", "cgroup");
    while (file && fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (!rest || (*controllers && !lists(controllers, controller)))
            continue;
        snprintf(mount, sizeof mount, *controllers ? CGROUPS "/%s" : CGROUPS, controller);
        long limit = least_above(mount, strsep(&rest, "\n"), limit_of);
        least = MIN(least, limit);
    }
    if (file)
        fclose(file);
    return least;
}

/* Cores */

/* Version 2 keeps the quota and its period in one file. No quota is -1 in version 1. */
static long cores_of(const char *folder)
{
    long times[] = {read_number(folder, "cpu.cfs_quota_us", "", 0),
                    read_number(folder, "cpu.cfs_period_us", "", 0)};
    read_numbers(folder, "cpu.max", "", times, 2);
    return times[0] > 0 && times[1] > 0 ? howmany(times[0], times[1]) : LONG_MAX;
}

unsigned wc_usable_cores(void)
{
    cpu_set_t masks[8];
    const long quota = cgroup_limit("cpu", cores_of);
    const long cores = sched_getaffinity(getpid(), sizeof masks, masks) == 0
                           ? CPU_COUNT_S(sizeof masks, masks)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (unsigned)MIN(cores, quota) : 1;
}

/* Memory */

static long physical_bytes(void)
{
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

static long memory_of(const char *folder)
{
    return read_number(folder, "memory.max", "",
                       read_number(folder, "memory.limit_in_bytes", "", LONG_MAX));
}

/* A group's usage includes its cache of files, which the kernel gives up before it kills. */
static long free_memory_of(const char *folder)
{
    static const char *const caches[2][3] = {
        {"total_active_file ", "total_inactive_file "},
        {"active_file ", "inactive_file ", "slab_reclaimable "}};
    const long limit = memory_of(folder);
    if (limit >= physical_bytes())
        return LONG_MAX;
    long used = read_number(folder, "memory.current", "", -1);
    const bool is_version_2 = used >= 0;
    if (!is_version_2)
        used = read_number(folder, "memory.usage_in_bytes", "", 0);
    for (size_t i = 0; i < 3 && caches[is_version_2][i]; i++)
        used -= read_number(folder, "memory.stat", caches[is_version_2][i], 0);
    return limit - MIN(limit, MAX(used, 0));
}

size_t wc_host_memory_bytes(void)
{
    const long machine = physical_bytes(), group = cgroup_limit("memory", memory_of);
    return (size_t)MIN(machine, group);
}

size_t wc_available_host_memory_bytes(void)
{
    const long kibibytes = read_number("/proc", "meminfo", "MemAvailable:", -1);
    const long machine =
        kibibytes < 0 ? sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE) : kibibytes * 1024;
    const long group = cgroup_limit("memory", free_memory_of);
    return (size_t)MIN(machine, group);
}
