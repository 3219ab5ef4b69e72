/* Setting up a pass. Its work is in trainer.kernel.c. */
#include "train/pass.h"
#include "base/memory.h"
#include "base/random.h"
#include "train/blas.h"
#include <math.h>

/* Gives a thread the lookups from `first` to `end`, which keep those places in the job's order. */
static void make_runs(ff_pass_job *job, ff_pass_thread *own, int first, int end) {
    const bool grouped = job->trainer->model.layers.grouped;
    int place = first;
    for (int group = 0; group <= FF_NO_GROUP; group++) {
        ff_lookup_run *run = NULL;
        for (int lookup = first; lookup < end; lookup++) {
            if (group != (grouped ? job->trainer->set->groups.of_lookup[lookup] : FF_NO_GROUP))
                continue;
            if (!run || run->end - run->first == FF_SAFE_ROWS) {
                run = &own->runs[own->run_count++];
                *run = (ff_lookup_run){.first = place, .group = group};
            }
            job->lookup_order[place++] = (uint8_t)lookup;
            run->end = place;
        }
    }
}

/* Gives each thread about as many lookups, and never part of a feature. */
static void share_features(ff_pass_job *job) {
    const ff_feature_set *set = job->trainer->set;
    const int threads = job->pass.threads;
    const ff_feature *feature = set->features.items;
    const ff_feature *last = feature + set->features.count - 1;
    for (int thread = 0; thread < threads; thread++) {
        const int first = feature->first_lookup;
        const int ideal = set->lookups * (thread + 1) / threads;
        while (feature < last && feature[1].first_lookup <= ideal + 1) feature++;
        make_runs(job, &job->threads[thread], first,
                  thread + 1 < threads ? feature->first_lookup : set->lookups);
    }
}

static void shuffle(uint32_t *order, size_t count, uint64_t seed) {
    ff_random random = ff_random_stream(seed, 0);
    for (size_t i = 0; i < count; i++) {
        const size_t other = ff_random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
}

static bool allocate(ff_pass_job *job) {
    const size_t values = (size_t)FF_MAX_BATCH * job->trainer->stride;
    const size_t lookups = (size_t)FF_MAX_BATCH * job->trainer->set->lookups;
    const size_t parts = job->trainer->model.layers.grouped ? FF_GROUPS * values / 2 : 0;
    job->gates = ff_table_alloc(parts * sizeof *job->gates);
    job->order = ff_table_alloc(job->count * sizeof *job->order);
    job->descents = ff_table_alloc(values * sizeof *job->descents);
    bool complete = job->order && job->descents && job->gates;
    for (int side = 0; side < 2; side++) {
        job->inputs[side].rows = ff_table_alloc(lookups * sizeof(uint32_t));
        complete &= job->inputs[side].rows != NULL;
    }
    for (int thread = 0; thread < job->pass.threads; thread++) {
        ff_pass_thread *own = &job->threads[thread];
        own->sums = ff_table_alloc(values * sizeof *own->sums);
        own->parts = ff_table_alloc(parts * sizeof *own->parts);
        own->head = ff_head_batch_new(&job->trainer->heads);
        complete &= own->sums && own->parts && own->head;
    }
    return complete;
}

static void release(ff_pass_job *job) {
    ff_table_free(job->order);
    ff_table_free(job->descents);
    ff_table_free(job->gates);
    for (int side = 0; side < 2; side++) ff_table_free(job->inputs[side].rows);
    for (int thread = 0; thread < job->pass.threads; thread++) {
        ff_table_free(job->threads[thread].sums);
        ff_table_free(job->threads[thread].parts);
        ff_table_free(job->threads[thread].head);
    }
}

static ff_error *run(ff_pass_job *job, double *rmse) {
    shuffle(job->order, job->count, job->pass.seed);
    job->barrier = FF_BARRIER(job->pass.threads);
    share_features(job);
    FF_TRY(ff_parallel(job->pass.threads, FF_KERNEL_PICK(ff_trainer_kernel)->work, job));
    double squared = 0;
    for (int head = 0; head < job->trainer->heads.count; head++)
        squared += job->squared_error[head];
    if (rmse) *rmse = job->count ? FF_SCORE_DISCS * sqrt(squared / (double)job->count) : 0;
    job->trainer->counts->seen += job->count;
    return NULL;
}

ff_error *ff_trainer_pass(ff_trainer *trainer, const ff_position *rows, size_t count,
                          const ff_pass *pass, double *rmse) {
    if (count > UINT32_MAX) return FF_FAIL("a pass takes at most %u positions", UINT32_MAX);
    ff_pass_job job = {.trainer = trainer, .positions = rows, .count = count, .pass = *pass};
    job.pass.threads = ff_blas_threads(ff_useful_threads(pass->threads));
    if (job.pass.threads > FF_MAX_TRAINERS) job.pass.threads = FF_MAX_TRAINERS;
    ff_error *error = allocate(&job) ? run(&job, rmse) : FF_NO_MEMORY();
    release(&job);
    return error;
}
