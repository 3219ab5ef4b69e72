/* Clocks, in seconds. */
#pragma once
#include <time.h>

static inline double ff_clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Elapsed time since some fixed moment. */
static inline double ff_now(void) {
    return ff_clock_read(CLOCK_MONOTONIC);
}

/* Processor time of all this process's threads. */
static inline double ff_cpu_time(void) {
    return ff_clock_read(CLOCK_PROCESS_CPUTIME_ID);
}
