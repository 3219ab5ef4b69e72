#include "base/memory.h"
#include "cli/data.h"
#include "exchange/weights_file.h"
#include "search/search.h"

enum { HASH_BITS = 18 };

typedef struct {
    int depth, exact_empties; /* -1 if not asked for */
    int threads;
    ff_search *searches[FF_MAX_THREADS];
    const ff_progress *progress;
    ff_position *rows; /* the batch in hand */
    size_t count;
    atomic_size_t next;
    uint64_t before; /* rows in earlier batches */
} relabeller;

static void relabel_row(const relabeller *work, ff_search *search, ff_position *row) {
    if (work->depth < 0 && ff_board_empties(row->board) > work->exact_empties) return;
    const ff_search_limits limits = {.depth = work->depth < 0 ? FF_MAX_DEPTH : work->depth,
                                     .exact_empties =
                                         work->exact_empties < 0 ? 0 : work->exact_empties,
                                     .stop = work->progress->stop};
    ff_search_clear(search); /* so that the score does not depend on which thread took the row */
    const ff_search_result result = ff_search_run(search, row->board, &limits);
    row->label = row->score = (float)result.score / FF_DISC;
    row->depth = (uint8_t)result.depth;
    row->flags = (uint8_t)((row->flags & ~FF_EXACT) | (result.exact ? FF_EXACT : 0));
}

static ff_error *relabel_share(void *context, int thread) {
    relabeller *work = context;
    for (size_t i = 0; (i = atomic_fetch_add(&work->next, 1)) < work->count;) {
        relabel_row(work, work->searches[thread], &work->rows[i]);
        if (ff_progress_stopped(work->progress)) return FF_STOPPED();
        if (!thread) ff_progress_report(work->progress, "positions", (double)(work->before + i), 0);
    }
    return NULL;
}

static ff_error *relabel_batch(void *context, ff_position *rows, size_t *count) {
    relabeller *work = context;
    work->before += work->count;
    work->rows = rows;
    work->count = *count;
    atomic_store(&work->next, 0);
    return ff_parallel(work->threads, relabel_share, work);
}

static ff_error *relabel(ff_data_job *job, relabeller *work, const ff_weights *weights) {
    work->threads = job->threads;
    work->progress = job->stream.progress;
    const ff_progress quiet = {.stop = work->progress->stop}; /* the searches report instead */
    ff_error *error = NULL;
    for (int i = 0; i < work->threads && !error; i++)
        error = ff_search_new(weights, HASH_BITS, 1, &work->searches[i]);
    const ff_stream plain = job->stream;
    job->stream.progress = &quiet;
    job->stream.step = relabel_batch;
    job->stream.context = work;
    if (!error) error = ff_data_store(job);
    job->stream = plain;
    for (int i = 0; i < work->threads && work->searches[i]; i++) ff_search_free(work->searches[i]);
    return error;
}

ff_error *ff_data_relabel(ff_data_job *job, int argc, const char **argv) {
    const ff_usage usage = {
        "data relabel DATA... --out DIR [--weights W] [--depth D] [--exact EMPTIES]",
        "Replaces each label with a search's score. With --exact and no --depth, positions\n"
        "with more empties keep their labels.",
        "flipforge data relabel data/games --weights runs/first --depth 4 --exact 14 --out data/d4",
        FF_DATA_ANY_NUMBER};
    relabeller work = {.depth = -1, .exact_empties = -1};
    const char *name = NULL;
    const ff_option options[] = {{.name = "weights",
                                  .type = FF_TEXT,
                                  .value = &name,
                                  .argument = "W",
                                  .help = "the evaluator (default: the shipped one)"},
                                 {.name = "depth",
                                  .type = FF_INT,
                                  .value = &work.depth,
                                  .argument = "D",
                                  .help = "search depth; 0 is the static score",
                                  .high = 60},
                                 {.name = "exact",
                                  .type = FF_INT,
                                  .value = &work.exact_empties,
                                  .argument = "EMPTIES",
                                  .help = "solve exactly with so many or fewer",
                                  .high = 60},
                                 {0}};
    FF_TRY(ff_data_begin(job, argc, argv, &usage, options, FF_DATA_STORES));
    if (work.depth < 0 && work.exact_empties < 0) return FF_USAGE("give --depth or --exact");
    if (work.depth >= 0) json_object_set_new(job->settings, "depth", json_integer(work.depth));
    if (work.exact_empties >= 0)
        json_object_set_new(job->settings, "exact", json_integer(work.exact_empties));
    ff_weights *weights = NULL;
    if (name || work.depth >= 0) FF_TRY(ff_weights_open(name, &weights));
    if (weights) job->weights_hash = ff_weights_hash(weights);
    ff_error *error = relabel(job, &work, weights);
    if (weights) ff_weights_free(weights);
    return error;
}
