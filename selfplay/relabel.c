#include "selfplay/relabel.h"
#include "base/jobs.h"
#include "base/threads.h"
#include "search/search.h"
#include <math.h>
#include <stdlib.h>

enum { HASH_BITS = 18 };

struct ff_relabeller {
    ff_relabel_settings settings;
    ff_stream *stream;
    const ff_progress *progress;
    ff_progress stop_only; /* for the stream, which would report only once a batch */
    ff_search *searches[FF_MAX_THREADS];
    ff_position *batch;
    atomic_int workers; /* so far in this batch; each takes a search, and a copy of the engine */
    uint64_t rows_done, exact_kept;
};

typedef struct {
    bool scored, exact;
    float score; /* in discs; NaN if the engine gave none */
    int depth;
} row_score;

static ff_error *number_worker(void *context, void *worker, const atomic_bool *stop) {
    (void)stop;
    *(int *)worker = atomic_fetch_add(&((ff_relabeller *)context)->workers, 1);
    return NULL;
}

static ff_error *ask_engine(const ff_outside_engine *engine, int worker, ff_board board,
                            row_score *out) {
    const ff_game game = ff_game_from(board, FF_BLACK);
    ff_advice advice;
    FF_TRY(ff_outside_advise(engine, worker, &game, &advice));
    *out = (row_score){.scored = true,
                       .exact = ff_board_is_over(board),
                       .score = advice.score,
                       .depth = engine->depth};
    return NULL;
}

static row_score search_row(const ff_relabeller *self, int worker, ff_board board) {
    const ff_relabel_settings *settings = &self->settings;
    const ff_search_limits limits = {
        .depth = settings->depth == FF_RELABEL_UNSET ? FF_MAX_DEPTH : settings->depth,
        .exact_empties = settings->exact_empties == FF_RELABEL_UNSET ? 0 : settings->exact_empties,
        .stop = self->stop_only.stop};
    ff_search *search = self->searches[worker];
    ff_search_clear(search); /* so that the score does not depend on which thread took the row */
    const ff_search_result result = ff_search_run(search, board, &limits);
    return (row_score){.scored = true,
                       .exact = result.exact,
                       .score = (float)result.score / FF_DISC,
                       .depth = result.depth};
}

static ff_error *score_row(void *context, void *worker, int64_t number, void *result) {
    const ff_relabeller *self = context;
    const ff_relabel_settings *settings = &self->settings;
    const ff_position *row = &self->batch[number];
    const bool solves = ff_board_empties(row->board) <= settings->exact_empties;
    if (row->flags & FF_EXACT && !isnan(row->label) && (!solves || settings->keep_exact))
        return NULL;
    if (!solves && settings->engine)
        return ask_engine(settings->engine, *(int *)worker, row->board, result);
    if (solves || settings->depth != FF_RELABEL_UNSET)
        *(row_score *)result = search_row(self, *(int *)worker, row->board);
    return NULL;
}

static ff_error *set_label(void *context, int64_t number, const void *result, bool *done) {
    (void)done;
    ff_relabeller *self = context;
    const row_score *found = result;
    ff_position *row = &self->batch[number];
    ff_progress_report(self->progress, "positions", (double)++self->rows_done, 0);
    self->exact_kept += !found->scored && row->flags & FF_EXACT;
    if (!found->scored) return NULL;
    row->label = row->score = found->score;
    row->depth = (uint8_t)found->depth;
    row->flags = (uint8_t)((row->flags & ~FF_EXACT) | (found->exact ? FF_EXACT : 0));
    return NULL;
}

static ff_error *relabel_batch(void *context, ff_position *rows, size_t *count) {
    ff_relabeller *self = context;
    self->batch = rows;
    self->workers = 0;
    const ff_jobs jobs = {.end = (int64_t)*count,
                          .threads = self->settings.threads,
                          .context = self,
                          .worker_size = sizeof(int),
                          .result_size = sizeof(row_score),
                          .open = number_worker,
                          .run = score_row,
                          .receive = set_label};
    FF_TRY(ff_jobs_run(&jobs, self->progress));
    return ff_progress_stopped(self->progress) ? FF_STOPPED() : NULL;
}

ff_error *ff_relabeller_attach(const ff_weights *weights, const ff_relabel_settings *settings,
                               ff_stream *stream, ff_relabeller **out) {
    *out = NULL;
    ff_relabeller *self = calloc(1, sizeof *self);
    if (!self) return FF_NO_MEMORY();
    self->settings = *settings;
    self->stream = stream;
    self->progress = stream->progress;
    self->stop_only.stop = stream->progress ? stream->progress->stop : NULL;
    for (int i = 0; i < settings->threads; i++) {
        ff_error *error = ff_search_new(weights, HASH_BITS, 1, &self->searches[i]);
        if (!error) continue;
        ff_relabeller_free(self);
        return error;
    }
    stream->progress = &self->stop_only;
    stream->step = relabel_batch;
    stream->context = self;
    *out = self;
    return NULL;
}

uint64_t ff_relabeller_exact_kept(const ff_relabeller *relabeller) {
    return relabeller->exact_kept;
}

void ff_relabeller_free(ff_relabeller *relabeller) {
    if (!relabeller) return;
    relabeller->stream->progress = relabeller->progress;
    relabeller->stream->step = NULL;
    relabeller->stream->context = NULL;
    for (int i = 0; i < relabeller->settings.threads && relabeller->searches[i]; i++)
        ff_search_free(relabeller->searches[i]);
    free(relabeller);
}
