#include "learn/run_clock.h"
#include "base/clock.h"
#include "base/threads.h"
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
        ff_wait_at_most(&clock->stopped, &clock->lock, TICK_SECONDS);
    }
    pthread_mutex_unlock(&clock->lock);
    return NULL;
}

ff_error *ff_run_clock_start(ff_run_clock *clock, const ff_progress *user) {
    *clock = (ff_run_clock){.user = user,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .stopped = PTHREAD_COND_INITIALIZER,
                            .running = true,
                            .read_at = ff_now(),
                            .alarm = INFINITY};
    if (ff_thread_start(&clock->thread, keep_ticking, clock) == 0) return NULL;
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
