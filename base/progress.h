/* How long jobs report progress and learn that they should stop. NULL means neither. */
#pragma once
#include "base/error.h"
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    /* Called often, by one thread at a time. `total` is 0 when unknown. May be NULL. */
    void (*report)(void *context, const char *unit, double done, double total);
    /* A line worth keeping, such as a warning. May be NULL. */
    void (*note)(void *context, const char *line);
    void *context;
    const atomic_bool *stop; /* may be NULL */
} ff_progress;

static inline void ff_progress_report(const ff_progress *progress, const char *unit, double done,
                                      double total) {
    if (progress && progress->report) progress->report(progress->context, unit, done, total);
}

static inline void ff_progress_note(const ff_progress *progress, const char *line) {
    if (progress && progress->note) progress->note(progress->context, line);
}

void ff_progress_notef(const ff_progress *progress, const char *format, ...) FF_PRINTF(3);

static inline bool ff_progress_stopped(const ff_progress *progress) {
    return progress && progress->stop && atomic_load(progress->stop);
}

#define FF_STOPPED() ff_error_new(FF_INTERRUPTED, NULL, "interrupted")
