#include "train/assess_dataset.h"
#include "base/memory.h"
#include "base/threads.h"
#include "search/search.h"

enum { BLOCK_ROWS = 1 << 18, HASH_BITS = 18 };

typedef struct {
    const ff_weights *weights;
    const ff_assess_settings *settings;
    const ff_progress *progress;
    ff_search *searches[FF_MAX_THREADS];
} assessor;

static ff_error *searched_score(const void *context, int thread, ff_board board, int *score) {
    const assessor *self = context;
    const ff_search_limits limits = {.depth = self->settings->depth,
                                     .stop = self->progress ? self->progress->stop : NULL};
    ff_search_clear(self->searches[thread]);
    *score = ff_search_run(self->searches[thread], board, &limits).score;
    return NULL;
}

static size_t keep_exact(ff_position *rows, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (rows[i].flags & FF_EXACT) rows[kept++] = rows[i];
    return kept;
}

static ff_error *assess_block(const assessor *self, const ff_position *rows, size_t count,
                              ff_assessment *total) {
    const int threads = self->settings->threads;
    if (self->settings->scorer)
        return ff_assess_with(self->settings->scorer, rows, count, threads, self->progress, total);
    if (!self->settings->depth) return ff_assess(self->weights, rows, count, threads, total);
    const ff_scorer scorer = {.score = searched_score, .context = self};
    return ff_assess_with(&scorer, rows, count, threads, self->progress, total);
}

static ff_error *assess_blocks(const assessor *self, ff_dataset *dataset, ff_assessment *total) {
    FF_SCOPED ff_position *rows = FF_OWN(malloc(BLOCK_ROWS * sizeof *rows));
    if (!rows) return FF_NO_MEMORY();
    bool any_label = false;
    for (;;) {
        size_t count = 0;
        FF_TRY(ff_dataset_read(dataset, rows, BLOCK_ROWS, &count));
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        if (!count) break;
        any_label = true;
        if (!self->settings->all_labels) count = keep_exact(rows, count);
        FF_TRY(assess_block(self, rows, count, total));
        ff_progress_report(self->progress, "positions", (double)total->all.positions, 0);
    }
    if (total->all.positions) return NULL;
    if (!any_label) return FF_FAIL("the data holds no labelled positions");
    return FF_FAIL("no label in the data is marked exact; add --all-labels to measure against the "
                   "labels it has");
}

ff_error *ff_assess_dataset(const ff_weights *weights, ff_dataset *dataset,
                            const ff_assess_settings *settings, const ff_progress *progress,
                            ff_assessment *total) {
    assessor self = {.weights = weights, .settings = settings, .progress = progress};
    *total = (ff_assessment){0};
    ff_error *error = NULL;
    for (int i = 0; weights && settings->depth && i < settings->threads && !error; i++)
        error = ff_search_new(weights, HASH_BITS, 1, &self.searches[i]);
    if (!error) error = assess_blocks(&self, dataset, total);
    for (int i = 0; i < settings->threads && self.searches[i]; i++)
        ff_search_free(self.searches[i]);
    return error;
}
