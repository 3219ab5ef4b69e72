#include "selfplay/relabel.h"
#include "base/memory.h"
#include "base/threads.h"
#include "search/search.h"

enum { HASH_BITS = 18 };

struct ff_relabeller {
    ff_relabel_settings settings;
    ff_stream *stream;
    const ff_progress *progress;
    ff_progress stop_only; /* for the stream, which would report only once a batch */
    ff_search *searches[FF_MAX_THREADS];
    ff_position *batch;
    size_t batch_size;
    atomic_size_t next_row;
    uint64_t earlier_rows;
    _Atomic uint64_t exact_lost;
};

static void set_label(ff_relabeller *self, ff_position *row, int score, int depth, bool exact) {
    if (row->flags & FF_EXACT && !exact) self->exact_lost++;
    row->score = (float)score / FF_DISC;
    row->label = row->score;
    row->depth = (uint8_t)depth;
    row->flags &= (uint8_t)~FF_EXACT;
    if (exact) row->flags |= FF_EXACT;
}

static ff_error *relabel_row(ff_relabeller *self, int thread, ff_position *row) {
    const ff_relabel_settings *settings = &self->settings;
    if (row->flags & FF_EXACT && settings->keep_exact) return NULL;
    const bool solves = ff_board_empties(row->board) <= settings->exact_empties;
    if (!solves && settings->engine) {
        int score = 0;
        FF_TRY(ff_outside_score(settings->engine, thread, row->board, &score));
        set_label(self, row, score, settings->engine->depth, ff_board_is_over(row->board));
        return NULL;
    }
    const bool solve_only = settings->depth == FF_RELABEL_UNSET;
    if (!solves && solve_only) return NULL;
    const ff_search_limits limits = {
        .depth = solve_only ? FF_MAX_DEPTH : settings->depth,
        .exact_empties = settings->exact_empties == FF_RELABEL_UNSET ? 0 : settings->exact_empties,
        .stop = self->stop_only.stop};
    ff_search *search = self->searches[thread];
    ff_search_clear(search); /* so that the score does not depend on which thread took the row */
    const ff_search_result result = ff_search_run(search, row->board, &limits);
    set_label(self, row, result.score, result.depth, result.exact);
    return NULL;
}

static ff_error *relabel_share(void *context, int thread) {
    ff_relabeller *self = context;
    for (size_t i = 0; (i = atomic_fetch_add(&self->next_row, 1)) < self->batch_size;) {
        ff_error *error = relabel_row(self, thread, &self->batch[i]);
        if (error) atomic_store(&self->next_row, self->batch_size); /* the others end too */
        FF_TRY(error);
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        if (thread == 0)
            ff_progress_report(self->progress, "positions", (double)(self->earlier_rows + i), 0);
    }
    return NULL;
}

static ff_error *relabel_batch(void *context, ff_position *rows, size_t *count) {
    ff_relabeller *self = context;
    self->earlier_rows += self->batch_size;
    self->batch = rows;
    self->batch_size = *count;
    atomic_store(&self->next_row, 0);
    return ff_parallel(self->settings.threads, relabel_share, self);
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

uint64_t ff_relabeller_exact_lost(const ff_relabeller *relabeller) {
    return relabeller->exact_lost;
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
