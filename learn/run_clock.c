#include "learn/run_clock.h"
#include "base/clock.h"
#include <math.h>

#define TICK_SECONDS 0.05
#define PAUSE_SECONDS 0.5

/* The caller holds the lock. */
static double advance(ff_run_clock *clock) {
    const double now = ff_now();
    const double gap = now - clock->read_at;
    if (gap < PAUSE_SECONDS) clock->seconds += gap;
    clock->read_at = now;
    clock->alarm_due = clock->seconds >= clock->alarm;
    clock->stop = clock->alarm_due || ff_progress_stopped(clock->user);
    return clock->seconds;
}

static void *keep_ticking(void *context) {
    ff_run_clock *clock = context;
    pthread_mutex_lock(&clock->lock);
    while (clock->running) {
        advance(clock);
        const double next = clock->read_at + TICK_SECONDS;
        const struct timespec until = {.tv_sec = (time_t)next,
                                       .tv_nsec = (long)(fmod(next, 1) * 1e9)};
        pthread_cond_timedwait(&clock->stopped, &clock->lock, &until);
    }
    pthread_mutex_unlock(&clock->lock);
    return NULL;
}

ff_error *ff_run_clock_start(ff_run_clock *clock, const ff_progress *user) {
    *clock = (ff_run_clock){.user = user,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .running = true,
                            .read_at = ff_now(),
                            .alarm = INFINITY};
    pthread_condattr_t as_ff_now;
    pthread_condattr_init(&as_ff_now);
    pthread_condattr_setclock(&as_ff_now, CLOCK_MONOTONIC);
    pthread_cond_init(&clock->stopped, &as_ff_now);
    pthread_condattr_destroy(&as_ff_now);
    if (pthread_create(&clock->thread, NULL, keep_ticking, clock) == 0) return NULL;
    clock->running = false;
    return FF_FAIL("cannot start a thread; raise the limit on processes or memory");
}

void ff_run_clock_stop(ff_run_clock *clock) {
    if (!clock->running) return;
    pthread_mutex_lock(&clock->lock);
    clock->running = false;
    pthread_cond_signal(&clock->stopped);
    pthread_mutex_unlock(&clock->lock);
    pthread_join(clock->thread, NULL);
    pthread_cond_destroy(&clock->stopped);
}

double ff_run_clock_read(ff_run_clock *clock) {
    pthread_mutex_lock(&clock->lock);
    const double seconds = advance(clock);
    pthread_mutex_unlock(&clock->lock);
    return seconds;
}

void ff_run_clock_set(ff_run_clock *clock, double seconds) {
    pthread_mutex_lock(&clock->lock);
    clock->seconds = seconds;
    clock->read_at = ff_now();
    pthread_mutex_unlock(&clock->lock);
}

void ff_run_clock_set_alarm(ff_run_clock *clock, double seconds) {
    pthread_mutex_lock(&clock->lock);
    clock->alarm = seconds;
    advance(clock);
    pthread_mutex_unlock(&clock->lock);
}
