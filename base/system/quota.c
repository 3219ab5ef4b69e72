#include "base/system/quota.h"
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The two numbers that begin a file. Each is INFINITY if it is missing, "max" or -1, which are the
 * ways of saying that there is no limit. */
typedef struct {
    double first, second;
} numbers;

static numbers read_numbers(const char *folder, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    numbers found = {0};
    FILE *file = fopen(path, "re");
    if (file) {
        if (fscanf(file, "%lf %lf", &found.first, &found.second) < 1) found.first = 0;
        fclose(file);
    }
    return (numbers){.first = found.first > 0 ? found.first : INFINITY,
                     .second = found.second > 0 ? found.second : INFINITY};
}

/* A group may run for `allowed` microseconds of processor time in each `period`. */
static void limit_processors(ff_quota *quota, double allowed, double period) {
    if (isfinite(period)) quota->processors = fmin(quota->processors, allowed / period);
}

static void limit_memory(ff_quota *quota, const char *group, const char *name) {
    quota->memory = fmin(quota->memory, read_numbers(group, name).first);
}

static void apply_group(ff_quota *quota, const char *group) {
    /* Version 2. Above memory.high a process lives, but is slowed to a crawl. */
    const numbers cpu = read_numbers(group, "cpu.max");
    limit_processors(quota, cpu.first, cpu.second);
    limit_memory(quota, group, "memory.max");
    limit_memory(quota, group, "memory.high");
    /* Version 1. */
    limit_processors(quota, read_numbers(group, "cpu.cfs_quota_us").first,
                     read_numbers(group, "cpu.cfs_period_us").first);
    limit_memory(quota, group, "memory.limit_in_bytes");
}

/* The limits of every group above ours hold too. A container may show its own group as the top
 * one, so that the lower folders are missing. */
static void apply_hierarchy(ff_quota *quota, const char *mount, const char *controller,
                            char *group) {
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controller, group);
        apply_group(quota, folder);
        char *last_slash = strrchr(group, '/');
        if (!last_slash) return;
        *last_slash = '\0';
    }
}

/* Ends the text at the first such mark, and returns what followed it, or NULL. */
static char *cut_at(char *text, char mark) {
    char *found = strchr(text, mark);
    if (found) *found++ = '\0';
    return found;
}

/* A line is "NUMBER:CONTROLLERS:GROUP". Version 2 has no controllers, and version 1 a folder for
 * each of them. */
static void apply_line(ff_quota *quota, const char *mount, char *line) {
    line[strcspn(line, "\n")] = '\0';
    char *controllers = cut_at(line, ':');
    const char *path = controllers ? cut_at(controllers, ':') : NULL;
    while (path && controllers) {
        const char *name = controllers;
        controllers = cut_at(controllers, ',');
        if (*name && strcmp(name, "cpu") != 0 && strcmp(name, "memory") != 0) continue;
        char group[PATH_MAX];
        snprintf(group, sizeof group, "%s", path);
        apply_hierarchy(quota, mount, name, group);
    }
}

ff_quota ff_quota_read(const char *membership, const char *mount) {
    ff_quota quota = {.processors = INFINITY, .memory = INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file) return quota;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) apply_line(&quota, mount, line);
    fclose(file);
    return quota;
}

static ff_quota process_quota = {.processors = INFINITY, .memory = INFINITY};

static void read_process_quota(void) {
#ifdef __linux__
    const char *mount = getenv("FLIPFORGE_CGROUP_DIR");
    process_quota = ff_quota_read("/proc/self/cgroup", mount ? mount : "/sys/fs/cgroup");
#endif
}

ff_quota ff_process_quota(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_process_quota);
    return process_quota;
}
