/* The clock by which players are timed. It stands still while this process is stopped, by Ctrl-Z or
 * by a scheduler, so that nobody is charged for that.
 *
 * SIGSTOP cannot be caught, so a stop is known by a gap in which no thread has read the clock. A
 * thread that waits must therefore read it every few hundredths of a second, and one that computes
 * for longer needs a heartbeat beside it. */
#pragma once
#include "base/error.h"
#include <pthread.h>
#include <stdbool.h>

/* In seconds, since some fixed moment. Safe from any thread. */
double ff_running_time(void);
/* All the seconds for which it has stood still. */
double ff_stopped_time(void);

/* A thread that keeps reading the clock. It must not move while it runs. */
typedef struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool running;
} ff_heartbeat;

FF_CHECKED ff_error *ff_heartbeat_start(ff_heartbeat *heartbeat);
void ff_heartbeat_end(ff_heartbeat *heartbeat);
