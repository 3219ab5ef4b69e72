/* Running one function on several threads. */
#pragma once
#include "base/error.h"
#include <pthread.h>
#include <stdatomic.h>

enum { FF_MAX_THREADS = 1024 };

/* The processors this process may run on. */
int ff_cpu_count(void);

/* Calls work(context, 0 .. threads - 1) at once, number 0 on the calling thread, and waits for
 * all. Either all start or none does. Returns the error of the lowest number that failed. */
FF_CHECKED ff_error *ff_parallel(int threads, ff_error *(*work)(void *context, int thread),
                                 void *context);

/* A meeting point for threads that meet thousands of times a second: spins briefly, then sleeps. */
typedef struct {
    int threads;
    atomic_int waiting, generation;
    pthread_mutex_t lock;
    pthread_cond_t moved;
} ff_barrier;
#define FF_BARRIER(count)                                                                          \
    ((ff_barrier){(count), 0, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})
void ff_barrier_wait(ff_barrier *barrier);
