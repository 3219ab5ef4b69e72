#include "book/grow.h"
#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"
#include "book/round.h"
#include "exchange/weights_file.h"
#include "search/player.h"
#include "selfplay/sharing.h"
#include <libgen.h>
#include <math.h>

#define FIRST_SAVE_SECONDS 1.0
#define SAVE_SECONDS 10.0  /* between saves, at least */
#define SAVING_SHARE 0.02  /* of the time, at most */
#define CLOSING_SHARE 0.03 /* of the time, kept for replacing the last overtaken leaves */
#define NOTED_GROWTH 1.25  /* from one note of the size to the next */

/* The other ranks use only the weights. */
typedef struct {
    const ff_weights *weights;
    ff_held_weights shared;

    const ff_grow_settings *settings;
    const ff_progress *progress;
    char path[FF_PATH_MAX]; /* with links resolved */
    ff_book book;
    ff_book_history history;
    ff_round_planner planner;
    ff_book_round round;
    size_t received;           /* of the round's tasks */
    ff_book_additions results; /* not yet in the book */
    size_t noted_size;
    double began, next_save;
    double round_ends; /* by ff_now */
} growth;

/* The record of one job. */
typedef struct {
    ff_book_task task;
    ff_book_task_result result;
} job_record;

typedef struct {
    ff_search_player player; /* opened for the first task, which tells the depth */
    const atomic_bool *stop;
} searcher;

static ff_error *share_weights(void *context) {
    growth *self = context;
    return ff_share_weights(&self->weights, &self->shared);
}

static ff_error *open_searcher(void *context, void *worker, const atomic_bool *stop) {
    (void)context;
    ((searcher *)worker)->stop = stop;
    return NULL;
}

static void close_searcher(void *worker) {
    ff_search_player_close(&((searcher *)worker)->player);
}

static ff_error *run_task(void *context, void *worker, int64_t number, void *record) {
    (void)number;
    const growth *self = context;
    searcher *own = worker;
    job_record *job = record;
    const ff_search_player_settings settings = {.budget = {.depth = job->task.depth}};
    if (!own->player.search) FF_TRY(ff_search_player_open(&own->player, self->weights, &settings));
    job->result = ff_book_task_run(&job->task, own->player.search, own->stop);
    return NULL;
}

static ff_error *choose_task(void *context, int64_t number, void *record, ff_job_choice *choice) {
    *choice = FF_JOB_TO_RUN;
    ((job_record *)record)->task = ((const growth *)context)->round.tasks[number];
    return NULL;
}

static ff_error *save(growth *self) {
    const double began = ff_now();
    FF_TRY(ff_book_merge(&self->book, &self->results));
    if (!self->book.count) return NULL;
    FF_TRY(ff_book_back_up(&self->book, NULL));
    FF_TRY(ff_book_save(self->path, &self->book, &self->history));
    self->next_save = ff_now() + fmax(SAVE_SECONDS, (ff_now() - began) / SAVING_SHARE);
    return NULL;
}

static void report_progress(const growth *self) {
    const ff_grow_settings *settings = self->settings;
    if (settings->seconds > 0)
        ff_progress_report(self->progress, "seconds", ff_now() - self->began, settings->seconds);
    else
        ff_progress_report(self->progress, "positions", (double)self->book.count,
                           (double)settings->positions);
}

static void note_size(growth *self) {
    if ((double)self->book.count < NOTED_GROWTH * (double)self->noted_size) return;
    self->noted_size = self->book.count;
    ff_progress_notef(self->progress, "saved %zu positions", self->book.count);
}

static ff_error *take_result(void *context, int64_t number, const void *record, bool *done) {
    (void)number;
    growth *self = context;
    const job_record *job = record;
    for (int i = 0; i < job->task.count; i++)
        FF_TRY(ff_book_additions_push(&self->results, job->result.entries[i]));
    self->history.processor_seconds += job->result.processor_seconds;
    self->received++;
    report_progress(self);
    *done = ff_now() >= self->round_ends;
    if (ff_now() < self->next_save) return NULL;
    FF_TRY(save(self));
    note_size(self);
    return NULL;
}

