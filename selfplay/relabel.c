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

static void relabel_row(ff_relabeller *self, ff_search *search, ff_position *row) {
    const ff_relabel_settings *settings = &self->settings;
    const bool was_exact = row->flags & FF_EXACT;
    const bool solve_only = settings->depth == FF_RELABEL_UNSET;
    if (was_exact && settings->keep_exact) return;
    if (solve_only && ff_board_empties(row->board) > settings->exact_empties) return;
    const ff_search_limits limits = {
        .depth = solve_only ? FF_MAX_DEPTH : settings->depth,
        .exact_empties = settings->exact_empties == FF_RELABEL_UNSET ? 0 : settings->exact_empties,
        .stop = self->stop_only.stop};
    ff_search_clear(search); /* so that the score does not depend on which thread took the row */
    const ff_search_result result = ff_search_run(search, row->board, &limits);
    row->score = (float)result.score / FF_DISC;
    row->label = row->score;
    row->depth = (uint8_t)result.depth;
    row->flags &= (uint8_t)~FF_EXACT;
    if (result.exact) row->flags |= FF_EXACT;
    if (was_exact && !result.exact) self->exact_lost++;
}

static ff_error *relabel_share(void *context, int thread) {
    ff_relabeller *self = context;
    for (size_t i = 0; (i = atomic_fetch_add(&self->next_row, 1)) < self->batch_size;) {
        relabel_row(self, self->searches[thread], &self->batch[i]);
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
