#include "learn/background.h"

static void *run_job(void *argument) {
    ff_background *job = argument;
    job->error = job->work(job->context);
    return NULL;
}

void ff_background_start(ff_background *job, ff_error *(*work)(void *context), void *context) {
    *job = (ff_background){.work = work, .context = context};
    job->running = pthread_create(&job->thread, NULL, run_job, job) == 0;
    if (!job->running) run_job(job);
}

ff_error *ff_background_wait(ff_background *job, ff_error *error) {
    if (job->running) pthread_join(job->thread, NULL);
    ff_error *own = job->error;
    *job = (ff_background){0};
    if (!own) return error;
    if (error && error->kind != FF_INTERRUPTED) {
        ff_error_free(own);
        return error;
    }
    ff_error_free(error); /* an interruption promises that all was saved */
    return own;
}
