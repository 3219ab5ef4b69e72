#include "train/assess.h"
#include "base/jobs.h"
#include <math.h>

/* The rows are cut into slices, which are summed in order, whichever thread scored them. */
enum { MOST_SLICES = 1024, LEAST_STATIC_SLICE = 512 };

typedef struct {
    const ff_scorer *scorer;
    const ff_position *rows;
    size_t count, slices;
    const ff_progress *progress;
    ff_assessment *total;
    atomic_int threads; /* that have begun */
} assessing;

typedef struct {
    int thread;
    const atomic_bool *stop;
} worker;

const char *ff_phase_name(int phase) {
    static const char *const names[FF_PHASES] = {"60-51", "50-41", "40-31",
                                                 "30-21", "20-11", "10-0"};
    return names[phase];
}

static double mean(const ff_score_error *errors, double sum) {
    return errors->positions ? sum / (double)errors->positions : 0;
}

double ff_score_error_mae(const ff_score_error *errors) {
    return mean(errors, errors->absolute);
}

double ff_score_error_rmse(const ff_score_error *errors) {
    return sqrt(mean(errors, errors->squared));
}

double ff_score_error_bias(const ff_score_error *errors) {
    return mean(errors, errors->sum);
}

static void add(ff_score_error *total, const ff_score_error *part) {
    total->positions += part->positions;
    total->sum += part->sum;
    total->absolute += part->absolute;
    total->squared += part->squared;
}

static double miss_of(int score, const ff_position *row) {
    return (double)ff_clamp_score(score, FF_MAX_SCORE) / FF_DISC - row->label;
}

static ff_error *number_worker(void *context, void *self, const atomic_bool *stop) {
    assessing *job = context;
    *(worker *)self = (worker){.thread = atomic_fetch_add(&job->threads, 1), .stop = stop};
    return NULL;
}

static ff_error *score_slice(void *context, void *own, int64_t slice, void *result) {
    const assessing *job = context;
    const worker *self = own;
    ff_assessment *sums = result;
    const size_t end = job->count * ((size_t)slice + 1) / job->slices;
    for (size_t i = job->count * (size_t)slice / job->slices; i < end && !*self->stop; i++) {
        const ff_position *row = &job->rows[i];
        int score = 0;
        FF_TRY(job->scorer->score(job->scorer->context, self->thread, row->board, &score));
        const double miss = miss_of(score, row);
        const ff_score_error one = {
            .positions = 1, .sum = miss, .absolute = fabs(miss), .squared = miss * miss};
        add(&sums->phases[ff_phase(row->board)], &one);
    }
    return NULL;
}

static ff_error *count_slice(void *context, int64_t slice, const void *result, bool *done) {
    (void)slice;
    *done = false;
    const assessing *job = context;
    const ff_assessment *sums = result;
    for (int phase = 0; phase < FF_PHASES; phase++) {
        add(&job->total->phases[phase], &sums->phases[phase]);
        add(&job->total->all, &sums->phases[phase]);
    }
    ff_progress_report(job->progress, "positions", (double)job->total->all.positions, 0);
    return NULL;
}

static ff_error *assess(assessing *job, size_t least_slice, int threads) {
    const size_t slices = (job->count + least_slice - 1) / least_slice;
    job->slices = slices < MOST_SLICES ? slices : MOST_SLICES;
    const ff_jobs jobs = {.end = (int64_t)job->slices,
                          .threads = threads,
                          .context = job,
                          .worker_size = sizeof(worker),
                          .result_size = sizeof(ff_assessment),
                          .open = number_worker,
                          .run = score_slice,
                          .count = count_slice};
    FF_TRY(ff_jobs_run(&jobs, job->progress));
    return ff_progress_stopped(job->progress) ? FF_STOPPED() : NULL;
}

ff_error *ff_assess_with(const ff_scorer *scorer, const ff_position *rows, size_t count,
                         int threads, const ff_progress *progress, ff_assessment *total) {
    assessing job = {
        .scorer = scorer, .rows = rows, .count = count, .progress = progress, .total = total};
    return assess(&job, 1, threads);
}

static int static_score(const ff_weights *weights, ff_board board) {
    if (ff_board_moves(board)) return ff_evaluate(weights, board);
    const ff_board passed = ff_board_pass(board);
    if (ff_board_moves(passed)) return -ff_evaluate(weights, passed);
    return ff_board_final_score(board) * FF_DISC;
}

double ff_static_miss(const ff_weights *weights, const ff_position *row) {
    return miss_of(static_score(weights, row->board), row);
}

static ff_error *score_statically(const void *weights, int thread, ff_board board, int *score) {
    (void)thread;
    *score = static_score(weights, board);
    return NULL;
}

ff_error *ff_assess(const ff_weights *weights, const ff_position *rows, size_t count, int threads,
                    ff_assessment *total) {
    const ff_scorer scorer = {.score = score_statically, .context = weights};
    assessing job = {.scorer = &scorer, .rows = rows, .count = count, .total = total};
    return assess(&job, LEAST_STATIC_SLICE, threads);
}
