/* Running one function on several threads. */
#pragma once
#include "base/error.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { FF_MAX_THREADS = 1024 };

/* The processors this process may run on, or fewer under a quota (base/system/quota.h). */
int ff_cpu_count(void);
/* For threads that wait for each other all the time, where more than ff_cpu_count() only hinder. */
int ff_useful_threads(int wanted);

/* As pthread_create, but the thread has the same stack on every system, and the C locale. */
int ff_thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument);
/* As pthread_cond_wait, for no longer than this unless the date is set back meanwhile. */
void ff_wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds);

/* Calls work(context, 0 .. threads - 1) at once, number 0 on the calling thread, and waits for
 * all. Either all start or none does. Returns the error of the lowest number that failed. */
FF_CHECKED ff_error *ff_parallel(int threads, ff_error *(*work)(void *context, int thread),
                                 void *context);
/* Processor seconds of the calling thread, and of those that its finished calls of ff_parallel
 * started, at any depth. Unlike ff_cpu_time, it tells apart several jobs in one process. */
double ff_own_cpu_time(void);

/* Spinning spares a short wait the cost of falling asleep and waking. But on a crowded machine it
 * keeps the awaited thread off the processor, so a thread whose spins fail sits more and more of
 * them out. Each thread has its own, which starts zeroed. */
typedef struct {
    int failures; /* in a row */
    int to_skip;  /* waits, before it tries again */
} ff_spinner;

/* Whether `counter` has moved on from `seen`, after a brief spin or none. If not, go to sleep. */
bool ff_spin_for_change(ff_spinner *spinner, const atomic_uint *counter, unsigned seen);

/* A meeting point for threads that meet thousands of times a second. */
typedef struct {
    int threads;
    atomic_int waiting;
    atomic_uint generation;
    pthread_mutex_t lock;
    pthread_cond_t moved;
} ff_barrier;
#define FF_BARRIER(count)                                                                          \
    ((ff_barrier){                                                                                 \
        .threads = (count), .lock = PTHREAD_MUTEX_INITIALIZER, .moved = PTHREAD_COND_INITIALIZER})
void ff_barrier_wait(ff_barrier *barrier);
