#include "base/ranks/messages.h"
#include "base/memory.h"
#include <string.h>

ff_failure ff_failure_of(ff_error *error) {
    ff_failure failure = {.kind = error ? error->kind : 0};
    if (error) ff_error_text(error, failure.text, sizeof failure.text);
    ff_error_free(error);
    return failure;
}

ff_error *ff_failure_error(const ff_failure *failure, int rank) {
    if (!failure->kind) return NULL;
    return ff_error_new(failure->kind, NULL, "rank %d: %s", rank, failure->text);
}

void ff_batch_add(ff_batch *batch, ff_job *job) {
    job->next = NULL;
    if (batch->first)
        batch->last->next = job;
    else
        batch->first = job;
    batch->last = job;
    batch->count++;
}

ff_job *ff_batch_take(ff_batch *batch) {
    ff_job *job = batch->first;
    if (!job) return NULL;
    batch->first = job->next;
    batch->count--;
    return job;
}

void ff_batch_free(ff_batch *batch) {
    while (batch->first) free(ff_batch_take(batch));
}

/* A batch travels as one message, since each large one waits for the other end to wake. In it, this
 * precedes each job's record. */
typedef struct {
    int64_t number;
    size_t size;
} heading;

ff_error *ff_batch_send(ff_batch *batch, int rank) {
    size_t bytes = 0;
    for (const ff_job *job = batch->first; job; job = job->next)
        bytes += sizeof(heading) + job->size;
    ff_send(FF_JOBS_CHANNEL, rank, &bytes, sizeof bytes);
    if (!bytes) return NULL;
    FF_SCOPED char *message = FF_OWN(malloc(bytes));
    if (!message) return FF_NO_MEMORY();
    char *next = message;
    for (const ff_job *job = batch->first; job; job = job->next) {
        const heading head = {.number = job->number, .size = job->size};
        memcpy(next, &head, sizeof head);
        memcpy(next + sizeof head, job->record, job->size);
        next += sizeof head + job->size;
    }
    ff_batch_free(batch);
    ff_send(FF_JOBS_CHANNEL, rank, message, bytes);
    return NULL;
}

ff_error *ff_batch_receive(ff_batch *batch, const ff_jobs *jobs, int rank) {
    size_t bytes = 0;
    ff_receive(FF_JOBS_CHANNEL, rank, &bytes, sizeof bytes);
    if (!bytes) return NULL;
    FF_SCOPED char *message = FF_OWN(malloc(bytes));
    if (!message) return FF_NO_MEMORY();
    ff_receive(FF_JOBS_CHANNEL, rank, message, bytes);
    for (const char *next = message; next < message + bytes;) {
        heading head;
        memcpy(&head, next, sizeof head);
        ff_job *job = ff_job_new(jobs, head.number);
        if (!job) return FF_NO_MEMORY();
        job->size = head.size;
        memcpy(job->record, next + sizeof head, head.size);
        ff_batch_add(batch, job);
        next += sizeof head + head.size;
    }
    return NULL;
}

int ff_jobs_at_once(const ff_jobs *jobs, int threads) {
    const int each = jobs->threads_per_job > 1 ? jobs->threads_per_job : 1;
    return threads > each ? threads / each : 1;
}