static ff_jobs jobs_of(growth *self) {
    return (ff_jobs){.name = "book",
                     .end = (int64_t)self->round.count,
                     .context = self,
                     .worker_size = sizeof(searcher),
                     .task_size = sizeof(ff_book_task),
                     .result_size = sizeof(job_record),
                     .share = share_weights,
                     .open = open_searcher,
                     .close = close_searcher,
                     .choose = choose_task,
                     .run = run_task,
                     .receive = take_result};
}

static size_t room_left(const growth *self) {
    const uint64_t most = self->settings->positions;
    if (!most) return SIZE_MAX;
    return most > self->book.count ? most - self->book.count : 0;
}

static ff_error *run_round(growth *self, ff_cluster *cluster, bool only_overtaken) {
    FF_TRY(ff_book_plan_round(&self->planner, &self->book, room_left(self), only_overtaken,
                              &self->round));
    self->received = 0;
    const ff_jobs jobs = jobs_of(self);
    ff_error *error = ff_cluster_run(cluster, &jobs, self->progress);
    free(self->round.tasks);
    FF_TRY(error);
    /* Only this shows a signal that reached another rank alone. */
    if (self->received < self->round.count && ff_now() < self->round_ends) return FF_STOPPED();
    return ff_book_merge(&self->book, &self->results);
}

/* Goes on until this share of the time has passed, or there is `nothing_left` to do. However short
 * the time, a new book gets its first position. */
static ff_error *run_rounds(growth *self, ff_cluster *cluster, double share, bool only_overtaken,
                            bool *nothing_left) {
    const double seconds = self->settings->seconds;
    self->round_ends = seconds > 0 ? self->began + share * seconds : INFINITY;
    *nothing_left = false;
    while (!*nothing_left && (ff_now() < self->round_ends || !self->book.count)) {
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        FF_TRY(run_round(self, cluster, only_overtaken));
        *nothing_left = !self->round.count;
    }
    return NULL;
}

/* Follows a symbolic link, since a save would replace it and leave the book as it was. */
static ff_error *lock_book(growth *self, ff_lock *lock) {
    const char *given = self->settings->path;
    if (strlen(given) >= FF_PATH_MAX) return FF_USAGE("the book's path is too long");
    if (!realpath(given, self->path)) snprintf(self->path, sizeof self->path, "%s", given);
    /* This makes the folder, and shows before the work whether the book can be written. */
    ff_atomic_file trial;
    FF_TRY(ff_atomic_open(&trial, self->path));
    ff_atomic_abandon(&trial);
    char copy[FF_PATH_MAX];
    char name[FF_PATH_MAX];
    snprintf(name, sizeof name, ".%s.lock", basename(strcpy(copy, self->path)));
    return ff_lock_take(lock, dirname(strcpy(copy, self->path)), name, "grower of this book",
                        self->progress);
}

static size_t count_outdated(const ff_book *book, int depth) {
    size_t count = 0;
    for (const ff_book_entry *entry = book->entries; entry < book->entries + book->count; entry++)
        count +=
            entry->depth < depth && !ff_move_set_is_empty(ff_book_unlinked(book, entry->board));
    return count;
}

/* Says what becomes of the values that the book already has. */
static void note_changes(const growth *self, int depth) {
    const ff_book_history *before = &self->history;
    const size_t outdated = count_outdated(&self->book, depth);
    if (outdated)
        ff_progress_notef(self->progress,
                          "%zu positions are not yet searched to depth %d; they will be, the "
                          "likeliest first",
                          outdated, depth);
    if (depth < before->depth && !self->settings->refresh)
        ff_progress_notef(self->progress,
                          "the book was grown at depth %d; its values stay, and new ones have "
                          "depth %d",
                          before->depth, depth);
    if (before->weights_hash != ff_weights_hash(self->weights) && outdated < self->book.count &&
        !self->settings->refresh)
        ff_progress_note(self->progress, "the book was made with other weights; its values stay, "
                                         "and --refresh would search them again");
}

