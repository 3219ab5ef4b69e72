#include "train/assess.h"
#include "base/memory.h"
#include "base/threads.h"
#include <math.h>

enum { SLICES = 1024 }; /* summed in order, whichever thread scored them */

typedef struct {
    const ff_scorer *scorer;
    const ff_position *rows;
    size_t count;
    const ff_progress *progress;
    uint64_t earlier; /* positions assessed before this call */
    ff_assessment *slices;
    atomic_size_t next_slice;
} assessing;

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

static ff_error *score_slices(void *context, int thread) {
    assessing *job = context;
    for (;;) {
        const size_t slice = atomic_fetch_add(&job->next_slice, 1);
        if (slice >= SLICES) return NULL;
        const size_t end = job->count * (slice + 1) / SLICES;
        for (size_t i = job->count * slice / SLICES; i < end; i++) {
            if (ff_progress_stopped(job->progress)) return FF_STOPPED();
            const ff_position *row = &job->rows[i];
            int score = 0;
            ff_error *error = job->scorer->score(job->scorer->context, thread, row->board, &score);
            if (error) atomic_store(&job->next_slice, SLICES); /* the others end too */
            FF_TRY(error);
            const double miss = miss_of(score, row);
            const ff_score_error one = {
                .positions = 1, .sum = miss, .absolute = fabs(miss), .squared = miss * miss};
            add(&job->slices[slice].phases[ff_phase(row->board)], &one);
        }
        if (thread == 0)
            ff_progress_report(job->progress, "positions", (double)(job->earlier + end), 0);
    }
}

ff_error *ff_assess_with(const ff_scorer *scorer, const ff_position *rows, size_t count,
                         int threads, const ff_progress *progress, ff_assessment *total) {
    FF_SCOPED ff_assessment *slices = FF_OWN(calloc(SLICES, sizeof *slices));
    if (!slices) return FF_NO_MEMORY();
    assessing job = {.scorer = scorer,
                     .rows = rows,
                     .count = count,
                     .progress = progress,
                     .earlier = total->all.positions,
                     .slices = slices};
    FF_TRY(ff_parallel(threads, score_slices, &job));
    for (int slice = 0; slice < SLICES; slice++)
        for (int phase = 0; phase < FF_PHASES; phase++) {
            add(&total->phases[phase], &slices[slice].phases[phase]);
            add(&total->all, &slices[slice].phases[phase]);
        }
    return NULL;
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
    return ff_assess_with(&scorer, rows, count, threads, NULL, total);
}
