/* The share of the machine that control groups, of version 1 or 2, give this process: a
 * container's limits, or a batch job's. Only Linux has them. */
#pragma once

/* Each is INFINITY if there is no quota. */
typedef struct {
    double processors;
    double memory; /* bytes */
} ff_quota;

/* Read once, from /sys/fs/cgroup or from the folder that FLIPFORGE_CGROUP_DIR names. */
ff_quota ff_process_quota(void);
/* `membership` is a file like /proc/self/cgroup, and `mount` the folder of the groups. */
ff_quota ff_quota_read(const char *membership, const char *mount);
