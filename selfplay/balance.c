#include "selfplay/balance.h"
#include "base/jobs.h"
#include "base/random.h"
#include "search/search.h"
#include <stdlib.h>

enum {
    HASH_BITS = 16,
    START_EMPTIES = 60,
    PATIENCE = 200000, /* draws without a find before giving up */
    SCREEN_DEPTH = 4,  /* a quick search first drops what is clearly lopsided */
    SCREEN_SLACK = 3   /* discs */
};

typedef struct {
    const ff_weights *judge;
    const ff_balance_settings *settings;
    const ff_progress *progress;
    ff_hash_set seen;
    uint64_t draws, last_new, last_find; /* numbers of draws */
    ff_openings *out;
} generator;

typedef struct {
    uint64_t draw;
    ff_game game;
    bool even;
} candidate;

typedef struct {
    ff_search *search;
    const atomic_bool *stop;
} worker;

/* Random moves, of which none is a pass. Returns whether the next is no pass either. */
static bool draw(const ff_balance_settings *settings, uint64_t number, ff_game *game) {
    ff_random random = ff_random_stream(settings->seed, number);
    *game = ff_game_from(settings->reversi ? FF_REVERSI_START : FF_START, FF_BLACK);
    while (ff_board_empties(game->board) > START_EMPTIES - settings->plies &&
           ff_board_moves(game->board))
        ff_error_free(ff_game_play(game, ff_random_bit(&random, ff_board_moves(game->board))));
    return ff_board_moves(game->board);
}

/* Draws until it comes to a position that it has not seen. */
static ff_error *choose(void *context, int64_t number, void *result, ff_job_choice *choice) {
    (void)number;
    generator *self = context;
    candidate *job = result;
    for (bool added = false; self->draws <= self->last_new + PATIENCE;) {
        job->draw = self->draws++;
        if (!draw(self->settings, job->draw, &job->game)) continue;
        const uint64_t hash = ff_board_hash(ff_board_canonical(job->game.board));
        FF_TRY(ff_hash_set_add(&self->seen, hash, &added));
        if (!added) continue;
        self->last_new = job->draw;
        return NULL;
    }
    *choice = FF_JOB_NONE;
    return NULL;
}

static ff_error *open_worker(void *context, void *state, const atomic_bool *stop) {
    worker *own = state;
    own->stop = stop;
    return ff_search_new(((const generator *)context)->judge, HASH_BITS, 1, &own->search);
}

static void close_worker(void *state) {
    ff_search_free(((worker *)state)->search);
}

static bool is_within(const worker *own, ff_board board, int depth, double margin) {
    const ff_search_limits limits = {.depth = depth, .stop = own->stop};
    return abs(ff_search_run(own->search, board, &limits).score) <= margin * FF_DISC;
}

static ff_error *judge_candidate(void *context, void *state, int64_t number, void *result) {
    (void)number;
    const ff_balance_settings *settings = ((const generator *)context)->settings;
    const worker *own = state;
    candidate *job = result;
    const ff_board board = job->game.board;
    ff_search_clear(own->search);
    const bool screened = settings->depth <= SCREEN_DEPTH ||
                          is_within(own, board, SCREEN_DEPTH, settings->margin + SCREEN_SLACK);
    job->even = screened && is_within(own, board, settings->depth, settings->margin);
    return NULL;
}

static ff_error *keep_if_even(void *context, int64_t number, const void *result, bool *done) {
    (void)number;
    generator *self = context;
    const candidate *job = result;
    const size_t wanted = self->settings->count;
    if (job->even) {
        FF_TRY(ff_openings_add(self->out, &job->game));
        self->last_find = job->draw;
        ff_progress_report(self->progress, "openings", (double)self->out->count, (double)wanted);
    }
    *done = self->out->count >= wanted || job->draw > self->last_find + PATIENCE;
    return NULL;
}

ff_error *ff_openings_generate(const ff_weights *judge, const ff_balance_settings *settings,
                               const ff_progress *progress, ff_openings *out) {
    generator self = {.judge = judge, .settings = settings, .progress = progress, .out = out};
    const ff_jobs jobs = {.end = INT64_MAX,
                          .threads = settings->threads,
                          .context = &self,
                          .worker_size = sizeof(worker),
                          .result_size = sizeof(candidate),
                          .task_size = offsetof(candidate, even),
                          .choose = choose,
                          .open = open_worker,
                          .close = close_worker,
                          .run = judge_candidate,
                          .count = keep_if_even};
    ff_error *error = ff_jobs_run(&jobs, progress);
    ff_hash_set_free(&self.seen);
    if (error || out->count >= settings->count) return error;
    if (ff_progress_stopped(progress)) return FF_STOPPED();
    return FF_FAIL("found only %zu balanced openings; ask for fewer, or for more plies or a wider "
                   "margin",
                   out->count);
}
