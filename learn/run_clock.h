/* The clock that a run's budget is counted by. It stands still while the process does, as when a
 * laptop sleeps: a thread reads it many times a second, and a long gap between readings is a pause.
 * That thread also raises the flag that cuts searches short. */
#pragma once
#include "base/progress.h"
#include <pthread.h>

/* All zero is stopped. */
typedef struct {
    atomic_bool stop; /* the user has asked for it, or the alarm is due */
    atomic_bool alarm_due;
    const ff_progress *user;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t stopped;
    bool running;
    double seconds, read_at, alarm;
} ff_run_clock;

FF_CHECKED ff_error *ff_run_clock_start(ff_run_clock *clock, const ff_progress *user);
void ff_run_clock_stop(ff_run_clock *clock);
double ff_run_clock_read(ff_run_clock *clock);
void ff_run_clock_set(ff_run_clock *clock, double seconds);
/* At this reading; INFINITY for none. It takes back an earlier alarm. */
void ff_run_clock_set_alarm(ff_run_clock *clock, double seconds);
