/* How much memory this process may use. */
#include "base/memory.h"
#include "base/system/quota.h"
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define MEGABYTE 0x1p20
#define TRAINING_MAPS (160 * MEGABYTE) /* OpenBLAS's buffer of 128M, and a few threads' stacks */
#define DEFAULT_SHARE 0.75             /* of a limit; the rest is for the page cache and others */

/* The process's address space, in bytes. */
typedef struct {
    double all, data;
} mapped;

/* Zeros except on Linux. */
static mapped find_mapped(void) {
    mapped pages = {0};
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) return pages;
    if (fscanf(file, "%lf %*f %*f %*f %*f %lf", &pages.all, &pages.data) != 2) pages = (mapped){0};
    fclose(file);
    const double page = (double)sysconf(_SC_PAGESIZE);
    return (mapped){.all = pages.all * page, .data = pages.data * page};
}

static double ulimit_of(int resource) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return INFINITY;
    return (double)limit.rlim_cur;
}

double ff_address_space_left(void) {
    const double all = ulimit_of(RLIMIT_AS);
    const double data = ulimit_of(RLIMIT_DATA);
    if (isinf(all) && isinf(data)) return INFINITY;
    const mapped now = find_mapped();
    return fmin(all - now.all, data - now.data);
}

typedef struct {
    const char *owner; /* completes "..., and OWNER 400M" */
    double bytes;
    double taken; /* of them, by what is not the job's own memory */
} limit;

static double room(limit within) {
    return within.bytes - within.taken;
}

/* The limit that leaves the least. `maps` bytes count against a ulimit alone. */
static limit tightest(double maps) {
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const mapped now = find_mapped();
    const double code = now.all - now.data;
    const limit limits[] = {
        {.owner = "this machine has", .bytes = installed},
        {.owner = "its control group allows", .bytes = ff_process_quota().memory},
        {.owner = "ulimit -v allows", .bytes = ulimit_of(RLIMIT_AS), .taken = code + maps},
        {.owner = "ulimit -d allows", .bytes = ulimit_of(RLIMIT_DATA), .taken = maps}};
    limit least = limits[0];
    for (size_t i = 1; i < FF_COUNT(limits); i++)
        if (room(limits[i]) < room(least)) least = limits[i];
    return least;
}

static ff_error *refusal(limit least, const char *what, double bytes, const char *remedy) {
    return FF_FAIL("%s needs %.0fM of memory, and %s %.0fM; %s%s", what,
                   ceil((bytes + least.taken) / MEGABYTE), least.owner,
                   floor(least.bytes / MEGABYTE), least.taken > 0 ? "raise that limit, or " : "",
                   remedy);
}

ff_error *ff_memory_check(const char *what, uint64_t bytes, const char *remedy) {
    const limit least = tightest(0);
    return (double)bytes <= room(least) ? NULL : refusal(least, what, (double)bytes, remedy);
}

ff_error *ff_memory_check_budget(const char *what, uint64_t bytes, const char *remedy) {
    const limit least = tightest(TRAINING_MAPS);
    if ((double)bytes <= room(least)) return NULL;
    /* It asks for a limit under which the default budget is enough, to spare a second refusal. */
    return refusal(least, what, ((double)bytes + MEGABYTE) / DEFAULT_SHARE, remedy);
}

uint64_t ff_memory_default(uint64_t usual) {
    const double megabytes = floor(DEFAULT_SHARE * room(tightest(TRAINING_MAPS)) / MEGABYTE);
    return (uint64_t)fmin((double)usual, fmax(1, megabytes) * MEGABYTE);
}
