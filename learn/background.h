/* One job at a time on a thread of its own, so that no core waits for the disk. */
#pragma once
#include "base/error.h"
#include <pthread.h>
#include <stdbool.h>

/* All zero is idle. */
typedef struct {
    ff_error *(*work)(void *context);
    void *context;
    ff_error *error;
    pthread_t thread;
    bool running;
} ff_background;

/* Must be idle. If no thread can be had, the job is done at once. */
void ff_background_start(ff_background *job, ff_error *(*work)(void *context), void *context);
/* Waits until idle. Returns the graver of `error`, which may be NULL, and that of the job. */
FF_CHECKED ff_error *ff_background_wait(ff_background *job, ff_error *error);
