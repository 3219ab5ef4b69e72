#include "selfplay/balance.h"
#include "base/random.h"
#include "base/threads.h"
#include "search/search.h"
#include <stdlib.h>

enum {
    BATCH = 512,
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
    uint64_t draws;
    int count;
    atomic_int next;
    ff_game candidates[BATCH];
    bool even[BATCH];
} generator;

/* Random moves, of which none is a pass. Returns whether the next is no pass either. */
static bool draw(const ff_balance_settings *settings, uint64_t number, ff_game *game) {
    ff_random random = ff_random_stream(settings->seed, number);
    *game = ff_game_from(settings->reversi ? FF_REVERSI_START : FF_START, FF_BLACK);
    while (ff_board_empties(game->board) > START_EMPTIES - settings->plies &&
           ff_board_moves(game->board))
        ff_error_free(ff_game_play(game, ff_random_bit(&random, ff_board_moves(game->board))));
    return ff_board_moves(game->board);
}

static ff_error *draw_batch(generator *self) {
    self->count = 0;
    atomic_store(&self->next, 0);
    for (int i = 0; i < BATCH; i++) {
        ff_game *game = &self->candidates[self->count];
        bool added = false;
        if (draw(self->settings, self->draws++, game))
            FF_TRY(ff_hash_set_add(&self->seen, ff_board_hash(ff_board_canonical(game->board)),
                                   &added));
        self->count += added;
    }
    return NULL;
}

static bool is_within(const generator *self, ff_search *search, ff_board board, int depth,
                      double margin) {
    const ff_search_limits limits = {.depth = depth,
                                     .stop = self->progress ? self->progress->stop : NULL};
    return abs(ff_search_run(search, board, &limits).score) <= margin * FF_DISC;
}

static ff_error *judge_batch(void *context, int thread) {
    (void)thread;
    generator *self = context;
    const ff_balance_settings *settings = self->settings;
    ff_search *search = NULL;
    FF_TRY(ff_search_new(self->judge, HASH_BITS, 1, &search));
    for (int i = 0; (i = atomic_fetch_add(&self->next, 1)) < self->count;) {
        const ff_board board = self->candidates[i].board;
        ff_search_clear(search);
        const bool screened =
            settings->depth <= SCREEN_DEPTH ||
            is_within(self, search, board, SCREEN_DEPTH, settings->margin + SCREEN_SLACK);
        self->even[i] =
            screened && is_within(self, search, board, settings->depth, settings->margin);
    }
    ff_search_free(search);
    return NULL;
}

static ff_error *generate(generator *self, ff_openings *out) {
    const ff_balance_settings *settings = self->settings;
    for (uint64_t last_find = 0; out->count < settings->count;) {
        if (self->draws > last_find + PATIENCE)
            return FF_FAIL("found only %zu balanced openings; ask for fewer, or for more plies or "
                           "a wider margin",
                           out->count);
        FF_TRY(draw_batch(self));
        if (self->count) FF_TRY(ff_parallel(settings->threads, judge_batch, self));
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        for (int i = 0; i < self->count && out->count < settings->count; i++) {
            if (!self->even[i]) continue;
            FF_TRY(ff_openings_add(out, &self->candidates[i]));
            last_find = self->draws;
        }
        ff_progress_report(self->progress, "openings", (double)out->count, (double)settings->count);
    }
    return NULL;
}

ff_error *ff_openings_generate(const ff_weights *judge, const ff_balance_settings *settings,
                               const ff_progress *progress, ff_openings *out) {
    generator self = {.judge = judge, .settings = settings, .progress = progress};
    ff_error *error = generate(&self, out);
    ff_hash_set_free(&self.seen);
    return error;
}
