#include "arena/running_time.h"
#include "base/clock.h"
#include "base/threads.h"
#include <errno.h>
#include <stdatomic.h>

#define BEAT_SECONDS 0.01
/* Longer than a busy machine keeps a thread waiting, and within the usual margin for time. */
#define LEAST_STOP_SECONDS 0.08

/* Being stopped is a state of the whole process. Shallow searches read the clock so often that a
 * reader takes the lock only if a beat is due. */
static pthread_mutex_t beating = PTHREAD_MUTEX_INITIALIZER;
static _Atomic double last_beat, stopped;

static double beat(void) {
    pthread_mutex_lock(&beating);
    const double now = ff_now();
    if (now - last_beat > LEAST_STOP_SECONDS) stopped = stopped + (now - last_beat - BEAT_SECONDS);
    last_beat = now;
    const double running = now - stopped;
    pthread_mutex_unlock(&beating);
    return running;
}

double ff_running_time(void) {
    /* In this order: if a stop falls between any two of these, `now` is long after the beat. */
    const double beaten = last_beat;
    const double skipped = stopped;
    const double now = ff_now();
    return now - beaten < BEAT_SECONDS ? now - skipped : beat();
}

double ff_stopped_time(void) {
    ff_running_time();
    return stopped;
}

static void *keep_beating(void *context) {
    ff_heartbeat *self = context;
    pthread_mutex_lock(&self->lock);
    while (self->running) {
        beat();
        ff_wait_at_most(&self->ended, &self->lock, BEAT_SECONDS);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

ff_error *ff_heartbeat_start(ff_heartbeat *heartbeat) {
    *heartbeat = (ff_heartbeat){
        .lock = PTHREAD_MUTEX_INITIALIZER, .ended = PTHREAD_COND_INITIALIZER, .running = true};
    const int failure = ff_thread_start(&heartbeat->thread, keep_beating, heartbeat);
    if (!failure) return NULL;
    errno = failure;
    return FF_ERRNO("cannot start a thread");
}

void ff_heartbeat_end(ff_heartbeat *heartbeat) {
    pthread_mutex_lock(&heartbeat->lock);
    heartbeat->running = false;
    pthread_cond_signal(&heartbeat->ended);
    pthread_mutex_unlock(&heartbeat->lock);
    pthread_join(heartbeat->thread, NULL);
}