static ff_error *open_book(growth *self) {
    const ff_grow_settings *settings = self->settings;
    if (ff_path_exists(self->path) && !ff_h5_is_hdf5(self->path))
        return FF_FAIL("it is not a flipforge book, and is left as it is; name another file, or "
                       "convert it with `flipforge book import`");
    if (ff_path_exists(self->path)) FF_TRY(ff_book_load(self->path, &self->book, &self->history));
    int depth = settings->depth ? settings->depth : self->history.depth;
    if (!depth) depth = FF_BOOK_USUAL_DEPTH;
    for (size_t i = 0; settings->refresh && i < self->book.count; i++)
        self->book.entries[i].depth = 0;
    if (self->book.count) note_changes(self, depth);
    self->history.depth = depth;
    self->history.weights_hash = ff_weights_hash(self->weights);
    return NULL;
}

static ff_error *make_planner(growth *self, const ff_openings *openings) {
    const ff_grow_settings *settings = self->settings;
    ff_wanted *wanted = &self->planner.wanted;
    self->planner.frontier = (ff_frontier_settings){.openings = openings,
                                                    .spread = settings->spread,
                                                    .max_plies = settings->max_plies,
                                                    .depth = self->history.depth};
    for (size_t i = 0; i < openings->count; i++)
        FF_TRY(ff_wanted_add_game(wanted, &openings->games[i], FF_SQUARES));
    if (settings->games)
        FF_TRY(ff_wanted_add_dataset(wanted, settings->games, settings->max_plies, self->progress));
    if (!wanted->count) return FF_FAIL("a book begins after the four centre squares are filled");
    ff_wanted_rank(wanted);
    return NULL;
}

static ff_error *grow(growth *self, ff_cluster *cluster, ff_grow_report *report) {
    ff_game start = ff_game_from(FF_START, FF_BLACK);
    const ff_openings from_start = {.games = &start, .count = 1};
    const ff_openings *openings = self->settings->openings;
    FF_TRY(make_planner(self, openings && openings->count ? openings : &from_start));
    const size_t before = self->book.count;
    bool nothing_left = false;
    ff_error *error = run_rounds(self, cluster, 1 - CLOSING_SHARE, false, &nothing_left);
    const bool complete = nothing_left && room_left(self);
    if (!error) error = run_rounds(self, cluster, 1, true, &nothing_left);
    ff_error *unsaved = save(self);
    if (unsaved) ff_error_free(error);
    self->planner.frontier.openings = NULL;
    *report = (ff_grow_report){.positions = self->book.count,
                               .added = self->book.count - before,
                               .outdated = count_outdated(&self->book, self->history.depth),
                               .complete = complete,
                               .history = self->history};
    return unsaved ? unsaved : error;
}

ff_error *ff_book_grow(const ff_grow_settings *settings, ff_cluster *cluster,
                       const ff_progress *progress, ff_grow_report *report) {
    growth self = {.weights = settings->weights,
                   .settings = settings,
                   .progress = progress,
                   .began = ff_now(),
                   .next_save = ff_now() + FIRST_SAVE_SECONDS};
    ff_lock lock = {0};
    ff_error *error = lock_book(&self, &lock);
    if (!error) error = open_book(&self);
    if (!error) error = grow(&self, cluster, report);
    ff_lock_release(&lock);
    ff_book_free(&self.book);
    free(self.planner.wanted.items);
    if (!error || error->kind == FF_INTERRUPTED) return error;
    return FF_WRAP(error, "cannot grow '%s'", settings->path);
}

ff_error *ff_book_serve(ff_cluster *cluster, const ff_progress *progress) {
    growth self = {0};
    const ff_jobs kind = jobs_of(&self);
    ff_error *error = ff_cluster_serve(cluster, &kind, 1, progress);
    ff_weights_free(self.shared.weights);
    return error;
}
